//! GTK 4 before 4.12, which lists widgets that aren't mapped and names them after their class.

use glovebox_backend::Tree;
use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Point, Rect, Role, States};

use super::current::Gtk4;
use super::{file_chooser, names, stacks};
use crate::atspi::client::{FileChooser, Mapping, Peer, Quirks, Reader, Subject, Task, Toolkit};
use crate::atspi::dbus::Object;
use crate::atspi::dbus::interfaces::ACTION;
use crate::atspi::model::{AtspiRole, Basics, Record, Source, StateSet, translate_role};
use crate::atspi::read::{hidden_if, set_open};

pub struct EarlyGtk4;

impl Toolkit for EarlyGtk4 {
    fn base(&self) -> &'static dyn Toolkit {
        &Gtk4::CONTENT_ORIGINS
    }

    fn visibility<'a>(&self, reader: Reader<'a>, subject: Subject<'a>) -> Task<'a, Option<States>> {
        let Subject { object, record, role, .. } = subject;
        Box::pin(async move {
            let unmapped = (role.is_item() || record.ancestry.stacked)
                && !stacks::is_mapped(reader, object).await;
            let may_scroll = role.is_item() && !record.ancestry.stacked;
            Some(if unmapped && may_scroll { States::OFFSCREEN } else { hidden_if(unmapped) })
        })
    }

    fn quirks(&self) -> Quirks {
        Quirks { marks_popups_by_layer: false, ..self.base().quirks() }
    }

    fn file_chooser(&self, peer: &Peer, tree: &Tree) -> Option<FileChooser> {
        file_chooser::by_class(peer, tree)
    }

    fn correct_node<'a>(
        &self,
        reader: Reader<'a>,
        subject: Subject<'a>,
        node: &'a mut Node,
        _: &'a mut Vec<Object>,
    ) -> Task<'a, ()> {
        // It takes the pointer and keys as a menu does, and has only its class to show for it.
        if subject.basics.role == AtspiRole::Filler && subject.basics.name.ends_with("Popover") {
            node.role = Role::Menu;
            set_open(node, true);
        }
        Box::pin(super::masked::hide_text(reader, subject.object, node))
    }

    fn note_children<'a>(
        &self,
        reader: Reader<'a>,
        subject: Subject<'a>,
        node: &'a mut Node,
        changed: bool,
    ) -> Task<'a, ()> {
        let in_item = subject.role.is_item() || subject.record.ancestry.in_item;
        Box::pin(async move {
            // A list or flow box maps each row that it hasn't filtered out. It has no actions, and a list view has.
            let is_list_box = matches!(node.role, Role::List | Role::Table)
                && reader.batch.get(subject.object, ACTION, "NActions").await == Some(0);
            // A revealer that fades keeps its size. It is a box with one child.
            let may_be_revealer =
                subject.basics.role == AtspiRole::Panel && node.children.len() == 1 && !in_item;
            if is_list_box || may_be_revealer || subject.basics.name == "GtkRevealer" {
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
        let read = |nodes: &[NodeId]| peer.reported_frames(nodes, |_| mapping);
        Some(super::popovers::frames(peer, nodes, popups, read))
    }

    fn node_at(
        &self,
        peer: &Peer,
        window: &Object,
        mapping: Mapping,
        point: Point,
    ) -> Option<Result<Option<NodeId>>> {
        Some(peer.hit_test(window, mapping, point))
    }
}
