//! Answering one request.

mod approval;
mod call;
mod child_dialogs;
mod drive;
mod ending;
mod get_app;
mod handles;
mod launch;
mod named_commands;
mod process_calls;
mod quit_requests;
mod windows;

use std::collections::HashSet;
use std::time::SystemTime;

use glovebox_protocol::{AppCall, AppInfo, ErrorKind, Reply, Request, Result, WindowId};

pub use self::call::{Call, Session};
use self::handles::Handle;
use crate::limits;
use crate::quitting::Manner;
use crate::store::LogEntry;

/// Of how many actions the time is kept, to tell what they copied from what the person did.
const ACTIONS_REMEMBERED: usize = 1_000;

impl Call<'_> {
    pub fn answer(&mut self, request: Request) -> Result<Reply> {
        self.stop().check()?;
        let backend = &self.service.backend;
        match request {
            Request::ListApps { installed } => self.list_apps(installed).map(Reply::Apps),
            Request::GetApp { name, open } => {
                let (handle, app) = self.get_app(&name, open.as_deref())?;
                self.hand_out(handle, app).map(Reply::App)
            }
            Request::App { pid, window, call } => self.logged(Handle(pid), window, &call),
            Request::Process { pid, call } => self.process_call(Handle(pid), &call),
            Request::Clipboard { pid } => {
                let app = self.alive(Handle(pid).pid())?;
                self.approve(&app.identity)?;
                self.clipboard(Handle(pid), &app)
            }
            Request::Register(registration) => self.register(registration).map(Reply::Text),
            Request::Checks => Ok(Reply::Checks(backend.checks())),
            Request::RequestPermission { name } => {
                backend.request_permission(&name).map(|()| Reply::Done)
            }
            Request::QuitApps { is_order } => self
                .quit_apps(if is_order { Manner::Order } else { Manner::Request })
                .map(Reply::Apps),
            Request::StopAll => {
                Ok(Reply::Count(self.service.scripts.stop_others(self.script) as u64))
            }
        }
    }

    fn list_apps(&self, installed: bool) -> Result<Vec<AppInfo>> {
        let backend = &self.service.backend;
        let front = self.frontmost();
        let running = backend.apps().running()?;
        let mut ids: HashSet<_> = running.iter().map(|app| app.identity.id.clone()).collect();
        let others = if installed { backend.apps().installed()? } else { Vec::new() };
        let others = others.iter().filter(|app| ids.insert(app.id.clone()));
        let mut apps: Vec<_> =
            (running.iter().map(|app| self.describe(&app.identity, Some(app), front)))
                .chain(others.map(|app| self.describe(app, None, front)))
                .collect();
        apps.sort_by_key(|app| (app.pid.is_none(), app.name.to_lowercase(), app.pid));
        Ok(apps)
    }

    fn logged(
        &mut self,
        handle: Handle,
        window: Option<WindowId>,
        call: &AppCall,
    ) -> Result<Reply> {
        let Some(entry) = LogEntry::of(call) else { return self.guarded(handle, window, call) };
        self.service.log.check()?;
        let started = SystemTime::now();
        let outcome = self.guarded(handle, window, call);
        let pid = handle.pid();
        self.session.actions.push_front((pid, started..SystemTime::now()));
        self.session.actions.truncate(ACTIONS_REMEMBERED);
        let app = self.session.apps.get(&pid).map(|app| app.identity.id.clone());
        let entry = LogEntry { app: app.unwrap_or_default(), pid: Some(pid), ..entry };
        match &outcome {
            Ok(Reply::Acted(acted)) => self.log(started, entry.done(acted)),
            Ok(_) => {}
            Err(error) => self.log(started, entry.failed(error)),
        }
        outcome
    }

    /// The policy is asked anew for each call, so that a `deny` takes effect at once.
    fn guarded(
        &mut self,
        handle: Handle,
        window: Option<WindowId>,
        call: &AppCall,
    ) -> Result<Reply> {
        let pid = handle.pid();
        let app = self.alive(pid)?;
        limits::check(call)?;
        self.approve(&app.identity)?;
        match self.drive_group(handle, &app, window, call) {
            Err(error) if error.kind != ErrorKind::Stopped => self.alive(pid).and(Err(error)),
            outcome => outcome,
        }
    }
}
