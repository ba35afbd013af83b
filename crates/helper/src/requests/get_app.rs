//! Which app `getApp` means, and whether it has to be launched.

use std::ffi::OsStr;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use glovebox_backend::{Identity, RunningApp};
use glovebox_protocol::{AppName, Error, ErrorKind, Pid, Result, WindowInfo};

use super::call::Call;
use super::handles::Handle;
use super::launch::{file_or_url, is_web_address};
use super::windows::{AppWithWindows, LIST_RUNNING};
use crate::lookup;
use crate::store::LogEntry;

/// For a process that somebody else has started to show a window.
const APPEAR_TIME: Duration = Duration::from_secs(20);

impl Call<'_> {
    pub fn get_app(&mut self, name: &AppName, open: Option<&str>) -> Result<(Handle, RunningApp)> {
        let open = open.map(file_or_url).transpose()?;
        let name = match name {
            AppName::Pid(pid) => return self.get_process(*pid, open.as_deref()),
            AppName::Name(name) => name.trim(),
        };
        if let Some(named) = self.service.launches.command(name) {
            // The session enters an address into a browser. No script adds to a command.
            let is_browser = named.identity.is_some_and(|it| it.is_browser());
            if open.is_some_and(|it| !(is_browser && is_web_address(&it))) {
                let cause = format!(
                    "{name:?} is a launched command. Only a browser takes `open`, for a web address."
                );
                let hint = "Open it from inside the app, or launch it with that argument.";
                return Err(Error::new(ErrorKind::Invalid, cause, hint));
            }
            return self.get_named(name, false).map(|app| (Handle(app.pid), app));
        }
        if let Some(pid) =
            name.parse().ok().map(Pid).filter(|&it| self.apps().process(it).is_some())
        {
            return self.get_process(pid, open.as_deref());
        }
        let identity = self.by_name(name)?;
        let app = self.get_installed(&identity, open.as_deref())?;
        // The program's own name asks for all of its windows.
        let is_program = name.eq_ignore_ascii_case(lookup::executable_name(&identity))
            || Path::new(name) == identity.executable;
        let handle =
            if is_program { Handle(app.pid) } else { self.handle_for(&identity, app.pid)? };
        // The file decides which app of a suite opens it.
        let is_elsewhere = handle.0 != app.pid && self.windows_of(handle, &app)?.is_empty();
        Ok((if is_elsewhere { Handle(app.pid) } else { handle }, app))
    }

    fn get_process(&mut self, pid: Pid, open: Option<&str>) -> Result<(Handle, RunningApp)> {
        let identity = self.by_pid(pid)?;
        let app = match open {
            Some(_) => self.get_installed(&identity, open)?,
            None => self.approve_or_log(&identity).and_then(|()| self.await_window(pid))?,
        };
        Ok((Handle(app.pid), app))
    }

    fn approve_or_log(&mut self, app: &Identity) -> Result<()> {
        let started = SystemTime::now();
        let entry = LogEntry { app: app.id.clone(), action: "getApp", ..LogEntry::default() };
        self.approve(app).inspect_err(|error| self.log(started, entry.failed(error)))
    }

    /// The running app, or a new one.
    pub fn get_installed(&mut self, identity: &Identity, open: Option<&str>) -> Result<RunningApp> {
        let started = SystemTime::now();
        let entry = |action| LogEntry { app: identity.id.clone(), action, ..LogEntry::default() };
        self.approve_or_log(identity)?;
        let service = self.service;
        let _guard = service.starting.lock(identity.executable.clone(), self.stop())?;
        let shown = self.apps_with_windows(|app| {
            app.identity.executable == identity.executable || app.identity.id == identity.id
        })?;
        if open.is_none() {
            let mut own = Vec::new();
            for (app, _) in &shown {
                let windows = self.windows_of(self.handle_for(identity, app.pid)?, app)?;
                own.extend((!windows.is_empty()).then(|| (app.clone(), windows)));
            }
            if let Some(app) = choose(identity, &own)? {
                self.approve(&app.identity)?;
                return Ok(app.clone());
            }
        }

        service.log.check()?;
        let outcome = self.launch(identity, open, &shown);
        let entry = LogEntry {
            target: open.map(String::from),
            ..entry(if open.is_some() { "open" } else { "launch" })
        };
        match &outcome {
            Ok(app) => self.log(started, LogEntry { pid: Some(app.pid), ..entry }),
            Err(error) => self.log(started, entry.failed(error)),
        }
        outcome
    }

    fn by_name(&self, name: &str) -> Result<Identity> {
        lookup::check_name(name)?;
        let running = self.apps().running()?;
        let matches = lookup::best(name, &running, |app| &app.identity);
        if let Some(first) = matches.first() {
            if matches.iter().any(|app| app.identity.id != first.identity.id) {
                return Err(several(name, &matches));
            }
            return Ok(first.identity.clone());
        }
        let installed = self.apps().installed()?;
        if let Some(app) = lookup::installed(self.apps(), &installed, name)? {
            return Ok(app);
        }
        if name.contains('/') || Path::new(name).extension().is_some_and(is_script) {
            let cause = format!("No app is named {name:?}, and scripts can't start commands.");
            let hint = "Start it from a shell: glovebox launch --name NAME -- COMMAND. gb.getApp(NAME) then finds it.";
            return Err(Error::new(ErrorKind::NotFound, cause, hint));
        }
        let known = running.iter().map(|app| &app.identity).chain(&installed);
        let hint = match [self.titled(name)?, lookup::nearest(name, known)].join(" ").trim() {
            "" => "gb.listApps({installed: true}) lists them all.".into(),
            hint => hint.to_owned(),
        };
        Err(Error::new(ErrorKind::NotFound, format!("No app is named {name:?}."), hint))
    }

    /// A sentence on the apps with that in a window's title, or nothing. An app chooses its titles,
    /// so they are only a hint, and they are its content, so only allowed apps are looked at.
    fn titled(&self, name: &str) -> Result<String> {
        let name = name.to_lowercase();
        let shown = self.apps_with_windows(|app| self.is_allowed(&app.identity) == Ok(true))?;
        let has_it = |window: &WindowInfo| window.title.to_lowercase().contains(&name);
        let owners = shown.iter().filter(|(_, windows)| windows.iter().any(has_it));
        let owners: Vec<_> = owners.map(|(app, _)| with_pid(app)).collect();
        Ok(match owners.is_empty() {
            true => String::new(),
            false => format!("It is in a window title of {}.", owners.join(", ")),
        })
    }

    /// Waits for the process to be an app, since a wrapper script is not yet what it will become.
    fn by_pid(&self, pid: Pid) -> Result<Identity> {
        let start = Instant::now();
        loop {
            let Some(app) = self.apps().process(pid) else {
                let cause = format!("No process has pid {}.", pid.0);
                return Err(Error::new(ErrorKind::NotFound, cause, LIST_RUNNING));
            };
            let refused = self.is_allowed(&app.identity).is_err();
            if refused || self.apps().running()?.contains(&app) {
                return Ok(app.identity);
            }
            self.pause(start, APPEAR_TIME, &app.identity)?;
        }
    }

    fn await_window(&mut self, pid: Pid) -> Result<RunningApp> {
        let start = Instant::now();
        self.session.apps.remove(&pid);
        loop {
            let app = self.alive(pid)?;
            self.approve(&app.identity)?;
            if !self.windows(&app)?.is_empty() {
                return Ok(app);
            }
            self.pause(start, APPEAR_TIME, &app.identity)?;
        }
    }
}

fn is_script(extension: &OsStr) -> bool {
    ["py", "js", "mjs", "ts", "sh", "rb", "pl", "tcl", "java", "jar", "qml"]
        .iter()
        .any(|it| extension == *it)
}

/// The running app that `wanted` means. One process may serve several entries, as an office suite
/// does, and then its titles tell which of them it shows.
fn choose<'a>(wanted: &Identity, shown: &'a [AppWithWindows]) -> Result<Option<&'a RunningApp>> {
    let is_it = |(app, windows): &&AppWithWindows| {
        app.identity.id == wanted.id
            || app.identity.aliases.contains(&wanted.id)
            || windows.iter().any(|window| window.title.contains(&wanted.name))
    };
    let matches: Vec<_> = shown.iter().filter(is_it).map(|(app, _)| app).collect();
    if matches.len() > 1 {
        return Err(several(&wanted.name, &matches));
    }
    Ok(matches.first().copied())
}

fn several(name: &str, apps: &[&RunningApp]) -> Error {
    lookup::several(name, apps.iter().map(|app| with_pid(app)), "pid")
}

fn with_pid(app: &RunningApp) -> String {
    format!("{} pid {}", lookup::describe(&app.identity), app.pid.0)
}
