//! Answering an Open or Save dialog with a path.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_protocol::{Acted, Chord, Error, ErrorKind, Key, Modifier, NamedKey, Result};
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

/// It comes after Cancel, and both lie outside the part that lists the files.
fn accept_button(tree: &Tree) -> Option<&Arc<Node>> {
    let is_outside = |node: &Node| {
        tree.ancestors(node.id).all(|it| it.role != Role::Dialog || it.id == tree.root)
    };
    let buttons =
        tree.shown().filter(|it| it.role == Role::Button && !it.name.is_empty() && is_outside(it));
    buttons.skip(1).last()
}

impl CallContext<'_> {
    pub(super) fn choose_file(&self, path: &str) -> Result<Acted> {
        if !Path::new(path).is_absolute() || path.contains(char::is_control) {
            let cause = format!("{} is not a full path.", quote(path));
            return Err(Error::new(ErrorKind::Invalid, cause, r#"Give one that starts with "/"."#));
        }
        let (dialog, tree) = self.file_dialog()?;
        let known = self.windows.list()?;
        let entered = match self.windows.path_prompt_keys() {
            Some(chord) => self.enter_path_by_prompt(&dialog, chord, Path::new(path))?,
            None => self.enter_path(&dialog, &tree, path)?,
        };
        self.stop.sleep(LOOKUP)?;
        self.settle()?;
        let done = both(entered, self.accept(&dialog)?);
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

    fn accept(&self, dialog: &Window) -> Result<Acted> {
        if !self.elements.traits().return_cancels_file_dialog {
            return self.send(dialog, &named(NamedKey::Return));
        }
        let tree = self.refresh(dialog)?;
        let button = accept_button(&tree).ok_or_else(|| {
            let cause = format!(
                "The path is entered, but {} shows no button that takes it.",
                quote(&dialog.title)
            );
            Error::new(
                ErrorKind::Failed,
                cause,
                "Read it, and click Open or Save. Return would cancel it.",
            )
        })?;
        self.click_on(&LiveElement::new(dialog, &tree, button))
    }

    /// The helper asks again until its time is up, since another process may show the dialog.
    fn file_dialog(&self) -> Result<(Window, Arc<Tree>)> {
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
        let cause = format!("The window {} is no Open or Save dialog.", quote(&window.title));
        let hint = "Open one first. If another program shows it, use that program's handle.";
        Err(Error::new(ErrorKind::NotFound, cause, hint))
    }

    /// The prompt takes only what exists, so a new file's name goes into the dialog's own field.
    fn enter_path_by_prompt(&self, dialog: &Window, chord: Chord, path: &Path) -> Result<Acted> {
        let focused_field = || {
            let window = self.window()?;
            let tree = self.engaged_tree(&window)?;
            let field =
                tree.focused().filter(|it| it.role.takes_text() || it.role == Role::ComboBox);
            Ok(field.map(|it| LiveElement { force: true, ..LiveElement::new(&window, &tree, it) }))
        };
        let missing = |what: &str| {
            let cause = format!("The dialog {} shows no {what}.", quote(&dialog.title));
            Error::new(ErrorKind::Failed, cause, "Read it, and choose the file there.")
        };
        let own = focused_field()?.map(|field| field.node.id);
        let mut done = self.send(dialog, &Gesture::Key { chord, hold: Duration::ZERO })?;
        let is_new = |field: &LiveElement| Some(field.node.id) != own;
        let prompt = self.read_back(focused_field, |it| it.as_ref().is_some_and(is_new))?;
        let prompt = prompt.filter(is_new).ok_or_else(|| missing("prompt for a path"))?;
        // An Open dialog has no field of its own in focus, and goes straight to the file.
        let name = path.file_name().filter(|_| own.is_some());
        let place = name.and(path.parent()).unwrap_or(path);
        done = both(done, self.set_text(&prompt, &place.to_string_lossy())?);
        self.stop.sleep(LOOKUP)?;
        done = both(done, self.send(&prompt.window, &named(NamedKey::Return))?);
        let is_closed = |it: &Option<LiveElement>| it.as_ref().map(|it| it.node.id) == own;
        let field = self.read_back(focused_field, is_closed)?;
        match (is_closed(&field), field.zip(name)) {
            (false, _) => Err(missing("such folder or file")),
            (true, Some((field, name))) => {
                Ok(both(done, self.set_text(&field, &name.to_string_lossy())?))
            }
            (true, None) => Ok(done),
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
            Error::new(ErrorKind::Failed, cause, "Read it, and click the file in its list.")
        })?;
        self.set_text(&LiveElement { force: true, ..field }, path)
    }
}
