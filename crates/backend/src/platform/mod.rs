//! What a platform supplies. Every call to an app has a deadline, and fails with `Timeout` past it.

mod apps;
mod command;
mod elements;
mod output_line;
mod person;
mod stop;
mod toolkit;
mod windows;

use std::sync::Arc;

pub use apps::*;
pub use command::{command_of, find_program};
pub use elements::{
    CellContent, Change, ChangeSink, ElementOp, Elements, NodeIds, NumberValue, TextRun, TextStyle,
};
use glovebox_protocol::{Check, Pid, Result};
use glovebox_tree::{NodeId, Rect};
pub use output_line::{LineKind, OutputLine};
pub use person::{Answer, Person, PersonEvent};
pub use stop::Stop;
pub use toolkit::{CellKeys, HitTest, Reporting, Routes, ToolkitTraits};
pub use windows::{Copied, Delivery, Gesture, Image, Reach, Window, Windows};

use crate::tree::Tree;

/// One desktop.
pub trait Backend: Send + Sync {
    fn apps(&self) -> &dyn Apps;

    fn person(&self) -> &dyn Person;

    /// Starts following an app. Its changes go to `changes`, from any thread, until it is dropped.
    fn attach(&self, pid: Pid, changes: ChangeSink) -> Result<Box<dyn App>>;

    /// Local OCR: single words in reading order.
    fn recognize(&self, image: &Image) -> Result<Vec<Word>>;

    fn checks(&self) -> Vec<Check>;

    /// Shows the system's prompt for the permission that a check names.
    fn request_permission(&self, name: &str) -> Result<()>;

    /// Undoes all that was set up on the desktop. The helper exits next.
    fn release(&self);
}

/// One running app: its accessibility tree, and its windows with their input and pixels.
pub trait App: Send + Sync {
    fn elements(&self) -> &dyn Elements;
    fn windows(&self) -> &dyn Windows;

    /// `None` unless facts of its toolkit show the window to be an Open or Save dialog. Otherwise
    /// the parts of its tree in which to look for the field that takes a path.
    fn file_dialog_parts(&self, window: &Window, tree: &Tree) -> Result<Option<Vec<NodeId>>>;
}

pub type SharedBackend = Arc<dyn Backend>;

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub frame: Rect,
}
