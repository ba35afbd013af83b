//! The last route: bring the window to the front, use the person's devices, and put all back.

use std::sync::Arc;
use std::time::Duration;

use glovebox_backend::{Delivery, Gesture};
use glovebox_protocol::Progress;
use parking_lot::Mutex;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt as _};

use super::devices::{Locks, Seat};
use super::display::Display;
use super::focus::await_manager;
use super::input::{AppInputDevices, DisplayInput, GestureSender};
use super::server::{XError, XResult, unless_gone};
use crate::windows::{AFTER_ACTION, ScreenPoint};

pub struct Foreground<'a> {
    pub display: &'a Display,
    pub sender: GestureSender<'a>,
}

impl Foreground<'_> {
    pub fn send(&self, gesture: &Gesture) -> XResult<Delivery> {
        let (display, conn) = (self.display, &self.display.conn);
        let seat = Seat::of_person(Arc::clone(&display.keystrokes))?;
        if seat.is_grabbed(seat.keyboard)? && conn.popups_of(self.sender.app.pid)?.is_empty() {
            return Ok(Delivery::Declined("another app has grabbed the keyboard".into()));
        }
        let previous = conn.active_window()?;
        if let Some(devices) = &mut *self.sender.app.devices.lock() {
            devices.withdraw(conn, &display.input.undo_log)?;
        }

        let was_hidden = !conn.is_viewable(self.sender.window)?;
        let outcome =
            display.guard.bring_to_front(self.sender.window, self.sender.progress).and_then(|()| {
                conn.repeat_focus()?;
                if was_hidden {
                    self.await_still()?;
                }
                self.move_on_screen()?;
                self.sender.await_app()?;
                self.with_persons_seat(seat, gesture)
            });
        // If the person has gone elsewhere meanwhile, that is where they want to be.
        let still_ours = conn.active_pid()?.is_none_or(|pid| pid == self.sender.app.pid);
        if let Some(previous) = previous.filter(|_| still_ours)
            && conn.pid_of(previous)? != Some(self.sender.app.pid)
        {
            unless_gone(display.guard.bring_to_front(previous, &Progress::default()))?;
            display.guard.protect_from(self.sender.app.pid, AFTER_ACTION)?;
        }
        outcome
    }

    /// A window manager may move a window that it restores across the screen.
    fn await_still(&self) -> XResult {
        const STILL: Duration = Duration::from_millis(100);
        let place = || Ok::<_, XError>(self.display.conn.geometry(self.sender.window)?.outer);
        await_manager("restore the window", self.sender.progress, || {
            let before = place()?;
            self.sender.progress.sleep("the window to stop", STILL)?;
            Ok(place()? == before)
        })
    }

    fn move_on_screen(&self) -> XResult {
        let conn = &self.display.conn;
        let (outer, screen) = (conn.geometry(self.sender.window)?.outer, conn.rect_of(conn.root)?);
        let x = outer.x.min(screen.width - outer.width).max(0);
        let y = outer.y.min(screen.height - outer.height).max(0);
        if (x, y) != (outer.x, outer.y) {
            conn.configure_window(self.sender.window, &ConfigureWindowAux::new().x(x).y(y))?;
            // A manager that keeps it where it is leaves the gesture to be declined.
            let moved = || Ok(conn.geometry(self.sender.window)?.outer != outer);
            await_manager("move the window", self.sender.progress, moved).ok();
        }
        Ok(())
    }

    fn with_persons_seat(&self, seat: Seat, gesture: &Gesture) -> XResult<Delivery> {
        let DisplayInput { conn, undo_log, .. } = self.sender.input;
        let pointer = conn.query_pointer(conn.root)?.reply()?;
        let locks = Locks::read(conn)?;
        undo_log.write(|pending| pending.in_foreground = Some(locks))?;

        let devices =
            Mutex::new(Some(AppInputDevices::new(seat, (self.sender.app.input_traits)())));
        let sender = GestureSender { devices: &devices, ..self.sender };
        let outcome = sender.perform(gesture);
        // The app must see the events before it sees the focus go.
        let read = sender.await_app();
        sender.finally(|devices| {
            devices.park_pointer(undo_log)?;
            devices
                .seat
                .move_to(ScreenPoint { x: pointer.root_x.into(), y: pointer.root_y.into() })?;
            locks.restore(&devices.seat.conn)
        })?;
        undo_log.write(|pending| pending.in_foreground = None)?;
        outcome.and_then(|delivery| read.map(|()| delivery))
    }
}
