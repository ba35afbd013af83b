//! What every gesture needs on its way to the window in front.

use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, MOMENT, Pid, Progress, Result};

use super::compositor::{Compositor, Devices, Surface};
use crate::process::{REFRESH, await_asleep, await_rest, is_running};

pub struct GestureSender<'a> {
    pub compositor: &'a dyn Compositor,
    pub devices: Box<dyn Devices + 'a>,
    pub pid: Pid,
    pub windows_at_start: Vec<u64>,
    pub progress: &'a Progress,
}

impl GestureSender<'_> {
    /// Keys go wherever the focus is, so this comes before each few.
    pub fn check_focus(&self) -> Result<()> {
        self.progress.check()?;
        let scene = self.compositor.scene()?;
        // A new window that belongs to none may be anything, such as the portal's asking for consent.
        let is_stray =
            |it: &Surface| it.parent.is_none() && !self.windows_at_start.contains(&it.id);
        let cause = match scene.focused().filter(|it| it.pid == self.pid) {
            Some(focused) if !is_stray(focused) => return Ok(()),
            Some(_) => "A new window took the keyboard.",
            None => "Another app took the keyboard.",
        };
        Err(Error::new(ErrorKind::Failed, cause, "Read the app, then try again."))
    }

    pub fn await_app(&mut self) -> Result<()> {
        self.devices.sync()?;
        await_idle(self.pid, self.progress)
    }

    /// A compositor disconnects an app that falls too far behind with its events, which ends the app.
    pub fn await_reading(&mut self) -> Result<()> {
        self.devices.sync()?;
        let wait = self.progress.wait("the app to read", Duration::from_millis(500)).every(MOMENT);
        // An app also sleeps briefly within each key, while it tells accessibility of it.
        await_rest(wait, 5, || Ok(is_running(self.pid)))
    }

    /// Until a sync, a key of the person's may pass for one of ours.
    pub fn keep_held(&mut self, time: Duration) -> Result<()> {
        const TOO_SHORT_FOR_A_KEY: Duration = Duration::from_millis(50);
        if time > TOO_SHORT_FOR_A_KEY {
            self.devices.sync()?;
        }
        self.progress.sleep("the release", time)
    }

    /// Runs `work` with the keys down, and releases them whatever becomes of it.
    pub fn holding(
        &mut self,
        keys: &[u32],
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let pressed = keys.iter().try_for_each(|&code| self.devices.key(code, true));
        let outcome = pressed.and_then(|()| work(self));
        outcome.and(keys.iter().rev().try_for_each(|&code| self.devices.key(code, false)))
    }
}

/// Only the compositor can ping a Wayland client, so this waits until the app is asleep.
pub fn await_idle(pid: Pid, progress: &Progress) -> Result<()> {
    progress.sleep("a frame", REFRESH)?;
    await_asleep(pid, progress)
}
