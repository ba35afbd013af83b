//! glovebox's own windows.

mod cursor;
mod dialog;

pub use cursor::Cursor;
pub use dialog::ask;
