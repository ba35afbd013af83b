//! An app's windows: listing them, and their pictures.

mod capture;
mod list;

pub use capture::capture;
pub use list::{AppWindow, is_ready, list, make_key, popups};
