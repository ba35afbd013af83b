//! KWin: windows from a script that it runs for us, pixels and input from its restricted interfaces.

mod devices;
mod script;

use std::collections::HashMap;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::time::Duration;

use glovebox_protocol::{Check, Error, ErrorKind, Pid, Progress, Result};
use serde_json::json;
use zbus::{Fd, OwnedVariant, Variant};

use self::devices::{FakeInput, not_granted};
use self::script::Script;
use super::compositor::{
    ByteOrder, Compositor, Devices, IdleCounter, InputCounter, Pixels, Scene, Surface, unreachable,
};
use crate::session_bus::Bus;
use crate::windows::ScreenRect;

const KWIN: [&str; 3] = ["org.kde.KWin", "/KWin", "org.kde.KWin"];
const SCREENSHOT: [&str; 3] =
    ["org.kde.KWin", "/org/kde/KWin/ScreenShot2", "org.kde.KWin.ScreenShot2"];
const LAYOUTS: [&str; 3] = ["org.kde.keyboard", "/Layouts", "org.kde.KeyboardLayouts"];
const LOCKER: [&str; 3] = ["org.kde.KWin", "/ScreenSaver", "org.freedesktop.ScreenSaver"];

pub struct KWin {
    bus: Bus,
    script: Script,
}

impl KWin {
    pub fn connect() -> Result<KWin> {
        let kwin = KWin { bus: Bus::connect().map_err(unreachable)?, script: Script::connect()? };
        kwin.scene().map(|_| kwin)
    }
}

impl Compositor for KWin {
    fn scene(&self) -> Result<Scene> {
        self.script.ask(json!(["scene"]))
    }

    fn activate(&self, window: &Surface) -> Result<()> {
        self.script.ask(json!(["activate", window.id]))
    }

    fn close(&self, window: &Surface) -> Result<()> {
        self.script.ask(json!(["close", window.id]))
    }

    fn keep_behind(&self, pid: Pid, time: Duration) -> Result<()> {
        self.script.ask(json!(["keepBehind", pid, time.as_millis() as u64]))
    }

    fn capture(&self, surface: &Surface, _progress: &Progress) -> Result<Pixels> {
        let uuid: String = self.script.ask(json!(["uuid", surface.id]))?;
        let (mut reader, writer) = io::pipe().map_err(unreachable)?;
        let request = (uuid, HashMap::<&str, Variant>::new(), Fd::from(writer.as_fd()));
        let answer = self.bus.call(SCREENSHOT, "CaptureWindow", request);
        drop(writer);
        let mut facts: HashMap<String, OwnedVariant> = answer.map_err(|error| {
            if error.to_string().contains("NoAuthorized") {
                return not_granted();
            }
            let cause = format!("KWin gives no screenshot: {error}.");
            Error::new(ErrorKind::Failed, cause, "It needs OpenGL compositing for that.")
        })?;
        let [width, height, stride] = ["width", "height", "stride"].map(|name| {
            facts.remove(name).and_then(|number| u32::try_from(number).ok()).unwrap_or(0) as usize
        });
        let mut bytes = vec![0; stride * height];
        reader.read_exact(&mut bytes).map_err(unreachable)?;
        // It leaves out a frame of its own, and keeps a shadow that the app draws.
        let gap = |rect: ScreenRect| (rect.width as usize).abs_diff(width);
        let (content, buffer) = (surface.content, surface.buffer);
        let area = if gap(content) <= gap(buffer) { content } else { buffer };
        Ok(Pixels { area, width, height, stride, order: ByteOrder::Bgra, bytes })
    }

    fn devices(&self, _progress: &Progress) -> Result<Box<dyn Devices + '_>> {
        // The active window stays so behind the lock screen, which would get the keys.
        if self.bus.call(LOCKER, "GetActive", ()).unwrap_or(false) {
            let hint = "Wait until the person is back.";
            return Err(Error::new(ErrorKind::NotReady, "The screen is locked.", hint));
        }
        // The service is there only if there are several layouts.
        let group = self.bus.call(LAYOUTS, "getLayout", ()).unwrap_or(0_u32);
        Ok(Box::new(FakeInput::connect(group)?))
    }

    fn input_counter(&self) -> Box<dyn InputCounter> {
        Box::new(IdleCounter::default())
    }

    fn leaves_menus_open(&self) -> bool {
        true
    }

    fn counts_repeats(&self) -> bool {
        true
    }

    fn check(&self) -> Check {
        let facts: String = self.bus.call(KWIN, "supportInformation", ()).unwrap_or_default();
        let version = facts.lines().find_map(|line| line.strip_prefix("KWin version: "));
        let (routes, fix) = match FakeInput::connect(0) {
            Err(error) => (format!("no input. {}", error.cause), Some(error.hint)),
            Ok(_) if facts.contains("Compositing Type: OpenGL") => {
                ("screenshots, and input in the foreground by fake input".into(), None)
            }
            Ok(_) => (
                "input in the foreground by fake input, and no screenshots".into(),
                Some("KWin needs OpenGL compositing for those.".into()),
            ),
        };
        let detail = format!("KWin {}: {routes}", version.unwrap_or("of an unknown version"));
        Check { name: "native windows".into(), detail, fix, optional: true }
    }

    fn release(&self) {
        self.script.unload();
    }
}
