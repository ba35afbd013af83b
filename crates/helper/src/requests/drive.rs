//! A call to one process.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use glovebox_backend::{Caller, Driver, RunningApp, Seen};
use glovebox_protocol::{Action, AppCall, Error, ErrorKind, Reply, Result, WindowId};
use parking_lot::Mutex;

use super::call::Call;
use super::handles::Handle;
use crate::store::{Config, Foreground};

/// How far from an action a copy is still taken for its effect.
const COPY_LEAD: Duration = Duration::from_millis(50);
const COPY_DELAY: Duration = Duration::from_secs(1);

impl Call<'_> {
    pub fn attached(
        &self,
        handle: Handle,
        app: &RunningApp,
    ) -> Result<(Arc<Driver>, Arc<Mutex<Seen>>)> {
        let new_seen = || Ok(Seen::through(self.filter_of(handle, app)?));
        self.service.attached.get(
            &self.service.backend,
            app,
            (self.session.id, handle.0),
            self.progress(),
            new_seen,
        )
    }

    /// The person may have copied something in the same app, and that is theirs.
    pub fn clipboard(&self, handle: Handle, app: &RunningApp) -> Result<Reply> {
        // The app may still be handling the keys that copy.
        self.drive(
            handle,
            app,
            None,
            &AppCall::Settle { timeout_ms: COPY_DELAY.as_millis() as u64 },
        )?;
        let (pid, (driver, _)) = (app.pid, self.attached(handle, app)?);
        let is_ours = |time: SystemTime| {
            let mut actions = self.session.actions.iter().filter(|(acted_on, _)| *acted_on == pid);
            actions.any(|(_, ran)| (ran.start - COPY_LEAD..ran.end + COPY_DELAY).contains(&time))
        };
        let is_private = self.service.private_desktop.is_some();
        let copied =
            driver.windows().copied()?.filter(|it| is_private || it.time.is_some_and(is_ours));
        copied.map(|copied| Reply::Text(copied.text)).ok_or_else(|| {
            let cause = "The clipboard holds no text that this app copied for this session.";
            Error::new(ErrorKind::NotFound, cause, "Copy something in the app first.")
        })
    }

    /// Only for an app that the policy has passed.
    pub fn drive(
        &self,
        handle: Handle,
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
            Ok(())
        };
        let on_foreground = || self.script.set_in_front(app.pid, true);
        if matches!(call, AppCall::Act(Action::Quit)) {
            self.script.set_in_front(app.pid, false);
        }
        let (driver, seen) = self.attached(handle, app)?;
        let seen = &mut seen.lock();
        self.progress().check()?;
        let (before_foreground, on_foreground) = (&before_foreground, &on_foreground);
        let mut caller =
            Caller { progress: self.progress(), seen, before_foreground, on_foreground };
        driver.call(window, call, &mut caller)
    }
}
