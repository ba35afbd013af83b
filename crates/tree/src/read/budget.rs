//! Arranges the lines that a read wants to show, and chooses those that fit its token budget.

use rustc_hash::FxHashSet;

use super::folds::Fold;
use super::outline::Line;
use crate::view::{View, is_open_menu};
use crate::{Role, estimate_tokens};

/// Deeper lines are listed at this depth, so that tabs can't use up a budget.
const MAX_DEPTH: usize = 24;
/// Containers take turns, this many children at a time, so that a long list can't crowd out the
/// buttons after it.
const TURN: usize = 16;

/// A line in its place among the wanted ones.
pub(super) struct Entry {
    pub line: usize,
    /// It stands for this fold, which begins with that line.
    pub fold: Option<Fold>,
    pub depth: usize,
    parent: Option<usize>,
    previous_sibling: Option<usize>,
    next_sibling: Option<usize>,
}

/// `wanted` has each line with the fold that hides it.
pub(super) fn entries(
    lines: &[Line],
    wanted: impl Iterator<Item = (usize, Option<Fold>)>,
) -> Vec<Entry> {
    let (mut entries, mut folds) = (Vec::<Entry>::new(), FxHashSet::default());
    // The last entry at each depth, down to the last of all.
    let mut path: Vec<usize> = Vec::new();
    for (line, fold) in wanted.filter(|it| it.1.is_none_or(|fold| folds.insert(fold))) {
        let encloses =
            |&&at: &&usize| entries[at].fold.is_none() && lines[entries[at].line].end > line;
        let depth = path.iter().take(MAX_DEPTH).take_while(encloses).count();
        let (at, previous_sibling) = (entries.len(), path.get(depth).copied());
        if let Some(previous) = previous_sibling {
            entries[previous].next_sibling = Some(at);
        }
        path.truncate(depth);
        let parent = path.last().copied();
        entries.push(Entry { line, fold, depth, parent, previous_sibling, next_sibling: None });
        path.push(at);
    }
    entries
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Focused,
    /// An open menu, a dialog or an alert.
    OnTop,
    OnScreen,
    OffScreen,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    /// What has the focus, then what is on top, then what is on screen.
    Priority,
    /// For a read that continues another.
    Document,
}

struct Selection<'a, P> {
    entries: &'a [Entry],
    price: P,
    chosen: Vec<bool>,
    spent: usize,
    /// The price of a line that counts a run of others.
    rest: usize,
}

/// For each entry, whether it is printed.
pub(super) fn choose(
    (view, lines): (&View, &[Line]),
    entries: &[Entry],
    (order, max_tokens): (Order, usize),
    price: impl Fn(usize) -> usize,
) -> Vec<bool> {
    let count = entries.len();
    if (0..count).try_fold(max_tokens, |left, at| left.checked_sub(price(at))).is_some() {
        return vec![true; count];
    }
    let indent = "\t".repeat(entries.iter().map(|it| it.depth).max().unwrap_or(0));
    let rest = format!("+{indent}… {count} more: getAXState({{root:1000}})\n(out of view)\n");
    let rest = estimate_tokens(&rest);
    let mut choice = Selection { entries, price, chosen: vec![false; count], spent: rest, rest };
    let queue = match order {
        Order::Priority => by_priority(view, lines, entries),
        Order::Document => (0..count).map(|at| (Tier::OnScreen, 0, at)).collect(),
    };
    for (tier, _, at) in queue {
        if !choice.take(at, max_tokens) && tier != Tier::Focused {
            break;
        }
    }
    // However small the budget, following the counts must get somewhere.
    choice.chosen[0] |= !choice.chosen.contains(&true);
    choice.chosen
}

fn by_priority(view: &View, lines: &[Line], entries: &[Entry]) -> Vec<(Tier, usize, usize)> {
    let mut order: Vec<(Tier, usize, usize)> = Vec::with_capacity(entries.len());
    // How many siblings up to each entry are on screen, and how many are off it.
    let mut seen: Vec<[usize; 2]> = Vec::with_capacity(entries.len());
    for (at, entry) in entries.iter().enumerate() {
        let line = &lines[entry.line];
        let (above, turn_above, _) = entry.parent.map_or((Tier::OnScreen, 0, 0), |it| order[it]);
        let is_offscreen = entry.fold.is_none() && line.is_offscreen(view);
        let on_top = line.head.map(|it| view.node(it)).is_some_and(|node| {
            is_open_menu(node) || matches!(node.role, Role::Dialog | Role::Alert)
        });
        let tier = match () {
            () if is_offscreen => Tier::OffScreen,
            () if on_top || above == Tier::OnTop => Tier::OnTop,
            () => Tier::OnScreen,
        };
        let mut counts = entry.previous_sibling.map_or([0, 0], |it| seen[it]);
        let place = &mut counts[usize::from(is_offscreen)];
        order.push((tier, (*place / TURN).max(if tier == above { turn_above } else { 0 }), at));
        *place += 1;
        seen.push(counts);
    }
    for (entry, rank) in entries.iter().zip(&mut order) {
        if lines[entry.line].focus(view).is_some() {
            rank.0 = Tier::Focused;
        }
    }
    order.sort_unstable();
    order
}

impl<P: Fn(usize) -> usize> Selection<'_, P> {
    /// Takes the entry and those that it is in, if they all fit.
    fn take(&mut self, at: usize, limit: usize) -> bool {
        let entries = self.entries;
        let path = std::iter::successors(Some(at), |&at| entries[at].parent);
        let missing: Vec<usize> = path.take_while(|&at| !self.chosen[at]).collect();
        let mut spent = self.spent;
        for &at in missing.iter().rev() {
            let entry = &entries[at];
            let first_child =
                entries.get(at + 1).filter(|it| it.parent == Some(at)).map(|_| at + 1);
            // The line ends the run that it was in, and may leave one on each side and one inside.
            let neighbours = [entry.previous_sibling, entry.next_sibling, first_child];
            let runs = neighbours.into_iter().flatten().filter(|&it| !self.chosen[it]).count();
            spent = spent + (self.price)(at) + runs * self.rest - self.rest;
        }
        if spent <= limit {
            missing.into_iter().for_each(|at| self.chosen[at] = true);
            self.spent = spent;
        }
        spent <= limit
    }
}
