//! Dialogs that another process shows for the app, such as a plug-in or the desktop's file chooser.
//! They count as its windows.

use std::time::{Duration, Instant};

use glovebox_backend::{HostedDialog, RunningApp, WindowFilter};
use glovebox_protocol::{Action, AppCall, Error, ErrorKind, Reply, Result, WindowId, WindowInfo};

use super::approval::is_desktop_portal;
use super::call::Call;
use super::handles::Handle;
use super::windows::{AppWithWindows, POLL};

/// How long after an app's request its dialog is waited for.
const HOSTED_DIALOG_OPENS: Duration = Duration::from_secs(5);

impl Call<'_> {
    pub fn drive_group(
        &mut self,
        handle: Handle,
        app: &RunningApp,
        window: Option<WindowId>,
        call: &AppCall,
    ) -> Result<Reply> {
        if matches!(call, AppCall::Act(_) | AppCall::Menu { .. }) {
            self.apps().note_action(app.pid);
        }
        let AppCall::Act(Action::ChooseFile { timeout_ms, .. }) = call else {
            return self.drive_owner(handle, app, window, call);
        };
        // The dialog that it waits for may come from any of the processes.
        let (started, timeout) = (Instant::now(), Duration::from_millis(*timeout_ms));
        loop {
            match self.drive_owner(handle, app, window, call) {
                Err(error) if error.kind == ErrorKind::NotFound && started.elapsed() < timeout => {
                    self.stop().sleep(4 * POLL)?;
                }
                outcome => return outcome,
            }
        }
    }

    /// Sends the call to the process that has the window. A child's newest dialog is the active one.
    fn drive_owner(
        &mut self,
        handle: Handle,
        app: &RunningApp,
        window: Option<WindowId>,
        call: &AppCall,
    ) -> Result<Reply> {
        let children = self.child_dialogs(handle, app)?;
        if matches!(call, AppCall::WaitForChange { .. }) && self.has_new_dialogs(handle, &children)
        {
            return Ok(Reply::Flag(true));
        }
        let has_window = |(_, dialogs): &&AppWithWindows| match window {
            Some(window) => dialogs.iter().any(|dialog| dialog.id == window),
            None => *call != AppCall::Act(Action::Quit),
        };
        let child = children.iter().rfind(has_window).map(|(child, _)| child);
        let target = child.unwrap_or(app);
        let (_, seen) = self.attached(handle, target)?;
        let follows_active = window.is_none() && matches!(call, AppCall::Read { .. });
        let seen_before = follows_active.then(|| seen.lock().clone());
        let outcome = self.drive(handle, target, window, call);

        if let Some(seen_before) = seen_before
            && ids(&self.child_dialogs(handle, app)?) != ids(&children)
        {
            // A dialog came or went while the app settled, so this read is of the wrong window.
            *seen.lock() = seen_before;
            return self.drive_owner(handle, app, window, call);
        }
        // A host outlasts its dialog.
        let has_gone = |child: &RunningApp, error: &Error| {
            let is_listed = |now: Vec<AppWithWindows>| now.iter().any(|(it, _)| it == child);
            !self.is_running(child)
                || (error.kind == ErrorKind::NotFound
                    && !self.child_dialogs(handle, app).is_ok_and(is_listed))
        };
        let mut reply = match outcome {
            Err(error) if child.is_some_and(|child| has_gone(child, &error)) => match call {
                AppCall::WaitForChange { .. } | AppCall::Settle { .. } => Reply::Flag(true),
                _ => return Err(closed()),
            },
            outcome => outcome?,
        };
        let windows = match &mut reply {
            Reply::Snapshot(snapshot) => {
                self.session.child_dialogs.insert(handle.0, ids(&children));
                &mut snapshot.windows
            }
            Reply::Windows(windows) => windows,
            Reply::Flag(changed) if matches!(call, AppCall::WaitForChange { .. }) => {
                *changed |= self.has_new_dialogs(handle, &self.child_dialogs(handle, app)?);
                return Ok(reply);
            }
            _ => return Ok(reply),
        };
        if child.is_some() {
            *windows = self.windows_of(handle, app)?;
        }
        for (_, dialogs) in children {
            windows.iter_mut().for_each(|window| window.active = false);
            windows.extend(dialogs);
        }
        Ok(reply)
    }

    /// Oldest first. A process with a main window is an app of its own, and needs its own approval.
    fn child_dialogs(&self, handle: Handle, app: &RunningApp) -> Result<Vec<AppWithWindows>> {
        let mut children = Vec::new();
        for child in self.apps().children_with_windows(app.pid) {
            if self.is_allowed(&child.identity).is_ok() {
                let windows: Vec<WindowInfo> = self.windows(&child)?;
                let has_only_dialogs = !windows.is_empty() && windows.iter().all(|it| it.dialog);
                children.extend(has_only_dialogs.then_some((child, windows)));
            }
        }
        children.sort_by_key(|(child, _)| child.started);
        children.extend(self.hosted_dialogs(handle, app)?);
        Ok(children)
    }

    /// From here on, the handle has just these of the host's windows.
    fn hosted_dialogs(&self, handle: Handle, app: &RunningApp) -> Result<Option<AppWithWindows>> {
        let may_host = |HostedDialog { host, .. }: &HostedDialog| {
            host.pid != app.pid
                && (is_desktop_portal(&host.identity) || self.is_allowed(&host.identity).is_ok())
        };
        loop {
            let mut dialogs = self.apps().hosted_dialogs(app.pid);
            dialogs.retain(may_host);
            let Some(newest) = dialogs.iter().max_by_key(|it| it.requested) else {
                return Ok(None);
            };
            let titles = dialogs.iter().filter(|it| it.host == newest.host).map(|it| &it.title);
            let (_, seen) = self.attached(handle, &newest.host)?;
            seen.lock().set_filter(WindowFilter::Hosted(titles.cloned().collect()));
            let windows = self.windows_of(handle, &newest.host)?;
            if !windows.is_empty() || newest.requested.elapsed() > HOSTED_DIALOG_OPENS {
                return Ok((!windows.is_empty()).then(|| (newest.host.clone(), windows)));
            }
            self.stop().sleep(POLL)?;
        }
    }

    fn has_new_dialogs(&self, handle: Handle, children: &[AppWithWindows]) -> bool {
        self.session.child_dialogs.get(&handle.0).is_some_and(|read| *read != ids(children))
    }
}

fn ids(children: &[AppWithWindows]) -> Vec<WindowId> {
    children.iter().flat_map(|(_, dialogs)| dialogs).map(|dialog| dialog.id).collect()
}

fn closed() -> Error {
    Error::new(ErrorKind::Stale, "That dialog has closed.", "app.windows() lists the open ones.")
}
