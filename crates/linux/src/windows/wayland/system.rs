//! A Wayland compositor as a window system.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock, Weak};
use std::time::{Duration, Instant};
use std::{env, process, thread};

use glovebox_backend::{Answer, Change, Person, PersonEvent};
use glovebox_protocol::{Check, Error, ErrorKind, Pid, Progress, Result};
use parking_lot::Mutex;

use super::app_windows::NativeWindows;
use super::compositor::{Compositor, IdleCounter, InputCounter, Surface};
use super::focus::Focus;
use super::gnome::{Gnome, IdleMonitor};
use super::kwin::KWin;
use super::notification;
use super::sway::Sway;
use super::typing::Typing;
use super::unassisted::Unassisted;
use crate::windows::{AppContext, AppWindows, WindowSystem};

/// Compositors differ in what they report, so the scene is looked at, while an app is attached.
const LOOK_INTERVAL: Duration = Duration::from_millis(100);
const KEY_CHECKS_PER_LOOK: u32 = 5;

/// `None` if the environment names no compositor.
pub fn connect() -> Option<Arc<dyn WindowSystem>> {
    env::var_os("WAYLAND_DISPLAY").filter(|name| !name.is_empty())?;
    Some(match find_compositor() {
        Ok(compositor) => Wayland::start(compositor),
        Err(why) => Arc::new(Unassisted { why, typing: Typing::start(public_input_counter()) }),
    })
}

fn current_desktop() -> String {
    env::var("XDG_CURRENT_DESKTOP").unwrap_or_default()
}

fn desktop_is(name: &str) -> bool {
    current_desktop().split(':').any(|part| part.eq_ignore_ascii_case(name))
}

/// What a compositor tells any program.
fn public_input_counter() -> Box<dyn InputCounter> {
    match desktop_is("GNOME").then(IdleMonitor::connect) {
        Some(Ok(monitor)) => Box::new(monitor),
        _ => Box::new(IdleCounter::default()),
    }
}

fn find_compositor() -> Result<Arc<dyn Compositor>> {
    if desktop_is("GNOME") {
        Ok(Arc::new(Gnome::connect()?))
    } else if desktop_is("KDE") {
        Ok(Arc::new(KWin::connect()?))
    } else if let Some(socket) = env::var_os("SWAYSOCK") {
        Ok(Arc::new(Sway::connect(socket.into())?))
    } else {
        let desktop = current_desktop();
        let cause =
            format!("glovebox knows GNOME, KWin and sway, and this desktop is {desktop:?}.");
        Err(Error::new(ErrorKind::Setup, cause, "Quit the app, and let gb.getApp() launch it."))
    }
}

struct Wayland {
    compositor: Arc<dyn Compositor>,
    focus: Arc<Focus>,
    apps: Mutex<Vec<Weak<NativeWindows>>>,
    sink: OnceLock<Box<dyn Fn(PersonEvent) + Send + Sync>>,
}

/// What the last look at the scene found.
#[derive(Default)]
struct Seen {
    surfaces: HashMap<Pid, Vec<Surface>>,
    stop_requests: Option<u64>,
}

impl Wayland {
    fn start(compositor: Arc<dyn Compositor>) -> Arc<dyn WindowSystem> {
        let focus = Arc::new(Focus::new(Arc::clone(&compositor)));
        let wayland =
            Arc::new(Wayland { compositor, focus, apps: Mutex::default(), sink: OnceLock::new() });
        let watcher = Arc::clone(&wayland);
        thread::spawn(move || {
            let mut seen = Seen::default();
            loop {
                for _ in 0..KEY_CHECKS_PER_LOOK {
                    thread::sleep(LOOK_INTERVAL / KEY_CHECKS_PER_LOOK);
                    watcher.focus.give_back_if_typed().ok();
                }
                // GNOME doesn't answer while the screen is locked.
                watcher.look(&mut seen).ok();
            }
        });
        wayland
    }

    fn look(&self, seen: &mut Seen) -> Result<()> {
        self.apps.lock().retain(|app| app.strong_count() > 0);
        let apps: Vec<_> = self.apps.lock().iter().filter_map(Weak::upgrade).collect();
        if apps.is_empty() {
            *seen = Seen::default();
            return self.focus.release();
        }
        let scene = self.compositor.scene()?;
        let stops = scene.stop_requests;
        if seen.stop_requests.replace(stops).is_some_and(|before| before < stops) {
            self.report(PersonEvent::Escape);
        }
        let before = std::mem::take(&mut seen.surfaces);
        for NativeWindows { app, .. } in apps.iter().map(|app| &**app) {
            let unfocused = |surface: &Surface| Surface { focused: false, ..surface.clone() };
            let now: Vec<_> = scene.native_of(app.pid).map(unfocused).collect();
            if before.get(&app.pid).is_some_and(|before| *before != now) {
                (app.changes)(Change::Windows);
            }
            seen.surfaces.insert(app.pid, now);
        }
        self.focus.tick()?.into_iter().for_each(|event| self.report(event));
        Ok(())
    }

    fn report(&self, event: PersonEvent) {
        if let Some(sink) = self.sink.get() {
            sink(event);
        }
    }
}

impl WindowSystem for Wayland {
    fn window_pids(&self) -> Result<Vec<Pid>> {
        // X clients must still be listed while the screen is locked.
        let windows = self
            .compositor
            .scene()
            .into_iter()
            .flat_map(|scene| scene.surfaces)
            .filter(Surface::is_native_window);
        Ok(windows.map(|window| window.pid).filter(|pid| pid.0 != process::id()).collect())
    }

    fn attach(self: Arc<Self>, app: AppContext) -> Result<Arc<dyn AppWindows>> {
        let (compositor, focus) = (Arc::clone(&self.compositor), Arc::clone(&self.focus));
        let windows = Arc::new(NativeWindows::new(app, compositor, focus));
        self.apps.lock().push(Arc::downgrade(&windows));
        Ok(windows)
    }

    fn checks(&self) -> Vec<Check> {
        vec![self.compositor.check()]
    }

    fn keep_behind(&self, pid: Pid, time: Duration) {
        self.compositor.keep_behind(pid, time).ok();
    }

    fn release(&self) {
        self.focus.release().ok();
        self.compositor.release();
    }
}

impl Person for Wayland {
    fn frontmost(&self) -> Option<Pid> {
        self.compositor.scene().ok()?.focused_pid()
    }

    fn last_typed(&self) -> Option<Instant> {
        Some(self.focus.typing.last())
    }

    fn holds_key(&self) -> bool {
        self.focus.typing.holds_key()
    }

    fn ask(
        &self,
        question: &str,
        timeout: Duration,
        progress: &Progress,
    ) -> Result<Option<Answer>> {
        notification::ask(question, timeout, progress)
    }

    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {
        self.sink.set(sink).ok();
    }
}
