//! GNOME: windows and pixels from glovebox's Shell extension, and input through the portal.

mod counters;
mod devices;
mod extension;
mod portal;

use std::time::Duration;

use glovebox_protocol::{Check, Pid, Progress, Result};
use serde::Deserialize;
use serde_json::json;

pub use self::counters::IdleMonitor;
use self::counters::KeyCounter;
use self::devices::PortalDevices;
use self::extension::Extension;
use self::portal::Portal;
use super::compositor::{ByteOrder, Compositor, Devices, InputCounter, Pixels, Scene, Surface};
use crate::windows::ScreenPoint;

pub struct Gnome {
    extension: Extension,
    portal: Portal,
    version: String,
}

impl Gnome {
    pub fn connect() -> Result<Gnome> {
        let extension = Extension::default();
        Ok(Gnome { version: extension.shell_version()?, extension, portal: Portal::connect()? })
    }
}

impl Compositor for Gnome {
    fn scene(&self) -> Result<Scene> {
        self.extension.ask(json!(["scene"]))
    }

    fn activate(&self, window: &Surface) -> Result<()> {
        self.extension.ask(json!(["activate", window.id]))
    }

    fn close(&self, window: &Surface) -> Result<()> {
        self.extension.ask(json!(["close", window.id]))
    }

    fn keep_behind(&self, pid: Pid, time: Duration) -> Result<()> {
        self.extension.ask(json!(["keepBehind", pid, time.as_millis() as u64]))
    }

    fn capture(&self, surface: &Surface, _progress: &Progress) -> Result<Pixels> {
        #[derive(Deserialize)]
        struct Size {
            width: usize,
            height: usize,
            stride: usize,
        }
        let (Size { width, height, stride }, bytes) =
            self.extension.ask_with_bytes(json!(["capture", surface.id]))?;
        let (area, order) = (surface.buffer, ByteOrder::Rgba);
        Ok(Pixels { area, width, height, stride, order, bytes })
    }

    fn devices(&self, progress: &Progress) -> Result<Box<dyn Devices + '_>> {
        self.portal.open(progress)?;
        Ok(Box::new(PortalDevices::new(&self.extension, &self.portal)))
    }

    /// The Shell's own panels and notifications are no windows.
    fn pid_at(&self, point: ScreenPoint) -> Result<Option<Pid>> {
        self.extension.ask(json!(["pidAt", point.x, point.y]))
    }

    fn input_counter(&self) -> Box<dyn InputCounter> {
        Box::new(KeyCounter::default())
    }

    fn check(&self) -> Check {
        let (input, fix) = match self.portal.check() {
            Ok(()) => ("input in the foreground by the RemoteDesktop portal".into(), None),
            Err(error) => (format!("no input. {}", error.cause), Some(error.hint)),
        };
        let detail = format!("GNOME Shell {}: screenshots, and {input}", self.version);
        Check { name: "native windows".into(), detail, fix, optional: true }
    }
}
