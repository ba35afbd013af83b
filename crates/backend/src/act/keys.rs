//! Keys and text, which go to whatever has the app's focus.

use std::sync::Arc;
use std::time::Duration;

use glovebox_protocol::{Acted, Chord, ErrorKind, Key, Modifier, NamedKey, Result};
use glovebox_tree::{Role, States};

use super::route::{Attempt, both};
use crate::driver::CallContext;
use crate::mirror::Tree;
use crate::readiness::{LiveElement, check_unblocked, describe};
use crate::{ElementOp, Gesture, Window};

/// Outside a page, a button may have the focus of a window that takes keys, as in a calculator.
fn takes_no_text(live: &LiveElement) -> bool {
    let is_page = !live.node.address.is_empty();
    let is_pages_button =
        matches!(live.node.role, Role::Button | Role::Link) && live.is_in_document();
    matches!(live.node.role, Role::Tab | Role::TabList)
        || ((is_page || is_pages_button) && !live.node.states.contains(States::EDITABLE))
}

impl CallContext<'_> {
    pub(super) fn press_key(&self, chord: &Chord, hold: Duration) -> Result<Acted> {
        let window = self.keyboard_window()?;
        let types = matches!(chord.key, Key::Char(_) | Key::Keypad(_))
            && chord.modifiers.iter().all(|held| matches!(held, Modifier::Shift | Modifier::Alt));
        let secret = types && self.may_take_secrets(&*self.refresh(&window)?, "");
        let sent = self.send(&window, &Gesture::Key { chord: chord.clone(), hold })?;
        use NamedKey::{End, Home, PageDown, PageUp};
        if matches!(chord.key, Key::Named(PageUp | PageDown | Home | End)) {
            self.wait_for_scrolling()?;
        }
        Ok(Acted { secret, ..sent })
    }

    pub(super) fn enter_text(&self, text: &str, at_once: bool) -> Result<Acted> {
        let window = self.keyboard_window()?;
        let tree = self.engaged_tree(&window)?;
        let focused = tree.focused().map(|node| LiveElement::new(&window, &tree, node));
        let moves_on = !at_once && text.starts_with(['\t', '\n']);
        if let Some(field) = focused
            .as_ref()
            .filter(|live| live.node.states.contains(States::READ_ONLY) && !moves_on)
        {
            return Err(field.error(
                ErrorKind::NotReady,
                "has the focus, and is read-only",
                "focus() the field that should get the text.",
            ));
        }
        // Not an error, since an app may take text wherever its focus is.
        let warning =
            focused.as_ref().filter(|live| takes_no_text(live) && !moves_on).map(|live| {
                let holder = describe(&live.node);
                format!("The text went to {holder}, which is no field. focus() a field first.")
            });
        let secret = self.may_take_secrets(&tree, if at_once { "" } else { text });
        let gesture = if at_once {
            Gesture::Paste { text: text.into() }
        } else {
            Gesture::Type { text: text.into() }
        };
        let sent = match text.strip_suffix('\n') {
            Some(line) if !at_once && !line.is_empty() && !line.contains(['\n', '\r']) => {
                self.submit_line(&window, line)?
            }
            _ => self.send_in_background(&window, &gesture)?,
        };
        let acted = sent.or_else(|reason| {
            let field =
                focused.filter(|live| live.node.states.contains(States::EDITABLE) && at_once);
            match field
                .map(|field| self.perform(&field, &ElementOp::InsertText(text.into())))
                .transpose()?
            {
                Some(Ok(acted)) => Ok(acted),
                _ => self.send_in_foreground(&window, &gesture, &reason),
            }
        })?;
        Ok(Acted { secret, note: acted.note.or(warning), ..acted })
    }

    /// An app may check what is typed on a timer, and ignore a Return that comes sooner.
    fn submit_line(&self, window: &Window, line: &str) -> Result<Attempt> {
        let typed = match self.send_in_background(window, &Gesture::Type { text: line.into() })? {
            Ok(typed) => typed,
            declined => return Ok(declined),
        };
        self.settle()?;
        Ok(Ok(both(typed, self.send(window, &Gesture::Type { text: "\n".into() })?)))
    }

    /// Toolkits report a focused element only in a window that they take to be active.
    pub(super) fn engaged_tree(&self, window: &Window) -> Result<Arc<Tree>> {
        self.windows.engage(window.id)?;
        self.windows.drain(self.stop)?;
        self.elements.round_trip()?;
        self.refresh(window)
    }

    fn keyboard_window(&self) -> Result<Window> {
        let open = self.open_windows()?;
        let window = self.window_among(&open)?;
        check_unblocked(&open, &window, "That window")?;
        Ok(window)
    }
}
