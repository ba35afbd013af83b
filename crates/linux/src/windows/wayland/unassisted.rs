//! A compositor that tells other programs nothing. All that is known of a window is what its app
//! reports, and there is no input and no capture.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_backend::{
    Answer, Delivery, Gesture, Image, Person, PersonEvent, Reach, Window, Windows,
};
use glovebox_protocol::{Check, Error, ErrorKind, Pid, Progress, Result, WindowId};
use glovebox_tree::Point;

use super::compositor::window_gone;
use super::notification;
use super::typing::Typing;
use crate::windows::{AppContext, AppWindows, Geometry, WindowSystem};

const ONLY_TREE: &str =
    "it is a native Wayland window, which gives only its tree and accessibility actions";

pub struct Unassisted {
    /// Why the compositor is of no help.
    pub why: Error,
    /// An X client can still be brought to the front.
    pub typing: Arc<Typing>,
}

impl WindowSystem for Unassisted {
    fn window_pids(&self) -> Result<Vec<Pid>> {
        Ok(Vec::new())
    }

    fn attach(self: Arc<Self>, app: AppContext) -> Result<Arc<dyn AppWindows>> {
        Ok(Arc::new(ReportedWindows {
            app,
            why: self.why.clone(),
            typing: Arc::clone(&self.typing),
        }))
    }

    fn checks(&self) -> Vec<Check> {
        let detail = format!("Only their trees and accessibility actions. {}", self.why.cause);
        let fix = Some(self.why.hint.clone());
        vec![Check { name: "native windows".into(), detail, fix, optional: true }]
    }
}

impl Person for Unassisted {
    fn frontmost(&self) -> Option<Pid> {
        None
    }

    fn last_typed(&self) -> Option<Instant> {
        Some(self.typing.last())
    }

    fn ask(
        &self,
        question: &str,
        timeout: Duration,
        progress: &Progress,
    ) -> Result<Option<Answer>> {
        notification::ask(question, timeout, progress)
    }

    fn watch(&self, _sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {}
}

struct ReportedWindows {
    app: AppContext,
    why: Error,
    typing: Arc<Typing>,
}

impl ReportedWindows {
    fn unsupported<T>(&self) -> Result<T> {
        let cause = format!("That can't be done: {ONLY_TREE}. {}", self.why.cause);
        Err(Error::new(ErrorKind::Failed, cause, self.why.hint.clone()))
    }
}

impl AppWindows for ReportedWindows {
    fn geometry(&self, id: WindowId) -> Result<Geometry> {
        let reported = (self.app.reported_windows)()?.into_iter().find(|it| it.window.id == id);
        reported.map(|it| Geometry::as_reported(id, it.frame)).ok_or_else(window_gone)
    }

    fn popups(&self, _window: WindowId) -> Vec<Geometry> {
        Vec::new()
    }

    /// XWayland can tell the person's keys from those that `work` fakes.
    fn lend_focus(
        &self,
        _progress: &Progress,
        work: &dyn Fn() -> Result<Delivery>,
    ) -> Result<Delivery> {
        self.typing.ignoring(work)
    }
}

impl Windows for ReportedWindows {
    fn list(&self) -> Result<Vec<Window>> {
        Ok((self.app.reported_windows)()?.into_iter().map(|it| it.window).collect())
    }

    fn capture(&self, _window: WindowId, _progress: &Progress) -> Result<Image> {
        self.unsupported()
    }

    fn send(&self, _: WindowId, _: &Gesture, reach: Reach, _: &Progress) -> Result<Delivery> {
        match reach {
            Reach::Background => Ok(Delivery::Declined(ONLY_TREE.into())),
            Reach::Foreground => self.unsupported(),
        }
    }

    fn on_popup(&self, _window: WindowId, _point: Point) -> bool {
        false
    }

    fn engage(&self, _window: WindowId, _progress: &Progress) -> Result<()> {
        Ok(())
    }

    fn while_in_front(
        &self,
        _window: WindowId,
        _progress: &Progress,
        _work: &dyn Fn() -> Result<Delivery>,
    ) -> Result<Delivery> {
        self.unsupported()
    }

    fn can_engage(&self) -> bool {
        false
    }

    fn drain(&self, _progress: &Progress) -> Result<()> {
        Ok(())
    }

    fn show_cursor(&self, _window: WindowId, _at: Point) {}

    fn activate(&self, _window: WindowId, _progress: &Progress) -> Result<()> {
        self.unsupported()
    }

    fn quit(&self) -> Result<()> {
        self.unsupported()
    }
}
