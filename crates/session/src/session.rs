//! One call from start to end: rewrite the script, run it, serve what it asks, report.

use std::time::Duration;

use glovebox_protocol::{Error, ErrorKind, Span, enable_spans};
use parking_lot::Mutex;

use crate::api::{DesktopState, Host};
use crate::cancellation::{Activity, Cancellation, RunOptions};
use crate::engine::{Ending, Engine, Event};
use crate::helper_client::Connect;
use crate::limits;
use crate::outcome::Outcome;
use crate::rewrite::{Script, rewrite};

/// How long a stopped script gets to unwind before its call returns without it.
const UNWIND: Duration = Duration::from_millis(50);
/// How much longer it gets when the next call comes, before the engine is replaced.
const LAST_UNWIND: Duration = Duration::from_secs(3);

/// Lasting bindings, and what has been read of each app. Calls on one session run in turn.
pub struct Session {
    state: Mutex<Option<SessionState>>,
    activity: Mutex<Activity>,
}

struct SessionState {
    engine: Engine,
    desktop: DesktopState,
}

/// A failure before it is put into words.
struct RawFailure {
    title: String,
    error: Error,
    line: Option<u32>,
}

impl RawFailure {
    fn new(error: Error, line: Option<u32>) -> Self {
        let title = if error.kind == ErrorKind::Stopped { "Stopped" } else { "Error" };
        Self { title: title.to_owned(), error, line }
    }
}

impl Session {
    pub fn new(name: &str, connect: Connect) -> Self {
        enable_spans();
        let state =
            SessionState { engine: Engine::start(), desktop: DesktopState::new(name, connect) };
        Self { state: Mutex::new(Some(state)), activity: Mutex::default() }
    }

    pub fn run(&self, code: &str, options: &RunOptions) -> Outcome {
        let mut outcome = Outcome::default();
        let mut state = self.state.lock();
        *self.activity.lock() = Activity::Running;
        let raw = match (state.as_mut(), rewrite(code)) {
            (None, _) => {
                let closed =
                    Error::new(ErrorKind::Setup, "The session is closed.", "Open another.");
                Some(RawFailure::new(closed, None))
            }
            (_, Err(refusal)) => {
                let syntax = refusal.error.kind == ErrorKind::Script;
                let title = if syntax { "SyntaxError" } else { "Error" }.to_owned();
                Some(RawFailure { title, error: refusal.error, line: refusal.line })
            }
            (Some(state), Ok(script)) => {
                let (raw, profile) = Span::of("the call", || {
                    state.run(script, options, &self.activity, &mut outcome)
                });
                outcome.profile = options.profile.then_some(profile);
                raw
            }
        };
        *self.activity.lock() = Activity::Idle;
        if let Some(RawFailure { title, error, line }) = raw {
            outcome.fail(&title, &error, line);
        }
        outcome
    }

    /// Stops the running script, from any thread. False if none was running.
    pub fn stop(&self, reason: &str) -> bool {
        let mut activity = self.activity.lock();
        if let Activity::Running = *activity {
            *activity = Activity::Stopping(reason.to_owned());
        }
        !matches!(*activity, Activity::Idle)
    }

    pub fn close(&self) {
        loop {
            self.stop("The session was closed.");
            if let Some(mut state) = self.state.try_lock_for(UNWIND) {
                return *state = None;
            }
        }
    }
}

impl SessionState {
    fn run(
        &mut self,
        script: Script,
        options: &RunOptions,
        activity: &Mutex<Activity>,
        outcome: &mut Outcome,
    ) -> Option<RawFailure> {
        if !self.engine.halt(LAST_UNWIND) {
            self.engine = Engine::start();
            outcome
                .note("The last script could not be stopped in place, so all bindings are lost.");
        }
        let cancellation = Cancellation::new(options, activity);
        self.desktop.begin_script(&cancellation);
        self.engine.run(script);
        let mut host = Host::new(&mut self.desktop, cancellation, outcome);
        let mut raw = serve(&mut self.engine, &mut host).err();
        let crash = host.finish(raw.as_mut().map(|raw| &mut raw.error));
        raw.or(crash.map(|crash| RawFailure::new(crash, None)))
    }
}

/// Answers the script's calls until it ends.
fn serve(engine: &mut Engine, host: &mut Host) -> Result<(), RawFailure> {
    let stop = |engine: &mut Engine, reason, line| {
        engine.halt(UNWIND);
        Err(RawFailure::new(reason, line))
    };
    loop {
        match engine.next_event() {
            Some(Event::Call { request, stack }) => {
                let answer = host.answer(&request);
                match host.view.cancellation.progress.stopped() {
                    Some(reason) => return stop(engine, reason, engine.line_in(&stack)),
                    None => engine.answer(answer),
                }
            }
            Some(Event::Ended(ending)) => return conclude(engine, host, ending),
            None => {
                if let Err(reason) = host.view.check() {
                    return stop(engine, reason, None);
                }
            }
        }
    }
}

fn conclude(engine: &mut Engine, host: &mut Host, ending: Ending) -> Result<(), RawFailure> {
    const ALL_LOST: &str = "All bindings are lost.";
    let out_of_memory = |loss: &str| {
        let cause = format!("The script used up its {} MiB of memory.", limits::HEAP_BYTES >> 20);
        let hint = format!("{loss} Hold less data at once.");
        Err(RawFailure::new(Error::new(ErrorKind::Limit, cause, hint), None))
    };
    match ending {
        Ending::Returned { text, json } => {
            host.report.conclude(&mut host.view, text.as_deref(), json);
            Ok(())
        }
        Ending::Threw { title, error, stack } => {
            Err(RawFailure { title, error, line: engine.line_in(&stack) })
        }
        Ending::OutOfMemory { dropped: Some(names) } if names.is_empty() => {
            out_of_memory("Bindings are kept.")
        }
        Ending::OutOfMemory { dropped: Some(names) } => {
            out_of_memory(&format!("Bindings are kept, but for {}.", names.join(", ")))
        }
        Ending::OutOfMemory { dropped: None } => {
            *engine = Engine::start();
            out_of_memory(ALL_LOST)
        }
        Ending::Broken => {
            *engine = Engine::start();
            let error = Error::new(ErrorKind::Script, "The JavaScript engine failed.", ALL_LOST);
            Err(RawFailure::new(error, None))
        }
    }
}
