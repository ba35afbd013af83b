//! Pairs the items of two scopes: rows, list items and cards.
//!
//! An item's key is its first text that none of the others has, as a file's name or a mail's subject
//! is. Twins are items that look just alike.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::loose::Loose;
use super::matcher::{Matcher, Side, tally};
use crate::align::align;
use crate::layout::BlockId;
use crate::view::Pos;
use crate::{NodeId, Role, States, is_list_marker};

struct Item<'a> {
    block: BlockId,
    /// Those that are in no item of their own.
    elements: Vec<Pos>,
    /// What it says, with the names of its buttons last.
    texts: Vec<&'a str>,
    key: Option<&'a str>,
    look: u64,
    /// A hash of its look and of what has been entered in it.
    filled: u64,
    row: Option<u64>,
}

fn items<'a>(side: &Side<'a>, scope: BlockId) -> Vec<Item<'a>> {
    let view = side.view;
    let describe = |block: BlockId| {
        let (elements, look) = (side.loose(block), side.look(block));
        let is_button = |&pos: &Pos| view.is_control(pos) && view.node(pos).role != Role::Link;
        let (buttons, others): (Vec<Pos>, Vec<Pos>) = elements.iter().partition(|it| is_button(it));
        let text = |pos| if view.is_plain(pos) { view.text(pos) } else { view.name(pos) };
        let texts = others.into_iter().chain(buttons).map(text);
        let texts = texts.filter(|it| !it.is_empty() && !is_list_marker(it)).collect();
        let entered =
            elements.iter().filter(|&&it| !view.is_addressed(it)).map(|&it| view.value(it));
        let filled = entered.fold(look, |hash, value| FxBuildHasher.hash_one((hash, value)));
        let row = side.layout.blocks[block].element.and_then(|it| view.node(it).row);
        Item { block, elements, texts, key: None, look, filled, row }
    };
    let mut items: Vec<Item> = side.items(scope).into_iter().map(describe).collect();
    let counts = tally(items.iter().flat_map(Item::distinct_texts));
    for item in &mut items {
        let own = || item.texts.iter().copied().filter(|text| counts[text].0 == 1);
        // A short number is more often a count, which the item's own buttons change.
        let is_id = |text: &&str| text.len() > 2 && !text.contains(['.', ',', ':']);
        let is_word = |text: &&str| text.contains(char::is_alphabetic);
        let is_number = |text: &&str| text.contains(char::is_numeric);
        let key = own().find(is_word).or_else(|| own().filter(is_number).find(is_id));
        item.key = key.or_else(|| own().next().filter(|it| Some(it) == item.texts.first()));
    }
    items
}

impl<'a> Item<'a> {
    fn distinct_texts(&self) -> FxHashSet<&'a str> {
        self.texts.iter().copied().collect()
    }

    /// Whether the other has this one's first word, which is most often its name.
    fn begins(&self, other: &Item) -> bool {
        let first = self.texts.iter().find(|it| it.contains(char::is_alphabetic));
        first.is_none_or(|it| other.texts.contains(it))
    }

    /// Whether the other has most of this one's texts, or all but one.
    fn is_mostly_in(&self, other: &Item) -> bool {
        let theirs = other.distinct_texts();
        let lost = self.texts.iter().filter(|it| !theirs.contains(*it)).count();
        self.begins(other) && (lost <= 1 || lost * 2 <= self.texts.len())
    }

    fn differs_in_one_text(&self, other: &Item) -> bool {
        self.texts.len() == other.texts.len()
            && self.texts.iter().zip(&other.texts).filter(|(a, b)| a != b).count() == 1
    }
}

/// The items of two scopes, as they are being paired.
struct Lists<'a> {
    old: Vec<Item<'a>>,
    new: Vec<Item<'a>>,
    /// For each old item, the new one that is on its nodes.
    heirs: Vec<Option<usize>>,
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Lists<'_> {
    fn pair(&mut self, old: usize, new: usize) {
        if self.partners[old].is_none() && !self.taken[new] {
            (self.partners[old], self.taken[new]) = (Some(new), true);
        }
    }

    /// Those that are the only ones with their look, wherever they have gone.
    fn pair_unique(&mut self, may_pair: impl Fn(&Self, usize, usize) -> bool) {
        let by_look: fn(&Item) -> u64 = |it| it.look;
        for (key, outranks_nodes) in [(by_look, true), (|it| it.filled, false)] {
            let [before, now] = [&self.old, &self.new].map(|it| tally(it.iter().map(key)));
            for old in 0..self.old.len() {
                let key = key(&self.old[old]);
                if let (1, Some(&(1, new))) = (before[&key].0, now.get(&key))
                    && may_pair(self, old, new)
                {
                    match self.heirs[old] {
                        // Either the values have moved to another row, or two rows were edited.
                        Some(heir) if heir != new && !outranks_nodes => self.heirs[old] = None,
                        _ => self.pair(old, new),
                    }
                }
            }
        }
    }

    /// Those that are still on their nodes, unless the app has filled these with other items.
    /// Only a table's row that is being edited may change its key.
    fn pair_heirs(&mut self, is_being_edited: impl Fn(&Item) -> bool) {
        let heirs = || self.heirs.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
        let keeps_key =
            |old: &Item, new: &Item| old.key.map_or(old.begins(new), |it| new.texts.contains(&it));
        let rekeyed = heirs().filter(|&(old, new)| {
            !keeps_key(&self.old[old], &self.new[new])
                || self.partners[old].is_some_and(|it| it != new)
                || (self.taken[new] && self.partners[old] != Some(new))
        });
        let rekeyed = rekeyed.count();
        let vacated = tally(heirs().filter_map(|(old, new)| {
            Some(self.old[old].filled).filter(|&it| it != self.new[new].filled)
        }));
        let texts = tally(self.new.iter().flat_map(Item::distinct_texts));
        let is_same_length = self.old.len() == self.new.len();
        // With reused nodes, the last one goes whichever item does.
        let last = self.old.len().checked_sub(1).filter(|&it| self.heirs[it].is_none());
        let shortened = last.map(|it| self.old[it].filled);
        let is_same = |old: &Item, new: &Item| {
            let is_one_edit = is_same_length && old.differs_in_one_text(new);
            match old.key {
                _ if old.row != new.row && old.filled != new.filled => false,
                Some(key) if keeps_key(old, new) => {
                    let is_sure = texts[key].0 == 1 && (old.begins(new) || is_being_edited(new));
                    rekeyed == 0 && (old.look == new.look || is_sure)
                }
                Some(_) => {
                    is_one_edit && rekeyed == 1 && old.texts.len() > 1 && is_being_edited(new)
                }
                None if rekeyed > 0 => false,
                None if old.filled == new.filled => shortened != Some(old.filled),
                None => (old.look == new.look || is_one_edit) && !vacated.contains_key(&new.filled),
            }
        };
        let same: Vec<_> =
            heirs().filter(|&(old, new)| is_same(&self.old[old], &self.new[new])).collect();
        same.into_iter().for_each(|(old, new)| self.pair(old, new));
    }

    /// Those that were made anew with a change: they have their key, and a neighbour to show that
    /// the list is the same.
    fn pair_edited(&mut self, may_pair: impl Fn(&Self, usize, usize) -> bool) {
        let old = self.old.iter().zip(&self.partners).enumerate();
        let old = old.map(|(at, (item, partner))| match (partner, item.key) {
            (Some(new), _) => (Some(*new), None, None),
            (None, key) => (None, key, key.is_none().then_some(at)),
        });
        let keys: FxHashSet<&str> = self.old.iter().filter_map(|it| it.key).collect();
        let new = self.new.iter().enumerate().map(|(at, item)| match item.key {
            Some(key) if !self.taken[at] && keys.contains(key) => (None, Some(key), None),
            _ => (Some(at), None, None),
        });
        let aligned = align(old, new).partners;
        let is_alone = self.old.len() == 1 && self.new.len() == 1;
        for (old, &partner) in aligned.iter().enumerate() {
            let Some(new) = partner.filter(|_| self.partners[old].is_none()) else { continue };
            let follows = |step| {
                let neighbour = old.checked_add_signed(step).and_then(|it| *aligned.get(it)?);
                neighbour.is_some() && neighbour == new.checked_add_signed(step)
            };
            if (follows(-1) || follows(1) || is_alone)
                && self.old[old].is_mostly_in(&self.new[new])
                && may_pair(self, old, new)
            {
                self.pair(old, new);
            }
        }
    }
}

impl Matcher<'_> {
    /// Gives the pairs, each of which is a scope in turn.
    pub(super) fn pair_items(
        &mut self,
        old_scope: BlockId,
        new_scope: BlockId,
        loose: &Loose,
    ) -> Vec<(BlockId, BlockId)> {
        let (old, new) = (items(&self.old, old_scope), items(self.new, new_scope));
        if old.is_empty() && new.is_empty() {
            return Vec::new();
        }
        let heirs = self.heirs(&old, &new);
        let (partners, taken) = (vec![None; old.len()], vec![false; new.len()]);
        let mut lists = Lists { old, new, heirs, partners, taken };
        let may_pair = |lists: &Lists, old: usize, new: usize| {
            let (from, to) = (lists.old[old].elements.first(), lists.new[new].elements.first());
            let is_free = |(&from, &to)| {
                !self.is_hidden(from) && !self.was_hidden(to) && !loose.is_retitled(from)
            };
            lists.heirs[old] == Some(new) || from.zip(to).is_some_and(is_free)
        };
        let view = self.new.view;
        let is_being_edited = |item: &Item| {
            let mut nodes = item.elements.iter().map(|&it| view.node(it));
            nodes.clone().next().is_some_and(|it| it.role == Role::Row)
                && nodes.any(|it| {
                    (it.role == Role::Row || it.role == Role::Cell)
                        && it.states.intersects(States::FOCUSED | States::SELECTED)
                })
        };
        lists.pair_unique(may_pair);
        lists.pair_heirs(is_being_edited);
        lists.pair_edited(may_pair);
        self.pair_with_loose(&lists, loose);
        let pairs = lists.partners.iter().enumerate().filter_map(|(old, new)| Some((old, (*new)?)));
        let scopes = pairs.map(|(old, new)| {
            self.paired_items.insert(lists.old[old].block, lists.heirs[old] == Some(new));
            (lists.old[old].block, lists.new[new].block)
        });
        scopes.collect()
    }

    /// For each old item, the new one that has the first of its nodes that is left.
    fn heirs(&self, old: &[Item], new: &[Item]) -> Vec<Option<usize>> {
        let nodes = new.iter().enumerate().flat_map(|(at, item)| {
            item.elements.iter().map(move |&it| (self.new.view.node(it).id, at))
        });
        let owners: FxHashMap<NodeId, usize> = nodes.collect();
        let heir = |item: &Item| {
            item.elements.iter().find_map(|&it| owners.get(&self.old.view.node(it).id)).copied()
        };
        old.iter().map(heir).collect()
    }

    /// Nothing shows the only card of a list to be an item, so its parts are loose.
    fn pair_with_loose(&mut self, lists: &Lists, loose: &Loose) {
        let left = lists.old.iter().zip(&lists.partners).filter(|it| it.1.is_none());
        let left = left.map(|it| it.0).filter(|it| {
            it.elements.first().is_some_and(|&it| !loose.is_retitled(it) && !self.is_hidden(it))
        });
        let come = lists.new.iter().zip(&lists.taken).filter(|it| !it.1).map(|it| it.0);
        let last = copies(&self.old, left, self.new, &loose.new);
        let first = copies(self.new, come, &self.old, &loose.old);
        for (old, new) in last.into_iter().chain(first.into_iter().map(|(new, old)| (old, new))) {
            if !loose.is_retitled(old) {
                self.pair(old, new);
            }
        }
    }
}

/// Each part of these items with its copy, where the loose elements hold all of an item just once.
fn copies<'a>(
    side: &Side,
    items: impl Iterator<Item = &'a Item<'a>>,
    other: &Side,
    loose: &[Pos],
) -> Vec<(Pos, Pos)> {
    let mut items = items.peekable();
    if items.peek().is_none() {
        return Vec::new();
    }
    let texts = tally(loose.iter().map(|&it| other.view.text(it)));
    let copy = |item: &Item| {
        let key = item.key?;
        let offset = item.elements.iter().position(|&it| side.view.text(it) == key)?;
        let start = texts.get(key).filter(|it| it.0 == 1)?.1.checked_sub(offset)?;
        let copy = loose.get(start..start + item.elements.len())?;
        let pairs: Vec<_> = item.elements.iter().copied().zip(copy.iter().copied()).collect();
        pairs.iter().all(|&(a, b)| side.view.look(a) == other.view.look(b)).then_some(pairs)
    };
    items.filter_map(copy).flatten().collect()
}
