//! From what a script aims at to an element, waiting for it if it is a query.

use std::cell::OnceCell;
use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, ReadMode, Result};
use glovebox_tree::{Index, PartialMatch, Point, Query, TreeError, TreeErrorKind, Trees};

use super::desktop::WindowKey;
use super::errors::{invalid, is_no_window, tree_error};
use super::header;
use super::request::{AppAddress, ScriptTarget};
use super::viewer::Viewer;
use super::waits::{Waited, after_waiting};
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
    pub fn target(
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

pub fn element_of(
    view: &mut Viewer,
    at: AppAddress,
    target: &ScriptTarget,
    purpose: TargetUse,
) -> Result<WindowElement> {
    let (query, ms) = match target {
        ScriptTarget::Index(index) => return by_index(view, at, *index, purpose),
        ScriptTarget::Point(point) => return by_point(view, at, *point),
        ScriptTarget::Query { query, timeout } => {
            (query, timeout.unwrap_or(limits::TARGET_WAIT_MS))
        }
    };
    let address = begin_search(view, at, query)?;
    match wait_for_target(view, address, query, purpose, ms)? {
        Waited::Found(element) => Ok(element),
        Waited::Missed(error) => {
            Err(look_elsewhere(view, address, query, after_waiting(error, ms)))
        }
    }
}

/// "Delete all" is taken for "Delete" only once that has had time to appear.
fn wait_for_target(
    view: &mut Viewer,
    address: AppAddress,
    query: &Query,
    purpose: TargetUse,
    ms: u64,
) -> Result<Waited<WindowElement>> {
    let clock = view.cancellation.progress.clone();
    let (started, first_partial) = (clock.now(), OnceCell::new());
    view.wait("a target", address, ms, |trees, window| {
        let element = purpose.target(trees, window, query)?;
        let is_early = purpose != TargetUse::Look
            && element.partial_match == Some(PartialMatch::Pressable)
            && clock.since(*first_partial.get_or_init(|| clock.now())) < limits::EXACT_NAME_WAIT
            && clock.since(started) < Duration::from_millis(ms);
        if is_early {
            let cause = format!("{query} is only a part of {}.", element.label);
            let hint = "Give its whole name.".to_owned();
            return Err(TreeError { kind: TreeErrorKind::NotFound, cause, hint });
        }
        Ok(element)
    })
}

/// Points to another window of the app, if what the active one lacks is there.
pub fn look_elsewhere(view: &mut Viewer, at: AppAddress, query: &Query, mut miss: Error) -> Error {
    let windows = view.desktop.app(at.pid).windows.clone();
    let is_blocked = windows.iter().any(|window| window.modal);
    if miss.kind != ErrorKind::NotFound || at.window.is_some() {
        return miss;
    }
    let others = windows.iter().enumerate().filter(|(_, window)| !window.active);
    for (number, window) in others.take(OTHER_WINDOWS) {
        let key = (at.pid, window.id);
        if view.snapshot(key.into()).is_ok()
            && let Ok([element, ..]) = view.desktop.trees.find_all(key, query).as_deref()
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

/// The one whole match in the app's other windows, of a query that has none in the active one.
pub fn only_elsewhere(view: &mut Viewer, at: AppAddress, target: &ScriptTarget) -> Option<Index> {
    let ScriptTarget::Query { query, .. } = target else { return None };
    if at.window.is_some() || query.container().is_some() {
        return None;
    }
    if view.windows(at).ok()?.len() < 2 {
        return None;
    }
    view.sought = Some(query.texts());
    let active = view.snapshot(at).ok()?;
    if !view.desktop.trees.find_all((at.pid, active.window), query).ok()?.is_empty() {
        return None;
    }
    let mut found = Vec::new();
    for window in active.windows.iter().filter(|it| it.id != active.window) {
        let key = (at.pid, window.id);
        view.snapshot(key.into()).ok()?;
        found.extend(view.desktop.trees.target(key, query).ok());
    }
    let [only] = &found[..] else { return None };
    only.partial_match.is_none().then_some(only.index)
}

/// Gives the window to search, which for a query within an element is that element's. The reads that
/// follow have what it may match.
pub fn begin_search(view: &mut Viewer, handle: AppAddress, query: &Query) -> Result<AppAddress> {
    view.sought = Some(query.texts());
    match query.container() {
        Some(index) => Ok(window_of_index(view, handle, index)?.into()),
        None => Ok(handle),
    }
}

/// The window that an index belongs to, which must be one of the handle's app.
pub fn window_of_index(view: &mut Viewer, handle: AppAddress, index: Index) -> Result<WindowKey> {
    let Some(home) = view.desktop.trees.window_of(index) else {
        return view.desktop.trees.resolve(index).map(|it| it.window).map_err(tree_error);
    };
    if home.0 == handle.pid {
        return Ok(home);
    }
    let element = view.desktop.trees.resolve(index).map_err(tree_error)?;
    let owner = view.desktop.app(home.0).name.clone();
    let asked = &view.desktop.app(handle.pid).name;
    Err(invalid(
        format!("{} belongs to {owner} (pid {}), not to {asked}.", element.label, home.0.0),
        "Use that app's handle.",
    ))
}

/// An action mostly needs no read first, since the helper checks its element against the live app.
fn by_index(
    view: &mut Viewer,
    handle: AppAddress,
    index: Index,
    purpose: TargetUse,
) -> Result<WindowElement> {
    let home = window_of_index(view, handle, index)?;
    if let Ok(element) = view.desktop.trees.resolve(index)
        && purpose != TargetUse::Look
        && !element.is_in_inferred_item
    {
        return Ok(element);
    }
    let mode = if purpose == TargetUse::Look { ReadMode::Settled } else { ReadMode::ForTarget };
    view.snapshot_in(mode, home.into())
        .map_err(|error| explain(view, handle, Some(index), error))?;
    view.desktop.trees.resolve(index).map_err(tree_error)
}

/// The helper only knows that something is gone. A read tells what it was, and its successor.
pub fn explain(view: &mut Viewer, handle: AppAddress, index: Option<Index>, error: Error) -> Error {
    let Some(index) = index.filter(|_| is_no_window(&error)) else { return error };
    let home = view.desktop.trees.window_of(index).map(AppAddress::from);
    if home.is_none_or(|home| view.snapshot(home).is_err()) {
        let _ = view.snapshot(AppAddress { window: None, ..handle });
    }
    match view.desktop.trees.resolve(index) {
        Err(fault) if fault.kind == TreeErrorKind::Stale => tree_error(fault),
        _ => error,
    }
}

/// The smallest element under the point.
fn by_point(view: &mut Viewer, address: AppAddress, point: Point) -> Result<WindowElement> {
    let window = view.read_window(address)?;
    let nodes = view.desktop.trees.nodes_on_screen(window);
    let frames = view.frames(window, nodes.clone())?;
    let under = nodes.into_iter().rev().filter_map(|node| {
        let frame = frames.get(&node).filter(|frame| frame.contains(point))?;
        Some((i64::from(frame.width) * i64::from(frame.height), node))
    });
    let smallest = under.min_by_key(|(area, _)| *area);
    smallest.and_then(|(_, node)| view.desktop.trees.element_of(window, node)).ok_or_else(|| {
        let cause = format!("The tree has no element at [{}, {}].", point.x, point.y);
        Error::new(ErrorKind::NotFound, cause, "Click the point, then use typeText or pressKey.")
    })
}
