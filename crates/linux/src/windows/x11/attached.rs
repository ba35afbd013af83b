//! What is kept about an attached app, and shared with the thread that reads the server's events.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use glovebox_backend::{Change, ChangeSink};
use glovebox_protocol::{FRAME, Pid};
use parking_lot::Mutex;
use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::composite::{ConnectionExt as _, Redirect};
use x11rb::protocol::damage::{ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::xfixes::{ConnectionExt as _, RegionWrapper};
use x11rb::protocol::xinput::XIEventMask;
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt as _, EventMask, Rectangle,
};
use x11rb::wrapper::ConnectionExt as _;

use super::input::AppInput;
use super::server::{PERSON_KEYBOARD, XConnection, XResult, Xid};
use crate::windows::{AppContext, Geometry};

const FIRST_PAINT: Duration = Duration::from_millis(480);

pub struct AttachedApp {
    pub pid: Pid,
    pub changes: ChangeSink,
    pub windows: Mutex<HashMap<Xid, WatchedWindow>>,
    /// Top-level windows in the order in which they last became the app's active one.
    pub recent: Mutex<Vec<Xid>>,
    pub input: AppInput,
}

pub struct WatchedWindow {
    damage: Damage,
    /// What was drawn on since `take_damage`, once that has been called.
    collected: Option<Damage>,
    /// When it was last drawn on. Until the app has drawn it, it holds what covered it.
    pub painted: Instant,
    /// By when even an app that never stops drawing has drawn it all. `None` once that is waited out.
    pub whole_by: Option<Instant>,
    /// With when it was asked for.
    place: Option<(Instant, Geometry)>,
}

impl AttachedApp {
    pub fn new(app: AppContext) -> AttachedApp {
        AttachedApp {
            pid: app.pid,
            input: AppInput::new(&app),
            changes: app.changes,
            windows: Mutex::default(),
            recent: Mutex::default(),
        }
    }

    /// Has the server keep the window's pixels, and report on it to `events`. True if it is new.
    pub fn watch(&self, events: &XConnection, window: Xid) -> XResult<bool> {
        let mut windows = self.windows.lock();
        if windows.contains_key(&window) {
            return Ok(false);
        }
        let mask = EventMask::PROPERTY_CHANGE | EventMask::STRUCTURE_NOTIFY;
        events
            .change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(mask))?;
        let focus = XIEventMask::FOCUS_IN | XIEventMask::FOCUS_OUT;
        events.select_device_events(window, PERSON_KEYBOARD, focus)?;
        events.composite_redirect_window(window, Redirect::AUTOMATIC)?;
        let damage = events.generate_id()?;
        events.damage_create(damage, window, ReportLevel::NON_EMPTY)?.check()?;
        let (painted, whole_by) = (Instant::now(), Some(Instant::now() + FIRST_PAINT));
        windows.insert(
            window,
            WatchedWindow { damage, collected: None, painted, whole_by, place: None },
        );
        Ok(true)
    }

    /// One answer serves a step, for a frame or until the window is reported to have moved.
    pub fn place_of(&self, conn: &XConnection, window: Xid) -> XResult<Geometry> {
        let mut windows = self.windows.lock();
        let Some(watched) = windows.get_mut(&window) else { return conn.geometry(window) };
        Ok(match watched.place.filter(|(asked, _)| asked.elapsed() < FRAME) {
            Some((_, place)) => place,
            None => watched.place.insert((Instant::now(), conn.geometry(window)?)).1,
        })
    }

    pub fn moved(&self, window: Xid) {
        self.windows.lock().entry(window).and_modify(|watched| watched.place = None);
        self.painted(window);
    }

    /// Nothing covered it when it was first watched, so the server had its own pixels to keep.
    pub fn note_uncovered(&self, window: Xid) {
        self.windows.lock().entry(window).and_modify(|it| it.whole_by = Some(Instant::now()));
    }

    pub fn unwatch_all(&self, events: &XConnection) -> XResult {
        for (window, watched) in self.windows.lock().drain() {
            for damage in [watched.damage].into_iter().chain(watched.collected) {
                events.damage_destroy(damage)?;
            }
            events.composite_unredirect_window(window, Redirect::AUTOMATIC)?;
        }
        Ok(events.sync()?)
    }

    /// In the window's own coordinates. `None` the first time.
    pub fn take_damage(
        &self,
        events: &XConnection,
        window: Xid,
    ) -> XResult<Option<Vec<Rectangle>>> {
        let mut windows = self.windows.lock();
        let Some(watched) = windows.get_mut(&window) else { return Ok(None) };
        let Some(collected) = watched.collected else {
            let damage = *watched.collected.insert(events.generate_id()?);
            events.damage_create(damage, window, ReportLevel::NON_EMPTY)?;
            events.damage_subtract(damage, NONE, NONE)?.check()?;
            return Ok(None);
        };
        let region = RegionWrapper::create_region(&**events, &[])?;
        events.damage_subtract(collected, NONE, region.region())?;
        Ok(Some(events.xfixes_fetch_region(region.region())?.reply()?.rectangles))
    }

    /// Whether this is the damage that tells of each new drawing, and not the one that collects.
    pub fn is_notifier(&self, window: Xid, damage: Damage) -> bool {
        self.windows.lock().get(&window).is_some_and(|watched| watched.damage == damage)
    }

    pub fn has(&self, window: Xid) -> bool {
        self.windows.lock().contains_key(&window)
    }

    pub fn make_active(&self, window: Xid) {
        let mut recent = self.recent.lock();
        recent.retain(|&other| other != window);
        recent.push(window);
    }

    pub fn forget(&self, window: Xid) {
        self.windows.lock().remove(&window);
        self.recent.lock().retain(|&other| other != window);
    }

    pub fn painted(&self, window: Xid) {
        self.windows.lock().entry(window).and_modify(|watched| watched.painted = Instant::now());
        (self.changes)(Change::Painted);
    }
}
