//! What keeps the pointer from an element, and what to do about it.

use std::sync::Arc;

use glovebox_protocol::{Action, ElementRef, Error, ErrorKind, Target};
use glovebox_tree::Node;

use crate::live::{LiveElement, describe};

const FORCE: &str = " {force: true} skips this check.";

pub enum Obstacle {
    OutOfView,
    OpenMenu,
    Cover(Arc<Node>),
    /// Another child window of the same frame is, or may be, in front of its own.
    Window(Arc<Node>),
    /// The pointer would reach only what holds the element.
    Unreached,
}

impl Obstacle {
    pub fn error(&self, live: &LiveElement) -> Error {
        let (clause, hint) = match self {
            Obstacle::OutOfView => (
                "can't be brought into view".into(),
                "Scroll to it, or open or enlarge what holds it.".into(),
            ),
            Obstacle::OpenMenu => {
                ("is behind an open menu".into(), r#"pressKey("Escape") closes it."#.into())
            }
            Obstacle::Cover(cover) => (
                format!("is covered by {}", describe(cover)),
                format!("Close or scroll away what covers it.{FORCE}"),
            ),
            Obstacle::Window(window) => (
                format!("lies where {} does", describe(window)),
                "Click a free part of its own window first, or move the other away.".into(),
            ),
            Obstacle::Unreached => (
                "is covered by something that the tree doesn't show, or ignores the pointer".into(),
                format!("getScreenshot() shows what is there.{FORCE}"),
            ),
        };
        live.error(ErrorKind::NotReady, &clause, &hint)
    }
}

/// `force` is advised only for the action's own target, and only if that can still be given it.
pub fn with_working_advice(action: &Action, mut error: Error) -> Error {
    fn element(target: &Target) -> Option<&ElementRef> {
        if let Target::Element(element) = target { Some(element) } else { None }
    }
    let targets = match action {
        Action::Click { target, .. } | Action::Hover { target } | Action::Scroll { target, .. } => {
            Vec::from_iter(element(target))
        }
        Action::Drag { path } => path.iter().filter_map(element).collect(),
        Action::SetValue { element, .. }
        | Action::SetTable { element, .. }
        | Action::SelectText { element, .. }
        | Action::PerformSecondaryAction { element, .. } => vec![element],
        _ => Vec::new(),
    };
    if !targets.iter().any(|it| !it.force && error.cause.starts_with(&it.label)) {
        error.hint = error.hint.replace(FORCE, "");
    }
    error
}
