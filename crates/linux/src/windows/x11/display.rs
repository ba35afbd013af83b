//! The X display that all sessions and apps of one helper share.

use std::sync::{Arc, OnceLock};
use std::time::Duration;
use std::{process, thread};

use glovebox_backend::{Answer, Person, PersonEvent, Stop};
use glovebox_protocol::{Check, ErrorKind, Pid, Result};
use parking_lot::Mutex;
use rustix::process::{Signal, getpid, kill_process};
use x11rb::connection::RequestConnection;
use x11rb::protocol::xinput::ConnectionExt as _;
use x11rb::protocol::xproto::ConnectionExt as _;
use x11rb::protocol::{composite, damage, res, shape, xtest};

use super::app::X11Windows;
use super::cursor::Cursor;
use super::followed::Followed;
use super::guard::{AFTER_LAUNCH, Guard, GuardState};
use super::hand::Hand;
use super::janitor::Ledger;
use super::link::{Fault, Link, Outcome, Xid, unless_gone};
use super::ping::Pings;
use super::seat::{PERSON_POINTER, Seat};
use super::{dialog, events};
use crate::windows::{AppContext, AppWindows, WindowSystem};

const EXTENSIONS: [&str; 5] = [
    composite::X11_EXTENSION_NAME,
    damage::X11_EXTENSION_NAME,
    res::X11_EXTENSION_NAME,
    shape::X11_EXTENSION_NAME,
    xtest::X11_EXTENSION_NAME,
];

pub struct Display {
    /// For questions. Its keyboard and pointer are the person's.
    pub(super) link: Link,
    /// Read by the event thread alone.
    pub(super) events: Link,
    pub(super) private: bool,
    pub(super) ledger: Ledger,
    pub(super) guard: Guard,
    pub(super) pings: Pings,
    pub(super) cursor: Cursor,
    pub(super) spare_keys: Mutex<()>,
    pub(super) clipboard: Mutex<()>,
    /// Held by the foreground route, and by the approval dialog so that the route can't answer it.
    pub(super) front: Mutex<()>,
    apps: Mutex<Vec<Arc<Followed>>>,
    /// Every app is told of a device that comes or goes, so seats are used again.
    idle_seats: Mutex<Vec<Seat>>,
    sink: OnceLock<Box<dyn Fn(PersonEvent) + Send + Sync>>,
}

impl Display {
    pub fn connect(private: bool) -> Result<Arc<Display>> {
        let display = Arc::new(Display::open(private)?);
        let (listener, sweeper) = (Arc::clone(&display), Arc::clone(&display));
        thread::spawn(move || {
            listener.listen();
            // The next server to take this display needs a new helper, so this one is asked to go.
            kill_process(getpid(), Signal::TERM).ok();
        });
        thread::spawn(move || sweeper.do_chores());
        Ok(display)
    }

    fn open(private: bool) -> Outcome<Display> {
        let (link, events) = (Link::open()?, Link::open()?);
        for name in EXTENSIONS {
            if link.extension_information(name)?.is_none() {
                let cause = format!("The X server lacks the {name} extension.");
                return Err(Fault::new(ErrorKind::Setup, cause, "Use `--desktop private`."));
            }
        }
        link.xinput_xi_set_client_pointer(x11rb::NONE, PERSON_POINTER)?;
        events::subscribe(&events)?;
        Ok(Display {
            guard: Mutex::new(GuardState::new(&link)?),
            cursor: Cursor::start(),
            link,
            events,
            private,
            ledger: Ledger::default(),
            pings: Pings::default(),
            spare_keys: Mutex::default(),
            clipboard: Mutex::default(),
            front: Mutex::default(),
            apps: Mutex::default(),
            idle_seats: Mutex::default(),
            sink: OnceLock::new(),
        })
    }

    pub(super) fn detach(&self, app: &Arc<Followed>) -> Outcome {
        self.apps.lock().retain(|other| !Arc::ptr_eq(other, app));
        let hand = app.hand.lock().take();
        let had_focus = hand.as_ref().and_then(|hand| hand.window);
        self.retire(hand)?;
        if had_focus.is_some() && had_focus == self.link.active_window()? {
            self.link.repeat_focus()?;
        }
        app.unwatch_all(&self.events)
    }

    pub(super) fn followed(&self) -> Vec<Arc<Followed>> {
        self.apps.lock().clone()
    }

    pub(super) fn followed_as(&self, pid: Option<Pid>) -> impl Iterator<Item = Arc<Followed>> {
        self.followed().into_iter().filter(move |app| Some(app.pid) == pid)
    }

    pub(super) fn owner_of(&self, window: Xid) -> Option<Arc<Followed>> {
        self.followed().into_iter().find(|app| app.has(window))
    }

    /// A seat that no app uses or has grabbed.
    pub(super) fn free_seat(&self) -> Outcome<Seat> {
        let mut idle = self.idle_seats.lock();
        match idle.iter().position(|seat| matches!(seat.is_grabbed(seat.pointer), Ok(false))) {
            Some(free) => Ok(idle.swap_remove(free)),
            None => Seat::add(&self.ledger),
        }
    }

    pub(super) fn retire(&self, hand: Option<Hand>) -> Outcome {
        if let Some(mut hand) = hand {
            hand.withdraw(&self.link, &self.ledger)?;
            self.idle_seats.lock().push(hand.seat);
        }
        Ok(())
    }

    pub(super) fn has_foreign_popup(&self, pid: Pid) -> Outcome<bool> {
        for (layer, popup) in self.link.layers()? {
            let foreign = |owner: Pid| owner != pid && owner.0 != process::id();
            if popup && self.link.pid_of(layer)?.is_some_and(foreign) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn report(&self, event: PersonEvent) {
        if let Some(sink) = self.sink.get() {
            sink(event);
        }
    }
}

impl WindowSystem for Display {
    fn window_pids(&self) -> Result<Vec<Pid>> {
        let mut pids = Vec::new();
        for window in self.link.toplevels()? {
            pids.extend(self.link.pid_of(window)?.filter(|pid| pid.0 != process::id()));
        }
        pids.sort();
        pids.dedup();
        Ok(pids)
    }

    fn keep_behind(&self, pid: Pid) {
        self.protect_from(pid, AFTER_LAUNCH).ok();
    }

    /// A launch time of zero asks the window manager not to focus the app's first window.
    fn launch_env(&self) -> Vec<(String, String)> {
        let id = ("DESKTOP_STARTUP_ID".into(), "glovebox_TIME0".into());
        if self.private { Vec::new() } else { vec![id] }
    }

    fn accessibility_bus_address(&self) -> Option<String> {
        let atom = self.link.intern_atom(true, b"AT_SPI_BUS").ok()?.reply().ok()?.atom;
        self.link.text(self.link.root, atom).ok()?
    }

    fn checks(&self) -> Vec<Check> {
        let check = |name: &str, optional, outcome: Outcome<String>| {
            let (detail, fix) = match outcome {
                Ok(detail) => (detail, None),
                Err(Fault(error)) => (error.cause, Some(error.hint)),
            };
            Check { name: name.into(), detail, fix, optional }
        };
        let display = self.link.rect_of(self.link.root).map(|screen| {
            let name = std::env::var("DISPLAY").unwrap_or_default();
            format!("X11 {name}, {}x{}", screen.width, screen.height)
        });
        let manager = self.link.manager().and_then(|name| {
            let hint = "Start one: without it no app can be brought to the front.";
            name.ok_or_else(|| Fault::new(ErrorKind::Setup, "None is running.", hint))
        });
        let input = self.free_seat().map(|seat| {
            self.idle_seats.lock().push(seat);
            "background, by an XInput 2 pointer and keyboard for each app".into()
        });
        vec![
            check("display", false, display),
            check("window manager", true, manager),
            check("input route", true, input),
        ]
    }

    fn release(&self) {
        for app in self.followed() {
            self.detach(&app).ok();
        }
        self.ledger.settle();
    }

    fn attach(self: Arc<Self>, context: AppContext) -> Result<Arc<dyn AppWindows>> {
        let app = Arc::new(Followed::new(context));
        self.apps.lock().push(Arc::clone(&app));
        let windows = X11Windows { display: Arc::clone(&self), app };
        for window in self.link.toplevels_of(windows.app.pid)? {
            unless_gone(windows.app.watch(&self.events, window))?;
        }
        Ok(Arc::new(windows))
    }
}

impl Person for Display {
    fn frontmost(&self) -> Option<Pid> {
        self.link.active_pid().ok()?
    }

    fn ask(&self, question: &str, timeout: Duration, stop: &Stop) -> Result<Option<Answer>> {
        Ok(dialog::ask(&self.front, question, timeout, stop)?)
    }

    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {
        self.sink.set(sink).ok();
    }
}
