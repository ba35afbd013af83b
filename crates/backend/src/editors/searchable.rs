//! A page's combo box that takes text. The text may be its value, or only filter its options.

use std::sync::Arc;

use glovebox_protocol::{Acted, Error, ErrorKind, Result};
use glovebox_tree::{Node, Role, States, loosen, quote};

use super::ending::Endings;
use super::entries::{is_option, pick, title};
use super::field::FieldEditor;
use super::shown::{left_behind, shown_as};
use super::surroundings::has_moved_beside;
use super::text::TextEditor;
use crate::deliver::route::both;
use crate::input::pointer::Pointer;
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::Sources;
use crate::tree::Tree;
use crate::trees::Trees;

/// The options that the box offers, in the tree that has them.
struct Offer {
    tree: Arc<Tree>,
    options: Vec<Arc<Node>>,
}

impl Offer {
    /// By its whole title, or else by its start, as "Genoa" is of "Genoa, Italy".
    fn option(&self, wanted: &str, holder: &str) -> Result<&Arc<Node>> {
        let begins = |option: &&Arc<Node>| {
            let title =
                title(&self.tree, option).trim_start_matches(|it: char| !it.is_alphanumeric());
            let rest = loosen(title).strip_prefix(&loosen(wanted)).map(String::from);
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        };
        let all = Vec::from_iter(&self.options);
        pick(&self.tree, &all, wanted, holder).or_else(|missing| {
            match Vec::from_iter(self.options.iter().filter(begins))[..] {
                [only] if !only.states.contains(States::DISABLED) => Ok(only),
                _ => Err(missing),
            }
        })
    }
}

pub struct SearchableEditor<'a> {
    pub sources: Sources<'a>,
    pub waiter: &'a Waiter<'a>,
    pub trees: &'a Trees<'a>,
    pub pointer: &'a Pointer<'a>,
    pub text: &'a TextEditor<'a>,
    pub fields: &'a FieldEditor<'a>,
    pub endings: &'a Endings<'a>,
}

impl SearchableEditor<'_> {
    pub fn choose(&self, field: &LiveElement, wanted: &str) -> Result<Acted> {
        let before = self.text.shown_text(field)?.unwrap_or_default();
        let mut done = self.fields.type_into(field, wanted)?;
        // To pick a search's suggestion would start the search.
        let is_search = self.sources.of(field.node.id).is_for_search(field.node.id)?;
        if is_search || wanted.is_empty() {
            match self.text_once_left(field)? {
                now if now == wanted => return Ok(both(done, self.endings.come_back(field)?)),
                now if wanted.is_empty() => return Err(left_behind(field, &before, &now)),
                _ => done = both(done, self.fields.type_into(field, wanted)?),
            }
        }
        let has_it = |offer: &Offer| offer.option(wanted, "").is_ok();
        let offer = self.waiter.read_back(|| self.offer(field), has_it)?;
        let missing = match offer.option(wanted, &field.label) {
            Ok(option) => {
                let option = LiveElement::new(&field.window, &offer.tree, option);
                return Ok(both(done, self.take(field, &option, wanted)?));
            }
            Err(missing) => missing,
        };
        let now = self.text_once_left(field)?;
        if now == wanted {
            return Ok(both(done, self.endings.come_back(field)?));
        }
        if now != before {
            let cause = format!(
                "{} It showed {}, and now shows {}.",
                missing.cause,
                quote(&before),
                quote(&now)
            );
            return Err(Error { kind: ErrorKind::Failed, cause, ..missing });
        }
        let hint = "To see what it offers, click it, and typeText a part.";
        Err(Error {
            hint: if offer.options.is_empty() { hint.into() } else { missing.hint },
            ..missing
        })
    }

    /// A box that only filters drops its text then.
    fn text_once_left(&self, field: &LiveElement) -> Result<String> {
        self.endings.leave(field)?;
        self.waiter.settle()?;
        Ok(self.text.shown_text(field)?.unwrap_or_default())
    }

    /// Those that the text has brought up, or else those of the list that was open already.
    fn offer(&self, field: &LiveElement) -> Result<Offer> {
        let tree = self.trees.settled(&field.window)?;
        let is_choice = |it: &&Arc<Node>| is_option(it) && it.role != Role::Cell;
        let shown_before = |it: &Node| field.tree.shown_from(it.id).next().is_some();
        let was_open = field.node.states.contains(States::EXPANDED);
        let page = tree.ancestors(field.node.id).find(|it| it.role == Role::Document);
        let all = tree.shown_from(page.map_or(tree.root, |it| it.id)).filter(is_choice);
        let (old, new): (Vec<_>, Vec<_>) = all.cloned().partition(|it| shown_before(it));
        let is_in_last_list = |it: &Arc<Node>| {
            let list = |id| {
                tree.ancestors(id)
                    .find(|it| matches!(it.role, Role::List | Role::Menu))
                    .map(|it| it.id)
            };
            it.states.contains(States::CLICKABLE)
                || old.last().is_some_and(|last| list(last.id) == list(it.id))
        };
        let kept = old.iter().filter(|it| was_open && is_in_last_list(it)).cloned();
        let options = new.into_iter().chain(kept).collect();
        Ok(Offer { tree: Arc::clone(&tree), options })
    }

    fn take(&self, field: &LiveElement, option: &LiveElement, wanted: &str) -> Result<Acted> {
        let (done, chosen) = (self.pointer.click_on(option)?, title(&option.tree, &option.node));
        // The typed text alone is no sign. The list closes, or the option or the field changes.
        let outcome = || {
            let tree = self.trees.settled(&field.window)?;
            let now = self.text.shown_text(field)?.unwrap_or_default();
            let listed = tree.shown().find(|it| it.id == option.node.id);
            let has_reacted = now != wanted
                || listed.is_none_or(|it| it.states.intersects(States::SELECTED | States::CHECKED));
            Ok(has_reacted.then_some((tree, now)))
        };
        let Some((tree, now)) = self.waiter.read_back(outcome, Option::is_some)? else {
            let clause =
                format!("didn't take its option {}, and only shows the typed text", quote(chosen));
            return Err(field.error(
                ErrorKind::Failed,
                &clause,
                r#"Try pressKey("Down"), then Return."#,
            ));
        };
        let is_beside = now.is_empty() && has_moved_beside(self.sources, &tree, field, chosen)?;
        Ok(match if is_beside { chosen } else { &now } {
            shown if shown == wanted => done,
            shown => shown_as(field, done, shown),
        })
    }
}
