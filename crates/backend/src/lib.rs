//! `trait Backend`, and what every platform shares: the mirror, settling, and choosing a route.
//!
//! It knows no platform, no socket and no policy.

mod act;
mod content;
mod driver;
mod format;
mod mirror;
mod ocr;

mod platform;

mod readiness;
mod reads;
mod screenshot;
mod settle;

pub use driver::{Caller, Driver, Seen};
pub use platform::*;
