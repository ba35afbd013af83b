//! The calls that need the helper to have started the app: its output, restarting and killing it.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, SystemTime};

use glovebox_backend::{LaunchSpec, LineKind, OutputLine, RunningApp};
use glovebox_protocol::{Error, ErrorKind, News, Pid, ProcessCall, Reply, Result};

use super::call::Call;
use super::handles::Handle;
use crate::report;
use crate::state::Launch;
use crate::store::LogEntry;

/// An app that is crashing loses its windows a moment before it has an exit status.
const EXIT_TIME: Duration = Duration::from_millis(500);

impl Call<'_> {
    pub fn process_call(&mut self, handle: Handle, call: &ProcessCall) -> Result<Reply> {
        let (app, launch) = self.launched(handle.pid())?;
        self.approve(&app.identity)?;
        match *call {
            ProcessCall::News { may_be_exiting } => {
                self.news(&app, &launch, may_be_exiting).map(Reply::News)
            }
            ProcessCall::Logs { .. } if !launch.group.keeps_output() => Err(Error::new(
                ErrorKind::Invalid,
                format!(
                    "The system started {:?}, so its output didn't come here.",
                    app.identity.name
                ),
                "Quit it, and start its executable with `glovebox launch -- COMMAND`.",
            )),
            ProcessCall::Logs { errors } => Ok(Reply::Text(self.logs(&app, &launch, errors))),
            ProcessCall::Kill => self.kill(&app, &launch).map(|()| Reply::Done),
            ProcessCall::Restart => {
                let new = match &launch.spec {
                    LaunchSpec::App { app: installed, open } => {
                        self.kill(&app, &launch)?;
                        self.get_installed(installed, open.as_deref())?
                    }
                    LaunchSpec::Command { .. } => {
                        self.get_named(launch.name.as_deref().unwrap_or_default(), true)?
                    }
                };
                Ok(Reply::App(self.hand_out(handle.moved_to(new.pid), new)?))
            }
        }
    }

    fn launched(&mut self, pid: Pid) -> Result<(RunningApp, Arc<Launch>)> {
        let known = self.session.apps.get(&pid).cloned().or_else(|| self.apps().process(pid));
        let is_same = |app: &RunningApp| known.as_ref().is_none_or(|it| it.started == app.started);
        self.service.launches.by_pid(pid).filter(|(app, _)| is_same(app)).ok_or_else(|| {
            let name =
                known.as_ref().map_or("that app".into(), |it| format!("{:?}", it.identity.name));
            Error::new(
                ErrorKind::Invalid,
                format!(
                    "This helper didn't start {name}, so it has no output of it and won't end it."
                ),
                "Ask it to quit with app.quit(), and start it with `glovebox launch -- COMMAND`.",
            )
        })
    }

    fn news(&mut self, app: &RunningApp, launch: &Launch, may_be_exiting: bool) -> Result<News> {
        if may_be_exiting {
            self.wait_until(EXIT_TIME, || !self.is_running(app))?;
        }
        let has_crashed = !self.is_running(app) && self.crash_of(app, launch).is_some();
        let crash = has_crashed.then(|| self.gone(app.pid));
        let next = self.session.next_lines.entry(launch.id).or_default();
        let new = launch.group.output(*next);
        *next = new.last().map_or(*next, |last| last.number + 1);
        // What an installed app mutters is no news to someone who isn't building it.
        let is_news = |line: &&OutputLine| match launch.spec {
            LaunchSpec::Command { .. } => line.is_stderr(),
            LaunchSpec::App { .. } => line.kind == LineKind::PageError,
        };
        let lines = report::excerpt(new.iter().filter(is_news));
        Ok(News { lines, crash })
    }

    fn logs(&self, app: &RunningApp, launch: &Launch, errors: bool) -> String {
        let crash = (errors && !self.is_running(app)).then(|| self.crash_of(app, launch)).flatten();
        let output = launch.group.output(0);
        let text = |line: &OutputLine| line.text.clone();
        let lines: Vec<_> = if errors {
            report::excerpt(report::from_first_error(&output)).into_iter().chain(crash).collect()
        } else {
            let dropped = output.last().filter(|last| last.number >= output.len() as u64);
            let note = dropped.map(|_| "… earlier lines are not kept".to_owned());
            note.into_iter().chain(output.iter().map(text)).collect()
        };
        lines.join("\n")
    }

    fn kill(&mut self, app: &RunningApp, launch: &Launch) -> Result<()> {
        self.service.log.check()?;
        let started = SystemTime::now();
        self.script.set_in_front(app.pid, false);
        if matches!(launch.spec, LaunchSpec::App { .. }) && self.service.private_desktop.is_none() {
            self.check_app_agrees_to_quit(app)?;
        }
        launch.is_ending.store(true, Ordering::SeqCst);
        match launch.spec {
            LaunchSpec::Command { .. } => self.end_launch(launch)?,
            LaunchSpec::App { .. } => self.end_process(app)?,
        }
        let (id, detail) = (app.identity.id.clone(), Some("force".into()));
        let entry = LogEntry { app: id, pid: Some(app.pid), detail, ..LogEntry::default() };
        self.log(started, LogEntry { action: "quit", ..entry });
        Ok(())
    }
}
