//! When the person last typed. macOS gives the time of the last key, which may be one of ours.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long after it was posted a key may enter the system's stream.
const IN_FLIGHT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct TypingTracker(Mutex<State>);

#[derive(Default)]
struct State {
    own: Option<Instant>,
    persons: Option<Instant>,
}

impl TypingTracker {
    /// glovebox is about to post a key to the system's own stream.
    pub fn note_own(&self, now: Instant) {
        self.0.lock().own = Some(now);
    }

    /// A key is known to be the person's.
    pub fn note_persons(&self, now: Instant) {
        self.0.lock().persons = Some(now);
    }

    /// `anyones` is the time of the last key in the system's stream.
    pub fn persons_last(&self, anyones: Option<Instant>) -> Option<Instant> {
        let state = &mut *self.0.lock();
        let is_theirs = |key: &Instant| state.own.is_none_or(|own| *key > own + IN_FLIGHT);
        state.persons = state.persons.max(anyones.filter(is_theirs));
        state.persons
    }
}
