//! Bringing a window to the front on purpose.

use std::cell::Cell;
use std::time::{Duration, Instant};

use glovebox_backend::Stop;
use glovebox_protocol::{ErrorKind, Pid};

use super::guard::FocusGuard;
use crate::windows::x11::server::{FROM_PAGER, XError, XResult, Xid};

const MANAGER_TIMEOUT: Duration = Duration::from_secs(3);
const MISSED_AFTER: Duration = Duration::from_millis(500);
const LOOK_AGAIN: Duration = Duration::from_millis(2);

impl FocusGuard {
    fn set_activating(&self, pid: Option<Pid>) -> XResult {
        let mut guard = self.lock();
        guard.activating = pid;
        self.renew(&mut guard)
    }

    pub fn bring_to_front(&self, window: Xid, stop: &Stop) -> XResult {
        let conn = &self.conn;
        let pid = conn.pid_of(window)?;
        self.set_activating(pid)?;
        // The window manager gives the focus to a modal dialog in its owner's place.
        let before = conn.active_window()?;
        let there = || {
            let Some(active) = conn.active_window()? else { return Ok(false) };
            let stands_in = Some(active) != before || conn.describe(active)?.modal;
            let right = active == window || (stands_in && conn.pid_of(active)? == pid);
            Ok(right && self.lock().front == Some((active, pid)) && conn.is_viewable(window)?)
        };
        let ask = || {
            let request = [FROM_PAGER, conn.now()?, 0, 0, 0];
            conn.ask_manager(window, conn.atoms._NET_ACTIVE_WINDOW, request)
                .map(|()| Instant::now())
        };
        let outcome = ask().map(Cell::new).and_then(|asked| {
            await_manager("bring the window to the front", stop, || {
                // KWin waits for the focus to arrive, and may have missed that under our grab.
                if asked.get().elapsed() > MISSED_AFTER && conn.has_focus(window)? {
                    asked.set(ask()?);
                    conn.repeat_focus()?;
                }
                there()
            })
        });
        self.set_activating(None)?;
        outcome
    }
}

pub fn await_manager(task: &str, stop: &Stop, done: impl Fn() -> XResult<bool>) -> XResult {
    let deadline = Instant::now() + MANAGER_TIMEOUT;
    while !done()? {
        if Instant::now() > deadline {
            let cause = format!("The window manager didn't {task}.");
            return Err(XError::new(ErrorKind::Failed, cause, "Run `glovebox doctor`."));
        }
        stop.sleep(LOOK_AGAIN)?;
    }
    Ok(())
}
