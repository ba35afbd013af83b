//! What the apps of one desktop share, and waits that a script's stop cuts short.

use std::time::{Duration, Instant};

use glovebox_backend::Stop;
use glovebox_protocol::Result;
use parking_lot::{Mutex, MutexGuard};

use super::activations::ActivationTracker;
use super::typing::TypingTracker;

/// What all apps of the desktop have to share.
#[derive(Default)]
pub struct SharedState {
    pub activations: ActivationTracker,
    pub typing: TypingTracker,
    /// HeldInputs while hardware events are posted and while the approval dialog is open, so that no
    /// script can answer it.
    pub front: StoppableLock,
    pub clipboard: StoppableLock,
    /// Run when the helper exits.
    pub undo: Mutex<Vec<Box<dyn FnOnce() + Send>>>,
}

const POLL: Duration = Duration::from_millis(10);

/// A lock whose wait can be stopped.
#[derive(Default)]
pub struct StoppableLock(Mutex<()>);

impl StoppableLock {
    pub fn take_within(&self, limit: Duration) -> Option<MutexGuard<'_, ()>> {
        self.0.try_lock_for(limit)
    }

    pub fn take(&self, progress: &Progress) -> Result<MutexGuard<'_, ()>> {
        progress.lock(&self.0)
    }
}

/// Whether `done` came true in time.
pub fn wait_until(
    limit: Duration,
    progress: &Progress,
    mut done: impl FnMut() -> bool,
) -> Result<bool> {
    let deadline = Instant::now() + limit;
    while !done() {
        if Instant::now() >= deadline {
            return Ok(false);
        }
        progress.sleep(POLL)?;
    }
    Ok(true)
}
