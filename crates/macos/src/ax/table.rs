//! Tables and outlines, which may have more rows than can be read.

use std::ops::Range;

use glovebox_protocol::TableRows;

use super::element::{AxResult, Element, Listing, or_empty};
use super::node::own_text;

/// A table with more rows lists only those in view.
const ROWS_READ_WHOLE: usize = 100;
/// Web tables call every row visible.
const MAX_VISIBLE_ROWS: usize = 500;
/// How far below a cell its text is looked for.
const CELL_DEPTH: usize = 4;

/// The header and the rows. Columns are left out, since they hold the same cells again.
pub fn listing<E: Element>(table: &E) -> AxResult<Listing<E>> {
    let total = or_empty(table.count("AXRows"))?;
    let mut rows = Vec::new();
    if total > ROWS_READ_WHOLE {
        rows = or_empty(table.slice("AXVisibleRows", 0..MAX_VISIBLE_ROWS))?;
    }
    if rows.is_empty() {
        rows = or_empty(table.slice("AXRows", 0..ROWS_READ_WHOLE))?;
    }
    let header = header(table)?;
    Ok(Listing {
        total: total + usize::from(header.is_some()),
        elements: header.into_iter().chain(rows).collect(),
    })
}

/// Only AppKit's header, made of buttons. That of a web table is also one of its rows.
fn header<E: Element>(table: &E) -> AxResult<Option<E>> {
    let Some(header) = or_empty(table.one("AXHeader"))?.element() else { return Ok(None) };
    let Some(first) = header.children()?.into_iter().next() else { return Ok(None) };
    Ok(first.has_role("AXButton")?.then_some(header))
}

/// `None` if the element has no rows.
pub fn table_rows<E: Element>(table: &E, wanted: Range<u64>) -> AxResult<Option<TableRows>> {
    table.one("AXRole")?;
    let total_rows = or_empty(table.count("AXRows"))? as u64;
    if total_rows == 0 {
        return Ok(None);
    }
    let range = wanted.start.min(total_rows) as usize..wanted.end.min(total_rows) as usize;
    let rows = if range.is_empty() { Vec::new() } else { table.slice("AXRows", range)? };
    let cells = |row: &E| row.children()?.iter().map(|cell| text_of(cell, CELL_DEPTH)).collect();
    Ok(Some(TableRows { rows: rows.iter().map(cells).collect::<AxResult<_>>()?, total_rows }))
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
