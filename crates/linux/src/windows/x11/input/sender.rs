//! What every gesture needs on its way to a window: the devices, and waits for the app.

use std::time::Duration;

use glovebox_protocol::{ErrorKind, FRAME, MOMENT, Progress};
use parking_lot::Mutex;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent};

use super::app_devices::AppInputDevices;
use super::state::{AppInput, DisplayInput};
use crate::process::{await_asleep, await_rest, has_running_thread};
use crate::windows::x11::server::{XError, XResult, Xid};

pub struct GestureSender<'a> {
    pub input: &'a DisplayInput,
    pub app: &'a AppInput,
    pub devices: &'a Mutex<Option<AppInputDevices>>,
    pub window: Xid,
    /// If not, the pointer goes through the app's popups to the window.
    pub reaches_popups: bool,
    pub progress: &'a Progress,
}

impl GestureSender<'_> {
    /// Sends a batch of events to the window, which is made the active one first.
    pub fn with_devices<T>(
        &self,
        work: impl FnOnce(&mut AppInputDevices) -> XResult<T>,
    ) -> XResult<T> {
        let DisplayInput { conn, undo_log, .. } = self.input;
        if !conn.is_viewable(self.window)? {
            return Err(XError::window_gone());
        }
        self.finally(|devices| {
            if devices.seat.is_persons() && !self.is_in_front()? {
                let cause = "Another app came to the front.";
                return Err(XError::new(ErrorKind::Failed, cause, "Read the app, then try again."));
            }
            devices.engage(conn, undo_log, self.window)?;
            work(devices)
        })
    }

    /// A window manager that is catching up with changes of focus names other windows for a moment.
    fn is_in_front(&self) -> XResult<bool> {
        const CATCHES_UP: Duration = Duration::from_millis(200);
        let wait = self.progress.wait("the focus", CATCHES_UP).every(MOMENT);
        wait.until(|| Ok(self.input.conn.active_pid()? == Some(self.app.pid)))
    }

    /// Sends events that finish what was begun, even if the window has gone.
    pub fn finally<T>(&self, work: impl FnOnce(&mut AppInputDevices) -> XResult<T>) -> XResult<T> {
        let mut devices = self.devices.lock();
        let devices = devices.as_mut().ok_or_else(XError::window_gone)?;
        devices.time = devices.seat.conn.now()?;
        let outcome = work(devices);
        devices.seat.conn.now()?;
        outcome
    }

    pub fn await_app(&self) -> XResult {
        let answered = self.input.pings.ping(&self.input.conn, self.window, self.progress)?;
        let guess = if answered { Duration::ZERO } else { FRAME };
        Ok(self.progress.sleep("an app that takes no pings", guess)?)
    }

    /// As `await_app`, for when a guess that is too short would change what the events mean.
    pub fn await_app_surely(&self) -> XResult {
        if self.input.pings.ping(&self.input.conn, self.window, self.progress)? {
            return self.await_app();
        }
        self.await_app()?;
        self.await_threads_asleep()?;
        // One thread may have read the events off the socket while the one that handles them slept
        // on, as in Swing. Another event wakes it.
        let notice = ClientMessageEvent::new(32, self.window, AtomEnum::NOTICE, [0; 5]);
        self.input.conn.send_to_owner(self.window, notice)?;
        self.await_threads_asleep()
    }

    fn await_threads_asleep(&self) -> XResult {
        let wait = self.progress.wait("the app's threads", Duration::from_secs(2)).every(MOMENT);
        // The app may be asleep only until the server answers it, and any thread may take input.
        await_rest(wait, 5, || self.input.conn.now().map(|_| has_running_thread(self.app.pid)))
    }

    /// A browser answers a ping before its page has seen the input.
    pub fn await_idle(&self) -> XResult {
        self.await_app()?;
        Ok(await_asleep(self.app.pid, self.progress)?)
    }
}
