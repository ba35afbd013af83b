//! An app's AX tree, read and operated through the `Element` trait.

mod element;
pub mod menus;
mod node;
pub mod notifications;
mod perform;
mod read;
pub mod registry;
pub mod role;
mod scroll;
mod table;

pub use element::{AxError, AxResult, Element, MAX_DEPTH, Value, or_empty, ping};
pub use perform::{act, perform};
pub use read::Reader;
pub use table::table_rows;
