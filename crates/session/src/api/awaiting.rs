//! A script's own waits: for a window to show something, to stop showing it, or to change.

use glovebox_protocol::{AppCall, ErrorKind, ReadMode, Result};
use glovebox_tree::{Query, TreeError, TreeErrorKind, Trees};
use serde_json::Value;

use super::desktop::WindowKey;
use super::errors::is_no_window;
use super::lookups::{describe_one, list};
use super::report::Report;
use super::request::AppAddress;
use super::targets::{WindowElement, begin_search, look_elsewhere};
use super::viewer::Viewer;
use super::waits::{Waited, after_waiting};

/// How many of an action's first changes are searched for its effect, before the app is let settle.
const EARLY_LOOKS: usize = 3;

/// Gives the first match, or null if the script should ask again.
pub fn wait_for(
    view: &mut Viewer,
    report: &mut Report,
    handle: AppAddress,
    query: &Query,
    ms: u64,
    give_up_after: Option<u64>,
) -> Result<Value> {
    view.announce(&format!("waitFor {query}"));
    let address = begin_search(view, handle, query)?;
    let first = Query { nth: Some(0), ..query.clone() };
    let search = |trees: &mut Trees<WindowKey>, window| match trees.find(window, query) {
        Err(fault) if fault.kind == TreeErrorKind::Ambiguous => trees.find(window, &first),
        found => found,
    };
    if let Some(element) = new_match(view, report, address, search) {
        report.awaited = Some(address.pid);
        return describe_one(view, element);
    }
    let waited = view.wait("a match", address, ms, search)?;
    match (waited, give_up_after) {
        (Waited::Found(element), _) => describe_one(view, element),
        (Waited::Missed(error), Some(total)) => {
            Err(look_elsewhere(view, address, query, after_waiting(error, total)))
        }
        (Waited::Missed(_), None) => Ok(Value::Null),
    }
}

/// A whole match that this call's actions have brought, as soon as it shows. One that was there
/// before them may be about to go.
fn new_match(
    view: &mut Viewer,
    report: &mut Report,
    address: AppAddress,
    search: impl Fn(&mut Trees<WindowKey>, WindowKey) -> Result<WindowElement, TreeError>,
) -> Option<WindowElement> {
    let active = view.desktop.app(address.pid).active_window().map(|it| it.id);
    let known = (address.pid, address.window.or(active)?);
    if report.outcome.actions == 0 || search(&mut view.desktop.trees, known).is_ok() {
        return None;
    }
    for _ in 0..EARLY_LOOKS {
        // The wait that follows tells what is wrong.
        let window = view.snapshot_in(ReadMode::FirstChange, address).ok()?.window;
        if let Ok(element) = search(&mut view.desktop.trees, (address.pid, window)) {
            return element.partial_match.is_none().then_some(element);
        }
    }
    None
}

/// Gives true, or null if the script should ask again.
pub fn wait_until_gone(
    view: &mut Viewer,
    handle: AppAddress,
    query: &Query,
    ms: u64,
    give_up_after: Option<u64>,
) -> Result<Value> {
    view.announce(&format!("waitFor {query} to go"));
    let address = begin_search(view, handle, query)?;
    let waited = view.wait("a match to go", address, ms, |trees, window| {
        match trees.find_all(window, query) {
            Ok(found) if !found.is_empty() => Err(TreeError {
                kind: TreeErrorKind::NotReady,
                cause: format!("{query} is still there."),
                hint: format!("It matches:{}", list(&found)),
            }),
            Err(fault) if fault.kind == TreeErrorKind::Invalid => Err(fault),
            _ => Ok(()),
        }
    });
    match (waited, give_up_after) {
        (Ok(Waited::Found(())), _) => Ok(true.into()),
        // It went with its window, or with its app.
        (Ok(Waited::Missed(error)) | Err(error), _)
            if is_no_window(&error) || error.kind == ErrorKind::AppGone =>
        {
            Ok(true.into())
        }
        (Ok(Waited::Missed(error)), Some(total)) => Err(after_waiting(error, total)),
        (Ok(Waited::Missed(_)), None) => Ok(Value::Null),
        (Err(error), _) => Err(error),
    }
}

pub fn wait_for_change(
    view: &mut Viewer,
    report: &mut Report,
    address: AppAddress,
    timeout_ms: u64,
) -> Result<bool> {
    let call = |timeout_ms| AppCall::WaitForChange { timeout_ms };
    let changed = view.desktop.app(address.pid).has_unseen_change
        || view.wait_in_helper(address, timeout_ms, call)?;
    if changed {
        report.mark_unread(view, address, None);
        // The next wait is for the next change. The change may be that the window closed.
        match view.snapshot(address) {
            Err(error) if !is_no_window(&error) && !view.is_busy(&error) => return Err(error),
            _ => {}
        }
    }
    Ok(changed)
}
