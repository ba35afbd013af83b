//! `within` a text: in the card, row or section that says it.

use std::ops::Range;

use crate::Role;
use crate::layout::{BlockId, Kind};
use crate::scene::Scene;
use crate::view::Pos;

/// A text speaks for a box up to this size. For a larger one, only its first text does.
const SMALL_BOX: usize = 12;
const LEVELS: usize = 12;

/// Whether nothing is in it, so that `within` must mean what is around it.
pub(super) fn is_label(Scene { view, .. }: &Scene, pos: Pos) -> bool {
    let role = view.node(pos).role;
    let holds_nothing = !view.below(pos).any(|it| view.is_shown(it));
    pos > 0 && holds_nothing && (view.is_plain(pos) || view.is_control(pos) || role.is_cell())
}

/// The candidates in the nearest box around the label that has any. None is taken from a list's
/// other items, so a card that lacks the button gives nothing.
pub(super) fn around(scene: &Scene, label: Pos, candidates: &[Pos]) -> Vec<Pos> {
    let Scene { view, layout, .. } = scene;
    let is_listed = |&block: &BlockId| layout.blocks[block].kind != Kind::Single;
    let boxes: Vec<BlockId> = layout.around(label).take(LEVELS).collect();
    let outermost_item = boxes.iter().rposition(is_listed);
    let is_own = |&pos: &Pos| {
        let item = layout.around(pos).take(LEVELS).find(is_listed);
        outermost_item.is_none() || item.is_none_or(|it| boxes.contains(&it))
    };
    // The boxes inside an item are too rough a guess to choose between two of its controls.
    for (level, &block) in
        boxes.iter().enumerate().skip(boxes.iter().position(is_listed).unwrap_or(0))
    {
        let speaks_for_it = match outermost_item {
            Some(outermost) => level <= outermost,
            None => {
                layout.blocks[block].content.size() <= SMALL_BOX
                    || layout.lead(view, block) == Some(label)
            }
        };
        if !speaks_for_it {
            break;
        }
        let inside = among(candidates, &layout.blocks[block].span).iter().copied();
        let inside: Vec<Pos> = inside.filter(|&it| it != label).collect();
        // What is in a list of its own, as a card's tags are, counts only in the label's own item.
        let is_innermost = boxes[..level].iter().all(|it| !is_listed(it));
        let is_wanted = |pos: &Pos| match outermost_item {
            Some(_) => is_innermost || is_own(pos),
            None => !is_in_other_card(scene, block, label, *pos),
        };
        let found: Vec<Pos> = inside.into_iter().filter(is_wanted).collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}

/// A card that lacks the buttons of the others isn't known to be one. But unless the label is their
/// title, what stands by another text in a list or a grid is that text's.
fn is_in_other_card(scene: &Scene, list: BlockId, label: Pos, candidate: Pos) -> bool {
    let Scene { view, layout, .. } = scene;
    let part_with = |pos| layout.around(pos).find(|&it| layout.blocks[it].parent == list);
    let (Some(own), Some(other)) = (part_with(label), part_with(candidate)) else { return false };
    let (is_other, own, other) = (own != other, &layout.blocks[own], &layout.blocks[other]);
    let is_title = layout.lead(view, list) == Some(label)
        && (own.content.texts == 1 || view.node(label).role == Role::Heading);
    is_other
        && other.content.texts > 0
        && (other.is_column || (layout.blocks[list].content.has_items && !is_title))
}

fn among<'a>(candidates: &'a [Pos], span: &Range<Pos>) -> &'a [Pos] {
    let before = |end: Pos| candidates.partition_point(|&it| it < end);
    &candidates[before(span.start)..before(span.end)]
}
