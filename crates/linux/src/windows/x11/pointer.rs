//! Clicks, hovers, scrolls and drags.

use std::time::{Duration, Instant};

use glovebox_protocol::{Button, ErrorKind, Modifier};
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt as _, MOTION_NOTIFY_EVENT,
};

use super::hand::Hand;
use super::holes::set_holes;
use super::job::Job;
use super::link::{Fault, Link, Outcome, Xid};
use super::survey::xid;
use crate::windows::ScreenPoint;

/// Toolkits count presses this close in time and place as one double click.
const DOUBLE_CLICK: (Duration, i32) = (Duration::from_millis(510), 16);
/// How long the pointer stays, for an app that asks where it is.
const LINGER: Duration = Duration::from_secs(1);
const HOVER: Duration = Duration::from_secs(60);
const DRAG_STEP: i32 = 12;
const MOST_STEPS_A_LEG: i32 = 8;
const FRAME: Duration = Duration::from_millis(17);
const LEFT: u8 = 1;

impl Job<'_> {
    pub fn click(
        &self,
        at: ScreenPoint,
        button: Button,
        count: u8,
        modifiers: &[Modifier],
        hold: Duration,
    ) -> Outcome {
        let button = match button {
            Button::Left => LEFT,
            Button::Middle => 2,
            Button::Right => 3,
        };
        self.apart_from_last_press(at, button)?;
        self.holding(modifiers, || {
            let target = self.pointing(&[at], LINGER, |hand, target| {
                for _ in 1..count {
                    target.click(hand, button, at)?;
                    // Chromium takes two presses of one millisecond for the same press.
                    let time = hand.seat.link.now()?;
                    hand.time = time;
                    while hand.time == time {
                        hand.time = hand.seat.link.now()?;
                    }
                }
                target.button(hand, BUTTON_PRESS_EVENT, button, at)
            })?;
            let held = self.stop.sleep(hold);
            self.release(target, button, at)?;
            Ok(held?)
        })
    }

    pub fn hover(&self, at: ScreenPoint) -> Outcome {
        self.pointing(&[at], HOVER, |_, _| Ok(())).map(drop)
    }

    pub fn scroll(&self, at: ScreenPoint, dx: i32, dy: i32) -> Outcome {
        const BURST: u32 = 10;
        let notch = (self.app.input_traits)().wheel_notch;
        for (distance, back, forth) in [(dy, 4, 5), (dx, 6, 7)] {
            let button = if distance < 0 { back } else { forth };
            let mut notches = notch.count_for(distance.unsigned_abs());
            while notches > 0 {
                let burst = notches.min(BURST);
                self.pointing(&[at], LINGER, |hand, target| {
                    (0..burst).try_for_each(|_| target.click(hand, button, at))
                })?;
                notches -= burst;
                self.await_app()?;
            }
        }
        Ok(())
    }

    pub fn drag(&self, corners: &[ScreenPoint]) -> Outcome {
        let path = fill_in(corners);
        let Some(mut at) = path.first().copied() else { return Ok(()) };
        self.apart_from_last_press(at, LEFT)?;
        let target = self.pointing(&path, LINGER, |hand, target| {
            target.button(hand, BUTTON_PRESS_EVENT, LEFT, at)
        })?;
        // Toolkits merge the moves that come within one frame.
        let seen = || self.stop.sleep(FRAME).map_err(Fault).and_then(|()| self.await_idle());
        let moved = path[1..].iter().try_for_each(|&next| {
            seen()?;
            at = next;
            self.finally(|hand| target.motion(hand, next))
        });
        let moved = moved.and_then(|()| seen()).and_then(|()| seen());
        self.release(target, LEFT, at)?;
        moved
    }

    fn release(&self, target: Target, button: u8, at: ScreenPoint) -> Outcome {
        *self.app.last_press.lock() = Some((at, button, Instant::now()));
        self.finally(|hand| {
            if let Some((_, until)) = &mut hand.resting {
                *until = Instant::now() + LINGER;
            }
            target.button(hand, BUTTON_RELEASE_EVENT, button, at)
        })
    }

    /// Time is the only thing that ends a run of clicks in every toolkit.
    fn apart_from_last_press(&self, at: ScreenPoint, button: u8) -> Outcome {
        let (time, distance) = DOUBLE_CLICK;
        let last = *self.app.last_press.lock();
        match last {
            Some((spot, same, when)) if same == button && spot.distance(at) <= distance => {
                Ok(self.stop.sleep(time.saturating_sub(when.elapsed()))?)
            }
            _ => Ok(()),
        }
    }

    /// Opens the way to each spot, moves to the first and runs `work`. No window can come between.
    fn pointing(
        &self,
        spots: &[ScreenPoint],
        stay: Duration,
        work: impl FnOnce(&mut Hand, Target) -> Outcome,
    ) -> Outcome<Target> {
        self.stop.check()?;
        self.with_hand(|hand| {
            hand.seat.link.grab_server()?;
            let outcome = self.reach(hand, spots, stay).and_then(|target| {
                work(hand, target)?;
                Ok(target)
            });
            hand.seat.link.ungrab_server()?;
            outcome
        })
    }

    fn reach(&self, hand: &mut Hand, spots: &[ScreenPoint], stay: Duration) -> Outcome<Target> {
        let link = &hand.seat.link;
        let (frame, popups) = (link.frame_of(self.window)?, link.popups_of(self.app.pid)?);
        let layer_at = |spot: ScreenPoint| {
            let popup = popups.iter().rev().find(|popup| popup.image.contains(spot));
            popup.map_or(frame, |popup| xid(popup.id))
        };
        // The hole that the pointer stands in stays, or the window on top would see it come.
        let open = || spots.iter().copied().chain(hand.at);
        let ways: Vec<_> = open().map(|spot| (spot, layer_at(spot))).collect();
        hand.resting = Some((open().collect(), Instant::now() + stay));
        set_holes(link, &self.display.ledger, hand.seat.pointer, &ways)?;

        let mut target = Target::under(link, spots[0])?;
        if link.pid_of(target.window)? != Some(self.app.pid) && ways[0].1 != frame {
            // A tooltip, or a clear part of a popup, lets the pointer through.
            let ways: Vec<_> = open().map(|spot| (spot, frame)).collect();
            set_holes(link, &self.display.ledger, hand.seat.pointer, &ways)?;
            target = Target::under(link, spots[0])?;
        }
        let lineage = link.lineage(target.window)?;
        if !lineage.contains(&self.window) && !popups.iter().any(|it| lineage.contains(&xid(it.id)))
        {
            let cause = "The window takes no clicks at that point, or has just moved.";
            return Err(Fault::new(ErrorKind::NotReady, cause, "Read it again."));
        }
        target.motion(hand, spots[0])?;
        Ok(target)
    }
}

/// The innermost window under a press. It gets the events up to the release.
#[derive(Clone, Copy)]
struct Target {
    window: Xid,
    origin: ScreenPoint,
}

impl Target {
    fn under(link: &Link, at: ScreenPoint) -> Outcome<Target> {
        let mut window = link.root;
        loop {
            let inside = link.translate_coordinates(link.root, window, at.x as i16, at.y as i16)?;
            let inside = inside.reply()?;
            if inside.child == x11rb::NONE {
                let (x, y) = (at.x - i32::from(inside.dst_x), at.y - i32::from(inside.dst_y));
                return Ok(Target { window, origin: ScreenPoint { x, y } });
            }
            window = inside.child;
        }
    }

    fn motion(self, hand: &mut Hand, to: ScreenPoint) -> Outcome {
        hand.at = Some(to);
        hand.seat.move_to(to)?;
        if hand.hears_pointer == Some(false) {
            hand.send_copy(MOTION_NOTIFY_EVENT, 0, self.window, self.origin, to)?;
        }
        Ok(())
    }

    fn button(self, hand: &mut Hand, kind: u8, button: u8, at: ScreenPoint) -> Outcome {
        if hand.hears_pointer == Some(false) {
            hand.send_copy(kind, button, self.window, self.origin, at)?;
        } else {
            hand.seat.fake(kind, button)?;
        }
        let mask = if button <= 5 { 0x80 << button } else { 0 };
        hand.state =
            if kind == BUTTON_PRESS_EVENT { hand.state | mask } else { hand.state & !mask };
        Ok(())
    }

    fn click(self, hand: &mut Hand, button: u8, at: ScreenPoint) -> Outcome {
        self.button(hand, BUTTON_PRESS_EVENT, button, at)?;
        self.button(hand, BUTTON_RELEASE_EVENT, button, at)
    }
}

/// The corners, with points between them.
fn fill_in(corners: &[ScreenPoint]) -> Vec<ScreenPoint> {
    let legs = corners.windows(2).flat_map(|leg| {
        let (from, to) = (leg[0], leg[1]);
        let steps = (from.distance(to) / DRAG_STEP)
            .clamp(if corners.len() == 2 { 3 } else { 1 }, MOST_STEPS_A_LEG);
        (1..=steps).map(move |step| ScreenPoint {
            x: from.x + (to.x - from.x) * step / steps,
            y: from.y + (to.y - from.y) * step / steps,
        })
    });
    corners.first().copied().into_iter().chain(legs).collect()
}
