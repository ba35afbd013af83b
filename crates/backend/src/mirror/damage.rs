//! Which nodes may have changed, going by where the app has drawn.

use std::collections::HashSet;

use glovebox_protocol::{Result, WindowId};
use glovebox_tree::{Node, Rect, Role, States};

use super::Tree;
use super::change_log::Dirty;
use super::spot_check::is_offscreen;
use crate::Elements;

/// A smaller tree is walked about as quickly as its boxes are asked for.
pub const LEAST_NODES: usize = 400;

/// For a border that is drawn around a box.
const MARGIN: i32 = 2;

/// What is out of view changes without drawing, so it is always among them.
pub fn mark_drawn(
    drawn: &[Rect],
    tree: &Tree,
    window: WindowId,
    elements: &dyn Elements,
    dirty: &mut Dirty,
) -> Result<()> {
    let mut unseen = HashSet::new();
    for node in tree.nodes().filter(|node| is_offscreen(node)) {
        let path = [node].into_iter().chain(tree.ancestors(node.id));
        unseen.extend(path.map(|it| it.id));
    }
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
        let frames = elements.frames(window, &boxed.iter().map(|it| it.id).collect::<Vec<_>>())?;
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
