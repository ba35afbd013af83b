//! A window at one moment: its elements, how they group, and who each of them is.

use crate::identity::Identities;
use crate::layout::Layout;
use crate::view::{Pos, View};

#[derive(Default)]
pub(crate) struct Scene {
    pub view: View,
    pub layout: Layout,
    pub identities: Identities,
}

impl Scene {
    /// The element that stands for the item that this one is in: a row, or a card's first text.
    pub fn item_of(&self, pos: Pos) -> Option<Pos> {
        let (view, layout) = (&self.view, &self.layout);
        let inferred = || {
            let item = layout.item_around(pos)?;
            layout.blocks[item].element.or_else(|| layout.lead(view, item))
        };
        view.items[pos].entry.or_else(inferred)
    }
}
