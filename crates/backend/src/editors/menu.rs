//! Running or listing a menu by its path.

use std::sync::Arc;

use glovebox_protocol::{ErrorKind, Progress, Reply, Result, Route};
use glovebox_tree::{Node, Role, States, loosen, quote};

use super::entries::{entries, is_entry, listing, pick, title};
use crate::aim::placement::Aim;
use crate::deliver::route::{Sender, acted, both};
use crate::input::keys::Keyboard;
use crate::input::pointer::Pointer;
use crate::live::LiveElement;
use crate::open_windows::OpenWindows;
use crate::settle::Waiter;
use crate::source::Sources;
use crate::tree::Tree;
use crate::trees::Trees;
use crate::{ElementOp, Windows};

fn holder(path: &[String]) -> String {
    path.last().map_or("the menus".into(), |name| format!("the menu {}", quote(name)))
}

pub struct Menus<'a> {
    pub sources: Sources<'a>,
    pub windows: &'a dyn Windows,
    pub progress: &'a Progress,
    pub open: &'a OpenWindows<'a>,
    pub waiter: &'a Waiter<'a>,
    pub trees: &'a Trees<'a>,
    pub sender: &'a Sender<'a>,
    pub aim: &'a Aim<'a>,
    pub pointer: &'a Pointer<'a>,
    pub keyboard: &'a Keyboard<'a>,
}

impl Menus<'_> {
    pub fn menu(&self, path: &[String]) -> Result<Reply> {
        self.waiter.settle()?;
        let window = self.open.unblocked("That menu")?;
        let tree = self.trees.refresh(&window)?;
        let bars = tree.shown().filter(|node| node.role == Role::MenuBar);
        let mut titles: Vec<_> =
            bars.chain(tree.open_menus()).flat_map(|bar| entries(&tree, bar)).collect();
        let Some(first) = path.first() else { return Ok(listing(&tree, &titles)) };
        // Many apps have no menu bar, and keep their menu behind a button.
        if titles.is_empty() {
            let is_opener = |node: &&Arc<Node>| {
                matches!(node.role, Role::Button | Role::ToggleButton)
                    && !tree
                        .shown_from(node.id)
                        .skip(1)
                        .any(|it| it.role == Role::ToggleButton && !it.name.is_empty())
            };
            titles = tree
                .shown()
                .filter(is_opener)
                .filter(|node| path.len() > 1 || loosen(&node.name).contains("menu"))
                .collect();
        }
        let top = LiveElement::new(&window, &tree, pick(&tree, &titles, first, &holder(&[]))?);
        match self.while_closed(&top, path)? {
            Some(reply) => Ok(reply),
            None => self.by_opening(top, path),
        }
    }

    /// Opens nothing, where the toolkit allows that. `None` if it doesn't. Some apps fill in and
    /// enable a menu's items only as it opens, so what is missing here proves nothing.
    fn while_closed(&self, top: &LiveElement, path: &[String]) -> Result<Option<Reply>> {
        if top.node.role != Role::Menu
            && !top.tree.ancestors(top.node.id).any(|above| above.role == Role::MenuBar)
        {
            return Ok(None);
        }
        // A menu bar that lies outside the window can't be opened. It is filled in as it
        // is read, and enabled as the active window asks.
        let is_final = self.aim.placement(top)?.is_none();
        if is_final {
            self.windows.engage(top.window.id, self.progress)?;
        }
        let tree = Arc::new(self.trees.read_subtrees(&[top.node.id], |_| true)?);
        let Some(mut item) = tree.get(top.node.id) else { return Ok(None) };
        for depth in 1..path.len() {
            item = match pick(&tree, &entries(&tree, item), &path[depth], &holder(&path[..depth])) {
                Ok(next) => next,
                Err(missing) if is_final => return Err(missing),
                Err(_) => return Ok(None),
            };
        }
        let below = entries(&tree, item);
        if below.iter().any(|entry| !title(&tree, entry).is_empty()) {
            return Ok(Some(listing(&tree, &below)));
        }
        let opens_first = self.sources.traits_at(item.id).routes.menu[0] == Route::Background
            && self.windows.can_engage()
            && !is_final;
        if item.role == Role::Menu || path.len() == 1 || opens_first {
            return Ok(None);
        }
        Ok(self
            .sender
            .perform(&LiveElement::new(&top.window, &tree, item), &ElementOp::Press)?
            .ok()
            .map(Reply::Acted))
    }

    fn by_opening(&self, mut item: LiveElement, path: &[String]) -> Result<Reply> {
        let (mut done, mut opened) = (acted(Route::Accessibility), None);
        let window = item.window.clone();
        let mut follow = || {
            for depth in 1..=path.len() {
                // The pointer would bring the app to the front again for each item.
                let by_pointer = depth == 1 || self.windows.can_engage();
                let clicked = if by_pointer {
                    self.pointer.click_on(&item)
                } else {
                    self.pointer.press(&item, self.aim.placement(&item)?)
                };
                done = both(done.clone(), clicked?);
                let is_last = depth == path.len();
                let surely_opens = !is_last || item.node.role == Role::Menu || depth == 1;
                let (tree, shown) = if surely_opens {
                    self.trees.newly_shown(&window, &item.tree, is_entry)?
                } else {
                    self.trees.shown_since(&window, &item.tree, is_entry)?
                };
                let in_menu = |entry: &&Arc<Node>| {
                    tree.ancestors(entry.id).any(|above| above.role == Role::Menu)
                        && !(entry.role == Role::Menu && entry.name.is_empty())
                };
                let shown: Vec<_> = shown.iter().filter(in_menu).collect();
                opened = opened.or(shown.first().map(|entry| entry.id));
                if is_last && shown.is_empty() {
                    return self.close_after(&item, &tree).map(|()| None);
                }
                if is_last {
                    return Ok(Some(listing(&tree, &shown)));
                }
                item = LiveElement::new(
                    &window,
                    &tree,
                    pick(&tree, &shown, &path[depth], &holder(&path[..depth]))?,
                );
            }
            Ok(None)
        };
        match follow() {
            Ok(None) => Ok(Reply::Acted(done)),
            Ok(Some(listed)) => self.keyboard.dismiss(&window, opened).map(|()| listed),
            Err(error) => self.keyboard.dismiss(&window, opened).and(Err(error)),
        }
    }

    /// A menu stays open after a click on a check item, and after one that missed.
    fn close_after(&self, item: &LiveElement, tree: &Tree) -> Result<()> {
        let is_up =
            |tree: &Tree| tree.open_menus().any(|menu| tree.is_within(item.node.id, menu.id));
        let checked = |tree: &Tree| tree.get(item.node.id).map(|it| it.states & States::CHECKED);
        let took = |tree: &Tree| !is_up(tree) || checked(tree) != checked(&item.tree);
        if !is_up(tree) {
            return Ok(());
        }
        let now = || Ok(self.trees.shown_since(&item.window, tree, is_entry)?.0);
        let tree = self.waiter.read_back(now, |tree| took(tree))?;
        if !took(&tree) {
            let hint = "Read the app before you repeat it.";
            return Err(item.error(
                ErrorKind::Failed,
                "was clicked, and its menu stayed open",
                hint,
            ));
        }
        if is_up(&tree) { self.keyboard.dismiss(&item.window, None) } else { Ok(()) }
    }
}
