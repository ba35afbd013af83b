//! Swing's file chooser, and the one that jEdit has in its place.

use glovebox_backend::Tree;
use glovebox_tree::Role;

use crate::atspi::client::{FileChooser, Peer};
use crate::toolkits::shape::Shape;

const TOOLBAR: Shape = Shape(Role::Toolbar, &[Shape::BUTTON; 3]);
const PATH_AND_FILTER: Shape =
    Shape(Role::Group, &[Shape::FIELD, Shape(Role::CheckBox, &[]), Shape::FIELD]);
const PARENTS: Shape = Shape(Role::ScrollArea, &[Shape(Role::Group, &[Shape::LIST])]);
const FILES: Shape = Shape(Role::ScrollArea, &[Shape(Role::Group, &[Shape(Role::Table, &[])])]);
const BROWSER: Shape = Shape(
    Role::Group,
    &[
        Shape(Role::Group, &[Shape(Role::Group, &[TOOLBAR; 2]), PATH_AND_FILTER]),
        Shape(Role::Group, &[Shape(Role::Splitter, &[PARENTS, FILES])]),
    ],
);
const JEDIT: Shape = Shape(Role::Group, &[BROWSER, Shape(Role::Group, &[Shape::BUTTON; 2])]);

/// In each look and feel the name field has a label, and comes after the app's accessory.
pub fn find(peer: &Peer, tree: &Tree) -> Option<FileChooser> {
    let widget = peer.file_chooser_in(tree).or_else(|| Some(JEDIT.find(tree)?.id))?;
    let fields = tree.shown_from(widget).filter(|node| node.role == Role::TextField);
    let name = fields.max_by_key(|field| !field.name.is_empty())?;
    Some(FileChooser { widget, parts: vec![name.id] })
}
