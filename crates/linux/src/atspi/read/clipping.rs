//! What a box cuts off, in a toolkit that calls it shown all the same: the content of a folded
//! panel, of a pane of no size, or of a box that is too small for it.

use glovebox_tree::{Node, NodeId, Rect, Role, States};

use crate::atspi::client::{Reader, Subject};
use crate::atspi::dbus::all;
use crate::atspi::model::AtspiRole;

/// A border is all that is left of a box that is no thicker than this.
const THINNEST: i32 = 2;

/// Whether its box tells anything, and so is worth a call.
pub fn is_concerned(reader: Reader, subject: Subject) -> bool {
    subject.record.ancestry.clip.is_some() || reader.toolkit.clips_children(subject)
}

/// What the children of a node with that box are seen through.
pub fn clip_for_children(reader: Reader, subject: Subject, role: Role, own: Rect) -> Option<Rect> {
    let is_plain_box = matches!(role, Role::Group | Role::Splitter);
    let outer = subject.record.ancestry.clip.unwrap_or(own);
    (is_plain_box && subject.basics.role != AtspiRole::Viewport)
        .then(|| own.intersection(outer).unwrap_or(own))
        .filter(|_| reader.toolkit.clips_children(subject))
}

pub async fn hide_if_cut_off(
    reader: Reader<'_>,
    subject: Subject<'_>,
    node: &mut Node,
    place: Option<Rect>,
) {
    if let Some(own) = place
        && is_cut_off(reader, subject, node.role, own).await
    {
        node.states.insert(States::HIDDEN);
    }
}

async fn is_cut_off(reader: Reader<'_>, subject: Subject<'_>, role: Role, own: Rect) -> bool {
    // A popup lies outside what holds it.
    if matches!(role, Role::Menu | Role::Dialog | Role::Window | Role::Tooltip) {
        return false;
    }
    let Some(clip) = subject.record.ancestry.clip else { return false };
    if matches!(role, Role::Group | Role::Splitter | Role::ScrollArea) {
        // A box that only stands for what it holds has no size at all.
        if own.width.max(own.height) == 0 && !reader.toolkit.clips_children(subject) {
            return false;
        }
        if own.width.min(own.height) <= THINNEST {
            return true;
        }
    }
    // The window may have moved since its ancestors were read.
    own.is_empty()
        || (!shows_through(own, clip) && is_outside_ancestors(reader, subject.id, own).await)
}

fn shows_through(own: Rect, clip: Rect) -> bool {
    own.intersection(clip).is_some_and(|part| {
        part.width > THINNEST.min(own.width - 1) && part.height > THINNEST.min(own.height - 1)
    })
}

async fn is_outside_ancestors(reader: Reader<'_>, id: NodeId, own: Rect) -> bool {
    let clipping: Vec<_> = {
        let objects = reader.peer.objects.lock();
        let path = [id].into_iter().chain(objects.ancestors(id)).map_while(|it| objects.record(it));
        let clipped = path.take_while(|record| record.ancestry.clip.is_some());
        clipped.filter_map(|record| objects.object(record.parent?).cloned()).collect()
    };
    let boxes = all(clipping.iter().map(|it| reader.place(it))).await;
    boxes.into_iter().flatten().any(|it| !shows_through(own, it))
}
