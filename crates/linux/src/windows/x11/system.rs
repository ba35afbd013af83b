//! The X display as a window system.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{process, thread};

use glovebox_backend::{Answer, Person, PersonEvent};
use glovebox_protocol::{Check, ErrorKind, Pid, Progress, Result};
use rustix::process::{Signal, getpid, kill_process};
use x11rb::protocol::xproto::ConnectionExt as _;

use super::app_windows::X11Windows;
use super::attached::AttachedApp;
use super::display::Display;
use super::events::subscribe;
use super::overlay::ask;
use super::server::{XError, XResult, unless_gone};
use super::xwayland;
use crate::windows::{AppContext, AppWindows, WindowSystem};

pub fn connect(private: bool) -> Result<Arc<dyn WindowSystem>> {
    let display = Arc::new(Display::open(private)?);
    subscribe(&display.events)?;
    let (listener, timer) = (Arc::clone(&display), Arc::clone(&display));
    thread::spawn(move || {
        listener.listen();
        // The next server to take this display needs a new helper, so this one is asked to go.
        kill_process(getpid(), Signal::TERM).ok();
    });
    thread::spawn(move || timer.run_timers());
    Ok(display)
}

impl WindowSystem for Display {
    fn window_pids(&self) -> Result<Vec<Pid>> {
        let owners = self.conn.pids_of(&self.conn.toplevels()?)?.into_iter().flatten();
        let mut pids = Vec::from_iter(owners.filter(|pid| pid.0 != process::id()));
        pids.sort();
        pids.dedup();
        Ok(pids)
    }

    fn keep_behind(&self, pid: Pid, time: Duration) {
        self.guard.protect_from(pid, time).ok();
    }

    fn is_xwayland(&self) -> bool {
        self.is_xwayland
    }

    /// A launch time of zero asks the window manager not to focus the app's first window.
    fn launch_env(&self) -> Vec<(String, String)> {
        let id = ("DESKTOP_STARTUP_ID".into(), "glovebox_TIME0".into());
        let env = [id].into_iter().filter(|_| !self.private);
        env.chain(xwayland::launch_env().filter(|_| self.is_xwayland)).collect()
    }

    fn accessibility_bus_address(&self) -> Option<String> {
        let atom = self.conn.intern_atom(true, b"AT_SPI_BUS").ok()?.reply().ok()?.atom;
        self.conn.text(self.conn.root, atom).ok()?
    }

    fn checks(&self) -> Vec<Check> {
        let check = |name: &str, optional, outcome: XResult<String>| {
            let (detail, fix) = match outcome {
                Ok(detail) => (detail, None),
                Err(XError(error)) => (error.cause, Some(error.hint)),
            };
            Check { name: name.into(), detail, fix, optional }
        };
        let display = self.conn.rect_of(self.conn.root).map(|screen| {
            let name = std::env::var("DISPLAY").unwrap_or_default();
            let kind = if self.is_xwayland { "XWayland" } else { "X11" };
            format!("{kind} {name}, {}x{}", screen.width, screen.height)
        });
        let manager = self.conn.manager().and_then(|name| {
            let hint = "Start one: without it no app can be brought to the front.";
            name.ok_or_else(|| XError::new(ErrorKind::Setup, "None is running.", hint))
        });
        let input = self.input.check().map(|()| {
            let route = "background, by an XInput 2 pointer and keyboard for each app";
            let which =
                if self.is_xwayland { " under XWayland, where launched apps start" } else { "" };
            format!("{route}{which}")
        });
        vec![
            check("display", false, display),
            check("window manager", true, manager),
            check("input route", true, input),
        ]
    }

    fn release(&self) {
        for app in self.attached() {
            self.detach(&app).ok();
        }
        self.input.undo_log.undo_now();
    }

    fn attach(self: Arc<Self>, context: AppContext) -> Result<Arc<dyn AppWindows>> {
        let app = Arc::new(AttachedApp::new(context));
        self.apps.lock().push(Arc::clone(&app));
        let windows = X11Windows { display: Arc::clone(&self), app };
        for window in self.conn.toplevels_of(windows.app.pid)? {
            unless_gone(windows.app.watch(&self.events, window))?;
        }
        self.conn.toplevels()?.last().inspect(|&&top| windows.app.note_uncovered(top));
        Ok(Arc::new(windows))
    }
}

impl Person for Display {
    fn frontmost(&self) -> Option<Pid> {
        self.conn.active_pid().ok()?
    }

    fn last_typed(&self) -> Option<Instant> {
        (!self.private).then(|| self.keystrokes.persons_last())
    }

    fn holds_key(&self) -> bool {
        let down = || Some(self.conn.query_keymap().ok()?.reply().ok()?.keys);
        !self.private && down().is_some_and(|keys| keys != [0; 32])
    }

    fn ask(
        &self,
        question: &str,
        timeout: Duration,
        progress: &Progress,
    ) -> Result<Option<Answer>> {
        Ok(ask(question, timeout, progress)?)
    }

    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {
        self.sink.set(sink).ok();
    }
}
