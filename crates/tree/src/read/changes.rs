//! What has become of each line since the last read.

use rustc_hash::{FxHashMap, FxHashSet};

use super::folds::Fold;
use super::outline::statement;
use super::{Baseline, Sheet};
use crate::align::align;
use crate::identity::Identity;
use crate::layout::{BlockId, Kind};
use crate::view::Pos;
use crate::{Role, States};

/// If a list loses this many items, and no more than that are left, it is easier to read those.
const THINNED_BY: usize = 4;

/// A changed line leaves out the controls that are as they were, if it has this many of them.
const MANY_CONTROLS: usize = 4;

/// Each number is a line of the last read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Same(usize),
    /// It is the same, and one of the few that are left of its list.
    Left(usize),
    Moved(usize),
    Edited(usize),
    /// It is another element, in the place of one that was much like it.
    Replaced(usize),
    Added,
}

impl Change {
    pub fn origin(self) -> Option<usize> {
        use Change::*;
        match self {
            Same(old) | Left(old) | Moved(old) | Edited(old) | Replaced(old) => Some(old),
            Added => None,
        }
    }
}

pub(super) struct Changes {
    /// One for each new line.
    pub lines: Vec<Change>,
    /// The old lines that the reader knows, and that are gone.
    pub removed: Vec<usize>,
    /// How many more have gone from the lists of which what is left is printed.
    pub thinned: usize,
}

impl Changes {
    pub fn between(before: &Baseline, now: &Sheet) -> Changes {
        let old = &before.sheet;
        let alignment = align(&old.fingerprints, &now.fingerprints);
        let mut lines = vec![Change::Added; now.lines.len()];
        let mut is_gone = vec![true; old.lines.len()];
        let mut set = |new: usize, change: Change| {
            if let Some(was) = change.origin().filter(|_| lines[new] == Change::Added) {
                (lines[new], is_gone[was]) = (change, false);
            }
        };
        for (was, new) in alignment.partners.iter().enumerate() {
            new.iter().for_each(|&new| set(new, Change::Same(was)));
        }
        let unaligned = || alignment.hunks.iter().flat_map(|it| it.old.clone());
        let mut movable: FxHashMap<u64, usize> =
            unaligned().map(|was| (old.fingerprints[was], was)).collect();
        let owners: FxHashMap<Identity, usize> =
            unaligned().flat_map(|was| old.identities(was).map(move |it| (it, was))).collect();
        for new in alignment.hunks.iter().flat_map(|it| it.new.clone()) {
            let moved = movable.remove(&now.fingerprints[new]).map(Change::Moved);
            let edited = || now.identities(new).find_map(|it| owners.get(&it).copied());
            moved.or_else(|| edited().map(Change::Edited)).into_iter().for_each(|it| set(new, it));
        }
        for hunk in &alignment.hunks {
            let gone: Vec<usize> = hunk.old.clone().filter(|&was| is_gone[was]).collect();
            let come: Vec<usize> =
                hunk.new.clone().filter(|&new| lines[new] == Change::Added).collect();
            for (&was, &new) in gone.iter().zip(&come).filter(|_| gone.len() == come.len()) {
                if before.known[was] && is_much_like(old, was, now, new, gone.len() == 1) {
                    (lines[new], is_gone[was]) = (Change::Replaced(was), false);
                }
            }
        }
        let is_removed =
            |&was: &usize| is_gone[was] && before.known[was] && !lives_on(old, was, now);
        let removed = (0..old.lines.len()).filter(is_removed).collect();
        let mut changes = Changes { lines, removed, thinned: 0 };
        let has_stayed = |was: usize, new: usize| {
            alignment.hunks.iter().any(|it| it.old.contains(&was) && it.new.contains(&new))
        };
        changes.pass_over_regrouped(before, now, &owners, has_stayed);
        changes.mark_focus(old, now);
        changes.mark_what_is_left(old);
        changes
    }

    /// Elements that have only come to share a line, or to part, are no news. `owners` has the old
    /// line of each.
    fn pass_over_regrouped(
        &mut self,
        before: &Baseline,
        now: &Sheet,
        owners: &FxHashMap<Identity, usize>,
        has_stayed: impl Fn(usize, usize) -> bool,
    ) {
        let (old, view) = (&before.sheet, &now.scene.view);
        for (new, change) in self.lines.iter_mut().enumerate() {
            let Change::Edited(was) = *change else { continue };
            let is_told = |pos: Pos| {
                let identity = now.scene.identities.of(pos);
                let is_same = |it| statement(&old.scene.view, it) == statement(view, pos);
                (view.is_plain(pos) || view.is_control(pos))
                    && owners
                        .get(&identity)
                        .is_some_and(|&it| before.known[it] && lives_on(old, it, now))
                    && old.scene.identities.position(identity).is_some_and(is_same)
            };
            let is_regrouped = old.identities(was).count() != now.identities(new).count();
            let are_loose = !old.has_container(was) && !now.has_container(new);
            if is_regrouped && are_loose && now.lines[new].shown(view).all(is_told) {
                *change = if has_stayed(was, new) { Change::Same(was) } else { Change::Moved(was) };
            }
        }
    }

    /// That one line has got the focus says that another has lost it.
    fn mark_focus(&mut self, old: &Sheet, now: &Sheet) {
        for (new, change) in self.lines.iter_mut().enumerate() {
            if let (Change::Same(was), Some(focus)) = (*change, now.focus(new))
                && old.focus(was) != Some(focus)
            {
                *change = Change::Edited(was);
            }
        }
    }

    fn mark_what_is_left(&mut self, old: &Sheet) {
        let list_of = |was: usize| {
            let block = &old.scene.layout.blocks[old.lines[was].block];
            (block.kind == Kind::Item).then_some(block.parent)
        };
        let mut counts = FxHashMap::<BlockId, [usize; 2]>::default();
        let left = self.lines.iter().filter_map(|it| Some((list_of(it.origin()?)?, 1)));
        for (list, column) in
            self.removed.iter().filter_map(|&it| Some((list_of(it)?, 0))).chain(left)
        {
            counts.entry(list).or_default()[column] += 1;
        }
        counts.retain(|_, [gone, left]| *gone >= THINNED_BY && (1..=*gone).contains(left));
        self.thinned = counts.values().map(|it| it[0]).sum();
        self.removed.retain(|&was| list_of(was).is_none_or(|it| !counts.contains_key(&it)));
        for change in &mut self.lines {
            if let Change::Same(was) = *change
                && list_of(was).is_some_and(|it| counts.contains_key(&it))
            {
                *change = Change::Left(was);
            }
        }
    }

    /// The lines to print, each with the fold that hides it. `has_more_room` if this read's budget
    /// is greater than the last one's.
    pub fn wanted(
        &self,
        before: &Baseline,
        now: &Sheet,
        has_more_room: bool,
    ) -> Vec<(usize, Option<Fold>)> {
        let old = &before.sheet;
        let old_folds: FxHashSet<Fold> = old.folding.iter().filter_map(|it| it.fold).collect();
        let wanted = self.lines.iter().enumerate().filter_map(|(at, &change)| {
            let is_known = change.origin().is_some_and(|was| before.known[was]);
            let fold = now.folding[at].hiding().filter(|_| !is_known);
            let is_wanted = match (change, fold) {
                (Change::Same(was), None) => {
                    let has_come_into_view = old.is_offscreen(was) && !now.is_offscreen(at);
                    let is_unfolded = old.folding[was].hiding().is_some();
                    !is_known && (has_come_into_view || is_unfolded || has_more_room)
                }
                (_, Some(fold @ Fold::Region(_))) => {
                    change == Change::Added && !old_folds.contains(&fold)
                }
                (Change::Same(_), Some(_)) => false,
                _ => true,
            };
            is_wanted.then_some((at, fold))
        });
        wanted.collect()
    }
}

/// Whether a line is better told as a change of another than as a new one.
fn is_much_like(old: &Sheet, was: usize, now: &Sheet, new: usize, is_alone: bool) -> bool {
    let looks = |sheet: &Sheet, at: usize| -> Vec<(Role, u64)> {
        let view = &sheet.scene.view;
        sheet.lines[at].shown(view).map(|it| (view.node(it).role, view.look(it))).collect()
    };
    let (old, new) = (looks(old, was), looks(now, new));
    let shared = old.iter().zip(&new).filter(|(a, b)| a == b).count();
    shared * 2 >= old.len().max(new.len()) || (is_alone && old[0].0 == new[0].0)
}

/// Whether what a line said is still said, or it only had a line for holding the focus.
fn lives_on(old: &Sheet, was: usize, now: &Sheet) -> bool {
    let (before, after) = (&old.scene, &now.scene);
    old.lines[was].shown(&before.view).all(|pos| {
        let is_blank = before.view.text(pos).is_empty()
            && (before.view.node(pos).role == Role::Row
                || before.view.node(pos).states.contains(States::FOCUSED));
        let now = after.identities.position(before.identities.of(pos));
        now.is_some_and(|it| after.view.is_shown(it) || is_blank)
    })
}

/// Of a line that has changed. None of them if it has few, or has gained or lost a part.
pub(super) fn unchanged_controls(old: &Sheet, was: usize, now: &Sheet, new: usize) -> Vec<Pos> {
    let (old_view, view) = (&old.scene.view, &now.scene.view);
    let pairs = old.lines[was].shown(old_view).zip(now.lines[new].shown(view));
    let same = pairs.filter(|&(before, pos)| {
        view.is_control(pos)
            && statement(old_view, before) == statement(view, pos)
            && now.lines[new].focus(view) != Some(pos)
    });
    let same = Vec::from_iter(same.map(|it| it.1));
    let is_worth_it = same.len() >= MANY_CONTROLS && old.identities(was).eq(now.identities(new));
    if is_worth_it { same } else { Vec::new() }
}
