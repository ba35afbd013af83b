//! A change inside a long text, as `value[120:143]="new text"`: those characters of the old text
//! are now this. Each takes in a few unchanged words on both sides, to show the place.

use std::fmt::Write;
use std::ops::Range;

use crate::align::{Hunk, align};
use crate::text::{estimate_tokens, push_quoted};

/// A shorter text is printed whole.
const LONG_BYTES: usize = 160;
const CONTEXT_CHARS: usize = 16;

/// Byte ranges of the old and the new text.
#[derive(Clone)]
struct Splice {
    old: Range<usize>,
    new: Range<usize>,
}

/// `None` if the new text itself says it better.
pub(super) fn describe(field: &str, old: &str, new: &str, tokens: usize) -> Option<String> {
    if old.len().min(new.len()) < LONG_BYTES {
        return None;
    }
    if old == new {
        return Some(format!(" {field} unchanged"));
    }
    let splices = splices(old, new);
    let kept = new.len() - splices.iter().map(|it| it.new.len()).sum::<usize>();
    if kept < LONG_BYTES / 2 {
        return None;
    }
    let (mut out, mut bytes, mut chars) = (String::new(), 0, 0);
    for (done, splice) in splices.iter().enumerate() {
        let room = tokens.saturating_sub(estimate_tokens(&out));
        if room == 0 {
            let _ = write!(out, " … {} more changes", splices.len() - done);
            break;
        }
        let start = chars + old[bytes..splice.old.start].chars().count();
        (bytes, chars) = (splice.old.end, start + old[splice.old.clone()].chars().count());
        let _ = write!(out, " {field}[{start}:{chars}]=");
        let rest = push_quoted(&mut out, &new[splice.new.clone()], room);
        if !rest.is_empty() {
            let _ = write!(out, "… {} more chars", rest.chars().count());
        }
    }
    Some(out)
}

fn splices(old: &str, new: &str) -> Vec<Splice> {
    let middle = narrow(old, new, Splice { old: 0..old.len(), new: 0..new.len() });
    let mut merged: Vec<Splice> = Vec::new();
    for change in changed_lines(old, new, middle) {
        let change = narrow(old, new, change);
        match merged.last_mut() {
            Some(last)
                if old[last.old.end..change.old.start].chars().nth(4 * CONTEXT_CHARS).is_none() =>
            {
                (last.old.end, last.new.end) = (change.old.end, change.new.end);
            }
            _ => merged.push(change),
        }
    }
    merged.into_iter().map(|change| widen(old, change)).collect()
}

fn changed_lines(old: &str, new: &str, within: Splice) -> Vec<Splice> {
    let old_lines: Vec<&str> = old[within.old.clone()].split_inclusive('\n').collect();
    let new_lines: Vec<&str> = new[within.new.clone()].split_inclusive('\n').collect();
    let starts = |first: usize, lines: &[&str]| {
        let ends =
            lines.iter().scan(first, |end, line| Some(*end + line.len()).inspect(|&it| *end = it));
        [first].into_iter().chain(ends).collect::<Vec<_>>()
    };
    let (old_at, new_at) =
        (starts(within.old.start, &old_lines), starts(within.new.start, &new_lines));
    let hunks = align(old_lines, new_lines).hunks.into_iter();
    // Line for line is right after a "Replace All".
    let pieces = hunks.flat_map(|Hunk { old, new }| match old.len() == new.len() {
        true => old.zip(new).map(|(old, new)| (old..old + 1, new..new + 1)).collect(),
        false => vec![(old, new)],
    });
    let in_bytes = |(old, new): (Range<usize>, Range<usize>)| Splice {
        old: old_at[old.start]..old_at[old.end],
        new: new_at[new.start]..new_at[new.end],
    };
    pieces.map(in_bytes).collect()
}

/// Leaves out what both sides start and end with.
fn narrow(old: &str, new: &str, it: Splice) -> Splice {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
    }
    let (old, new) = (&old[it.old.clone()], &new[it.new.clone()]);
    let front = shared(old.chars().zip(new.chars()));
    let back = shared(old[front..].chars().rev().zip(new[front..].chars().rev()));
    Splice {
        old: it.old.start + front..it.old.end - back,
        new: it.new.start + front..it.new.end - back,
    }
}

/// Adds context, up to the end of a word if one is near.
fn widen(old: &str, it: Splice) -> Splice {
    fn context(chars: impl Iterator<Item = char>) -> usize {
        let near = chars.take(2 * CONTEXT_CHARS).enumerate();
        let words = near.take_while(|(count, c)| *count < CONTEXT_CHARS || !c.is_whitespace());
        words.map(|(_, c)| c.len_utf8()).sum()
    }
    let front = context(old[..it.old.start].chars().rev());
    let back = context(old[it.old.end..].chars());
    Splice {
        old: it.old.start - front..it.old.end + back,
        new: it.new.start - front..it.new.end + back,
    }
}
