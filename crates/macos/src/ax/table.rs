//! Tables and outlines, which may have more rows than can be read.

use std::ops::Range;

use glovebox_protocol::TableRows;

use super::element::{AxResult, Element, Listing, MAX_CHILDREN, or_empty};
use super::node::own_text;
use super::parallel;

/// Of a table that doesn't tell which rows are in view.
const FIRST_ROWS: usize = 100;
/// Web tables call every row visible.
const MAX_VISIBLE_ROWS: usize = 500;
/// The app takes up to 400 ms to build a row that is out of view, and every row may be selected.
const MAX_SELECTED_ROWS: usize = 5;
/// How far below a cell its text is looked for.
const CELL_DEPTH: usize = 4;

/// The header, and the rows that are in view, selected or `requested`. Columns are left out, since
/// they hold the same cells again.
pub fn listing<E: Element>(table: &E, requested: Range<usize>) -> AxResult<Listing<E>> {
    let total = or_empty(table.count("AXRows"))?;
    let mut rows = or_empty(table.slice("AXVisibleRows", 0..MAX_VISIBLE_ROWS))?;
    if rows.is_empty() {
        rows = or_empty(table.slice("AXRows", 0..FIRST_ROWS))?;
    }
    if rows.len() < total
        && add_out_of_view(&mut rows, table, ["AXRows", "AXSelectedRows"], requested)?
    {
        let indices = rows
            .iter()
            .map(|row| Ok(or_empty(row.one("AXIndex"))?.number().map(|index| index as u64)));
        let mut numbered: Vec<_> =
            indices.collect::<AxResult<Vec<_>>>()?.into_iter().zip(rows).collect();
        numbered.sort_by_key(|(index, _)| *index);
        rows = numbered.into_iter().map(|(_, row)| row).collect();
    }
    let header = header(table)?;
    Ok(Listing {
        total: total + usize::from(header.is_some()),
        elements: header.into_iter().chain(rows).collect(),
    })
}

/// The same for a native list, such as Finder's icons. Its items have no numbers, so those out of
/// view come last.
pub fn list_items<E: Element>(list: &E, requested: Range<usize>) -> AxResult<Listing<E>> {
    let total = or_empty(list.count("AXChildren"))?;
    let mut elements = or_empty(list.slice("AXVisibleChildren", 0..MAX_CHILDREN))?;
    if elements.is_empty() {
        elements = list.children()?;
    }
    if elements.len() < total {
        add_out_of_view(&mut elements, list, ["AXChildren", "AXSelectedChildren"], requested)?;
    }
    Ok(Listing { elements, total })
}

/// Gives whether there were any.
fn add_out_of_view<E: Element>(
    rows: &mut Vec<E>,
    table: &E,
    [all, selected]: [&str; 2],
    requested: Range<usize>,
) -> AxResult<bool> {
    let mut more = or_empty(table.slice(selected, 0..MAX_SELECTED_ROWS))?;
    if !requested.is_empty() {
        more.extend(or_empty(table.slice(all, requested))?);
    }
    let in_view = rows.len();
    for row in more {
        if !rows.contains(&row) {
            rows.push(row);
        }
    }
    Ok(rows.len() > in_view)
}

/// Only AppKit's header, made of buttons. That of a web table is also one of its rows.
fn header<E: Element>(table: &E) -> AxResult<Option<E>> {
    let Some(header) = or_empty(table.one("AXHeader"))?.element() else { return Ok(None) };
    let Some(first) = header.children()?.into_iter().next() else { return Ok(None) };
    Ok(first.has_role("AXButton")?.then_some(header))
}

/// `None` if the element has no rows.
pub fn table_rows<E: Element>(table: &E, wanted: Range<u64>) -> AxResult<Option<TableRows>> {
    let is_list = table.one("AXRole")?.text() == "AXList";
    let all = if is_list { "AXChildren" } else { "AXRows" };
    let total_rows = or_empty(table.count(all))? as u64;
    if total_rows == 0 {
        return Ok(None);
    }
    let range = wanted.start.min(total_rows) as usize..wanted.end.min(total_rows) as usize;
    let rows = if range.is_empty() { Vec::new() } else { table.slice(all, range)? };
    let cells = |row: &E| {
        let cells = if is_list { vec![row.clone()] } else { row.children()? };
        cells.iter().map(|cell| text_of(cell, CELL_DEPTH)).collect()
    };
    Ok(Some(TableRows { rows: parallel::try_map(&rows, cells)?, total_rows, note: None }))
}

fn text_of<E: Element>(element: &E, depth: usize) -> AxResult<String> {
    let Some(own) = own_text(element)? else { return Ok(String::new()) };
    if !own.is_empty() || depth == 0 {
        return Ok(own);
    }
    let mut parts = Vec::new();
    for child in element.children()? {
        let role = or_empty(child.one("AXRole"))?;
        if !matches!(role.text(), "AXImage" | "AXDisclosureTriangle") {
            parts.push(text_of(&child, depth - 1)?);
        }
    }
    parts.retain(|part| !part.is_empty());
    Ok(parts.join(" "))
}
