//! A page's controls that are hidden, and worked through their label or a drawing.

use glovebox_protocol::Result;
use glovebox_tree::{Point, Rect, Role, States};

use super::hit_test::{Hit, HitTester, is_drawing};
use super::obstacle::Obstacle;
use super::placement::{Aim, Placement, is_speck};
use crate::live::LiveElement;
use crate::tree::is_offscreen;
use crate::{ElementOp, HitTest};

/// Pages shrink a control to a pixel, or move it far to the left, and draw their own in its place.
pub fn is_styled_away(live: &LiveElement, Placement { frame, view }: Placement) -> bool {
    let is_left_of_page = frame.right() < view.x && !live.node.name.is_empty();
    live.is_in_document() && (is_speck(frame) || (is_left_of_page && live.node.role.is_checkable()))
}

impl Aim<'_> {
    /// Whether this is a page's check box that a person works through its label or its drawing.
    pub fn is_drawn_by_page(&self, live: &LiveElement, place: Placement) -> Result<bool> {
        if !live.node.role.is_checkable() || !live.is_in_document() {
            return Ok(false);
        }
        let Placement { frame, view } = place;
        let Point { x, y } = frame.center();
        let at = Point { x: x.max(view.x + 1), y };
        let styled_away = is_styled_away(live, place);
        if !view.contains(at) || self.sources.traits_at(live.node.id).hit_test == HitTest::Own {
            return Ok(styled_away);
        }
        Ok(match HitTester::new(self.sources, self.windows, self.trees, live)?.at(at)? {
            Hit::Cover(cover) => {
                let size = self.sources.frames(live.window.id, &[cover.id])?[0].unwrap_or_default();
                if styled_away && size.width * 2 > view.width && size.height * 2 > view.height {
                    return Err(Obstacle::Cover(cover).error(live));
                }
                styled_away || is_drawing(&cover, size)
            }
            Hit::Ancestor(hit) => {
                styled_away || live.tree.ancestors(live.node.id).take(2).any(|it| it.id == hit.id)
            }
            Hit::Target | Hit::CutOff | Hit::Behind(_) => styled_away,
        })
    }

    /// A browser calls a control of no size out of view wherever it is, and gives it no box or the
    /// rest of the box around it. What holds it is scrolled into view.
    pub fn has_no_size(&self, live: &LiveElement, place: Option<Placement>) -> Result<bool> {
        let LiveElement { tree, node, window, .. } = live;
        let is_square = |it: Rect| it.width.abs_diff(it.height) <= 4;
        let may_be_styled = matches!(node.role, Role::CheckBox | Role::RadioButton | Role::Switch)
            && is_offscreen(node)
            && live.is_in_document()
            && place.is_none_or(|it| !is_square(it.frame))
            && !self.sources.traits_at(node.id).is_inside_app;
        let Some(parent) = tree.ancestors(node.id).next().filter(|_| may_be_styled) else {
            return Ok(false);
        };
        if place.and_then(Placement::visible).is_none() {
            self.sender.perform(live, &ElementOp::ScrollIntoView)?.ok();
            self.waiter.settle()?;
        }
        let is_seen = |id| {
            let unseen = States::OFFSCREEN | States::HIDDEN;
            Result::<_>::Ok(
                self.sources.reread(id)?.is_some_and(|it| !it.states.intersects(unseen)),
            )
        };
        let has_box = self.sources.frames(window.id, &[parent.id])?[0].is_some();
        Ok(has_box && !is_seen(node.id)? && is_seen(parent.id)?)
    }
}
