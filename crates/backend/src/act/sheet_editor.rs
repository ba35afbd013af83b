//! Editing one cell of a spreadsheet at a time, and seeing each step take effect.

use glovebox_protocol::{
    Acted, CellAddress, ErrorKind, Key, Modifier, NamedKey, Result, Route, Value,
};
use glovebox_tree::{Role, quote};

use super::cell_input::{CellInput, keystrokes};
use super::route::{acted, both, key, named};
use crate::driver::{CallContext, blocker};
use crate::readiness::LiveElement;
use crate::{CellContent, ElementOp, Gesture, Window};

/// How many steps a spreadsheet can undo, unless its settings were changed.
pub const UNDO_STEPS: usize = 100;

/// Why a cell didn't get its value.
pub enum Refusal {
    NoWay(String),
    /// Going to it led to another cell.
    Covered,
    /// What the dialog said, before it was cancelled.
    Dialog(String),
    Shows(CellContent),
}

pub type Step<T = ()> = Result<Result<T, Refusal>>;

pub struct SheetEditor<'a> {
    context: &'a CallContext<'a>,
    sheet: &'a LiveElement,
    clickable: Option<&'a LiveElement>,
    /// False while a selection of the person's may be left, all of which a key could change.
    has_moved: bool,
    /// At most this many of the app's latest undo steps are this editor's.
    own_steps: usize,
    done: Acted,
}

/// A formula's result may change by itself.
pub fn is_same(a: &CellContent, b: &CellContent) -> bool {
    a.formula == b.formula && (a.formula.is_some() || (&a.text, a.number) == (&b.text, b.number))
}

impl<'a> SheetEditor<'a> {
    pub fn new(
        context: &'a CallContext<'a>,
        sheet: &'a LiveElement,
        clickable: Option<&'a LiveElement>,
    ) -> Self {
        let done = acted(Route::Accessibility);
        SheetEditor { context, sheet, clickable, has_moved: false, own_steps: 0, done }
    }

    pub fn finish(self) -> Acted {
        self.done
    }

    pub fn read(&self, address: CellAddress) -> Result<CellContent> {
        let cells = self.context.elements.cells(self.sheet.node.id, address..=address)?;
        Ok(cells.and_then(|mut cells| cells.pop()).unwrap_or_default())
    }

    /// Gives the cell.
    fn go_to(&mut self, address: CellAddress) -> Step<CellContent> {
        let cell = self.read(address)?;
        if self.has_moved && cell.is_current {
            return Ok(Ok(cell));
        }
        let moved = self.context.perform(self.sheet, &ElementOp::GoToCell(address))?;
        match (moved, self.clickable) {
            (Ok(moved), _) => self.note(moved),
            (Err(_), Some(cell)) => self.note(self.context.click_on(cell)?),
            (Err(reason), None) => return Ok(Err(Refusal::NoWay(reason))),
        }
        self.has_moved = true;
        self.context.settle()?;
        let cell = self.outcome(address, |cell| cell.is_current)?;
        Ok(cell.and_then(|cell| if cell.is_current { Ok(cell) } else { Err(Refusal::Covered) }))
    }

    pub fn type_in(
        &mut self,
        address: CellAddress,
        spelling: &Value,
        end: NamedKey,
        input: &CellInput,
    ) -> Step {
        let keys = self.context.elements.traits_at(self.sheet.node.id).cell_keys;
        let mut gestures = keystrokes(spelling, keys);
        gestures.extend(keys.drop_suggestion.map(|it| key(&[], it)));
        gestures.push(named(end));
        self.enter(address, &gestures, input)
    }

    /// Not in the cell's editor, whose Return would correct the last word.
    pub fn paste_in(&mut self, address: CellAddress, text: &str, input: &CellInput) -> Step {
        self.enter(address, &[Gesture::Paste { text: text.into() }], input)
    }

    pub fn clear(&mut self, address: CellAddress) -> Step {
        self.enter(address, &[named(NamedKey::Delete)], &CellInput::Empty)
    }

    /// At least one step, and then on until the cell is as before. Gives whether it is.
    pub fn undo(&mut self, address: CellAddress, before: &CellContent) -> Result<bool> {
        // An undo goes to the cell that it changes.
        let is_restored = |cell: &CellContent| cell.is_current && is_same(cell, before);
        while self.own_steps > 0 {
            self.own_steps -= 1;
            self.send(&key(&[Modifier::PRIMARY], Key::Char('z')))?;
            let cell = self.context.read_back_once_settled(|| self.read(address), is_restored)?;
            if is_restored(&cell) {
                return Ok(true);
            }
        }
        Ok(is_same(&self.read(address)?, before))
    }

    /// An entry that doesn't give `input` is undone.
    fn enter(&mut self, address: CellAddress, gestures: &[Gesture], input: &CellInput) -> Step {
        let before = match self.go_to(address)? {
            Ok(cell) => cell,
            Err(refusal) => return Ok(Err(refusal)),
        };
        gestures.iter().try_for_each(|gesture| self.send(gesture))?;
        // It has changed, or the cursor has left it.
        let outcome = self.outcome(address, |cell| *cell != before)?;
        let now = outcome.as_ref().map_or_else(|_| self.read(address), |cell| Ok(cell.clone()))?;
        let has_changed = !is_same(&now, &before) || now.text != before.text;
        if has_changed || (outcome.is_ok() && !now.is_current) {
            self.own_steps = UNDO_STEPS.min(self.own_steps + 1);
        }
        let refusal = match outcome {
            Ok(cell) if input.is_in(&cell) => return Ok(Ok(())),
            Ok(cell) => Refusal::Shows(cell),
            Err(refusal) => refusal,
        };
        if has_changed {
            self.undo(address, &before)?;
        }
        Ok(Err(refusal))
    }

    /// The cell once the app has dealt with a step. A rule for its values, an array that it is a part
    /// of, and a formula that can't be read each bring up a dialog instead.
    fn outcome(
        &mut self,
        address: CellAddress,
        has_ended: impl Fn(&CellContent) -> bool,
    ) -> Step<CellContent> {
        let ask = || {
            let cell = self.read(address)?;
            Ok((if has_ended(&cell) { None } else { self.dialog()? }, cell))
        };
        match self.context.read_back(ask, |(dialog, cell)| dialog.is_some() || has_ended(cell))? {
            (Some(dialog), _) => Ok(Err(Refusal::Dialog(self.cancel(&dialog)?))),
            (None, cell) => Ok(Ok(cell)),
        }
    }

    fn dialog(&self) -> Result<Option<Window>> {
        Ok(blocker(&self.context.open_windows()?, &self.sheet.window).cloned())
    }

    /// Gives what it said.
    fn cancel(&mut self, dialog: &Window) -> Result<String> {
        let tree = self.context.settled_tree(dialog)?;
        let texts = tree.shown().filter(|it| it.role == Role::Text && !it.name.is_empty());
        let message = Vec::from_iter(texts.map(|it| it.name.as_str())).join(" ");
        self.note(self.context.send(dialog, &named(NamedKey::Escape))?);
        if self.context.read_back(|| self.dialog(), Option::is_none)?.is_some() {
            return Err(self.sheet.error(
                ErrorKind::Failed,
                &format!("met an entry with the dialog {}", quote(&dialog.title)),
                "Answer it, and check the cells: some may be set.",
            ));
        }
        // The cell's editor may still be open.
        self.send(&named(NamedKey::Escape))?;
        self.context.settle()?;
        Ok(if message.is_empty() { dialog.title.clone() } else { message })
    }

    fn send(&mut self, gesture: &Gesture) -> Result<()> {
        self.note(self.context.send(&self.sheet.window, gesture)?);
        Ok(())
    }

    fn note(&mut self, step: Acted) {
        self.done = both(self.done.clone(), step);
    }
}
