//! Clicks, hovers, scrolls and drags.

use std::time::Duration;

use glovebox_protocol::{Button, Error, ErrorKind, Modifier, Result};

use super::compositor::Axis;
use super::keyboard::modifier_keys;
use super::sender::GestureSender;
use crate::windows::{ScreenPoint, WheelNotch, drag_path, pause_at};

fn code_of(button: Button) -> u32 {
    match button {
        Button::Left => 0x110,
        Button::Right => 0x111,
        Button::Middle => 0x112,
    }
}

impl GestureSender<'_> {
    /// The pointer goes to whatever is on top, which must be the app.
    pub fn hover(&mut self, at: ScreenPoint) -> Result<()> {
        self.check_reach(at)?;
        self.devices.move_to(at)?;
        self.await_app()?;
        self.check_reach(at)
    }

    pub fn click(
        &mut self,
        at: ScreenPoint,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
        hold: Duration,
    ) -> Result<()> {
        let keys = match modifiers {
            [] => Vec::new(),
            _ => modifier_keys(&self.devices.layout()?, modifiers)?,
        };
        self.hover(at)?;
        self.holding(&keys, |sender| {
            // Some apps take two presses of one millisecond for the same press.
            let hold = hold.max(Duration::from_millis(2));
            (0..count).try_for_each(|_| sender.pressing(button, |sender| sender.keep_held(hold)))
        })
    }

    pub fn scroll(&mut self, at: ScreenPoint, dx: i32, dy: i32, notch: WheelNotch) -> Result<()> {
        self.hover(at)?;
        for (axis, distance) in [(Axis::Vertical, dy), (Axis::Horizontal, dx)] {
            for _ in 0..notch.count_for(distance.unsigned_abs()) {
                self.check_reach(at)?;
                self.devices.wheel(axis, distance.signum())?;
            }
        }
        Ok(())
    }

    pub fn drag(&mut self, corners: &[ScreenPoint]) -> Result<()> {
        let path = drag_path(corners);
        let Some((&start, rest)) = path.split_first() else { return Ok(()) };
        // A drop there would go to another app.
        corners.iter().try_for_each(|&corner| self.check_reach(corner))?;
        self.hover(start)?;
        self.pressing(Button::Left, |sender| {
            for &point in rest {
                sender.await_app()?;
                sender.devices.move_to(point)?;
                sender.devices.sync()?;
                sender.progress.sleep("a drag's pause", pause_at(point, corners))?;
            }
            sender.await_app()
        })
    }

    fn pressing(
        &mut self,
        button: Button,
        work: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.devices.button(code_of(button), true)?;
        let outcome = work(self);
        outcome.and(self.devices.button(code_of(button), false))
    }

    fn check_reach(&self, point: ScreenPoint) -> Result<()> {
        self.progress.check()?;
        if self.compositor.pid_at(point)? == Some(self.pid) {
            return Ok(());
        }
        let cause =
            "That point of the window is off the screen, or under something that stays on top.";
        Err(Error::new(ErrorKind::NotReady, cause, "Try again, or ask the person to move it."))
    }
}
