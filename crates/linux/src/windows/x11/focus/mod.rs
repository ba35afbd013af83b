//! The person's focus: keeping it from driven apps, and moving it on purpose.

mod activation;
mod guard;
mod new_windows;
mod state;

pub use activation::await_manager;
pub use guard::{Arrival, FocusGuard};
