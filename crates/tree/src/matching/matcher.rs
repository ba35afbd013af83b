//! Pairs the elements of two scenes: the window's items first, then what is in each pair of items.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::layout::{BlockId, Kind, Layout};
use crate::scene::Scene;
use crate::view::{Nodes, Pos, View};

/// One of the two scenes.
pub(super) struct Side<'a> {
    pub view: &'a View,
    pub layout: &'a Layout,
    /// For each block, the innermost item that it is or is in, or 0 for the window.
    scopes: Vec<BlockId>,
    /// For each item, a hash of the looks of what is in it, apart from other items.
    looks: Vec<u64>,
}

impl<'a> Side<'a> {
    pub fn new(view: &'a View, layout: &'a Layout) -> Side<'a> {
        let (mut scopes, mut looks) = (vec![0; layout.blocks.len()], vec![0; layout.blocks.len()]);
        for (id, block) in layout.blocks.iter().enumerate().skip(1) {
            let scope = if block.kind == Kind::Item { id } else { scopes[block.parent] };
            scopes[id] = scope;
            if let Some(pos) = block.element.filter(|_| scope > 0) {
                // A sheet's row is the same row, whichever of its cells are filled.
                looks[scope] = match layout.blocks[scope].element.map(|it| view.node(it).row) {
                    Some(row @ Some(_)) if view.is_addressed(pos) => FxBuildHasher.hash_one(row),
                    _ => FxBuildHasher.hash_one((looks[scope], view.look(pos))),
                };
            }
        }
        Side { view, layout, scopes, looks }
    }

    pub fn scope(&self, pos: Pos) -> BlockId {
        self.scopes[self.layout.home(pos)]
    }

    pub fn look(&self, item: BlockId) -> u64 {
        self.looks[item]
    }

    pub fn item_look(&self, pos: Pos) -> Option<u64> {
        Some(self.scope(pos)).filter(|&it| it > 0).map(|it| self.looks[it])
    }

    /// The items right inside a scope.
    pub fn items(&self, scope: BlockId) -> Vec<BlockId> {
        self.layout.members(scope).filter(|&it| self.scopes[it] == it).collect()
    }

    /// Its own element, and those in it that are in no item of their own.
    pub fn loose(&self, scope: BlockId) -> Vec<Pos> {
        let members = self.layout.members(scope).filter(|&it| self.scopes[it] != it);
        [scope].into_iter().chain(members).filter_map(|it| self.layout.blocks[it].element).collect()
    }
}

pub(super) struct Matcher<'a> {
    pub earlier: &'a Scene,
    pub old: Side<'a>,
    pub new: &'a Side<'a>,
    nodes: &'a Nodes,
    /// For each old position, the new one.
    pub partners: Vec<Option<Pos>>,
    origins: Vec<Option<Pos>>,
    /// Old elements that their node alone must not carry on.
    pub doubted: FxHashSet<Pos>,
    /// The old items that have been paired, each with whether it is on the nodes that it was.
    pub paired_items: FxHashMap<BlockId, bool>,
}

impl<'a> Matcher<'a> {
    pub fn new(earlier: &'a Scene, new: &'a Side<'a>, nodes: &'a Nodes) -> Matcher<'a> {
        let old = Side::new(&earlier.view, &earlier.layout);
        let [partners, origins] = [&old, new].map(|it| vec![None; it.view.items.len()]);
        let (doubted, paired_items) = Default::default();
        Matcher { earlier, old, new, nodes, partners, origins, doubted, paired_items }
    }

    /// For each new position, the old one that is the same element.
    pub fn origins(mut self) -> Vec<Option<Pos>> {
        if self.partners.is_empty() || self.origins.is_empty() {
            return self.origins;
        }
        self.pair(0, 0);
        let mut scopes = vec![(0, 0)];
        while let Some((old, new)) = scopes.pop() {
            let loose = self.align_loose(old, new);
            scopes.extend(self.pair_items(old, new, &loose));
            self.pair_loose(&loose);
        }
        self.pair_the_rest_by_node();
        self.origins
    }

    pub fn pair(&mut self, old: Pos, new: Pos) {
        if self.partners[old].is_none() && self.origins[new].is_none() {
            (self.partners[old], self.origins[new]) = (Some(new), Some(old));
        }
    }

    /// Where an old element's node is now.
    pub fn same_node(&self, old: Pos) -> Option<Pos> {
        self.new.view.position(self.old.view.node(old).id)
    }

    /// A hidden element may come back, so none that looks like it is taken for it.
    pub fn is_hidden(&self, old: Pos) -> bool {
        self.same_node(old).is_none() && self.nodes.contains_key(&self.old.view.node(old).id)
    }

    pub fn was_hidden(&self, new: Pos) -> bool {
        self.earlier.identities.hidden.contains_key(&self.new.view.node(new).id)
    }

    /// These have changed their name or their box, or are not shown by themselves.
    fn pair_the_rest_by_node(&mut self) {
        let layout = self.old.layout;
        let mut is_lost = vec![false; layout.blocks.len()];
        for (id, block) in layout.blocks.iter().enumerate().skip(1) {
            is_lost[id] = match self.paired_items.get(&id) {
                Some(&is_on_same_nodes) => !is_on_same_nodes,
                None if block.kind == Kind::Item => is_lost[block.parent] || !self.is_intact(id),
                None => is_lost[block.parent],
            };
        }
        for old in 0..self.partners.len() {
            let is_sure = !is_lost[layout.home(old)] && !self.doubted.contains(&old);
            if let Some(new) = self.same_node(old).filter(|_| is_sure) {
                self.pair(old, new);
            }
        }
    }

    /// An item with no role may stop being one, as the last of its list, and be itself all the same.
    fn is_intact(&self, item: BlockId) -> bool {
        let (old, new) = (self.old.view, self.new.view);
        let mut texts = self.old.loose(item).into_iter().filter(|&it| old.is_plain(it)).peekable();
        let is_kept = |pos| {
            self.same_node(pos).is_some_and(|now| {
                old.look(pos) == new.look(now)
                    && self.new.item_look(now) != Some(self.old.look(item))
            })
        };
        self.old.layout.blocks[item].element.is_none_or(|it| !old.node(it).role.is_item())
            && texts.peek().is_some()
            && texts.all(is_kept)
    }
}

/// For each key, how often it occurs and where it does first.
pub(super) fn tally<K: Hash + Eq>(
    keys: impl IntoIterator<Item = K>,
) -> FxHashMap<K, (usize, usize)> {
    let mut counts = FxHashMap::<K, (usize, usize)>::default();
    keys.into_iter().enumerate().for_each(|(at, key)| counts.entry(key).or_insert((0, at)).0 += 1);
    counts
}
