//! Dialogs that belong to another process of the app, such as a plug-in. They count as its windows.

use glovebox_backend::RunningApp;
use glovebox_protocol::{Action, AppCall, Error, ErrorKind, Reply, Result, WindowId, WindowInfo};

use super::call::Call;
use super::handles::Handle;
use super::windows::AppWithWindows;

impl Call<'_> {
    /// Sends the call to the process that has the window. A child's newest dialog is the active one.
    pub fn drive_group(
        &mut self,
        handle: Handle,
        app: &RunningApp,
        window: Option<WindowId>,
        call: &AppCall,
    ) -> Result<Reply> {
        let children = self.child_dialogs(app)?;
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
            && ids(&self.child_dialogs(app)?) != ids(&children)
        {
            // A dialog came or went while the app settled, so this read is of the wrong window.
            *seen.lock() = seen_before;
            return self.drive_group(handle, app, window, call);
        }
        let mut reply = match outcome {
            Err(_) if child.is_some_and(|child| !self.is_running(child)) => match call {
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
                *changed |= self.has_new_dialogs(handle, &self.child_dialogs(app)?);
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
    fn child_dialogs(&self, app: &RunningApp) -> Result<Vec<AppWithWindows>> {
        let mut children = Vec::new();
        for child in self.apps().children_with_windows(app.pid) {
            if self.is_allowed(&child.identity).is_ok() {
                let windows: Vec<WindowInfo> = self.windows(&child)?;
                let has_only_dialogs = !windows.is_empty() && windows.iter().all(|it| it.dialog);
                children.extend(has_only_dialogs.then_some((child, windows)));
            }
        }
        children.sort_by_key(|(child, _)| child.started);
        Ok(children)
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
