//! What ends a call early: its time limit, a stop, an interrupt. Every wait goes through here.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, Progress, Result, Wait};
use parking_lot::Mutex;

pub struct RunOptions<'a> {
    pub timeout: Duration,
    /// Keep a picture of the window after each action.
    pub record_frames: bool,
    /// Keep each step in a form that can be played again, and the apps' logs.
    pub record_steps: bool,
    /// Keep where the call's time went.
    pub profile: bool,
    /// What the script gets as `args`.
    pub args_json: Option<&'a str>,
    /// Told what the script is doing or waiting for.
    pub progress: &'a dyn Fn(&str),
    /// Asked now and then while the script runs. True stops it.
    pub interrupted: &'a dyn Fn() -> bool,
}

impl Default for RunOptions<'_> {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(60),
            record_frames: false,
            record_steps: false,
            profile: false,
            args_json: None,
            progress: &|_| (),
            interrupted: &|| false,
        }
    }
}

/// What other threads see of a session, and how they stop it.
#[derive(Default)]
pub enum Activity {
    #[default]
    Idle,
    Running,
    Stopping(String),
}

/// A call's `Progress`, with the stops that have to be asked for.
pub struct Cancellation<'a> {
    pub options: &'a RunOptions<'a>,
    pub progress: Progress,
    activity: &'a Mutex<Activity>,
}

impl<'a> Cancellation<'a> {
    pub fn new(options: &'a RunOptions<'a>, activity: &'a Mutex<Activity>) -> Self {
        Self { options, activity, progress: limited_to(options.timeout) }
    }

    /// A fresh time limit for the same call.
    pub fn renewed(&self, timeout: Duration) -> Self {
        Self { progress: limited_to(timeout), ..*self }
    }

    pub fn check(&self) -> Result<()> {
        if let Activity::Stopping(reason) = &*self.activity.lock() {
            self.progress.stop(Error::new(ErrorKind::Stopped, reason, ""));
        }
        if (self.options.interrupted)() {
            self.progress.stop(Error::new(ErrorKind::Stopped, "Interrupted.", ""));
        }
        self.progress.check()
    }

    /// The next message, or `None` if the sender is gone.
    pub fn receive<T>(&self, wait: &Wait, messages: &Receiver<T>) -> Result<Option<T>> {
        let mut received = Err(RecvTimeoutError::Timeout);
        while matches!(received, Err(RecvTimeoutError::Timeout)) {
            self.check()?;
            wait.pause_on(|time| received = messages.recv_timeout(time))?;
        }
        Ok(received.ok())
    }
}

fn limited_to(timeout: Duration) -> Progress {
    let seconds = timeout.as_secs_f64();
    let cause = format!("The script ran past its time limit of {seconds} s and was stopped.");
    let hint = "Bindings are kept. Split the work, or give the call a longer timeout.";
    Progress::default().within(timeout, Error::new(ErrorKind::Timeout, cause, hint))
}
