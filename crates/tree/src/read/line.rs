//! The text of one line, after its index.

use std::collections::HashMap;
use std::fmt::Write;
use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::outline::OutlineLine;
use super::splice;
use crate::element::state_words;
use crate::text::{estimate_tokens, push_quoted, quote, quote_unless_plain};
use crate::view::{Pos, View};
use crate::{Index, NodeId, Role, States};

/// A text gets this many tokens even when its line has used up its allowance.
const MIN_TEXT_TOKENS: usize = 8;
/// The most for one text on the line of a row, and in a message.
const PART_TOKENS: usize = 60;
/// A `data:` URL may hold a whole file.
const URL_TOKENS: usize = 120;
const MAX_ACTIONS: usize = 6;

pub type Urls = HashMap<NodeId, String>;

pub(super) struct LineWriter<'a> {
    view: &'a View,
    index: &'a mut dyn FnMut(Pos) -> Index,
    /// The name and value that the reader has, if only changes to long ones are to be shown.
    before: Option<(&'a str, &'a str)>,
    urls: Option<&'a Urls>,
    out: String,
    cut: FxHasher,
}

/// An element's line for a message.
pub(crate) fn summary(view: &View, pos: Pos, index: &mut dyn FnMut(Pos) -> Index) -> String {
    let own = index(pos);
    let mut writer = LineWriter::new(view, index);
    writer.write(pos, view.items[pos].one_line, PART_TOKENS / 2);
    format!("{own} {}", writer.out)
}

/// The line that counts a run of others.
pub(super) fn rest_text(index: Index, count: usize) -> String {
    format!("… {count} more: getAXState({{root:{index}}})")
}

impl<'a> LineWriter<'a> {
    pub fn new(view: &'a View, index: &'a mut dyn FnMut(Pos) -> Index) -> Self {
        Self { view, index, before: None, urls: None, out: String::new(), cut: FxHasher::default() }
    }

    pub fn since(self, name: &'a str, value: &'a str) -> Self {
        Self { before: Some((name, value)), ..self }
    }

    pub fn with_urls(self, urls: Option<&'a Urls>) -> Self {
        Self { urls, ..self }
    }

    /// Gives the text, and a hash of what was cut from it.
    pub fn line(mut self, slot: &OutlineLine) -> (String, u64) {
        self.write(slot.pos, slot.one_line, slot.allowance);
        (self.out, self.cut.finish())
    }

    fn write(&mut self, pos: Pos, one_line: bool, allowance: usize) {
        let _ = write!(self.out, "{}", self.view.node(pos).role);
        let is_named = !(one_line && self.view.name_repeats_cells(pos));
        self.texts(pos, is_named, allowance);
        self.details(pos, States::empty());
        self.unread(pos);
        if one_line {
            self.before = None;
            self.parts(pos, allowance);
        }
    }

    fn texts(&mut self, pos: Pos, is_named: bool, allowance: usize) {
        let (view, start) = (self.view, self.out.len());
        let (name, value) = (view.name(pos), view.value(pos).unwrap_or_default());
        let mut left_out = view.node(pos).value_cut;
        if is_named && !name.is_empty() {
            left_out += self.text("name", name, self.before.map(|it| it.0), allowance);
        }
        if !value.is_empty() && (value.trim() != name || view.node(pos).role.takes_text()) {
            let room = allowance.saturating_sub(estimate_tokens(&self.out[start..]));
            left_out += self.text("value", value, self.before.map(|it| it.1), room);
        }
        if left_out > 0 {
            let _ = write!(self.out, "… {left_out} more chars: getText({})", (self.index)(pos));
        }
    }

    /// Gives the number of characters that didn't fit.
    fn text(&mut self, field: &str, text: &str, before: Option<&str>, tokens: usize) -> u64 {
        let tokens = tokens.max(MIN_TEXT_TOKENS);
        if let Some(changes) = before.and_then(|old| splice::describe(field, old, text, tokens)) {
            self.out.push_str(&changes);
            return 0;
        }
        self.out.push_str(if field == "name" { " " } else { " value=" });
        let rest = push_quoted(&mut self.out, text, tokens);
        if !rest.is_empty() {
            rest.hash(&mut self.cut);
        }
        rest.chars().count() as u64
    }

    fn details(&mut self, pos: Pos, implied: States) {
        let node = self.view.node(pos);
        for word in state_words(self.informative_states(pos) - implied) {
            let _ = write!(self.out, " {word}");
        }
        // A name already tells the element apart, and `find` gives every id.
        if !node.identifier.is_empty() && self.view.title(pos).is_empty() {
            let _ = write!(self.out, " id={}", quote_unless_plain(&node.identifier));
        }
        if !node.placeholder.is_empty() {
            let _ = write!(self.out, " placeholder={}", quote(&node.placeholder));
        }
        if !node.shortcut.is_empty() {
            let _ = write!(self.out, " key={}", quote(&node.shortcut));
        }
        if let Some(url) = self.urls.and_then(|urls| urls.get(&node.id)) {
            self.out.push_str(" url=");
            if !push_quoted(&mut self.out, url, URL_TOKENS).is_empty() {
                let _ = write!(self.out, "… the rest: find({})", (self.index)(pos));
            }
        }
        if !node.actions.is_empty() {
            let shown = node.actions.iter().take(MAX_ACTIONS).map(|it| quote_unless_plain(it));
            let _ = write!(self.out, " actions={}", shown.collect::<Vec<_>>().join(","));
            if node.actions.len() > MAX_ACTIONS {
                let _ = write!(self.out, ",… {} more", node.actions.len() - MAX_ACTIONS);
            }
        }
    }

    /// The states that the role doesn't already suggest.
    fn informative_states(&self, pos: Pos) -> States {
        let node = self.view.node(pos);
        let mut quiet = States::FOCUSABLE | States::MULTILINE | States::OFFSCREEN;
        // Where all is from OCR, the header says so.
        quiet.set(States::OCR, self.view.is_all_ocr);
        quiet.set(States::CLICKABLE | States::EDITABLE, !node.role.is_passive());
        quiet.set(States::READ_ONLY, !node.role.takes_text());
        quiet.set(States::COLLAPSED, matches!(node.role, Role::ComboBox | Role::Menu));
        self.view.states(pos) - quiet
    }

    fn unread(&mut self, pos: Pos) {
        let (view, node) = (self.view, self.view.node(pos));
        let count = node.unread_children;
        if count == 0 {
            return;
        }
        if node.states.contains(States::UNFINISHED) {
            let _ = write!(self.out, " … {count} more, too slow to read in one go: getAXState()");
            return;
        }
        let index = (self.index)(pos);
        if !matches!(node.role, Role::Table | Role::Tree | Role::List) {
            let _ = write!(self.out, " … {count} more: scroll({index},\"down\")");
            return;
        }
        let rows: Vec<u64> = view.children(pos).filter_map(|row| view.node(row).row).collect();
        // A focused row far from the view may be among them, so only the longest run counts.
        let run = rows.chunk_by(|a, b| a.checked_add(1) == Some(*b)).max_by_key(|run| run.len());
        let from = match run.and_then(|run| run.first().zip(run.last())) {
            Some((&first, &last)) if count > first => last.saturating_add(1),
            Some(_) => 0,
            None => node.children.len() as u64,
        };
        let _ = write!(self.out, " … {count} more rows: getTable({index},{{from:{from}}})");
    }

    /// A row's cells and labels as bare texts, and its controls in brackets with their indices.
    fn parts(&mut self, row: Pos, allowance: usize) {
        let view = self.view;
        let implied = view.node(row).states & (States::SELECTED | States::DISABLED);
        let (mut spent, mut blanks, mut left_out) = (estimate_tokens(&self.out), 0, 0);
        let focus = view.below(row).find(|&pos| view.node(pos).states.contains(States::FOCUSED));
        for pos in view.below(row) {
            let (item, start) = (&view.items[pos], self.out.len());
            if !view.is_shown(pos) {
                let is_blank_column = item.parent == row
                    && item.node.role.is_cell()
                    && !view.is_addressed(pos)
                    && !view.below(pos).any(|inner| view.is_shown(inner));
                blanks += usize::from(is_blank_column);
            } else if spent + blanks > allowance && Some(pos) != focus {
                left_out += 1;
                (view.name(pos), view.value(pos), item.node.states).hash(&mut self.cut);
            } else {
                let blanks = std::mem::take(&mut blanks);
                self.out.push_str(&" \"\"".repeat(if left_out == 0 { blanks } else { 0 }));
                self.part(pos, implied, PART_TOKENS.min(allowance / 2));
                spent += estimate_tokens(&self.out[start..]);
            }
        }
        if left_out > 0 {
            let _ =
                write!(self.out, " … {left_out} more: getAXState({{root:{}}})", (self.index)(row));
        }
    }

    fn part(&mut self, pos: Pos, implied: States, tokens: usize) {
        let (view, node) = (self.view, self.view.node(pos));
        let is_plain = matches!(node.role, Role::Cell | Role::RowHeader | Role::Text)
            && (self.informative_states(pos) - implied).is_empty();
        if !is_plain {
            let _ = write!(self.out, " [{}", (self.index)(pos));
        }
        if !is_plain && !node.role.is_cell() {
            let _ = write!(self.out, " {}", node.role);
        }
        if view.is_addressed(pos) {
            let _ = write!(self.out, " {}=", node.name);
            let rest = push_quoted(&mut self.out, view.text(pos), tokens.max(MIN_TEXT_TOKENS));
            if !rest.is_empty() {
                rest.hash(&mut self.cut);
                let count = rest.chars().count() as u64 + node.value_cut;
                let _ = write!(self.out, "… {count} more chars: getText({})", (self.index)(pos));
            }
        } else {
            self.texts(pos, true, tokens);
        }
        if !is_plain {
            self.details(pos, implied);
            self.out.push(']');
        }
    }
}
