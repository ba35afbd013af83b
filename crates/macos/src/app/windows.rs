//! The app's windows, their pixels, and input to them.

use std::time::{Duration, Instant};

use glovebox_backend::{Copied, Delivery, Gesture, Image, Reach, Window, Windows, covered_drop};
use glovebox_protocol::{Chord, Error, ErrorKind, Key, Modifier, Progress, Result, WindowId};
use glovebox_tree::{Point, Rect};

use super::mac_app::MacApp;
use crate::ax::{Element, Value, act, set};
use crate::input::{self, Target};
use crate::system::activations::AFTER_ACTION;
use crate::system::geometry::{ScreenPoint, ScreenRect, Viewport};
use crate::windows::{self, AppWindow};

const OPENING_ANIMATION: Duration = Duration::from_millis(300);

impl<E: Element> MacApp<E> {
    /// Whatever the action opens may activate the app.
    fn guard_focus(&self) {
        self.system
            .shared()
            .activations
            .watch_for_theft(&self.process.id, Instant::now() + AFTER_ACTION);
    }

    /// A window that is still opening is smaller than AX says, as a thumbnail is, but not for long.
    fn grown(&self, id: WindowId, progress: &Progress) -> Result<AppWindow<E>> {
        let mut window = self.app_window(id)?;
        if window.is_thumbnail {
            progress.sleep("the window to open", OPENING_ANIMATION)?;
            window = self.app_window(id)?;
        }
        Ok(window)
    }

    /// Raises another window that a drag goes on to, and gives its points in the image of `start`.
    fn bring_near(&self, start: Viewport, other: WindowId, path: &[Point]) -> Result<Vec<Point>> {
        let other = self.app_window(other)?;
        let viewport = other.viewport(&*self.system);
        let path = Vec::from_iter(path.iter().map(|&point| viewport.to_screen(point)));
        if path.last().is_some_and(|&end| start.area.contains(end)) {
            return Err(covered_drop());
        }
        let _ = other.element.map(|element| element.perform("AXRaise"));
        let in_image = |ScreenPoint { x, y }| {
            let Rect { x, y, .. } = start.to_image(ScreenRect { x, y, width: 0.0, height: 0.0 });
            Point { x, y }
        };
        Ok(path.into_iter().map(in_image).collect())
    }
}

impl<E: Element> Windows for MacApp<E> {
    /// Go to Folder.
    fn path_prompt_keys(&self) -> Option<Chord> {
        Some(Chord { modifiers: vec![Modifier::Super, Modifier::Shift], key: Key::Char('g') })
    }

    fn list(&self) -> Result<Vec<Window>> {
        Ok(self.app_windows()?.iter().map(|window| window.describe(&*self.system)).collect())
    }

    fn capture(&self, id: WindowId, progress: &Progress) -> Result<Image> {
        windows::capture(&*self.system, &self.grown(id, progress)?)
    }

    fn send(
        &self,
        id: WindowId,
        gesture: &Gesture,
        reach: Reach,
        progress: &Progress,
    ) -> Result<Delivery> {
        let window = self.grown(id, progress)?;
        let target = Target {
            system: &self.system,
            app: &self.root,
            pid: self.process.pid,
            toolkit: self.process.toolkit,
            activation: &self.activation,
            viewport: window.viewport(&*self.system),
            window,
            progress,
        };
        let gesture = match gesture {
            Gesture::Drag { path, onward: Some((other, further)) }
                if reach == Reach::Foreground =>
            {
                let further = self.bring_near(target.viewport, *other, further)?;
                &Gesture::Drag { path: [&path[..], &further].concat(), onward: None }
            }
            _ => gesture,
        };
        self.guard_focus();
        let delivery = target.send(gesture, reach);
        self.guard_focus();
        delivery
    }

    fn on_popup(&self, id: WindowId, point: Point) -> bool {
        self.app_window(id).is_ok_and(|window| {
            let at = window.viewport(&*self.system).to_screen(point);
            windows::popups(&*self.system, &window).iter().any(|popup| popup.area.contains(at))
        })
    }

    fn engage(&self, id: WindowId, progress: &Progress) -> Result<()> {
        self.guard_focus();
        // Most accessibility actions work without it, so a failure is no reason not to try them.
        self.activation.begin(&self.app_window(id)?, progress);
        Ok(())
    }

    fn drain(&self, progress: &Progress) -> Result<()> {
        input::drain(&self.root, progress)
    }

    fn show_cursor(&self, id: WindowId, at: Point) {
        if let Some(surface) = self.surface(id).ok().filter(|surface| surface.visible) {
            let viewport = Viewport::new(surface.area, &self.system.displays());
            self.system.show_cursor(surface.id, viewport.to_screen(at));
        }
    }

    fn activate(&self, id: WindowId, progress: &Progress) -> Result<()> {
        input::activate(
            &*self.system,
            &self.root,
            self.process.pid,
            &self.app_window(id)?,
            progress,
        )
    }

    fn close(&self, id: WindowId) -> Result<()> {
        self.guard_focus();
        let window = self.app_window(id)?.element;
        let button = window.map(|window| window.one("AXCloseButton")).transpose()?;
        match button.and_then(Value::element).map(|button| act(&button, "AXPress")).transpose()? {
            Some(Delivery::Sent) => Ok(()),
            _ => Err(Error::new(
                ErrorKind::Failed,
                "The window has no close button.",
                "Use its menu or its own buttons.",
            )),
        }
    }

    fn resize(&self, id: WindowId, width: u32, height: u32) -> Result<()> {
        let window = self.app_window(id)?;
        let scale = window.viewport(&*self.system).scale;
        let size = Value::Pair(f64::from(width) / scale, f64::from(height) / scale);
        match window.element.map(|element| set(&element, "AXSize", size)).transpose()? {
            Some(Delivery::Sent) => Ok(()),
            _ => Err(Error::new(
                ErrorKind::Failed,
                "The window's size is fixed.",
                "Scroll, or use the app's own View menu.",
            )),
        }
    }

    fn copied(&self) -> Result<Option<Copied>> {
        let cause = "getClipboard works only on Linux: macOS doesn't tell who copied a text.";
        Err(Error::new(
            ErrorKind::Failed,
            cause,
            "Paste it into a field of the app, and read that.",
        ))
    }

    fn quit(&self) -> Result<()> {
        // It may ask about unsaved work, and come to the front to do so.
        self.guard_focus();
        if self.system.terminate(self.process.pid) {
            return Ok(());
        }
        let hint = "Use the Quit item of its menu.";
        Err(Error::new(ErrorKind::Failed, "The app couldn't be asked to quit.", hint))
    }
}
