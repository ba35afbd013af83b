//! `trait Backend`, and what every platform shares: the mirror, settling, and choosing a route.
//!
//! It knows no platform, no socket and no policy.

mod act;
mod content;
mod driver;
mod format;
mod icons;
mod labels;
mod mirror;
mod ocr;
mod platform;
mod progress;
mod readiness;
mod reads;
mod screenshot;
mod settle;
mod spawned;
mod tree;
mod typist;
mod window_calls;
mod window_filter;

pub use driver::{Caller, Driver, Seen};
pub use icons::icon_hint;
pub use platform::*;
pub use settle::ANIMATION_FRAME;
pub use spawned::{Classifier, Spawned, by_stream};
pub use tree::Tree;
pub use window_filter::WindowFilter;
