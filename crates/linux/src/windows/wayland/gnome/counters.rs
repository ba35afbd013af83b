//! What GNOME tells of input, with the extension and without it.

use std::time::Instant;

use glovebox_protocol::Result;
use serde_json::json;

use super::extension::Extension;
use crate::session_bus::Bus;
use crate::windows::wayland::compositor::{InputCounter, unreachable};

const IDLE_MONITOR: [&str; 3] = [
    "org.gnome.Mutter.IdleMonitor",
    "/org/gnome/Mutter/IdleMonitor/Core",
    "org.gnome.Mutter.IdleMonitor",
];

/// Counts keys alone.
#[derive(Default)]
pub struct KeyCounter {
    extension: Extension,
    total: Option<u64>,
}

impl InputCounter for KeyCounter {
    fn take_count(&mut self) -> Result<u64> {
        let total: u64 = self.extension.ask(json!(["keyEvents"]))?;
        // The extension starts at 0 again after the screen was locked.
        Ok(self.total.replace(total).map_or(0, |before| total.checked_sub(before).unwrap_or(1)))
    }

    fn holds_key(&mut self) -> Result<bool> {
        self.extension.ask(json!(["holdsKey"]))
    }
}

/// Tells only whether there has been any input.
pub struct IdleMonitor {
    bus: Bus,
    asked: Instant,
}

impl IdleMonitor {
    pub fn connect() -> Result<IdleMonitor> {
        Ok(IdleMonitor { bus: Bus::connect().map_err(unreachable)?, asked: Instant::now() })
    }
}

impl InputCounter for IdleMonitor {
    fn take_count(&mut self) -> Result<u64> {
        let before = std::mem::replace(&mut self.asked, Instant::now());
        let idle_ms: u64 = self.bus.call(IDLE_MONITOR, "GetIdletime", ()).map_err(unreachable)?;
        Ok(u64::from(u128::from(idle_ms) <= before.elapsed().as_millis()))
    }
}
