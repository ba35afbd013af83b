//! Reading one object into a node.

use glovebox_tree::{Node, NodeId, Role, States};

use super::text::drop_padding;
use super::{clipping, naming, shortcut, table, text, url, value, visibility};
use crate::atspi::client::{Reader, Subject};
use crate::atspi::dbus::interfaces::ACCESSIBLE;
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::{Ancestry, AtspiRole, Basics, Record, Source, State, translate_role};

/// Children read of an object that makes them on demand, and isn't a table.
const MOST_MANAGED_CHILDREN: i32 = 1000;

pub async fn node(reader: Reader<'_>, id: NodeId) -> Option<Node> {
    let record = reader.record(id)?;
    let reader = reader.entering(id, &record).await;
    let mut node = match record.source {
        Source::Object(ref object) => object_node(reader, id, object, &record).await,
        Source::HeaderRow { table } => table::header_row(reader, id, table),
        Source::Header { .. } | Source::Item { .. } => {
            object_node(reader, id, &table::object_of(reader, id).await?, &record).await
        }
        Source::Span { .. } | Source::Link { .. } => {
            text::span_node(reader, id, &record.source).await
        }
        Source::Row { table, row } => table::row(reader, id, table, row).await,
        Source::Cell { table, row, column } => table::cell(reader, id, table, row, column).await,
    }?;
    [&mut node.name].into_iter().chain(&mut node.value).for_each(drop_padding);
    Some(node)
}

async fn object_node(
    reader: Reader<'_>,
    id: NodeId,
    object: &Object,
    record: &Record,
) -> Option<Node> {
    let toolkit = reader.toolkit;
    let basics = &reader.basics(object, record).await?;
    let role = toolkit.role(translate_role(basics.role, basics.states), record);
    let subject = Subject { id, object, record, basics, role, name: toolkit.name(basics, role) };
    let mut node = Node { id, role, states: basics.states.translate(role), ..Node::default() };
    let (seen, place) = visibility::visibility(reader, subject).await;
    node.states |= seen;
    if node.states.contains(States::HIDDEN) && role == Role::Group {
        // Nothing in it can be shown, nor be a choice of a closed menu or combo box.
        return Some(node);
    }
    if role == Role::Document && !node.states.intersects(States::HIDDEN | States::OFFSCREEN) {
        reader.peer.objects.lock().pages.insert(id);
    }

    let (facts, (mut children, unread), value, shortcut) = futures_util::join!(
        naming::facts(reader, subject),
        children(reader, object, basics),
        value::value(reader, subject),
        shortcut::shortcut(reader, subject)
    );
    node.shortcut = shortcut;
    node.name = naming::name(reader, subject, &facts).await;
    if facts.placeholder != node.name && value.as_ref().is_none_or(|(text, _)| text.is_empty()) {
        node.placeholder.clone_from(&facts.placeholder);
    }
    if basics.role == AtspiRole::DocumentWeb {
        node.address = url::url(reader, object).await.unwrap_or_default();
    }
    node.hint.clone_from(&facts.hint);
    node.identifier.clone_from(&facts.identifier);
    node.actions.clone_from(&facts.actions);
    node.states.set(States::CLICKABLE, facts.clickable);
    if let Some((value, cut)) = value {
        (node.value, node.value_cut) = (Some(value), cut);
    }
    if table::is_flat_table(reader, basics) {
        clipping::hide_if_cut_off(reader, subject, &mut node, place).await;
        table::fill_table(reader, &mut node, object).await;
        return Some(node);
    }

    node.unread_children = unread;
    if facts.is_popup {
        node.role = Role::Menu;
    }
    if basics.role == AtspiRole::DateEditor && !basics.states.has(State::ReadOnly) {
        node.states = (node.states - States::READ_ONLY) | States::EDITABLE;
    }
    visibility::mark_open_menu(reader, subject, &mut node);
    if role == Role::ComboBox {
        value::fill_choice(reader, subject, &mut node, &facts, &children).await;
    }
    toolkit.correct_node(reader, subject, &mut node, &mut children).await;
    if children.is_empty() {
        naming::name_drawn_control(reader, subject, &mut node).await;
    }
    clipping::hide_if_cut_off(reader, subject, &mut node, place).await;
    let view = visibility::view_for_children(reader, subject, node.role);
    let (view, content) =
        futures_util::join!(view, text::content(reader, subject, &mut node, children));
    if node.role == Role::Text && node.name.is_empty() && !content.is_empty() {
        node.role = Role::Group;
    }
    let ancestry = Ancestry {
        parent_role: Some(basics.role),
        parent_open: match node.role {
            Role::Menu => node.states.contains(States::EXPANDED),
            Role::Tab => node.states.contains(States::SELECTED),
            _ => !node.states.contains(States::COLLAPSED),
        },
        clip: place.and_then(|own| clipping::clip_for_children(reader, subject, node.role, own)),
        is_viewport: node.role == Role::ScrollArea
            || (node.role == Role::Group && node.states.contains(States::FOCUSABLE)),
        is_cut_off: false,
        view: view.filter(|_| node.role != Role::Menu),
        scrolls: basics.role == AtspiRole::Viewport
            || (record.ancestry.scrolls && basics.role != AtspiRole::PageTab),
        stacked: false,
        in_item: role.is_item() || record.ancestry.in_item,
        in_document: role == Role::Document || record.ancestry.in_document,
    };
    let (mut sources, texts): (Vec<_>, Vec<_>) = content.into_iter().unzip();
    if toolkit.remakes_children(node.role) {
        sources =
            (0..sources.len() as i32).map(|index| Source::Item { owner: id, index }).collect();
    }
    let changed = {
        let mut objects = reader.peer.objects.lock();
        let former = objects.children(id).to_vec();
        node.children = objects.adopt(id, sources, ancestry);
        let spans = node.children.iter().zip(texts).filter_map(|(&id, text)| Some((id, text?)));
        objects.span_texts.extend(spans);
        node.children != former
    };
    toolkit.note_children(reader, subject, &mut node, changed).await;
    Some(node)
}

/// Of many children only the first, the last and their number are checked.
pub async fn has_other_children(reader: Reader<'_>, node: &Node) -> bool {
    const MOST_LISTED: usize = 100;
    let Some(object) = table::object_of(reader, node.id).await else { return false };
    let id_of = |child| reader.peer.objects.lock().known(&Source::Object(child));
    let held = &node.children;
    if held.len() <= MOST_LISTED {
        let now = reader.child_objects(&object).await;
        return !now.into_iter().map(id_of).eq(held.iter().copied().map(Some));
    }
    let child = |at: usize| reader.batch.object(&object, ACCESSIBLE, "GetChildAtIndex", at as i32);
    let last = held.len() - 1;
    let ends = all([0, last, last + 1].map(child)).await;
    !ends.into_iter().map(|it| it.map(id_of)).eq([
        Some(Some(held[0])),
        Some(Some(held[last])),
        None,
    ])
}

/// With the count of those left unread.
async fn children(reader: Reader<'_>, object: &Object, basics: &Basics) -> (Vec<Object>, u64) {
    if table::is_flat_table(reader, basics) {
        return (Vec::new(), 0);
    }
    if let Some(children) = &basics.children {
        return (children.clone(), 0);
    }
    if !basics.states.has(State::ManagesDescendants) {
        return (reader.child_objects(object).await, 0);
    }
    let count: i32 = reader.batch.get(object, ACCESSIBLE, "ChildCount").await.unwrap_or(0).max(0);
    let read = count.min(MOST_MANAGED_CHILDREN);
    let children =
        all((0..read)
            .map(|index| reader.batch.object(object, ACCESSIBLE, "GetChildAtIndex", index)));
    (children.await.into_iter().flatten().collect(), (count - read) as u64)
}
