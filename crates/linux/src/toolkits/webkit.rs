//! WebKitGTK: a page inside a GTK window, as in GNOME Web and every Tauri app.

use std::time::Duration;

use glovebox_backend::ToolkitTraits;
use glovebox_protocol::Pid;
use glovebox_tree::{Node, NodeId, Role, States};

use super::family::Family;
use super::web::WebEngine;
use crate::atspi::client::{Quirks, Reader, Subject, Task, Toolkit};
use crate::atspi::dbus::{Object, all};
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

/// The name of a select, and that of a field inside its label, end with the value.
fn label_before_value(node: &Node) -> Option<&str> {
    let label = node.name.strip_suffix(node.value.as_deref()?)?;
    match node.role {
        Role::ComboBox => Some(label.trim_end()),
        Role::TextField | Role::TextArea | Role::SpinButton => label.strip_suffix(' '),
        _ => None,
    }
}

/// The scroll pane round a page is focused while its view is.
async fn is_in_focused_view(reader: Reader<'_>, id: NodeId) -> bool {
    let panes: Vec<_> = {
        let objects = reader.peer.objects.lock();
        let panes =
            objects.ancestors(id).filter(|&it| objects.role(it) == Some(AtspiRole::ScrollPane));
        panes.filter_map(|it| objects.object(it).cloned()).collect()
    };
    let states = all(panes.iter().map(|it| reader.states(it))).await;
    states.into_iter().flatten().any(|it| it.has(State::Focused))
}

pub struct WebKit;

impl Toolkit for WebKit {
    fn base(&self) -> &'static dyn Toolkit {
        &WebEngine
    }

    fn quirks(&self) -> Quirks {
        Quirks {
            traits: ToolkitTraits {
                scroll_animation: Duration::from_millis(250),
                ..self.base().quirks().traits
            },
            marks_clickable_groups: false,
            ..self.base().quirks()
        }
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

    fn correct_node<'a>(
        &self,
        reader: Reader<'a>,
        _: Subject<'a>,
        node: &'a mut Node,
        _: &'a mut Vec<Object>,
    ) -> Task<'a, ()> {
        if let Some(label) = label_before_value(node) {
            node.name = label.into();
        }
        Box::pin(async move {
            // An element stays focused when the keys go to a widget outside the web view.
            if node.states.contains(States::FOCUSED) && !is_in_focused_view(reader, node.id).await {
                node.states.remove(States::FOCUSED);
            }
        })
    }
}
