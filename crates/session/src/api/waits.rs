//! Waiting for a window to show something, to stop showing it, or to change.

use std::time::{Duration, Instant};

use glovebox_protocol::{AppCall, Error, ErrorKind, ReadMode, Result, Snapshot};
use glovebox_tree::{Query, TreeError, TreeErrorKind, Trees};
use serde_json::Value;

use super::desktop::{WindowKey, content};
use super::lookups::list;
use super::request::AppAddress;
use super::targets::WindowElement;
use super::{Host, header, is_no_window, tree_error};

/// Pixels change with no event, and so may a tree whose toolkit drops one.
const LOOK_AGAIN: Duration = Duration::from_millis(500);
/// Between looks at an app that has no window to send events, or doesn't answer.
const NO_ANSWER_PAUSE: Duration = Duration::from_millis(50);

/// How many of an action's first changes are searched for its effect, before the app is let settle.
const EARLY_LOOKS: usize = 3;

/// Says that an error came after waiting.
pub fn after_waiting(mut error: Error, ms: u64) -> Error {
    if ms > 0 {
        error.cause = format!("{} after {} s.", error.cause.trim_end_matches('.'), ms as f64 / 1e3);
    }
    error
}

/// How a wait ended, short of an error that waiting can't mend.
pub enum Waited<T> {
    Found(T),
    Missed(Error),
}

impl Host<'_> {
    /// Reads the window until `search` finds what it looks for, or `ms` have passed.
    pub(super) fn wait<T>(
        &mut self,
        address: AppAddress,
        ms: u64,
        search: impl Fn(&mut Trees<WindowKey>, WindowKey) -> Result<T, TreeError>,
    ) -> Result<Waited<T>> {
        let (started, limit) = (Instant::now(), Duration::from_millis(ms));
        loop {
            let miss = match self.snapshot(address) {
                Ok(read) => match search(&mut self.desktop.trees, (address.pid, read.window)) {
                    Ok(found) => return Ok(Waited::Found(found)),
                    Err(fault) if may_pass(&fault, &read) => located(fault, &read),
                    Err(fault) => return Err(located(fault, &read)),
                },
                Err(error) if address.window.is_none() && is_no_window(&error) => error,
                Err(error) if self.is_busy(&error) => error,
                Err(error) => return Err(error),
            };
            let Some(left) = limit.checked_sub(started.elapsed()) else {
                return Ok(Waited::Missed(miss));
            };
            let timeout_ms = left.min(LOOK_AGAIN).as_millis() as u64 + 1;
            match self.call(address, AppCall::WaitForChange { timeout_ms }) {
                Err(error) if is_no_window(&error) || self.is_busy(&error) => {
                    self.sleep(NO_ANSWER_PAUSE)?
                }
                waited => drop(waited?),
            }
        }
    }

    /// Gives the first match, or null if the script should ask again.
    pub(super) fn wait_for(
        &mut self,
        handle: AppAddress,
        query: &Query,
        ms: u64,
        give_up_after: Option<u64>,
    ) -> Result<Value> {
        self.progress(&format!("waitFor {query}"));
        let address = self.scope_of(handle, query)?;
        let first = Query { nth: Some(0), ..query.clone() };
        let search = |trees: &mut Trees<WindowKey>, window| match trees.find(window, query) {
            Err(fault) if fault.kind == TreeErrorKind::Ambiguous => trees.find(window, &first),
            found => found,
        };
        if let Some(element) = self.new_match(address, search) {
            self.awaited = Some(address.pid);
            return self.describe_one(element);
        }
        let waited = self.wait(address, ms, search)?;
        match (waited, give_up_after) {
            (Waited::Found(element), _) => self.describe_one(element),
            (Waited::Missed(error), Some(total)) => {
                Err(self.look_elsewhere(address, query, after_waiting(error, total)))
            }
            (Waited::Missed(_), None) => Ok(Value::Null),
        }
    }

    /// A whole match that this call's actions have brought, as soon as it shows. One that was there
    /// before them may be about to go.
    fn new_match(
        &mut self,
        address: AppAddress,
        search: impl Fn(&mut Trees<WindowKey>, WindowKey) -> Result<WindowElement, TreeError>,
    ) -> Option<WindowElement> {
        let active = self.desktop.app(address.pid).active_window().map(|it| it.id);
        let known = (address.pid, address.window.or(active)?);
        if self.outcome.actions == 0 || search(&mut self.desktop.trees, known).is_ok() {
            return None;
        }
        for _ in 0..EARLY_LOOKS {
            // The wait that follows tells what is wrong.
            let window = self.snapshot_in(ReadMode::FirstChange, address).ok()?.window;
            if let Ok(element) = search(&mut self.desktop.trees, (address.pid, window)) {
                return element.partial_match.is_none().then_some(element);
            }
        }
        None
    }

    /// Gives true, or null if the script should ask again.
    pub(super) fn wait_until_gone(
        &mut self,
        handle: AppAddress,
        query: &Query,
        ms: u64,
        give_up_after: Option<u64>,
    ) -> Result<Value> {
        self.progress(&format!("waitFor {query} to go"));
        let address = self.scope_of(handle, query)?;
        let waited = self.wait(address, ms, |trees, window| match trees.find_all(window, query) {
            Ok(found) if !found.is_empty() => Err(TreeError {
                kind: TreeErrorKind::NotReady,
                cause: format!("{query} is still there."),
                hint: format!("It matches:{}", list(&found)),
            }),
            Err(fault) if fault.kind == TreeErrorKind::Invalid => Err(fault),
            _ => Ok(()),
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

    pub(super) fn wait_for_change(&mut self, address: AppAddress, timeout_ms: u64) -> Result<bool> {
        let call = |timeout_ms| AppCall::WaitForChange { timeout_ms };
        let changed = self.desktop.app(address.pid).has_unseen_change
            || self.wait_in_helper(address, timeout_ms, call)?;
        if changed {
            self.mark_unread(address, None);
            // The next wait is for the next change. The change may be that the window closed.
            match self.snapshot(address) {
                Err(error) if !is_no_window(&error) && !self.is_busy(&error) => return Err(error),
                _ => {}
            }
        }
        Ok(changed)
    }

    /// Makes a call that waits up to `ms` and gives a flag. It is false if the app stays busy.
    pub(super) fn wait_in_helper(
        &mut self,
        address: AppAddress,
        ms: u64,
        call: fn(u64) -> AppCall,
    ) -> Result<bool> {
        let (started, mut left) = (Instant::now(), ms);
        loop {
            match content!(Flag, self.call(address, call(left))) {
                Err(error) if self.is_busy(&error) => self.sleep(NO_ANSWER_PAUSE)?,
                answer => return answer,
            }
            left = ms.saturating_sub(started.elapsed().as_millis() as u64);
            if left == 0 {
                return Ok(false);
            }
        }
    }

    /// The helper gives up on a silent app after some seconds, which ends no longer wait.
    fn is_busy(&self, error: &Error) -> bool {
        error.kind == ErrorKind::Timeout && self.cancellation.ended().is_none()
    }
}

/// Several matches in an app that is quiet will stay several.
fn may_pass(fault: &TreeError, snapshot: &Snapshot) -> bool {
    match fault.kind {
        TreeErrorKind::NotFound | TreeErrorKind::NotReady => true,
        TreeErrorKind::Ambiguous => !snapshot.settled,
        TreeErrorKind::Invalid | TreeErrorKind::Stale => false,
    }
}

/// Names the window that was searched, if the app has others or it has no tree.
fn located(fault: TreeError, snapshot: &Snapshot) -> Error {
    let is_missing = fault.kind == TreeErrorKind::NotFound;
    let mut error = tree_error(fault);
    let mut windows = snapshot.windows.iter().enumerate();
    let searched = windows.find(|(_, window)| window.id == snapshot.window);
    if let Some((number, window)) = searched.filter(|_| is_missing && snapshot.windows.len() > 1) {
        let cause = error.cause.trim_end_matches('.');
        error.cause = format!("{cause} in window {}.", header::window(number, window));
    }
    if is_missing && snapshot.no_tree.is_some() && !error.hint.contains('\n') {
        error.hint = "The window has no tree: use findText(text) or getScreenshot().".into();
    }
    error
}
