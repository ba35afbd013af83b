//! The accessibility API.

mod date;
pub mod element;
pub mod observer;
pub mod value;
