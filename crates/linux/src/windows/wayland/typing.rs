//! When the person last typed. A compositor counts our input with theirs, so theirs is what is left.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use glovebox_protocol::Result;
use parking_lot::Mutex;

use super::compositor::{Axis, Devices, InputCounter, Layout};
use crate::windows::ScreenPoint;

const LOOK_INTERVAL: Duration = Duration::from_millis(250);

pub struct Typing(Mutex<Tally>);

struct Tally {
    counter: Box<dyn InputCounter>,
    /// The most events that our own input can still add to the count.
    expected: u64,
    /// Whether no event is put down to the person for now.
    is_ignoring: bool,
    persons_last: Instant,
}

impl Tally {
    /// A compositor that doesn't answer has its screen locked.
    fn update(&mut self) {
        let count = self.counter.take_count().unwrap_or(0);
        if count > self.expected && !self.is_ignoring {
            self.persons_last = Instant::now();
        }
        self.expected = self.expected.saturating_sub(count);
    }
}

impl Typing {
    pub fn start(counter: Box<dyn InputCounter>) -> Arc<Typing> {
        // They may have been typing until now.
        let tally =
            Tally { counter, expected: 0, is_ignoring: false, persons_last: Instant::now() };
        let typing = Arc::new(Typing(Mutex::new(tally)));
        let watcher = Arc::clone(&typing);
        thread::spawn(move || {
            loop {
                watcher.0.lock().update();
                thread::sleep(LOOK_INTERVAL);
            }
        });
        typing
    }

    pub fn last(&self) -> Instant {
        let mut tally = self.0.lock();
        tally.update();
        tally.persons_last
    }

    pub fn holds_key(&self) -> bool {
        self.0.lock().counter.holds_key().unwrap_or(false)
    }

    pub fn ignoring<T>(&self, work: impl FnOnce() -> T) -> T {
        let set_ignoring = |is_ignoring| {
            let mut tally = self.0.lock();
            tally.update();
            tally.is_ignoring = is_ignoring;
        };
        set_ignoring(true);
        let outcome = work();
        set_ignoring(false);
        outcome
    }

    /// The same devices, whose input isn't taken for the person's.
    pub fn discounting<'a>(
        &'a self,
        devices: Box<dyn Devices + 'a>,
        counts_repeats: bool,
    ) -> Box<dyn Devices + 'a> {
        Box::new(OwnDevices {
            devices,
            typing: self,
            counts_repeats,
            is_repeating: false,
            is_synced: true,
        })
    }
}

struct OwnDevices<'a> {
    devices: Box<dyn Devices + 'a>,
    typing: &'a Typing,
    counts_repeats: bool,
    /// A key of ours is adding to the count, so that nothing can be told from it.
    is_repeating: bool,
    is_synced: bool,
}

impl OwnDevices<'_> {
    fn causing(&mut self, events: usize) -> &mut dyn Devices {
        self.typing.0.lock().expected += events as u64;
        self.is_synced = false;
        &mut *self.devices
    }
}

/// The most that a move, a button or a notch counts as, with its frame.
const POINTER_EVENTS: usize = 2;

impl Devices for OwnDevices<'_> {
    fn layout(&mut self) -> Result<Layout> {
        self.devices.layout()
    }

    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        self.is_repeating = down && self.counts_repeats;
        self.causing(1).key(code, down)
    }

    fn can_enter_text(&mut self) -> Result<bool> {
        self.devices.can_enter_text()
    }

    fn enter_text(&mut self, text: &str) -> Result<()> {
        self.causing(2 * text.chars().count()).enter_text(text)
    }

    fn move_to(&mut self, point: ScreenPoint) -> Result<()> {
        self.causing(POINTER_EVENTS).move_to(point)
    }

    fn button(&mut self, code: u32, down: bool) -> Result<()> {
        self.causing(POINTER_EVENTS).button(code, down)
    }

    fn wheel(&mut self, axis: Axis, direction: i32) -> Result<()> {
        self.causing(POINTER_EVENTS).wheel(axis, direction)
    }

    fn sync(&mut self) -> Result<()> {
        let synced = self.devices.sync();
        if !std::mem::replace(&mut self.is_synced, true) {
            let mut tally = self.typing.0.lock();
            tally.update();
            tally.expected = 0;
            tally.is_ignoring = self.is_repeating;
        }
        synced
    }
}

impl Drop for OwnDevices<'_> {
    fn drop(&mut self) {
        if !self.is_synced {
            self.sync().ok();
        }
    }
}
