//! Turning objects into nodes, and finding where they are.

mod dates;
mod format;
mod locate;
mod naming;
mod node;
mod sheet;
mod shortcut;
mod table;
mod text;
mod toplevels;
mod url;
mod value;
mod visibility;

pub use format::MOST_RUNS;
pub use locate::MisplacedPopup;
pub use sheet::{cell_name, parse_cell_name};
pub use toplevels::{Toplevel, pair};
pub use value::number_text;
pub use visibility::{hidden_if, set_open};
