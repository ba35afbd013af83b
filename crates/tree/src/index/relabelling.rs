//! Tells when a control has come to stand for another item, in rows that have no role to say so.
//!
//! One of several "Delete" buttons is known by the text beside it, and one of several named
//! buttons by its name. An app that fills such rows anew keeps their nodes.

use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::view::{Form, Nodes, Pos, View};
use crate::{NodeId, Role, States, is_list_marker};

/// How many nodes of a row are searched for its texts.
const MOST_PARTS: usize = 64;
/// The most siblings that make one row, where rows have no container.
const WIDEST_FLAT_ROW: usize = 16;

/// What each control of a window was last known by.
#[derive(Default)]
pub(crate) struct LabelHistory(FxHashMap<NodeId, Identity>);

struct Identity {
    /// A hash of its role and name.
    name: u64,
    /// For one of several with that name: its row, and a hash of the text that set that apart.
    label: Option<(RowBounds, u64)>,
    has_namesakes: bool,
}

/// A node, and how many of its siblings on each side belong to its row.
#[derive(Clone, Copy)]
struct RowBounds {
    top: NodeId,
    before: usize,
    after: usize,
}

impl LabelHistory {
    /// Whether other controls of its role have the same name.
    pub fn has_namesakes(&self, id: NodeId) -> bool {
        self.0.get(&id).is_some_and(|it| it.has_namesakes)
    }

    /// Takes in the new view. Gives the controls that now stand for another item than before.
    pub fn relabelled(&mut self, view: &View, nodes: &Nodes) -> FxHashSet<NodeId> {
        let siblings = Siblings::of(view);
        let now = identities(view, &siblings);
        let gave_up_name = |(id, old): &(&NodeId, &Identity)| {
            !old.has_namesakes
                && now.get(id).map_or(!nodes.contains_key(id), |new| new.name != old.name)
        };
        let vacated: FxHashSet<_> =
            self.0.iter().filter(gave_up_name).map(|it| it.1.name).collect();
        let is_relabelled = |id: &&NodeId| {
            let Some((old, new)) = self.0.get(id).zip(now.get(id)) else { return false };
            let lost_label = old.label.is_some_and(|(row, label)| {
                let span = siblings.span(view, row);
                span.is_none_or(|span| texts(view, span).all(|text| hash(text) != label))
            });
            lost_label || (old.name != new.name && vacated.contains(&new.name))
        };
        let relabelled = now.keys().filter(is_relabelled).copied().collect();
        self.0.retain(|id, _| nodes.contains_key(id));
        self.0.extend(now);
        relabelled
    }
}

fn hash(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}

fn is_control(view: &View, pos: Pos) -> bool {
    use Role::*;
    let node = view.node(pos);
    let is_operable = node.role.is_checkable()
        || node.role.takes_text()
        || matches!(node.role, Button | Link | Slider)
        || (node.role.is_passive() && node.states.contains(States::CLICKABLE));
    // `recycling` judges the rows that have a role.
    is_operable && view.is_shown(pos) && view.items[pos].entry.is_none()
}

fn identities(view: &View, siblings: &Siblings) -> FxHashMap<NodeId, Identity> {
    let mut by_name = FxHashMap::<u64, Vec<Pos>>::default();
    for pos in (1..view.items.len()).filter(|&pos| is_control(view, pos)) {
        let name = FxBuildHasher.hash_one((view.node(pos).role, view.name(pos)));
        by_name.entry(name).or_default().push(pos);
    }
    let mut identities = FxHashMap::default();
    for (name, controls) in by_name {
        let has_namesakes = controls.len() > 1;
        let labels = if has_namesakes { labels(view, siblings, &controls) } else { vec![None] };
        for (pos, label) in controls.into_iter().zip(labels) {
            identities.insert(view.node(pos).id, Identity { name, label, has_namesakes });
        }
    }
    identities
}

/// For each of these namesakes, the first text of its row that none of the others' rows has.
fn labels(view: &View, siblings: &Siblings, controls: &[Pos]) -> Vec<Option<(RowBounds, u64)>> {
    let tops: Vec<Pos> = (0..controls.len()).map(|at| own_container(view, controls, at)).collect();
    let mut rows = Vec::new();
    for run in tops.chunk_by(|&a, &b| view.items[a].parent == view.items[b].parent) {
        let (before, after) = siblings.flat_row(view, run).unwrap_or_default();
        rows.extend(run.iter().map(|&top| RowBounds { top: view.node(top).id, before, after }));
    }
    let texts_of = |row| siblings.span(view, row).into_iter().flat_map(|span| texts(view, span));
    let mut counts = FxHashMap::<&str, usize>::default();
    rows.iter().flat_map(|&row| texts_of(row)).for_each(|it| *counts.entry(it).or_default() += 1);
    let label = |&row: &RowBounds| {
        let own = || texts_of(row).filter(|text| counts[text] == 1);
        // A short number is more often a count, which the control itself may change.
        let is_id = |text: &&str| text.len() > 2 && !text.contains(['.', ',', ':']);
        let text = own().find(|it| it.contains(char::is_alphabetic)).or_else(|| own().find(is_id));
        Some((row, hash(text?)))
    };
    rows.iter().map(label).collect()
}

/// The outermost node that holds this control and none of its namesakes.
fn own_container(view: &View, controls: &[Pos], at: usize) -> Pos {
    let neighbours = [at.checked_sub(1), Some(at + 1)].map(|at| controls.get(at?));
    let mut top = controls[at];
    loop {
        let parent = view.items[top].parent;
        let holds = |other: &&Pos| (parent..view.items[parent].end).contains(other);
        if parent == 0 || neighbours.iter().flatten().any(holds) {
            return top;
        }
        top = parent;
    }
}

/// What a row says, apart from its controls' names and what can be typed in.
fn texts(view: &View, span: Range<Pos>) -> impl Iterator<Item = &str> {
    let says = |&pos: &Pos| {
        let role = view.node(pos).role;
        (role.is_passive() || role == Role::Link) && view.items[pos].form == Form::Shown
    };
    let texts = span.take(MOST_PARTS).filter(says).map(|pos| view.name(pos));
    texts.filter(|text| !text.is_empty() && !is_list_marker(text))
}

/// Each node's sibling before it. The one after it starts at its end.
struct Siblings(Vec<Option<Pos>>);

impl Siblings {
    fn of(view: &View) -> Siblings {
        let mut previous = vec![None; view.items.len()];
        for pos in 1..view.items.len() {
            Siblings::after(view, pos).take(1).for_each(|next| previous[next] = Some(pos));
        }
        Siblings(previous)
    }

    /// The nearest first.
    fn before(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        std::iter::successors(self.0[pos], |&it| self.0[it])
    }

    fn after(view: &View, pos: Pos) -> impl Iterator<Item = Pos> {
        let end = view.items[view.items[pos].parent].end;
        let next = move |&it: &Pos| Some(view.items[it].end).filter(|&next| next < end);
        std::iter::successors(next(&pos), next)
    }

    fn span(&self, view: &View, row: RowBounds) -> Option<Range<Pos>> {
        let top = view.position(row.top)?;
        let first = self.before(top).take(row.before).last().unwrap_or(top);
        let last = Siblings::after(view, top).take(row.after).last().unwrap_or(top);
        Some(first..view.items[last].end)
    }

    /// In a grid, the cells of all rows are siblings. Gives how many lie before and after each of
    /// these in its row, going by which of those between the first two also precede the first, or
    /// follow the last.
    fn flat_row(&self, view: &View, tops: &[Pos]) -> Option<(usize, usize)> {
        let (&[first, second, ..], Some(&last)) = (tops, tops.last()) else { return None };
        if texts(view, first..view.items[first].end).next().is_some() {
            return None;
        }
        let between = Siblings::after(view, first).take_while(|&it| it != second);
        let between: Vec<_> = between.take(WIDEST_FLAT_ROW).collect();
        let is_alike = |&(&a, b): &(&Pos, Pos)| view.node(a).role == view.node(b).role;
        let leading = between.iter().rev().zip(self.before(first)).take_while(is_alike).count();
        let trailing = between.iter().zip(Siblings::after(view, last)).take_while(is_alike).count();
        // A check box comes before its text, and a button or a field after it.
        Some(match view.node(first).role.is_checkable() {
            true => (between.len() - trailing, trailing),
            false => (leading, between.len() - leading),
        })
    }
}
