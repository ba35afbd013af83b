//! The person at the desktop.

use std::time::{Duration, Instant};

use glovebox_protocol::{Pid, Progress, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    AllowForSession,
    AlwaysAllow,
    Deny,
}

/// What the person did. glovebox's own input never causes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PersonEvent {
    Escape,
    SwitchedTo(Option<Pid>),
}

pub trait Person: Send + Sync {
    /// The app that has the person's focus.
    fn frontmost(&self) -> Option<Pid>;

    /// When they last pressed a key, or used the mouse where the desktop doesn't tell the two apart.
    /// glovebox's own input doesn't count. `None` if they haven't, or nobody works at this desktop.
    fn last_typed(&self) -> Option<Instant> {
        None
    }

    /// Whether a key of their keyboard is down. Asked only between gestures.
    fn holds_key(&self) -> bool {
        false
    }

    /// Shows the approval dialog, which only the person can answer. `None` if nobody did in time.
    fn ask(&self, question: &str, timeout: Duration, progress: &Progress)
    -> Result<Option<Answer>>;

    /// Called once. `sink` is called from any thread.
    fn watch(&self, sink: Box<dyn Fn(PersonEvent) + Send + Sync>);
}
