//! GTK 2, which gives a tree only with two modules loaded. With them it is much like GTK 3.

use glovebox_backend::Tree;
use glovebox_tree::{Node, Role};

use super::family::{Bridge, Family, Setting};
use super::gtk_chooser;
use super::gtk3::{self, Gtk3};
use super::shape::Shape;
use crate::atspi::client::{FileChooser, Peer, Quirks, Reader, Subject, Task, Toolkit};
use crate::atspi::dbus::Object;
use crate::atspi::dbus::interfaces::SELECTION;
use crate::atspi::model::AtspiRole;
use crate::atspi::read::{set_open, table};

const GAIL: Bridge = Bridge { file: "gtk-2.0/modules/libgail.so", package: "libgail-common" };
const ATK: Bridge = Bridge { file: "gtk-2.0/modules/libatk-bridge.so", package: "libatk-adaptor" };

pub static FAMILY: Family = Family {
    name: "GTK 2",
    recognize: |name, version| {
        (matches!(name, "gtk" | "gail") && matches!(version, [2, ..])).then_some(&Gtk2)
    },
    loaded: &["libgtk-x11-2.0"],
    // GTK 3 reads GTK_MODULES too, and warns of these.
    environment: |_| vec![Setting::Append("GTK2_MODULES", ":", "gail:atk-bridge".into())],
    bridges: &[GAIL, ATK],
    host: Some("libgtk-x11-2.0.so.0"),
    input: Some(gtk3::INPUT),
    ..Family::PLAIN
};

/// The file chooser has no role. It has places over a tool bar, and files over a filter.
const CHOOSER_PANE: Shape = Shape(
    Role::Splitter,
    &[
        Shape(Role::Group, &[Shape::SCROLLED_TABLE, Shape(Role::Toolbar, &[Shape::BOX; 2])]),
        Shape(Role::Group, &[Shape(Role::Group, &[Shape(Role::ScrollArea, &[])]), Shape::BOX]),
    ],
);

struct Gtk2;

impl Toolkit for Gtk2 {
    fn base(&self) -> &'static dyn Toolkit {
        &Gtk3
    }

    fn quirks(&self) -> Quirks {
        Quirks { names_tooltips: false, ..self.base().quirks() }
    }

    fn file_chooser(&self, _: &Peer, tree: &Tree) -> Option<FileChooser> {
        gtk_chooser::around(tree, CHOOSER_PANE.find(tree)?.id)
    }

    /// No state tells that a menu is open, but what holds its title has that selected.
    fn correct_node<'a>(
        &self,
        reader: Reader<'a>,
        subject: Subject<'a>,
        node: &'a mut Node,
        children: &'a mut Vec<Object>,
    ) -> Task<'a, ()> {
        let Subject { object, record, .. } = subject;
        let is_title =
            record.ancestry.in_menu() || record.ancestry.parent_role == Some(AtspiRole::MenuBar);
        Box::pin(async move {
            if let Some(parent) = record.parent.filter(|_| node.role == Role::Menu && is_title)
                && let Some(holder) = table::object_of(reader, parent).await
            {
                let selected = reader.batch.object(&holder, SELECTION, "GetSelectedChild", 0).await;
                set_open(node, selected.as_ref() == Some(object));
                if record.ancestry.in_menu() {
                    gtk3::confirm_open(reader, node, children).await;
                }
            }
        })
    }
}
