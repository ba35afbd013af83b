//! Toolbars that an app has made anew. Their controls do what they did, and so keep their indices.

use rustc_hash::FxHashMap;

use crate::view::{Pos, View};
use crate::{NodeId, Role};

/// The toolbar's name, and the control's role and name.
type Place<'v> = (&'v str, Role, &'v str);

/// Each node of `before` that another has replaced, with that one.
pub(crate) fn replacements(before: &View, now: &View) -> Vec<(NodeId, NodeId)> {
    let new = toolbar_parts(now);
    let pairs =
        toolbar_parts(before).into_iter().filter_map(|(place, old)| old.zip(*new.get(&place)?));
    pairs
        .filter(|&(old, new)| now.position(old).is_none() && before.position(new).is_none())
        .collect()
}

/// `None` where several share a place. A toolbar in a page or a row may belong to some item.
fn toolbar_parts(view: &View) -> FxHashMap<Place<'_>, Option<NodeId>> {
    let (mut parts, mut pos): (FxHashMap<_, _>, Pos) = (FxHashMap::default(), 1);
    while let Some(item) = view.items.get(pos) {
        let role = item.node.role;
        if role == Role::Toolbar && !view.name(pos).is_empty() {
            for part in
                (pos..item.end).filter(|&part| view.is_shown(part) && !view.name(part).is_empty())
            {
                let node = view.node(part);
                let place = (view.name(pos), node.role, view.name(part));
                parts.entry(place).and_modify(|id| *id = None).or_insert(Some(node.id));
            }
        }
        let is_done = matches!(role, Role::Toolbar | Role::Document) || role.is_item();
        pos = if is_done { item.end } else { pos + 1 };
    }
    parts
}
