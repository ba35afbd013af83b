//! An app's signals, as changes to its nodes.

use std::time::Instant;

use glovebox_backend::{Change, ChangeSink};
use glovebox_tree::NodeId;
use parking_lot::Mutex;
use zbus::{Message, OwnedVariant};

use super::objects::{Objects, Source};
use super::vocabulary::AtspiRole;
use crate::atspi::dbus::Object;
use crate::atspi::dbus::interfaces::ROOT_PATH;

/// Toolkits send nothing until a listener has told the registry of its interest.
pub const SUBSCRIPTIONS: [&str; 3] = ["object:", "window:", "document:"];

pub fn dispatch(signal: &Message, objects: &Mutex<Objects>, changes: &ChangeSink) {
    let header = signal.header();
    let (Some(sender), Some(path), Some(interface), Some(member)) =
        (header.sender(), header.path(), header.interface(), header.member())
    else {
        return;
    };
    if member.as_str() == "RemoveAccessible" {
        let removed = signal.body().deserialize().ok().and_then(Object::from_reference);
        let objects = objects.lock();
        let parent =
            removed.and_then(|it| objects.record(objects.known(&Source::Object(it))?)?.parent);
        return parent.into_iter().for_each(|parent| changes(Change::Node(parent)));
    }
    let Some(family) = interface.strip_prefix("org.a11y.atspi.Event.") else { return };
    if path.as_str() == ROOT_PATH {
        return changes(Change::Windows);
    }
    let object = Object::new(sender, path);
    if family == "Window" {
        objects.lock().note_window(object);
        return changes(Change::Windows);
    }
    let body = signal.body();
    let Ok((detail, on)) = body.deserialize_ignore_signature::<(&str, i32)>() else { return };

    let mut objects = objects.lock();
    if let Some(outdated) = &mut objects.outdated {
        outdated.insert(object.clone());
    }
    if detail == "showing" && on == 1 {
        objects.note_detached(object.clone());
    }
    let known = objects.known(&Source::Object(object.clone()));
    // A spinner or a progress bar says this with each frame.
    if member.as_str() == "BoundsChanged" && known.is_none_or(|id| objects.children(id).is_empty())
    {
        return changes(Change::Painted);
    }
    if objects.leaves_out_pages && is_of_unread_page(&objects, known, member.as_str()) {
        objects.last_unread_report = Some(Instant::now());
        return changes(Change::Painted);
    }
    let Some(id) = known else {
        if detail == "focused" && on == 1 {
            objects.note_focused_unknown(object.clone());
        }
        if member.as_str() == "ChildrenChanged" || detail == "focused" {
            objects.note_changed_unknown(object);
        }
        // Most likely a new element, or a table's cell. The app is at work either way.
        return changes(Change::Unmirrored);
    };
    if member.as_str() == "ChildrenChanged" && (detail, on) == ("add", -1) {
        let child = body.deserialize_ignore_signature::<(&str, i32, i32, OwnedVariant)>().ok();
        let child = child.and_then(|(.., child)| Object::from_reference(child.try_into().ok()?));
        objects.unlisted_children.extend(child.map(|child| (id, child)));
    }
    // A date's value is made of its parts.
    let date =
        objects.ancestors(id).take(4).find(|&it| objects.role(it) == Some(AtspiRole::DateEditor));
    date.into_iter().for_each(|date| changes(Change::Node(date)));
    let scrolled = objects.role(id) == Some(AtspiRole::ScrollBar);
    match (member.as_str(), detail) {
        ("TextCaretMoved" | "TextSelectionChanged" | "BoundsChanged", _) => {
            changes(Change::Unmirrored)
        }
        ("PropertyChange", "accessible-value" | "accessible-name") if !scrolled => {
            changes(Change::Node(id))
        }
        ("PropertyChange", "accessible-role") | ("AttributesChanged", _) => {
            objects.record_mut(id).into_iter().for_each(|record| record.facts = None);
            changes(Change::Node(id));
        }
        // Text nodes and options change without a word of their own.
        ("TextChanged" | "SelectionChanged", _) => {
            let near = objects.children(id).iter().copied().chain(objects.ancestors(id).take(1));
            near.chain([id]).for_each(|node| changes(Change::Node(node)));
        }
        ("StateChanged", "showing" | "visible" | "enabled" | "sensitive" | "expanded" | "busy") => {
            changes(Change::Subtree(id));
        }
        ("StateChanged" | "PropertyChange" | "ChildrenChanged" | "ActiveDescendantChanged", _) => {
            // Other nodes may have moved with it.
            [Change::Node(id), Change::Unmirrored].into_iter().for_each(&**changes);
        }
        _ => changes(Change::Subtree(id)),
    }
}

/// A page's own name and states are still followed, since they tell which tab is shown.
fn is_of_unread_page(objects: &Objects, node: Option<NodeId>, member: &str) -> bool {
    let is_unread = |&id: &NodeId| objects.role(id).is_none();
    node.filter(|id| !is_unread(id)).is_none_or(|id| {
        objects.role(id) == Some(AtspiRole::DocumentWeb)
            && objects.children(id).iter().all(is_unread)
            && (member.starts_with("Text") || member == "ChildrenChanged")
    })
}
