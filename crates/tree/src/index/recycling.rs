//! Tells a row that was edited from one that the toolkit has reused for another item.
//!
//! A row's first text is taken as its key, as a file's name or a message's sender is.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::view::{Form, Nodes, Pos, View};
use crate::{NodeId, Role, is_list_marker};

/// What each row and list item of a window last showed.
#[derive(Default)]
pub(crate) struct RowHistory(FxHashMap<NodeId, RowContent>);

struct RowContent {
    /// A hash for each cell or label; 0 for an empty one. What can be typed in isn't part of it.
    texts: Vec<u64>,
    /// A hash of all values in it.
    values: u64,
    row: Option<u64>,
    has_cells: bool,
    list: NodeId,
    list_length: u64,
}

impl RowContent {
    fn key(&self) -> (NodeId, u64) {
        (self.list, self.texts.iter().copied().find(|&text| text != 0).unwrap_or(0))
    }

    fn whole(&self) -> (NodeId, u64) {
        (self.list, FxBuildHasher.hash_one(&self.texts))
    }

    fn add(&mut self, view: &View, pos: Pos) {
        let item = &view.items[pos];
        let is_column = self.has_cells && Some(item.parent) == item.entry;
        let text = match item.node.role {
            _ if view.is_addressed(pos) => view.name(pos),
            _ if item.form != Form::Shown || is_list_marker(view.text(pos)) => "",
            role if role.is_cell() || role.is_passive() => view.text(pos),
            _ => view.name(pos),
        };
        if is_column || (!self.has_cells && !text.is_empty()) {
            self.texts.push(0);
        }
        if let Some(last) = self.texts.last_mut().filter(|_| !text.is_empty()) {
            *last = FxBuildHasher.hash_one((*last, text));
        }
        self.values = FxBuildHasher.hash_one((self.values, view.value(pos)));
    }
}

fn rows_of(view: &View) -> FxHashMap<NodeId, RowContent> {
    let mut rows = FxHashMap::<NodeId, RowContent>::default();
    for (pos, item) in view.items.iter().enumerate() {
        if item.node.role.is_item() {
            let list = view.node(item.parent);
            let has_cells = view.children(pos).any(|child| view.node(child).role.is_cell());
            let mut entry = RowContent {
                texts: Vec::new(),
                values: 0,
                row: item.node.row,
                has_cells,
                list: list.id,
                list_length: list.unread_children.saturating_add(list.children.len() as u64),
            };
            if !has_cells {
                entry.add(view, pos);
            }
            rows.insert(item.node.id, entry);
        } else if let Some(entry) = item.entry.and_then(|at| rows.get_mut(&view.node(at).id)) {
            entry.add(view, pos);
        }
    }
    rows
}

/// How often each key occurs.
fn tally(keys: impl Iterator<Item = (NodeId, u64)>) -> FxHashMap<(NodeId, u64), usize> {
    let mut counts = FxHashMap::default();
    keys.for_each(|key| *counts.entry(key).or_default() += 1);
    counts
}

impl RowHistory {
    /// Takes in the new view. Gives the nodes that now belong to another item than before.
    pub fn recycled(&mut self, view: &View, nodes: &Nodes) -> FxHashSet<NodeId> {
        let now = rows_of(view);
        let changed: Vec<_> = now
            .iter()
            .filter_map(|(&id, new)| Some((id, self.0.get(&id)?, new)))
            .filter(|(_, old, new)| {
                old.texts != new.texts || (old.row != new.row && old.values != new.values)
            })
            .collect();
        let mut pending = if changed.is_empty() { Vec::new() } else { self.judge(&changed, nodes) };
        let mut recycled = FxHashSet::default();
        while let Some(id) = pending.pop() {
            if let Some(node) = nodes.get(&id).filter(|_| recycled.insert(id)) {
                pending.extend(&node.children);
            }
        }
        self.0.retain(|id, _| nodes.contains_key(id));
        self.0.extend(now);
        recycled
    }

    fn judge(&self, changed: &[(NodeId, &RowContent, &RowContent)], nodes: &Nodes) -> Vec<NodeId> {
        let old_keys = tally(self.0.values().map(RowContent::key));
        let vacated = tally(changed.iter().map(|(_, old, _)| old.whole()));
        let rekeyed = changed.iter().filter(|(_, old, new)| old.key() != new.key());
        let rekeyed = tally(rekeyed.map(|(_, _, new)| (new.list, 0)));
        let is_edit = |id: NodeId, old: &RowContent, new: &RowContent| {
            let differing = old.texts.iter().zip(&new.texts).filter(|(a, b)| a != b).count();
            let in_place = differing == 1
                && old.texts.len() == new.texts.len()
                && old.list_length == new.list_length;
            if old.row != new.row {
                false
            } else if old.key() == new.key() {
                old_keys[&old.key()] == 1 || (in_place && !vacated.contains_key(&new.whole()))
            } else {
                let is_table_row = nodes[&id].role == Role::Row && new.texts.len() > 1;
                is_table_row && in_place && rekeyed[&(new.list, 0)] == 1
            }
        };
        changed.iter().filter(|(id, old, new)| !is_edit(*id, old, new)).map(|it| it.0).collect()
    }
}
