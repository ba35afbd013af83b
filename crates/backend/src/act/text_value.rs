//! Setting the text of a field or a cell, and reading it back.

use std::sync::Arc;

use glovebox_protocol::{Acted, ErrorKind, Key, Modifier, NamedKey, Result, Value};
use glovebox_tree::{Node, Role, States};

use super::cell_input::keystrokes;
use super::numeral::shows;
use super::route::{both, key, named};
use super::sheet::Block;
use super::value::{as_text, did_not_take};
use crate::driver::CallContext;
use crate::readiness::{LiveElement, describe};
use crate::{ElementOp, Gesture};

/// A longer text is pasted.
const MOST_TYPED: usize = 200;

/// A rich-text editor has its own way with empty lines between paragraphs.
fn comparable(text: &str, is_rich: bool) -> Vec<String> {
    let text = text.replace('\u{a0}', " ");
    let lines = text.trim_end_matches(['\r', '\n']).lines();
    lines.filter(|line| !is_rich || !line.is_empty()).map(String::from).collect()
}

impl CallContext<'_> {
    pub(super) fn set_text(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        if text.contains('\n') && matches!(live.node.role, Role::TextField | Role::PasswordField) {
            return Err(live.error(
                ErrorKind::Invalid,
                "holds one line",
                r#"Leave out the "\n", and use pressKey("Return") after."#,
            ));
        }
        self.check_exposed(live)?;
        let focused = self.offer_focus(live)?;
        if live.node.role == Role::PasswordField {
            return Ok(both(focused, self.set_password(live, text)?));
        }
        let is_rich = !live.node.children.is_empty();
        let holds_text = |now: &Option<String>| {
            now.as_deref().is_some_and(|now| comparable(now, is_rich) == comparable(text, is_rich))
        };
        let shown = || self.shown_text(live);
        let before = shown()?;
        let done = match self.perform(live, &ElementOp::SetText(text.into()))? {
            Ok(done)
                if {
                    let now = self.read_back_once_settled(shown, holds_text)?;
                    holds_text(&now) || now != before
                } =>
            {
                // The caret goes where typing would have left it.
                let end = text.chars().count();
                self.perform(live, &ElementOp::SelectRange(end..end))?.ok();
                both(focused, done)
            }
            _ => self.type_over(live, before.as_deref().unwrap_or_default(), text)?,
        };
        let now = self.read_back(shown, holds_text)?;
        let secret = self.holds_secret(live)?;
        if holds_text(&now) {
            Ok(Acted { secret, ..done })
        } else {
            Err(did_not_take(live, now.as_deref().filter(|_| !secret)))
        }
    }

    fn shown_text(&self, live: &LiveElement) -> Result<Option<String>> {
        if live.node.role == Role::SpinButton {
            return Ok(self.reread(live)?.and_then(|node| node.value));
        }
        match self.elements.text(live.node.id)? {
            None => {
                let tree = self.read_subtrees(&[live.node.id], |_| true)?;
                tree.get(live.node.id)
                    .map(|node| {
                        self.gather(&tree, &Node { name: String::new(), ..Node::clone(node) })
                    })
                    .transpose()
            }
            text => Ok(text),
        }
    }

    fn type_over(&self, live: &LiveElement, old: &str, text: &str) -> Result<Acted> {
        if !matches!(live.node.role, Role::Paragraph | Role::Heading | Role::Text) {
            return Ok(both(self.focus(live)?, self.replace_all(live, text)?));
        }
        // Selecting all would take in the rest of its document.
        let selected = self.select_range(live, live, 0..old.chars().count())?;
        if old.is_empty() && text.is_empty() {
            return Ok(selected);
        }
        self.settle()?;
        Ok(both(selected, self.replace_selection(live, text)?))
    }

    /// Of the focused field, by keys.
    pub(super) fn replace_all(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        let selected = self.send(&live.window, &key(&[Modifier::PRIMARY], Key::Char('a')))?;
        Ok(both(selected, self.replace_selection(live, text)?))
    }

    fn replace_selection(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        let gesture = if text.is_empty() {
            named(NamedKey::Backspace)
        } else if text.len() > MOST_TYPED || text.contains(['\n', '\t']) {
            Gesture::Paste { text: text.into() }
        } else {
            Gesture::Type { text: text.into() }
        };
        self.send(&live.window, &gesture)
    }

    pub(super) fn open_cell_editor(&self, live: &LiveElement) -> Result<Acted> {
        match self.elements.traits_at(live.node.id).cell_keys.edit {
            Some(edit) => self.send(&live.window, &key(&[], edit)),
            None => Err(live.error(
                ErrorKind::Failed,
                "has no key that opens its editor",
                "doubleClick it, and set the field that opens.",
            )),
        }
    }

    /// Types nothing unless an editor opens, since the keys would be commands to the table.
    pub(super) fn set_in_editor(&self, live: &LiveElement, value: &Value) -> Result<Acted> {
        let clicked = self.click_on(live)?;
        let tree = self.settled_tree(&live.window)?;
        let is_other_cell = |it: &&Arc<Node>| it.role == Role::Cell && it.id != live.node.id;
        if let Some(other) =
            tree.focused().filter(is_other_cell).filter(|_| tree.holds(live.node.id))
        {
            return Err(live.error(
                ErrorKind::Failed,
                &format!("wasn't set: a click on it goes to {}", describe(other)),
                "If they are one merged cell, set that one.",
            ));
        }
        let editor = || {
            let tree = self.engaged_tree(&live.window)?;
            let table = tree.ancestors(live.node.id).find(|it| it.role != Role::Row);
            let last = table.and_then(|table| tree.get(*table.children.last()?));
            let editor = last.filter(|last| last.role != Role::Row);
            Ok(editor.map(|editor| LiveElement::new(&live.window, &tree, editor)))
        };
        let opened = self.open_cell_editor(live)?;
        let Some(editor) = self.read_back(editor, Option::is_some)? else {
            return Err(live.error(
                ErrorKind::NotReady,
                "opened no editor at a click and F2",
                "It may be read-only, or need a double click.",
            ));
        };
        let set = self.set_value(&LiveElement { force: true, ..editor }, value, false);
        let end = if set.is_ok() { NamedKey::Return } else { NamedKey::Escape };
        let ended = self.send(&live.window, &named(end))?;
        let done = [opened, set?, ended].into_iter().fold(clicked, both);
        let took = |now: &Option<String>| now.as_deref().is_some_and(|now| shows(now, value));
        // A sorted table moves the row.
        let now = self.read_back(
            || {
                let tree = self.refresh(&live.window)?;
                let current =
                    tree.focused().map(|cell| cell.name.clone()).filter(|it| shows(it, value));
                Ok(current.or(self.reread(live)?.map(|cell| cell.name)))
            },
            took,
        )?;
        if took(&now) { Ok(done) } else { Err(did_not_take(live, now.as_deref())) }
    }

    pub(super) fn set_cell(
        &self,
        live: &LiveElement,
        value: &Value,
        is_text: bool,
    ) -> Result<Acted> {
        let (text, keys) = (&as_text(value), self.elements.traits_at(live.node.id).cell_keys);
        if text.contains(['\n', '\r', '\t']) {
            return Err(live.error(
                ErrorKind::Invalid,
                "takes one line",
                "To fill several cells, use setTable.",
            ));
        }
        if let Some((sheet, first)) = self.place_in_sheet(live)? {
            let rows = &[vec![value.clone()]];
            return self.fill_block(&Block {
                sheet: &sheet,
                first,
                rows,
                as_text: is_text,
                cell: Some(live),
            });
        }
        let mut done = self.click_on(live)?;
        let is_current = |node: &Option<Node>| {
            node.as_ref()
                .is_some_and(|node| node.states.intersects(States::FOCUSED | States::SELECTED))
        };
        if !is_current(&self.read_back(|| self.reread(live), is_current)?) {
            return Err(live.error(
                ErrorKind::Failed,
                "didn't become the current cell",
                "Finish or cancel the edit that is under way.",
            ));
        }
        // Typing replaces a spreadsheet's cell. Its shortcuts would take effect after the typing.
        if live.node.value.is_none() {
            done = both(done, self.open_cell_editor(live)?);
            done = both(done, self.replace_all(live, text)?);
        } else {
            for gesture in keystrokes(value, keys) {
                done = both(done, self.send(&live.window, &gesture)?);
            }
        }
        for commit in keys.drop_suggestion.into_iter().chain([Key::Named(NamedKey::Return)]) {
            done = both(done, self.send(&live.window, &key(&[], commit))?);
            self.settle()?;
        }
        let took = |now: &Option<String>| now.as_deref().is_some_and(|now| shows(now, value));
        let now = self.read_back(
            || Ok(self.reread(live)?.map(|node| node.value.unwrap_or(node.name))),
            took,
        )?;
        if took(&now) { Ok(done) } else { Err(did_not_take(live, now.as_deref())) }
    }
}
