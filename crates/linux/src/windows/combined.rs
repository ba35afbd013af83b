//! A desktop's window systems, presented as one.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use glovebox_backend::{
    Answer, Copied, Delivery, Gesture, Image, Person, PersonEvent, Reach, Window, Windows,
};
use glovebox_protocol::{Check, Pid, Progress, Result, WindowId};
use glovebox_tree::{Point, Rect};
use parking_lot::Mutex;

use super::geometry::Geometry;
use super::system::{AppContext, AppWindows, WindowSystem};

pub struct Combined {
    /// Never empty. An earlier one is preferred to a later one.
    systems: Vec<Arc<dyn WindowSystem>>,
    /// Held by the foreground route, and by the approval dialog so that the route can't answer it.
    foreground: Arc<Mutex<()>>,
}

impl Combined {
    pub fn new(first: Arc<dyn WindowSystem>, second: Option<Arc<dyn WindowSystem>>) -> Combined {
        Combined {
            systems: [first].into_iter().chain(second).collect(),
            foreground: Arc::default(),
        }
    }
}

impl WindowSystem for Combined {
    fn window_pids(&self) -> Result<Vec<Pid>> {
        let pids = self.systems.iter().map(|system| system.window_pids());
        Ok(pids.collect::<Result<Vec<_>>>()?.concat())
    }

    fn attach(self: Arc<Self>, app: AppContext) -> Result<Arc<dyn AppWindows>> {
        let attached = self.systems.iter().map(|system| Arc::clone(system).attach(app.clone()));
        let candidates = attached.collect::<Result<_>>()?;
        let (current, foreground) = (AtomicUsize::new(0), Arc::clone(&self.foreground));
        Ok(Arc::new(CombinedWindows { candidates, current, foreground }))
    }

    fn checks(&self) -> Vec<Check> {
        self.systems.iter().flat_map(|system| system.checks()).collect()
    }

    fn launch_env(&self) -> Vec<(String, String)> {
        self.systems.iter().flat_map(|system| system.launch_env()).collect()
    }

    fn is_xwayland(&self) -> bool {
        self.systems.iter().any(|system| system.is_xwayland())
    }

    fn keep_behind(&self, pid: Pid, time: Duration) {
        self.systems.iter().for_each(|system| system.keep_behind(pid, time));
    }

    fn accessibility_bus_address(&self) -> Option<String> {
        self.systems.iter().find_map(|system| system.accessibility_bus_address())
    }

    fn release(&self) {
        self.systems.iter().for_each(|system| system.release());
    }
}

impl Person for Combined {
    fn frontmost(&self) -> Option<Pid> {
        self.systems.iter().rev().find_map(|system| system.frontmost())
    }

    fn last_typed(&self) -> Option<Instant> {
        self.systems.iter().filter_map(|system| system.last_typed()).max()
    }

    fn holds_key(&self) -> bool {
        self.systems.iter().any(|system| system.holds_key())
    }

    fn ask(
        &self,
        question: &str,
        timeout: Duration,
        progress: &Progress,
    ) -> Result<Option<Answer>> {
        let _foreground = progress.lock("the foreground", &self.foreground)?;
        self.systems[0].ask(question, timeout, progress)
    }

    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {
        let sink: Arc<dyn Fn(PersonEvent) + Send + Sync> = sink.into();
        for system in &self.systems {
            let sink = Arc::clone(&sink);
            system.watch(Box::new(move |event| sink(event)));
        }
    }
}

/// An app draws through one window system: the first in which it had windows when they were listed.
struct CombinedWindows {
    candidates: Vec<Arc<dyn AppWindows>>,
    current: AtomicUsize,
    foreground: Arc<Mutex<()>>,
}

impl CombinedWindows {
    fn current(&self) -> &dyn AppWindows {
        &*self.candidates[self.current.load(Ordering::Relaxed)]
    }

    /// The compositor, if the app is a client of its XWayland.
    fn host(&self) -> Option<&dyn AppWindows> {
        self.candidates.get(self.current.load(Ordering::Relaxed) + 1).map(|host| &**host)
    }

    fn in_background(&self) -> &dyn AppWindows {
        self.host().inspect(|host| host.keep_behind());
        self.current()
    }
}

impl AppWindows for CombinedWindows {
    fn geometry(&self, window: WindowId) -> Result<Geometry> {
        self.current().geometry(window)
    }

    fn popups(&self, window: WindowId) -> Vec<Geometry> {
        self.current().popups(window)
    }

    fn class_and_role(&self, window: WindowId) -> Result<Vec<String>> {
        self.current().class_and_role(window)
    }

    /// A compositor may stop a covered window from drawing.
    fn reports_drawing(&self) -> bool {
        self.host().is_none() && self.current().reports_drawing()
    }

    fn take_damage(&self, window: WindowId) -> Result<Option<Vec<Rect>>> {
        if self.host().is_some() { Ok(None) } else { self.current().take_damage(window) }
    }
}

impl Windows for CombinedWindows {
    fn list(&self) -> Result<Vec<Window>> {
        for (index, candidate) in self.candidates.iter().enumerate() {
            let windows = candidate.list()?;
            if !windows.is_empty() {
                self.current.store(index, Ordering::Relaxed);
                return Ok(windows);
            }
        }
        Ok(Vec::new())
    }

    fn capture(&self, window: WindowId, progress: &Progress) -> Result<Image> {
        // A compositor may stop a covered window from drawing, unless it is being driven.
        self.in_background().capture(window, progress)
    }

    fn capture_parts(
        &self,
        window: WindowId,
        parts: &[Rect],
        progress: &Progress,
    ) -> Result<Image> {
        self.in_background().capture_parts(window, parts, progress)
    }

    fn send(
        &self,
        window: WindowId,
        gesture: &Gesture,
        reach: Reach,
        progress: &Progress,
    ) -> Result<Delivery> {
        if reach == Reach::Background {
            return self.in_background().send(window, gesture, reach, progress);
        }
        let _foreground = progress.lock("the foreground", &self.foreground)?;
        let send = || self.current().send(window, gesture, reach, progress);
        self.host().map_or_else(send, |host| host.lend_focus(progress, &send))
    }

    fn on_popup(&self, window: WindowId, point: Point) -> bool {
        self.current().on_popup(window, point)
    }

    fn engage(&self, window: WindowId, progress: &Progress) -> Result<()> {
        self.in_background().engage(window, progress)
    }

    fn can_engage(&self) -> bool {
        self.current().can_engage()
    }

    fn while_in_front(
        &self,
        window: WindowId,
        progress: &Progress,
        work: &dyn Fn() -> Result<Delivery>,
    ) -> Result<Delivery> {
        let _foreground = progress.lock("the foreground", &self.foreground)?;
        self.current().while_in_front(window, progress, work)
    }

    fn drain(&self, progress: &Progress) -> Result<()> {
        self.current().drain(progress)
    }

    fn show_cursor(&self, window: WindowId, at: Point) {
        self.current().show_cursor(window, at);
    }

    fn activate(&self, window: WindowId, progress: &Progress) -> Result<()> {
        let activate = || self.current().activate(window, progress);
        self.host().map_or_else(activate, |host| host.hand_over_focus(progress, &activate))
    }

    fn close(&self, window: WindowId) -> Result<()> {
        self.in_background().close(window)
    }

    fn resize(&self, window: WindowId, width: u32, height: u32) -> Result<()> {
        self.current().resize(window, width, height)
    }

    fn copied(&self) -> Result<Option<Copied>> {
        self.current().copied()
    }

    fn quit(&self) -> Result<()> {
        if self.list()?.is_empty() { Ok(()) } else { self.in_background().quit() }
    }
}
