//! Learning that an app has read its events: it answers `_NET_WM_PING` in turn.

use std::collections::HashMap;
use std::time::Duration;

use glovebox_protocol::{ErrorKind, Progress};
use parking_lot::{Condvar, Mutex};

use super::connection::{XConnection, Xid};
use super::error::{XError, XResult, unless_gone};

const TIMEOUT: Duration = Duration::from_secs(10);

/// Whether each is over, by its window and number.
type Awaited = HashMap<(Xid, u32), bool>;

#[derive(Default)]
pub struct Pings {
    /// The latest number used, and the pings that are awaited.
    state: Mutex<(u32, Awaited)>,
    changed: Condvar,
}

impl Pings {
    pub fn answered(&self, window: Xid, number: u32) {
        self.state.lock().1.entry((window, number)).and_modify(|over| *over = true);
        self.changed.notify_all();
    }

    /// A window that has gone won't answer.
    pub fn window_left(&self, window: Xid) {
        self.state.lock().1.iter_mut().for_each(|((id, _), over)| *over |= *id == window);
        self.changed.notify_all();
    }

    /// False if the window takes no pings.
    pub fn ping(&self, conn: &XConnection, window: Xid, progress: &Progress) -> XResult<bool> {
        let key = {
            let (latest, awaited) = &mut *self.state.lock();
            *latest = latest.wrapping_add(1);
            awaited.insert((window, *latest), false);
            (window, *latest)
        };
        let outcome = self.send_and_wait(conn, key, progress);
        self.state.lock().1.remove(&key);
        outcome
    }

    fn send_and_wait(
        &self,
        conn: &XConnection,
        key: (Xid, u32),
        progress: &Progress,
    ) -> XResult<bool> {
        let ping = conn.atoms._NET_WM_PING;
        let protocols = unless_gone(conn.numbers(key.0, conn.atoms.WM_PROTOCOLS))?;
        if !protocols.is_some_and(|protocols| protocols.contains(&ping)) {
            return Ok(false);
        }
        conn.send_protocol(key.0, ping, key.1)?;
        let wait = progress.wait("the app to read its input", TIMEOUT);
        loop {
            let mut state = self.state.lock();
            let is_in_time = wait.pause_on(|time| {
                self.changed.wait_while_for(&mut state, |state| !state.1[&key], time);
            })?;
            let is_answered = state.1[&key];
            drop(state);
            if is_answered || unless_gone(conn.is_viewable(key.0))?.is_none() {
                return Ok(true);
            }
            if !is_in_time {
                let cause = format!("The app hasn't read its input for {} s.", TIMEOUT.as_secs());
                return Err(XError::new(ErrorKind::Timeout, cause, "Wait for it, then read it."));
            }
        }
    }
}
