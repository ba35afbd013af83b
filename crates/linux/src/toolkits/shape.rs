//! The fixed structure of a toolkit's widget, for when no role, class or id tells what it is.

use glovebox_backend::Tree;
use glovebox_tree::{Node, Role};

/// A role, and children that come in this order. Other children may lie between them.
#[derive(Clone, Copy)]
pub struct Shape(pub Role, pub &'static [Shape]);

impl Shape {
    pub const BOX: Shape = Shape(Role::Group, &[]);
    pub const BUTTON: Shape = Shape(Role::Button, &[]);
    pub const COMBO_BOX: Shape = Shape(Role::ComboBox, &[]);
    pub const FIELD: Shape = Shape(Role::TextField, &[]);
    pub const LIST: Shape = Shape(Role::List, &[]);
    pub const SCROLLED_TABLE: Shape = Shape(Role::ScrollArea, &[Shape(Role::Table, &[])]);

    pub fn fits(self, tree: &Tree, node: &Node) -> bool {
        let mut children = tree.children(node);
        node.role == self.0 && self.1.iter().all(|it| children.any(|child| it.fits(tree, child)))
    }

    /// The first shown node that it fits.
    pub fn find(self, tree: &Tree) -> Option<&Node> {
        tree.shown().find(|node| self.fits(tree, node)).map(|node| &**node)
    }
}
