//! Accessibility trees over AT-SPI2, as its specification has them.
//!
//! It names no toolkit and no window system: it is given a `Toolkits` and an `AppWindows`. Each
//! folder uses only those before it: `dbus`, `model`, `client`, `read`, `act`.

pub mod act;
pub mod client;
pub mod dbus;
pub mod model;
pub mod read;
mod source;
mod tree;

pub use dbus::AccessibilityBus;
pub use source::Accessibility;
pub use tree::AppTree;
