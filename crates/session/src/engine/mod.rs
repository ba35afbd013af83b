//! The JavaScript engine, on a thread of its own. A script reaches the outside by one blocking
//! call, which the thread that runs the session answers. So actions happen in the order that the
//! script makes them, awaited or not, and a script that spins holds nothing but its engine.
//!
//! The engine keeps its compiled modules on disk unless `V82JSC_NO_BC_CACHE` is set. A library can't
//! safely change its host's environment, so setting that is left to the host.

mod isolate;
mod quickjs;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use deno_core::v8::IsolateHandle;
use glovebox_protocol::Error;
use serde::Deserialize;

use crate::rewrite::Script;

/// The longest that a running script keeps the session from looking for a stop.
const TICK: Duration = Duration::from_millis(10);
const THREAD_STACK_BYTES: usize = 16 << 20;

pub enum Event {
    /// The script waits for `Engine::answer`.
    Call {
        request: String,
        stack: String,
    },
    Ended(Ending),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ending {
    /// `text` is the value as it should be printed, if it should be.
    Returned {
        text: Option<String>,
        json: Option<String>,
    },
    Threw {
        title: String,
        error: Error,
        stack: String,
    },
    /// With the bindings that had to go to make room, or `None` if that wasn't enough.
    #[serde(skip)]
    OutOfMemory {
        dropped: Option<Vec<String>>,
    },
    /// It was halted, or the engine itself failed.
    #[serde(skip)]
    Broken,
}

struct Job {
    script: Script,
    file: String,
}

/// What both threads hold.
#[derive(Default)]
struct Shared {
    /// Set once the engine has started, to `None` if it couldn't.
    isolate: OnceLock<Option<IsolateHandle>>,
    halting: AtomicBool,
}

pub struct Engine {
    jobs: Sender<Job>,
    events: Receiver<Event>,
    answers: Sender<String>,
    shared: Arc<Shared>,
    scripts: u64,
    running: bool,
}

impl Engine {
    pub fn start() -> Self {
        let (jobs, job_queue) = mpsc::channel();
        let (event_sender, events) = mpsc::channel();
        let (answers, answer_queue) = mpsc::channel();
        let shared = Arc::<Shared>::default();
        let port = isolate::Port::new(event_sender, answer_queue, shared.clone());
        let thread = thread::Builder::new().name("script".into()).stack_size(THREAD_STACK_BYTES);
        // If there is no thread, the channels close, and the first script ends as `Broken`.
        let _ = thread.spawn(move || isolate::serve(&job_queue, port));
        Self { jobs, events, answers, shared, scripts: 0, running: false }
    }

    pub fn run(&mut self, script: Script) {
        if let Some(isolate) = self.shared.isolate.wait() {
            isolate.cancel_terminate_execution();
        }
        self.shared.halting.store(false, Ordering::SeqCst);
        self.scripts += 1;
        self.running = true;
        let _ = self.jobs.send(Job { script, file: self.file() });
    }

    /// Waits for one tick at most.
    pub fn next_event(&mut self) -> Option<Event> {
        let event = match self.events.recv_timeout(TICK) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => return None,
            Err(RecvTimeoutError::Disconnected) => Event::Ended(Ending::Broken),
        };
        self.running = !matches!(event, Event::Ended(_));
        Some(event)
    }

    pub fn answer(&self, answer: String) {
        let _ = self.answers.send(answer);
    }

    /// Stops the script, if one runs. False if it hasn't ended by then.
    pub fn halt(&mut self, patience: Duration) -> bool {
        let started = Instant::now();
        while self.running {
            self.shared.halting.store(true, Ordering::SeqCst);
            if let Some(Some(isolate)) = self.shared.isolate.get() {
                isolate.terminate_execution();
            }
            // Wakes a script that waits for an answer. An unused one is dropped by the next job.
            self.answer(String::new());
            if started.elapsed() >= patience {
                return false;
            }
            self.next_event();
        }
        true
    }

    /// The innermost line of the latest script in a stack trace.
    pub fn line_in(&self, stack: &str) -> Option<u32> {
        let (_, place) = stack.split_once(&format!("{}:", self.file()))?;
        place.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
    }

    fn file(&self) -> String {
        format!("script-{}", self.scripts)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.halt(Duration::ZERO);
    }
}
