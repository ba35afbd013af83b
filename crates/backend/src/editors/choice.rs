//! Choosing in a combo box.

use std::sync::Arc;

use glovebox_protocol::{Acted, NamedKey, Result, Route};
use glovebox_tree::{Node, Role, States, loosen};

use super::drop_down::DropDowns;
use super::entries::{is_chosen, is_option, pick, title};
use super::field::FieldEditor;
use super::shown::{did_not_take, shown_as};
use crate::aim::placement::{Aim, Placement};
use crate::deliver::route::{Sender, acted, both, named};
use crate::input::keys::Keyboard;
use crate::input::pointer::Pointer;
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::{Sources, shows_children};
use crate::trees::Trees;
use crate::{ElementOp, Windows};

fn holds_options(node: &Node) -> bool {
    matches!(node.role, Role::Menu | Role::List | Role::Table | Role::Tree)
}

pub struct ChoiceEditor<'a> {
    pub sources: Sources<'a>,
    pub windows: &'a dyn Windows,
    pub waiter: &'a Waiter<'a>,
    pub trees: &'a Trees<'a>,
    pub sender: &'a Sender<'a>,
    pub aim: &'a Aim<'a>,
    pub pointer: &'a Pointer<'a>,
    pub keyboard: &'a Keyboard<'a>,
    pub fields: &'a FieldEditor<'a>,
    pub drop_downs: &'a DropDowns<'a>,
}

impl ChoiceEditor<'_> {
    /// A plain click. On an option of a closed combo box it means choosing that.
    pub fn click_or_choose(&self, live: &LiveElement) -> Result<Acted> {
        let place = self.aim.placement(live)?;
        self.choose_if_closed(live, place)?.map_or_else(|| self.pointer.press(live, place), Ok)
    }

    fn choose_if_closed(
        &self,
        option: &LiveElement,
        place: Option<Placement>,
    ) -> Result<Option<Acted>> {
        let LiveElement { tree, node, window, .. } = option;
        // A page's own drop-down may have its list inside it, and not say that it is open.
        let is_listed =
            is_option(node) && (node.role == Role::MenuItem || !option.is_in_document());
        let combo = tree.ancestors(node.id).find(|above| above.role == Role::ComboBox);
        let Some(combo) = combo.filter(|it| is_listed && !it.states.contains(States::EXPANDED))
        else {
            return Ok(None);
        };
        let shown_at = place.and_then(Placement::visible).map(|frame| frame.center());
        if shown_at.is_some_and(|at| self.windows.on_popup(window.id, at))
            || tree.open_menus().next().is_some()
        {
            return Ok(None);
        }
        self.choose(&option.sibling(combo), title(tree, node)).map(Some)
    }

    pub fn choose(&self, live: &LiveElement, wanted: &str) -> Result<Acted> {
        // An open box may show what was typed to filter it.
        let is_open = live.node.states.contains(States::EXPANDED | States::EDITABLE);
        if !is_open && self.shown_choice(live, wanted)?.as_deref() == Some(wanted) {
            return Ok(acted(Route::Accessibility));
        }
        let below = Arc::new(self.trees.read_subtrees(&[live.node.id], |_| true)?);
        let mut options: Vec<_> = below.nodes().filter(|node| is_option(node)).collect();
        options.sort_by_key(|option| option.id);
        let chosen = pick(&below, &options, wanted, &live.label);
        let field = below
            .shown()
            .find(|part| part.states & (States::EDITABLE | States::READ_ONLY) == States::EDITABLE);
        let field = field.map(|field| LiveElement { node: Arc::clone(field), ..live.clone() });
        match field {
            Some(field) if live.is_in_document() => {
                return self.drop_downs.choose_by_typing(&field, wanted);
            }
            None if live.is_in_document() && options.is_empty() => {
                return self.drop_downs.choose_by_opening(live, wanted);
            }
            Some(field) if !chosen.as_ref().is_ok_and(|option| title(&below, option) == wanted) => {
                return self.fields.fill(&field, wanted);
            }
            _ => {}
        }
        let is_whole_list = options.len() > 1
            && !live.node.states.contains(States::BUSY)
            && options.iter().all(|it| it.role != Role::Cell)
            && below.nodes().all(|it| it.unread_children == 0);
        let option = match chosen {
            Err(missing) if is_whole_list => return Err(missing),
            chosen => chosen.ok().map(|option| LiveElement::new(&live.window, &below, option)),
        };
        let took =
            |now: &Option<String>| now.as_deref().is_some_and(|now| loosen(now) == loosen(wanted));
        let shown = || self.shown_choice(live, wanted);
        self.aim.check_exposed(live)?;
        if let Some(option) = option
            && let Ok(done) = self.sender.perform(&option, &ElementOp::Choose)?
            && took(&self.waiter.read_back_once_settled(shown, took)?)
        {
            return Ok(done);
        }
        let done = self.choose_by_opening(live, wanted)?;
        let tells_nothing = below.get(live.node.id).is_some_and(|it| it.value.is_none())
            && below.shown().skip(1).all(|part| part.name.is_empty());
        let now = match self.waiter.read_back_once_settled(shown, took)? {
            now if !took(&now) && tells_nothing => self.choice_when_open(live)?,
            _ => self.waiter.read_back(shown, took)?,
        };
        match now {
            now if took(&now) => Ok(done),
            // An app may show a choice in its own words.
            Some(now)
                if live.node.value.as_ref().is_some_and(|before| *before != now)
                    && loosen(&now).contains(&loosen(wanted)) =>
            {
                Ok(shown_as(live, done, &now))
            }
            now => Err(did_not_take(live, now.as_deref())),
        }
    }

    /// Of the texts that the closed box shows, the wanted one or else the first.
    fn shown_choice(&self, live: &LiveElement, wanted: &str) -> Result<Option<String>> {
        let tree = self
            .trees
            .read_subtrees(&[live.node.id], |it| shows_children(it) && !holds_options(it))?;
        let Some(combo) = tree.get(live.node.id) else { return Ok(None) };
        if combo.value.as_deref().is_some_and(|value| !value.is_empty()) {
            return Ok(combo.value.clone());
        }
        let parts = tree.shown().filter(|part| !is_option(part) && !holds_options(part));
        let texts = parts.flat_map(|part| part.value.iter().chain([&part.name]));
        let texts: Vec<_> = texts.filter(|text| !text.is_empty()).collect();
        Ok(texts
            .iter()
            .find(|text| loosen(text) == loosen(wanted))
            .or(texts.first())
            .map(|it| (*it).clone()))
    }

    fn choose_by_opening(&self, live: &LiveElement, wanted: &str) -> Result<Acted> {
        let before = self.trees.refresh(&live.window)?;
        let opened = self.pointer.click_on(live)?;
        let (tree, options) = self.trees.newly_shown(&live.window, &before, is_option)?;
        let options: Vec<_> = options.iter().collect();
        let clicked = pick(&tree, &options, wanted, &live.label).and_then(|option| {
            let option = LiveElement::new(&live.window, &tree, option);
            self.page_to(&option, &options)?;
            self.pointer.click_on(&option)
        });
        // A list that stayed open would swallow the next click.
        if clicked.is_ok() {
            self.close_list(live)?
        } else {
            self.keyboard.dismiss(&live.window, options.first().map(|option| option.id))?
        }
        Ok(both(opened, clicked?))
    }

    /// A long list in a popup may have no scroll bar that can be set, so keys page through it.
    fn page_to(&self, option: &LiveElement, all: &[&Arc<Node>]) -> Result<()> {
        let (window, ids) = (option.window.id, Vec::from_iter(all.iter().map(|it| it.id)));
        let wanted = ids.iter().position(|&id| id == option.node.id).unwrap_or_default();
        let mut before = None;
        for _ in 0..ids.len() {
            let frames = self.sources.frames(window, &ids)?;
            let is_shown = |at: &usize| {
                frames[*at].is_some_and(|it| self.windows.on_popup(window, it.center()))
            };
            let Some(first) = (0..ids.len()).find(is_shown).filter(|_| !is_shown(&wanted)) else {
                return Ok(());
            };
            // The first key may move only the highlight.
            let stalls = before.filter(|&(at, _)| at == first).map_or(0, |(_, stalls)| stalls + 1);
            if stalls > 1 {
                return Ok(());
            }
            before = Some((first, stalls));
            let page = if wanted < first { NamedKey::PageUp } else { NamedKey::PageDown };
            self.sender.send(&option.window, &named(page))?;
            self.waiter.settle()?;
        }
        Ok(())
    }

    /// For a box that tells what is chosen only in its open list.
    fn choice_when_open(&self, live: &LiveElement) -> Result<Option<String>> {
        let before = self.trees.settled(&live.window)?;
        self.pointer.click_on(live)?;
        let (tree, options) = self.trees.newly_shown(&live.window, &before, is_option)?;
        let chosen = options.iter().find(|it| is_chosen(it));
        self.keyboard.dismiss(&live.window, chosen.or(options.first()).map(|option| option.id))?;
        Ok(chosen.map(|option| title(&tree, option).to_owned()))
    }

    fn close_list(&self, live: &LiveElement) -> Result<()> {
        let is_open = || {
            let tree = self.trees.shown_since(&live.window, &live.tree, is_option)?.0;
            Ok(tree.open_menus().any(|menu| tree.is_within(menu.id, live.node.id)))
        };
        if self.waiter.read_back(is_open, |&is_open| !is_open)? {
            self.keyboard.dismiss(&live.window, None)
        } else {
            Ok(())
        }
    }
}
