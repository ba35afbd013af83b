//! Calls that need a window and no tree.

use std::time::Duration;

use glovebox_protocol::{Acted, Error, ErrorKind, FRAME, Progress, Result, Route};
use glovebox_tree::quote;

use crate::open_windows::OpenWindows;
use crate::settle::Waiter;
use crate::source::ChangeLog;
use crate::{Backend, RunningApp, Windows};

/// For the window manager and the app to agree on a size.
const RESIZE_TIME: Duration = Duration::from_secs(3);
const QUITS_WITHIN: Duration = Duration::from_secs(8);

const DONE: Acted = Acted { route: Route::Background, note: None, secret: false, point: None };

pub struct WindowCalls<'a> {
    pub windows: &'a dyn Windows,
    pub changes: &'a ChangeLog,
    pub progress: &'a Progress,
    pub process: &'a RunningApp,
    pub backend: &'a dyn Backend,
    pub open: &'a OpenWindows<'a>,
    pub waiter: &'a Waiter<'a>,
}

impl WindowCalls<'_> {
    pub fn resize(&self, width: u32, height: u32) -> Result<Acted> {
        let id = self.open.window()?.id;
        self.changes.acting(|| self.windows.resize(id, width, height))?;
        self.changes.note_layout_change();
        let wait = self.progress.wait("the new size", RESIZE_TIME).every(FRAME);
        loop {
            // An app may answer with a size of its own.
            self.waiter.drain()?;
            let window = self.open.window()?;
            if (window.width, window.height) == (width, height) {
                return Ok(DONE);
            }
            if !wait.pause()? {
                let cause = format!(
                    "The window is {}x{}, not {width}x{height}.",
                    window.width, window.height
                );
                let hint = "The app or the window manager limits its size. Ask for another.";
                return Err(Error::new(ErrorKind::Failed, cause, hint));
            }
        }
    }

    pub fn quit(&self) -> Result<Acted> {
        let (before, name) = (self.windows.list()?, &self.process.identity.name);
        self.changes.acting(|| self.windows.quit())?;
        let wait = self.progress.wait("the app to quit", QUITS_WITHIN).every(FRAME);
        let noted = |note| Ok(Acted { note: Some(note), ..DONE });
        while self
            .backend
            .apps()
            .process(self.process.pid)
            .is_some_and(|app| app.started == self.process.started)
        {
            let open = self.windows.list()?;
            if let Some(dialog) =
                open.iter().find(|window| before.iter().all(|old| old.id != window.id))
            {
                return noted(format!(
                    "{name:?} hasn't quit yet: it opened {}.",
                    quote(&dialog.title)
                ));
            }
            if wait.is_over() && open.is_empty() {
                return noted(format!("{name:?} closed its windows, and its process goes on."));
            }
            if !wait.pause()? {
                let cause = format!("{name:?} was asked to quit and is still open.");
                return Err(Error::new(
                    ErrorKind::Failed,
                    cause,
                    "Read it: it may be asking something.",
                ));
            }
        }
        Ok(DONE)
    }

    /// Quits one app of a process that serves several.
    pub fn close_own_windows(&self) -> Result<Acted> {
        for window in self.open.list()? {
            self.changes.acting(|| self.windows.close(window.id))?;
        }
        Ok(DONE)
    }
}
