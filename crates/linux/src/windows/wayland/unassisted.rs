//! A compositor that tells other programs nothing. All that is known of a window is what its app
//! reports, and there is no input and no capture.

use std::sync::Arc;
use std::time::Duration;

use glovebox_backend::{
    Answer, Delivery, Gesture, Image, Person, PersonEvent, Reach, Stop, Window, Windows,
};
use glovebox_protocol::{Check, Error, ErrorKind, Pid, Result, WindowId};
use glovebox_tree::Point;

use crate::windows::{AppContext, AppWindows, Geometry, WindowSystem};

const ONLY_TREE: &str =
    "it is a native Wayland window, which gives only its tree and accessibility actions";

pub struct Unassisted;

impl WindowSystem for Unassisted {
    fn window_pids(&self) -> Result<Vec<Pid>> {
        Ok(Vec::new())
    }

    fn attach(self: Arc<Self>, app: AppContext) -> Result<Arc<dyn AppWindows>> {
        Ok(Arc::new(ReportedWindows(app)))
    }

    fn checks(&self) -> Vec<Check> {
        Vec::new()
    }
}

impl Person for Unassisted {
    fn frontmost(&self) -> Option<Pid> {
        None
    }

    fn ask(&self, _question: &str, _timeout: Duration, _stop: &Stop) -> Result<Option<Answer>> {
        let cause = "The approval dialog can't be shown: this Wayland desktop has no XWayland.";
        Err(Error::new(ErrorKind::Setup, cause, "Ask the person to run `glovebox allow <app>`."))
    }

    fn watch(&self, _sink: Box<dyn Fn(PersonEvent) + Send + Sync>) {}
}

struct ReportedWindows(AppContext);

fn unsupported<T>() -> Result<T> {
    let hint = "Restart the app under XWayland (GDK_BACKEND=x11, QT_QPA_PLATFORM=xcb).";
    Err(Error::new(ErrorKind::Failed, format!("That can't be done: {ONLY_TREE}."), hint))
}

impl AppWindows for ReportedWindows {
    fn geometry(&self, id: WindowId) -> Result<Geometry> {
        let reported = (self.0.reported_windows)()?.into_iter().find(|it| it.window.id == id);
        let gone = || Error::new(ErrorKind::Stale, "The window has closed.", "Read the app again.");
        reported.map(|it| Geometry { id, outer: it.frame, image: it.frame }).ok_or_else(gone)
    }

    fn popups(&self, _window: WindowId) -> Vec<Geometry> {
        Vec::new()
    }
}

impl Windows for ReportedWindows {
    fn list(&self) -> Result<Vec<Window>> {
        Ok((self.0.reported_windows)()?.into_iter().map(|it| it.window).collect())
    }

    fn capture(&self, _window: WindowId) -> Result<Image> {
        unsupported()
    }

    fn send(&self, _: WindowId, _: &Gesture, reach: Reach, _: &Stop) -> Result<Delivery> {
        match reach {
            Reach::Background => Ok(Delivery::Declined(ONLY_TREE.into())),
            Reach::Foreground => unsupported(),
        }
    }

    fn on_popup(&self, _window: WindowId, _point: Point) -> bool {
        false
    }

    fn engage(&self, _window: WindowId) -> Result<()> {
        Ok(())
    }

    fn drain(&self, _stop: &Stop) -> Result<()> {
        Ok(())
    }

    fn show_cursor(&self, _window: WindowId, _at: Point) {}

    fn activate(&self, _window: WindowId) -> Result<()> {
        unsupported()
    }

    fn quit(&self) -> Result<()> {
        unsupported()
    }
}
