//! One app's windows, and the choice of how a gesture reaches them.

use std::sync::Arc;
use std::time::Duration;

use glovebox_backend::{Copied, Delivery, Gesture, Image, Reach, Window, Windows};
use glovebox_protocol::{ErrorKind, MOMENT, Progress, Result, WindowId};
use glovebox_tree::{Point, Rect};

use super::attached::AttachedApp;
use super::capture::capture;
use super::display::Display;
use super::foreground::Foreground;
use super::input::{AppInputDevices, GestureSender};
use super::server::{XError, XResult, Xid, unless_gone, xid};
use crate::process;
use crate::windows::x11::server::{kinds, stacking};
use crate::windows::{AFTER_ACTION, AppWindows, Geometry, ScreenRect, active_among};

/// For this long after an app's start, a bare window with no owner is taken for its splash screen.
const SPLASH_TIME: Duration = Duration::from_secs(15);
const HIDDEN: &str = "it is minimised or on another workspace";

pub struct X11Windows {
    pub(super) display: Arc<Display>,
    pub(super) app: Arc<AttachedApp>,
}

impl AppWindows for X11Windows {
    fn geometry(&self, window: WindowId) -> Result<Geometry> {
        Ok(self.app.place_of(&self.display.conn, xid(window))?)
    }

    /// Popups belong to the app's active window.
    fn popups(&self, window: WindowId) -> Vec<Geometry> {
        let popups = self.display.conn.popups_of(self.app.pid).unwrap_or_default();
        let active = || self.list().ok()?.first().map(|active| active.id);
        if popups.is_empty() || active() == Some(window) { popups } else { Vec::new() }
    }

    fn class_and_role(&self, window: WindowId) -> Result<Vec<String>> {
        let (conn, window) = (&self.display.conn, xid(window));
        let role = conn.text(window, conn.atoms.WM_WINDOW_ROLE)?;
        Ok([kinds::class_of(conn, window)?].into_iter().chain(role).collect())
    }

    fn reports_drawing(&self) -> bool {
        true
    }

    fn take_damage(&self, window: WindowId) -> Result<Option<Vec<Rect>>> {
        let (conn, window) = (&self.display.conn, xid(window));
        let drawn = self.app.take_damage(&self.display.events, window)?;
        let Some(drawn) = drawn.filter(|_| conn.is_viewable(window).unwrap_or(false)) else {
            return Ok(None);
        };
        let (origin, image) = (conn.rect_of(window)?, conn.geometry(window)?.image);
        let in_image = drawn.into_iter().map(|area| Rect {
            x: i32::from(area.x) + origin.x - image.x,
            y: i32::from(area.y) + origin.y - image.y,
            width: area.width.into(),
            height: area.height.into(),
        });
        Ok(Some(in_image.collect()))
    }
}

impl X11Windows {
    fn own(&self, window: WindowId) -> XResult<Xid> {
        let owner = self.display.conn.pid_of(xid(window))?;
        if owner == Some(self.app.pid) { Ok(xid(window)) } else { Err(XError::window_gone()) }
    }

    fn sender<'a>(&'a self, window: Xid, progress: &'a Progress) -> GestureSender<'a> {
        GestureSender {
            input: &self.display.input,
            app: &self.app.input,
            devices: &self.app.input.devices,
            window,
            reaches_popups: true,
            progress,
        }
    }

    /// Readies the app's seat, or says why the background is out of reach.
    fn prepare(&self, window: Xid, progress: &Progress) -> XResult<Option<String>> {
        let (display, conn) = (&self.display, &self.display.conn);
        self.app.make_active(window);
        display.guard.protect_from(self.app.pid, AFTER_ACTION)?;
        if !conn.becomes_viewable(window, progress)? {
            return Ok(Some(HIDDEN.into()));
        }
        if display.private {
            // Only so that whoever watches the desktop sees the app at work.
            stacking::raise(conn, window)?;
        }

        let mut devices = self.app.input.devices.lock();
        // The menus of Qt and Chromium grab every pointer there is, but not one that comes later.
        if let Some(held) = &*devices
            && held.seat.is_grabbed(held.seat.pointer)?
            && conn.popups_of(self.app.pid)?.is_empty()
            && display.has_foreign_popup(self.app.pid)?
        {
            display.input.recycle(devices.take())?;
        }
        if devices.is_some() {
            return Ok(None);
        }
        match display.input.free_seat() {
            Ok(seat) => {
                *devices = Some(AppInputDevices::new(seat, (self.app.input.input_traits)()))
            }
            Err(XError(error)) if error.kind == ErrorKind::Setup => return Err(error.into()),
            Err(_) => return Ok(Some("the X server gives no further input device".into())),
        }
        drop(devices);
        display.input.undo_log.write(|pending| {
            pending.given_a_seat.retain(|pid| process::stat(*pid).is_some());
            pending.given_a_seat.insert(self.app.pid)
        })?;
        // An app ignores a device until it has read about it.
        self.sender(window, progress).await_app()?;
        Ok(None)
    }

    fn deliver(
        &self,
        window: Xid,
        gesture: &Gesture,
        reach: Reach,
        progress: &Progress,
    ) -> XResult<Delivery> {
        let (sender, conn) = (self.sender(window, progress), &self.display.conn);
        let _exclusive = progress.lock("another gesture", &self.app.input.gesture_lock)?;
        if reach == Reach::Foreground {
            return Foreground { display: &self.display, sender }.send(gesture);
        }
        if let Some(reason) = self.prepare(window, progress)? {
            return Ok(Delivery::Declined(reason));
        }
        let copies = sender.with_devices(|devices| Ok(devices.gets_real_keys == Some(false)))?;
        if copies && kinds::class_of(conn, window)?.ends_with("XTerm") {
            return Ok(Delivery::Declined("xterm ignores input that is sent to it".into()));
        }
        let delivery = sender.perform(gesture);
        self.display.guard.protect_from(self.app.pid, AFTER_ACTION)?;
        delivery
    }

    /// Waits until the app has drawn a window that the server has only just begun to keep.
    fn await_first_paint(&self, window: Xid, progress: &Progress) -> XResult {
        const QUIET: Duration = Duration::from_millis(60);
        self.app.watch(&self.display.events, window)?;
        let state = || self.app.windows.lock().get(&window).map(|it| (it.whole_by, it.painted));
        let Some((Some(whole_by), _)) = state() else { return Ok(()) };
        self.sender(window, progress).await_app()?;
        let limit = whole_by.saturating_duration_since(progress.now()).max(QUIET);
        let is_drawn = || XResult::Ok(state().is_none_or(|(_, at)| progress.since(at) >= QUIET));
        progress.wait("the window to be drawn", limit).every(MOMENT).until(is_drawn)?;
        self.app.windows.lock().entry(window).and_modify(|watched| watched.whole_by = None);
        Ok(())
    }
}

impl Windows for X11Windows {
    fn list(&self) -> Result<Vec<Window>> {
        let conn = &self.display.conn;
        let mut windows = Vec::new();
        for id in conn.toplevels_of(self.app.pid)?.into_iter().rev() {
            if unless_gone(kinds::is_splash(conn, id))? == Some(false) {
                windows.extend(unless_gone(kinds::describe(conn, id))?);
            }
        }
        let ids: Vec<_> = windows.iter().map(|window| window.id).collect();
        for window in &mut windows {
            window.owner = window.owner.filter(|owner| ids.contains(owner));
        }
        if process::age(self.app.pid).is_some_and(|age| age < SPLASH_TIME) {
            let is_bare = |it: &Window| kinds::is_bare(conn, xid(it.id)).unwrap_or(false);
            windows.retain(|window| window.owner.is_some() || !is_bare(window));
        }
        let recent = self.app.recent.lock().clone().into_iter().map(|id| WindowId(id.into()));
        if let Some(active) = active_among(&windows, recent) {
            windows[..=active].rotate_right(1);
        }
        Ok(windows)
    }

    fn capture(&self, window: WindowId, progress: &Progress) -> Result<Image> {
        let ScreenRect { width, height, .. } = self.geometry(window)?.image;
        self.capture_parts(window, &[Rect { x: 0, y: 0, width, height }], progress)
    }

    fn capture_parts(
        &self,
        window: WindowId,
        parts: &[Rect],
        progress: &Progress,
    ) -> Result<Image> {
        let (conn, id) = (&self.display.conn, self.own(window)?);
        if !conn.is_viewable(id)? {
            let cause = format!("The window has no pixels: {HIDDEN}.");
            return Err(
                XError::new(ErrorKind::NotReady, cause, "Call app.activate() first.").into()
            );
        }
        self.await_first_paint(id, progress)?;
        let popups = self.popups(window);
        for popup in &popups {
            unless_gone(self.await_first_paint(xid(popup.id), progress))?;
        }
        Ok(capture(conn, &conn.geometry(id)?, &popups, parts)?)
    }

    fn send(
        &self,
        window: WindowId,
        gesture: &Gesture,
        reach: Reach,
        progress: &Progress,
    ) -> Result<Delivery> {
        Ok(self.deliver(self.own(window)?, gesture, reach, progress)?)
    }

    fn on_popup(&self, window: WindowId, point: Point) -> bool {
        self.geometry(window).is_ok_and(|Geometry { image, .. }| {
            self.popups(window).iter().any(|popup| popup.image.contains(image.to_screen(point)))
        })
    }

    fn engage(&self, window: WindowId, progress: &Progress) -> Result<()> {
        let window = self.own(window)?;
        if self.prepare(window, progress)?.is_none() {
            let before = self.app.input.devices.lock().as_ref().and_then(|devices| devices.window);
            self.sender(window, progress).with_devices(|_| Ok(()))?;
            if before != Some(window) {
                // The action comes over another connection, and must not overtake the focus.
                self.sender(window, progress).await_app()?;
            }
        }
        Ok(())
    }

    fn drain(&self, progress: &Progress) -> Result<()> {
        let (display, conn) = (&self.display, &self.display.conn);
        if let Some(&window) = conn.toplevels_of(self.app.pid)?.first() {
            display.input.pings.ping(conn, window, progress)?;
        }
        Ok(())
    }

    fn show_cursor(&self, window: WindowId, at: Point) {
        self.display.cursor.show(self.app.pid, xid(window), at);
    }

    fn activate(&self, window: WindowId, progress: &Progress) -> Result<()> {
        let window = self.own(window)?;
        self.app.make_active(window);
        Ok(self.display.guard.bring_to_front(window, progress)?)
    }

    fn quit(&self) -> Result<()> {
        self.list()?.iter().try_for_each(|window| self.close(window.id))
    }

    fn close(&self, window: WindowId) -> Result<()> {
        let conn = &self.display.conn;
        self.display.guard.protect_from(self.app.pid, AFTER_ACTION)?;
        Ok(conn.send_protocol(xid(window), conn.atoms.WM_DELETE_WINDOW, conn.now()?)?)
    }

    fn resize(&self, window: WindowId, width: u32, height: u32) -> Result<()> {
        Ok(self.display.conn.resize(self.own(window)?, width, height)?)
    }

    fn copied(&self) -> Result<Option<Copied>> {
        Ok(self.display.copies.copied_by(self.app.pid)?)
    }
}

impl Drop for X11Windows {
    fn drop(&mut self) {
        self.display.detach(&self.app).ok();
    }
}
