//! `trait Backend`, and what every platform shares: the mirror, settling, and choosing a route.
//!
//! It knows no platform, no socket and no policy.

mod act;
mod aim;
mod app;
mod deliver;
mod driver;
mod editors;
mod gather;
mod icons;
mod input;
mod live;
mod ocr;
mod open_windows;
mod platform;
mod read;
mod seen;
mod settle;
mod source;
mod spawned;
#[cfg(test)]
mod tests;
mod tree;
mod trees;
mod whole;
mod window_filter;

pub use app::{App, Backend, SharedBackend, SourcedCall, Word};
pub use driver::{Caller, Driver};
pub use icons::icon_hint;
pub use platform::*;
pub use seen::Seen;
pub use source::*;
pub use spawned::{Classifier, Spawned, by_stream};
pub use tree::{Tree, is_offscreen};
pub use window_filter::WindowFilter;
