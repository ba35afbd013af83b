//! The person's keyboard and pointer, through the portal.

use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, MOMENT, Progress, Result};
use serde_json::json;

use super::extension::Extension;
use super::portal::Portal;
use crate::windows::ScreenPoint;
use crate::windows::wayland::compositor::{Axis, Devices, Layout, persons_keymap, unreachable};

const MOTION_TIMEOUT: Duration = Duration::from_secs(3);

pub struct PortalDevices<'a> {
    extension: &'a Extension,
    portal: &'a Portal,
    /// Whether the Shell is known to have had all that was sent.
    synced: bool,
}

impl<'a> PortalDevices<'a> {
    pub fn new(extension: &'a Extension, portal: &'a Portal) -> PortalDevices<'a> {
        PortalDevices { extension, portal, synced: true }
    }

    fn pointer(&self) -> Result<ScreenPoint> {
        self.extension.ask(json!(["pointer"]))
    }

    /// Returns once the pointer has left `from`. Absolute motion would need a screen cast.
    fn move_by(&mut self, from: ScreenPoint, dx: i32, dy: i32) -> Result<ScreenPoint> {
        let (dx, dy) = (f64::from(dx), f64::from(dy));
        self.portal.notify("NotifyPointerMotion", |session, options| (session, options, dx, dy))?;
        // A stop would leave it unknown where the pointer is.
        let progress = Progress::default();
        let wait = progress.wait("the pointer", MOTION_TIMEOUT).every(MOMENT / 2);
        let moved = wait.for_some(|| self.pointer().map(|now| (now != from).then_some(now)))?;
        self.synced |= moved.is_some();
        moved.ok_or_else(|| unreachable("the pointer doesn't move"))
    }

    fn press(&mut self, method: &str, code: u32, down: bool) -> Result<()> {
        self.synced = false;
        self.portal
            .notify(method, |session, options| (session, options, code as i32, u32::from(down)))
    }
}

impl Devices for PortalDevices<'_> {
    fn layout(&mut self) -> Result<Layout> {
        let keymap = persons_keymap()?.ok_or_else(|| unreachable("it has no keyboard"))?;
        Layout::read(&keymap, self.extension.ask(json!(["keyboard"]))?)
    }

    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        self.press("NotifyKeyboardKeycode", code, down)
    }

    /// Mutter drops a symbol that the layout lacks. People type those with an input method, and so
    /// does this.
    fn can_enter_text(&mut self) -> Result<bool> {
        self.extension.ask(json!(["hasTextInput"]))
    }

    fn enter_text(&mut self, text: &str) -> Result<()> {
        if self.extension.ask(json!(["commitText", text]))? {
            return Ok(());
        }
        let cause = "The focus has left the text field, and the keyboard layout lacks a character.";
        Err(Error::new(ErrorKind::Failed, cause, "Read the app, then use setValue."))
    }

    fn move_to(&mut self, to: ScreenPoint) -> Result<()> {
        // The person may be moving it too.
        for _ in 0..3 {
            let from = self.pointer()?;
            if from == to || self.move_by(from, to.x - from.x, to.y - from.y)? == to {
                return Ok(());
            }
        }
        let cause = "The pointer didn't go where it was sent: the person may be moving it.";
        Err(Error::new(ErrorKind::Failed, cause, "Try again."))
    }

    fn button(&mut self, code: u32, down: bool) -> Result<()> {
        self.press("NotifyPointerButton", code, down)
    }

    fn wheel(&mut self, axis: Axis, direction: i32) -> Result<()> {
        self.synced = false;
        self.portal.notify("NotifyPointerAxisDiscrete", |session, options| {
            (session, options, axis as u32, direction)
        })
    }

    /// The portal answers a call before the Shell has its event, but keeps their order. So the
    /// pointer goes one pixel aside and back, which the extension can see.
    fn sync(&mut self) -> Result<()> {
        if !self.synced {
            let start = self.pointer()?;
            let step = self.extension.ask(json!(["freeStep"]))?;
            let aside = self.move_by(start, step, 0)?;
            self.move_by(aside, -step, 0)?;
        }
        Ok(())
    }
}
