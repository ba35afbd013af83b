//! Looks between a script's steps, for the messages and dialogs that are gone by its end.

use std::time::{Duration, Instant};

use glovebox_protocol::{ReadMode, Result};

use super::request::AppAddress;
use super::viewer::Viewer;

/// Looks may take this long in one call, and a tenth of the call's time on top. A look at a
/// spreadsheet reads every cell in view.
const FREE_TIME: Duration = Duration::from_millis(500);
const TIME_SHARE: u32 = 10;
/// Between looks while a script sleeps. A message that a person can read stays longer.
const WHILE_ASLEEP: Duration = Duration::from_millis(250);

pub struct Glances {
    started: Instant,
    spent: Duration,
    /// It isn't counted: one late answer must not blind the rest of the call.
    slowest: Duration,
    /// The handle of the last action.
    pub acted_on: Option<AppAddress>,
    /// Nothing has looked at the app since an action that may have brought a message.
    pub is_due: bool,
    /// Of any kind, in this call.
    pub looks: u64,
}

impl Glances {
    pub fn new(started: Instant) -> Self {
        let (spent, slowest) = Default::default();
        Self { started, spent, slowest, acted_on: None, is_due: false, looks: 0 }
    }
}

impl Viewer<'_> {
    /// Sleeps for the script, with an eye on the app that it last acted on.
    pub fn watch(&mut self, time: Duration) -> Result<()> {
        let progress = self.cancellation.progress.clone();
        let wait = progress.wait("the script's sleep", time);
        while wait.left() > WHILE_ASLEEP {
            self.sleep("time to pass", WHILE_ASLEEP)?;
            self.glance(ReadMode::Now);
        }
        self.sleep("time to pass", wait.left())
    }

    /// What goes wrong here, the next step meets too.
    pub fn glance(&mut self, mode: ReadMode) {
        let Glances { started, spent, slowest, acted_on, .. } = self.glances;
        let start = self.cancellation.progress.now();
        if let Some(address) =
            acted_on.filter(|_| spent - slowest < FREE_TIME + (start - started) / TIME_SHARE)
        {
            let was_unseen = self.desktop.app(address.pid).has_unseen_change;
            let is_read = self.snapshot_in(mode, address).is_ok();
            let app = self.desktop.app(address.pid);
            app.has_unseen_change = was_unseen || (is_read && app.has_changed);
            let time = self.cancellation.progress.since(start);
            (self.glances.spent, self.glances.slowest) = (spent + time, slowest.max(time));
        }
    }
}
