//! Turning objects into nodes, and finding where they are.

mod clipping;
pub mod dates;
pub mod format;
pub mod grid;
pub mod locate;
pub mod naming;
pub mod node;
pub mod sheet;
pub mod shortcut;
pub mod table;
pub mod text;
pub mod toplevels;
pub mod url;
pub mod value;
pub mod visibility;

pub use format::MOST_RUNS;
pub use locate::MisplacedPopup;
pub use sheet::{cell_name, parse_cell_name};
pub use toplevels::{Toplevel, pair};
pub use value::number_text;
pub use visibility::{hidden_if, set_open};
