//! The file dialog of its own, which it shows in place of the desktop's if it is set to.

use glovebox_backend::Tree;
use glovebox_tree::Role;

use crate::atspi::client::FileChooser;
use crate::toolkits::shape::Shape;

/// The folder's path, and the buttons for a server and for a new folder.
const HEADER: Shape =
    Shape(Role::Group, &[Shape(Role::Group, &[Shape::FIELD]), Shape::BUTTON, Shape::BUTTON]);
/// With buttons that add and remove one.
const PLACES: Shape =
    Shape(Role::Group, &[Shape::SCROLLED_TABLE, Shape(Role::Group, &[Shape::BUTTON; 2])]);
const PANE: Shape = Shape(Role::Splitter, &[PLACES, Shape::BOX]);
/// The last box has the name field, the options and the buttons.
const DIALOG: Shape = Shape(Role::Group, &[HEADER, Shape(Role::Group, &[PANE]), Shape::BOX]);

pub fn find(tree: &Tree) -> Option<FileChooser> {
    let widget = DIALOG.find(tree)?;
    Some(FileChooser { widget: widget.id, parts: vec![*widget.children.last()?] })
}
