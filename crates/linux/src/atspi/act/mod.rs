//! Accessibility actions, and scrolling into view.

mod ops;
mod reveal;

pub use ops::CLICKS;
