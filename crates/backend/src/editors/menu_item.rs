//! Working an item of an open menu, where a click alone may only select it.

use glovebox_protocol::{Acted, NamedKey, Result};
use glovebox_tree::{Role, States};

use super::entries::{entries, is_entry};
use crate::ElementOp;
use crate::aim::placement::{Aim, Placement};
use crate::deliver::route::{Sender, both, named};
use crate::live::LiveElement;
use crate::settle::Waiter;
use crate::source::Sources;

pub struct MenuItems<'a> {
    pub sources: Sources<'a>,
    pub waiter: &'a Waiter<'a>,
    pub sender: &'a Sender<'a>,
    pub aim: &'a Aim<'a>,
}

impl MenuItems<'_> {
    /// For any other element, this is just `click`.
    pub fn activate(&self, live: &LiveElement, click: impl Fn() -> Result<Acted>) -> Result<Acted> {
        let LiveElement { tree, node, window, .. } = live;
        let is_in_menu = tree.ancestors(node.id).next().is_some_and(|it| it.role == Role::Menu)
            && tree.ancestors(node.id).all(|it| it.role != Role::ComboBox);
        if !is_in_menu || !is_entry(node) || !self.sources.traits_at(node.id).menus_drop_clicks {
            return click();
        }
        if node.role != Role::Menu {
            let is_selected = self.does_menu_scroll(live)? && self.select(live)?;
            return if is_selected {
                self.sender.send(window, &named(NamedKey::Return))
            } else {
                click()
            };
        }
        let clicked = click()?;
        if node.states.contains(States::EXPANDED) || self.comes_to_be(live, States::EXPANDED)? {
            return Ok(clicked);
        }
        Ok(both(clicked, self.sender.send(window, &named(NamedKey::Right))?))
    }

    fn does_menu_scroll(
        &self,
        LiveElement { tree, node, window, .. }: &LiveElement,
    ) -> Result<bool> {
        let menu = tree.ancestors(node.id).next();
        let items = menu.map(|menu| entries(tree, menu)).unwrap_or_default();
        for end in items.first().into_iter().chain(items.last()) {
            let place = self.aim.placement(&LiveElement::new(window, tree, end))?;
            if place.is_some_and(|it| Placement::visible(it).is_none()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Twice, since the first scrolls another item under the pointer, which selects that.
    fn select(&self, item: &LiveElement) -> Result<bool> {
        for _ in 0..2 {
            if self.sender.perform(item, &ElementOp::ScrollIntoView)?.is_err() {
                return Ok(false);
            }
            self.waiter.settle()?;
        }
        self.comes_to_be(item, States::SELECTED)
    }

    fn comes_to_be(&self, live: &LiveElement, state: States) -> Result<bool> {
        let is_so =
            || Ok(self.sources.reread(live.node.id)?.is_some_and(|it| it.states.contains(state)));
        self.waiter.read_back_once_settled(is_so, |it| *it)
    }
}
