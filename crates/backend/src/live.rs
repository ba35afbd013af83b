//! The target of an action.

use std::sync::Arc;

use glovebox_protocol::{Error, ErrorKind};
use glovebox_tree::{Node, Role, quote};

use crate::Window;
use crate::tree::Tree;

/// An element as the app has it now.
#[derive(Clone)]
pub struct LiveElement {
    pub window: Window,
    /// Right about this element and its ancestors. The rest may be older.
    pub tree: Arc<Tree>,
    pub node: Arc<Node>,
    pub label: String,
    /// The Exposed check is skipped.
    pub force: bool,
}

impl LiveElement {
    /// Another node of the same tree.
    pub fn sibling(&self, node: &Arc<Node>) -> LiveElement {
        LiveElement { force: self.force, ..LiveElement::new(&self.window, &self.tree, node) }
    }

    pub fn new(window: &Window, tree: &Arc<Tree>, node: &Arc<Node>) -> LiveElement {
        LiveElement {
            window: window.clone(),
            tree: Arc::clone(tree),
            node: Arc::clone(node),
            label: describe(node),
            force: false,
        }
    }

    pub fn is_in_document(&self) -> bool {
        self.tree.ancestors(self.node.id).any(|above| above.role == Role::Document)
    }

    pub fn error(&self, kind: ErrorKind, clause: &str, hint: &str) -> Error {
        Error::new(kind, format!("{} {clause}.", self.label), hint)
    }
}

pub fn describe(node: &Node) -> String {
    if node.name.is_empty() {
        format!("a {}", node.role)
    } else {
        format!("{} {}", node.role, quote(&node.name))
    }
}

/// Its accessibility action does all that a click does.
pub fn is_pressable(node: &Node) -> bool {
    node.role.is_checkable() || matches!(node.role, Role::Button | Role::Link | Role::MenuItem)
}

/// The wheel would change its value, not scroll what holds it.
pub fn takes_wheel(node: &Node) -> bool {
    matches!(node.role, Role::Slider | Role::SpinButton | Role::ComboBox)
}

pub fn is_field(node: &Node) -> bool {
    node.role.takes_text() || node.role == Role::ComboBox
}

pub fn is_control(node: &Node) -> bool {
    is_pressable(node) || node.role.takes_text() || takes_wheel(node)
}
