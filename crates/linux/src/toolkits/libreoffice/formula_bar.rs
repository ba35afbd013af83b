//! Calc's name box and input line, which do and tell what its sheet doesn't.

use glovebox_backend::{Delivery, ElementOp};
use glovebox_protocol::Result;
use glovebox_tree::NodeId;

use crate::atspi::client::{Peer, Reader, declined};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::{AtspiRole, Facts, State};
use crate::atspi::read::{parse_cell_name, table};

const MOST_BAR_PARTS: usize = 200;

/// Enters the name of a cell in the name box, since a sheet's scroll bars ignore a set value.
pub fn go_to(peer: &Peer, table: NodeId, name: String) -> Result<Delivery> {
    let Some((name_box, _)) = peer.read(async |reader| name_box(reader, table).await)? else {
        return Ok(declined("the sheet shows no name box"));
    };
    match peer.perform(name_box, &ElementOp::SetText(name))? {
        Delivery::Sent => peer.perform(name_box, &ElementOp::Named("activate".into())),
        declined => Ok(declined),
    }
}

/// The first such part of the toolbar beside the sheet.
fn in_formula_bar(reader: Reader<'_>, table: NodeId, is_it: fn(&Facts) -> bool) -> Option<NodeId> {
    let objects = reader.peer.objects.lock();
    let facts = |id: NodeId| objects.record(id)?.facts.as_deref();
    let mut beside = objects.ancestors(table).flat_map(|above| objects.children(above));
    let toolbar = beside.find(|&&id| facts(id).is_some_and(|it| it.role == AtspiRole::ToolBar))?;
    let mut waiting = vec![*toolbar];
    let parts = std::iter::from_fn(|| {
        let id = waiting.pop()?;
        waiting.extend(objects.children(id).iter().rev());
        Some(id)
    });
    parts.take(MOST_BAR_PARTS).find(|&id| facts(id).is_some_and(is_it))
}

/// With the cell that it names, or the corners of the range.
async fn name_box(reader: Reader<'_>, table: NodeId) -> Option<(NodeId, Vec<(i32, i32)>)> {
    let field = in_formula_bar(reader, table, |facts| facts.interfaces.editable_text)?;
    let (text, _) = reader.text(&table::object_of(reader, field).await?, i32::MAX).await?;
    let mut ends = text.split(':').map(parse_cell_name);
    let (top, left) = ends.next()??;
    let (bottom, right) = ends.next().flatten().unwrap_or((top, left));
    Some((field, vec![(top, left), (top, right), (bottom, left), (bottom, right)]))
}

/// The current cell, if it is empty. Once emptied, it goes on giving its last text.
pub async fn emptied_cell(reader: Reader<'_>, id: NodeId, table: &Object) -> Option<(i32, i32)> {
    let line = in_formula_bar(reader, id, |facts| facts.role == AtspiRole::Paragraph)?;
    let lines =
        reader.child_objects(&table::object_of(reader, reader.record(line)?.parent?).await?).await;
    let [line] = &lines[..] else { return None };
    reader.text(line, 1).await.filter(|(text, _)| text.is_empty())?;
    let (_, corners) = name_box(reader, id).await?;
    let is_alone = corners[0] == corners[3];
    let current = all(corners.into_iter().map(async |(row, column)| {
        let states = reader.states(&table::cell_object(reader, table, row, column).await?).await?;
        // A protected cell may hide its formula.
        let is_it = states.has(State::Editable) && (is_alone || states.has(State::Focused));
        is_it.then_some((row, column))
    }));
    current.await.into_iter().flatten().next()
}
