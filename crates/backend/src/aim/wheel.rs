//! Scrolling an element into view with the wheel, where no accessibility call does it.

use glovebox_protocol::Result;
use glovebox_tree::{Point, Rect, Role, States};

use super::placement::{Aim, Placement};
use crate::Gesture;
use crate::live::LiveElement;

const MOST_TURNS: usize = 8;
/// In the pixels that a scroll is asked for in. That is several thousand notches.
const LONGEST_TURN: f64 = 200_000.0;
/// One notch, from which the app's own distance for it is learnt.
const FIRST_TURN: i32 = 60;
/// A scroll bar may take this much of a view.
const EDGE: i32 = 24;

impl Aim<'_> {
    /// Whether anything moved.
    pub fn wheel_into_view(&self, live: &LiveElement) -> Result<bool> {
        let mut moved = false;
        for area in live.tree.ancestors(live.node.id).filter(|it| it.role == Role::ScrollArea) {
            for bar in live
                .tree
                .children(area)
                .filter(|it| it.role == Role::ScrollBar && !it.states.contains(States::HIDDEN))
            {
                // The pointer stays on the bar, since a slider that passed under it would take the wheel.
                if let Some(bar) = self.placement(&live.sibling(bar))?
                    && let Some(at) = bar.visible().map(Rect::center)
                {
                    let vertical = bar.frame.height > bar.frame.width;
                    moved |= self.wheel_to_middle(live, at, bar.view, vertical)?;
                }
            }
        }
        // A table may scroll by itself, and show no bars in the tree.
        let mut above = live.tree.ancestors(live.node.id);
        let table = above.find(|it| matches!(it.role, Role::Table | Role::Tree | Role::List));
        let (Some(table), false) = (table, moved) else { return Ok(moved) };
        let Some(view) = self.reveal(&live.sibling(table))?.and_then(Placement::visible) else {
            return Ok(false);
        };
        for vertical in [true, false] {
            let is_outside = |Placement { frame, .. }| match vertical {
                true => frame.y < view.y + frame.height || frame.bottom() > view.bottom(),
                false => frame.x >= view.right() - EDGE || frame.right() <= view.x + EDGE,
            };
            if self.placement(live)?.is_some_and(is_outside) {
                moved |= self.wheel_to_middle(live, view.center(), view, vertical)?;
            }
        }
        Ok(moved)
    }

    fn wheel_to_middle(
        &self,
        live: &LiveElement,
        at: Point,
        view: Rect,
        vertical: bool,
    ) -> Result<bool> {
        let span = |it: Rect| if vertical { (it.y, it.height) } else { (it.x, it.width) };
        let (start, length) = span(view);
        let beyond_middle = || -> Result<Option<i32>> {
            let frame = self.placement(live)?.map(|place| span(place.frame));
            Ok(frame.map(|(at, size)| at + size / 2 - (start + length / 2)))
        };
        let Some(mut beyond) = beyond_middle()? else { return Ok(false) };
        let (first, mut turn) = (beyond, FIRST_TURN * beyond.signum());
        for _ in 0..MOST_TURNS {
            if beyond.abs() <= length / 4 {
                break;
            }
            let (dx, dy) = if vertical { (0, turn) } else { (turn, 0) };
            self.sender.send(&live.window, &Gesture::Scroll { at, dx, dy })?;
            self.waiter.settle()?;
            // Once it is in view, the bar may be at its end.
            let now = self.waiter.read_back(beyond_middle, |&now| {
                now != Some(beyond) || beyond.abs() < length / 2
            })?;
            let Some(now) = now.filter(|&now| now != beyond) else { break };
            let for_each_pixel = f64::from(turn) / f64::from(beyond - now);
            turn = (f64::from(now) * for_each_pixel).clamp(-LONGEST_TURN, LONGEST_TURN) as i32;
            beyond = now;
        }
        Ok(beyond != first)
    }
}
