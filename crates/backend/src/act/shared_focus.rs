//! An app has one keyboard focus, however many sessions use it. No session's keys may go where
//! another has moved it.

use std::sync::Arc;

use glovebox_protocol::{Action, Error, ErrorKind, Key, Result};

use crate::Seen;
use crate::driver::{CallContext, KeyboardFocus};
use crate::readiness::describe;

impl CallContext<'_> {
    /// Called before each action. `None` for a menu's item.
    pub(super) fn take_turn(&self, action: Option<&Action>, seen: &Seen) -> Result<()> {
        let last =
            self.turns().last_actor.upgrade().filter(|last| !Arc::ptr_eq(last, &seen.left_focus));
        if let Some(last) = last {
            let now = self.focus_now()?;
            last.lock().get_or_insert(now);
        }
        let left = seen.left_focus.lock().clone();
        let sends_keys = matches!(
            action,
            Some(Action::TypeText { .. } | Action::Paste { .. } | Action::PressKey { .. })
        );
        if let Some(left) = left.filter(|_| sends_keys) {
            let KeyboardFocus { window, node, label, moves } = self.focus_now()?;
            if (window, node) != (left.window, left.node) || (node.is_none() && moves != left.moves)
            {
                let (from, to) = (
                    left.label.map(|it| format!(" from {it}")),
                    label.map(|it| format!(" to {it}")),
                );
                let cause = format!(
                    "Another session has moved the focus{}{}.",
                    from.unwrap_or_default(),
                    to.unwrap_or_default()
                );
                return Err(Error::new(
                    ErrorKind::NotReady,
                    cause,
                    "Click or focus the field again first.",
                ));
            }
        }
        Ok(())
    }

    /// Called after each action that may have reached the app.
    pub(super) fn end_turn(&self, action: Option<&Action>, seen: &Seen) {
        let may_move_focus = match action {
            Some(
                Action::Hover { .. } | Action::Scroll { .. } | Action::Activate | Action::Quit,
            ) => return,
            Some(Action::Paste { .. }) => false,
            Some(Action::TypeText { text }) => text.contains(['\t', '\n']),
            Some(Action::PressKey { chord, .. }) => {
                !chord.modifiers.is_empty() || !matches!(chord.key, Key::Char(_))
            }
            _ => true,
        };
        self.turns().focus_moves += u64::from(may_move_focus);
        *seen.left_focus.lock() = None;
        self.turns().last_actor = Arc::downgrade(&seen.left_focus);
    }

    fn focus_now(&self) -> Result<KeyboardFocus> {
        let window = self.open_windows()?.into_iter().next();
        let tree = window.as_ref().map(|window| self.engaged_tree(window)).transpose()?;
        let focused = tree.as_ref().and_then(|tree| tree.focused());
        Ok(KeyboardFocus {
            window: window.map(|window| window.id),
            node: focused.map(|node| node.id),
            label: focused.map(|node| describe(node)),
            moves: self.turns().focus_moves,
        })
    }
}
