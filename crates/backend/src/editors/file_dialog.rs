//! Answering an Open or Save dialog with a path.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use glovebox_protocol::{
    Acted, Chord, Error, ErrorKind, FRAME, Key, Modifier, NamedKey, Progress, Result, Route,
};
use glovebox_tree::{Node, NodeId, Role, States, quote};

use super::text::TextEditor;
use crate::deliver::route::{Sender, acted, both, key, named};
use crate::input::focus::Focus;
use crate::input::pointer::Pointer;
use crate::live::{LiveElement, is_control};
use crate::open_windows::{OpenWindows, behind, check_unblocked};
use crate::settle::{LONGEST_AWAITED_TIMER, Waiter};
use crate::source::{ChangeLog, Sources};
use crate::tree::Tree;
use crate::trees::Trees;
use crate::{App, Backend, ElementOp, Gesture, RunningApp, Window, Windows};

/// A dialog looks a path up on a timer, and ignores a Return that comes sooner.
const LOOKUP: Duration = Duration::from_millis(300);
/// How long after its window a dialog's tree may come.
const TREE_COMES: Duration = Duration::from_secs(1);
/// A dialog with no field for a path brings one up at a slash. One that is showing recent files may
/// only leave them at the first.
const SLASHES: usize = 2;
const CLOSES_WITHIN: Duration = Duration::from_secs(5);

/// A window that is known to be an Open or Save dialog.
struct FileDialog {
    window: Window,
    /// As it was before anything was entered.
    tree: Arc<Tree>,
    /// Where the field for a path belongs. The app may have fields of its own elsewhere.
    parts: Vec<NodeId>,
    /// The app's windows when it was found.
    known: Vec<Window>,
}

impl FileDialog {
    fn shown<'a>(&self, tree: &'a Tree) -> impl Iterator<Item = &'a Arc<Node>> {
        tree.shown().filter(|node| self.parts.iter().any(|&part| tree.is_within(node.id, part)))
    }

    /// The dialog itself may have opened just after `known` was listed.
    fn is_new(&self, window: &Window) -> bool {
        self.known.iter().chain([&self.window]).all(|old| old.id != window.id)
    }
}

fn is_listing(node: &Node) -> bool {
    matches!(node.role, Role::Table | Role::List | Role::Tree)
}

/// The focused field, or else the last, since a field for searching comes before that for a name.
fn name_field<'a>(dialog: &FileDialog, tree: &'a Tree) -> Option<&'a Arc<Node>> {
    let is_field = |node: &&Arc<Node>| {
        node.role == Role::TextField
            && node.states & (States::EDITABLE | States::DISABLED | States::OFFSCREEN)
                == States::EDITABLE
            && !tree.ancestors(node.id).any(|above| is_listing(above))
    };
    let fields = || dialog.shown(tree).filter(is_field);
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

/// A dialog with a single control only tells of something, such as an error.
fn has_choice(tree: &Tree) -> bool {
    tree.shown().filter(|it| is_control(it) && !it.states.contains(States::READ_ONLY)).count() > 1
}

pub struct FileDialogs<'a> {
    pub sources: Sources<'a>,
    pub windows: &'a dyn Windows,
    pub changes: &'a ChangeLog,
    pub progress: &'a Progress,
    pub backend: &'a dyn Backend,
    pub process: &'a RunningApp,
    pub app: &'a dyn App,
    pub open: &'a OpenWindows<'a>,
    pub waiter: &'a Waiter<'a>,
    pub trees: &'a Trees<'a>,
    pub sender: &'a Sender<'a>,
    pub pointer: &'a Pointer<'a>,
    pub focus: &'a Focus<'a>,
    pub text: &'a TextEditor<'a>,
}

impl FileDialogs<'_> {
    pub fn choose_file(&self, path: &str) -> Result<Acted> {
        if !Path::new(path).is_absolute() || path.contains(char::is_control) {
            let cause = format!("{} is not a full path.", quote(path));
            return Err(Error::new(ErrorKind::Invalid, cause, r#"Give one that starts with "/"."#));
        }
        let dialog = self.file_dialog()?;
        let entered = match self.windows.path_prompt_keys() {
            Some(chord) => self.enter_path_by_prompt(&dialog.window, chord, Path::new(path))?,
            None => self.enter_path(&dialog, path)?,
        };
        self.progress.sleep("the dialog to look the path up", LOOKUP)?;
        self.waiter.settle()?;
        let children = self.children();
        let done = both(entered, self.accept(&dialog)?);
        let note = self.await_outcome(&dialog, path, &children)?;
        Ok(Acted { note: note.or(done.note), ..done })
    }

    /// The app's other processes that have a window, such as its plug-ins.
    fn children(&self) -> Vec<RunningApp> {
        self.backend.apps().children_with_windows(self.process.pid)
    }

    /// Gives what the script must know if the dialog has taken the path and yet stays open.
    fn await_outcome(
        &self,
        dialog: &FileDialog,
        path: &str,
        children: &[RunningApp],
    ) -> Result<Option<String>> {
        let wait = self.progress.wait("the dialog to close", CLOSES_WITHIN);
        let (title, file) = (quote(&dialog.window.title), quote(path));
        let asks = format!("{title} took {file}, and the app asks more. Answer it to finish.");
        let refusal = |message: String| {
            let cause = format!("The dialog {title} didn't take {file}, and is still open.");
            let hint = "Check that the file or its folder exists, and read the dialog.";
            Err(Error::new(ErrorKind::Failed, cause + &message, hint))
        };
        loop {
            let open = self.windows.list()?;
            if open.iter().all(|window| window.id != dialog.window.id) {
                return Ok(None);
            }
            if let Some(new) = open.iter().find(|it| dialog.is_new(it) && (it.modal || it.dialog)) {
                let tree = self.awaited_tree(new)?;
                if new.modal && Path::new(path).is_file() && (tree.is_bare() || has_choice(&tree)) {
                    return Ok(Some(format!(
                        "{file} exists, and {title} has a question. Answer it to finish."
                    )));
                }
                if has_choice(&tree) && Path::new(path).parent().is_some_and(Path::is_dir) {
                    return Ok(Some(asks));
                }
                if new.modal && !tree.shown().any(|it| it.role == Role::ProgressBar) {
                    let text = tree.shown().find(|it| it.role == Role::Text && !it.name.is_empty());
                    let said = text.map(|it| format!(" The app says {}.", quote(&it.name)));
                    return refusal(said.unwrap_or_default());
                }
            }
            if self.children().iter().any(|child| !children.contains(child)) {
                return Ok(Some(asks));
            }
            if !wait.pause()? {
                // An app disables the dialog for as long as it works on the file.
                let tree = self.trees.refresh(&dialog.window)?;
                let mut buttons = dialog.shown(&tree).filter(|it| is_control(it)).peekable();
                if buttons.peek().is_some()
                    && buttons.all(|it| it.states.contains(States::DISABLED))
                {
                    return Ok(Some(format!("{title} took {file}, and the app is still at work.")));
                }
                return refusal(String::new());
            }
        }
    }

    /// A toolkit passes keys for any of its windows on to a modal one, so this comes before each.
    fn check_undisturbed(&self, dialog: &FileDialog) -> Result<()> {
        let (open, title) = (self.windows.list()?, quote(&dialog.window.title));
        // Toolkits with no tree don't say which of their dialogs are modal.
        let may_take_keys = |it: &&Window| it.modal || (it.dialog && dialog.tree.is_bare());
        if open.iter().all(|window| window.id != dialog.window.id) {
            let cause = format!("The dialog {title} closed before it was answered.");
            return Err(Error::new(ErrorKind::Failed, cause, "Read the app, and open it again."));
        }
        if let Some(other) = open.iter().filter(may_take_keys).find(|it| dialog.is_new(it)) {
            let cause = format!("{} opened before {title} was answered.", quote(&other.title));
            let hint = "Answer or close that dialog, then call chooseFile again.";
            return Err(Error::new(ErrorKind::Failed, cause, hint));
        }
        Ok(())
    }

    fn send_to(&self, dialog: &FileDialog, gesture: &Gesture) -> Result<Acted> {
        self.check_undisturbed(dialog)?;
        self.sender.send(&dialog.window, gesture)
    }

    fn accept(&self, dialog: &FileDialog) -> Result<Acted> {
        if !self.sources.traits().return_cancels_file_dialog {
            return self.send_to(dialog, &named(NamedKey::Return));
        }
        self.check_undisturbed(dialog)?;
        let dialog = &dialog.window;
        let tree = self.trees.refresh(dialog)?;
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
        self.pointer.click_on(&LiveElement::new(dialog, &tree, button))
    }

    /// The helper asks again until its time is up, since another process may show the dialog.
    fn file_dialog(&self) -> Result<FileDialog> {
        self.waiter.settle()?;
        let (known, open) = (self.windows.list()?, self.open.list()?);
        let window = self.open.among(&open)?;
        let title = quote(&window.title);
        if !window.dialog && !window.modal && window.owner.is_none() {
            let cause = format!("The window {title} is no Open or Save dialog.");
            let hint = "Open one first. If another program shows it, use that program's handle.";
            return Err(Error::new(ErrorKind::NotFound, cause, hint));
        }
        self.check_takes_keys(&open, &window)?;
        let tree = self.awaited_tree(&window)?;
        let hosted = self.open.is_hosted_chooser(&window).then(|| vec![tree.root]);
        let parts = self.app.file_dialog_parts(&window, &tree)?.or(hosted).ok_or_else(|| {
            let cause =
                format!("{title} is not known to be an Open or Save dialog, so nothing was typed.");
            let hint = "Read it. If it does ask for a path, click its field, typeText the path, \
                and click its button.";
            Error::new(ErrorKind::NotFound, cause, hint)
        })?;
        Ok(FileDialog { window, tree, parts, known })
    }

    /// Of two modal dialogs of one window, the later gets the keys, whichever is in front.
    fn check_takes_keys(&self, open: &[Window], window: &Window) -> Result<()> {
        check_unblocked(open, window, "That window")?;
        let by_age = self.open.describe(open).into_iter().map(|it| it.id);
        let later: Vec<_> = by_age.skip_while(|&id| id != window.id).skip(1).collect();
        let rival =
            open.iter().find(|it| it.modal && it.owner == window.owner && later.contains(&it.id));
        rival.map_or(Ok(()), |rival| Err(behind(&quote(&window.title), &quote(&rival.title))))
    }

    fn awaited_tree(&self, window: &Window) -> Result<Arc<Tree>> {
        // An app may move a new dialog's focus on a timer, and a slash would follow it there.
        let age = || self.progress.since(self.changes.last_activity().windows_changed);
        self.progress
            .sleep("a new dialog's timers", LONGEST_AWAITED_TIMER.saturating_sub(age()))?;
        let wait = self.progress.wait("the dialog's tree", TREE_COMES).every(FRAME);
        loop {
            let tree = self.trees.engaged(window)?;
            if !tree.is_bare() || age() >= TREE_COMES || !wait.pause()? {
                return Ok(tree);
            }
        }
    }

    /// The prompt takes only what exists, so a new file's name goes into the dialog's own field.
    fn enter_path_by_prompt(&self, dialog: &Window, chord: Chord, path: &Path) -> Result<Acted> {
        let focused_field = || {
            let window = self.open.window()?;
            let tree = self.trees.engaged(&window)?;
            let field =
                tree.focused().filter(|it| it.role.takes_text() || it.role == Role::ComboBox);
            Ok(field.map(|it| LiveElement { force: true, ..LiveElement::new(&window, &tree, it) }))
        };
        let missing = |what: &str| {
            let cause = format!("The dialog {} shows no {what}.", quote(&dialog.title));
            Error::new(ErrorKind::Failed, cause, "Read it, and choose the file there.")
        };
        let own = focused_field()?.map(|field| field.node.id);
        let mut done = self.sender.send(dialog, &Gesture::Key { chord, hold: Duration::ZERO })?;
        let is_new = |field: &LiveElement| {
            Some(field.node.id) != own
                && [Some(field.window.id), field.window.owner].contains(&Some(dialog.id))
        };
        let prompt = self.waiter.read_back(focused_field, |it| it.as_ref().is_some_and(is_new))?;
        let prompt = prompt.filter(is_new).ok_or_else(|| missing("prompt for a path"))?;
        // An Open dialog has no field of its own in focus, and goes straight to the file.
        let name = path.file_name().filter(|_| own.is_some());
        let place = name.and(path.parent()).unwrap_or(path);
        done = both(done, self.text.set_text(&prompt, &place.to_string_lossy())?);
        self.progress.sleep("the dialog to look the path up", LOOKUP)?;
        done = both(done, self.sender.send(&prompt.window, &named(NamedKey::Return))?);
        let is_closed = |it: &Option<LiveElement>| it.as_ref().map(|it| it.node.id) == own;
        let field = self.waiter.read_back(focused_field, is_closed)?;
        match (is_closed(&field), field.zip(name)) {
            (false, _) => Err(missing("such folder or file")),
            (true, Some((field, name))) => {
                Ok(both(done, self.text.set_text(&field, &name.to_string_lossy())?))
            }
            (true, None) => Ok(done),
        }
    }

    fn enter_path(&self, dialog: &FileDialog, path: &str) -> Result<Acted> {
        let FileDialog { window, tree, .. } = dialog;
        if tree.is_bare() {
            return self.type_path(dialog, path);
        }
        let field_in = |tree: &Arc<Tree>| {
            name_field(dialog, tree).map(|it| LiveElement::new(window, tree, it))
        };
        let mut field = field_in(tree);
        for _ in 0..SLASHES {
            if field.is_some() || !self.focus_files(dialog)? {
                break;
            }
            self.send_to(dialog, &Gesture::Type { text: "/".into() })?;
            field = self
                .waiter
                .read_back(|| Ok(field_in(&self.trees.engaged(window)?)), Option::is_some)?;
        }
        self.check_undisturbed(dialog)?;
        let field = field.ok_or_else(|| {
            let cause = format!("The dialog {} has no field for a path.", quote(&window.title));
            Error::new(ErrorKind::Failed, cause, "Read it, and click the file in its list.")
        })?;
        let id = field.node.id;
        self.text.set_text(&LiveElement { force: true, ..field }, path).or_else(|error| {
            self.check_undisturbed(dialog)?;
            // A dialog may complete a folder's path with a slash.
            let is_completed = self.sources.of(id).text(id)? == Some(format!("{path}/"));
            if is_completed { Ok(acted(Route::Accessibility)) } else { Err(error) }
        })
    }

    /// So that a slash goes to no field of the app's own. False if the focus stays in one.
    fn focus_files(&self, dialog: &FileDialog) -> Result<bool> {
        self.check_undisturbed(dialog)?;
        let window = &dialog.window;
        let tree = &self.trees.engaged(window)?;
        let files = dialog.shown(tree).filter(|node| is_listing(node)).last();
        let files = files.map(|files| LiveElement::new(window, tree, files));
        match (tree.focused().map(|node| node.role.takes_text()), files) {
            (Some(true), None) => return Ok(false),
            (Some(true), Some(files)) => drop(self.focus.focus(&files)?),
            (None, Some(files)) => drop(self.sender.perform(&files, &ElementOp::Focus)?),
            _ => {}
        }
        Ok(true)
    }

    /// With no tree. A dialog that shows its name field opens with the focus there.
    fn type_path(&self, dialog: &FileDialog, path: &str) -> Result<Acted> {
        let type_and_wait = |text: &str| {
            self.send_to(dialog, &Gesture::Type { text: text.into() })?;
            self.progress.sleep("the dialog to look the path up", LOOKUP)
        };
        for _ in 0..SLASHES {
            self.send_to(dialog, &named(NamedKey::Home))?;
            self.send_to(dialog, &key(&[Modifier::Shift], Key::Named(NamedKey::End)))?;
            type_and_wait("/")?;
        }
        type_and_wait(&path[1..])?;
        // That drops a completion, which would name another file.
        self.send_to(dialog, &named(NamedKey::Delete))
    }
}

#[cfg(test)]
mod tests {
    use glovebox_protocol::WindowId;

    use super::*;

    fn window(id: u64) -> Window {
        let (title, dialog, modal, owner, width, height) = Default::default();
        Window { id: WindowId(id), title, dialog, modal, owner, width, height }
    }

    #[test]
    fn a_dialog_that_opened_after_the_list_of_windows_is_no_rival_to_itself() {
        let (tree, parts) = Default::default();
        let dialog = FileDialog { window: window(2), tree, parts, known: vec![window(1)] };
        assert_eq!([1, 2, 3].map(|id| dialog.is_new(&window(id))), [false, false, true]);
    }
}
