//! Accessibility actions, and scrolling into view.

mod ops;
pub mod read_back;
mod reveal;

pub use ops::CLICKS;
