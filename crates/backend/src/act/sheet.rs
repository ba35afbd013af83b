//! Entering values in a spreadsheet, and checking what its cells then hold.

use std::ops::RangeInclusive;

use glovebox_protocol::{Acted, CellAddress, ErrorKind, NamedKey, Result, Value};
use glovebox_tree::quote;

use super::route::{both, key, named};
use super::text_value::shows;
use super::value::{as_text, is_close};
use crate::driver::CallContext;
use crate::readiness::LiveElement;
use crate::{CellContent, CellKeys, ElementOp, Gesture};

const MOST_LISTED: usize = 5;
/// From this width on, a row is pasted sooner than it is typed. Several rows would open a dialog.
const FEWEST_PASTED: usize = 4;

/// A block of a sheet, and what goes in it, row by row.
pub struct Block<'a> {
    pub sheet: &'a LiveElement,
    pub first: CellAddress,
    pub rows: &'a [Vec<Value>],
}

impl Block<'_> {
    fn range(&self) -> RangeInclusive<CellAddress> {
        let CellAddress { row, column } = self.first;
        let (height, width) = (self.rows.len() as u32, self.rows[0].len() as u32);
        self.first..=CellAddress { row: row + height - 1, column: column + width - 1 }
    }

    fn values(&self) -> impl Iterator<Item = (CellAddress, &Value)> {
        (self.first.row..).zip(self.rows).flat_map(|(row, values)| {
            (self.first.column..)
                .zip(values)
                .map(move |(column, it)| (CellAddress { row, column }, it))
        })
    }
}

/// What types a value. The keypad's decimal key gives the separator of the app's locale.
pub fn cell_keystrokes(value: &Value, keys: CellKeys) -> Vec<Gesture> {
    let (text, typed) = (as_text(value), |text: &str| Gesture::Type { text: text.into() });
    match (value, text.split_once('.').zip(keys.decimal_separator)) {
        (Value::Number(_), Some(((whole, fraction), separator))) => {
            vec![typed(whole), key(&[], separator), typed(fraction)]
        }
        _ if text.is_empty() => Vec::new(),
        _ => vec![typed(&text)],
    }
}

/// A fraction needs the locale's separator, and a paste has its own rules for quotes and formulas.
fn pastes_as_typed(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.fract() == 0.0,
        Value::Text(text) => !text.contains('"') && !text.starts_with(['=', '\'']),
        Value::Flag(_) => false,
    }
}

fn holds(cell: &CellContent, value: &Value) -> bool {
    // The app spells a formula in its own way, and may tell only its start.
    let plain =
        |formula: &str| formula.replace(char::is_whitespace, "").replace(';', ",").to_uppercase();
    match (value, &cell.formula) {
        (Value::Text(text), Some(formula)) => plain(text).starts_with(&plain(formula)),
        (_, Some(_)) => false,
        (Value::Number(number), None) => is_close(cell.number, *number) && !cell.text.is_empty(),
        (Value::Flag(flag), None) => cell.number == f64::from(*flag) && !cell.text.is_empty(),
        (Value::Text(text), None) => {
            !text.starts_with('=') && shows(&cell.text, text.strip_prefix('\'').unwrap_or(text))
        }
    }
}

impl CallContext<'_> {
    /// Tab keeps to a selected block, so no key can reach a cell outside it.
    pub(super) fn fill_block(&self, block: &Block) -> Result<Acted> {
        let (sheet, keys) = (block.sheet, self.elements.traits_at(block.sheet.node.id).cell_keys);
        let selected = self.select_cells(sheet, block.range())?;
        let mut done = both(selected, self.send(&sheet.window, &named(NamedKey::Delete))?);
        let pastes = block.rows[0].len() >= FEWEST_PASTED
            && self.windows.can_engage()
            && block.values().all(|(_, value)| pastes_as_typed(value));
        for (number, row) in (block.first.row..).zip(block.rows) {
            if pastes {
                let line = Vec::from_iter(row.iter().map(as_text)).join("\t");
                let first = CellAddress { row: number, ..block.first };
                done = both(done, self.paste_in_cell(sheet, first, &line)?);
                continue;
            }
            self.check_no_dialog(sheet)?;
            let mut gestures: Vec<Gesture> = Vec::new();
            for value in row {
                let mut entry = cell_keystrokes(value, keys);
                if matches!(value, Value::Text(_)) && !entry.is_empty() {
                    entry.extend(keys.commit.iter().rev().skip(1).rev().map(|&it| key(&[], it)));
                }
                for gesture in entry.into_iter().chain([Gesture::Type { text: "\t".into() }]) {
                    match (gestures.last_mut(), gesture) {
                        (Some(Gesture::Type { text }), Gesture::Type { text: more }) => {
                            *text += &more
                        }
                        (_, gesture) => gestures.push(gesture),
                    }
                }
            }
            for gesture in &gestures {
                done = both(done, self.send(&sheet.window, gesture)?);
            }
        }
        self.check_block(block, done)
    }

    /// A text that the app's autocorrection has changed is pasted in again.
    pub(super) fn check_block(&self, block: &Block, mut done: Acted) -> Result<Acted> {
        let sheet = block.sheet;
        let contents = || {
            self.check_no_dialog(sheet)?;
            let cells = self.elements.cells(sheet.node.id, block.range())?.unwrap_or_default();
            Ok(Vec::from_iter(
                block
                    .values()
                    .zip(cells.into_iter().chain(std::iter::repeat_with(Default::default))),
            ))
        };
        let is_right = |((_, value), cell): &((_, &Value), CellContent)| holds(cell, value);
        let mut cells = self.read_back(contents, |cells| cells.iter().all(is_right))?;
        let mut is_mended = false;
        for ((address, value), cell) in cells.iter().filter(|it| !is_right(it)) {
            if let Value::Text(text) = value
                && !text.starts_with('=')
                && !cell.text.is_empty()
                && cell.number == 0.0
            {
                (done, is_mended) = (both(done, self.paste_in_cell(sheet, *address, text)?), true);
            }
        }
        if is_mended {
            cells = self.read_back(contents, |cells| cells.iter().all(is_right))?;
        }
        let wrong = cells.iter().filter(|it| !is_right(it)).map(|((address, _), cell)| {
            format!("{address} shows {}", quote(cell.formula.as_ref().unwrap_or(&cell.text)))
        });
        if let Some(wrong) = listed(wrong) {
            let clause = format!("didn't take every value: {wrong}");
            return Err(sheet.error(
                ErrorKind::Failed,
                &clause,
                "The app may limit or reformat it.",
            ));
        }
        let has_no_result = |cell: &CellContent| {
            cell.formula.is_some()
                && (cell.text.is_empty()
                    || cell.text.starts_with('#')
                    || cell.text.starts_with("Err:"))
        };
        let doubtful =
            cells.iter().filter(|(_, cell)| has_no_result(cell)).map(|((at, _), _)| at.to_string());
        let note =
            listed(doubtful).map(|at| format!("The formula in {at} gives an error or no text."));
        Ok(Acted { note: note.or(done.note.take()), ..done })
    }

    fn select_cells(
        &self,
        sheet: &LiveElement,
        cells: RangeInclusive<CellAddress>,
    ) -> Result<Acted> {
        let selected = self.perform(sheet, &ElementOp::SelectCells(cells))?.map_err(|reason| {
            sheet.error(
                ErrorKind::Failed,
                &format!("can't select those cells: {reason}"),
                "Use setValue on each.",
            )
        })?;
        self.check_no_dialog(sheet)?;
        Ok(selected)
    }

    fn paste_in_cell(
        &self,
        sheet: &LiveElement,
        address: CellAddress,
        text: &str,
    ) -> Result<Acted> {
        // Not in the cell's editor, whose Return would correct the last word again.
        let selected = self.select_cells(sheet, address..=address)?;
        Ok(both(selected, self.send(&sheet.window, &Gesture::Paste { text: text.into() })?))
    }

    /// A protected cell, a rule for its values and a formula that can't be read each bring one up.
    fn check_no_dialog(&self, sheet: &LiveElement) -> Result<()> {
        self.settle()?;
        match self
            .open_windows()?
            .iter()
            .find(|window| window.modal && window.id != sheet.window.id)
        {
            None => Ok(()),
            Some(dialog) => {
                let clause = format!("met the entry with the dialog {}", quote(&dialog.title));
                Err(sheet.error(ErrorKind::Failed, &clause, "Answer it, and check the cells."))
            }
        }
    }
}

fn listed(items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<_> = items.collect();
    let more =
        items.len().checked_sub(MOST_LISTED + 1).map(|more| format!(" and {} more", more + 1));
    (!items.is_empty())
        .then(|| items[..items.len().min(MOST_LISTED)].join(", ") + &more.unwrap_or_default())
}
