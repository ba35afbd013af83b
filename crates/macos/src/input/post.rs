//! Posting a plan, and leaving nothing held however it ends.

use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use glovebox_protocol::{Progress, Result};

use super::plan::Step;
use crate::system::event::{Event, Motion};
use crate::system::geometry::ScreenPoint;
use crate::system::{Channel, Destination, Surface, System};

/// `may_post` is asked before each event that starts something, and ends the gesture by failing.
pub fn post_all(
    system: &dyn System,
    steps: &[Step],
    (channel, surface): (Channel, Surface),
    progress: &Progress,
    may_post: impl Fn(&Event) -> Result<()>,
) -> Result<()> {
    static GESTURES: AtomicI64 = AtomicI64::new(1);
    let gesture = GESTURES.fetch_add(1, Ordering::Relaxed);
    let destination = Destination { channel, surface, gesture, press_number: 0, delta: (0, 0) };
    let mut held = HeldInputs { system, destination, pointer: None, releases: Vec::new() };
    for (event, pause) in steps {
        progress.check()?;
        if !is_release(event) {
            may_post(event)?;
        }
        held.post(event)?;
        progress.sleep("the next event's turn", *pause)?;
    }
    Ok(())
}

fn is_release(event: &Event) -> bool {
    matches!(event, Event::Key { down: false, .. } | Event::Mouse { motion: Motion::Up, .. })
}

fn is_drag(event: &Event) -> bool {
    matches!(event, Event::Mouse { motion: Motion::Drag, .. })
}

struct HeldInputs<'a> {
    system: &'a dyn System,
    destination: Destination,
    pointer: Option<ScreenPoint>,
    /// A plan releases in the reverse order of its presses.
    releases: Vec<Event>,
}

impl HeldInputs<'_> {
    fn send(&self, event: &Event) -> Result<()> {
        if matches!((event, &self.destination.channel), (Event::Key { .. }, Channel::Hardware)) {
            self.system.shared().typing.note_own(Instant::now());
        }
        self.system.post(event, &self.destination)
    }

    fn post(&mut self, event: &Event) -> Result<()> {
        if let Event::Mouse { motion, at, .. } = *event {
            let from = self.pointer.replace(at).unwrap_or(at);
            // Rounded apart, so that the steps of a drag add up to its length.
            let moved = |from: f64, to: f64| (to.round() - from.round()) as i64;
            self.destination.delta = (moved(from.x, at.x), moved(from.y, at.y));
            if motion == Motion::Down {
                let last = self.system.presses_number().max(self.destination.press_number);
                self.destination.press_number = last + 1;
            }
        }
        self.send(event)?;
        if is_release(event) || is_drag(event) {
            self.releases.pop();
        }
        match *event {
            Event::Key { code, down: true, text, .. } => {
                self.releases.push(Event::Key { code, down: false, flags: 0, text });
            }
            Event::Mouse { motion: Motion::Down | Motion::Drag, button, at, clicks, flags } => {
                self.releases.push(Event::Mouse { motion: Motion::Up, button, at, clicks, flags });
            }
            _ => {}
        }
        Ok(())
    }
}

impl Drop for HeldInputs<'_> {
    fn drop(&mut self) {
        for release in self.releases.iter().rev() {
            let _ = self.send(release);
        }
    }
}
