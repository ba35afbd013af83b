//! The routes. Once one may have delivered, no other is tried, so nothing happens twice.

use glovebox_protocol::{Acted, Chord, Error, ErrorKind, Key, Modifier, NamedKey, Result, Route};
use glovebox_tree::Point;

use crate::driver::CallContext;
use crate::readiness::LiveElement;
use crate::{Delivery, ElementOp, Gesture, Reach, Stop, Window};

/// `Err` says why nothing was sent.
pub type Attempt = Result<Acted, String>;

pub fn acted(route: Route) -> Acted {
    Acted { route, note: None, secret: false, point: None }
}

/// Two steps of one action, reported as the more intrusive.
pub fn both(first: Acted, second: Acted) -> Acted {
    Acted {
        route: first.route.max(second.route),
        note: first.note.or(second.note),
        secret: first.secret || second.secret,
        point: second.point.or(first.point),
    }
}

pub fn key(modifiers: &[Modifier], key: Key) -> Gesture {
    Gesture::Key { chord: Chord { modifiers: modifiers.to_vec(), key }, hold: Default::default() }
}

pub fn named(name: NamedKey) -> Gesture {
    key(&[], Key::Named(name))
}

impl CallContext<'_> {
    pub(super) fn perform(&self, live: &LiveElement, op: &ElementOp) -> Result<Attempt> {
        self.stop.check()?;
        self.check_host_asks_nothing()?;
        self.windows.engage(live.window.id)?;
        let delivery = self.sending(|| self.elements.perform(live.node.id, op))?;
        Ok(attempt(delivery, Route::Accessibility, None))
    }

    /// `reason` says why the background won't do.
    pub(super) fn perform_in_foreground(
        &self,
        live: &LiveElement,
        op: &ElementOp,
        reason: &str,
    ) -> Result<Attempt> {
        let perform = || self.elements.perform(live.node.id, op);
        self.in_foreground(reason, || {
            let delivery =
                self.sending(|| self.windows.while_in_front(live.window.id, self.stop, &perform))?;
            Ok(attempt(delivery, Route::Foreground, None))
        })
    }

    pub(super) fn send_in_background(&self, window: &Window, gesture: &Gesture) -> Result<Attempt> {
        self.deliver(window, gesture, Reach::Background, self.stop)
    }

    /// `reason` says why the background won't do.
    pub(super) fn send_in_foreground(
        &self,
        window: &Window,
        gesture: &Gesture,
        reason: &str,
    ) -> Result<Acted> {
        let deliver = |stop: &Stop| self.deliver(window, gesture, Reach::Foreground, stop);
        self.in_foreground(reason, || self.yielding_to_person(gesture, deliver))?.map_err(
            |reason| {
                Error::new(
                    ErrorKind::Failed,
                    format!("No input can reach {:?}: {reason}.", self.process.identity.name),
                    "`glovebox doctor` shows which routes work here.",
                )
            },
        )
    }

    pub(super) fn send(&self, window: &Window, gesture: &Gesture) -> Result<Acted> {
        self.send_in_background(window, gesture)?
            .or_else(|reason| self.send_in_foreground(window, gesture, &reason))
    }

    fn deliver(
        &self,
        window: &Window,
        gesture: &Gesture,
        reach: Reach,
        stop: &Stop,
    ) -> Result<Attempt> {
        self.stop.check()?;
        self.check_host_asks_nothing()?;
        let point = match gesture {
            Gesture::Click { at, .. } | Gesture::Hover { at } | Gesture::Scroll { at, .. } => {
                Some(*at)
            }
            Gesture::Drag { path } => path.last().copied(),
            Gesture::Key { .. } | Gesture::Type { .. } | Gesture::Paste { .. } => None,
        };
        point.into_iter().for_each(|at| self.windows.show_cursor(window.id, at));
        let delivery = self.sending(|| self.windows.send(window.id, gesture, reach, stop))?;
        Ok(attempt(
            delivery,
            if reach == Reach::Background { Route::Background } else { Route::Foreground },
            point,
        ))
    }

    fn sending(&self, send: impl FnOnce() -> Result<Delivery>) -> Result<Delivery> {
        let delivery = self.changes.acting(send);
        if !matches!(delivery, Ok(Delivery::Declined(_))) {
            self.progress.note_sent();
        }
        delivery
    }
}

fn attempt(delivery: Delivery, route: Route, point: Option<Point>) -> Attempt {
    match delivery {
        Delivery::Sent => Ok(Acted { point, ..acted(route) }),
        Delivery::Declined(reason) => Err(reason),
    }
}
