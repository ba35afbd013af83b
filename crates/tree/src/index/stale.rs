//! What to say of an index whose element is gone.

use std::fmt;

use super::{GoneReason, Index, IndexRecord, IndexedView, READ_AGAIN};
use crate::identity::Identity;
use crate::scene::Scene;
use crate::text::{head, quote, quote_unless_plain};
use crate::view::{Form, Pos};
use crate::{NodeId, Role, TreeError, TreeErrorKind};

/// A little more than `quote` shows, so that it still marks the cut.
const KEPT_CHARS: usize = 96;

/// An element as the script last met it.
#[derive(Clone)]
pub(crate) struct Description {
    role: Role,
    title: String,
    is_guess: bool,
    identifier: String,
    /// The title of the item that it is in: one row's "Delete" is no successor of another's.
    item: String,
    node: NodeId,
    /// What was there by then was its neighbour, and not its replacement.
    latest: Identity,
}

fn item_title(scene: &Scene, pos: Pos) -> String {
    let title = scene.item_title(pos).filter(|_| !scene.view.is_addressed(pos));
    head(&title.unwrap_or_default(), KEPT_CHARS).to_owned()
}

impl Description {
    pub fn of(scene: &Scene, pos: Pos) -> Description {
        let (view, node) = (&scene.view, scene.view.node(pos));
        Description {
            role: node.role,
            title: head(view.guess(pos).unwrap_or(view.title(pos)), KEPT_CHARS).to_owned(),
            is_guess: view.guess(pos).is_some(),
            identifier: head(&node.identifier, KEPT_CHARS).to_owned(),
            item: item_title(scene, pos),
            node: node.id,
            latest: scene.identities.latest,
        }
    }

    /// The one new element that has its role, its name or id, and an item of the same title.
    fn successor(&self, scene: &Scene, latest: Identity) -> Option<Pos> {
        let view = &scene.view;
        let same = |was: &str, now: &str| !was.is_empty() && was == head(now, KEPT_CHARS);
        let mut alike = (1..view.items.len()).filter(|&pos| {
            view.node(pos).role == self.role
                && view.items[pos].form != Form::Repeat
                && scene.identities.of(pos) > latest
                && (same(&self.title, view.title(pos))
                    || same(&self.identifier, &view.node(pos).identifier))
                && self.item == item_title(scene, pos)
        });
        alike.next().filter(|_| alike.next().is_none())
    }
}

impl fmt::Display for Description {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.role)?;
        if !self.title.is_empty() {
            write!(out, " {}{}", quote(&self.title), if self.is_guess { "?" } else { "" })
        } else if !self.identifier.is_empty() {
            write!(out, " id={}", quote_unless_plain(&self.identifier))
        } else {
            Ok(())
        }
    }
}

impl<K: Copy> IndexRecord<K> {
    /// `indexed` is its window, if that is still there.
    pub fn stale(&self, index: Index, indexed: Option<&mut IndexedView<K>>) -> TreeError {
        let Some(was) = &self.description else {
            let cause = format!("The elements that {index} stood for have changed.");
            return TreeError::new(TreeErrorKind::Stale, cause, READ_AGAIN);
        };
        // Another helper has given out all nodes anew.
        let is_restarted = self.gone == Some(GoneReason::HelperLost);
        let (node, latest) =
            if is_restarted { Default::default() } else { (Some(was.node), was.latest) };
        let is_reused =
            indexed.as_ref().zip(node).is_some_and(|(it, node)| it.view.position(node).is_some());
        let why = match self.gone {
            Some(GoneReason::WindowClosed) => ": its window closed",
            Some(GoneReason::HelperLost) => ": the helper restarted",
            _ if is_reused => ": its row shows another item now",
            _ => "",
        };
        let successor = indexed.and_then(|indexed| {
            // On a node that was filled anew, its successor would be that same control.
            let pos = was
                .successor(indexed.scene, latest)
                .filter(|&it| Some(indexed.view.node(it).id) != node)?;
            Some(format!("Its likely successor is {}.", indexed.label(pos)))
        });
        let cause = format!("{index} {was} is gone{why}.");
        TreeError::new(TreeErrorKind::Stale, cause, successor.unwrap_or_else(|| READ_AGAIN.into()))
    }
}
