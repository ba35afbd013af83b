//! What an action reads to tell that it took effect, beyond what a node holds.

use std::ops::RangeInclusive;

use glovebox_backend::{CellContent, NumberValue};
use glovebox_protocol::CellAddress;
use glovebox_tree::NodeId;

use crate::atspi::client::Reader;
use crate::atspi::dbus::all;
use crate::atspi::dbus::interfaces::{TABLE, TEXT, VALUE};
use crate::atspi::model::State;
use crate::atspi::read::{sheet, table};

pub async fn number(reader: Reader<'_>, id: NodeId) -> Option<NumberValue> {
    let object = table::object_of(reader, id).await?;
    let get = |name| reader.batch.get::<f64>(&object, VALUE, name);
    let (value, minimum, maximum) =
        futures_util::join!(get("CurrentValue"), get("MinimumValue"), get("MaximumValue"));
    Some(NumberValue { value: value?, minimum: minimum?, maximum: maximum? })
}

pub async fn is_for_search(reader: Reader<'_>, id: NodeId) -> bool {
    let path = Vec::from_iter([id].into_iter().chain(reader.peer.objects.lock().ancestors(id)));
    let is_marked = async |id| {
        let attributes = reader.attributes(&table::object_of(reader, id).await?).await;
        let marks = ["xml-roles", "text-input-type"].map(|name| attributes.get(name));
        Some(marks.into_iter().flatten().any(|mark| mark.starts_with("search")))
    };
    all(path.into_iter().map(is_marked)).await.contains(&Some(true))
}

pub async fn text_length(reader: Reader<'_>, id: NodeId) -> Option<usize> {
    let length: i32 =
        reader.batch.get(&table::object_of(reader, id).await?, TEXT, "CharacterCount").await?;
    length.try_into().ok()
}

pub async fn cell_contents(
    reader: Reader<'_>,
    id: NodeId,
    block: RangeInclusive<CellAddress>,
) -> Option<Vec<CellContent>> {
    let (table, _) = &table::view_of(reader, id).filter(|(_, view)| view.spreadsheet)?;
    let (first, last) = block.into_inner();
    let content = async |row: u32, column: u32| {
        let cell = table::cell_object(reader, table, row.try_into().ok()?, column.try_into().ok()?)
            .await?;
        // First, so that a cell which the cursor has left gives what was entered in it.
        let states = reader.states(&cell);
        let number = reader.batch.get::<f64>(&cell, VALUE, "CurrentValue");
        let span =
            |name| reader.batch.call::<i32, _>(table, TABLE, name, (row as i32, column as i32));
        let spans = all([span("GetRowExtentAt"), span("GetColumnExtentAt")]);
        let (states, text, number, mut attributes, spans) = futures_util::join!(
            states,
            sheet::sheet_text(reader, &cell),
            number,
            reader.attributes(&cell),
            spans
        );
        let (states, mut text, number) = (states?, text?, number.unwrap_or_default());
        let is_current = states.has(State::Focused);
        if is_current
            && number == 0.0
            && !text.is_empty()
            && reader.toolkit.emptied_cell(reader, id, table).await
                == Some((row as i32, column as i32))
        {
            text.clear();
        }
        // It is cut at a colon or a semicolon, and then ends in the backslash that escaped that.
        let formula = attributes.remove("Formula").filter(|formula| !formula.is_empty());
        let formula = formula.map(|formula| format!("={}", formula.replace('\\', "")));
        let is_editable = states.has(State::Editable);
        let is_merged = spans.into_iter().flatten().any(|span| span > 1);
        let has_choices = attributes.get("isdropdown").is_some_and(|it| it == "true");
        Some(CellContent { text, number, formula, is_current, is_editable, is_merged, has_choices })
    };
    let mut contents = Vec::new();
    for row in first.row..=last.row {
        let cells = all((first.column..=last.column).map(|column| content(row, column))).await;
        contents.extend(cells.into_iter().collect::<Option<Vec<_>>>()?);
    }
    Some(contents)
}
