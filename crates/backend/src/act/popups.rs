//! Following a popup that an action opened, and closing it again.

use std::collections::HashSet;
use std::sync::Arc;

use glovebox_protocol::{Action, Key, NamedKey, Result, Target};
use glovebox_tree::{Node, NodeId, Role, States};

use super::route::key;
use crate::Window;
use crate::driver::CallContext;
use crate::mirror::Tree;

const MOST_ESCAPES: usize = 8;

impl CallContext<'_> {
    /// A browser's own dialogs ignore input at first, so that no page can trick a person into a click.
    pub(super) fn wait_for_new_dialog(&self, action: &Action) -> Result<()> {
        let target = match action {
            Action::Click { target: Target::Element(element), .. } => Some(element.node),
            Action::Click { .. } | Action::PressKey { .. } | Action::TypeText { .. } => None,
            _ => return Ok(()),
        };
        let age = self.changes.last_activity().changed.elapsed();
        let Some(left) = self.elements.traits().dialog_input_delay.checked_sub(age) else {
            return Ok(());
        };
        let Ok(window) = self.window() else { return Ok(()) };
        let tree = self.refresh(&window)?;
        let node = target.or_else(|| Some(tree.focused()?.id)).unwrap_or(tree.root);
        let roles: Vec<_> =
            tree.get(node).into_iter().chain(tree.ancestors(node)).map(|it| it.role).collect();
        let in_dialog = roles.iter().any(|role| matches!(role, Role::Dialog | Role::Alert));
        if in_dialog && !roles.contains(&Role::Document) { self.stop.sleep(left) } else { Ok(()) }
    }

    /// Waits for the nodes of a popup that was just opened.
    pub(super) fn newly_shown(
        &self,
        window: &Window,
        before: &Tree,
        is_wanted: fn(&Node) -> bool,
    ) -> Result<(Arc<Tree>, Vec<Arc<Node>>)> {
        self.read_back(
            || self.shown_since(window, before, is_wanted),
            |(_, shown)| !shown.is_empty(),
        )
    }

    pub(super) fn shown_since(
        &self,
        window: &Window,
        before: &Tree,
        is_wanted: fn(&Node) -> bool,
    ) -> Result<(Arc<Tree>, Vec<Arc<Node>>)> {
        // The item may have closed the window, or the app.
        if self.settle().is_err() || self.windows.list()?.iter().all(|it| it.id != window.id) {
            return self.stop.check().map(|()| Default::default());
        }
        let tree = self.refresh(window)?;
        let old: HashSet<_> = before
            .shown()
            .filter(|node| !node.states.contains(States::OFFSCREEN))
            .map(|node| node.id)
            .collect();
        let was_off =
            |node: &Node| node.states.contains(States::OFFSCREEN) && before.holds(node.id);
        let new = tree
            .shown()
            .filter(|node| is_wanted(node) && !old.contains(&node.id) && !was_off(node))
            .cloned()
            .collect();
        Ok((tree, new))
    }

    /// Closes open menus, and the popup that shows this node. One Escape too many would close a dialog.
    pub(super) fn dismiss(&self, window: &Window, shown: Option<NodeId>) -> Result<()> {
        for _ in 0..MOST_ESCAPES {
            let tree = self.settled_tree(window)?;
            let is_open = tree
                .shown()
                .any(|node| Some(node.id) == shown && !node.states.contains(States::OFFSCREEN));
            if !is_open && tree.open_menus().next().is_none() {
                break;
            }
            self.send(window, &key(&[], Key::Named(NamedKey::Escape)))?;
        }
        Ok(())
    }
}
