//! The files in the glovebox folder. Every helper of a user shares them.

mod approvals;
mod config;
mod log;
mod log_entry;
mod redaction;

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use glovebox_protocol::{Error, ErrorKind, Result};

pub use self::approvals::{Approvals, Decision};
pub use self::config::{Config, Foreground};
pub use self::log::Log;
pub use self::log_entry::LogEntry;

/// Options that create a file which only its owner can read.
pub fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).write(true).mode(0o600);
    options
}

/// Opens the lock file that goes with `path`, making their folder if need be.
pub fn lock_file(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    }
    private_file().open(path.with_added_extension("lock"))
}

/// Holds off every other writer of `path` until it is dropped.
fn locked(path: &Path) -> io::Result<File> {
    let file = lock_file(path)?;
    file.lock()?;
    Ok(file)
}

/// `None` if there is no such file.
fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text.trim_start_matches('\u{feff}').into())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unusable(path, &error)),
    }
}

pub fn unusable(path: &Path, error: &io::Error) -> Error {
    let cause = format!("{} can't be used: {error}.", path.display());
    Error::new(ErrorKind::Setup, cause, "Ask the person to fix that, then try again.")
}

fn check_version(path: &Path, found: u32, known: u32) -> Result<()> {
    if found > known {
        let cause = format!("{} has version {found}; this glovebox reads {known}.", path.display());
        return Err(Error::new(ErrorKind::Setup, cause, "Upgrade glovebox."));
    }
    Ok(())
}
