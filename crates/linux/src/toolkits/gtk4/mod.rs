//! GTK 4, and libadwaita.

mod masked;
mod names;
mod popovers;
mod stacks;

use std::time::Duration;

use glovebox_backend::{Reporting, Routes, ToolkitTraits};
use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Rect, Role, States};

use super::family::Family;
use super::gtk3;
use crate::atspi::client::{
    Coordinates, Mapping, Peer, Reader, STANDARD_TRAITS, Subject, Task, Toolkit,
};
use crate::atspi::dbus::Object;
use crate::atspi::model::{AtspiRole, Basics, Record, Source, State, StateSet, translate_role};
use crate::atspi::read::{hidden_if, set_open};

pub static FAMILY: Family = Family {
    name: "GTK",
    recognize: |name, version| (name == "gtk" && !matches!(version, [2 | 3, ..])).then_some(&Gtk4),
    loaded: &["libgtk-4"],
    environment: &[("GTK_A11Y", None)],
    input: Some(gtk3::INPUT),
    ..Family::PLAIN
};

pub struct Gtk4;

impl Toolkit for Gtk4 {
    fn traits(&self) -> ToolkitTraits {
        ToolkitTraits {
            reporting: Reporting::Most,
            // Its main loop handles an action and updates the tree in one go.
            reaction: Duration::from_millis(20),
            quiet: Duration::from_millis(3),
            // A button plays an animation of 250 ms before its accessibility action counts.
            routes: Routes {
                press: Routes::POINTER_FIRST,
                expand: Routes::POINTER_FIRST,
                ..STANDARD_TRAITS.routes
            },
            marks_empty_passwords: false,
            ..STANDARD_TRAITS
        }
    }

    fn reads_in_bulk(&self) -> bool {
        true
    }

    /// The cache skips the pages of a stack.
    fn caches_all_children(&self) -> bool {
        false
    }

    fn role(&self, translated: Role, record: &Record) -> Role {
        if translated == Role::Group && record.parent.is_none() { Role::Dialog } else { translated }
    }

    fn visibility<'a>(&self, reader: Reader<'a>, subject: Subject<'a>) -> Task<'a, Option<States>> {
        let Subject { object, record, role, .. } = subject;
        Box::pin(async move {
            let unmapped = (role.is_item() || record.ancestry.stacked)
                && !stacks::is_mapped(reader, object).await;
            Some(if unmapped && role.is_item() { States::OFFSCREEN } else { hidden_if(unmapped) })
        })
    }

    /// The file chooser never says that it is showing.
    fn is_window_shown(&self, states: StateSet) -> bool {
        states.has(State::Visible)
    }

    fn selects_open_menus(&self) -> bool {
        false
    }

    fn correct_node<'a>(
        &self,
        reader: Reader<'a>,
        subject: Subject<'a>,
        node: &'a mut Node,
        _: &'a mut Vec<Object>,
    ) -> Task<'a, ()> {
        let Subject { object, basics, role, .. } = subject;
        Box::pin(async move {
            // It takes the pointer and keys as a menu does, and has only its class to show for it.
            if basics.role == AtspiRole::Filler && basics.name.ends_with("Popover") {
                node.role = Role::Menu;
                set_open(node, true);
            }
            if let (Role::TextField, Some(text)) = (role, &node.value)
                && masked::is_masked(reader, object, text).await
            {
                (node.role, node.value, node.value_cut) = (Role::PasswordField, None, 0);
            }
        })
    }

    fn note_children<'a>(
        &self,
        reader: Reader<'a>,
        subject: Subject<'a>,
        node: &'a Node,
        changed: bool,
    ) -> Task<'a, ()> {
        let in_item = subject.role.is_item() || subject.record.ancestry.in_item;
        Box::pin(async move {
            if subject.basics.name == "GtkRevealer" {
                reader.peer.objects.lock().mark_stacked(&node.children);
            } else if changed && !in_item && !node.states.contains(States::OFFSCREEN) {
                stacks::mark_pages(reader, &node.children).await;
            }
        })
    }

    fn name<'a>(&self, basics: &'a Basics, role: Role) -> &'a str {
        let is_plain = basics.role == AtspiRole::Filler || role == Role::TextArea;
        if role == Role::Text { &basics.name } else { names::clean_name(&basics.name, is_plain) }
    }

    fn label_text<'a>(&self, name: &'a str) -> &'a str {
        names::clean_name(name, false)
    }

    fn coordinates(&self) -> Coordinates {
        Coordinates { from_window: true, whole_scale: true }
    }

    /// A list leaves a row that is out of view where it last was.
    fn has_position<'a>(&self, reader: Reader<'a>, record: &'a Record) -> Task<'a, bool> {
        let role = record.facts.as_ref().map(|it| translate_role(it.role, StateSet::default()));
        let in_row = record.ancestry.in_item || role.is_some_and(Role::is_item);
        Box::pin(async move {
            match &record.source {
                Source::Object(object) if in_row => stacks::is_mapped(reader, object).await,
                _ => true,
            }
        })
    }

    fn frames(
        &self,
        peer: &Peer,
        nodes: &[NodeId],
        mapping: Mapping,
        popups: &[Rect],
    ) -> Option<Result<Vec<Option<Rect>>>> {
        (!popups.is_empty()).then(|| popovers::frames(peer, nodes, mapping, popups))
    }

    fn implements_scroll_to(&self) -> bool {
        false
    }

    /// The value is kept one level down.
    fn scroll_bar<'a>(&self, reader: Reader<'a>, bar: Object) -> Task<'a, Option<(Object, bool)>> {
        Box::pin(async move {
            let vertical = reader.states(&bar).await?.has(State::Vertical);
            Some((reader.child_objects(&bar).await.into_iter().next().unwrap_or(bar), vertical))
        })
    }

    fn layout_interval(&self) -> Option<Duration> {
        Some(Duration::from_millis(16))
    }
}
