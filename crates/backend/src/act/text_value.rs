//! Setting the text of a field or a cell, and reading it back.

use glovebox_protocol::{Acted, ErrorKind, Key, Modifier, NamedKey, Result, Value};
use glovebox_tree::{Node, Role, States};

use super::route::{both, key};
use super::value::{as_text, did_not_take, is_close, number_in};
use crate::driver::CallContext;
use crate::readiness::LiveElement;
use crate::{ElementOp, Gesture};

/// A longer text is pasted.
const MOST_TYPED: usize = 200;

fn named(name: NamedKey) -> Gesture {
    key(&[], Key::Named(name))
}

/// Whether a cell that reads `now` holds `text`.
fn shows(now: &str, text: &str) -> bool {
    match text.trim().parse() {
        Ok(wanted) => {
            number_in(now).is_some_and(|now| is_close(now, wanted)) || now.replace(',', "") == text
        }
        Err(_) => now == text || text.starts_with('='),
    }
}

impl CallContext<'_> {
    pub(super) fn set_text(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        let is_password = live.node.role == Role::PasswordField;
        if text.contains('\n') && matches!(live.node.role, Role::TextField | Role::PasswordField) {
            return Err(live.error(
                ErrorKind::Invalid,
                "holds one line",
                r#"Leave out the "\n", and use pressKey("Return") after."#,
            ));
        }
        let focused = self.offer_focus(live)?;
        let done = match self.perform(live, &ElementOp::SetText(text.into()))? {
            Ok(done) => {
                // The caret goes where typing would have left it.
                let end = text.chars().count();
                self.perform(live, &ElementOp::SelectRange(end..end))?.ok();
                both(focused, done)
            }
            Err(_) => both(self.focus(live)?, self.replace_all(live, text)?),
        };
        // A password reads as one dot for each character, if it reads at all.
        let took = |now: &Option<String>| match now {
            Some(now) if is_password => [text.chars().count(), text.encode_utf16().count(), 0]
                .contains(&now.chars().count()),
            Some(now) => {
                now.replace("\r\n", "\n").replace('\u{a0}', " ").trim_end_matches('\n')
                    == text.replace('\u{a0}', " ").trim_end_matches('\n')
            }
            None => is_password,
        };
        let now = self.read_back(|| self.shown_text(live), took)?;
        let secret = self.holds_secret(live)?;
        if took(&now) {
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
            None if live.node.role != Role::PasswordField => {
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

    /// Of the focused field, by keys.
    fn replace_all(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        let selected = self.send(&live.window, &key(&[Modifier::PRIMARY], Key::Char('a')))?;
        let gesture = if text.is_empty() {
            named(NamedKey::Backspace)
        } else if text.len() > MOST_TYPED || text.contains(['\n', '\t']) {
            Gesture::Paste { text: text.into() }
        } else {
            Gesture::Type { text: text.into() }
        };
        Ok(both(selected, self.send(&live.window, &gesture)?))
    }

    fn open_cell_editor(&self, live: &LiveElement) -> Result<Acted> {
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
        self.settle()?;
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
        let set = self.set_value(&editor, value);
        let end = if set.is_ok() { NamedKey::Return } else { NamedKey::Escape };
        let ended = self.send(&live.window, &named(end))?;
        let done = [opened, set?, ended].into_iter().fold(clicked, both);
        let text = as_text(value);
        let took = |now: &Option<String>| now.as_deref().is_some_and(|now| shows(now, &text));
        // A sorted table moves the row.
        let now = self.read_back(
            || {
                let tree = self.refresh(&live.window)?;
                let current =
                    tree.focused().map(|cell| cell.name.clone()).filter(|it| shows(it, &text));
                Ok(current.or(self.reread(live)?.map(|cell| cell.name)))
            },
            took,
        )?;
        if took(&now) { Ok(done) } else { Err(did_not_take(live, now.as_deref())) }
    }

    pub(super) fn set_cell(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        if text.contains(['\n', '\t']) {
            return Err(live.error(
                ErrorKind::Invalid,
                "takes one line",
                "To fill several cells, click the first and use paste or typeText.",
            ));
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
        } else if !text.is_empty() {
            done = both(done, self.send(&live.window, &Gesture::Type { text: text.into() })?);
        }
        for &commit in self.elements.traits_at(live.node.id).cell_keys.commit {
            done = both(done, self.send(&live.window, &key(&[], commit))?);
            self.settle()?;
        }
        let took = |now: &Option<String>| now.as_deref().is_some_and(|now| shows(now, text));
        let now = self.read_back(
            || Ok(self.reread(live)?.map(|node| node.value.unwrap_or(node.name))),
            took,
        )?;
        if took(&now) { Ok(done) } else { Err(did_not_take(live, now.as_deref())) }
    }
}
