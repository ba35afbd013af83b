//! Ending what the helper has started, and telling how an app ended.

use std::sync::atomic::Ordering;
use std::time::Duration;

use glovebox_backend::RunningApp;
use glovebox_protocol::{Error, ErrorKind, Pid, Result};
use rustix::process::{Signal, kill_process};

use super::call::Call;
use crate::report;
use crate::state::Launch;

/// Between SIGTERM and SIGKILL, and after that.
const GRACE_TIME: Duration = Duration::from_secs(3);
/// For a wrapper to pass on how its app ended.
const WRAPPER_TIME: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(5);

impl Call<'_> {
    /// Ends every process of the launch.
    pub fn end_launch(&self, launch: &Launch) -> Result<()> {
        launch.is_ending.store(true, Ordering::SeqCst);
        if let Some(app) = self.service.launches.app_of(launch) {
            self.let_save(&app)?;
        }
        self.end(|force| launch.group.terminate(force), || launch.group.is_over())
    }

    /// Ends one process. What an installed app has started may be the person's own work.
    pub fn end_process(&self, app: &RunningApp) -> Result<()> {
        self.let_save(app)?;
        let terminate = |force| send(app.pid, if force { Signal::KILL } else { Signal::TERM });
        self.end(terminate, || !self.is_running(app))
    }

    fn let_save(&self, app: &RunningApp) -> Result<()> {
        if self.is_running(app) && self.apps().saves_on_interrupt(app.pid) {
            send(app.pid, Signal::INT);
            self.await_exit(GRACE_TIME, || !self.is_running(app))?;
        }
        Ok(())
    }

    fn end(&self, terminate: impl Fn(bool), is_over: impl Fn() -> bool) -> Result<()> {
        for force in [false, true] {
            if !is_over() {
                terminate(force);
                self.await_exit(GRACE_TIME, &is_over)?;
            }
        }
        Ok(())
    }

    pub fn await_exit(&self, time: Duration, is_over: impl Fn() -> bool) -> Result<()> {
        self.progress().wait("a process to end", time).every(POLL).until(|| Ok(is_over())).map(drop)
    }

    /// A sentence on how an app that is gone has crashed. `None` if it quit, or nobody can tell.
    pub fn crash_of(&self, app: &RunningApp, launch: &Launch) -> Option<String> {
        if launch.is_ending.load(Ordering::SeqCst) {
            return None;
        }
        self.await_exit(WRAPPER_TIME, || launch.group.exit().is_some()).ok()?;
        let status = launch.group.exit().filter(|status| !status.success())?;
        let name = launch.name.as_ref().unwrap_or(&app.identity.name);
        Some(format!("{name:?} (pid {}) has crashed: it {}.", app.pid.0, report::ending(status)))
    }

    /// The error for a call to an app that is gone.
    pub fn gone(&self, pid: Pid) -> Error {
        let known = self.session.apps.get(&pid);
        let launched = self.service.launches.by_pid(pid);
        let launched = launched.filter(|(app, _)| known.is_none_or(|it| it.started == app.started));
        if let Some((app, launch)) = &launched
            && let Some(cause) = self.crash_of(app, launch)
        {
            let output = launch.group.output(0);
            let unseen = self.session.next_lines.get(&launch.id).copied().unwrap_or(0);
            let lines = report::last_lines(output.iter().filter(|line| line.is_stderr()), unseen);
            let said = if lines.is_empty() { "" } else { " Its last lines:" };
            let hint = format!("app.restart() starts it again.{said}{lines}");
            return Error::new(ErrorKind::AppGone, cause, hint);
        }
        let command = launched.and_then(|(_, launch)| launch.name.clone());
        let (name, hint) = match (command, known.map(|app| &app.identity)) {
            (Some(name), _) => (format!("{name:?}"), "app.restart()".into()),
            (_, Some(app)) => (format!("{:?}", app.name), format!("gb.getApp({:?})", app.id)),
            _ => ("The app".into(), "gb.getApp(name)".into()),
        };
        let cause = format!("{name} (pid {}) has quit or crashed.", pid.0);
        Error::new(ErrorKind::AppGone, cause, format!("{hint} starts it again."))
    }

    pub fn alive(&mut self, pid: Pid) -> Result<RunningApp> {
        let known = self.session.apps.get(&pid);
        let same = |app: &RunningApp| known.is_none_or(|known| known.started == app.started);
        let app = self.apps().process(pid).filter(same).ok_or_else(|| self.gone(pid))?;
        self.session.apps.insert(pid, app.clone());
        Ok(app)
    }
}

fn send(pid: Pid, signal: Signal) {
    let _ = rustix::process::Pid::from_raw(pid.0 as i32).map(|pid| kill_process(pid, signal));
}
