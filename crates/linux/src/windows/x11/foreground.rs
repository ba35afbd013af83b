//! The last route: bring the window to the front, use the person's devices, and put all back.

use std::time::{Duration, Instant};

use glovebox_backend::{Delivery, Gesture, Stop};
use glovebox_protocol::{ErrorKind, Key, NamedKey, Pid};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt as _, ModMask};

use super::display::Display;
use super::focus::FROM_PAGER;
use super::guard::AFTER_ACTION;
use super::hand::Hand;
use super::job::Job;
use super::link::{Fault, Link, Outcome, Xid, unless_gone};
use super::seat::Seat;
use crate::windows::ScreenPoint;

const MANAGER_PATIENCE: Duration = Duration::from_secs(3);
const LOOK_AGAIN: Duration = Duration::from_millis(2);

impl Display {
    fn invite(&self, pid: Option<Pid>) -> Outcome {
        let mut guard = self.guard.lock();
        guard.invited = pid;
        self.renew(&mut guard)
    }

    pub(super) fn bring_to_front(&self, window: Xid, stop: &Stop) -> Outcome {
        let link = &self.link;
        let pid = link.pid_of(window)?;
        self.invite(pid)?;
        // The window manager gives the focus to a modal dialog in its owner's place.
        let before = link.active_window()?;
        let there = || {
            let Some(active) = link.active_window()? else { return Ok(false) };
            let stands_in = Some(active) != before || link.describe(active)?.modal;
            let right = active == window || (stands_in && link.pid_of(active)? == pid);
            Ok(right
                && self.guard.lock().front == Some((active, pid))
                && link.is_viewable(window)?)
        };
        let request = [FROM_PAGER, link.now()?, 0, 0, 0];
        let outcome = link
            .ask_manager(window, link.atoms._NET_ACTIVE_WINDOW, request)
            .and_then(|()| await_manager("bring the window to the front", stop, there));
        self.invite(None)?;
        outcome
    }
}

impl Job<'_> {
    pub fn in_foreground(&self, gesture: &Gesture) -> Outcome<Delivery> {
        let (display, link) = (self.display, &self.display.link);
        let _front = self.stop.lock(&display.front)?;
        let seat = Seat::of_person()?;
        if seat.is_grabbed(seat.keyboard)? && link.popups_of(self.app.pid)?.is_empty() {
            return Ok(Delivery::Declined("another app has grabbed the keyboard".into()));
        }
        let previous = link.active_window()?;
        if let Some(hand) = &mut *self.app.hand.lock() {
            hand.withdraw(link, &display.ledger)?;
        }

        let was_hidden = !link.is_viewable(self.window)?;
        let outcome = display.bring_to_front(self.window, self.stop).and_then(|()| {
            link.repeat_focus()?;
            if was_hidden {
                self.await_landing()?;
            }
            self.move_on_screen()?;
            self.await_app()?;
            self.with_persons_seat(seat, gesture)
        });
        // If the person has gone elsewhere meanwhile, that is where they want to be.
        let still_ours = link.active_pid()?.is_none_or(|pid| pid == self.app.pid);
        if let Some(previous) = previous.filter(|_| still_ours)
            && link.pid_of(previous)? != Some(self.app.pid)
        {
            unless_gone(display.bring_to_front(previous, &Stop::default()))?;
            display.protect_from(self.app.pid, AFTER_ACTION)?;
        }
        outcome
    }

    /// A window manager may move a window that it restores across the screen.
    fn await_landing(&self) -> Outcome {
        const STILL: Duration = Duration::from_millis(100);
        let place = || Ok::<_, Fault>(self.display.link.geometry(self.window)?.outer);
        await_manager("restore the window", self.stop, || {
            let before = place()?;
            self.stop.sleep(STILL)?;
            Ok(place()? == before)
        })
    }

    fn move_on_screen(&self) -> Outcome {
        let link = &self.display.link;
        let (outer, screen) = (link.geometry(self.window)?.outer, link.rect_of(link.root)?);
        let x = outer.x.min(screen.width - outer.width).max(0);
        let y = outer.y.min(screen.height - outer.height).max(0);
        if (x, y) != (outer.x, outer.y) {
            link.configure_window(self.window, &ConfigureWindowAux::new().x(x).y(y))?;
            // A manager that keeps it where it is leaves the gesture to be declined.
            let moved = || Ok(link.geometry(self.window)?.outer != outer);
            await_manager("move the window", self.stop, moved).ok();
        }
        Ok(())
    }

    fn with_persons_seat(&self, seat: Seat, gesture: &Gesture) -> Outcome<Delivery> {
        let Display { link, ledger, guard, .. } = self.display;
        let pointer = link.query_pointer(link.root)?.reply()?;
        let locks = Locks::read(link)?;
        ledger.write(|left| left.in_foreground = Some(locks))?;
        let own_keys = may_hold_escape(gesture).then_some(link.now()?);
        if let Some(start) = own_keys {
            guard.lock().own_keys = Some((start, u32::MAX));
        }

        let hand = Mutex::new(Some(Hand::new(seat)));
        let job = Job { hand: &hand, ..*self };
        let outcome = job.perform(gesture);
        if let Some(start) = own_keys {
            let end = link.now()?;
            guard.lock().own_keys = Some((start, end));
        }
        // The app must see the events before it sees the focus go.
        let read = job.await_app();
        job.finally(|hand| {
            hand.rest(ledger)?;
            hand.seat
                .move_to(ScreenPoint { x: pointer.root_x.into(), y: pointer.root_y.into() })?;
            locks.restore(&hand.seat.link)
        })?;
        ledger.write(|left| left.in_foreground = None)?;
        outcome.and_then(|delivery| read.map(|()| delivery))
    }
}

/// The person's Escape must still stop a long text, drag or key press that holds none itself.
fn may_hold_escape(gesture: &Gesture) -> bool {
    match gesture {
        Gesture::Key { chord, .. } => chord.key == Key::Named(NamedKey::Escape),
        Gesture::Type { text } => text.contains('\x1b'),
        _ => false,
    }
}

/// Caps Lock and its like, and the layout in use. The route sets its modifiers by locking them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Locks {
    modifiers: u16,
    group: u8,
}

impl Locks {
    fn read(link: &Link) -> Outcome<Locks> {
        let state = link.xkb_get_state(xkb::ID::USE_CORE_KBD.into())?.reply()?;
        Ok(Locks { modifiers: state.locked_mods.into(), group: state.locked_group.into() })
    }

    pub fn restore(self, link: &Link) -> Outcome {
        let (device, all) = (xkb::ID::USE_CORE_KBD.into(), ModMask::from(0xff_u16));
        let (locks, group) = (self.modifiers.into(), self.group.into());
        link.xkb_latch_lock_state(device, all, locks, true, group, ModMask::default(), false, 0)?;
        Ok(())
    }
}

fn await_manager(task: &str, stop: &Stop, done: impl Fn() -> Outcome<bool>) -> Outcome {
    let deadline = Instant::now() + MANAGER_PATIENCE;
    while !done()? {
        if Instant::now() > deadline {
            let cause = format!("The window manager didn't {task}.");
            return Err(Fault::new(ErrorKind::Failed, cause, "Run `glovebox doctor`."));
        }
        stop.sleep(LOOK_AGAIN)?;
    }
    Ok(())
}
