//! Tells which elements of one scene are those of the next.
//!
//! An element is what a person would take it for: its role, its text and the item that it is in. The
//! app's own node is only a hint, since some apps make all nodes anew and others fill old ones with
//! other items. In doubt an element is a new one, so that no index passes to another item.

mod items;
mod loose;
mod matcher;

use self::matcher::{Matcher, Side};
use crate::NodeId;
use crate::identity::{Identities, Known};
use crate::layout::Layout;
use crate::scene::Scene;
use crate::view::{Nodes, View};

/// Fewer elements that go at once were deleted, and were no page.
const PAGE_PARTS: usize = 20;

impl Identities {
    /// `printed` is the scene that the reader knows. A page that a script has left and come back to
    /// is that same page, if it looks it.
    pub fn after(
        before: &Scene,
        printed: Option<&Scene>,
        (view, layout): (&View, &Layout),
        nodes: &Nodes,
    ) -> Identities {
        let now = Side::new(view, layout);
        let mut inherited: Vec<Option<Known>> = vec![None; view.items.len()];
        let mut all = Identities { latest: before.identities.latest, ..Identities::default() };
        let left = printed.filter(|it| it.identities.are_mostly_gone_from(&before.identities));
        for earlier in [before].into_iter().chain(left) {
            let origins = Matcher::new(earlier, &now, nodes).origins();
            for (pos, origin) in origins.into_iter().enumerate() {
                let woken = earlier.identities.hidden.get(&view.node(pos).id).copied();
                let woken = woken.filter(|it| it.item == now.item_look(pos));
                if let Some(known) = origin.map(|it| earlier.identities.known[it]).or(woken)
                    && inherited[pos].is_none()
                    && *all.positions.entry(known.identity).or_insert(pos) == pos
                {
                    inherited[pos] = Some(known);
                }
            }
        }
        for (pos, earlier) in inherited.into_iter().enumerate() {
            let identity = earlier.map_or_else(|| all.admit(pos), |it| it.identity);
            let item = now.item_look(pos);
            let on_node =
                before.view.position(view.node(pos).id).map(|it| before.identities.known[it]);
            let was_in_item =
                item.is_some() || earlier.or(on_node).is_some_and(|it| it.was_in_item);
            all.known.push(Known { identity, was_in_item, item });
        }
        let shown = before.view.items.iter().map(|it| it.node.id).zip(&before.identities.known);
        let earlier = shown.chain(before.identities.hidden.iter().map(|(&id, known)| (id, known)));
        let is_hidden = |(id, known): &(NodeId, &Known)| {
            nodes.contains_key(id)
                && view.position(*id).is_none()
                && !all.positions.contains_key(&known.identity)
        };
        all.hidden = earlier.filter(is_hidden).map(|(id, &known)| (id, known)).collect();
        all
    }

    fn are_mostly_gone_from(&self, later: &Identities) -> bool {
        let gone = self.known.iter().filter(|it| later.position(it.identity).is_none()).count();
        gone > PAGE_PARTS && gone * 2 > self.known.len()
    }
}
