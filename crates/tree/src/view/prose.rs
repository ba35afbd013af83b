//! Sentences that a page gives in pieces, one for each change of style.

use super::{Pos, View};
use crate::Role;

/// Marks each piece that continues the one before it, and keeps each sentence with its first piece.
pub(super) fn join(view: &mut View) {
    let mut first: Pos = 0;
    for pos in 1..view.items.len() {
        if !continues(view, pos) {
            first = pos;
            continue;
        }
        view.items[pos].continues = true;
        let [start, piece] = [first, pos].map(|it| view.items[it].node.name.as_str());
        view.sentences.entry(first).or_insert_with(|| start.trim_start().into()).push_str(piece);
    }
    view.sentences.values_mut().for_each(|it| it.truncate(it.trim_end().len()));
}

/// Texts side by side are as often separate labels. Those have no space at their ends.
fn continues(view: &View, pos: Pos) -> bool {
    let is_piece = |pos: Pos| view.node(pos).role == Role::Text && view.is_plain(pos);
    let (before, parent) = (pos - 1, view.items[pos].parent);
    let (left, right) = (&view.node(before).name, &view.node(pos).name);
    view.items[before].parent == parent
        && [before, pos].into_iter().all(|it| is_piece(it) && view.is_shown(it))
        && view.below(pos).is_empty()
        && (left.ends_with(' ') || right.starts_with([' ', '.', ',', ';', ':', '!', '?', ')']))
}
