//! What a gone element was, and what has most likely replaced it.

use std::fmt;

use super::{GoneReason, Index, IndexRecord, IndexedView, READ_AGAIN, Referent};
use crate::text::{head, quote, quote_unless_plain};
use crate::view::{Form, Pos, View};
use crate::{NodeId, Role, TreeError, TreeErrorKind};

/// A little more than `quote` shows, so that it still marks the cut.
const KEPT_CHARS: usize = 96;

#[derive(Clone)]
pub(crate) struct Description {
    role: Role,
    title: String,
    identifier: String,
    /// The title of the row that it is in: one row's "Delete" is no successor of another's.
    entry: String,
    parent: NodeId,
    pos: Pos,
}

fn entry_title(view: &View, pos: Pos) -> &str {
    let entry = view.items[pos].entry.filter(|_| !view.is_addressed(pos));
    entry.map_or("", |entry| head(view.title(entry), KEPT_CHARS))
}

impl Description {
    pub fn of(view: &View, pos: Pos) -> Description {
        let node = view.node(pos);
        Description {
            role: node.role,
            title: head(view.title(pos), KEPT_CHARS).to_owned(),
            identifier: head(&node.identifier, KEPT_CHARS).to_owned(),
            entry: entry_title(view, pos).to_owned(),
            parent: view.node(view.items[pos].parent).id,
            pos,
        }
    }

    /// How much the item looks like this one, if at all.
    fn likeness(&self, view: &View, pos: Pos) -> Option<u8> {
        let same = |was: &str, now: &str| !was.is_empty() && was == head(now, KEPT_CHARS);
        let likeness = 2 * u8::from(same(&self.title, view.title(pos)))
            + u8::from(same(&self.identifier, &view.node(pos).identifier));
        (likeness > 0 && self.entry == entry_title(view, pos)).then_some(likeness)
    }
}

impl fmt::Display for Description {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.role)?;
        if !self.title.is_empty() {
            write!(out, " {}", quote(&self.title))
        } else if !self.identifier.is_empty() {
            write!(out, " id={}", quote_unless_plain(&self.identifier))
        } else {
            Ok(())
        }
    }
}

impl<K: Copy> IndexRecord<K> {
    pub fn stale(
        &self,
        index: Index,
        cause: GoneReason,
        indexed: Option<&mut IndexedView<K>>,
    ) -> TreeError {
        if matches!(self.referent, Referent::Rest(..)) {
            let cause = format!("The elements that {index} stood for have changed.");
            return TreeError::new(TreeErrorKind::Stale, cause, READ_AGAIN);
        }
        let why = match cause {
            GoneReason::Removed => "",
            GoneReason::Recycled => ": its row shows another item now",
            GoneReason::WindowClosed => ": its window closed",
            GoneReason::HelperLost => ": the helper restarted",
        };
        // In a row with no role, any successor would be that same control under a new index.
        let is_relabelled = cause == GoneReason::Recycled
            && self.description.entry.is_empty()
            && !self.description.role.is_item()
            && !self.description.role.is_cell();
        let hint =
            indexed.filter(|_| !is_relabelled).and_then(|indexed| self.point_to_successor(indexed));
        let cause = format!("{index} {} is gone{why}.", self.description);
        TreeError::new(TreeErrorKind::Stale, cause, hint.unwrap_or_else(|| READ_AGAIN.to_owned()))
    }

    fn point_to_successor(&self, indexed: &mut IndexedView<K>) -> Option<String> {
        let (was, view, (_, newest)) = (&self.description, indexed.view, self.gone?);
        // What had an index while this element lived was its neighbour, not its replacement.
        let is_new = |&pos: &Pos| {
            let node = view.node(pos);
            node.role == was.role
                && view.items[pos].form != Form::Repeat
                && indexed.indices.get(&Referent::Element(node.id)).is_none_or(|&it| it > newest)
        };
        let likeliest = (0..view.items.len())
            .filter(is_new)
            .filter_map(|pos| Some((was.likeness(view, pos)?, pos)))
            .min_by_key(|&(likeness, pos)| (u8::MAX - likeness, pos.abs_diff(was.pos)));
        if let Some((_, pos)) = likeliest {
            return Some(format!("Its likely successor is {}.", indexed.label(pos)));
        }
        let parent = view.node(view.items.get(was.pos)?.parent).id;
        (parent == was.parent && is_new(&was.pos))
            .then(|| format!("In its place is {}.", indexed.label(was.pos)))
    }
}
