//! Giving apps the chance to decline before they are ended.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, SystemTime};

use glovebox_backend::{Driver, RunningApp};
use glovebox_protocol::{AppInfo, Error, ErrorKind, Result};

use super::call::Call;
use super::handles::Handle;
use crate::quitting::{Manner, Quitter};
use crate::store::LogEntry;

/// For all of the apps together. One that is frozen has declined.
const ANSWER_TIME: Duration = Duration::from_secs(20);
/// For a process to finish saving once its windows have closed.
const EXIT_TIME: Duration = Duration::from_secs(3);

/// Of a private desktop that is about to end. Gives those that declined.
pub fn quit_apps(call: &Call, manner: Manner) -> Result<Vec<AppInfo>> {
    if call.service.private_desktop.is_none() {
        let cause = "Only the apps of a private desktop can be quit together.";
        return Err(Error::new(ErrorKind::Denied, cause, ""));
    }
    let declined = ask_to_quit(call, &call.apps().running()?, manner)?;
    Ok(declined.iter().map(|app| call.describe(&app.identity, Some(app), None)).collect())
}

/// The person may have opened windows of their own in an app that glovebox started.
pub fn check_app_agrees_to_quit(call: &Call, app: &RunningApp) -> Result<()> {
    if ask_to_quit(call, std::slice::from_ref(app), Manner::Request)?.is_empty() {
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
fn ask_to_quit(call: &Call, apps: &[RunningApp], manner: Manner) -> Result<Vec<RunningApp>> {
    let (started, wait) =
        (SystemTime::now(), call.progress().wait("the apps to quit", ANSWER_TIME));
    let (running, finished) = mpsc::channel::<()>();
    let mut asked = Vec::new();
    let progress = call.progress().detached();
    for app in apps {
        let driver = match call.attached(Handle(app.pid), app) {
            Err(_) if !call.is_running(app) => continue,
            attached => attached?.0,
        };
        if driver.windows().list()?.is_empty() {
            continue;
        }
        asked.push((app, driver.clone()));
        let (quitter, running) =
            (Quitter { driver, manner, progress: progress.clone() }, running.clone());
        thread::spawn(move || drop((quitter.ask(), running)));
    }
    drop(running);
    let waited = wait.receive(&finished).map(drop);
    progress.stop(Error::new(ErrorKind::Stopped, "The time to quit is up.", ""));
    waited?;

    let has_window = |driver: &Driver| !driver.windows().list().is_ok_and(|it| it.is_empty());
    let has_answered =
        |(app, driver): &(&RunningApp, Arc<Driver>)| !call.is_running(app) || has_window(driver);
    call.await_exit(EXIT_TIME, || asked.iter().all(has_answered))?;
    let mut declined = Vec::new();
    for (app, driver) in asked {
        let stays = call.is_running(app) && has_window(&driver);
        let detail = Some(if stays { "declined" } else { "agreed" }.into());
        let entry = LogEntry { app: app.identity.id.clone(), detail, ..LogEntry::default() };
        call.log(started, LogEntry { action: "quit", pid: Some(app.pid), ..entry });
        declined.extend(stays.then(|| app.clone()));
    }
    Ok(declined)
}
