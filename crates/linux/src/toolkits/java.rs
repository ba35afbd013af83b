//! Swing, through the ATK wrapper.

use std::path::Path;

use glovebox_backend::{Reporting, ToolkitTraits};
use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Rect, Role, States};

use super::family::{Bridge, Family, Setting};
use super::gtk3::Gtk3;
use crate::atspi::client::{Mapping, Peer, Reader, STANDARD_TRAITS, Subject, Task, Toolkit};
use crate::atspi::dbus::Object;
use crate::atspi::model::{AtspiRole, Basics, State};
use crate::atspi::read::set_open;

const CLASSES: Bridge =
    Bridge { file: "../share/java/java-atk-wrapper.jar", package: "libatk-wrapper-java" };
const LIBRARY: Bridge =
    Bridge { file: "jni/libatk-wrapper.so", package: "libatk-wrapper-java-jni" };

pub static FAMILY: Family = Family {
    name: "Swing",
    recognize: |name, _| (name == "j2se-access-bridge").then_some(&Swing),
    loaded: &["libawt_xawt.so"],
    environment: |executable| {
        let options = options().filter(|_| !has_trimmed_runtime(executable));
        options
            .map(|options| Setting::Append("JAVA_TOOL_OPTIONS", " ", options))
            .into_iter()
            .collect()
    },
    bridges: &[CLASSES, LIBRARY],
    host: Some("jvm"),
    ..Family::PLAIN
};

/// `None` unless both parts of the wrapper are there, since Java won't start without them.
fn options() -> Option<String> {
    let (classes, library) = (CLASSES.find()?, LIBRARY.find()?);
    Some(format!(
        "-Xbootclasspath/a:{} -Dsun.boot.library.path={} \
         -Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
        classes.display(),
        library.parent()?.display(),
    ))
}

/// An app may bring a runtime that lacks the modules that the wrapper needs.
fn has_trimmed_runtime(executable: &Path) -> bool {
    let folders = executable.ancestors().skip(1).take(2);
    let runtimes = folders
        .flat_map(|folder| [".", "runtime", "lib/runtime", "jre", "jbr"].map(|it| folder.join(it)));
    runtimes.filter_map(|runtime| std::fs::read_to_string(runtime.join("release")).ok()).any(
        |release| {
            let modules = release.lines().find(|line| line.starts_with("MODULES="));
            modules.is_some_and(|line| {
                !["java.management", "jdk.accessibility"].iter().all(|it| line.contains(it))
            })
        },
    )
}

/// It is a plain panel in a viewport of its own, told by children that are new at each call.
async fn is_table_header(reader: Reader<'_>, subject: Subject<'_>, children: &[Object]) -> bool {
    subject.role == Role::Group
        && subject.record.ancestry.parent_role == Some(AtspiRole::Viewport)
        && !children.is_empty()
        && !reader.child_objects(subject.object).await.iter().any(|it| children.contains(it))
}

pub struct Swing;

impl Toolkit for Swing {
    fn base(&self) -> Option<&'static dyn Toolkit> {
        Some(&Gtk3)
    }

    /// It answers on one thread and works on another.
    fn traits(&self) -> ToolkitTraits {
        let ToolkitTraits { reaction, quiet, hit_test, .. } = STANDARD_TRAITS;
        // Its actions are queued, so a dialog that one opens can't hang it.
        let routes = STANDARD_TRAITS.routes;
        ToolkitTraits {
            reporting: Reporting::Little,
            reaction,
            quiet,
            hit_test,
            routes,
            ..Gtk3.traits()
        }
    }

    fn acts_on_own_timers(&self) -> bool {
        false
    }

    /// The rows of lists and trees have the role of the labels that draw them.
    fn correct_basics(&self, basics: &mut Basics) {
        let has = |state| basics.states.has(state);
        if basics.role == AtspiRole::Label && (has(State::Expanded) || has(State::Collapsed)) {
            basics.role = AtspiRole::TreeItem;
        } else if basics.role == AtspiRole::Label && has(State::Selectable) {
            basics.role = AtspiRole::ListItem;
        }
    }

    fn correct_node<'a>(
        &self,
        reader: Reader<'a>,
        subject: Subject<'a>,
        node: &'a mut Node,
        children: &'a mut Vec<Object>,
    ) -> Task<'a, ()> {
        // A menu's title is checked while it is open, and stays selected after.
        if subject.basics.role == AtspiRole::Menu {
            set_open(node, node.states.contains(States::CHECKED));
            node.states.remove(States::CHECKED);
        }
        Box::pin(async move {
            if is_table_header(reader, subject, children).await {
                node.role = Role::Row;
            }
        })
    }

    /// An item is placed as if its menu opened over its title, and not below or beside it.
    fn frames(
        &self,
        peer: &Peer,
        nodes: &[NodeId],
        mapping: Mapping,
        _: &[Rect],
    ) -> Option<Result<Vec<Option<Rect>>>> {
        let titles_above = |&id: &NodeId| {
            let objects = peer.objects.lock();
            let titles =
                objects.ancestors(id).take_while(|&it| objects.role(it) == Some(AtspiRole::Menu));
            let in_bar = |it| {
                objects
                    .record(it)
                    .is_some_and(|it| it.ancestry.parent_role == Some(AtspiRole::MenuBar))
            };
            titles.map(|title| (title, in_bar(title))).collect::<Vec<_>>()
        };
        let shifted = || {
            let mut frames = peer.reported_frames(nodes, |_| mapping)?;
            for (frame, titles) in frames.iter_mut().zip(nodes.iter().map(titles_above)) {
                for (title, in_bar) in titles {
                    let title = peer.reported_frames(&[title], |_| mapping)?[0].unwrap_or_default();
                    let (dx, dy) = if in_bar { (0, title.height) } else { (title.width, 0) };
                    *frame = frame.map(|it| Rect { x: it.x + dx, y: it.y + dy, ..it });
                }
            }
            Ok(frames)
        };
        Some(shifted())
    }

    fn remakes_children(&self, role: Role) -> bool {
        matches!(role, Role::List | Role::Tree | Role::TreeItem | Role::Row)
    }

    /// For each column it gives the one label that draws them all.
    fn gives_column_headers(&self) -> bool {
        false
    }

    /// A label knows what it labels, but not the other way round.
    fn label<'a>(&self, reader: Reader<'a>, subject: Subject<'a>) -> Task<'a, Option<Object>> {
        Box::pin(async move {
            let before = {
                let objects = reader.peer.objects.lock();
                let siblings = objects.children(subject.record.parent?);
                let position = siblings.iter().position(|&id| id == subject.id)?;
                objects.object(siblings[position.checked_sub(1)?])?.clone()
            };
            let labelled = reader.related(&before, atspi_common::RelationType::LabelFor).await?;
            (labelled == *subject.object).then_some(before)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundled_runtime_without_the_wrappers_modules_is_left_alone() {
        let app = tempfile::tempdir().unwrap();
        let (executable, runtime) = (app.path().join("bin/app"), app.path().join("lib/runtime"));
        std::fs::create_dir_all(&runtime).unwrap();
        assert!(!has_trimmed_runtime(&executable));
        for (modules, trimmed) in
            [("java.desktop", true), ("java.management jdk.accessibility", false)]
        {
            std::fs::write(runtime.join("release"), format!("MODULES=\"java.base {modules}\"\n"))
                .unwrap();
            assert_eq!(has_trimmed_runtime(&executable), trimmed);
        }
    }
}
