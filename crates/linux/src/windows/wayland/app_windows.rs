//! One app's native windows.

use std::sync::Arc;
use std::time::Duration;

use glovebox_backend::{Delivery, Gesture, Image, Reach, Window, Windows, covered_drop};
use glovebox_protocol::{Error, ErrorKind, Progress, Result, WindowId};
use glovebox_tree::Point;
use parking_lot::Mutex;

use super::compositor::{Compositor, Kind, Scene, Surface, window_gone};
use super::focus::{Focus, Use};
use super::sender::{GestureSender, await_idle};
use crate::windows::{
    AppContext, AppWindows, Geometry, RecentPresses, ScreenRect, active_among, points_of,
};

const NO_BACKGROUND: &str =
    "it is a native Wayland window, which takes input only while it has the focus";
const NO_PASTE: &str = "pasting into a native Wayland window would lose what the person has copied \
    (typeText and setValue work)";
/// So that what a hover shows can be read.
const AFTER_HOVER: Duration = Duration::from_secs(2);
/// Where the compositor doesn't list popups, any click may have opened a menu.
const AFTER_BLIND_CLICK: Duration = Duration::from_millis(1500);

pub struct NativeWindows {
    pub app: AppContext,
    compositor: Arc<dyn Compositor>,
    focus: Arc<Focus>,
    /// The windows in the order in which they last opened, had the focus or were acted on.
    recent: Mutex<Vec<WindowId>>,
    presses: RecentPresses,
}

impl NativeWindows {
    pub fn new(app: AppContext, compositor: Arc<dyn Compositor>, focus: Arc<Focus>) -> Self {
        let (recent, presses) = Default::default();
        NativeWindows { app, compositor, focus, recent, presses }
    }

    fn own<'a>(&self, scene: &'a Scene, window: WindowId) -> Result<&'a Surface> {
        scene.native_of(self.app.pid).find(|surface| surface.id == window.0).ok_or_else(window_gone)
    }

    fn make_active(&self, window: WindowId) {
        let mut recent = self.recent.lock();
        recent.retain(|&other| other != window);
        recent.push(window);
    }

    fn is_active(&self, window: WindowId) -> bool {
        self.list().is_ok_and(|windows| windows.first().is_some_and(|first| first.id == window))
    }

    /// Not every compositor knows which windows are dialogs, but the app does.
    fn mark_dialogs(&self, windows: &mut [Window]) {
        for reported in (self.app.reported_windows)().unwrap_or_default() {
            let mut titled = windows.iter_mut().filter(|it| it.title == reported.window.title);
            if let (Some(window), None) = (titled.next(), titled.next()) {
                window.dialog |= reported.window.dialog;
                window.modal |= reported.window.modal;
            }
        }
    }

    /// A compositor needn't heed an X client's request for the focus, and sway doesn't.
    fn focus_x_client(&self, progress: &Progress) -> Result<()> {
        let (scene, pid) = (self.compositor.scene()?, self.app.pid);
        let is_window = |it: &&Surface| !matches!(it.kind, Kind::Popup | Kind::Other);
        match scene.surfaces.iter().filter(is_window).rfind(|it| it.pid == pid) {
            Some(top) if scene.focused_pid() != Some(pid) => self.focus.activate(top, progress),
            _ => Ok(()),
        }
    }

    fn deliver(
        &self,
        window: WindowId,
        gesture: &Gesture,
        progress: &Progress,
    ) -> Result<Delivery> {
        let (compositor, pid) = (&*self.compositor, self.app.pid);
        let (devices, scene) = (self.focus.devices(progress)?, compositor.scene()?);
        let mut before = self.own(&scene, window)?.clone();
        let windows_at_start = scene.native_of(pid).map(|it| it.id).collect();
        let mut sender = GestureSender { compositor, devices, pid, windows_at_start, progress };
        let onward =
            if let Gesture::Drag { onward, .. } = gesture { onward.as_ref() } else { None };
        if let Some((other, _)) = onward {
            self.focus.activate(self.own(&scene, *other)?, progress)?;
            before = self.own(&compositor.scene()?, window)?.clone();
        }
        self.focus.activate(&before, progress)?;
        if !before.focused {
            sender.await_app()?;
        }
        let area = self.own(&compositor.scene()?, window)?.content;
        let sent = |outcome: Result<()>| outcome.map(|()| Delivery::Sent);
        let delivery = match gesture {
            Gesture::Click { at, button, count, modifiers, hold, may_repeat, .. } => {
                let at = area.to_screen(*at);
                if *may_repeat {
                    self.presses.forget(at);
                }
                self.presses.wait_out(at, *button, progress)?;
                let clicked = sender.click(at, *button, *count, modifiers, *hold);
                (0..*count).for_each(|_| self.presses.note(at, *button));
                sent(clicked)
            }
            Gesture::Hover { at } => sent(sender.hover(area.to_screen(*at))),
            Gesture::Scroll { at, dx, dy } => {
                let notch = (self.app.input_traits)().wheel_notch;
                sent(sender.scroll(area.to_screen(*at), *dx, *dy, notch))
            }
            Gesture::Drag { path, onward } => {
                let mut path = Vec::from_iter(path.iter().map(|&at| area.to_screen(at)));
                if let Some((other, further)) = onward {
                    let scene = compositor.scene()?;
                    let other = self.own(&scene, *other)?;
                    path.extend(further.iter().map(|&at| other.content.to_screen(at)));
                    if path.last().and_then(|&end| scene.top_at(end)).map(|it| it.id)
                        != Some(other.id)
                    {
                        return Err(covered_drop());
                    }
                }
                sent(sender.drag(&path))
            }
            Gesture::Key { chord, hold } => sender.press(chord, *hold),
            Gesture::Type { text } => sender.type_text(text),
            Gesture::Paste { .. } => Ok(Delivery::Declined(NO_PASTE.into())),
        };
        // The app must see the events before it sees the focus go, also after a stop.
        // The second wait is for what it does on the compositor's answer, such as take the selection.
        let synced = sender.await_app().and_then(|()| sender.await_app());
        delivery.and_then(|delivery| synced.map(|()| delivery))
    }
}

/// In the app's own coordinates, which start at the corner of the window's buffer.
fn geometry_in(window: &Surface, surface: &Surface) -> Geometry {
    let relative = |rect: ScreenRect| ScreenRect {
        x: rect.x - window.buffer.x,
        y: rect.y - window.buffer.y,
        ..rect
    };
    let (outer, image) = (relative(surface.buffer), relative(surface.content));
    Geometry { id: WindowId(surface.id), outer, image, is_known_to_app: false }
}

/// An app doesn't know where its windows are, so nothing tells which tree is whose.
fn has_twin(scene: &Scene, window: &Surface) -> bool {
    let looks = |it: &Surface| (it.title.clone(), it.content.width, it.content.height);
    let mut others = scene.native_of(window.pid).filter(|other| other.id != window.id);
    others.any(|other| other.is_native_window() && looks(other) == looks(window))
}

impl AppWindows for NativeWindows {
    fn geometry(&self, window: WindowId) -> Result<Geometry> {
        self.own(&self.compositor.scene()?, window).map(|own| geometry_in(own, own))
    }

    fn popups(&self, window: WindowId) -> Vec<Geometry> {
        let popups: Vec<_> = if self.compositor.lists_popups() {
            let Ok(scene) = self.compositor.scene() else { return Vec::new() };
            let Ok(own) = self.own(&scene, window) else { return Vec::new() };
            scene.popups_of(self.app.pid).map(|popup| geometry_in(own, popup)).collect()
        } else {
            let reported = (self.app.reported_windows)().unwrap_or_default().into_iter().rev();
            let untitled = reported.filter(|it| it.window.title.is_empty() && !it.window.dialog);
            untitled.map(|it| Geometry::as_reported(window, it.frame)).collect()
        };
        if popups.is_empty() || self.is_active(window) { popups } else { Vec::new() }
    }

    /// A compositor that doesn't answer has its screen locked, and nobody's keys to guard.
    fn keep_behind(&self) {
        self.focus.keep_behind(self.app.pid).ok();
    }

    fn lend_focus(
        &self,
        progress: &Progress,
        work: &dyn Fn() -> Result<Delivery>,
    ) -> Result<Delivery> {
        self.focus.borrow(self.app.pid, Use::default(), progress, || {
            self.focus_x_client(progress)?;
            // XWayland now gets the person's keys, and can tell them from those that `work` fakes.
            self.focus.typing.ignoring(work)
        })
    }

    fn hand_over_focus(&self, progress: &Progress, work: &dyn Fn() -> Result<()>) -> Result<()> {
        self.focus.hand_over(self.app.pid, || self.focus_x_client(progress).and_then(|()| work()))
    }
}

impl Windows for NativeWindows {
    fn list(&self) -> Result<Vec<Window>> {
        let scene = self.compositor.scene()?;
        let own: Vec<_> =
            scene.native_of(self.app.pid).filter(|it| it.is_native_window()).collect();
        let is_listed = |id: u64| own.iter().any(|surface| surface.id == id);
        let describe = |surface: &&Surface| Window {
            id: WindowId(surface.id),
            title: surface.title.clone(),
            dialog: surface.kind != Kind::Window || surface.parent.is_some(),
            modal: surface.kind == Kind::ModalDialog,
            owner: surface.parent.filter(|&id| is_listed(id)).map(WindowId),
            width: surface.content.width as u32,
            height: surface.content.height as u32,
        };
        let mut windows: Vec<_> = own.iter().rev().map(describe).collect();
        if windows.len() > 1 {
            self.mark_dialogs(&mut windows);
        }
        let mut recent = self.recent.lock();
        recent.retain(|id| is_listed(id.0));
        let opened = own.iter().map(|it| WindowId(it.id)).filter(|id| !recent.contains(id));
        let opened: Vec<_> = opened.collect();
        recent.extend(opened);
        recent.sort_by_key(|id| scene.focused().is_some_and(|focused| focused.id == id.0));
        if let Some(active) = active_among(&windows, recent.iter().copied()) {
            windows[..=active].rotate_right(1);
        }
        Ok(windows)
    }

    fn capture(&self, window: WindowId, progress: &Progress) -> Result<Image> {
        let scene = self.compositor.scene()?;
        let own = self.own(&scene, window)?;
        if own.hidden {
            let cause = "The window has no pixels: it is minimised or on another workspace.";
            return Err(Error::new(ErrorKind::NotReady, cause, "Call app.activate() first."));
        }
        let (width, height) = (own.content.width as u32, own.content.height as u32);
        let mut image = Image { width, height, rgb: vec![255; (width * height * 3) as usize] };
        let popups = scene.popups_of(self.app.pid).filter(|_| self.is_active(window));
        // A popup that has closed since is rightly left out.
        let above = popups.filter_map(|popup| self.compositor.capture(popup, progress).ok());
        for pixels in [self.compositor.capture(own, progress)?].into_iter().chain(above) {
            pixels.paint_over(&mut image, own.content);
        }
        Ok(image)
    }

    fn send(
        &self,
        window: WindowId,
        gesture: &Gesture,
        reach: Reach,
        progress: &Progress,
    ) -> Result<Delivery> {
        if reach == Reach::Background {
            return Ok(Delivery::Declined(NO_BACKGROUND.into()));
        }
        if matches!(gesture, Gesture::Paste { .. }) {
            return Ok(Delivery::Declined(NO_PASTE.into()));
        }
        let scene = self.compositor.scene()?;
        if has_twin(&scene, self.own(&scene, window)?) {
            let reason = "two of its native Wayland windows have the same title and size";
            return Ok(Delivery::Declined(reason.into()));
        }
        if !self.compositor.lists_popups()
            && points_of(gesture).iter().any(|&point| self.on_popup(window, point))
        {
            let reason = "the compositor doesn't say where its menus are (click and pressKey work)";
            return Ok(Delivery::Declined(reason.into()));
        }
        if matches!(gesture, Gesture::Click { at, under_popups: true, .. } if self.on_popup(window, *at))
        {
            let reason = r#"a popup covers that element (pressKey("Escape") closes it)"#;
            return Ok(Delivery::Declined(reason.into()));
        }
        // If this is the portal's file chooser, its process is about to ask for consent.
        self.compositor.keep_behind(self.app.pid, Duration::ZERO)?;
        self.focus.await_consent(progress)?;
        self.make_active(window);
        let keep_for = match gesture {
            Gesture::Hover { .. } => AFTER_HOVER,
            Gesture::Click { .. } if !self.compositor.lists_popups() => AFTER_BLIND_CLICK,
            _ => Duration::ZERO,
        };
        let shows_tooltips = matches!(gesture, Gesture::Hover { .. });
        let usage = Use { moves_pointer: !points_of(gesture).is_empty(), shows_tooltips, keep_for };
        self.focus.borrow(self.app.pid, usage, progress, || self.deliver(window, gesture, progress))
    }

    fn on_popup(&self, window: WindowId, point: Point) -> bool {
        self.geometry(window).is_ok_and(|Geometry { image, .. }| {
            self.popups(window).iter().any(|popup| popup.image.contains(image.to_screen(point)))
        })
    }

    fn engage(&self, window: WindowId, _progress: &Progress) -> Result<()> {
        self.make_active(window);
        self.keep_behind();
        Ok(())
    }

    fn can_engage(&self) -> bool {
        false
    }

    fn while_in_front(
        &self,
        window: WindowId,
        progress: &Progress,
        work: &dyn Fn() -> Result<Delivery>,
    ) -> Result<Delivery> {
        self.focus.borrow(self.app.pid, Use::default(), progress, || {
            self.focus.activate(self.own(&self.compositor.scene()?, window)?, progress)?;
            await_idle(self.app.pid, progress)?;
            let delivery = work()?;
            await_idle(self.app.pid, progress).map(|()| delivery)
        })
    }

    /// Each gesture has waited for the app already.
    fn drain(&self, _progress: &Progress) -> Result<()> {
        Ok(())
    }

    /// The person's own pointer shows where input goes.
    fn show_cursor(&self, _window: WindowId, _at: Point) {}

    fn activate(&self, window: WindowId, progress: &Progress) -> Result<()> {
        let scene = self.compositor.scene()?;
        let own = self.own(&scene, window)?;
        self.make_active(window);
        self.focus.hand_over(self.app.pid, || self.focus.activate(own, progress))
    }

    fn quit(&self) -> Result<()> {
        self.list()?.iter().try_for_each(|window| self.close(window.id))
    }

    fn close(&self, window: WindowId) -> Result<()> {
        self.keep_behind();
        self.compositor.close(self.own(&self.compositor.scene()?, window)?)
    }
}
