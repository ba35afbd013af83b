//! Setting a block of a spreadsheet: all of it, or none.
//!
//! Merged, hidden and protected cells all divert the cursor, and only an entry shows whether a cell's
//! rule takes it. So each cell is seen to be the current one, is typed, and is read back before the
//! next. If one fails, the app's own undo takes back the others.

use glovebox_protocol::{Acted, CellAddress, ErrorKind, NamedKey, Result, Value};
use glovebox_tree::{NodeId, Role, quote};

use super::cell_input::CellInput;
use super::sheet_editor::{Refusal, SheetEditor, Step, UNDO_STEPS, is_same};
use crate::CellContent;
use crate::driver::CallContext;
use crate::readiness::LiveElement;

const MOST_LISTED: usize = 5;
/// An entry that changes nothing can't be told from none, so a cell may leave two steps.
const UNDOABLE_CELLS: usize = UNDO_STEPS / 2;

/// A block of a sheet, and what goes in it, row by row.
pub struct Block<'a> {
    pub sheet: &'a LiveElement,
    pub first: CellAddress,
    pub rows: &'a [Vec<Value>],
    pub as_text: bool,
    /// Its only cell, which can be clicked where the app takes no address.
    pub cell: Option<&'a LiveElement>,
}

struct Write {
    address: CellAddress,
    input: CellInput,
    before: CellContent,
    /// The key that ends the entry, and most likely leads to the next cell.
    end: NamedKey,
}

impl CallContext<'_> {
    pub(super) fn is_sheet(&self, table: NodeId) -> Result<bool> {
        let first = CellAddress::default();
        Ok(self.elements.cells(table, first..=first)?.is_some())
    }

    /// A cell's sheet and address, if it is a spreadsheet's.
    pub(super) fn place_in_sheet(
        &self,
        cell: &LiveElement,
    ) -> Result<Option<(LiveElement, CellAddress)>> {
        let table = cell.tree.ancestors(cell.node.id).find(|it| it.role == Role::Table);
        Ok(match table.zip(cell.node.name.parse().ok()) {
            Some((table, address)) if self.is_sheet(table.id)? => {
                Some((cell.sibling(table), address))
            }
            _ => None,
        })
    }

    pub(super) fn fill_block(&self, block: &Block) -> Result<Acted> {
        let (sheet, writes) = (block.sheet, self.writes(block)?);
        self.check_exposed(sheet)?;
        if let Some(locked) = listed(writes.iter().filter(|it| !it.before.is_editable)) {
            return Err(sheet.error(
                ErrorKind::NotReady,
                &format!("is protected at {locked}, so nothing was changed"),
                "Leave those cells out, or unprotect the sheet.",
            ));
        }
        let mut editor = SheetEditor::new(self, sheet, block.cell);
        // A failure this long after the first overwritten cell would find that past undoing.
        let first_overwritten = writes.iter().position(|it| !CellInput::Empty.is_in(&it.before));
        let tried_first = first_overwritten.and_then(|at| writes.get(at + UNDOABLE_CELLS..));
        for part in tried_first.unwrap_or_default().chunks(UNDOABLE_CELLS) {
            write_all(&mut editor, sheet, part)?;
            if let Some(left) = take_back(&mut editor, part)? {
                let clause = format!("didn't undo the trial entry of {left}");
                return Err(sheet.error(ErrorKind::Failed, &clause, "Set smaller blocks."));
            }
        }
        write_all(&mut editor, sheet, &writes)?;
        let mut doubtful = Vec::new();
        for write in writes.iter().filter(|it| matches!(it.input, CellInput::Formula(_))) {
            let text = editor.read(write.address)?.text;
            if text.is_empty() || text.starts_with('#') || text.starts_with("Err:") {
                doubtful.push(write);
            }
        }
        let note =
            listed(doubtful).map(|at| format!("The formula in {at} gives an error or no text."));
        let done = editor.finish();
        Ok(Acted { note: note.or(done.note), ..done })
    }

    /// Without the cells that are to stay empty, or that are protected and hold their value.
    fn writes(&self, block: &Block) -> Result<Vec<Write>> {
        let CellAddress { row, column } = block.first;
        let (height, width) = (block.rows.len() as u32, block.rows[0].len() as u32);
        let last = CellAddress { row: row + height - 1, column: column + width - 1 };
        let Some(cells) = self.elements.cells(block.sheet.node.id, block.first..=last)? else {
            let clause = format!("has no cell {last}");
            return Err(block.sheet.error(ErrorKind::NotFound, &clause, "Keep within the sheet."));
        };
        let addresses = (row..=last.row)
            .flat_map(|row| (column..=last.column).map(move |column| CellAddress { row, column }));
        let writes = addresses.zip(block.rows.iter().flatten()).zip(cells).map(
            |((address, value), before)| Write {
                address,
                input: CellInput::new(value, block.as_text),
                before,
                end: if address.column == last.column { NamedKey::Return } else { NamedKey::Tab },
            },
        );
        let is_needless =
            |it: &Write| (it.input == CellInput::Empty || !it.before.is_editable) && it.is_done();
        Ok(writes.filter(|it| !is_needless(it)).collect())
    }
}

impl Write {
    /// Two formulas may differ in a part that the app doesn't tell.
    fn is_done(&self) -> bool {
        self.before.formula.is_none() && self.input.is_in(&self.before)
    }
}

fn write_all(editor: &mut SheetEditor, sheet: &LiveElement, writes: &[Write]) -> Result<()> {
    for (at, write) in writes.iter().enumerate() {
        let Err(refusal) = write_one(editor, write)? else { continue };
        let outcome = match take_back(editor, &writes[..at])? {
            None if is_same(&editor.read(write.address)?, &write.before) => {
                "Nothing was changed".into()
            }
            left => format!("Undo didn't restore {}", left.unwrap_or(write.address.to_string())),
        };
        let (cause, hint) = explain(&refusal, write.address);
        return Err(sheet.error(ErrorKind::Failed, &format!("{cause}. {outcome}"), hint));
    }
    Ok(())
}

/// A cell that refuses is left as it was.
fn write_one(editor: &mut SheetEditor, write: &Write) -> Step {
    let Write { address, input, end, .. } = write;
    if *input == CellInput::Empty {
        return editor.clear(*address);
    }
    let mut outcome = Ok(());
    for spelling in input.spellings() {
        let mut entered = editor.type_in(*address, &spelling, *end, input)?;
        // The app's autocorrection has changed it. A paste isn't corrected, but it isn't validated
        // either, so it never comes first.
        if let (Err(Refusal::Shows(cell)), Value::Text(text)) = (&entered, &spelling)
            && cell.formula.is_none()
            && cell.number == 0.0
            && cell.text != *text
            && !cell.text.is_empty()
        {
            entered = editor.paste_in(*address, text, input)?;
        }
        match entered {
            Err(Refusal::Covered) if write.is_done() => return Ok(Ok(())),
            Err(Refusal::Shows(_)) if outcome.is_err() => {}
            Err(Refusal::Shows(_)) => outcome = entered,
            Err(Refusal::Dialog(_)) if input.may_be_misread() => outcome = entered,
            _ => return Ok(entered),
        }
    }
    Ok(outcome)
}

/// Gives the cells that it couldn't restore.
fn take_back(editor: &mut SheetEditor, written: &[Write]) -> Result<Option<String>> {
    let mut left = Vec::new();
    for write in written.iter().rev() {
        let Write { address, before, .. } = write;
        // A formula may read like the one that it replaced.
        let is_formula = matches!(write.input, CellInput::Formula(_));
        let is_restored = (!is_formula && is_same(&editor.read(*address)?, before))
            || editor.undo(*address, before)?;
        if !is_restored && !(CellInput::Empty.is_in(before) && editor.clear(*address)?.is_ok()) {
            left.push(write);
        }
    }
    Ok(listed(left.into_iter().rev()))
}

fn explain(refusal: &Refusal, address: CellAddress) -> (String, &'static str) {
    match refusal {
        Refusal::NoWay(reason) => {
            (format!("can't go to {address}: {reason}"), "Use setValue on each cell.")
        }
        Refusal::Covered => (
            format!("has {address} under a merged cell"),
            "Put the value in the merged cell's top left one, and give the others as getTable does. Or unmerge it.",
        ),
        Refusal::Dialog(message) => (
            format!("refused the value for {address}: {}", quote(message)),
            "Give a value that it takes. To answer its dialog yourself, click the cell and use typeText.",
        ),
        Refusal::Shows(cell) => (
            format!(
                "didn't take the value for {address}: it showed {}",
                quote(cell.formula.as_ref().unwrap_or(&cell.text))
            ),
            "The cell's format may not fit that value.",
        ),
    }
}

fn listed<'a>(writes: impl IntoIterator<Item = &'a Write>) -> Option<String> {
    let items = Vec::from_iter(writes.into_iter().map(|it| it.address.to_string()));
    let more =
        items.len().checked_sub(MOST_LISTED + 1).map(|more| format!(" and {} more", more + 1));
    (!items.is_empty())
        .then(|| items[..items.len().min(MOST_LISTED)].join(", ") + &more.unwrap_or_default())
}
