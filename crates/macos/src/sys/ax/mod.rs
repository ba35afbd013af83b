//! The accessibility API.

pub mod element;
pub mod observer;
pub mod value;
