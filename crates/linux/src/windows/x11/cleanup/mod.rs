//! Undoing what outlives a connection, even if the helper is killed.

mod drain;
mod subcommand;
mod undo_log;

pub use subcommand::spawn_self;
pub use undo_log::{UndoLog, run_cleanup};
