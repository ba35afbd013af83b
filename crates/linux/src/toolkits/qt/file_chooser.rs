//! The file dialogs of Qt and of KDE. Neither has a role, and only newer versions of Qt give ids.

use glovebox_backend::Tree;
use glovebox_tree::{Node, Role};

use crate::atspi::client::{FileChooser, Peer};
use crate::atspi::dbus::all;
use crate::atspi::dbus::interfaces::ACCESSIBLE;
use crate::atspi::read::table;
use crate::toolkits::shape::Shape;

/// A frame around a stack, whose two pages show the files as a list and as a table.
const VIEWS: Shape = Shape(Role::Group, &[Shape(Role::Group, &[Shape::BOX; 2])]);
/// The folder; Back, Forward, Up and New Folder; files and places; the name; buttons; the filter.
const QT: Shape = Shape(
    Role::Dialog,
    &[
        Shape::COMBO_BOX,
        Shape::BUTTON,
        Shape::BUTTON,
        Shape::BUTTON,
        Shape::BUTTON,
        Shape(Role::Splitter, &[VIEWS, Shape::LIST]),
        Shape::FIELD,
        Shape::BOX,
        Shape::COMBO_BOX,
    ],
);

const KDE_TOOLBAR: Shape =
    Shape(Role::Toolbar, &[Shape::BUTTON, Shape::BUTTON, Shape::BUTTON, Shape(Role::Slider, &[])]);
const KDE_VIEW: Shape = Shape(Role::Group, &[Shape(Role::Splitter, &[])]);
/// The name and the filter, then the path bar, the files, and a tool bar that ends with their zoom.
const KDE: Shape = Shape(
    Role::Group,
    &[
        Shape::COMBO_BOX,
        Shape::COMBO_BOX,
        Shape(Role::Splitter, &[Shape(Role::Group, &[Shape::BOX, KDE_VIEW, KDE_TOOLBAR])]),
    ],
);

/// The name's field is the first of its role. What an app adds comes later.
pub fn find(peer: &Peer, tree: &Tree) -> Option<FileChooser> {
    let qt = QT.find(tree).map(|dialog| (dialog, Role::TextField));
    let kde = || Some((KDE.find(tree).or_else(|| kde_by_id(peer, tree))?, Role::ComboBox));
    let (widget, role) = qt.or_else(kde)?;
    let name = tree.children(widget).find(|child| child.role == role)?;
    Some(FileChooser { widget: widget.id, parts: vec![name.id] })
}

/// An id ends with the widget's class.
fn kde_by_id<'a>(peer: &Peer, tree: &'a Tree) -> Option<&'a Node> {
    let children = tree.children(tree.get(tree.root)?);
    let found = peer.read(async |reader| {
        let of_class = children.map(async |child| {
            let object = table::object_of(reader, child.id).await?;
            let id: String = reader.batch.get(&object, ACCESSIBLE, "AccessibleId").await?;
            id.ends_with(".KFileWidget").then_some(&**child)
        });
        all(of_class).await.into_iter().flatten().next()
    });
    found.ok()?
}
