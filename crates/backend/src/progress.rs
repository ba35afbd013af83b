//! How far a call has got.

use std::sync::atomic::{AtomicBool, Ordering};

#[derive(Default)]
pub struct Progress {
    has_sent: AtomicBool,
    has_waited: AtomicBool,
}

impl Progress {
    /// Something may have reached the app.
    pub fn has_sent(&self) -> bool {
        self.has_sent.load(Ordering::Relaxed)
    }

    pub fn note_sent(&self) {
        self.has_sent.store(true, Ordering::Relaxed);
    }

    /// It had to wait for the person before it sent anything.
    pub fn has_waited(&self) -> bool {
        self.has_waited.load(Ordering::Relaxed)
    }

    pub fn note_waited(&self) {
        self.has_waited.store(true, Ordering::Relaxed);
    }
}
