//! The connection to one app, the calls that any object answers, and `trait Toolkit`.

mod file_chooser;
mod mapping;
mod peer;
mod quirks;
mod reader;
mod toolkit;

pub use file_chooser::FileChooser;
#[cfg(test)]
pub use mapping::tests as test_geometry;
pub use mapping::{Coordinates, Mapping};
pub use peer::{Link, Peer, declined};
pub use quirks::{IdSource, ONE_LOOP_TRAITS, Quirks, STANDARD_TRAITS};
pub use reader::{EMBEDDED, Reader};
pub use toolkit::{Policy, Standard, Subject, Task, Toolkit, Toolkits, ready};
