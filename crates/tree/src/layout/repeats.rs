//! Finds the items that have no role to say so, by the controls that each of them has.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Kind;
use super::drafts::{Draft, Drafts};
use crate::Role;
use crate::view::{Pos, View};

/// A larger box is a part of the page, and no item.
const ITEM_SIZE: usize = 200;
const ITEM_CONTROLS: usize = 32;
/// An item grows to take in the box around it, up to this size.
const GROWN_SIZE: usize = 60;
/// The most siblings that make one item, where items have no container.
const FLAT_ITEM_PARTS: usize = 24;

/// The places of the controls that share each role and name, outside rows that have a role.
pub(super) struct Namesakes(FxHashMap<u64, Vec<Pos>>);

impl Namesakes {
    pub fn of(view: &View) -> Namesakes {
        let mut places = FxHashMap::<u64, Vec<Pos>>::default();
        for pos in 1..view.items.len() {
            if view.is_shown(pos) && view.is_control(pos) && view.items[pos].entry.is_none() {
                places.entry(view.look(pos)).or_default().push(pos);
            }
        }
        Namesakes(places)
    }

    fn count(&self, look: u64, span: &Range<Pos>) -> usize {
        let places = self.0.get(&look).map_or(&[][..], Vec::as_slice);
        places.partition_point(|&it| it < span.end) - places.partition_point(|&it| it < span.start)
    }
}

impl Drafts<'_> {
    /// Decides which of a new box's children are items, and gives the box what those don't claim.
    pub(super) fn claim_for_items(&mut self, draft: &mut Draft) {
        let (view, span) = (self.view, draft.block.span.clone());
        // One large box with a button that recurs elsewhere is a part of the page.
        if let [only] =
            *draft.children.iter().filter(|&&it| self.all[it].is_candidate).collect::<Vec<_>>()
            && self.all[*only].block.content.size() > FLAT_ITEM_PARTS
            && !self.all[*only].block.content.has_items
        {
            self.all[*only].is_candidate = false;
        }
        for &child in &draft.children {
            if self.all[child].is_candidate && self.repeats_within(&self.all[child], &span) {
                self.all[child].block.kind = Kind::Item;
            }
        }
        self.gather(draft);
        let can_be_item = draft.block.element.is_none_or(|it| view.node(it).role == Role::Group);
        let holds_candidate = draft.children.iter().any(|&it| self.is_undecided(it));
        draft.is_candidate = can_be_item
            && draft.texts > 0
            && draft.block.content.size() <= if holds_candidate { GROWN_SIZE } else { ITEM_SIZE }
            && self.repeats_within(draft, &(0..view.items.len()));
        if holds_candidate && !draft.is_candidate && draft.block.kind != Kind::Item {
            for &child in &draft.children {
                if self.is_undecided(child) {
                    self.all[child].block.kind = Kind::Item;
                }
            }
            self.gather(draft);
        }
    }

    fn is_undecided(&self, draft: usize) -> bool {
        self.all[draft].is_candidate && self.all[draft].block.kind != Kind::Item
    }

    fn gather(&self, draft: &mut Draft) {
        let (view, own) = (self.view, draft.block.element);
        let unclaimed = || {
            draft.children.iter().map(|&it| &self.all[it]).filter(|it| it.block.kind != Kind::Item)
        };
        let controls = unclaimed().flat_map(|it| it.controls.iter().copied());
        let own_control = own.filter(|&it| view.is_control(it));
        let is_named = own.is_some_and(|it| own_control.is_none() && !view.text(it).is_empty());
        // An item's title is often a link.
        let is_title = own.is_some_and(|it| {
            view.node(it).role == Role::Link
                && self.namesakes.count(view.look(it), &(0..view.items.len())) == 1
        });
        draft.texts =
            usize::from(is_named || is_title) + unclaimed().map(|it| it.texts).sum::<usize>();
        draft.controls = own_control.into_iter().chain(controls).take(ITEM_CONTROLS + 1).collect();
    }

    /// Whether most of a box's controls have a namesake elsewhere in `span`.
    fn repeats_within(&self, draft: &Draft, span: &Range<Pos>) -> bool {
        let (view, namesakes) = (self.view, &self.namesakes);
        let repeats = |pos: Pos| {
            let look = view.look(pos);
            namesakes.count(look, span) > namesakes.count(look, &draft.block.span)
        };
        let controls = draft.controls.iter().copied();
        let repeated = controls.clone().filter(|&it| repeats(it)).count();
        let others = controls.filter(|&it| view.node(it).role != Role::Link && !repeats(it));
        // A small row may have one button of its own name beside a check box.
        let margin = usize::from(draft.block.content.size() > FLAT_ITEM_PARTS);
        (1..=ITEM_CONTROLS).contains(&draft.controls.len())
            && repeated >= (others.count() + margin).max(1)
    }

    /// Where the parts of all items are siblings, cuts them at a control that comes again and again.
    pub(super) fn with_flat_items(&mut self, children: Vec<usize>) -> Vec<usize> {
        let mut taken = vec![false; children.len()];
        let mut items: Vec<Range<usize>> = Vec::new();
        for anchors in self.repeated_controls(&children) {
            let anchors: Vec<usize> = anchors.into_iter().filter(|&it| !taken[it]).collect();
            for item in self.flat_items(&children, &anchors) {
                if !taken[item.clone()].contains(&true) {
                    taken[item.clone()].fill(true);
                    items.push(item);
                }
            }
        }
        if items.is_empty() {
            return children;
        }
        items.sort_by_key(|it| it.start);
        let (mut grouped, mut done) = (Vec::new(), 0);
        for item in items {
            grouped.extend(&children[done..item.start]);
            let span = self.span_of(children[item.start], children[item.end - 1]);
            done = item.end;
            let draft = self.push(span, None, children[item].to_vec());
            self.all[draft].block.kind = Kind::Item;
            grouped.push(draft);
        }
        grouped.extend(&children[done..]);
        grouped
    }

    /// The first control of a child that has nothing but controls.
    fn bare_control(&self, draft: usize) -> Option<Pos> {
        let Draft { block, controls, .. } = &self.all[draft];
        let is_bare = block.content.texts == 0 && !block.content.has_structure;
        controls.first().copied().filter(|_| is_bare && !self.is_undecided(draft))
    }

    /// For each control that several children are, their places. Of two in a row only one counts.
    fn repeated_controls(&self, children: &[usize]) -> Vec<Vec<usize>> {
        let mut places = FxHashMap::<u64, Vec<usize>>::default();
        let mut last_text = None;
        for (at, &child) in children.iter().enumerate() {
            if let Some(control) = self.bare_control(child) {
                let others = places.entry(self.view.look(control)).or_default();
                if others.is_empty() || others.last().copied() < last_text {
                    others.push(at);
                }
            }
            last_text = (self.all[child].texts > 0).then_some(at).or(last_text);
        }
        let mut repeated: Vec<_> = places.into_values().filter(|it| it.len() > 1).collect();
        repeated.sort_unstable();
        repeated
    }

    /// A check box comes before its text, and a button or a field after it, unless the first or the
    /// last has no text on that side.
    fn flat_items(&self, children: &[usize], anchors: &[usize]) -> Vec<Range<usize>> {
        let &[first, .., last] = anchors else { return Vec::new() };
        let role = |at: usize| self.bare_control(children[at]).map(|it| self.view.node(it).role);
        let is_part = |at: &usize| {
            let block = &self.all[children[*at]].block;
            block.kind != Kind::Item && !block.content.has_structure && !block.content.has_items
        };
        let has_text = |at: usize| self.all[children[at]].texts > 0;
        let before = |at: usize| (0..at).rev().take(FLAT_ITEM_PARTS).take_while(is_part);
        let after = |at: usize| (at + 1..children.len()).take(FLAT_ITEM_PARTS).take_while(is_part);
        let leads = match role(first).is_some_and(Role::is_checkable) {
            true => after(last).any(has_text),
            false => !before(first).any(has_text),
        };
        let width = anchors.windows(2).map(|pair| pair[1] - pair[0]).min().unwrap_or(1);
        let mut items: Vec<Range<usize>> = Vec::new();
        for (number, &anchor) in anchors.iter().enumerate() {
            let next = anchors.get(number + 1).copied().unwrap_or(anchor + width);
            items.push(if leads {
                anchor..anchor + 1 + after(anchor).take_while(|&it| it < next).count()
            } else {
                let is_button = |&at: &usize| role(at).is_some_and(|it| !it.is_checkable());
                let trailing = after(anchor).take_while(|it| *it < next && is_button(it));
                let trailing = trailing.take_while(|&it| !has_text(it)).count();
                let end = anchor + 1 + trailing;
                let earliest = items.last().map_or(end.saturating_sub(width), |it| it.end);
                anchor - before(anchor).take_while(|&it| it >= earliest).count()..end
            });
        }
        items.retain(|item| item.len() > 1 && item.clone().any(has_text));
        items
    }
}
