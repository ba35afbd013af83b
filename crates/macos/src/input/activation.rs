//! Making an app in the background behave as if it were active. Otherwise its views swallow the
//! first click, its menus are disabled and its pages take no text. Only that app is told, so the
//! one in front keeps the person's keys.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use glovebox_protocol::{Pid, Progress};
use parking_lot::Mutex;

use crate::system::System;
use crate::system::event::EventRecord;
use crate::windows::{self, AppWindow};

/// For the app to take the records in.
const TAKES_EFFECT: Duration = Duration::from_millis(50);
/// It lasts from one action of a script to the next, since ending it closes popups.
const IDLE_LIMIT: Duration = Duration::from_millis(1500);
/// With a popover open, it lasts to an agent's next call.
const IDLE_LIMIT_WITH_POPUP: Duration = Duration::from_secs(120);
const POLL: Duration = Duration::from_millis(100);

fn record(kind: u8, window: u32) -> EventRecord {
    let mut record = [0; 248];
    record[0x04] = 0xf8;
    record[0x08] = kind;
    record[0x3c..0x40].copy_from_slice(&window.to_le_bytes());
    record
}

fn activation_record(window: u32, active: bool) -> EventRecord {
    let mut record = record(0x0d, window);
    record[0x8a] = if active { 1 } else { 2 };
    record
}

/// A press and a release far outside the window, which make it key without raising it. A nearer
/// point could hit its resize border, and NaN makes some Chromium apps quit.
fn make_key(window: u32) -> [EventRecord; 2] {
    [1, 2].map(|kind| {
        let mut record = record(kind, window);
        record[0x20..0x30].copy_from_slice([300_000_f64.to_le_bytes(); 2].as_flattened());
        record[0x3a] = 0x10;
        record
    })
}

#[derive(Clone)]
pub struct BackgroundActivation {
    system: Arc<dyn System>,
    pid: Pid,
    state: Arc<Mutex<Option<State>>>,
}

struct State {
    window: AppWindow<()>,
    /// A real switch of apps may have ended it.
    switches: u64,
    users: usize,
    last_used: Instant,
}

/// The activation doesn't end while this lives.
pub struct ActivationGuard<'a>(&'a BackgroundActivation);

impl BackgroundActivation {
    pub fn new(system: Arc<dyn System>, pid: Pid) -> Self {
        BackgroundActivation { system, pid, state: Arc::default() }
    }

    /// `None` if the app can't be told.
    pub fn begin<E>(
        &self,
        window: &AppWindow<E>,
        progress: &Progress,
    ) -> Option<ActivationGuard<'_>> {
        let (id, is_sheet) = (window.surface.id, window.is_sheet());
        let window = window.without_element();
        let mut state = self.state.lock();
        let switches = self.system.shared().activations.switches();
        let holds = |state: &State| (state.window.surface.id, state.switches) == (id, switches);
        if !state.as_ref().is_some_and(holds) && !self.is_in_front() {
            let mut records = vec![activation_record(id, true)];
            // The press would close a popover, end a rename, or land in the window under a sheet.
            if !is_sheet && !self.has_popup(&window) {
                records.extend(make_key(id));
            }
            if !records.iter().all(|record| self.system.post_record(self.pid, record)) {
                return None;
            }
            // It has begun, so it is recorded even if the call is stopped.
            let _ = progress.sleep("the app to become active", TAKES_EFFECT);
        }
        let users = state.as_ref().map(|state| state.users);
        if users.is_none() {
            let activation = self.clone();
            thread::spawn(move || activation.end_when_idle());
        }
        let users = users.unwrap_or(0) + 1;
        *state = Some(State { window, switches, users, last_used: Instant::now() });
        Some(ActivationGuard(self))
    }

    pub fn end(&self) {
        self.release(&mut self.state.lock());
    }

    fn end_when_idle(&self) {
        let progress = Progress::default();
        let wait = progress.wait("the activation to fall idle", Duration::MAX).every(POLL);
        while wait.pause().is_ok() {
            let mut state = self.state.lock();
            let Some(State { window, users, last_used, .. }) = &*state else { return };
            let idle = last_used.elapsed();
            if *users == 0
                && idle > IDLE_LIMIT
                && !self.system.shows_menu(self.pid)
                && (idle > IDLE_LIMIT_WITH_POPUP || !self.has_popup(window))
            {
                return self.release(&mut state);
            }
        }
    }

    fn release(&self, state: &mut Option<State>) {
        if let Some(State { window, .. }) = state.take().filter(|_| !self.is_in_front()) {
            self.system.post_record(self.pid, &activation_record(window.surface.id, false));
        }
    }

    fn has_popup(&self, window: &AppWindow<()>) -> bool {
        let is_shown = self.system.surface(window.surface.id).is_some_and(|it| it.visible);
        is_shown && !windows::popups(&*self.system, window).is_empty()
    }

    fn is_in_front(&self) -> bool {
        self.system.frontmost() == Some(self.pid)
    }
}

impl Drop for ActivationGuard<'_> {
    fn drop(&mut self) {
        if let Some(state) = &mut *self.0.state.lock() {
            state.users = state.users.saturating_sub(1);
            state.last_used = Instant::now();
        }
    }
}
