//! A toolkit's widget for choosing a file, and whether the dialog around it is a file dialog.

use glovebox_backend::Tree;
use glovebox_tree::{Node, NodeId, Role, States};

pub struct FileChooser {
    /// It may hold what an app has added.
    pub widget: NodeId,
    /// Where its field for a path is, or will come up. They hold no field of the app's.
    pub parts: Vec<NodeId>,
}

impl FileChooser {
    /// Beside a field, a chooser may be just the attachment of a message that Return would send.
    pub fn has_field_beside(&self, tree: &Tree) -> bool {
        let is_field = |node: &Node| {
            matches!(node.role, Role::TextField | Role::TextArea | Role::PasswordField)
                && node.states.contains(States::EDITABLE)
        };
        let is_own = |node: &Node| {
            self.parts.iter().chain([&self.widget]).any(|&part| tree.is_within(node.id, part))
        };
        tree.shown().any(|node| is_field(node) && !is_own(node))
    }
}
