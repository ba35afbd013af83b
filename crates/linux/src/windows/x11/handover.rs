//! Making way for the person when they come to an app that is being driven.

use std::time::Instant;

use glovebox_backend::PersonEvent;
use x11rb::protocol::xinput::{FocusInEvent, NotifyDetail, NotifyMode, RawKeyPressEvent};
use x11rb::protocol::xproto::ConnectionExt as _;
use xkeysym::Keysym;

use super::display::Display;
use super::guard::Arrival;
use super::link::{Outcome, Xid};
use super::seat::PERSON_KEYBOARD;
use crate::windows::ScreenPoint;

/// A hole closes when the person's pointer comes this near, so that no click of theirs falls in.
const NEAR: i32 = 4;

impl Display {
    pub(super) fn on_active_window(&self) -> Outcome {
        let front = self.guard.lock().front;
        // With none active, the window manager may have seen the focus of another seat go.
        match self.link.active_window()? {
            Some(window) => self.on_arrival(window, false),
            None => match front {
                Some((front, _)) if self.link.has_focus(front)? => self.link.remind_manager(front),
                _ => Ok(()),
            },
        }
    }

    /// An app that asks for the focus in another window is about to move the seat's focus there.
    /// A window manager that saw it leave the old one would pick a window anew, and drop the
    /// person's keys meanwhile.
    pub(super) fn step_aside(&self, asking: Xid) -> Outcome {
        let pid = self.link.pid_of(asking)?;
        for app in self.followed_as(pid).filter(|_| !self.private) {
            if let Some(hand) = &*app.hand.lock()
                && hand.window.is_some_and(|window| window != asking)
            {
                hand.seat.focus_berth()?;
            }
        }
        Ok(())
    }

    pub(super) fn on_focus_in(&self, event: &FocusInEvent) -> Outcome {
        let window = event.event;
        let trapped = event.mode == NotifyMode::GRAB && self.guard.lock().has_trap(window);
        let arrive = || match self.link.has_focus(window)? {
            true => self.on_arrival(window, trapped),
            false => Ok(()),
        };
        if trapped {
            let arrived = arrive();
            // A refusal has let them flow, and the trap may have sprung again since.
            if arrived.is_err() || self.guard.lock().front.is_none_or(|(front, _)| front == window)
            {
                self.events.let_keys_flow(PERSON_KEYBOARD)?;
            }
            arrived
        } else if is_real(event) && self.link.toplevels()?.contains(&window) {
            arrive()
        } else {
            Ok(())
        }
    }

    /// An app that loses one focus thinks that it has none.
    pub(super) fn on_focus_out(&self, event: &FocusInEvent) -> Outcome {
        if is_real(event)
            && !self.link.has_focus(event.event)?
            && let Some(app) = self.owner_of(event.event)
            && let Some(hand) = &mut *app.hand.lock()
            && hand.window.is_some()
        {
            hand.focus(&self.link, &self.ledger, event.event)?;
            hand.seat.link.now()?;
        }
        Ok(())
    }

    /// `unseen` says that a trap hid the change from the window manager.
    fn on_arrival(&self, window: Xid, mut unseen: bool) -> Outcome {
        self.on_toplevels()?;
        let before = self.guard.lock().front;
        match self.judge_arrival(window)? {
            Arrival::Refused => return Ok(()),
            Arrival::Switched(pid) => self.report(PersonEvent::SwitchedTo(pid)),
            Arrival::Stays => {}
        }
        if let Some(app) = self.owner_of(window)
            && before.is_none_or(|(before, _)| before != window)
        {
            app.make_active(window);
            let from_outside = before.is_some_and(|(_, pid)| pid != Some(app.pid));
            if let Some(hand) = &mut *app.hand.lock()
                && (from_outside || hand.window != Some(window))
            {
                // The server tells nobody of a second focus on a window.
                unseen |= hand.window == Some(window);
                hand.withdraw(&self.link, &self.ledger)?;
            }
        }
        if unseen { self.link.repeat_focus() } else { Ok(()) }
    }

    pub(super) fn on_key(&self, key: &RawKeyPressEvent) -> Outcome {
        if self.guard.lock().own_keys.is_some_and(|(from, to)| (from..=to).contains(&key.time)) {
            return Ok(());
        }
        let symbols = self.link.get_keyboard_mapping(key.detail as u8, 1)?.reply()?.keysyms;
        if symbols.first() == Some(&Keysym::Escape.raw()) {
            self.report(PersonEvent::Escape);
        }
        self.return_grabs()
    }

    pub(super) fn on_click(&self) -> Outcome {
        self.guard.lock().clicked = Some(Instant::now());
        self.return_grabs()
    }

    /// A menu that the person opens in the front app must grab their own devices.
    fn return_grabs(&self) -> Outcome {
        let front = self.guard.lock().front_pid();
        for app in self.followed_as(front) {
            if let Some(hand) = &mut *app.hand.lock()
                && let Some(window) = hand.window
            {
                hand.take_back(&self.link, window)?;
            }
        }
        Ok(())
    }

    pub(super) fn on_motion(&self) -> Outcome {
        if self.ledger.read(|left| left.pierced.is_empty()) {
            return Ok(());
        }
        let pointer = self.link.query_pointer(self.link.root)?.reply()?;
        let person = ScreenPoint { x: pointer.root_x.into(), y: pointer.root_y.into() };
        self.rest_hands(|spots, _| spots.iter().any(|spot| spot.distance(person) <= NEAR))
    }

    /// Takes away each pointer that is between gestures and `due`, given where it has been and
    /// whether its time is up.
    pub(super) fn rest_hands(&self, due: impl Fn(&[ScreenPoint], bool) -> bool) -> Outcome {
        for app in self.followed() {
            if let Some(_idle) = app.turn.try_lock()
                && let Some(hand) = &mut *app.hand.lock()
                && let Some((spots, until)) = &hand.resting
            {
                // Leaving a menu would close its submenu.
                let over = *until < Instant::now() && self.link.popups_of(app.pid)?.is_empty();
                if due(spots, over) {
                    hand.rest(&self.ledger)?;
                }
            }
        }
        Ok(())
    }
}

/// Not the side effect of a grab, of a pointer, or of a move inside the window.
fn is_real(event: &FocusInEvent) -> bool {
    matches!(event.mode, NotifyMode::NORMAL | NotifyMode::WHILE_GRABBED)
        && !matches!(event.detail, NotifyDetail::POINTER | NotifyDetail::INFERIOR)
}
