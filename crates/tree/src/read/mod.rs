//! A read: the lines that fit the budget, whole or as a diff from the last printed ones.

mod budget;
mod diff;
mod line;
mod outline;
mod splice;

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

pub use line::Urls;
pub(crate) use line::summary;
use line::{LineWriter, rest_text};
use outline::Outline;
pub(crate) use outline::Scope;

use crate::index::IndexedView;
use crate::view::{Pos, View};
use crate::{Index, NodeId, Rect, TreeError, TreeErrorKind};

pub const DEFAULT_MAX_TOKENS: usize = 4000;
/// Room for one element and the line that counts the others.
const MIN_MAX_TOKENS: usize = 100;

pub type Frames = HashMap<NodeId, Rect>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// No diff.
    pub whole: bool,
    /// The text won't be printed, so the next diff doesn't start from it.
    pub silent: bool,
    /// A diff even if only `Trees::mark` came before, and nothing was printed.
    pub since_marked: bool,
    /// One subtree, always whole. It leaves the baseline of the window's diffs alone.
    pub root: Option<Index>,
    pub max_tokens: Option<usize>,
    /// Those of `Trees::nodes_with_urls`, if the read is to show them. It is then whole.
    pub urls: Option<Urls>,
}

impl ReadOptions {
    pub(crate) fn budget(&self) -> Result<usize, TreeError> {
        match self.max_tokens.unwrap_or(DEFAULT_MAX_TOKENS) {
            tokens @ MIN_MAX_TOKENS.. => Ok(tokens),
            tokens => Err(TreeError::new(
                TreeErrorKind::Invalid,
                format!("A read doesn't fit in {tokens} tokens."),
                format!("Set maxTokens to {MIN_MAX_TOKENS} or more."),
            )),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReadKind {
    Whole,
    Diff,
    Unchanged,
    /// The window has no element to show.
    Empty,
}

/// All of a read but its header.
#[derive(Clone, Debug, PartialEq)]
pub struct Read {
    pub kind: ReadKind,
    /// With no line break at the end.
    pub text: String,
    /// The marks that a diff uses, such as `~ changed, + added`.
    pub legend: String,
    /// Such as `7 menu "File"`.
    pub open_menu: Option<String>,
    /// Every line comes from OCR, and none says so.
    pub is_all_ocr: bool,
}

/// One printed line.
struct PrintedLine {
    index: Index,
    depth: usize,
    /// What follows the index.
    text: String,
    /// A hash of what was cut from the text.
    cut: u64,
    frame: Option<Rect>,
    stands_for: LineContent,
}

enum LineContent {
    /// An element, by its place in the outline.
    Element(usize),
    /// The outline's lines that were left out here.
    Rest(Range<usize>),
}

impl PrintedLine {
    fn print(&self, out: &mut String, text: &str) {
        out.extend(std::iter::repeat_n('\t', self.depth));
        let _ = write!(out, "{} {text}", self.index);
        if let Some(Rect { x, y, width, height }) = self.frame {
            let _ = write!(out, " @{x},{y} {width}x{height}");
        }
    }
}

/// Which of a view's lines a read shows.
pub(crate) struct ReadPlan {
    view: Arc<View>,
    outline: Outline,
    chosen: Vec<bool>,
    max_tokens: usize,
    with_urls: bool,
}

/// A read as it was printed.
pub(crate) struct Baseline {
    plan: ReadPlan,
    lines: Vec<PrintedLine>,
    open_menu: Option<String>,
}

impl Baseline {
    /// The answer, without a look at the tree, if nothing can have changed.
    pub fn unchanged(
        &self,
        view: &Arc<View>,
        max_tokens: usize,
        frames: Option<&Frames>,
    ) -> Option<Read> {
        let is_same = Arc::ptr_eq(&self.plan.view, view) && self.plan.max_tokens == max_tokens;
        (is_same && frames.is_none() && !self.plan.outline.with_frames && !self.plan.with_urls)
            .then(|| self.read(ReadKind::Unchanged, String::new(), String::new()))
    }

    fn read(&self, kind: ReadKind, text: String, legend: String) -> Read {
        let kind = if self.lines.is_empty() { ReadKind::Empty } else { kind };
        let is_all_ocr = self.plan.view.is_all_ocr && kind != ReadKind::Empty;
        Read { kind, text, legend, open_menu: self.open_menu.clone(), is_all_ocr }
    }

    /// URLs are no part of a line's own text, or the next diff would take them for a change.
    fn whole<K: Copy>(&self, indexed: &mut IndexedView<K>, urls: Option<&Urls>) -> String {
        let mut out = String::new();
        for line in &self.lines {
            match line.stands_for {
                LineContent::Element(at) if urls.is_some() => {
                    let mut index = |pos| indexed.index(pos);
                    let writer = LineWriter::new(&self.plan.view, &mut index).with_urls(urls);
                    line.print(&mut out, &writer.line(&self.plan.outline.lines[at]).0);
                }
                _ => line.print(&mut out, &line.text),
            }
            out.push('\n');
        }
        out.pop();
        out
    }
}

impl ReadPlan {
    pub fn new(
        view: Arc<View>,
        scope: Scope,
        max_tokens: usize,
        with_frames: bool,
        urls: Option<&Urls>,
    ) -> ReadPlan {
        let outline = Outline::new(&view, scope, max_tokens, with_frames);
        let chosen = budget::choose(&view, &outline, max_tokens, urls);
        ReadPlan { view, outline, chosen, max_tokens, with_urls: urls.is_some() }
    }

    pub fn nodes(&self) -> Vec<NodeId> {
        let chosen = (0..self.chosen.len()).filter(|&at| self.chosen[at]);
        chosen.map(|at| self.view.node(self.pos(at)).id).collect()
    }

    pub fn read<K: Copy>(
        self,
        indexed: &mut IndexedView<K>,
        before: Option<&Baseline>,
        frames: Option<&Frames>,
        urls: Option<&Urls>,
    ) -> (Read, Baseline) {
        let lines = self.lines(indexed, frames);
        let open_menu = self.view.open_menu().map(|pos| indexed.label(pos));
        let now = Baseline { plan: self, lines, open_menu };
        let whole = now.whole(indexed, urls);
        let read = match before.map(|before| diff::between(before, &now, indexed)) {
            Some((text, legend)) if text.is_empty() => now.read(ReadKind::Unchanged, text, legend),
            Some((text, legend)) if text.len() <= whole.len() => {
                now.read(ReadKind::Diff, text, legend)
            }
            _ => now.read(ReadKind::Whole, whole, String::new()),
        };
        (read, now)
    }

    fn pos(&self, at: usize) -> Pos {
        self.outline.lines[at].pos
    }

    fn lines<K: Copy>(
        &self,
        indexed: &mut IndexedView<K>,
        frames: Option<&Frames>,
    ) -> Vec<PrintedLine> {
        let (outline, mut lines, mut at) = (&self.outline, Vec::new(), 0);
        while let Some(first) = outline.lines.get(at) {
            let depth = first.depth;
            if self.chosen[at] {
                let index = indexed.index(first.pos);
                let (text, cut) =
                    LineWriter::new(&self.view, &mut |pos| indexed.index(pos)).line(first);
                let frame = frames.and_then(|it| it.get(&self.view.node(first.pos).id)).copied();
                lines.push(PrintedLine {
                    index,
                    depth,
                    text,
                    cut,
                    frame,
                    stands_for: LineContent::Element(at),
                });
                at += 1;
            } else {
                let end = (at..self.chosen.len())
                    .find(|&next| self.chosen[next] || outline.lines[next].depth < depth)
                    .unwrap_or(self.chosen.len());
                let index = indexed.index_of_rest(first.pos, outline.end_of_run(end, depth));
                let (text, stands_for) = (rest_text(index, end - at), LineContent::Rest(at..end));
                lines.push(PrintedLine { index, depth, text, cut: 0, frame: None, stands_for });
                at = end;
            }
        }
        lines
    }
}
