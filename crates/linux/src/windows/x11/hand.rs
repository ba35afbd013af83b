//! A seat at work in one app.
//!
//! An app that listens to XInput 2 gets the seat's real events. One that reads only core events
//! can't hear them, and is sent copies.

use std::time::Instant;

use x11rb::connection::RequestConnection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _};
use x11rb::protocol::xkb::{self, ConnectionExt as _, Group};
use x11rb::protocol::xproto::{
    self, ButtonPressEvent, ConnectionExt as _, KeyButMask, Keycode, ModMask, NotifyDetail,
    Timestamp,
};

use super::focus::focus_event;
use super::holes::set_holes;
use super::janitor::Ledger;
use super::keymap::{Layout, copy_keymap};
use super::link::{Fault, Link, Outcome, Xid, unless_gone};
use super::seat::{PERSON_POINTER, Seat};
use crate::windows::ScreenPoint;

pub struct Hand {
    pub seat: Seat,
    /// The top-level window that the app takes to be active.
    pub window: Option<Xid>,
    /// Whether the app's own grabs and pointer queries go to this seat.
    pub lent: bool,
    /// Whether real events reach the app, once that is known.
    pub hears_keys: Option<bool>,
    pub hears_pointer: Option<bool>,
    /// Where the pointer has holes to stand in, and until when.
    pub resting: Option<(Vec<ScreenPoint>, Instant)>,
    /// Where the pointer is, unless it is parked.
    pub at: Option<ScreenPoint>,
    /// The server's time at the start of this batch of events.
    pub time: Timestamp,
    /// The modifiers and buttons that the next event carries.
    pub state: u16,
}

impl Hand {
    pub fn new(seat: Seat) -> Hand {
        let hears = seat.is_persons().then_some(true);
        let (hears_keys, hears_pointer) = (hears, hears);
        let (window, resting, at) = (None, None, None);
        Hand {
            seat,
            window,
            at,
            lent: false,
            hears_keys,
            hears_pointer,
            resting,
            time: 0,
            state: 0,
        }
    }

    /// Makes `window` the app's active one, as far as this seat goes.
    pub fn engage(&mut self, person: &Link, ledger: &Ledger, window: Xid) -> Outcome {
        if !self.seat.is_persons() {
            if !self.lent {
                copy_keymap(person, &mut self.seat, window)?;
                self.seat.link.xinput_xi_set_client_pointer(window, self.seat.pointer)?.check()?;
                self.lent = true;
            }
            if self.window != Some(window) || !self.has_focus_in(window)? {
                self.focus(person, ledger, window)?;
            }
            if self.hears_pointer.is_none() {
                self.try_pointer(ledger, window)?;
            }
        }
        self.window = Some(window);
        self.time = self.seat.link.now()?;
        Ok(())
    }

    /// The app may have moved it to a menu.
    fn has_focus_in(&self, window: Xid) -> Outcome<bool> {
        let link = &self.seat.link;
        let focus = link.get_input_focus()?.reply()?.focus;
        let in_popup = || {
            Ok::<_, Fault>(
                focus > 1
                    && link.pid_of(focus)? == link.pid_of(window)?
                    && link
                        .get_window_attributes(link.frame_of(focus)?)?
                        .reply()?
                        .override_redirect,
            )
        };
        Ok(link.has_focus(window)? || unless_gone(in_popup())? == Some(true))
    }

    pub fn focus(&mut self, person: &Link, ledger: &Ledger, window: Xid) -> Outcome {
        let seat = &self.seat;
        if self.hears_keys.is_none() {
            // Shift goes down before the app has the focus, so the app sees only a release.
            let shift = Layout::read(person, ledger)?.find(xkeysym::Keysym::Shift_L);
            let shift = shift.map_or(8, |stroke| stroke.code);
            seat.focus_berth()?;
            seat.fake(xproto::KEY_PRESS_EVENT, shift)?;
            seat.focus_quietly(window)?;
            let (device, kind) = (seat.keyboard, xinput::DEVICE_KEY_RELEASE_EVENT);
            let release = || seat.fake(xproto::KEY_RELEASE_EVENT, shift);
            self.hears_keys = Some(is_heard(&seat.link, window, device, kind, release)?);
        } else {
            if seat.link.has_focus(window)? {
                // Only a change is reported.
                seat.focus_berth()?;
            }
            seat.focus_quietly(window)?;
        }
        if let Some(previous) = self.window.filter(|&previous| previous != window) {
            self.announce(xproto::FOCUS_OUT_EVENT, previous)?;
        }
        self.window = Some(window);
        self.announce(xproto::FOCUS_IN_EVENT, window)
    }

    /// Some toolkits don't count a focus change that came with a grab.
    pub fn announce(&self, response_type: u8, event: Xid) -> Outcome {
        self.seat.link.tell(event, focus_event(response_type, event, NotifyDetail::NONLINEAR))
    }

    /// Passes over a corner of the window to learn whether the app hears the pointer.
    fn try_pointer(&mut self, ledger: &Ledger, window: Xid) -> Outcome {
        let (seat, link) = (&self.seat, &self.seat.link);
        let (image, screen) = (link.geometry(window)?.image, link.rect_of(link.root)?);
        let spot =
            ScreenPoint { x: (image.x + image.width).min(screen.width) - 1, y: image.y.max(0) };
        if !image.contains(spot) || !screen.contains(spot) || seat.is_grabbed(seat.pointer)? {
            return Ok(());
        }
        self.hears_pointer = Some(link.exclusively(|| {
            set_holes(link, ledger, seat.pointer, &[(spot, link.frame_of(window)?)])?;
            let kind = xinput::DEVICE_MOTION_NOTIFY_EVENT;
            let heard = is_heard(link, window, seat.pointer, kind, || seat.move_to(spot));
            seat.park()?;
            set_holes(link, ledger, seat.pointer, &[])?;
            heard
        })?);
        Ok(())
    }

    /// Takes the pointer away and closes its holes.
    pub fn rest(&mut self, ledger: &Ledger) -> Outcome {
        if self.resting.take().is_none() {
            return Ok(());
        }
        self.at = None;
        let seat = &self.seat;
        seat.link.exclusively(|| {
            seat.park()?;
            set_holes(&seat.link, ledger, seat.pointer, &[])
        })
    }

    /// Points the app's grabs back at the person's seat.
    pub fn take_back(&mut self, person: &Link, window: Xid) -> Outcome {
        if std::mem::take(&mut self.lent) {
            let returned = self.seat.link.xinput_xi_set_client_pointer(window, PERSON_POINTER)?;
            unless_gone(returned.check().map_err(Into::into))?;
            // If the layout has changed meanwhile, this makes the app read it again.
            copy_keymap(person, &mut self.seat, window)?;
        }
        Ok(())
    }

    /// Leaves the app altogether.
    pub fn withdraw(&mut self, person: &Link, ledger: &Ledger) -> Outcome {
        self.rest(ledger)?;
        let Some(window) = self.window.take() else { return Ok(()) };
        self.take_back(person, window)?;
        self.seat.unfocus()?;
        if person.active_window()? != Some(window) {
            self.announce(xproto::FOCUS_OUT_EVENT, window)?;
        }
        self.seat.link.now().map(drop)
    }

    /// Sets the modifiers of the events that follow, whatever keys are down.
    pub fn set_modifiers(&mut self, modifiers: u16) -> Outcome {
        let modifiers = modifiers & 0xff;
        self.state = self.state & !0xff | modifiers;
        let (all, none) = (ModMask::from(0xff_u16), ModMask::default());
        let (device, locks) = (xkb::ID::USE_CORE_KBD.into(), modifiers.into());
        self.seat.link.xkb_latch_lock_state(device, all, locks, true, Group::M1, none, false, 0)?;
        Ok(())
    }

    pub fn key(&self, kind: u8, code: Keycode) -> Outcome {
        match self.window {
            Some(window) if self.hears_keys == Some(false) => self.send_copy(
                kind,
                code,
                window,
                ScreenPoint { x: 0, y: 0 },
                ScreenPoint { x: 0, y: 0 },
            ),
            _ => self.seat.fake(kind, code),
        }
    }

    /// Key, button and motion events have one layout. `origin` is that of `window`.
    pub fn send_copy(
        &self,
        kind: u8,
        detail: u8,
        window: Xid,
        origin: ScreenPoint,
        at: ScreenPoint,
    ) -> Outcome {
        let event = ButtonPressEvent {
            response_type: kind,
            detail,
            sequence: 0,
            time: self.time,
            root: self.seat.link.root,
            event: window,
            child: x11rb::NONE,
            root_x: at.x as i16,
            root_y: at.y as i16,
            event_x: (at.x - origin.x) as i16,
            event_y: (at.y - origin.y) as i16,
            state: KeyButMask::from(self.state),
            same_screen: true,
        };
        self.seat.link.tell(window, event)
    }
}

/// Whether the window's owner takes the event that `cause` makes. The server offers an event to
/// XInput 1 listeners only if no XInput 2 listener took it.
fn is_heard(
    link: &Link,
    window: Xid,
    device: u16,
    kind: u8,
    cause: impl FnOnce() -> Outcome,
) -> Outcome<bool> {
    const NO_EXTENSION_EVENT: u32 = 9;
    let extension = link.extension_information(xinput::X11_EXTENSION_NAME)?;
    let kind = extension.map_or(0, |extension| extension.first_event) + kind;
    let class = |kind: u32| [u32::from(device) << 8 | kind];
    link.xinput_select_extension_event(window, &class(kind.into()))?;
    cause()?;
    link.xinput_select_extension_event(window, &class(NO_EXTENSION_EVENT))?;
    let (_, events) = link.catch_up()?;
    Ok(!events.iter().any(|event| {
        matches!(event, Event::XinputDeviceKeyRelease(_) | Event::XinputDeviceMotionNotify(_))
    }))
}
