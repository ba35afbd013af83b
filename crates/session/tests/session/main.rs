//! Whole sessions against a fake helper. The snapshots hold the text that a model reads.

mod actions;
mod arguments;
mod fake;
mod faults;
mod language;
mod queries;
mod reads;
mod rewriting;
mod typescript;

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use glovebox_protocol::{AppCall, Reply, Result};
use glovebox_session::{Outcome, RunOptions, Session};
use parking_lot::MutexGuard;
use tempfile::TempDir;

use crate::fake::World;

struct Rig {
    session: Session,
    world: fake::Shared,
    transcript: RefCell<String>,
    _folder: TempDir,
}

impl Rig {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("s");
        let world = fake::start(&socket);
        let session = Session::new("test", Arc::new(move || Ok(socket.clone())));
        Self { session, world, transcript: RefCell::default(), _folder: folder }
    }

    /// With `app` bound and read once.
    fn with_app() -> Self {
        let rig = Self::new();
        rig.value("const app = await gb.getApp('Notes')");
        rig.transcript.take();
        rig
    }

    fn world(&self) -> MutexGuard<'_, World> {
        self.world.lock()
    }

    fn hook(
        &self,
        hook: impl FnMut(&mut World, &AppCall) -> Option<Result<Reply>> + Send + 'static,
    ) {
        self.world().hook = Some(Box::new(hook));
    }

    fn run_with(&self, code: &str, options: &RunOptions) -> Outcome {
        let outcome = self.session.run(code, options);
        let script = code.replace('\n', "\n> ");
        *self.transcript.borrow_mut() += &format!("> {script}\n{}\n\n", outcome.text());
        outcome
    }

    fn run(&self, code: &str) -> Outcome {
        self.run_with(code, &RunOptions::default())
    }

    fn run_for(&self, ms: u64, code: &str) -> Outcome {
        let timeout = Duration::from_millis(ms);
        self.run_with(code, &RunOptions { timeout, ..RunOptions::default() })
    }

    /// The value, as JSON, of a script that must not fail.
    fn value(&self, code: &str) -> String {
        let outcome = self.run(code);
        assert_eq!(outcome.failure, None, "{code}");
        outcome.value_json.unwrap_or_default()
    }

    /// Runs the scripts, and gives each with its output, after those that ran before.
    fn transcript(&self, scripts: &[&str]) -> String {
        scripts.iter().for_each(|code| drop(self.run(code)));
        self.transcript.take()
    }
}
