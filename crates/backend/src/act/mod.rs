//! Actions. Each checks its target against the live app, and then takes the first route that works.

pub mod actor;
pub mod assembly;
pub mod turns;
mod window_calls;
