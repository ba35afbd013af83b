//! Every line that a read could show, with its place among the others.

use std::ops::Range;

use crate::view::{Pos, View};

/// Deeper elements are listed at this depth, so that tabs can't use up a budget.
const MAX_DEPTH: usize = 24;
/// The texts of one line may take this share of the budget.
const LINE_SHARE: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// All but the window's own node, which the header names.
    Window,
    Subtree(Pos),
    /// This element and the siblings after it, up to that one if there is one.
    Rest(Pos, Option<Pos>),
}

pub(super) struct OutlineLine {
    pub pos: Pos,
    pub depth: usize,
    pub parent: Option<usize>,
    pub previous_sibling: Option<usize>,
    pub next_sibling: Option<usize>,
    /// What is below it in the view goes on this line.
    pub one_line: bool,
    /// Tokens for its texts.
    pub allowance: usize,
}

impl OutlineLine {
    /// The items that the line speaks for.
    pub fn span(&self, view: &View) -> Range<Pos> {
        self.pos..if self.one_line { view.items[self.pos].end } else { self.pos + 1 }
    }
}

pub(super) struct Outline {
    pub lines: Vec<OutlineLine>,
    pub scope: Scope,
    pub with_frames: bool,
}

fn positions(view: &View, scope: Scope) -> Range<Pos> {
    match scope {
        Scope::Window => 1..view.items.len(),
        Scope::Subtree(root) => root..view.items[root].end,
        Scope::Rest(first, until) => {
            let mut above = view.items[first].parent;
            while !view.is_shown(above) {
                above = view.items[above].parent;
            }
            first..view.items[above].end.min(until.unwrap_or(Pos::MAX))
        }
    }
}

impl Outline {
    pub fn new(view: &View, scope: Scope, max_tokens: usize, with_frames: bool) -> Outline {
        let mut lines: Vec<OutlineLine> = Vec::new();
        // The last line at each depth, down to the last line of all.
        let mut path: Vec<usize> = Vec::new();
        let Range { start: mut pos, end } = positions(view, scope);
        while pos < end {
            let item = &view.items[pos];
            let is_root = scope == Scope::Subtree(pos);
            let one_line = item.one_line && !is_root;
            if is_root || view.is_shown(pos) {
                let encloses = |&&at: &&usize| view.items[lines[at].pos].end > pos;
                let depth = path.iter().take(MAX_DEPTH).take_while(encloses).count();
                let (at, previous_sibling) = (lines.len(), path.get(depth).copied());
                if let Some(previous) = previous_sibling {
                    lines[previous].next_sibling = Some(at);
                }
                path.truncate(depth);
                lines.push(OutlineLine {
                    pos,
                    depth,
                    parent: path.last().copied(),
                    previous_sibling,
                    next_sibling: None,
                    one_line,
                    allowance: if is_root { max_tokens / 3 * 2 } else { max_tokens / LINE_SHARE },
                });
                path.push(at);
            }
            pos = if one_line { item.end } else { pos + 1 };
        }
        Outline { lines, scope, with_frames }
    }

    /// The sibling that ends a run of lines at `depth`, given the line after the run.
    pub fn end_of_run(&self, after: usize, depth: usize) -> Option<Pos> {
        match (self.lines.get(after), self.scope) {
            (Some(line), _) => (line.depth == depth).then_some(line.pos),
            (None, Scope::Rest(_, until)) => until,
            (None, _) => None,
        }
    }
}
