//! An app's windows: listing them, and their pictures.

mod capture;
mod list;

pub use capture::capture;
pub use list::{AppWindow, is_key, list, make_key, popups};
