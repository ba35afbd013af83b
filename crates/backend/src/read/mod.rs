//! Calls that look at an app and change nothing.

mod content;
mod diagnostics;
mod format;
mod labels;
mod screenshot;
pub mod snapshot;
