//! Setting the text of a field, and reading it back.

use glovebox_protocol::{Acted, ErrorKind, Key, Modifier, NamedKey, Result};
use glovebox_tree::{Node, Role};

use super::shown::did_not_take;
use crate::aim::placement::Aim;
use crate::deliver::route::{Sender, both, key, named};
use crate::gather::gather;
use crate::input::focus::Focus;
use crate::input::secrecy::holds_secret;
use crate::input::select::Selector;
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::Sources;
use crate::trees::Trees;
use crate::{ElementOp, Gesture};

/// A longer text is pasted.
const MOST_TYPED: usize = 200;

/// A rich-text editor has its own way with empty lines between paragraphs.
fn comparable(text: &str, is_rich: bool) -> Vec<String> {
    let text = text.replace('\u{a0}', " ");
    let lines = text.trim_end_matches(['\r', '\n']).lines();
    lines.filter(|line| !is_rich || !line.is_empty()).map(String::from).collect()
}

pub struct TextEditor<'a> {
    pub sources: Sources<'a>,
    pub waiter: &'a Waiter<'a>,
    pub trees: &'a Trees<'a>,
    pub sender: &'a Sender<'a>,
    pub aim: &'a Aim<'a>,
    pub focus: &'a Focus<'a>,
    pub selector: &'a Selector<'a>,
}

impl TextEditor<'_> {
    pub fn set_text(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        if text.contains('\n') && matches!(live.node.role, Role::TextField | Role::PasswordField) {
            return Err(live.error(
                ErrorKind::Invalid,
                "holds one line",
                r#"Leave out the "\n", and use pressKey("Return") after."#,
            ));
        }
        self.aim.check_exposed(live)?;
        let focused = self.focus.offer_focus(live)?;
        if live.node.role == Role::PasswordField {
            return Ok(both(focused, self.set_password(live, text)?));
        }
        let is_rich = !live.node.children.is_empty();
        let holds_text = |now: &Option<String>| {
            now.as_deref().is_some_and(|now| comparable(now, is_rich) == comparable(text, is_rich))
        };
        let shown = || self.shown_text(live);
        let before = shown()?;
        let done = match self.sender.perform(live, &ElementOp::SetText(text.into()))? {
            Ok(done)
                if {
                    let now = self.waiter.read_back_once_settled(shown, holds_text)?;
                    holds_text(&now) || now != before
                } =>
            {
                self.put_caret_after(live, text)?;
                both(focused, done)
            }
            _ => self.type_over(live, before.as_deref().unwrap_or_default(), text)?,
        };
        let now = self.waiter.read_back(shown, holds_text)?;
        let secret = holds_secret(self.sources, live)?;
        if holds_text(&now) {
            Ok(Acted { secret, ..done })
        } else {
            Err(did_not_take(live, now.as_deref().filter(|_| !secret)))
        }
    }

    /// Where typing would have left it. A source inside the app has typed.
    pub fn put_caret_after(&self, live: &LiveElement, text: &str) -> Result<()> {
        if !self.sources.traits_at(live.node.id).is_inside_app {
            let end = text.chars().count();
            self.sender.perform(live, &ElementOp::SelectRange(end..end))?.ok();
        }
        Ok(())
    }

    fn shown_text(&self, live: &LiveElement) -> Result<Option<String>> {
        if live.node.role == Role::SpinButton {
            return Ok(self.sources.reread(live.node.id)?.and_then(|node| node.value));
        }
        match self.sources.of(live.node.id).text(live.node.id)? {
            None => {
                let tree = self.trees.read_subtrees(&[live.node.id], |_| true)?;
                tree.get(live.node.id)
                    .map(|node| {
                        gather(
                            self.sources,
                            &tree,
                            &Node { name: String::new(), ..Node::clone(node) },
                        )
                    })
                    .transpose()
            }
            text => Ok(text),
        }
    }

    fn type_over(&self, live: &LiveElement, old: &str, text: &str) -> Result<Acted> {
        if !matches!(live.node.role, Role::Paragraph | Role::Heading | Role::Text) {
            return Ok(both(self.focus.focus(live)?, self.replace_all(live, text)?));
        }
        // Selecting all would take in the rest of its document.
        let selected = self.selector.select_range(live, live, 0..old.chars().count())?;
        if old.is_empty() && text.is_empty() {
            return Ok(selected);
        }
        self.waiter.settle()?;
        Ok(both(selected, self.replace_selection(live, text)?))
    }

    /// Of the focused field, by keys.
    pub fn replace_all(&self, live: &LiveElement, text: &str) -> Result<Acted> {
        let selected =
            self.sender.send(&live.window, &key(&[Modifier::PRIMARY], Key::Char('a')))?;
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
        self.sender.send(&live.window, &gesture)
    }
}
