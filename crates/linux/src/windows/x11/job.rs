//! One gesture on its way to one window.

use std::time::{Duration, Instant};

use glovebox_backend::{Delivery, Gesture, Stop};
use glovebox_protocol::ErrorKind;
use parking_lot::Mutex;

use super::display::Display;
use super::followed::Followed;
use super::hand::Hand;
use super::link::{Fault, Outcome, Xid};
use crate::process::is_running;
use crate::windows::ScreenPoint;

pub struct Job<'a> {
    pub display: &'a Display,
    pub app: &'a Followed,
    pub hand: &'a Mutex<Option<Hand>>,
    pub window: Xid,
    pub stop: &'a Stop,
}

impl Job<'_> {
    pub fn perform(&self, gesture: &Gesture) -> Outcome<Delivery> {
        let link = &self.display.link;
        let points = match gesture {
            Gesture::Click { at, .. } | Gesture::Hover { at } | Gesture::Scroll { at, .. } => {
                std::slice::from_ref(at)
            }
            Gesture::Drag { path } => path,
            Gesture::Key { .. } | Gesture::Type { .. } | Gesture::Paste { .. } => &[],
        };
        let (image, screen) = (link.geometry(self.window)?.image, link.rect_of(link.root)?);
        let spots: Vec<ScreenPoint> = points.iter().map(|&point| image.to_screen(point)).collect();
        if !spots.iter().all(|&spot| screen.contains(spot)) {
            return Ok(Delivery::Declined("that part of the window is off the screen".into()));
        }
        match gesture {
            Gesture::Click { button, count, modifiers, hold, may_repeat, .. } => {
                if *may_repeat {
                    self.app.last_press.lock().take();
                }
                self.click(spots[0], *button, *count, modifiers, *hold)
            }
            Gesture::Hover { .. } => self.hover(spots[0]),
            Gesture::Scroll { dx, dy, .. } => self.scroll(spots[0], *dx, *dy),
            Gesture::Drag { .. } => self.drag(&spots),
            Gesture::Key { chord, hold } => self.press(chord, *hold),
            Gesture::Type { text } => self.type_text(text),
            Gesture::Paste { text } => self.paste(text),
        }?;
        Ok(Delivery::Sent)
    }

    /// Sends a batch of events to the window, which is made the active one first.
    pub fn with_hand<T>(&self, work: impl FnOnce(&mut Hand) -> Outcome<T>) -> Outcome<T> {
        let Display { link, ledger, .. } = self.display;
        if !link.is_viewable(self.window)? {
            return Err(Fault::window_gone());
        }
        self.finally(|hand| {
            if hand.seat.is_persons() && link.active_pid()? != Some(self.app.pid) {
                let cause = "Another app came to the front.";
                return Err(Fault::new(ErrorKind::Failed, cause, "Read the app, then try again."));
            }
            hand.engage(link, ledger, self.window)?;
            work(hand)
        })
    }

    /// Sends events that finish what was begun, even if the window has gone.
    pub fn finally<T>(&self, work: impl FnOnce(&mut Hand) -> Outcome<T>) -> Outcome<T> {
        let mut hand = self.hand.lock();
        let hand = hand.as_mut().ok_or_else(Fault::window_gone)?;
        hand.time = hand.seat.link.now()?;
        let outcome = work(hand);
        hand.seat.link.now()?;
        outcome
    }

    pub fn await_app(&self) -> Outcome {
        /// For an app that can't say when it has read its events.
        const GUESS: Duration = Duration::from_millis(20);
        let answered = self.display.pings.ping(&self.display.link, self.window, self.stop)?;
        Ok(self.stop.sleep(if answered { Duration::ZERO } else { GUESS })?)
    }

    /// A browser answers a ping before its page has seen the input.
    pub fn await_idle(&self) -> Outcome {
        const AT_MOST: Duration = Duration::from_millis(500);
        self.await_app()?;
        let start = Instant::now();
        while is_running(self.app.pid) && start.elapsed() < AT_MOST {
            self.stop.sleep(Duration::from_millis(1))?;
        }
        Ok(())
    }
}
