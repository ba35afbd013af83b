//! Where a call gets the time from.

use std::time::{Duration, Instant};

pub trait Clock: Send + Sync {
    fn now(&self) -> Instant;

    /// Lets up to that much time pass. `block` does so in real time, and may return early.
    fn pass(&self, time: Duration, block: &mut dyn FnMut(Duration));
}

pub(super) struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Instant::now()
    }

    fn pass(&self, time: Duration, block: &mut dyn FnMut(Duration)) {
        block(time);
    }
}
