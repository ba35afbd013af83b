//! Giving apps the chance to decline before they are ended.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use glovebox_backend::{Driver, RunningApp, Stop};
use glovebox_protocol::{AppInfo, Error, ErrorKind, Result};

use super::call::Call;
use super::handles::Handle;
use super::windows::POLL;
use crate::quitting::{Manner, Quitter};
use crate::store::LogEntry;

/// For all of the apps together. One that is frozen has declined.
const ANSWER_TIME: Duration = Duration::from_secs(20);
/// For a process to finish saving once its windows have closed.
const EXIT_TIME: Duration = Duration::from_secs(3);

impl Call<'_> {
    /// Of a private desktop that is about to end. Gives those that declined.
    pub fn quit_apps(&self, manner: Manner) -> Result<Vec<AppInfo>> {
        if self.service.private_desktop.is_none() {
            let cause = "Only the apps of a private desktop can be quit together.";
            return Err(Error::new(ErrorKind::Denied, cause, ""));
        }
        let declined = self.ask_to_quit(&self.apps().running()?, manner)?;
        Ok(declined.iter().map(|app| self.describe(&app.identity, Some(app), None)).collect())
    }

    /// The person may have opened windows of their own in an app that glovebox started.
    pub fn check_app_agrees_to_quit(&self, app: &RunningApp) -> Result<()> {
        if self.ask_to_quit(std::slice::from_ref(app), Manner::Request)?.is_empty() {
            return Ok(());
        }
        let name = &app.identity.name;
        Err(Error::new(
            ErrorKind::Failed,
            format!("{name:?} declined to quit, and may hold unsaved work of the person's."),
            "Save or close your own documents and try again, or ask the person to quit it.",
        ))
    }

    /// Asks them all at once, and gives those that still have a window.
    fn ask_to_quit(&self, apps: &[RunningApp], manner: Manner) -> Result<Vec<RunningApp>> {
        let (started, deadline) = (SystemTime::now(), Instant::now() + ANSWER_TIME);
        let (running, finished) = mpsc::channel::<()>();
        let mut asked = Vec::new();
        let stop = Stop::default();
        for app in apps {
            let driver = match self.attached(Handle(app.pid), app) {
                Err(_) if !self.is_running(app) => continue,
                attached => attached?.0,
            };
            if driver.windows().list()?.is_empty() {
                continue;
            }
            asked.push((app, driver.clone()));
            let (quitter, running) =
                (Quitter { driver, manner, stop: stop.clone() }, running.clone());
            // Not a scoped thread: a call to a frozen app can't be cut short.
            thread::spawn(move || drop((quitter.ask(), running)));
        }
        drop(running);
        while finished.recv_timeout(POLL) == Err(mpsc::RecvTimeoutError::Timeout)
            && Instant::now() < deadline
            && self.stop().check().is_ok()
        {}
        stop.raise(Error::new(ErrorKind::Stopped, "The time to quit is up.", ""));
        self.stop().check()?;

        let has_window = |driver: &Driver| !driver.windows().list().is_ok_and(|it| it.is_empty());
        let has_answered = |(app, driver): &(&RunningApp, Arc<Driver>)| {
            !self.is_running(app) || has_window(driver)
        };
        self.wait_until(EXIT_TIME, || asked.iter().all(has_answered))?;
        let mut declined = Vec::new();
        for (app, driver) in asked {
            let stays = self.is_running(app) && has_window(&driver);
            let detail = Some(if stays { "declined" } else { "agreed" }.into());
            let entry = LogEntry { app: app.identity.id.clone(), detail, ..LogEntry::default() };
            self.log(started, LogEntry { action: "quit", pid: Some(app.pid), ..entry });
            declined.extend(stays.then(|| app.clone()));
        }
        Ok(declined)
    }
}
