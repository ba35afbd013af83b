//! Keeping up with an app that reports only some of its changes, without walking all of its tree.
//!
//! Each check reads what is in view, and the next few nodes of the rest in turn. A change that shows
//! the app to have left out more calls for a whole walk.

use std::collections::HashSet;

use glovebox_tree::{Node, NodeId, States};

use super::Tree;
use super::change_log::Dirty;
use super::walk::Raw;

/// How many nodes that are out of view one check reads.
const OUT_OF_VIEW: usize = 100;

/// The most nodes at the edges of what is in view that are asked whether anything has scrolled.
const MOST_EDGES: usize = 48;

pub fn is_offscreen(node: &Node) -> bool {
    node.states.contains(States::OFFSCREEN)
}

/// Neighbours of which one is in view and the other isn't.
pub fn edges_of_view(tree: &Tree) -> Vec<NodeId> {
    let mut edges = Vec::new();
    for parent in tree.nodes().filter(|node| node.children.len() > 1 && !is_offscreen(node)) {
        let shown: Vec<_> =
            tree.children(parent).filter(|node| !node.states.contains(States::HIDDEN)).collect();
        let pairs = shown.windows(2).filter(|pair| is_offscreen(pair[0]) != is_offscreen(pair[1]));
        edges.extend(pairs.flatten().map(|node| node.id));
    }
    edges.sort();
    edges.iter().copied().step_by(edges.len().div_ceil(MOST_EDGES).max(1)).collect()
}

pub struct SpotCheck {
    /// Those to read that the app didn't name.
    pub nodes: HashSet<NodeId>,
    covers_all: bool,
    app_was_silent: bool,
}

impl SpotCheck {
    /// `turn` is the last node out of view that was checked, and moves on.
    pub fn plan(tree: &Tree, reported: &Dirty, turn: &mut NodeId) -> SpotCheck {
        let is_watched = |node: &Node| !is_offscreen(node) || node.states.contains(States::FOCUSED);
        let (watched, rest): (Vec<_>, Vec<_>) = tree.nodes().partition(|node| is_watched(node));
        let mut rest: Vec<_> = rest.into_iter().map(|node| node.id).collect();
        let covers_all = rest.len() <= OUT_OF_VIEW;
        rest.sort_by_key(|id| (*id <= *turn, *id));
        rest.truncate(OUT_OF_VIEW);
        *turn = rest.last().copied().unwrap_or_default();

        let is_reported = |id: &NodeId| {
            reported.nodes.contains(id)
                || reported.subtrees.contains(id)
                || tree.ancestors(*id).any(|above| reported.subtrees.contains(&above.id))
        };
        let all = watched.iter().map(|node| node.id).chain(rest).chain(edges_of_view(tree));
        let nodes = all.filter(|id| !is_reported(id)).collect();
        SpotCheck {
            nodes,
            covers_all,
            app_was_silent: !reported.names_nodes() && !reported.windows,
        }
    }

    /// Whether the nodes that it didn't read may have changed too: something scrolled, something
    /// changed out of view, or the app has stopped reporting, as a covered browser window may.
    pub fn calls_for_walk(&self, before: &Raw, after: &Raw) -> bool {
        let pairs = self.nodes.iter().filter_map(|id| before.get(id).zip(after.get(id)));
        !self.covers_all
            && pairs
                .filter(|(was, now)| was != now)
                .any(|(was, now)| self.app_was_silent || is_offscreen(was) || is_offscreen(now))
    }
}
