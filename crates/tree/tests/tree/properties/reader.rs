//! A reader that knows only the printed text, as a model does.

use std::sync::LazyLock;

use glovebox_tree::{Read, ReadKind};
use regex::Regex;

static NOTES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?: \(\d+ changed\))?(?: \((first|after (\d+))\))?$").unwrap());
static SPLICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#" value\[(\d+):(\d+)\]=("(?:[^"\\]|\\.)*")"#).unwrap());

#[derive(Default)]
pub struct Reader {
    pub lines: Vec<String>,
}

pub fn index_of(line: &str) -> u64 {
    line.trim_start().split(' ').next().unwrap().parse().unwrap()
}

impl Reader {
    pub fn take(&mut self, read: &Read) {
        match read.kind {
            ReadKind::Whole | ReadKind::Empty => {
                self.lines = read.text.lines().map(str::to_owned).collect();
            }
            ReadKind::Unchanged => assert_eq!(read.text, ""),
            ReadKind::Diff => self.patch(&read.text),
        }
    }

    fn place(&self, index: u64) -> Option<usize> {
        self.lines.iter().position(|line| index_of(line) == index)
    }

    fn patch(&mut self, diff: &str) {
        let mut above = None;
        for line in diff.lines().filter(|line| !line.starts_with("scrolled into view: ")) {
            if let Some((levels, ranges)) =
                line.strip_prefix("depth ").and_then(|it| it.split_once(": "))
            {
                self.shift(levels.parse().unwrap(), ranges);
                continue;
            }
            let (mark, rest) = line.split_at(1);
            if mark == "-" {
                self.remove(rest.split(' ').nth(1).unwrap());
                continue;
            }
            let notes = NOTES.captures(rest).unwrap();
            let (text, index) = (rest[..notes.get(0).unwrap().start()].to_owned(), index_of(rest));
            let old = self.place(index);
            assert_eq!(old.is_none(), mark == "+", "{line}");
            if mark == "~" {
                self.lines[old.unwrap()] = text;
            } else {
                old.map(|at| self.lines.remove(at));
                if notes.get(1).is_some() {
                    above = notes.get(2).map(|after| after.as_str().parse().unwrap());
                }
                self.lines.insert(above.map_or(0, |above| self.place(above).unwrap() + 1), text);
            }
            above = Some(index);
        }
    }

    fn remove(&mut self, ranges: &str) {
        let is_listed = self.listed(ranges);
        self.lines.retain(|line| !is_listed(line));
    }

    fn shift(&mut self, levels: isize, ranges: &str) {
        let is_listed = self.listed(ranges);
        for line in self.lines.iter_mut().filter(|line| is_listed(line)) {
            let depth = line.len() - line.trim_start().len();
            line.replace_range(..depth, &"\t".repeat(depth.checked_add_signed(levels).unwrap()));
        }
    }

    fn listed(&self, ranges: &str) -> impl Fn(&str) -> bool + use<> {
        let ranges = ranges.split(',').map(|range| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last) = (first.parse().unwrap(), last.parse().unwrap());
            assert!(self.place(first).and(self.place(last)).is_some(), "{range}");
            first..=last
        });
        let ranges: Vec<_> = ranges.collect();
        move |line| ranges.iter().any(|range| range.contains(&index_of(line)))
    }
}

/// The value after a line that gives it whole or as changed parts.
pub fn value_after(old: &str, line: &str) -> String {
    let unquote = |quoted: &str| serde_json::from_str::<String>(quoted).unwrap();
    if let Some((_, whole)) = line.split_once(" value=") {
        return unquote(whole);
    }
    let mut chars: Vec<char> = old.chars().collect();
    for splice in SPLICE.captures_iter(line).collect::<Vec<_>>().iter().rev() {
        let (start, end): (usize, usize) = (splice[1].parse().unwrap(), splice[2].parse().unwrap());
        chars.splice(start..end, unquote(&splice[3]).chars());
    }
    chars.into_iter().collect()
}
