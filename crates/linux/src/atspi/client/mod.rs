//! The connection to one app, the calls that any object answers, and `trait Toolkit`.

mod file_chooser;
mod mapping;
mod peer;
mod reader;
mod toolkit;

pub use file_chooser::FileChooser;
#[cfg(test)]
pub use mapping::tests as test_geometry;
pub use mapping::{Coordinates, Mapping};
pub use peer::{Peer, declined};
pub use reader::{EMBEDDED, Reader};
pub use toolkit::{IdSource, STANDARD_TRAITS, Subject, Task, Toolkit, Toolkits, ready};
