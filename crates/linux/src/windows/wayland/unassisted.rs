//! A compositor that tells other programs nothing. All that is known of a window is what its app
//! reports, and there is no input and no capture.

use std::sync::Arc;
use std::time::Duration;

use glovebox_backend::{
    Answer, Delivery, Gesture, Image, Person, PersonEvent, Reach, Stop, Window, Windows,
};
use glovebox_protocol::{Check, Error, ErrorKind, Pid, Result, WindowId};
use glovebox_tree::Point;

use super::compositor::window_gone;
use super::notification;
use crate::windows::{AppContext, AppWindows, Geometry, WindowSystem};

const ONLY_TREE: &str =
    "it is a native Wayland window, which gives only its tree and accessibility actions";

/// The error says why the compositor is of no help.
pub struct Unassisted(pub Error);

impl WindowSystem for Unassisted {
    fn window_pids(&self) -> Result<Vec<Pid>> {
        Ok(Vec::new())
    }

    fn attach(self: Arc<Self>, app: AppContext) -> Result<Arc<dyn AppWindows>> {
        Ok(Arc::new(ReportedWindows { app, why: self.0.clone() }))
    }

    fn checks(&self) -> Vec<Check> {
        let detail = format!("Only their trees and accessibility actions. {}", self.0.cause);
        let fix = Some(self.0.hint.clone());
        vec![Check { name: "native windows".into(), detail, fix, optional: true }]
    }
}

impl Person for Unassisted {
    fn frontmost(&self) -> Option<Pid> {
        None
    }

    fn ask(&self, question: &str, timeout: Duration, stop: &Stop) -> Result<Option<Answer>> {
        notification::ask(question, timeout, stop)
    }

    fn watch(&self, _sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {}
}

struct ReportedWindows {
    app: AppContext,
    why: Error,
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
}

impl Windows for ReportedWindows {
    fn list(&self) -> Result<Vec<Window>> {
        Ok((self.app.reported_windows)()?.into_iter().map(|it| it.window).collect())
    }

    fn capture(&self, _window: WindowId) -> Result<Image> {
        self.unsupported()
    }

    fn send(&self, _: WindowId, _: &Gesture, reach: Reach, _: &Stop) -> Result<Delivery> {
        match reach {
            Reach::Background => Ok(Delivery::Declined(ONLY_TREE.into())),
            Reach::Foreground => self.unsupported(),
        }
    }

    fn on_popup(&self, _window: WindowId, _point: Point) -> bool {
        false
    }

    fn engage(&self, _window: WindowId) -> Result<()> {
        Ok(())
    }

    fn while_in_front(
        &self,
        _window: WindowId,
        _stop: &Stop,
        _work: &dyn Fn() -> Result<Delivery>,
    ) -> Result<Delivery> {
        self.unsupported()
    }

    fn can_engage(&self) -> bool {
        false
    }

    fn drain(&self, _stop: &Stop) -> Result<()> {
        Ok(())
    }

    fn show_cursor(&self, _window: WindowId, _at: Point) {}

    fn activate(&self, _window: WindowId) -> Result<()> {
        self.unsupported()
    }

    fn quit(&self) -> Result<()> {
        self.unsupported()
    }
}
