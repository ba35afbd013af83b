//! Windows, displays and pixels.

pub mod capture;
pub mod cursor;
pub mod image;
pub mod surfaces;
pub mod vision;
