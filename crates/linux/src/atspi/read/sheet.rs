//! Spreadsheets: tables of a billion cells, nearly all empty, that are named by their address.

use std::ops::Range;

use glovebox_tree::NodeId;

use super::table;
use crate::atspi::client::Reader;
use crate::atspi::dbus::interfaces::TEXT;
use crate::atspi::dbus::{Object, all};

/// This many empty columns in a row end the data.
const EMPTY_COLUMNS: usize = 8;

/// Only the first of each this many rows is searched for columns that the others don't suggest.
const BAND: usize = 50;

/// The most columns of one row in `getTable`.
pub const MOST_COLUMNS: i32 = 256;

type Rows = Vec<Vec<String>>;

/// Without the empty rows and columns at the end.
pub async fn sheet_rows(
    reader: Reader<'_>,
    id: NodeId,
    table: &Object,
    wanted: Range<i32>,
) -> Rows {
    let (mut rows, mut width) = (Rows::new(), 0);
    for first in wanted.clone().step_by(BAND) {
        let mut band = vec![Vec::new(); BAND.min((wanted.end - first) as usize)];
        let searched = if rows.is_empty() { band.len().min(BAND / 5) } else { 1 };
        widen(reader, table, first, &mut band[..searched], 0, EMPTY_COLUMNS).await;
        // Past the end of the data, the first columns tell as much as all of them.
        let was_blank = rows.len() >= BAND && used(&rows[rows.len() - BAND..]) == 0;
        let least = used(&band).max(if was_blank { width.min(2) } else { width });
        widen(reader, table, first, &mut band, least, 1).await;
        if used(&band) > 0 {
            widen(reader, table, first, &mut band, width, 1).await;
        }
        width = width.max(used(&band));
        rows.extend(band);
    }
    if let Some((row, column)) = reader.toolkit.emptied_cell(reader, id, table).await
        && let Some(texts) =
            usize::try_from(row - wanted.start).ok().and_then(|at| rows.get_mut(at))
    {
        texts.get_mut(column as usize).into_iter().for_each(String::clear);
    }
    rows.truncate(rows.iter().rposition(|row| filled(row) > 0).map_or(0, |last| last + 1));
    rows.iter_mut().for_each(|row| row.resize(width, String::new()));
    rows
}

/// Reads on to the right, to `spare` columns past both `least` and the last that has a text.
async fn widen(
    reader: Reader<'_>,
    table: &Object,
    first: i32,
    rows: &mut [Vec<String>],
    least: usize,
    spare: usize,
) {
    loop {
        let width = (used(rows).max(least) + spare).min(MOST_COLUMNS as usize);
        if rows.iter().all(|texts| texts.len() >= width) {
            return;
        }
        let more = all((first..).zip(&*rows).map(|(row, texts)| {
            all((texts.len()..width).map(move |column| async move {
                sheet_text(reader, &table::cell_object(reader, table, row, column as i32).await?)
                    .await
            }))
        }));
        let more = more.await;
        for (texts, more) in rows.iter_mut().zip(more) {
            texts.extend(more.into_iter().map(Option::unwrap_or_default));
        }
    }
}

/// A cell keeps the text that it had when it was made, so none is kept for the next read.
pub fn sheet_text(
    reader: Reader<'_>,
    cell: &Object,
) -> impl Future<Output = Option<String>> + use<> {
    reader.batch.call(cell, TEXT, "GetText", (0, -1))
}

fn filled(row: &[String]) -> usize {
    row.iter().rposition(|text| !text.is_empty()).map_or(0, |last| last + 1)
}

fn used(rows: &[Vec<String>]) -> usize {
    rows.iter().map(|row| filled(row)).max().unwrap_or(0)
}

pub fn cell_name(row: i32, column: i32) -> String {
    let digits = std::iter::successors(Some(column), |rest| (*rest >= 26).then(|| rest / 26 - 1));
    let letters: Vec<char> = digits.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    format!("{}{}", letters.iter().rev().collect::<String>(), row + 1)
}

pub fn parse_cell_name(name: &str) -> Option<(i32, i32)> {
    let address =
        name.split_whitespace().find(|word| word.ends_with(|last: char| last.is_ascii_digit()))?;
    let (letters, digits) =
        address.split_at(address.find(|letter: char| !letter.is_ascii_uppercase())?);
    let column = letters.bytes().try_fold(0i32, |sum, letter| {
        sum.checked_mul(26)?.checked_add(i32::from(letter - b'A') + 1)
    })?;
    Some((digits.parse::<i32>().ok()?.checked_sub(1)?, column - 1))
        .filter(|&(row, column)| row >= 0 && column >= 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cell_names_and_positions_agree() {
        for (name, row, column) in
            [("A1", 0, 0), ("Z9", 8, 25), ("AA10", 9, 26), ("XFD1048576", 1_048_575, 16_383)]
        {
            assert_eq!(cell_name(row, column), name);
            assert_eq!(parse_cell_name(name), Some((row, column)));
        }
        assert_eq!(parse_cell_name("Cell B3"), Some((2, 1)));
        assert_eq!(parse_cell_name("12"), None);
    }
}
