//! Aligning two sequences, as a line diff does.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

/// A stretch of the old sequence, and the one that stands in its place. Either may be empty.
pub(crate) struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub(crate) struct Alignment {
    /// For each old entry, the equal one that it is aligned with.
    pub partners: Vec<Option<usize>>,
    pub hunks: Vec<Hunk>,
}

pub(crate) fn align<T: Hash + Eq>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
) -> Alignment {
    let mut input = InternedInput { before: vec![], after: vec![], interner: Interner::new(0) };
    input.update_before(old.into_iter());
    input.update_after(new.into_iter());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let mut stayed = (0..input.after.len()).filter(|&at| !diff.is_added(at as u32));
    let partner = |at| if diff.is_removed(at as u32) { None } else { stayed.next() };
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    Alignment {
        partners: (0..input.before.len()).map(partner).collect(),
        hunks: diff
            .hunks()
            .map(|it| Hunk { old: widen(it.before), new: widen(it.after) })
            .collect(),
    }
}
