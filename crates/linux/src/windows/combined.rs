//! A desktop's window systems, presented as one.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use glovebox_backend::{
    Answer, Copied, Delivery, Gesture, Image, Person, PersonEvent, Reach, Stop, Window, Windows,
};
use glovebox_protocol::{Check, Pid, Result, WindowId};
use glovebox_tree::Point;

use super::geometry::Geometry;
use super::system::{AppContext, AppWindows, WindowSystem};

/// Never empty. An earlier system is preferred to a later one.
pub struct Combined(Vec<Arc<dyn WindowSystem>>);

impl Combined {
    pub fn new(first: Arc<dyn WindowSystem>, second: Option<Arc<dyn WindowSystem>>) -> Combined {
        Combined([first].into_iter().chain(second).collect())
    }
}

impl WindowSystem for Combined {
    fn window_pids(&self) -> Result<Vec<Pid>> {
        let pids = self.0.iter().map(|system| system.window_pids());
        Ok(pids.collect::<Result<Vec<_>>>()?.concat())
    }

    fn attach(self: Arc<Self>, app: AppContext) -> Result<Arc<dyn AppWindows>> {
        let attached = self.0.iter().map(|system| Arc::clone(system).attach(app.clone()));
        let candidates = attached.collect::<Result<_>>()?;
        Ok(Arc::new(CombinedWindows { candidates, current: AtomicUsize::new(0) }))
    }

    fn checks(&self) -> Vec<Check> {
        self.0.iter().flat_map(|system| system.checks()).collect()
    }

    fn launch_env(&self) -> Vec<(String, String)> {
        self.0.iter().flat_map(|system| system.launch_env()).collect()
    }

    fn keep_behind(&self, pid: Pid) {
        self.0.iter().for_each(|system| system.keep_behind(pid));
    }

    fn accessibility_bus_address(&self) -> Option<String> {
        self.0.iter().find_map(|system| system.accessibility_bus_address())
    }

    fn release(&self) {
        self.0.iter().for_each(|system| system.release());
    }
}

impl Person for Combined {
    fn frontmost(&self) -> Option<Pid> {
        self.0.iter().find_map(|system| system.frontmost())
    }

    fn ask(&self, question: &str, timeout: Duration, stop: &Stop) -> Result<Option<Answer>> {
        self.0[0].ask(question, timeout, stop)
    }

    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {
        let sink: Arc<dyn Fn(PersonEvent) + Send + Sync> = sink.into();
        for system in &self.0 {
            let sink = Arc::clone(&sink);
            system.watch(Box::new(move |event| sink(event)));
        }
    }
}

/// An app draws through one window system: the first in which it had windows when they were listed.
struct CombinedWindows {
    candidates: Vec<Arc<dyn AppWindows>>,
    current: AtomicUsize,
}

impl CombinedWindows {
    fn current(&self) -> &dyn AppWindows {
        &*self.candidates[self.current.load(Ordering::Relaxed)]
    }
}

impl AppWindows for CombinedWindows {
    fn geometry(&self, window: WindowId) -> Result<Geometry> {
        self.current().geometry(window)
    }

    fn popups(&self, window: WindowId) -> Vec<Geometry> {
        self.current().popups(window)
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

    fn capture(&self, window: WindowId) -> Result<Image> {
        self.current().capture(window)
    }

    fn send(
        &self,
        window: WindowId,
        gesture: &Gesture,
        reach: Reach,
        stop: &Stop,
    ) -> Result<Delivery> {
        self.current().send(window, gesture, reach, stop)
    }

    fn on_popup(&self, window: WindowId, point: Point) -> bool {
        self.current().on_popup(window, point)
    }

    fn engage(&self, window: WindowId) -> Result<()> {
        self.current().engage(window)
    }

    fn drain(&self, stop: &Stop) -> Result<()> {
        self.current().drain(stop)
    }

    fn show_cursor(&self, window: WindowId, at: Point) {
        self.current().show_cursor(window, at);
    }

    fn activate(&self, window: WindowId) -> Result<()> {
        self.current().activate(window)
    }

    fn close(&self, window: WindowId) -> Result<()> {
        self.current().close(window)
    }

    fn resize(&self, window: WindowId, width: u32, height: u32) -> Result<()> {
        self.current().resize(window, width, height)
    }

    fn copied(&self) -> Result<Option<Copied>> {
        self.current().copied()
    }

    fn quit(&self) -> Result<()> {
        if self.list()?.is_empty() { Ok(()) } else { self.current().quit() }
    }
}
