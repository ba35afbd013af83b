//! The value that goes down every call, and through which all waiting goes.
//!
//! So any wait can be stopped, can run on a fake clock, and shows in a profile with what it was for.

mod clock;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use clock::Clock;
use parking_lot::{Condvar, Mutex, MutexGuard};
use tracing::span::EnteredSpan;

use crate::{Error, Result, span};

/// An app draws at least once in this time while it animates.
pub const FRAME: Duration = Duration::from_millis(20);
/// Between two looks at what is about to happen, and is cheap to ask about.
pub const MOMENT: Duration = Duration::from_millis(2);
/// The longest that a wait on anything else goes without looking for a stop.
const TICK: Duration = Duration::from_millis(10);

/// A call's stop, deadline and clock. Clones share the stop.
#[derive(Clone)]
pub struct Progress {
    stop: Arc<(Mutex<Option<Error>>, Condvar)>,
    deadline: Option<(Instant, Error)>,
    clock: Arc<dyn Clock>,
}

impl Default for Progress {
    fn default() -> Self {
        Progress::on(Arc::new(clock::SystemClock))
    }
}

impl Progress {
    pub fn on(clock: Arc<dyn Clock>) -> Progress {
        Progress { stop: Arc::default(), deadline: None, clock }
    }

    /// With a stop of its own and no deadline, for what must be finished or undone in any case.
    pub fn detached(&self) -> Progress {
        Progress::on(Arc::clone(&self.clock))
    }

    /// It stops with `error` once `limit` has passed.
    pub fn within(self, limit: Duration, error: Error) -> Progress {
        Progress { deadline: self.now().checked_add(limit).map(|it| (it, error)), ..self }
    }

    pub fn now(&self) -> Instant {
        self.clock.now()
    }

    pub fn since(&self, time: Instant) -> Duration {
        self.now().saturating_duration_since(time)
    }

    pub fn remaining(&self) -> Duration {
        self.deadline
            .as_ref()
            .map_or(Duration::MAX, |it| it.0.saturating_duration_since(self.now()))
    }

    /// Ends the call, from any thread. The first reason stands, and is given back.
    pub fn stop(&self, reason: Error) -> Error {
        let reason = self.stop.0.lock().get_or_insert(reason).clone();
        self.stop.1.notify_all();
        reason
    }

    pub fn stopped(&self) -> Option<Error> {
        self.stop.0.lock().clone()
    }

    /// Fails if the call must end now.
    pub fn check(&self) -> Result<()> {
        match &self.deadline {
            Some((_, error)) if self.remaining().is_zero() => Err(self.stop(error.clone())),
            _ => self.stopped().map_or(Ok(()), Err),
        }
    }

    /// `what` follows "waiting for" in a profile.
    pub fn wait(&self, what: &'static str, limit: Duration) -> Wait<'_> {
        let _span = span(&format!("waiting for {what}"));
        Wait { progress: self, end: self.now().checked_add(limit), interval: TICK, _span }
    }

    pub fn sleep(&self, what: &'static str, time: Duration) -> Result<()> {
        if time.is_zero() {
            return self.check();
        }
        self.wait(what, time).every(time).until(|| Ok(false)).map(drop)
    }

    pub fn lock<'a, T>(
        &self,
        what: &'static str,
        mutex: &'a Mutex<T>,
    ) -> Result<MutexGuard<'a, T>> {
        self.check()?;
        let mut guard = mutex.try_lock();
        let wait = guard.is_none().then(|| self.wait(what, Duration::MAX));
        loop {
            if let Some(guard) = guard {
                return Ok(guard);
            }
            let block = |time| guard = mutex.try_lock_for(time);
            wait.as_ref().map(|wait| wait.pause_on(block)).transpose()?;
        }
    }
}

/// One wait, from its start until it is dropped.
pub struct Wait<'a> {
    progress: &'a Progress,
    end: Option<Instant>,
    interval: Duration,
    _span: EnteredSpan,
}

impl Wait<'_> {
    pub fn every(self, interval: Duration) -> Self {
        Wait { interval, ..self }
    }

    pub fn is_over(&self) -> bool {
        self.left().is_zero()
    }

    pub fn left(&self) -> Duration {
        self.end.map_or(Duration::MAX, |end| end.saturating_duration_since(self.progress.now()))
    }

    /// Lets the interval pass. Gives false, at once, if the time is up.
    pub fn pause(&self) -> Result<bool> {
        let (reason, raised) = &*self.progress.stop;
        self.pass(self.interval, &mut |time| {
            raised.wait_while_for(&mut reason.lock(), |reason| reason.is_none(), time);
        })
    }

    /// The same, for what can be waited on. `block` returns once that has happened, or after the
    /// time that it is given.
    pub fn pause_on(&self, mut block: impl FnMut(Duration)) -> Result<bool> {
        self.pass(self.interval.min(TICK), &mut block)
    }

    /// Gives false if the time ran out first.
    pub fn until<E: From<Error>>(
        self,
        mut holds: impl FnMut() -> Result<bool, E>,
    ) -> Result<bool, E> {
        self.for_some(|| Ok(holds()?.then_some(()))).map(|it| it.is_some())
    }

    /// `None` if the time ran out first.
    pub fn for_some<T, E: From<Error>>(
        self,
        mut look: impl FnMut() -> Result<Option<T>, E>,
    ) -> Result<Option<T>, E> {
        loop {
            match look()? {
                None if self.pause()? => {}
                found => return Ok(found),
            }
        }
    }

    /// The next message. The inner error tells whether the time ran out or the sender is gone.
    pub fn receive<T>(&self, messages: &Receiver<T>) -> Result<Result<T, RecvTimeoutError>> {
        let mut received = messages.recv_timeout(Duration::ZERO);
        while matches!(received, Err(RecvTimeoutError::Timeout))
            && self.pause_on(|time| received = messages.recv_timeout(time))?
        {}
        Ok(received)
    }

    fn pass(&self, time: Duration, block: &mut dyn FnMut(Duration)) -> Result<bool> {
        self.progress.check()?;
        if self.is_over() {
            return Ok(false);
        }
        self.progress.clock.pass(time.min(self.left()).min(self.progress.remaining()), block);
        Ok(true)
    }
}
