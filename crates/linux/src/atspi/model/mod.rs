//! What is known of an app's objects, and how its signals change that. It makes no calls.

mod cache;
mod objects;
pub mod signals;
mod vocabulary;

pub use cache::{Basics, parse_cache};
pub use objects::{Ancestry, Facts, MOST_UNKNOWN, Objects, Record, Source, TableView};
pub use vocabulary::{AtspiRole, Interfaces, State, StateSet, decode_role, translate_role};
