//! Calls that need a window and no tree.

use std::time::{Duration, Instant};

use glovebox_protocol::{Acted, Error, ErrorKind, Result, Route};

use crate::driver::CallContext;

/// For the window manager and the app to agree on a size.
const RESIZE_TIME: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(10);

const DONE: Acted = Acted { route: Route::Background, note: None, secret: false, point: None };

impl CallContext<'_> {
    pub fn resize(&self, width: u32, height: u32) -> Result<Acted> {
        let id = self.window()?.id;
        self.changes.acting(|| self.windows.resize(id, width, height))?;
        self.changes.note_layout_change();
        let start = Instant::now();
        loop {
            // An app may answer with a size of its own.
            self.windows.drain(self.stop)?;
            let window = self.window()?;
            if (window.width, window.height) == (width, height) {
                return Ok(DONE);
            }
            if start.elapsed() > RESIZE_TIME {
                let cause = format!(
                    "The window is {}x{}, not {width}x{height}.",
                    window.width, window.height
                );
                let hint = "The app or the window manager limits its size. Ask for another.";
                return Err(Error::new(ErrorKind::Failed, cause, hint));
            }
            self.stop.sleep(POLL)?;
        }
    }

    /// Quits one app of a process that serves several.
    pub fn close_own_windows(&self) -> Result<Acted> {
        for window in self.open_windows()? {
            self.changes.acting(|| self.windows.close(window.id))?;
        }
        Ok(DONE)
    }
}
