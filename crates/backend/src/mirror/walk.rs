//! Walking a tree one level at a time, so that each level is one bulk read.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Instant;

use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Role, States};

use super::Tree;
use super::change_log::Dirty;
use crate::{Elements, Stop};

/// What lies past these is counted as unread on its parent.
const MOST_NODES: usize = 200_000;
const MOST_LEVELS: usize = 256;

/// The most nodes of one read, so that a stop is noticed.
const CHUNK: usize = 1000;
/// The same under a deadline, where a node may take a tenth of a second.
const TIMED_CHUNK: usize = 32;
/// With `in_view_first`, a tree with more nodes than this is read only as far as it is in view.
const MOST_READ_WHOLE: usize = 3000;

/// Nodes as the app gave them.
pub type Raw = HashMap<NodeId, Arc<Node>>;

pub struct Walk<'a> {
    pub elements: &'a dyn Elements,
    pub stop: &'a Stop,
    /// Whether a node's children are read.
    pub enters: fn(&Node) -> bool,
    pub in_view_first: bool,
    /// What the app may have changed without a report is left for the next walk.
    pub only_reported: bool,
}

/// A closed menu is most of a typical app's tree, and no read shows it.
pub fn shows_children(node: &Node) -> bool {
    !node.states.contains(States::HIDDEN)
        && (node.role != Role::Menu || node.states.contains(States::EXPANDED))
}

impl<'a> Walk<'a> {
    pub fn new(elements: &'a dyn Elements, stop: &'a Stop) -> Walk<'a> {
        Walk { elements, stop, enters: shows_children, in_view_first: false, only_reported: false }
    }

    /// The tree of the first root, with the other roots below it. `None` if that root is gone. Nodes
    /// of `held` that aren't dirty are taken as they are.
    pub fn run(&self, roots: &[NodeId], held: &Raw, dirty: &Dirty) -> Result<Option<(Tree, Raw)>> {
        self.run_until(None, roots, held, dirty)
    }

    /// What isn't read by the deadline is left out, and its parent is marked `UNFINISHED`.
    pub fn run_until(
        &self,
        deadline: Option<Instant>,
        roots: &[NodeId],
        held: &Raw,
        dirty: &Dirty,
    ) -> Result<Option<(Tree, Raw)>> {
        let Some((&root, extra_roots)) = roots.split_first() else { return Ok(None) };
        let mut found = Found { deadline, ..Found::default() };
        found.claimed.insert(root);
        self.descend(root, held, dirty, &mut found)?;
        // After the first, since a popup may also be found in its proper place.
        let mut detached = Vec::new();
        for &extra in extra_roots {
            if found.claimed.insert(extra) {
                detached.push(extra);
                self.descend(extra, held, dirty, &mut found)?;
            }
        }
        if !found.raw.contains_key(&root) {
            return Ok(None);
        }
        found.children.entry(root).or_default().0.extend(detached);
        let (mut nodes, mut pending) = (Vec::with_capacity(found.raw.len()), vec![root]);
        while let Some(id) = pending.pop() {
            let node = found.linked(&found.raw[&id]);
            pending.extend(&node.children);
            nodes.push(node);
        }
        Ok(Some((Tree::new(root, nodes), found.raw)))
    }

    fn descend(&self, top: NodeId, held: &Raw, dirty: &Dirty, found: &mut Found) -> Result<()> {
        let mut level = vec![(top, dirty.everything)];
        for depth in 1..=MOST_LEVELS {
            level.iter_mut().for_each(|(id, outdated)| *outdated |= dirty.subtrees.contains(id));
            let mut wanted = Vec::new();
            for &(id, outdated) in &level {
                match held.get(&id).filter(|_| !outdated && !dirty.nodes.contains(&id)) {
                    Some(node) => drop(found.raw.insert(id, Arc::clone(node))),
                    None => wanted.push(id),
                }
            }
            if self.in_view_first && found.claimed.len() > MOST_READ_WHOLE {
                found.only_in_view = true;
                wanted = self.in_view(wanted, found)?;
            }
            for ids in wanted.chunks(if found.deadline.is_some() { TIMED_CHUNK } else { CHUNK }) {
                self.stop.check()?;
                if depth > 1 && found.deadline.is_some_and(|deadline| Instant::now() > deadline) {
                    found.too_late.extend(ids);
                    continue;
                }
                for node in self.elements.read(ids)?.into_iter().flatten() {
                    let same = held.get(&node.id).filter(|was| ***was == node).cloned();
                    found.raw.insert(node.id, same.unwrap_or_else(|| Arc::new(node)));
                }
            }
            let mut next = Vec::new();
            for (id, outdated) in level {
                let Some(node) = found
                    .raw
                    .get(&id)
                    .filter(|node| !node.children.is_empty() && (self.enters)(node))
                    .filter(|_| !found.is_left_out(id))
                else {
                    continue;
                };
                let room = if depth == MOST_LEVELS {
                    0
                } else {
                    MOST_NODES.saturating_sub(found.claimed.len())
                };
                // An app may list a node twice, or below itself.
                let own: Vec<_> = node
                    .children
                    .iter()
                    .take(room)
                    .copied()
                    .filter(|&child| found.claimed.insert(child))
                    .collect();
                next.extend(own.iter().map(|&child| (child, outdated)));
                found.children.insert(id, (own, node.children.len().saturating_sub(room) as u64));
            }
            if next.is_empty() {
                break;
            }
            level = next;
        }
        Ok(())
    }

    /// The others are left for the next walk.
    fn in_view(&self, ids: Vec<NodeId>, found: &mut Found) -> Result<Vec<NodeId>> {
        for ids in ids.chunks(CHUNK) {
            self.stop.check()?;
            found.too_late.extend(self.elements.out_of_view(ids)?);
        }
        Ok(ids.into_iter().filter(|id| !found.too_late.contains(id)).collect())
    }
}

#[derive(Default)]
struct Found {
    raw: Raw,
    claimed: HashSet<NodeId>,
    deadline: Option<Instant>,
    too_late: HashSet<NodeId>,
    only_in_view: bool,
    /// With the count of those past a limit.
    children: HashMap<NodeId, (Vec<NodeId>, u64)>,
}

impl Found {
    fn is_left_out(&self, id: NodeId) -> bool {
        self.too_late.contains(&id)
            || (self.only_in_view
                && self.raw.get(&id).is_some_and(|node| node.states.contains(States::OFFSCREEN)))
    }

    /// The node with only those children that the tree has.
    fn linked(&self, node: &Arc<Node>) -> Arc<Node> {
        let (claimed, cut) =
            self.children.get(&node.id).map_or((&[][..], 0), |(own, cut)| (own, *cut));
        let children = claimed
            .iter()
            .filter(|&&child| self.raw.contains_key(&child) && !self.is_left_out(child));
        if children.clone().eq(&node.children) {
            return Arc::clone(node);
        }
        let late = claimed.iter().filter(|&&child| self.is_left_out(child)).count() as u64;
        let unread_children = node.unread_children.saturating_add(cut + late);
        let states = if late > 0 { node.states | States::UNFINISHED } else { node.states };
        Arc::new(Node {
            children: children.copied().collect(),
            unread_children,
            states,
            ..Node::clone(node)
        })
    }
}
