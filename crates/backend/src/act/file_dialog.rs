//! Answering an Open or Save dialog with a path.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_protocol::{Acted, Error, ErrorKind, Key, Modifier, NamedKey, Result};
use glovebox_tree::{Node, Role, States, quote};

use super::RECHECK;
use super::route::{both, key, named};
use crate::driver::CallContext;
use crate::mirror::Tree;
use crate::readiness::LiveElement;
use crate::{Gesture, Window};

/// A dialog looks a path up on a timer, and ignores a Return that comes sooner.
const LOOKUP: Duration = Duration::from_millis(300);
/// How long after its window a dialog's tree may come.
const TREE_COMES: Duration = Duration::from_secs(1);
/// Of a dialog with no tree, only the size tells that it has a list, and is no mere question.
const LEAST_SIZE: (u32, u32) = (380, 220);
const CLOSES_WITHIN: Duration = Duration::from_secs(5);

fn is_listing(node: &Node) -> bool {
    matches!(node.role, Role::Table | Role::List | Role::Tree)
}

/// The focused field, or else the last, since a field for searching comes before that for a name.
fn name_field(tree: &Tree) -> Option<&Arc<Node>> {
    let is_field = |node: &&Arc<Node>| {
        node.role == Role::TextField
            && node.states & (States::EDITABLE | States::DISABLED | States::OFFSCREEN)
                == States::EDITABLE
            && !tree.ancestors(node.id).any(|above| is_listing(above))
    };
    let fields = || tree.shown().filter(is_field);
    fields().find(|field| field.states.contains(States::FOCUSED)).or(fields().last())
}

impl CallContext<'_> {
    pub(super) fn choose_file(&self, path: &str, timeout: Duration) -> Result<Acted> {
        if !Path::new(path).is_absolute() || path.contains(char::is_control) {
            let cause = format!("{} is not a full path.", quote(path));
            return Err(Error::new(ErrorKind::Invalid, cause, r#"Give one that starts with "/"."#));
        }
        let (dialog, tree) = self.file_dialog(timeout)?;
        let known = self.windows.list()?;
        let entered = self.enter_path(&dialog, &tree, path)?;
        self.stop.sleep(LOOKUP)?;
        self.settle()?;
        let done = both(entered, self.send(&dialog, &named(NamedKey::Return))?);
        let deadline = Instant::now() + CLOSES_WITHIN;
        let (title, file) = (quote(&dialog.title), quote(path));
        loop {
            let open = self.windows.list()?;
            if open.iter().all(|window| window.id != dialog.id) {
                return Ok(done);
            }
            let question =
                open.iter().find(|it| it.modal && known.iter().all(|old| old.id != it.id));
            if question.is_some() && Path::new(path).is_file() {
                let note =
                    format!("{file} exists, and {title} has a question. Answer it to finish.");
                return Ok(Acted { note: Some(note), ..done });
            }
            if question.is_some() || Instant::now() > deadline {
                let cause = format!("The dialog {title} didn't take {file}, and is still open.");
                let hint = "Check that the file or its folder exists, and read the dialog.";
                return Err(Error::new(ErrorKind::Failed, cause, hint));
            }
            self.stop.sleep(RECHECK)?;
        }
    }

    fn file_dialog(&self, timeout: Duration) -> Result<(Window, Arc<Tree>)> {
        let started = Instant::now();
        loop {
            self.settle()?;
            let window = self.window()?;
            if window.dialog || window.modal || window.owner.is_some() {
                let tree = self.engaged_tree(&window)?;
                let is_roomy = window.width >= LEAST_SIZE.0 && window.height >= LEAST_SIZE.1;
                let age = self.changes.last_activity().windows_changed.elapsed();
                let has_none = is_roomy && tree.is_bare() && age >= TREE_COMES;
                if has_none || tree.shown().any(|node| is_listing(node)) {
                    return Ok((window, tree));
                }
            }
            if started.elapsed() >= timeout {
                let cause =
                    format!("The window {} is no Open or Save dialog.", quote(&window.title));
                let hint =
                    "Open one first. If another program shows it, use that program's handle.";
                return Err(Error::new(ErrorKind::NotFound, cause, hint));
            }
            self.stop.sleep(5 * RECHECK)?;
        }
    }

    fn enter_path(&self, dialog: &Window, tree: &Arc<Tree>, path: &str) -> Result<Acted> {
        let field_in =
            |tree: &Arc<Tree>| name_field(tree).map(|it| LiveElement::new(dialog, tree, it));
        if tree.is_bare() {
            // It opens with the focus in its name field, or brings one up at the first slash.
            self.send(dialog, &named(NamedKey::Home))?;
            self.send(dialog, &key(&[Modifier::Shift], Key::Named(NamedKey::End)))?;
            for text in ["/", &path[1..]] {
                self.send(dialog, &Gesture::Type { text: text.into() })?;
                self.stop.sleep(LOOKUP)?;
            }
            // That drops a completion, which would name another file.
            return self.send(dialog, &named(NamedKey::Delete));
        }
        let field = match field_in(tree) {
            // A dialog that shows no such field brings one up at the first slash of a path.
            None => {
                self.send(dialog, &Gesture::Type { text: "/".into() })?;
                self.read_back(|| Ok(field_in(&self.engaged_tree(dialog)?)), Option::is_some)?
            }
            field => field,
        };
        let field = field.ok_or_else(|| {
            let cause = format!("The dialog {} has no field for a path.", quote(&dialog.title));
            Error::new(ErrorKind::NotFound, cause, "Read it, and click the file in its list.")
        })?;
        self.set_text(&LiveElement { force: true, ..field }, path)
    }
}
