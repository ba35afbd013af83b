//! Whether a session may touch an app, and asking the person.

use std::time::{Duration, SystemTime};

use glovebox_backend::{Answer, Identity};
use glovebox_protocol::{Error, ErrorKind, Result};

use super::call::Call;
use crate::lookup::{describe, executable_name};
use crate::policy::Verdict;
use crate::store::{Approvals, Config, Decision, LogEntry};

fn refusal(id: &str, cause: String) -> Error {
    let id = id.replace(char::is_control, "?");
    let id = shlex::try_quote(&id).unwrap_or_default();
    Error::new(ErrorKind::Denied, cause, format!("The person can allow it: glovebox allow {id}"))
}

pub fn is_desktop_portal(app: &Identity) -> bool {
    executable_name(app).starts_with("xdg-desktop-portal")
}

impl Call<'_> {
    /// Never asks. False if the person has yet to decide.
    pub fn is_allowed(&self, app: &Identity) -> Result<bool> {
        if executable_name(app).starts_with("glovebox-helper") {
            let cause = "glovebox's own windows are for the person alone.";
            return Err(Error::new(ErrorKind::Denied, cause, ""));
        }
        // With no way to allow it, since a script could then grant itself whatever the desktop asks.
        if is_desktop_portal(app) {
            let cause =
                "The desktop portal's dialogs ask for consent, and are for the person alone.";
            return Err(Error::new(ErrorKind::Denied, cause, "Ask the person to answer it."));
        }
        let refuse = |why: &str| Err(refusal(&app.id, format!("{:?} {why}.", app.name)));
        let approvals = Approvals::load(&self.service.home)?;
        match Verdict::of(app, &approvals) {
            Verdict::Allowed => Ok(true),
            Verdict::Denied => {
                let is_denied = |id: &&String| approvals.get(id) == Some(Decision::Deny);
                let id = app.program_id.as_ref().filter(is_denied).unwrap_or(&app.id);
                Err(refusal(id, format!("{:?} is denied.", app.name)))
            }
            Verdict::Blocked(kind) => refuse(&format!("is blocked because it is a {kind}")),
            Verdict::Undecided => match self.session.answers.get(&app.id.to_lowercase()) {
                Some(Answer::Deny) => refuse("was denied by the person for this session"),
                Some(Answer::AllowForSession) => Ok(true),
                _ => Ok(self.service.private_desktop.is_some()),
            },
        }
    }

    pub fn approve(&mut self, app: &Identity) -> Result<()> {
        if self.is_allowed(app)? {
            return Ok(());
        }
        self.script.report(format!("Waiting for the person to allow {:?}.", app.name));
        let service = self.service;
        let _guard = service.dialog.lock("another approval", (), self.progress())?;
        // The dialog before this one may have been about the same app.
        if self.is_allowed(app)? {
            return Ok(());
        }

        let seconds = Config::load(&service.home)?.approval_timeout;
        let question = format!(
            "The glovebox session {:?} asks to see and control {}.",
            self.session.name,
            describe(app)
        );
        let started = SystemTime::now();
        let timeout = Duration::from_secs(seconds.into());
        let answer = self
            .script
            .asking(|| service.backend.person().ask(&question, timeout, self.progress()));
        self.progress().check()?;
        let detail = match answer {
            Ok(Some(Answer::AllowForSession)) => "allow for this session",
            Ok(Some(Answer::AlwaysAllow)) => "always allow",
            Ok(Some(Answer::Deny)) => "deny",
            Ok(None) | Err(_) => "no answer",
        };
        let entry = LogEntry { app: app.id.clone(), action: "approval", ..LogEntry::default() };
        self.log(started, LogEntry { detail: Some(detail.into()), ..entry });

        let unanswered =
            |why| refusal(&app.id, format!("{:?} needs approval, and {why}", app.name));
        match answer {
            Ok(Some(Answer::AlwaysAllow)) => {
                Approvals::record(&service.home, &app.id, Decision::Allow)?;
            }
            Ok(Some(answer)) => drop(self.session.answers.insert(app.id.to_lowercase(), answer)),
            // The person may have run `glovebox allow` instead.
            _ if self.is_allowed(app)? => {}
            Ok(None) => return Err(unanswered(format!("nobody answered in {seconds} s."))),
            Err(error) => {
                return Err(unanswered(format!("no dialog could be shown. {}", error.cause)));
            }
        }
        self.is_allowed(app).map(drop)
    }
}
