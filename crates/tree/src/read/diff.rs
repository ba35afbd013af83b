//! What turns the lines that were printed last into the new ones.
//!
//! An added or moved line comes right after the line above it in the diff, unless it says
//! `(after 12)` or `(first)`. Lines that only changed their depth are listed together.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use super::line::LineWriter;
use super::{Baseline, LineContent, PrintedLine, ReadPlan};
use crate::index::{IndexedView, Referent};
use crate::{Index, States};

const MARKS: [(char, &str); 4] =
    [('~', "changed"), ('+', "added"), ('>', "moved"), ('-', "removed")];

/// Gives the diff and its legend.
pub(super) fn between<K: Copy>(
    before: &Baseline,
    now: &Baseline,
    indexed: &mut IndexedView<K>,
) -> (String, String) {
    let places: FxHashMap<Index, usize> =
        before.lines.iter().enumerate().map(|(at, line)| (line.index, at)).collect();
    let origins: Vec<Option<usize>> =
        now.lines.iter().map(|line| places.get(&line.index).copied()).collect();
    let stayed = longest_rising(&origins);
    let (mut out, mut last_printed) = (String::new(), None);
    let mut shifted = BTreeMap::<isize, Vec<&PrintedLine>>::new();
    for (at, line) in now.lines.iter().enumerate() {
        let old = origins[at].map(|place| &before.lines[place]);
        let unseen = match &line.stands_for {
            LineContent::Rest(run) => {
                run.clone().filter(|&at| differs(&before.plan, &now.plan, at)).count()
            }
            LineContent::Element(_) => 0,
        };
        let mark = match old {
            None => '+',
            Some(_) if !stayed[at] => '>',
            Some(old) if unseen > 0 || !reads_the_same(old, line) => '~',
            Some(old) => {
                if old.depth != line.depth {
                    shifted.entry(line.depth as isize - old.depth as isize).or_default().push(line);
                }
                continue;
            }
        };
        out.push(mark);
        let brief = old.and_then(|old| in_brief((&before.plan, old), (&now.plan, line), indexed));
        line.print(&mut out, brief.as_ref().unwrap_or(&line.text));
        if unseen > 0 {
            let _ = write!(out, " ({unseen} changed)");
        }
        match at.checked_sub(1) {
            _ if mark == '~' => {}
            None => out.push_str(" (first)"),
            above if above == last_printed => {}
            Some(above) => drop(write!(out, " (after {})", now.lines[above].index)),
        }
        out.push('\n');
        last_printed = Some(at);
    }
    write_removed(&mut out, before, now, indexed);
    for (levels, lines) in shifted {
        let _ = writeln!(out, "depth {levels:+}: {}", ranges(lines, [before, now]));
    }
    write_scrolled(&mut out, before, now, &origins);
    out.pop();
    let used = MARKS.iter().filter(|(mark, _)| out.lines().any(|line| line.starts_with(*mark)));
    let legend: Vec<String> = used.map(|(mark, meaning)| format!("{mark} {meaning}")).collect();
    (out, legend.join(", "))
}

fn reads_the_same(old: &PrintedLine, new: &PrintedLine) -> bool {
    (&old.text, old.cut) == (&new.text, new.cut) && (new.frame.is_none() || new.frame == old.frame)
}

/// The line with only the changed parts of its long texts.
fn in_brief<K: Copy>(
    (before, old): (&ReadPlan, &PrintedLine),
    (now, new): (&ReadPlan, &PrintedLine),
    indexed: &mut IndexedView<K>,
) -> Option<String> {
    let (&LineContent::Element(was), &LineContent::Element(at)) =
        (&old.stands_for, &new.stands_for)
    else {
        return None;
    };
    let (view, was) = (&before.view, before.pos(was));
    // A text that the old line left out as a repeat can't be built on.
    let name = if view.name_repeats_cells(was) { "" } else { view.name(was) };
    let value = view.value(was).filter(|value| value.trim() != view.name(was));
    let mut index = |pos| indexed.index(pos);
    let writer = LineWriter::new(&now.view, &mut index).since(name, value.unwrap_or_default());
    Some(writer.line(&now.outline.lines[at]).0)
}

/// Whether a line that is left out is new, or would read differently than before.
fn differs(before: &ReadPlan, now: &ReadPlan, at: usize) -> bool {
    let slot = &now.outline.lines[at];
    slot.span(&now.view).any(|pos| {
        let new = now.view.node(pos);
        let Some(was) = before.view.position(new.id) else { return true };
        let old = before.view.node(was);
        before.view.name(was) != now.view.name(pos)
            || (!std::ptr::eq(old, new)
                && ((old.role, &old.value, &old.actions) != (new.role, &new.value, &new.actions)
                    || old.states | States::OFFSCREEN != new.states | States::OFFSCREEN
                    || (slot.one_line && old.children != new.children)))
    })
}

fn write_removed<K>(out: &mut String, before: &Baseline, now: &Baseline, indexed: &IndexedView<K>) {
    let shown: FxHashSet<Index> = now.lines.iter().map(|line| line.index).collect();
    let is_left_out = |line: &PrintedLine| {
        let LineContent::Element(at) = line.stands_for else { return false };
        let id = before.plan.view.node(before.plan.pos(at)).id;
        let has_line = |pos| now.plan.outline.lines.binary_search_by_key(&pos, |it| it.pos).is_ok();
        indexed.indices.get(&Referent::Element(id)) == Some(&line.index)
            && now.plan.view.position(id).is_some_and(has_line)
    };
    let (left_out, gone): (Vec<&PrintedLine>, Vec<&PrintedLine>) = (before.lines.iter())
        .filter(|line| !shown.contains(&line.index))
        .partition(|line| is_left_out(line));
    for (lines, note) in [(gone, ""), (left_out, " (still there, past the budget)")] {
        if !lines.is_empty() {
            let _ = writeln!(out, "- {}{note}", ranges(lines, [before, now]));
        }
    }
}

/// Lines don't say whether they are on screen, so a scroll would otherwise read as no change.
fn write_scrolled(out: &mut String, before: &Baseline, now: &Baseline, origins: &[Option<usize>]) {
    let offscreen = |read: &Baseline, line: &PrintedLine| match line.stands_for {
        LineContent::Element(at) => read.plan.view.items[read.plan.pos(at)].offscreen,
        LineContent::Rest(_) => false,
    };
    let arrived: Vec<&PrintedLine> = (now.lines.iter().zip(origins))
        .filter(|(line, origin)| {
            !offscreen(now, line) && origin.is_some_and(|it| offscreen(before, &before.lines[it]))
        })
        .map(|(line, _)| line)
        .collect();
    if !arrived.is_empty() {
        let _ = writeln!(out, "scrolled into view: {}", ranges(arrived, [before, now]));
    }
}

/// Such as `4-9,12`. A range takes in no other line of the reads, but may pass over indices that have
/// no line, such as those of a row's buttons.
fn ranges(lines: Vec<&PrintedLine>, reads: [&Baseline; 2]) -> String {
    let mut all: Vec<Index> =
        reads.iter().flat_map(|read| &read.lines).map(|line| line.index).collect();
    let mut indices: Vec<Index> = lines.iter().map(|line| line.index).collect();
    all.sort_unstable();
    all.dedup();
    indices.sort_unstable();
    let rank = |index: &Index| all.partition_point(|it| it < index);
    let runs = indices.chunk_by(|a, b| rank(a) + 1 == rank(b)).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}

/// Marks a longest run of lines that kept their order. The others have moved.
fn longest_rising(origins: &[Option<usize>]) -> Vec<bool> {
    // `tails[n]` ends the run of length n + 1 that has the lowest last origin.
    let mut tails: Vec<usize> = Vec::new();
    let mut links = vec![None; origins.len()];
    for (at, origin) in origins.iter().enumerate().filter(|(_, origin)| origin.is_some()) {
        let length = tails.partition_point(|&tail| origins[tail] < *origin);
        links[at] = length.checked_sub(1).map(|shorter| tails[shorter]);
        match tails.get_mut(length) {
            Some(tail) => *tail = at,
            None => tails.push(at),
        }
    }
    let mut stayed = vec![false; origins.len()];
    std::iter::successors(tails.pop(), |&at| links[at]).for_each(|at| stayed[at] = true);
    stayed
}
