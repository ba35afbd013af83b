//! The policy for a toolkit that reports a new name or value exactly, drops other events, and whose
//! platform reports where it has drawn.

use std::collections::HashSet;

use glovebox_protocol::{Result, WindowId};
use glovebox_tree::{Node, NodeId, Rect, Role, States};

use super::branch::Refresh;
use super::changes::Dirty;
use super::interface::Positions;
use super::nodes::RefreshPolicy;
use crate::tree::{Tree, is_offscreen};

/// A smaller tree is walked about as quickly as its boxes are asked for.
const LEAST_NODES: usize = 400;

/// For a border that is drawn around a box.
const MARGIN: i32 = 2;

/// Where a window was drawn on.
pub struct Damage {
    pub areas: Vec<Rect>,
    /// The app has no drawing left to do.
    pub is_complete: bool,
}

pub struct FollowDrawing<'a, D> {
    pub positions: &'a dyn Positions,
    /// Gives that since the last call, if it is known.
    pub take_damage: D,
}

impl<D: Fn(WindowId) -> Result<Option<Damage>>> RefreshPolicy for FollowDrawing<'_, D> {
    fn name(&self) -> &'static str {
        "reading what was drawn on"
    }

    fn catch_up(&self, refresh: &mut Refresh) -> Result<()> {
        let mut dirty = refresh.branch.dirty.clone();
        let Dirty { has_unreported_changes, painted, .. } = dirty;
        let has_same_roots = !dirty.everything && !dirty.windows;
        if refresh.is_for_reports_only() && has_same_roots && dirty.names_nodes() {
            refresh.read(&dirty)?;
            refresh.branch.dirty = Dirty { has_unreported_changes, painted, ..Dirty::default() };
            return Ok(());
        }
        if !has_unreported_changes && !dirty.everything && !refresh.must_follow_drawing() {
            refresh.read_dirty()?;
            refresh.branch.dirty.painted = painted;
            return Ok(());
        }
        let (started, window) = (refresh.now(), refresh.window.id);
        // Taken in any case, so that the next time it is only what is drawn from now on.
        let damage = (self.take_damage)(window)?;
        let is_complete = damage.as_ref().is_some_and(|it| it.is_complete);
        let mut areas = damage.map(|it| it.areas);
        let is_only_drawn = has_same_roots && !has_unreported_changes;
        let is_of_this_request = is_only_drawn && !refresh.is_older_than_request();
        let branch = &mut *refresh.branch;
        // What an action has set moving, such as its button, isn't read twice for one request.
        if is_of_this_request && areas.as_ref().is_none_or(|it| are_within(it, &branch.drawn)) {
            branch.is_redrawn = true;
            branch.drawn.retain(|_| areas.is_some());
            refresh.read_dirty()?;
            refresh.branch.dirty.painted = true;
            return Ok(());
        }
        let before = std::mem::replace(&mut branch.drawn, areas.clone().unwrap_or_default());
        if std::mem::take(&mut branch.is_redrawn) {
            areas = areas.filter(|_| !before.is_empty()).map(|it| [it, before].concat());
        }
        let is_worth_it = is_complete && branch.raw.len() >= LEAST_NODES;
        let Some(areas) = areas.filter(|_| is_only_drawn || (has_same_roots && is_worth_it)) else {
            branch.dirty.everything = true;
            return refresh.read_dirty();
        };
        let tree = &branch.tree;
        let unseen = if has_unreported_changes { out_of_view(tree) } else { HashSet::new() };
        mark_drawn(&areas, &unseen, tree, window, self.positions, &mut dirty)?;
        refresh.read(&dirty)?;
        (refresh.branch.dirty, refresh.branch.walked) = (Dirty::default(), started);
        Ok(())
    }
}

/// The server may cut one area into several strips.
fn are_within(areas: &[Rect], earlier: &[Rect]) -> bool {
    let size = |it: Rect| i64::from(it.width) * i64::from(it.height);
    areas.iter().all(|&area| {
        earlier.iter().filter_map(|it| it.intersection(area)).map(size).sum::<i64>() >= size(area)
    })
}

/// With what holds them. They change without drawing.
fn out_of_view(tree: &Tree) -> HashSet<NodeId> {
    let unseen = tree.nodes().filter(|node| is_offscreen(node));
    unseen.flat_map(|it| [it].into_iter().chain(tree.ancestors(it.id))).map(|it| it.id).collect()
}

/// Those that are `unseen` are always among them.
fn mark_drawn(
    drawn: &[Rect],
    unseen: &HashSet<NodeId>,
    tree: &Tree,
    window: WindowId,
    positions: &dyn Positions,
    dirty: &mut Dirty,
) -> Result<()> {
    let is_drawn_on = |Rect { x, y, width, height }| {
        let around = Rect {
            x: x - MARGIN,
            y: y - MARGIN,
            width: width + 2 * MARGIN,
            height: height + 2 * MARGIN,
        };
        drawn.iter().any(|area| area.intersection(around).is_some())
    };
    let is_drawn_over = |frame| drawn.iter().any(|area| area.intersection(frame) == Some(frame));
    let mut level = vec![tree.root];
    while !level.is_empty() {
        dirty.nodes.extend(&level);
        let children = level.iter().filter_map(|&id| tree.get(id)).flat_map(|it| tree.children(it));
        let (sure, boxed): (Vec<_>, Vec<_>) =
            children.partition(|node| unseen.contains(&node.id) || !is_within_its_box(node));
        let frames = positions.frames(window, &boxed.iter().map(|it| it.id).collect::<Vec<_>>())?;
        let hit = boxed.into_iter().zip(frames).filter(|(_, frame)| frame.is_none_or(is_drawn_on));
        // Asking for a box costs about as much as reading its node.
        let (whole, partly): (Vec<_>, Vec<_>) =
            hit.partition(|(_, frame)| frame.is_some_and(is_drawn_over));
        dirty.subtrees.extend(whole.iter().map(|(node, _)| node.id));
        level = sure.into_iter().chain(partly.into_iter().map(|it| it.0)).map(|it| it.id).collect();
    }
    Ok(())
}

/// A tab's page and a menu's items lie outside it, and a hidden node's box says nothing.
fn is_within_its_box(node: &Node) -> bool {
    !matches!(node.role, Role::Tab | Role::Menu) && !node.states.contains(States::HIDDEN)
}
