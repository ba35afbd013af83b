//! A window at one moment: its elements, how they group, and who each of them is.

use crate::Role;
use crate::identity::Identities;
use crate::layout::Layout;
use crate::text::SEPARATOR;
use crate::view::{Pos, View};

#[derive(Default)]
pub(crate) struct Scene {
    pub view: View,
    pub layout: Layout,
    pub identities: Identities,
}

/// Enough of an item to know it by.
const TITLE_TEXTS: usize = 6;
const TITLE_PARTS: usize = 24;

impl Scene {
    /// Whether it is in an item that has no role. The app itself can't tell that such an item has
    /// been filled with another, so it takes a read to know what the element stands for now.
    pub fn is_in_inferred_item(&self, pos: Pos) -> bool {
        self.view.items[pos].entry.is_none()
            && !self.view.node(pos).role.is_item()
            && self.identities.known[pos].was_in_item
    }

    /// What the item that an element is in says: a row's title, or a card's first texts.
    pub fn item_title(&self, pos: Pos) -> Option<String> {
        let (view, layout) = (&self.view, &self.layout);
        if let Some(row) = view.items[pos].entry {
            return Some(view.title(row).to_owned());
        }
        let item = layout.item_around(pos).filter(|&it| layout.blocks[it].element != Some(pos))?;
        let parts = layout.elements(item).take(TITLE_PARTS);
        let says = |&it: &Pos| view.is_plain(it) || view.node(it).role == Role::Link;
        let texts: Vec<&str> =
            parts.filter(says).take(TITLE_TEXTS).map(|it| view.text(it)).collect();
        Some(texts.join(SEPARATOR))
    }
}
