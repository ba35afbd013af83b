//! Where a target is in its window, and scrolling it into view.

use std::time::Duration;

use glovebox_protocol::{ErrorKind, FRAME, Progress, Result};
use glovebox_tree::{Rect, Role, States};

use super::readiness::check_same_item;
use crate::deliver::route::Sender;
use crate::live::LiveElement;
use crate::settle::{TAKES_EFFECT, Waiter};
use crate::source::{ChangeLog, Sources};
use crate::trees::Trees;
use crate::{ElementOp, Windows};

/// How long an animation that moves elements may last.
const ANIMATION: Duration = Duration::from_millis(400);

/// Too thin to be seen or clicked, as a page makes a field that is only there for the keys.
pub fn is_speck(frame: Rect) -> bool {
    frame.width.min(frame.height) <= 2
}

#[derive(Clone, Copy, PartialEq)]
pub struct Placement {
    pub frame: Rect,
    /// The box that it scrolls in.
    pub view: Rect,
}

impl Placement {
    pub fn visible(self) -> Option<Rect> {
        self.frame.intersection(self.view)
    }

    /// A sliver at the edge may lie under a border or a scroll bar.
    fn is_well_in_view(self) -> bool {
        let enough = |seen: i32, whole: i32, view: i32| seen * 2 >= whole.min(view).min(64);
        self.visible().is_some_and(|seen| {
            enough(seen.width, self.frame.width, self.view.width)
                && enough(seen.height, self.frame.height, self.view.height)
        })
    }
}

pub struct Aim<'a> {
    pub sources: Sources<'a>,
    pub windows: &'a dyn Windows,
    pub changes: &'a ChangeLog,
    pub progress: &'a Progress,
    pub waiter: &'a Waiter<'a>,
    pub trees: &'a Trees<'a>,
    pub sender: &'a Sender<'a>,
}

impl Aim<'_> {
    /// `None` if the app gives it no position.
    pub fn placement(&self, live: &LiveElement) -> Result<Option<Placement>> {
        let window = live.window.id;
        let inside_popup = live
            .tree
            .ancestors(live.node.id)
            .take_while(|above| !matches!(above.role, Role::Menu | Role::ComboBox));
        let clips = inside_popup.filter(|above| {
            matches!(above.role, Role::ScrollArea | Role::Document | Role::Table | Role::Tree)
        });
        let ids: Vec<_> = [live.node.id].into_iter().chain(clips.map(|clip| clip.id)).collect();
        let frames = self.sources.frames(window, &ids)?;
        let Some(frame) = frames[0] else { return Ok(None) };
        let on_popup = self.windows.on_popup(window, frame.center());
        let bounds = if on_popup { frame } else { live.window.bounds() };
        let view = frames[1..]
            .iter()
            .flatten()
            .fold(bounds, |view, clip| view.intersection(*clip).unwrap_or_default());
        // A popup isn't clipped by the view that it opens from.
        let escapes =
            on_popup && !live.node.states.contains(States::OFFSCREEN) && !live.node.role.is_item();
        Ok(Some(Placement { frame, view: if escapes { frame } else { view } }))
    }

    /// Scrolls it into view if it isn't, and waits until it has stopped moving.
    pub fn reveal(&self, live: &LiveElement) -> Result<Option<Placement>> {
        self.reveal_from(live, self.placement(live)?)
    }

    pub fn reveal_from(
        &self,
        live: &LiveElement,
        mut place: Option<Placement>,
    ) -> Result<Option<Placement>> {
        let off = live.node.states.contains(States::OFFSCREEN);
        let scrolled = (off || !place.is_some_and(Placement::is_well_in_view))
            && (self.sender.perform(live, &ElementOp::ScrollIntoView)?.is_ok()
                || self.wheel_into_view(live)?);
        if scrolled {
            self.waiter.settle()?;
            check_same_item(self.sources, live)?;
            place = self.waiter.read_back(
                || self.placement(live),
                |place| place.is_some_and(|place| place.visible().is_some()),
            )?;
        }
        let is_late = live.is_in_document()
            && self.sources.traits_at(live.node.id).has_late_positions
            && self.progress.since(self.changes.last_activity().changed) < ANIMATION;
        if let Some(seen) = place.and_then(Placement::visible).filter(|_| is_late && !scrolled)
            && self.await_still_pixels(live, seen)?
        {
            self.waiter.settle()?;
            place = self.placement(live)?;
        }
        self.still_place(live, place, scrolled)
    }

    /// Where it is once it has stopped moving.
    pub fn still_place(
        &self,
        live: &LiveElement,
        mut place: Option<Placement>,
        scrolled: bool,
    ) -> Result<Option<Placement>> {
        let may_move = || {
            scrolled || self.progress.since(self.changes.last_activity().layout_changed) < ANIMATION
        };
        if place.is_none() || !may_move() {
            return Ok(place);
        }
        // Two looks a frame apart see two steps of an animation.
        let wait = self.progress.wait("the target to stop", TAKES_EFFECT).every(FRAME);
        while place.is_some() && may_move() {
            if !wait.pause()? {
                let hint = "Wait with app.settle(), then try again.";
                return Err(live.error(ErrorKind::NotReady, "keeps moving", hint));
            }
            if std::mem::replace(&mut place, self.placement(live)?) == place {
                break;
            }
        }
        Ok(place)
    }
}
