//! Whether an element can take an action, and where the pointer reaches it.

mod exposure;
mod hit_test;
mod motion;
pub mod obstacle;
mod page;
pub mod placement;
pub mod readiness;
mod styled;
mod wheel;
