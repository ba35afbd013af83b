//! Where the person's focus is, and which apps must not take it.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use glovebox_protocol::Pid;

use crate::process::ancestors;
use crate::windows::x11::server::{FROM_PAGER, XConnection, XResult, Xid};

/// How long a window's opening or request explains a change of focus.
pub const CAUSE: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct GuardState {
    /// The person's window, and its process.
    pub front: Option<(Xid, Option<Pid>)>,
    /// The process that glovebox itself is bringing to the front.
    pub activating: Option<Pid>,
    pub clicked: Option<Instant>,
    pub(super) toplevels: Vec<Xid>,
    /// The order of windows as the person left it.
    pub(super) order: Vec<Xid>,
    /// Processes that must stay behind, and until when.
    pub(super) restricted: HashMap<Pid, Instant>,
    /// Windows that opened, asked for the focus or were entered by one of our pointers, and when.
    pub(super) asked_for_focus: HashMap<Xid, Instant>,
    pub(super) guarded: HashMap<Xid, Option<Pid>>,
}

impl GuardState {
    pub fn new(conn: &XConnection) -> XResult<GuardState> {
        let front = conn.active_window()?.zip(Some(conn.active_pid()?));
        let order = conn.toplevels()?;
        Ok(GuardState { front, toplevels: order.clone(), order, ..GuardState::default() })
    }

    pub fn front_pid(&self) -> Option<Pid> {
        self.front?.1
    }

    pub fn has_restricted_apps(&self) -> bool {
        !self.restricted.is_empty()
    }

    pub fn is_guarded(&self, window: Xid) -> bool {
        self.guarded.contains_key(&window)
    }

    pub fn on_request(&mut self, window: Xid, source: u32) {
        if source == FROM_PAGER {
            self.asked_for_focus.remove(&window);
        } else {
            self.asked_for_focus.insert(window, Instant::now());
        }
    }

    pub(super) fn is_restricted(&self, pid: Option<Pid>) -> bool {
        // A launcher may leave the window to a process that it starts.
        let mut family = pid.into_iter().flat_map(|pid| [pid].into_iter().chain(ancestors(pid)));
        !self.restricted.is_empty()
            && self.activating != pid
            && self.front.is_some_and(|(_, front)| front != pid)
            && family.any(|pid| self.restricted.contains_key(&pid))
    }

    /// Whether the app, not the person, is the likely cause of the window's getting the focus.
    pub(super) fn took_focus_itself(&self, window: Xid) -> bool {
        let since = self.asked_for_focus.get(&window).filter(|since| since.elapsed() < CAUSE);
        since.is_some_and(|&since| self.clicked.is_none_or(|clicked| clicked < since))
            || !self.toplevels.contains(&window)
    }
}
