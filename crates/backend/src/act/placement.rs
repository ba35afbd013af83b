//! Where a target is in its window, and scrolling it into view.

use std::time::{Duration, Instant};

use glovebox_protocol::{Error, ErrorKind, Result, Target};
use glovebox_tree::{Point, Rect, Role, States};

use super::TAKES_EFFECT;
use crate::driver::CallContext;
use crate::readiness::{LiveElement, check_unblocked};
use crate::{ElementOp, Seen, Window};

/// Two looks this far apart see two frames of an animation.
const FRAME: Duration = Duration::from_millis(20);
/// How long an animation that moves elements may last.
const ANIMATION: Duration = Duration::from_millis(400);

pub enum PointerTarget {
    Element(LiveElement),
    Point(Window, Point),
}

impl PointerTarget {
    pub fn window(&self) -> &Window {
        match self {
            PointerTarget::Element(live) => &live.window,
            PointerTarget::Point(window, _) => window,
        }
    }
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

pub fn image(window: &Window) -> Rect {
    Rect { x: 0, y: 0, width: window.width as i32, height: window.height as i32 }
}

impl CallContext<'_> {
    pub(super) fn pointer_target(
        &self,
        action: &str,
        target: &Target,
        seen: &Seen,
    ) -> Result<PointerTarget> {
        Ok(self.pointer_targets(action, std::slice::from_ref(target), seen)?.remove(0))
    }

    /// The windows are listed once, since a drag may have a thousand points.
    pub(super) fn pointer_targets(
        &self,
        action: &str,
        all: &[Target],
        seen: &Seen,
    ) -> Result<Vec<PointerTarget>> {
        let has_points = all.iter().any(|target| matches!(target, Target::Point(_)));
        let open = if has_points { self.open_windows()? } else { Vec::new() };
        let pointed = |target: &Target| match target {
            Target::Element(element) => {
                self.ready(action, element, seen).map(PointerTarget::Element)
            }
            Target::Point(point) => self.point_target(&open, *point),
        };
        all.iter().map(pointed).collect()
    }

    fn point_target(&self, open: &[Window], point: Point) -> Result<PointerTarget> {
        let window = self.window_among(open)?;
        let label = format!("[{}, {}]", point.x, point.y);
        check_unblocked(open, &window, &label)?;
        if !image(&window).contains(point) && !self.windows.on_popup(window.id, point) {
            let cause = format!(
                "{label} is outside the window, whose image is {}x{}.",
                window.width, window.height
            );
            return Err(Error::new(
                ErrorKind::Invalid,
                cause,
                "Give pixels of that image, or an element.",
            ));
        }
        Ok(PointerTarget::Point(window, point))
    }

    /// `None` if the app gives it no position.
    pub(super) fn placement(&self, live: &LiveElement) -> Result<Option<Placement>> {
        let window = live.window.id;
        if live.node.states.contains(States::OCR) {
            let frame = self.mirrors()?.of(window).words.frame(live.node.id);
            return Ok(frame.map(|frame| Placement { frame, view: image(&live.window) }));
        }
        let inside_popup = live
            .tree
            .ancestors(live.node.id)
            .take_while(|above| !matches!(above.role, Role::Menu | Role::ComboBox));
        let clips = inside_popup.filter(|above| {
            matches!(above.role, Role::ScrollArea | Role::Document | Role::Table | Role::Tree)
        });
        let ids: Vec<_> = [live.node.id].into_iter().chain(clips.map(|clip| clip.id)).collect();
        let frames = self.elements.frames(window, &ids)?;
        let Some(frame) = frames[0] else { return Ok(None) };
        let on_popup = self.windows.on_popup(window, frame.center());
        let bounds = if on_popup { frame } else { image(&live.window) };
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
    pub(super) fn reveal(&self, live: &LiveElement) -> Result<Option<Placement>> {
        self.reveal_from(live, self.placement(live)?)
    }

    pub(super) fn reveal_from(
        &self,
        live: &LiveElement,
        mut place: Option<Placement>,
    ) -> Result<Option<Placement>> {
        let off = live.node.states.contains(States::OFFSCREEN);
        let scrolled = (off || !place.is_some_and(Placement::is_well_in_view))
            && (self.perform(live, &ElementOp::ScrollIntoView)?.is_ok()
                || self.wheel_into_view(live)?);
        if scrolled {
            self.settle()?;
            self.check_same_item(live)?;
            place = self.read_back(
                || self.placement(live),
                |place| place.is_some_and(|place| place.visible().is_some()),
            )?;
        }
        let deadline = Instant::now() + TAKES_EFFECT;
        let mut looked = Instant::now();
        while place.is_some()
            && (scrolled || self.changes.last_activity().layout_changed.elapsed() < ANIMATION)
        {
            self.stop.sleep(FRAME.saturating_sub(looked.elapsed()))?;
            looked = Instant::now();
            if std::mem::replace(&mut place, self.placement(live)?) == place {
                break;
            }
            if looked > deadline {
                return Err(live.error(
                    ErrorKind::NotReady,
                    "keeps moving",
                    "Wait with app.settle(), then try again.",
                ));
            }
        }
        Ok(place)
    }
}
