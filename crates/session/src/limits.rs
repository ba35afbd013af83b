//! The stated limits. The reference prints them from here.

use std::time::Duration;

pub const SCRIPT_BYTES: usize = 1 << 20;
pub const NESTING: usize = 200;
pub const HEAP_BYTES: usize = 256 << 20;
pub const OUTPUT_BYTES: usize = 256 << 10;
pub const IMAGES: usize = 50;
/// How long a query that is a target waits for its match.
pub const TARGET_WAIT_MS: u64 = 5_000;
/// How long a button whose name only begins with a target's waits for one that has just that name.
pub const EXACT_NAME_WAIT: Duration = Duration::from_millis(1500);
pub const FILE_DIALOG_WAIT_MS: u64 = 10_000;
/// What `getTable` gives when it has no `count`.
pub const TABLE_ROWS: u64 = 1_000;
/// The pictures that one call keeps for a trace.
pub const TRACE_FRAMES: usize = 200;
