//! What input keeps between gestures, for the display and for each app.

use std::sync::Arc;

use glovebox_protocol::Pid;
use parking_lot::Mutex;

use super::app_devices::AppInputDevices;
use crate::windows::x11::cleanup::UndoLog;
use crate::windows::x11::devices::Seat;
use crate::windows::x11::server::{Pings, XConnection, XResult};
use crate::windows::{AppContext, InputTraits, RecentPresses};

pub struct DisplayInput {
    pub conn: Arc<XConnection>,
    pub undo_log: UndoLog,
    pub pings: Pings,
    pub(super) spare_keys: Mutex<()>,
    pub(super) clipboard: Mutex<()>,
    /// Every app is told of a device that comes or goes, so seats are used again.
    idle_seats: Mutex<Vec<Seat>>,
}

impl DisplayInput {
    pub fn new(conn: Arc<XConnection>) -> DisplayInput {
        DisplayInput {
            conn,
            undo_log: UndoLog::default(),
            pings: Pings::default(),
            spare_keys: Mutex::default(),
            clipboard: Mutex::default(),
            idle_seats: Mutex::default(),
        }
    }

    /// A seat that no app uses or has grabbed.
    pub fn free_seat(&self) -> XResult<Seat> {
        let mut idle = self.idle_seats.lock();
        match idle.iter().position(|seat| matches!(seat.is_grabbed(seat.pointer), Ok(false))) {
            Some(free) => Ok(idle.swap_remove(free)),
            None => {
                let name = Seat::new_name();
                self.undo_log.write(|pending| pending.seats.push(name.clone()))?;
                Seat::add(&name)
            }
        }
    }

    pub fn recycle(&self, devices: Option<AppInputDevices>) -> XResult {
        if let Some(mut devices) = devices {
            devices.withdraw(&self.conn, &self.undo_log)?;
            self.idle_seats.lock().push(devices.seat);
        }
        Ok(())
    }

    /// Whether the server gives us a seat.
    pub fn check(&self) -> XResult {
        self.free_seat().map(|seat| self.idle_seats.lock().push(seat))
    }
}

pub struct AppInput {
    pub pid: Pid,
    pub input_traits: Arc<dyn Fn() -> InputTraits + Send + Sync>,
    /// Never held while waiting for the app.
    pub devices: Mutex<Option<AppInputDevices>>,
    /// Held for a whole gesture.
    pub gesture_lock: Mutex<()>,
    pub(super) presses: RecentPresses,
}

impl AppInput {
    pub fn new(app: &AppContext) -> AppInput {
        AppInput {
            pid: app.pid,
            input_traits: Arc::clone(&app.input_traits),
            devices: Mutex::default(),
            gesture_lock: Mutex::default(),
            presses: RecentPresses::default(),
        }
    }
}
