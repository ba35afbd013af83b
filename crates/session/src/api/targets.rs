//! From what a script aims at to an element, waiting for it if it is a query.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use glovebox_protocol::{Error, ErrorKind, ReadMode, Result};
use glovebox_tree::{Index, PartialMatch, Point, Query, TreeError, TreeErrorKind, Trees};

use super::desktop::WindowKey;
use super::request::{AppAddress, ScriptTarget};
use super::waits::{Waited, after_waiting};
use super::{Host, header, invalid, is_no_window, tree_error};
use crate::limits;

pub type WindowElement = glovebox_tree::Element<WindowKey>;

/// How many windows are searched for what a query missed.
const OTHER_WINDOWS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum TargetUse {
    Look,
    Act,
    /// To enter something in it.
    Fill,
}

impl TargetUse {
    fn target(
        self,
        trees: &mut Trees<WindowKey>,
        window: WindowKey,
        query: &Query,
    ) -> Result<WindowElement, TreeError> {
        match self {
            TargetUse::Look => trees.find(window, query),
            TargetUse::Act => trees.target(window, query),
            TargetUse::Fill => trees.field(window, query),
        }
    }
}

impl Host<'_> {
    pub(super) fn element(
        &mut self,
        at: AppAddress,
        target: &ScriptTarget,
        purpose: TargetUse,
    ) -> Result<WindowElement> {
        let (query, ms) = match target {
            ScriptTarget::Index(index) => return self.by_index(at, *index, purpose),
            ScriptTarget::Point(point) => return self.by_point(at, *point),
            ScriptTarget::Query { query, timeout } => {
                (query, timeout.unwrap_or(limits::TARGET_WAIT_MS))
            }
        };
        let address = self.scope_of(at, query)?;
        let waited = match purpose {
            TargetUse::Look => self.wait(address, ms, |trees, window| trees.find(window, query))?,
            _ => self.wait_for_target(address, query, purpose, ms)?,
        };
        match waited {
            Waited::Found(element) => Ok(element),
            Waited::Missed(error) => {
                Err(self.look_elsewhere(address, query, after_waiting(error, ms)))
            }
        }
    }

    /// "Delete all" is taken for "Delete" only once that has had time to appear, and never unsaid.
    fn wait_for_target(
        &mut self,
        address: AppAddress,
        query: &Query,
        purpose: TargetUse,
        ms: u64,
    ) -> Result<Waited<WindowElement>> {
        if let Some(element) = self.named_target(address, query, purpose) {
            return Ok(Waited::Found(element));
        }
        let (started, first_partial) = (Instant::now(), OnceCell::new());
        let waited = self.wait(address, ms, |trees, window| {
            let element = purpose.target(trees, window, query)?;
            let is_early = element.partial_match == Some(PartialMatch::Pressable)
                && first_partial.get_or_init(Instant::now).elapsed() < limits::EXACT_NAME_WAIT
                && started.elapsed() < Duration::from_millis(ms);
            if is_early {
                let cause = format!("{query} is only a part of {}.", element.label);
                let hint = "Give its whole name.".to_owned();
                return Err(TreeError { kind: TreeErrorKind::NotFound, cause, hint });
            }
            Ok(element)
        })?;
        if let (Waited::Found(element), Some(name)) = (&waited, &query.name)
            && element.partial_match.is_some()
        {
            self.note_once(format!(
                "Nothing is named just {name}, so this took {}.",
                element.label
            ));
        }
        Ok(waited)
    }

    /// Between a script's actions, a target that is named whole needn't wait for the app to settle.
    /// The last action's own target must: a wizard's next page may have one of the same name.
    fn named_target(
        &mut self,
        address: AppAddress,
        query: &Query,
        purpose: TargetUse,
    ) -> Option<WindowElement> {
        if self.last_targets.is_empty()
            || query.nth.is_some()
            || (query.name.is_none() && query.id.is_none())
        {
            return None;
        }
        // The wait that follows tells what is wrong.
        let window = self.snapshot_in(ReadMode::ForTarget, address).ok()?.window;
        let element = purpose.target(&mut self.desktop.trees, (address.pid, window), query).ok()?;
        (element.partial_match.is_none() && !self.last_targets.contains(&element.index))
            .then_some(element)
    }

    /// Points to another window of the app, if what the active one lacks is there.
    pub(super) fn look_elsewhere(
        &mut self,
        at: AppAddress,
        query: &Query,
        mut miss: Error,
    ) -> Error {
        let windows = self.desktop.app(at.pid).windows.clone();
        let is_blocked = windows.iter().any(|window| window.modal);
        if miss.kind != ErrorKind::NotFound || at.window.is_some() {
            return miss;
        }
        let others = windows.iter().enumerate().filter(|(_, window)| !window.active);
        for (number, window) in others.take(OTHER_WINDOWS) {
            let key = (at.pid, window.id);
            if self.snapshot(key.into()).is_ok()
                && let Ok([element, ..]) = self.desktop.trees.find_all(key, query).as_deref()
            {
                let step = match is_blocked && !window.modal {
                    true => "close the dialog first".to_owned(),
                    false => format!("use its index, or app.window({number})"),
                };
                let place = header::window(number, window);
                miss.hint = format!("{} is in window {place}: {step}.", element.label);
                break;
            }
        }
        miss
    }

    /// A query within an element searches that element's window.
    pub(super) fn scope_of(&mut self, handle: AppAddress, query: &Query) -> Result<AppAddress> {
        match query.container() {
            Some(index) => Ok(self.window_of_index(handle, index)?.into()),
            None => Ok(handle),
        }
    }

    /// The window that an index belongs to, which must be one of the handle's app.
    pub(super) fn window_of_index(
        &mut self,
        handle: AppAddress,
        index: Index,
    ) -> Result<WindowKey> {
        let Some(home) = self.desktop.trees.window_of(index) else {
            return self.desktop.trees.resolve(index).map(|it| it.window).map_err(tree_error);
        };
        if home.0 == handle.pid {
            return Ok(home);
        }
        let element = self.desktop.trees.resolve(index).map_err(tree_error)?;
        let owner = self.desktop.app(home.0).name.clone();
        let asked = &self.desktop.app(handle.pid).name;
        Err(invalid(
            format!("{} belongs to {owner} (pid {}), not to {asked}.", element.label, home.0.0),
            "Use that app's handle.",
        ))
    }

    /// An action mostly needs no read first, since the helper checks its element against the live app.
    fn by_index(
        &mut self,
        handle: AppAddress,
        index: Index,
        purpose: TargetUse,
    ) -> Result<WindowElement> {
        let home = self.window_of_index(handle, index)?;
        if let Ok(element) = self.desktop.trees.resolve(index)
            && purpose != TargetUse::Look
            && !element.is_in_inferred_item
        {
            return Ok(element);
        }
        self.snapshot(home.into()).map_err(|error| self.explain(handle, Some(index), error))?;
        self.desktop.trees.resolve(index).map_err(tree_error)
    }

    /// The helper only knows that something is gone. A read tells what it was, and its successor.
    pub(super) fn explain(
        &mut self,
        handle: AppAddress,
        index: Option<Index>,
        error: Error,
    ) -> Error {
        let Some(index) = index.filter(|_| is_no_window(&error)) else { return error };
        let home = self.desktop.trees.window_of(index).map(AppAddress::from);
        if home.is_none_or(|home| self.snapshot(home).is_err()) {
            let _ = self.snapshot(AppAddress { window: None, ..handle });
        }
        match self.desktop.trees.resolve(index) {
            Err(fault) if fault.kind == TreeErrorKind::Stale => tree_error(fault),
            _ => error,
        }
    }

    /// The smallest element under the point.
    fn by_point(&mut self, address: AppAddress, point: Point) -> Result<WindowElement> {
        let window = (address.pid, self.snapshot(address)?.window);
        let nodes = self.desktop.trees.nodes_on_screen(window);
        let frames = self.frames(window, nodes.clone())?;
        let under = nodes.into_iter().rev().filter_map(|node| {
            let frame = frames.get(&node).filter(|frame| frame.contains(point))?;
            Some((i64::from(frame.width) * i64::from(frame.height), node))
        });
        let smallest = under.min_by_key(|(area, _)| *area);
        smallest.and_then(|(_, node)| self.desktop.trees.element_of(window, node)).ok_or_else(
            || {
                let cause = format!("The tree has no element at [{}, {}].", point.x, point.y);
                Error::new(
                    ErrorKind::NotFound,
                    cause,
                    "Click the point, then use typeText or pressKey.",
                )
            },
        )
    }
}
