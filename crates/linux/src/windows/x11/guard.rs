//! Keeping the person's focus, keys and window order from an app that is being driven.
//!
//! Window managers deny a new window the focus while the person is busy in another, so theirs is
//! marked as in use. An app may take the focus all the same. Then a trap on its window holds the
//! person's keys back until the focus has been returned.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use glovebox_protocol::Pid;
use parking_lot::Mutex;
use x11rb::connection::Connection;
use x11rb::protocol::xinput::{GrabMode22, XIEventMask};
use x11rb::protocol::xproto::{AtomEnum, PropMode, StackMode, Timestamp};
use x11rb::wrapper::ConnectionExt as _;

use super::display::Display;
use super::focus::FROM_PAGER;
use super::link::{Link, Outcome, Xid, unless_gone};
use super::seat::PERSON_KEYBOARD;
use crate::process::Stat;

/// How long after an action, or a launch, what an app does is put down to it.
pub const AFTER_ACTION: Duration = Duration::from_secs(10);
pub const AFTER_LAUNCH: Duration = Duration::from_secs(60);
/// How long a window's opening or request explains a change of focus.
const CAUSE: Duration = Duration::from_millis(1500);

pub type Guard = Mutex<GuardState>;

#[derive(Default)]
pub struct GuardState {
    /// The person's window, and its process.
    pub front: Option<(Xid, Option<Pid>)>,
    /// The process that glovebox itself is bringing to the front.
    pub invited: Option<Pid>,
    /// The server's times between which the foreground route last pressed a key.
    pub own_keys: Option<(Timestamp, Timestamp)>,
    pub clicked: Option<Instant>,
    toplevels: Vec<Xid>,
    /// The order of windows as the person left it.
    order: Vec<Xid>,
    /// Processes that must stay behind, and until when.
    suspects: HashMap<Pid, Instant>,
    /// Windows that opened or asked for the focus, and when.
    pushy: HashMap<Xid, Instant>,
    traps: HashMap<Xid, Option<Pid>>,
}

pub enum Arrival {
    /// The focus is the person's still, or again.
    Refused,
    Stays,
    Switched(Option<Pid>),
}

impl GuardState {
    pub fn new(link: &Link) -> Outcome<GuardState> {
        let front = link.active_window()?.zip(Some(link.active_pid()?));
        let order = link.toplevels()?;
        Ok(GuardState { front, toplevels: order.clone(), order, ..GuardState::default() })
    }

    pub fn front_pid(&self) -> Option<Pid> {
        self.front?.1
    }

    pub fn is_on_watch(&self) -> bool {
        !self.suspects.is_empty()
    }

    pub fn has_trap(&self, window: Xid) -> bool {
        self.traps.contains_key(&window)
    }

    pub fn on_request(&mut self, window: Xid, source: u32) {
        if source == FROM_PAGER {
            self.pushy.remove(&window);
        } else {
            self.pushy.insert(window, Instant::now());
        }
    }

    fn suspects(&self, pid: Option<Pid>) -> bool {
        // A launcher may leave the window to a process that it starts.
        let mut family = std::iter::successors(pid, |&pid| Stat::read(pid)?.parent);
        !self.suspects.is_empty()
            && self.invited != pid
            && self.front.is_some_and(|(_, front)| front != pid)
            && family.any(|pid| self.suspects.contains_key(&pid))
    }

    /// Whether the app, not the person, is the likely cause of the window's getting the focus.
    fn pushed(&self, window: Xid) -> bool {
        let since = self.pushy.get(&window).filter(|since| since.elapsed() < CAUSE);
        since.is_some_and(|&since| self.clicked.is_none_or(|clicked| clicked < since))
            || !self.toplevels.contains(&window)
    }
}

impl Display {
    pub(super) fn protect_from(&self, pid: Pid, time: Duration) -> Outcome {
        let mut guard = self.guard.lock();
        if guard.suspects.is_empty() {
            guard.order = self.link.toplevels()?;
        }
        guard.suspects.insert(pid, Instant::now() + time);
        if guard.suspects(Some(pid)) {
            for window in self.link.toplevels_of(pid)? {
                self.set_trap(&mut guard, window, Some(pid))?;
            }
        }
        self.renew(&mut guard)
    }

    fn set_trap(&self, guard: &mut GuardState, window: Xid, pid: Option<Pid>) -> Outcome {
        if guard.traps.insert(window, pid).is_none() {
            let focus = XIEventMask::FOCUS_IN | XIEventMask::FOCUS_OUT;
            self.events.select_device_events(window, PERSON_KEYBOARD, focus)?;
            self.events.set_trap(PERSON_KEYBOARD, window, GrabMode22::SYNC)?;
            self.events.sync()?;
        }
        Ok(())
    }

    /// Ends what has lapsed and, while there is cause, marks the person's window as in use now.
    pub(super) fn renew(&self, guard: &mut GuardState) -> Outcome {
        guard.suspects.retain(|_, until| *until > Instant::now());
        guard.pushy.retain(|_, since| since.elapsed() < CAUSE);
        for (window, pid) in guard.traps.clone() {
            if !guard.suspects(pid) {
                guard.traps.remove(&window);
                self.events.clear_trap(PERSON_KEYBOARD, window)?;
                self.events.let_keys_flow(PERSON_KEYBOARD)?;
            }
        }
        let Some((window, pid)) = guard.front else { return Ok(()) };
        if guard.suspects.keys().all(|&suspect| Some(suspect) == pid) {
            return Ok(());
        }
        let (link, atoms) = (&self.link, &self.link.atoms);
        let proxy = unless_gone(link.number(window, atoms._NET_WM_USER_TIME_WINDOW))?.flatten();
        let (name, kind, now) = (atoms._NET_WM_USER_TIME, AtomEnum::CARDINAL, [link.now()?]);
        for holder in proxy.into_iter().chain([window]) {
            link.change_property32(PropMode::REPLACE, holder, name, kind, &now)?;
        }
        Ok(link.flush()?)
    }

    pub(super) fn on_created(&self, window: Xid) -> Outcome {
        let (pid, mut guard) = (self.link.pid_of(window)?, self.guard.lock());
        if guard.suspects(pid) {
            self.set_trap(&mut guard, window, pid)?;
            self.renew(&mut guard)?;
        }
        Ok(())
    }

    /// The top-level windows that came and went since the last call.
    pub(super) fn note_toplevels(&self) -> Outcome<(Vec<Xid>, Vec<Xid>)> {
        let mut guard = self.guard.lock();
        let now = self.link.toplevels()?;
        let before = std::mem::replace(&mut guard.toplevels, now.clone());
        let missing = |all: &[Xid], from: &[Xid]| -> Vec<Xid> {
            all.iter().copied().filter(|window| !from.contains(window)).collect()
        };
        let (came, went) = (missing(&now, &before), missing(&before, &now));
        guard.pushy.extend(came.iter().map(|&window| (window, Instant::now())));
        guard.front.take_if(|(front, _)| went.contains(front));
        if guard.pushy.keys().any(|&window| guard.pushed(window)) {
            self.restore_order(&guard)?;
        }
        Ok((came, went))
    }

    /// Puts each window of a suspect that has risen back under the one that was above it.
    pub(super) fn restore_order(&self, guard: &GuardState) -> Outcome {
        let Some((front, _)) = guard.front else { return Ok(()) };
        if self.private || guard.suspects.is_empty() {
            return Ok(());
        }
        let now = self.link.toplevels()?;
        let mut owners = HashMap::new();
        for &window in &now {
            owners.insert(window, self.link.pid_of(window)?);
        }
        for (height, &window) in now.iter().enumerate() {
            let pid = owners[&window];
            let is_persons = |it: &&Xid| owners.get(it).is_some_and(|&pid| !guard.suspects(pid));
            let kin = || guard.order.iter().rposition(|it| owners.get(it) == Some(&pid));
            let upper = match guard.order.iter().position(|&it| it == window).or_else(kin) {
                Some(place) => guard.order[place..].iter().find(is_persons).copied(),
                None => Some(front),
            };
            if let Some(upper) = upper.filter(|upper| now[..height].contains(upper))
                && guard.suspects(pid)
            {
                self.link.restack(window, StackMode::BELOW, upper)?;
            }
        }
        Ok(())
    }

    /// The person's focus, or the window manager's idea of it, has come to `window`.
    pub(super) fn judge_arrival(&self, window: Xid) -> Outcome<Arrival> {
        let (pid, mut guard) = (self.link.pid_of(window)?, self.guard.lock());
        if let Some((front, _)) = guard.front.filter(|&(front, _)| front != window) {
            if self.link.has_focus(front)? {
                if self.link.active_window()? != Some(front) {
                    self.link.remind_manager(front)?;
                }
                return Ok(Arrival::Refused);
            }
            if guard.suspects(pid) && guard.pushed(window) {
                self.events.give_focus_to(front)?;
                self.restore_order(&guard)?;
                return Ok(Arrival::Refused);
            }
        }
        let before = guard.front.replace((window, pid));
        if before != guard.front {
            guard.order = self.link.toplevels()?;
            guard.order.sort_by_key(|&it| it == window);
            self.renew(&mut guard)?;
        }
        let elsewhere = before.is_some_and(|(_, before)| before != pid);
        let invited = pid.is_some() && guard.invited == pid;
        Ok(if elsewhere && !invited { Arrival::Switched(pid) } else { Arrival::Stays })
    }
}
