//! WebKitGTK: a page inside a GTK window, as in GNOME Web and every Tauri app.

use glovebox_backend::{HitTest, ToolkitTraits};
use glovebox_protocol::Pid;
use glovebox_tree::{Node, Role};

use super::family::Family;
use crate::atspi::client::{IdSource, Reader, STANDARD_TRAITS, Subject, Task, Toolkit, ready};
use crate::atspi::dbus::Object;
use crate::atspi::model::{AtspiRole, Basics, State, StateSet};
use crate::process;

pub static FAMILY: Family = Family {
    name: "WebKitGTK",
    recognize: |name, _| (name == "webkitgtk").then_some(&WebKit),
    ..Family::PLAIN
};

/// The window shows before its page's process has joined the bus.
pub fn has_web_view(pid: Pid) -> bool {
    process::has_children(pid) && process::mapped_files(pid).contains("/libwebkit")
}

pub struct WebKit;

impl Toolkit for WebKit {
    fn traits(&self) -> ToolkitTraits {
        ToolkitTraits { hit_test: HitTest::Exact, ..STANDARD_TRAITS }
    }

    fn correct_basics(&self, basics: &mut Basics) {
        match basics.role {
            // What holds a page has no states.
            AtspiRole::Filler | AtspiRole::ScrollPane if !basics.states.has(State::Visible) => {
                basics.states = StateSet::SHOWN;
            }
            // A list's marker.
            AtspiRole::Text if !basics.states.has(State::Editable) => {
                basics.role = AtspiRole::Static
            }
            // A date or time input is the one field with no text.
            AtspiRole::Entry if !basics.interfaces.text => basics.role = AtspiRole::DateEditor,
            _ => {}
        }
    }

    fn selects_open_menus(&self) -> bool {
        false
    }

    /// A select's name ends with the chosen option.
    fn correct_node<'a>(
        &self,
        _: Reader<'a>,
        _: Subject<'a>,
        node: &'a mut Node,
        _: &'a mut Vec<Object>,
    ) -> Task<'a, ()> {
        if let (Role::ComboBox, Some(chosen)) = (node.role, &node.value)
            && let Some(label) = node.name.strip_suffix(chosen.as_str())
        {
            node.name = label.trim_end().into();
        }
        ready(())
    }

    fn resolves_labels(&self) -> bool {
        true
    }

    fn id_source(&self) -> IdSource {
        IdSource::Attribute
    }
}
