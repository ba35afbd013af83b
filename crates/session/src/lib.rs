//! A session: the JavaScript engine, the script API, and the client of the helper.
//!
//! It knows no platform, and starts no desktop or helper: it is given a way to a helper's socket.

mod api;
mod cancellation;
mod engine;
mod helper_client;
mod limits;
mod nearest;
mod outcome;
mod reference;
mod rewrite;
mod session;

pub use cancellation::RunOptions;
pub use helper_client::{Connect, ask_helper, retire_helper};
pub use outcome::{Failure, Frame, Outcome, Part};
pub use reference::tool_description;
pub use session::Session;

/// The package version, which the helper's must equal.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
