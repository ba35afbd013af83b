//! Answering one request.

mod approval;
mod call;
mod get_app;
mod launch;
mod windows;

use std::collections::HashSet;
use std::time::SystemTime;

use glovebox_backend::Identity;
use glovebox_protocol::{AppCall, AppInfo, ErrorKind, Pid, Reply, Request, Result, WindowId};

pub use self::call::{Call, Session};
use crate::limits;
use crate::store::LogEntry;

impl Call<'_> {
    pub fn answer(&mut self, request: Request) -> Result<Reply> {
        self.stop().check()?;
        let backend = &self.service.backend;
        match request {
            Request::ListApps { installed } => self.list_apps(installed).map(Reply::Apps),
            Request::GetApp { name, open } => {
                let app = self.get_app(&name, open.as_deref())?;
                let info = info(&app.identity, Some(app.pid), backend.person().frontmost());
                self.session.apps.insert(app.pid, app);
                Ok(Reply::App(info))
            }
            Request::App { pid, window, call } => self.logged(pid, window, &call),
            Request::Checks => Ok(Reply::Checks(backend.checks())),
            Request::RequestPermission { name } => {
                backend.request_permission(&name).map(|()| Reply::Done)
            }
            Request::StopAll => {
                Ok(Reply::Count(self.service.scripts.stop_others(self.script) as u64))
            }
        }
    }

    fn list_apps(&self, installed: bool) -> Result<Vec<AppInfo>> {
        let backend = &self.service.backend;
        let front = backend.person().frontmost();
        let running = backend.apps().running()?;
        let mut ids: HashSet<_> = running.iter().map(|app| app.identity.id.clone()).collect();
        let others = if installed { backend.apps().installed()? } else { Vec::new() };
        let others = others.iter().filter(|app| ids.insert(app.id.clone()));
        let mut apps: Vec<_> =
            (running.iter().map(|app| info(&app.identity, Some(app.pid), front)))
                .chain(others.map(|app| info(app, None, front)))
                .collect();
        apps.sort_by_key(|app| (app.pid.is_none(), app.name.to_lowercase(), app.pid));
        Ok(apps)
    }

    fn logged(&mut self, pid: Pid, window: Option<WindowId>, call: &AppCall) -> Result<Reply> {
        let Some(entry) = LogEntry::of(call) else { return self.guarded(pid, window, call) };
        self.service.log.check()?;
        let started = SystemTime::now();
        let outcome = self.guarded(pid, window, call);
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
    fn guarded(&mut self, pid: Pid, window: Option<WindowId>, call: &AppCall) -> Result<Reply> {
        let app = self.alive(pid)?;
        limits::check(call)?;
        self.approve(&app.identity)?;
        match self.drive(&app, window, call) {
            Err(error) if error.kind != ErrorKind::Stopped => self.alive(pid).and(Err(error)),
            outcome => outcome,
        }
    }
}

fn info(app: &Identity, pid: Option<Pid>, front: Option<Pid>) -> AppInfo {
    AppInfo {
        name: app.name.clone(),
        id: app.id.clone(),
        pid,
        frontmost: pid.is_some() && pid == front,
    }
}
