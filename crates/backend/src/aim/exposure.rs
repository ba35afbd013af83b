//! The Exposed check: finding a point at which the pointer reaches an element, and nothing else.

use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, FRAME, Result};
use glovebox_tree::{Node, Point, Rect, Role, States};

use super::hit_test::{Hit, HitTester};
use super::obstacle::Obstacle;
use super::placement::{Aim, Placement};
use super::readiness::check_same_item;
use super::styled::is_styled_away;
use crate::live::{LiveElement, is_control};
use crate::{ElementOp, HitTest};

/// How long a cover may take to fade or slide away.
const COVER_LEAVES: Duration = Duration::from_secs(1);

/// Where in a box the pointer is tried first, in sixteenths.
const LIKELY_POINTS: [(i32, i32); 7] =
    [(8, 8), (4, 8), (12, 8), (2, 2), (14, 14), (14, 2), (2, 14)];
/// The rows and columns of those that are tried next, for an element of an odd shape.
const GRID: [i32; 4] = [1, 6, 10, 15];

/// The most parts of an element that the pointer is kept off.
const MOST_AVOIDED: usize = 200;

impl Aim<'_> {
    /// Brings the element into view, and gives a point of it that nothing covers. Parts of it for
    /// which `avoid` holds are used only if it has no others.
    pub fn exposed_point(&self, live: &LiveElement, avoid: fn(&Node) -> bool) -> Result<Point> {
        self.exposed_point_from(live, self.reveal(live)?, avoid)
    }

    /// The same, for an element that has been placed.
    pub fn exposed_point_from(
        &self,
        live: &LiveElement,
        place: Option<Placement>,
        avoid: fn(&Node) -> bool,
    ) -> Result<Point> {
        self.expose(live, place, avoid)?.or_else(|obstacle| Err(self.refusal(live, obstacle)?))
    }

    /// An element that the app has made anew meanwhile has no place any more.
    fn refusal(&self, live: &LiveElement, obstacle: Obstacle) -> Result<Error> {
        if matches!(obstacle, Obstacle::OpenMenu) && self.does_menu_close(live)? {
            // Its item may have opened a dialog, so the action starts over.
            self.sender.has_waited.set(true);
        }
        let is_gone = !live.node.states.contains(States::OCR)
            && !self.trees.settled(&live.window)?.holds(live.node.id);
        Ok(match is_gone {
            true => live.error(ErrorKind::Stale, "is gone", "Read the app again."),
            false => obstacle.error(live),
        })
    }

    /// An app may close a menu well after its first sign of the click on an item.
    fn does_menu_close(&self, live: &LiveElement) -> Result<bool> {
        let age = self.progress.since(self.changes.last_activity().acted);
        let wait = self.progress.wait("a menu to close", COVER_LEAVES.saturating_sub(age));
        let is_closed = || Ok(self.trees.refresh(&live.window)?.open_menus().next().is_none());
        wait.every(2 * FRAME).until(is_closed)
    }

    /// Scrolls nothing and waits for nothing.
    pub fn exposed_point_now(&self, live: &LiveElement) -> Result<Point> {
        let found = self.free_point(live, self.placement(live)?, is_control, usize::MAX)?;
        found.map_err(|obstacle| obstacle.error(live))
    }

    /// For an action that needs no pointer. It too must be one that a person could take.
    pub fn check_exposed(&self, live: &LiveElement) -> Result<()> {
        let place = if live.force { None } else { self.placement(live)? };
        let is_placeless = place.is_none() && !live.node.states.contains(States::OFFSCREEN);
        if live.force || is_placeless || place.is_some_and(|place| is_styled_away(live, place)) {
            return Ok(());
        }
        if self.has_no_size(live, place)? {
            return Ok(());
        }
        match self.expose(live, self.reveal_from(live, place)?, |_| false)? {
            // A list of completions may be open below the field that was set before.
            Ok(_) | Err(Obstacle::OpenMenu) => Ok(()),
            Err(obstacle) => Err(self.refusal(live, obstacle)?),
        }
    }

    fn expose(
        &self,
        live: &LiveElement,
        mut place: Option<Placement>,
        avoid: fn(&Node) -> bool,
    ) -> Result<Result<Point, Obstacle>> {
        let wait = self.progress.wait("a clear aim", COVER_LEAVES).every(2 * FRAME);
        let (mut has_scrolled, mut has_raised, mut is_first) = (false, false, true);
        let lags = self.sources.traits_at(live.node.id).hit_test == HitTest::Exact;
        loop {
            // A page's hit tests are slow, and scrolling is the likelier cure.
            let is_hasty = std::mem::take(&mut is_first) && lags;
            let most = if is_hasty { 3 } else { usize::MAX };
            let (found, before) = (self.free_point(live, place, avoid, most)?, place);
            match &found {
                Err(Obstacle::OutOfView | Obstacle::OpenMenu) => return Ok(found),
                Ok(_) if !lags => return Ok(found),
                // A page tells where things have moved to with its answer to a hit test.
                Ok(_) => {
                    place = self.placement(live)?;
                    if place == before || wait.is_over() {
                        return Ok(found);
                    }
                }
                // Taking the focus brings its window to the front.
                Err(Obstacle::Window(_)) if !has_raised => {
                    has_raised = true;
                    let mut path =
                        [&live.node].into_iter().chain(live.tree.ancestors(live.node.id));
                    if let Some(part) = path.find(|it| it.states.contains(States::FOCUSABLE)) {
                        self.sender.perform(&live.sibling(part), &ElementOp::Focus)?.ok();
                        self.waiter.settle()?;
                    }
                }
                Err(obstacle)
                    if !has_scrolled && self.may_scroll_clear(live, obstacle, place)? =>
                {
                    has_scrolled = true;
                    if self.sender.perform(live, &ElementOp::ScrollToMiddle)?.is_ok() {
                        self.waiter.settle()?;
                        check_same_item(self.sources, live)?;
                        self.changes.note_layout_change();
                        place = self.still_place(live, self.placement(live)?, true)?;
                    }
                }
                Err(_) if is_hasty || wait.pause()? => place = self.placement(live)?,
                Err(_) => return Ok(found),
            }
        }
    }

    /// A bar that is fixed to an edge lets go of what is scrolled to the middle. A veil doesn't.
    fn may_scroll_clear(
        &self,
        live: &LiveElement,
        obstacle: &Obstacle,
        place: Option<Placement>,
    ) -> Result<bool> {
        let Some(Placement { view, .. }) = place else { return Ok(false) };
        let Obstacle::Cover(cover) = obstacle else { return Ok(true) };
        let cover = self.sources.frames(live.window.id, &[cover.id])?[0];
        let middles = [view.center(), live.window.bounds().center()];
        Ok(cover.is_none_or(|cover| !middles.into_iter().all(|it| cover.contains(it))))
    }

    fn free_point(
        &self,
        live: &LiveElement,
        place: Option<Placement>,
        avoid: fn(&Node) -> bool,
        most_points: usize,
    ) -> Result<Result<Point, Obstacle>> {
        let LiveElement { tree, node, .. } = live;
        let Some(seen) = place.and_then(Placement::visible) else {
            return Ok(Err(Obstacle::OutOfView));
        };
        let mut path = [node].into_iter().chain(tree.ancestors(node.id));
        let in_menu = path.any(|it| matches!(it.role, Role::Menu | Role::MenuBar | Role::ComboBox));
        if !in_menu && tree.open_menus().next().is_some() {
            return Ok(Err(Obstacle::OpenMenu));
        }
        if live.force {
            return Ok(Ok(seen.center()));
        }
        let tester = HitTester::new(self.sources, self.windows, self.trees, live)?;
        let (mut obstacle, mut unsure) = (None, None);
        for (tried, at) in self.points_to_try(live, seen, avoid)?.into_iter().enumerate() {
            if tried >= most_points && unsure.is_none() {
                break;
            }
            if tried >= LIKELY_POINTS.len() && unsure.is_some() {
                break;
            }
            match tester.at(at)? {
                Hit::Target => return Ok(Ok(at)),
                // A click on a text, or on the gaps in a box, is meant for what holds it too.
                Hit::Ancestor(_)
                    if !is_control(node)
                        && !node.states.contains(States::CLICKABLE)
                        && !tester.is_sure() =>
                {
                    unsure = unsure.or(Some(at));
                }
                Hit::Ancestor(_) => obstacle = obstacle.or(Some(Obstacle::Unreached)),
                Hit::CutOff => {}
                Hit::Behind(window) => obstacle = Some(Obstacle::Window(window)),
                Hit::Cover(_)
                    if matches!(obstacle, Some(Obstacle::Cover(_) | Obstacle::Window(_))) => {}
                Hit::Cover(cover) => obstacle = Some(Obstacle::Cover(cover)),
            }
        }
        Ok(unsure.ok_or(obstacle.unwrap_or(Obstacle::OutOfView)))
    }

    fn points_to_try(
        &self,
        live: &LiveElement,
        seen: Rect,
        avoid: fn(&Node) -> bool,
    ) -> Result<Vec<Point>> {
        let parts = live.tree.shown_from(live.node.id).skip(1);
        let avoided = parts.filter(|part| avoid(part) && !part.states.contains(States::OFFSCREEN));
        let avoided: Vec<_> = avoided.map(|part| part.id).take(MOST_AVOIDED).collect();
        let avoided = self.sources.frames(live.window.id, &avoided)?;
        let grid = GRID.into_iter().flat_map(|y| GRID.map(|x| (x, y)));
        let point =
            |(x, y)| Point { x: seen.x + seen.width * x / 16, y: seen.y + seen.height * y / 16 };
        let mut points: Vec<_> = LIKELY_POINTS.into_iter().chain(grid).map(point).collect();
        // The grid's outer points may lie on a border, so they stay last.
        points[..LIKELY_POINTS.len()]
            .sort_by_key(|&at| avoided.iter().flatten().any(|part| part.contains(at)));
        Ok(points)
    }
}
