//! Input events: which to send for a gesture, by which way, and what to put back afterwards.

pub mod activation;
mod background;
pub mod clipboard;
mod foreground;
pub mod plan;
mod post;
mod send;
mod target;

pub use foreground::activate;
pub use target::{Target, drain};
