//! Guesses at the names of controls that have none.

use super::{Layout, Placements};
use crate::Role;
use crate::view::{Guess, Pos, View};

/// A label, and one text that explains it.
const LABEL_TEXTS: usize = 2;
const LABEL_BYTES: usize = 100;
/// How many nodes in a control are searched for its icon.
const ICON_PARTS: usize = 6;

pub(crate) fn guess_names(view: &mut View, layout: &Layout, placements: &Placements) {
    for (pos, block) in layout.blocks.iter().skip(1).filter_map(|it| Some((it.element?, it))) {
        if view.name(pos).is_empty() && !view.node(pos).role.is_item() {
            let in_grid =
                || placements.left_of(view, pos).filter(|_| !view.node(pos).role.is_checkable());
            let label =
                is_field(view, pos).then(|| label_in_box(view, layout, pos).or_else(in_grid));
            let label = label.flatten().filter(|&it| is_label(view, it)).map(Guess::Label);
            // A row of texts is not called after an icon in it.
            let has_texts = view.node(pos).role == Role::Group && block.content.texts > 0;
            let mut parts = (pos..view.items[pos].end).take(if has_texts { 1 } else { ICON_PARTS });
            let hint = || parts.find(|&it| !view.node(it).hint.is_empty()).map(Guess::Hint);
            let guess = label.or_else(hint).filter(|_| view.is_control(pos) || view.is_plain(pos));
            view.guesses.extend(guess.map(|guess| (pos, guess)));
        }
    }
}

/// The text beside a button is what the button acts on, and not its name.
fn is_field(view: &View, pos: Pos) -> bool {
    let role = view.node(pos).role;
    role.takes_text() || role.is_checkable() || matches!(role, Role::ComboBox | Role::Slider)
}

fn is_label(view: &View, pos: Pos) -> bool {
    let text = view.name(pos);
    matches!(view.node(pos).role, Role::Text | Role::Paragraph)
        && view.is_shown(pos)
        && view.is_plain(pos)
        && text.len() <= LABEL_BYTES
        && text.contains(char::is_alphabetic)
        && view.sentence(pos).is_none()
        && !view.items[pos].continues
}

/// Only if the two have a box to themselves, but for buttons.
fn label_in_box(view: &View, layout: &Layout, pos: Pos) -> Option<Pos> {
    let block =
        layout.around(pos).skip(1).take(2).find(|&it| layout.blocks[it].content.texts > 0)?;
    let content = layout.blocks[block].content;
    let is_own = content.texts <= LABEL_TEXTS
        && content.controls <= if view.node(pos).role.is_checkable() { 1 } else { 3 }
        && !content.has_items
        && layout.elements(block).filter(|&it| is_field(view, it)).count() == 1;
    layout.lead(view, block).filter(|_| is_own)
}
