//! Events, keyboard layouts and the clipboard.

pub mod events;
pub mod keyboard;
pub mod pasteboard;
