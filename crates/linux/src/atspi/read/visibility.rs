//! Whether an object is hidden or out of view, and whether a menu is open.

use glovebox_tree::{Node, Role, States};

use crate::atspi::client::{Reader, Subject};
use crate::atspi::model::{AtspiRole, State};

pub fn hidden_if(hidden: bool) -> States {
    if hidden { States::HIDDEN } else { States::empty() }
}

/// A menu is expanded while it is open.
pub fn set_open(menu: &mut Node, open: bool) {
    menu.states.remove(States::SELECTED | States::COLLAPSED);
    menu.states.set(States::EXPANDED, open);
}

impl Reader<'_> {
    pub async fn visibility(self, subject: Subject<'_>) -> States {
        if let Some(states) = self.toolkit.visibility(self, subject).await {
            return states;
        }
        let Subject { basics, record, .. } = subject;
        let visible = basics.states.has(State::Visible);
        // A viewport may move along with its content, and so out of its own sight.
        let in_view = basics.states.has(State::Showing) || basics.role == AtspiRole::Viewport;
        if !visible || in_view || record.ancestry.in_menu() {
            hidden_if(!visible)
        } else {
            States::OFFSCREEN
        }
    }

    pub fn mark_open_menu(self, subject: Subject, node: &mut Node) {
        if node.role != Role::Menu {
            return;
        }
        let ancestry = subject.record.ancestry;
        let is_title = ancestry.in_menu() || ancestry.parent_role == Some(AtspiRole::MenuBar);
        let open = if is_title && self.toolkit.selects_open_menus() {
            subject.basics.states.has(State::Selected)
        } else {
            !node.states.contains(States::HIDDEN)
        };
        set_open(node, open);
    }
}
