//! Telling the person's keys from those that the foreground route presses on their keyboard.
//!
//! The device doesn't tell: a remote desktop's keys are faked just as ours are.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use x11rb::protocol::xproto::Keycode;

/// The server reports no press of a modifier that is down already.
const LOST_AFTER: Duration = Duration::from_secs(5);

pub struct Keystrokes {
    /// Our presses that the server has yet to report, in order.
    own: Mutex<VecDeque<(Keycode, Instant)>>,
    persons_last: Mutex<Instant>,
}

impl Default for Keystrokes {
    /// They may have been typing until now.
    fn default() -> Keystrokes {
        Keystrokes { own: Mutex::default(), persons_last: Mutex::new(Instant::now()) }
    }
}

impl Keystrokes {
    pub fn expect_own(&self, code: Keycode) {
        self.own.lock().push_back((code, Instant::now()));
    }

    /// To be asked once for each press that the server reports.
    pub fn is_own(&self, code: Keycode) -> bool {
        let mut own = self.own.lock();
        let place = own.iter().position(|&(it, sent)| it == code && sent.elapsed() < LOST_AFTER);
        place.and_then(|place| own.remove(place)).is_some()
    }

    pub fn note_persons(&self) {
        *self.persons_last.lock() = Instant::now();
        self.own.lock().retain(|(_, sent)| sent.elapsed() < LOST_AFTER);
    }

    pub fn persons_last(&self) -> Instant {
        *self.persons_last.lock()
    }
}
