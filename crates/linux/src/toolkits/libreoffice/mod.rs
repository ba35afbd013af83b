//! LibreOffice: its own widgets and documents, inside the windows of another toolkit.

mod formula_bar;
mod positions;

use glovebox_backend::{CellKeys, Delivery, ElementOp, ToolkitTraits};
use glovebox_protocol::{Key, NamedKey, Result};
use glovebox_tree::{NodeId, Point, Rect, Role, States};

use super::gtk3::Gtk3;
use super::qt::Qt;
use crate::atspi::client::{Mapping, Peer, Reader, Subject, Task, Toolkit};
use crate::atspi::dbus::Object;
use crate::atspi::model::{AtspiRole, Basics, State, StateSet, translate_role};
use crate::atspi::read::hidden_if;

/// It gives the name of the toolkit that draws its windows, so only its files tell it apart.
pub fn recognize(mapped_files: &str, name: &str) -> Option<&'static dyn Toolkit> {
    let toolkit: &'static LibreOffice =
        if name.eq_ignore_ascii_case("qt") { &LibreOffice(&Qt) } else { &LibreOffice(&Gtk3) };
    mapped_files.contains("libvclplug_").then_some(toolkit)
}

struct LibreOffice(&'static dyn Toolkit);

impl Toolkit for LibreOffice {
    fn base(&self) -> Option<&'static dyn Toolkit> {
        Some(self.0)
    }

    /// Delete drops a completion that Calc has suggested, or empties a cell that nothing was typed in.
    fn traits(&self) -> ToolkitTraits {
        const COMMIT: &[Key] = &[Key::Named(NamedKey::Delete), Key::Named(NamedKey::Return)];
        let base = self.0.traits();
        ToolkitTraits { cell_keys: CellKeys { commit: COMMIT, ..base.cell_keys }, ..base }
    }

    /// The living formula bar says that it is defunct, and nothing else.
    fn revive(&self, basics: &Basics) -> Option<Basics> {
        (basics.role == AtspiRole::Panel && !basics.name.is_empty())
            .then(|| Basics { states: StateSet::SHOWN, ..basics.clone() })
    }

    /// It keeps a second menu bar, of no height.
    fn visibility<'a>(&self, reader: Reader<'a>, subject: Subject<'a>) -> Task<'a, Option<States>> {
        let Subject { object, basics, role, .. } = subject;
        let shown = basics.states.has(State::Visible) && basics.states.has(State::Showing);
        if role == Role::MenuBar && shown {
            Box::pin(async move { Some(hidden_if(reader.extents(object).await.is_none())) })
        } else {
            self.0.visibility(reader, subject)
        }
    }

    /// A combo box is drawn as a field and a button, and a hidden one between them has the label.
    fn labelled_object<'a>(
        &self,
        reader: Reader<'a>,
        subject: Subject<'a>,
    ) -> Task<'a, Option<Object>> {
        Box::pin(async move {
            let is_part = matches!(subject.role, Role::ToggleButton | Role::TextField);
            let parent = subject.record.parent.filter(|_| is_part)?;
            let [_, middle, _] = *reader.peer.objects.lock().children(parent) else { return None };
            let middle = reader.object(middle).await?;
            let (role, states) = (reader.role(&middle), reader.states(&middle).await?);
            let is_hidden_box = translate_role(role.await?, states) == Role::ComboBox
                && !states.has(State::Visible);
            is_hidden_box.then_some(middle)
        })
    }

    fn emptied_cell<'a>(
        &self,
        reader: Reader<'a>,
        id: NodeId,
        table: &'a Object,
    ) -> Task<'a, Option<(i32, i32)>> {
        Box::pin(formula_bar::emptied_cell(reader, id, table))
    }

    fn frames(
        &self,
        peer: &Peer,
        nodes: &[NodeId],
        mapping: Mapping,
        _: &[Rect],
    ) -> Option<Result<Vec<Option<Rect>>>> {
        Some(positions::frames(peer, nodes, mapping))
    }

    fn node_at(
        &self,
        peer: &Peer,
        window: &Object,
        mapping: Mapping,
        point: Point,
    ) -> Option<Result<Option<NodeId>>> {
        Some(positions::node_at(peer, window, mapping, point))
    }

    fn perform(
        &self,
        peer: &Peer,
        id: NodeId,
        object: &Object,
        op: &ElementOp,
    ) -> Option<Result<Delivery>> {
        if *op == ElementOp::ScrollIntoView
            && let Ok(Some((table, view, row, column))) =
                peer.read(async |reader| reader.cell_position(id))
            && view.spreadsheet
        {
            return Some(formula_bar::go_to_cell(peer, table, row, column));
        }
        self.0.perform(peer, id, object, op)
    }
}
