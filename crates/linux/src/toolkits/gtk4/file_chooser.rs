//! The file chooser, which has no role of its own.

use glovebox_backend::Tree;
use glovebox_tree::{Node, Role};

use crate::atspi::client::{FileChooser, Peer};
use crate::atspi::dbus::all;
use crate::atspi::read::table;
use crate::toolkits::gtk_chooser;
use crate::toolkits::shape::Shape;

const PLACES: Shape =
    Shape(Role::Group, &[Shape(Role::ScrollArea, &[Shape(Role::Group, &[Shape::LIST])])]);
/// Its pages are the path bar, the location field and the search field.
const HEADER: Shape = Shape(Role::Group, &[Shape(Role::Group, &[Shape::BOX; 3])]);
/// Its pages are the files and a notice that there are none, and up to some version other places.
const FILES: Shape = Shape(Role::Group, &[Shape(Role::Group, &[Shape::BOX; 2])]);
/// The box in the middle is the handle.
const PANE: Shape = Shape(
    Role::Group,
    &[PLACES, Shape::BOX, Shape(Role::Group, &[Shape(Role::Group, &[HEADER]), FILES])],
);

pub fn by_shape(tree: &Tree) -> Option<FileChooser> {
    gtk_chooser::around(tree, PANE.find(tree)?.id)
}

/// For versions that name a widget after its class. No app can make a sidebar of this one.
pub fn by_class(peer: &Peer, tree: &Tree) -> Option<FileChooser> {
    let sidebars = tree.shown().filter(|node| PLACES.fits(tree, node));
    let found = peer.read(async |reader| {
        let of_class = async |node: &Node| {
            let class = reader.own_name(&table::object_of(reader, node.id).await?).await;
            (class == "GtkPlacesSidebar").then_some(node.id)
        };
        all(sidebars.map(|node| of_class(node))).await.into_iter().flatten().next()
    });
    gtk_chooser::around(tree, tree.ancestors(found.ok()??).next()?.id)
}
