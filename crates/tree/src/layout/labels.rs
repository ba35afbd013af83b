//! Guesses at the names of controls that have none.

use super::Layout;
use crate::Role;
use crate::view::{Guess, Pos, View};

/// A label, and one text that explains it.
const LABEL_TEXTS: usize = 2;
const LABEL_BYTES: usize = 100;
/// How many nodes in a control are searched for its icon.
const ICON_PARTS: usize = 6;

pub(crate) fn guess_names(view: &mut View, layout: &Layout) {
    view.guesses.clear();
    for pos in layout.blocks.iter().skip(1).filter_map(|it| it.element) {
        if view.name(pos).is_empty() && !view.node(pos).role.is_item() {
            let label = label_beside(view, layout, pos).map(Guess::Label);
            let mut parts = (pos..view.items[pos].end).take(ICON_PARTS);
            let hint = || parts.find(|&it| !view.node(it).hint.is_empty()).map(Guess::Hint);
            let guess = label.or_else(hint).filter(|_| view.is_control(pos) || view.is_plain(pos));
            view.guesses.extend(guess.map(|guess| (pos, guess)));
        }
    }
}

/// Only if the two have a box to themselves, but for buttons. The text beside a button is what the
/// button acts on, and not its name.
fn label_beside(view: &View, layout: &Layout, pos: Pos) -> Option<Pos> {
    let is_field = |pos: Pos| {
        let role = view.node(pos).role;
        role.takes_text() || role.is_checkable() || matches!(role, Role::ComboBox | Role::Slider)
    };
    let mut around = layout.around(pos).skip(1).take(2);
    let block = around.find(|&it| layout.blocks[it].content.texts > 0).filter(|_| is_field(pos))?;
    let content = layout.blocks[block].content;
    let is_own = content.texts <= LABEL_TEXTS
        && content.controls <= if view.node(pos).role.is_checkable() { 1 } else { 3 }
        && layout.elements(block).filter(|&it| is_field(it)).count() == 1;
    let is_label = |&label: &Pos| {
        let text = view.name(label);
        matches!(view.node(label).role, Role::Text | Role::Paragraph)
            && text.len() <= LABEL_BYTES
            && text.contains(char::is_alphabetic)
            && view.sentence(label).is_none()
    };
    is_own.then(|| layout.lead(view, block).filter(is_label))?
}
