//! One request, with the session that made it.

use std::collections::HashMap;
use std::time::SystemTime;

use glovebox_backend::{Answer, Apps, Caller, RunningApp, Stop};
use glovebox_protocol::{Action, AppCall, Error, ErrorKind, Pid, Reply, Result, WindowId};

use crate::state::{ConnectionId, Script, Service};
use crate::store::{Config, Foreground, LogEntry};

/// What lasts as long as one connection.
pub struct Session {
    pub id: ConnectionId,
    pub name: String,
    /// What the person said in the dialog, by lower-case app id.
    pub answers: HashMap<String, Answer>,
    /// The process that each pid meant when this session was given it.
    pub apps: HashMap<Pid, RunningApp>,
}

impl Session {
    pub fn new(id: ConnectionId, name: String) -> Session {
        Session { id, name, answers: HashMap::new(), apps: HashMap::new() }
    }
}

pub struct Call<'a> {
    pub service: &'a Service,
    pub session: &'a mut Session,
    pub script: &'a Script,
}

impl<'a> Call<'a> {
    pub fn stop(&self) -> &'a Stop {
        &self.script.stop
    }

    pub fn log(&self, started: SystemTime, entry: LogEntry) {
        self.service.log.write(&self.session.name, started, entry);
    }

    pub fn apps(&self) -> &'a dyn Apps {
        self.service.backend.apps()
    }

    pub fn alive(&mut self, pid: Pid) -> Result<RunningApp> {
        let known = self.session.apps.get(&pid);
        let same = |app: &RunningApp| known.is_none_or(|known| known.started == app.started);
        let Some(app) = self.service.backend.apps().process(pid).filter(same) else {
            let (name, hint) = match known.map(|app| &app.identity) {
                Some(app) => (format!("{:?}", app.name), format!("gb.getApp({:?})", app.id)),
                None => ("The app".into(), "gb.getApp(name)".into()),
            };
            let cause = format!("{name} (pid {}) has quit or crashed.", pid.0);
            return Err(Error::new(ErrorKind::AppGone, cause, format!("{hint} starts it again.")));
        };
        self.session.apps.insert(pid, app.clone());
        Ok(app)
    }

    /// Only for an app that the policy has passed.
    pub fn drive(
        &self,
        app: &RunningApp,
        window: Option<WindowId>,
        call: &AppCall,
    ) -> Result<Reply> {
        let service = self.service;
        let foreground = Config::load(&service.home)?.foreground;
        let before_foreground = |reason: &str| {
            if foreground == Foreground::Never {
                let name = &app.identity.name;
                return Err(Error::new(
                    ErrorKind::Denied,
                    format!(
                        "{name:?} would have to come to the front: {}.",
                        reason.trim_end_matches('.')
                    ),
                    r#"config.toml has foreground = "never", so find another way or ask the person."#,
                ));
            }
            self.script.set_in_front(app.pid, true);
            Ok(())
        };
        match call {
            AppCall::Act(Action::Activate) => before_foreground("activate() asks for that")?,
            AppCall::Act(Action::Quit) => self.script.set_in_front(app.pid, false),
            _ => {}
        }
        let (driver, seen) = service.attached.get(&service.backend, app, self.session.id)?;
        let seen = &mut seen.lock();
        self.stop().check()?;
        let before_foreground = &before_foreground;
        driver.call(window, call, &mut Caller { stop: self.stop(), seen, before_foreground })
    }
}
