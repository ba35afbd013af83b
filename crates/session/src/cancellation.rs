//! What ends a call early: its time limit, a stop, an interrupt. Every wait goes through here.

use std::cell::OnceCell;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use glovebox_protocol::{Error, ErrorKind, Result};
use parking_lot::Mutex;

/// The longest that any wait goes without looking for a stop.
pub const TICK: Duration = Duration::from_millis(10);

pub struct RunOptions<'a> {
    pub timeout: Duration,
    /// Keep a picture of the window after each action.
    pub record_frames: bool,
    /// Keep each step in a form that can be played again, and the apps' logs.
    pub record_steps: bool,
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

pub struct Cancellation<'a> {
    pub options: &'a RunOptions<'a>,
    activity: &'a Mutex<Activity>,
    started: Instant,
    timeout: Duration,
    ended: OnceCell<Error>,
}

impl<'a> Cancellation<'a> {
    pub fn new(options: &'a RunOptions<'a>, activity: &'a Mutex<Activity>) -> Self {
        let (started, timeout) = (Instant::now(), options.timeout);
        Self { options, activity, started, timeout, ended: OnceCell::new() }
    }

    /// A fresh time limit for the same call.
    pub fn renewed(&self, timeout: Duration) -> Self {
        Self { timeout, ..Self::new(self.options, self.activity) }
    }

    pub fn remaining(&self) -> Duration {
        self.timeout.saturating_sub(self.started.elapsed())
    }

    /// Ends the call. The first reason stands.
    pub fn end(&self, reason: Error) -> Error {
        self.ended.get_or_init(|| reason).clone()
    }

    pub fn ended(&self) -> Option<&Error> {
        self.ended.get()
    }

    pub fn check(&self) -> Result<()> {
        if let Some(reason) = self.ended() {
            return Err(reason.clone());
        }
        if let Activity::Stopping(reason) = &*self.activity.lock() {
            return Err(self.end(Error::new(ErrorKind::Stopped, reason, "")));
        }
        if (self.options.interrupted)() {
            return Err(self.end(Error::new(ErrorKind::Stopped, "Interrupted.", "")));
        }
        if self.remaining().is_zero() {
            let seconds = self.timeout.as_secs_f64();
            return Err(self.end(Error::new(
                ErrorKind::Timeout,
                format!("The script ran past its time limit of {seconds} s and was stopped."),
                "Bindings are kept. Split the work, or give the call a longer timeout.",
            )));
        }
        Ok(())
    }

    /// The next message, or `None` if the sender is gone.
    pub fn receive<T>(&self, messages: &Receiver<T>) -> Result<Option<T>> {
        loop {
            self.check()?;
            match messages.recv_timeout(TICK) {
                Err(RecvTimeoutError::Timeout) => {}
                received => return Ok(received.ok()),
            }
        }
    }
}
