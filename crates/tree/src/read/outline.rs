//! Every line that a read could show.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};

use super::line::{first_unread_row, informative_states};
use crate::layout::{BlockId, Kind};
use crate::scene::Scene;
use crate::view::{Pos, View};
use crate::{Role, States};

pub(super) struct Line {
    /// The elements that it speaks for.
    pub span: Range<Pos>,
    pub block: BlockId,
    /// The element that it begins with. The others are its parts.
    pub head: Option<Pos>,
    /// Its head, if that is printed with its role and index.
    pub indexed: Option<Pos>,
    /// The line after the last that is indented under it.
    pub end: usize,
}

impl Line {
    pub fn shown(&self, view: &View) -> impl Iterator<Item = Pos> {
        self.span.clone().filter(|&pos| view.is_shown(pos) || Some(pos) == self.head)
    }

    pub fn is_offscreen(&self, view: &View) -> bool {
        self.shown(view).all(|pos| view.items[pos].offscreen)
    }

    pub fn focus(&self, view: &View) -> Option<Pos> {
        self.shown(view).find(|&pos| informative_states(view, pos).contains(States::FOCUSED))
    }

    /// The labels that stand as the guessed names of its controls, and so aren't printed again.
    pub fn labels(&self, view: &View) -> Vec<Pos> {
        let labels = self.shown(view).filter_map(|pos| view.guesses.get(&pos)?.label());
        labels.filter(|label| self.span.contains(label)).collect()
    }

    /// A hash of all that it says, apart from where the focus is.
    pub fn fingerprint(&self, Scene { view, identities, .. }: &Scene) -> u64 {
        let mut hash = FxHasher::default();
        self.indexed.map(|pos| identities.of(pos)).hash(&mut hash);
        for pos in self.span.clone() {
            let node = view.node(pos);
            let is_blank =
                !view.is_shown(pos) || (view.text(pos).is_empty() && states(view, pos).is_empty());
            if node.role.is_cell() && is_blank {
                let is_column =
                    !view.is_addressed(pos) && !view.below(pos).any(|it| view.is_shown(it));
                is_column.then(|| (view.items[pos].parent == self.span.start).hash(&mut hash));
            } else if view.is_shown(pos) {
                let has_index = !view.is_plain(pos) && !node.role.is_cell() && !node.role.is_item();
                (has_index.then(|| identities.of(pos)), statement(view, pos)).hash(&mut hash);
            }
        }
        hash.finish()
    }
}

fn states(view: &View, pos: Pos) -> States {
    informative_states(view, pos) - States::FOCUSED
}

/// A hash of what a line says of one element, apart from whether it has the focus.
pub(super) fn statement(view: &View, pos: Pos) -> u64 {
    let node = view.node(pos);
    let texts = (view.name(pos), view.guess(pos), view.value(pos), node.value_cut);
    let details = (&node.placeholder, &node.shortcut, &node.actions, first_unread_row(view, pos));
    FxBuildHasher.hash_one((node.role, node.depth, texts, states(view, pos), details))
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Detail {
    Joined,
    /// A line and an index for each element, but for those in a row.
    EachElement,
}

/// Of the whole window, but for its own node, which the header names.
pub(super) fn of_window(scene: &Scene, detail: Detail) -> Vec<Line> {
    lines(scene, 1..scene.layout.blocks.len(), detail, None)
}

/// Of an element, or of the line that it leads. What would be on one line with it is spread out.
pub(super) fn of_subtree(scene: &Scene, root: Pos, detail: Detail) -> Vec<Line> {
    let Scene { view, layout, .. } = scene;
    let led = layout.line_led_by(root);
    let top = led.unwrap_or(layout.home(root));
    let block = &layout.blocks[top];
    if block.element == Some(root) || led.is_some() {
        let detail =
            if block.is_line || layout.is_leaf(top) { Detail::EachElement } else { detail };
        return lines(scene, top..block.end, detail, Some(top));
    }
    let below = view.below(root);
    let is_before = |end: Pos| layout.blocks.partition_point(|it| it.span.start < end);
    let inner = lines(scene, is_before(root).max(1)..is_before(below.end), detail, Some(top));
    let (head, end) = (Some(root), inner.len() + 1);
    let own = Line { span: root..root + 1, block: top, head, indexed: head, end };
    let inner = inner.into_iter().filter(|it| it.span.end <= below.end);
    [own].into_iter().chain(inner.map(|it| Line { end: it.end + 1, ..it })).collect()
}

fn lines(
    scene: &Scene,
    blocks: Range<BlockId>,
    detail: Detail,
    root: Option<BlockId>,
) -> Vec<Line> {
    let Scene { view, layout, .. } = scene;
    let mut lines: Vec<Line> = Vec::new();
    // The blocks whose lines aren't all made yet, each with its first line.
    let mut open: Vec<(BlockId, usize)> = Vec::new();
    let mut id = blocks.start;
    let labels: FxHashSet<Pos> = view.guesses.values().filter_map(|it| it.label()).collect();
    loop {
        let is_over = |it: &mut (BlockId, usize)| layout.blocks[it.0].end <= id || id >= blocks.end;
        while let Some((_, first)) = open.pop_if(is_over) {
            let end = lines.len();
            lines.iter_mut().skip(first).take(1).for_each(|line| line.end = end);
        }
        let Some(block) = layout.blocks.get(id).filter(|_| id < blocks.end) else { return lines };
        let is_joined = match detail {
            Detail::Joined => block.is_line,
            Detail::EachElement => block.element.is_some_and(|it| view.items[it].one_line),
        };
        let is_joined = is_joined && Some(id) != root;
        let (head, at) = (block.element, lines.len());
        let indexed = head.filter(|&it| {
            detail == Detail::EachElement
                || !(view.is_plain(it) || (is_joined && view.is_plain_row(it)))
        });
        let line = |span| Line { span, block: id, head, indexed, end: at + 1 };
        match (head, lines.last_mut()) {
            _ if is_joined => {
                let line = line(block.span.clone());
                lines.push(as_its_control(view, line));
            }
            (Some(pos), _)
                if detail == Detail::Joined && labels.contains(&pos) && layout.is_leaf(id) => {}
            (Some(pos), Some(last))
                if detail == Detail::Joined && layout.is_leaf(id) && goes_on(view, last, pos) =>
            {
                last.span.end = view.items[pos].end;
            }
            (Some(pos), _) => {
                lines.push(line(pos..pos + 1));
                open.push((id, at));
            }
            (None, _) if block.kind == Kind::Item && Some(id) != root => open.push((id, at)),
            (None, _) => {}
        }
        id = if is_joined { block.end } else { id + 1 };
    }
}

/// Whether a text or a link is the next piece of the sentence that a line has begun.
fn goes_on(view: &View, line: &Line, pos: Pos) -> bool {
    let Some(last) = line.span.clone().rfind(|&it| view.is_shown(it)) else { return false };
    let is_link = |it: Pos| view.node(it).role == Role::Link;
    let is_text = |it: Pos| view.node(it).role == Role::Text && view.is_plain(it);
    let is_joined = view.items[pos].continues
        || (is_text(last) && is_link(pos) && view.node(last).name.ends_with(' '))
        || (is_link(last) && is_text(pos) && view.node(pos).name.starts_with([' ', '.', ',']));
    is_joined
        && line.head.is_some_and(is_text)
        && view.items[last].end == pos
        && view.items[last].parent == view.items[pos].parent
}

/// A control reads as itself, if all else on its line is its label or a list item that says nothing.
fn as_its_control(view: &View, line: Line) -> Line {
    let labels = line.labels(view);
    let is_wrapper = |pos: Pos| {
        let node = view.node(pos);
        node.role == Role::ListItem
            && view.text(pos).is_empty()
            && informative_states(view, pos).is_empty()
            && node.actions.is_empty()
    };
    let parts: Vec<Pos> =
        line.shown(view).filter(|&it| !labels.contains(&it) && !is_wrapper(it)).collect();
    match parts[..] {
        [only] if !view.is_plain(only) => Line { head: Some(only), indexed: Some(only), ..line },
        _ => line,
    }
}
