//! Chromium, its relatives, and Electron.

mod changes;
mod positions;

use std::path::Path;
use std::time::Duration;

use glovebox_backend::{Change, Delivery, ElementOp, HitTest, Reporting, ToolkitTraits};
use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Point, Rect, Role};

use super::family::{Family, Profiles, Setting, file_of_program};
use super::gtk3;
use crate::atspi::act::CLICKS;
use crate::atspi::client::{
    IdSource, Mapping, Peer, Reader, STANDARD_TRAITS, Subject, Task, Toolkit, declined,
};
use crate::atspi::dbus::Object;
use crate::atspi::dbus::interfaces::VALUE;
use crate::atspi::model::{AtspiRole, Basics, Record, State};
use crate::atspi::read::number_text;
use crate::windows::{InputTraits, WheelNotch};

pub static FAMILY: Family = Family {
    name: "Chromium",
    recognize: |name, _| (name == "chromium").then_some(&Chromium),
    loaded: &["v8_context_snapshot", "chrome_100_percent.pak"],
    // The logging is for a page's console.
    environment: |_| {
        ["ACCESSIBILITY_ENABLED", "ELECTRON_ENABLE_LOGGING"]
            .map(|name| Setting::Set(name, "1"))
            .into()
    },
    arguments: |executable| {
        if is_built_on_chromium(executable) {
            &["--force-renderer-accessibility", "--enable-logging=stderr"]
        } else {
            &[]
        }
    },
    refusals: &[(
        "Running as root without --no-sandbox",
        "Run glovebox as another user than root. Or, for pages that you trust, start it from a shell with `glovebox launch --name NAME -- PROGRAM --no-sandbox`, then call gb.getApp(NAME).",
    )],
    // It reads the text once to vet it, and again when the page gets to the paste.
    input: Some(InputTraits {
        wheel_notch: WheelNotch::Pixels(120),
        reads_clipboard_in_steps: true,
        ..InputTraits::DEFAULT
    }),
    saves_on_interrupt: true,
    profiles: Some(Profiles {
        variable: "CHROME_USER_DATA_DIR",
        heeds_variables: |executable| is_built_on_chromium(executable).then_some(true),
    }),
    x_client: &[("ELECTRON_OZONE_PLATFORM_HINT", "x11")],
    ..Family::PLAIN
};

/// They all keep this file beside their executable.
fn is_built_on_chromium(executable: &Path) -> bool {
    file_of_program(executable, "chrome_100_percent.pak").is_some()
}

/// A tab's name ends in a figure that keeps changing, such as ` - Memory usage - 39.7 MB`.
fn without_memory_use(name: &str) -> &str {
    let mut parts = name.rsplitn(3, " - ");
    let is_size =
        |it: &str| it.starts_with(|c: char| c.is_ascii_digit()) && it.ends_with(['B', 'o']);
    parts.next().filter(|it| is_size(it)).and(parts.nth(1)).unwrap_or(name)
}

pub struct Chromium;

impl Toolkit for Chromium {
    fn traits(&self) -> ToolkitTraits {
        ToolkitTraits {
            reporting: Reporting::Everything,
            // A page's process reacts, and reports, with its next frame.
            reaction: Duration::from_millis(18),
            quiet: Duration::from_millis(25),
            hit_test: HitTest::Exact,
            // The time of a double click, and a little more.
            dialog_input_delay: Duration::from_millis(600),
            scroll_animation: Duration::from_millis(200),
            // So that a page can't have a file chosen by a key that is held down.
            return_cancels_file_dialog: true,
            ..STANDARD_TRAITS
        }
    }

    /// The browser's timers say nothing about its pages.
    fn acts_on_own_timers(&self) -> bool {
        false
    }

    fn trace_changes(&self, peer: &Peer) -> Result<Vec<Change>> {
        Ok([changes::trace(peer)?, changes::swapped_pages(peer)?].concat())
    }

    fn flush(&self, peer: &Peer) -> Result<bool> {
        changes::flush(peer).map(|()| true)
    }

    fn reads_in_bulk(&self) -> bool {
        true
    }

    /// The cache goes on listing a page that has been replaced.
    fn trusts_cache(&self, record: &Record) -> bool {
        record.ancestry.in_document
    }

    /// It leaves out its file chooser.
    fn lists_all_windows(&self) -> bool {
        false
    }

    fn subtree_toolkit<'a>(
        &self,
        reader: Reader<'a>,
        object: &'a Object,
        record: &'a Record,
    ) -> Task<'a, Option<&'static dyn Toolkit>> {
        gtk3::native_dialog(reader, object, record)
    }

    fn selects_open_menus(&self) -> bool {
        false
    }

    /// A number field's text can stay as it was, while its number follows the page.
    fn correct_node<'a>(
        &self,
        reader: Reader<'a>,
        subject: Subject<'a>,
        node: &'a mut Node,
        _: &'a mut Vec<Object>,
    ) -> Task<'a, ()> {
        let Subject { object, basics, role, .. } = subject;
        Box::pin(async move {
            if role == Role::SpinButton
                && basics.interfaces.text
                && basics.states.has(State::Editable)
                && let Some(text) = &node.value
                && let Ok(shown) = if text.is_empty() { Ok(0.0) } else { text.parse::<f32>() }
                && let Some(number) = reader.batch.get::<f64>(object, VALUE, "CurrentValue").await
                && number as f32 != shown
            {
                node.value = Some(number_text(number));
            }
        })
    }

    fn name<'a>(&self, basics: &'a Basics, role: Role) -> &'a str {
        if role == Role::Tab { without_memory_use(&basics.name) } else { &basics.name }
    }

    fn resolves_labels(&self) -> bool {
        true
    }

    fn id_source(&self) -> IdSource {
        IdSource::Attribute
    }

    fn has_text_objects(&self) -> bool {
        true
    }

    fn marks_clickable_groups(&self) -> bool {
        true
    }

    fn frames(
        &self,
        peer: &Peer,
        nodes: &[NodeId],
        mapping: Mapping,
        _: &[Rect],
    ) -> Option<Result<Vec<Option<Rect>>>> {
        Some(positions::frames(peer, nodes, mapping))
    }

    fn node_at(
        &self,
        peer: &Peer,
        window: &Object,
        mapping: Mapping,
        point: Point,
    ) -> Option<Result<Option<NodeId>>> {
        Some(positions::node_at(peer, window, mapping, point))
    }

    fn perform(
        &self,
        peer: &Peer,
        id: NodeId,
        object: &Object,
        op: &ElementOp,
    ) -> Option<Result<Delivery>> {
        let role = peer.objects.lock().role(id);
        match op {
            // A number field says yes to a number, and does nothing.
            ElementOp::SetNumber(_) if role == Some(AtspiRole::SpinButton) => {
                Some(Ok(declined("it has no accessibility action for that")))
            }
            ElementOp::Choose => Some(peer.do_action(object, &CLICKS)),
            _ => None,
        }
    }
}
