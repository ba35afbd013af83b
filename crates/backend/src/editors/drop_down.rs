//! A combo box that a page has built itself. Its options exist only while it is open, and a text
//! that it takes may be its value, or only filter them.

use std::sync::Arc;

use glovebox_protocol::{Acted, Error, ErrorKind, NamedKey, Result};
use glovebox_tree::{Node, States, quote};

use super::ending::Endings;
use super::entries::{is_chosen, title};
use super::field::FieldEditor;
use super::offer::Offer;
use super::shown::{left_behind, shown_as};
use super::surroundings::times_beside;
use super::text::TextEditor;
use crate::aim::placement::is_speck;
use crate::deliver::route::{Sender, both, named};
use crate::input::focus::Focus;
use crate::input::keys::Keyboard;
use crate::input::pointer::Pointer;
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::Sources;
use crate::tree::Tree;
use crate::trees::Trees;

/// A page may hide all else while its list is open, and the box then comes back as a new element.
fn successor<'a>(tree: &'a Tree, old: &LiveElement) -> Option<&'a Arc<Node>> {
    let is_like = |it: &&Arc<Node>| it.role == old.node.role && it.name == old.node.name;
    let place = || old.tree.shown().filter(is_like).position(|it| it.id == old.node.id);
    let same = tree.shown().find(|it| it.id == old.node.id);
    same.or_else(|| tree.shown().filter(is_like).nth(place()?))
}

pub struct DropDowns<'a> {
    pub sources: Sources<'a>,
    pub waiter: &'a Waiter<'a>,
    pub trees: &'a Trees<'a>,
    pub sender: &'a Sender<'a>,
    pub focus: &'a Focus<'a>,
    pub pointer: &'a Pointer<'a>,
    pub keyboard: &'a Keyboard<'a>,
    pub text: &'a TextEditor<'a>,
    pub fields: &'a FieldEditor<'a>,
    pub endings: &'a Endings<'a>,
}

impl DropDowns<'_> {
    pub fn choose_by_opening(&self, combo: &LiveElement, wanted: &str) -> Result<Acted> {
        let frame = self.sources.frames(combo.window.id, &[combo.node.id])?[0];
        let opened =
            match frame.is_some_and(is_speck) || combo.node.states.contains(States::READ_ONLY) {
                // A field that takes no text is out of sight, and only there for the keys.
                true => both(
                    self.focus.focus(combo)?,
                    self.sender.send(&combo.window, &named(NamedKey::Down))?,
                ),
                false => self.pointer.click_on(combo)?,
            };
        let offer = self.await_offer(combo, wanted)?;
        let close = || self.keyboard.dismiss(&combo.window, offer.first());
        match offer.option(combo, wanted) {
            // In a list of several choices, a click would drop it.
            Ok(option) if is_chosen(&option.node) => close().map(|()| opened),
            Ok(option) => {
                let taken = self.take(combo, &option, wanted)?;
                Ok(both(opened, taken.done))
            }
            Err(missing) => close().and(Err(missing)),
        }
    }

    pub fn choose_by_typing(&self, field: &LiveElement, wanted: &str) -> Result<Acted> {
        match self.search(field, wanted)? {
            // It was one of several choices already, and the click has dropped it.
            Taken { done, has_dropped: true } => {
                let field =
                    LiveElement { tree: self.trees.settled(&field.window)?, ..field.clone() };
                Ok(Acted { note: None, ..both(done, self.search(&field, wanted)?.done) })
            }
            taken => Ok(taken.done),
        }
    }

    fn search(&self, field: &LiveElement, wanted: &str) -> Result<Taken> {
        let before = self.text.shown_text(field)?.unwrap_or_default();
        let mut done = self.fields.type_into(field, wanted)?;
        let keep_text = |done| {
            Ok(Taken { done: both(done, self.endings.come_back(field)?), has_dropped: false })
        };
        // To pick a search's suggestion would start the search.
        if wanted.is_empty() || self.sources.of(field.node.id).is_for_search(field.node.id)? {
            match self.text_once_left(field)? {
                now if now == wanted => return keep_text(done),
                now if wanted.is_empty() => return Err(left_behind(field, &before, &now)),
                _ => done = both(done, self.fields.type_into(field, wanted)?),
            }
        }
        let offer = self.await_offer(field, wanted)?;
        let missing = match offer.option(field, wanted) {
            Ok(option) => {
                let taken = self.take(field, &option, wanted)?;
                return Ok(Taken { done: both(done, taken.done), ..taken });
            }
            Err(missing) => missing,
        };
        match self.text_once_left(field)? {
            now if now == wanted => keep_text(done),
            now if now != before => {
                let [before, now] = [before, now].map(|it| quote(&it));
                let cause = format!("{} It showed {before}, and now shows {now}.", missing.cause);
                Err(Error { kind: ErrorKind::Failed, cause, ..missing })
            }
            _ if offer.first().is_some() => Err(missing),
            _ if times_beside(self.sources, &field.tree, field, wanted)? > 0 => Err(Error {
                hint: "That text stands beside it, so it may be chosen already.".into(),
                ..missing
            }),
            _ => Err(Error {
                hint: "To see what it offers, click it, and typeText a part.".into(),
                ..missing
            }),
        }
    }

    /// A box that only filters drops its text then.
    fn text_once_left(&self, field: &LiveElement) -> Result<String> {
        self.endings.leave(field)?;
        self.waiter.settle()?;
        Ok(self.text.shown_text(field)?.unwrap_or_default())
    }

    /// A server may take its time over the options.
    fn await_offer(&self, combo: &LiveElement, wanted: &str) -> Result<Offer> {
        let offer = || Ok(Offer::since(combo, self.trees.settled(&combo.window)?, wanted));
        self.waiter.read_back(offer, |offer| offer.option(combo, wanted).is_ok())
    }

    fn take(&self, combo: &LiveElement, option: &LiveElement, wanted: &str) -> Result<Taken> {
        let (done, chosen) = (self.pointer.click_on(option)?, title(&option.tree, &option.node));
        let is_listed =
            |tree: &Tree| tree.shown().any(|it| it.id == option.node.id && !is_chosen(it));
        let shown = |tree: &Tree| Some(successor(tree, combo)?.value.clone().unwrap_or_default());
        let settled = || self.trees.settled(&combo.window);
        let mut tree = self
            .waiter
            .read_back(settled, |it| !is_listed(it) || shown(it) != shown(&option.tree))?;
        if is_listed(&tree) && shown(&tree) == shown(&option.tree) {
            let clause = format!("is still open after a click on {}", quote(chosen));
            return Err(combo.error(
                ErrorKind::Failed,
                &clause,
                r#"Try pressKey("Down"), then Return."#,
            ));
        }
        // A list of several choices stays open. Any other may be fading out.
        if shown(&tree).is_none_or(|now| now != chosen) {
            let is_open = |tree: &Tree| tree.shown().any(|it| it.id == option.node.id);
            tree = self.waiter.read_back(settled, |it| !is_open(it) && shown(it).is_some())?;
            if is_open(&tree) {
                self.keyboard.dismiss(&combo.window, Some(option.node.id))?;
                tree = settled()?;
            }
        }
        let before = combo.node.value.as_deref().unwrap_or_default();
        let times = |tree: &Tree| times_beside(self.sources, tree, combo, chosen);
        let has_dropped =
            shown(&tree).is_some_and(|it| it.is_empty()) && times(&tree)? < times(&combo.tree)?;
        let done = match shown(&tree) {
            None => done.with_note(format!("{} took it, and is gone.", combo.label)),
            // Some show their choices beside their field.
            Some(now) if now == wanted || (now.is_empty() && chosen == wanted) => done,
            Some(now) if now.is_empty() => shown_as(combo, done, chosen),
            Some(now) if now == before && !now.contains(chosen) => {
                return Err(left_behind(combo, before, &now));
            }
            Some(now) => shown_as(combo, done, &now),
        };
        Ok(Taken { done, has_dropped })
    }
}

struct Taken {
    done: Acted,
    has_dropped: bool,
}
