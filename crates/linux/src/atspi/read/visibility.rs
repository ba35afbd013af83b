//! Whether an object is hidden or out of view, and whether a menu is open.

use glovebox_tree::{Node, NodeId, Rect, Role, States};

use super::clipping;
use crate::atspi::client::{Reader, Subject};
use crate::atspi::dbus::maybe;
use crate::atspi::model::{AtspiRole, State};

pub fn hidden_if(hidden: bool) -> States {
    if hidden { States::HIDDEN } else { States::empty() }
}

/// A menu is expanded while it is open.
pub fn set_open(menu: &mut Node, open: bool) {
    menu.states.remove(States::SELECTED | States::COLLAPSED);
    menu.states.set(States::EXPANDED, open);
}

/// With its box, if that was needed.
pub async fn visibility(reader: Reader<'_>, subject: Subject<'_>) -> (States, Option<Rect>) {
    // A box may be larger than its view, or lag behind what it holds.
    let is_placed = !matches!(subject.role, Role::Group | Role::Menu | Role::ScrollBar);
    let view = subject.record.ancestry.view.filter(|_| is_placed);
    let is_needed = view.is_some() || clipping::is_concerned(reader, subject);
    let place = maybe(is_needed.then(|| reader.place(subject.object)));
    let (states, place) = futures_util::join!(reported_visibility(reader, subject), place);
    let both = place.filter(|it| !it.is_empty()).zip(view);
    let is_outside = states.is_empty() && both.is_some_and(|(a, b)| a.intersection(b).is_none());
    (if is_outside { States::OFFSCREEN } else { states }, place)
}

/// With one call at most. It is sure only of what is in a document.
pub async fn is_out_of_view(reader: Reader<'_>, id: NodeId) -> bool {
    let (object, cached) = {
        let objects = reader.peer.objects.lock();
        let in_document = objects.record(id).is_some_and(|it| it.ancestry.in_document);
        let Some(object) = objects.object(id).filter(|_| in_document) else { return false };
        (object.clone(), objects.cache.get(object).map(|basics| basics.states))
    };
    let states = match cached {
        None => reader.states(&object).await,
        cached => cached,
    };
    states.is_some_and(|states| states.has(State::Visible) && !states.has(State::Showing))
}

pub async fn view_for_children(
    reader: Reader<'_>,
    subject: Subject<'_>,
    role: Role,
) -> Option<Rect> {
    let outer = subject.record.ancestry.view;
    if role != Role::ScrollArea || reader.toolkit.quirks().marks_offscreen {
        return outer;
    }
    let own = reader.extents(subject.object).await?;
    Some(outer.map_or(own, |outer| own.intersection(outer).unwrap_or_default()))
}

async fn reported_visibility(reader: Reader<'_>, subject: Subject<'_>) -> States {
    if subject.record.ancestry.is_cut_off && !subject.basics.states.has(State::Showing) {
        return States::HIDDEN;
    }
    if let Some(states) = reader.toolkit.visibility(reader, subject).await {
        return states;
    }
    let Subject { basics, record, .. } = subject;
    let visible = basics.states.has(State::Visible);
    // A viewport may move along with its content, and so out of its own sight.
    let in_view = basics.states.has(State::Showing) || basics.role == AtspiRole::Viewport;
    if !visible || in_view || record.ancestry.in_menu() {
        hidden_if(!visible)
    } else {
        States::OFFSCREEN
    }
}

pub fn mark_open_menu(reader: Reader<'_>, subject: Subject, node: &mut Node) {
    if node.role != Role::Menu {
        return;
    }
    let ancestry = subject.record.ancestry;
    let is_title = ancestry.in_menu() || ancestry.parent_role == Some(AtspiRole::MenuBar);
    let open = if is_title && reader.toolkit.quirks().selects_open_menus {
        subject.basics.states.has(State::Selected)
    } else {
        !node.states.contains(States::HIDDEN)
    };
    set_open(node, open);
}
