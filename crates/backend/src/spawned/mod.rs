//! A process group that the helper starts itself, with its output.

mod output;

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use glovebox_protocol::Pid;
use parking_lot::Mutex;
use rustix::process::{self, Signal};

use self::output::Output;
pub use self::output::{Classifier, by_stream};
use crate::{OutputLine, ProcessGroup};

/// How often output is collected when nobody asks. Within that time, standard output is taken to
/// have come before standard error.
const COLLECT_EVERY: Duration = Duration::from_millis(100);

pub struct Spawned {
    leader: process::Pid,
    state: Mutex<State>,
}

struct State {
    child: Child,
    exit: Option<ExitStatus>,
    /// Once the group is empty, its id may be given to another.
    is_over: bool,
    output: Output,
}

impl Spawned {
    pub fn start(command: Command, classify: Classifier) -> io::Result<Arc<Spawned>> {
        Self::start_with(command, classify, |_| Ok(()))
    }

    /// `finish` gets the command once its environment is complete.
    pub fn start_with(
        mut command: Command,
        classify: Classifier,
        finish: impl FnOnce(&mut Command) -> io::Result<()>,
    ) -> io::Result<Arc<Spawned>> {
        let (output, [stdout, stderr]) = Output::new(classify)?;
        // Python would hold back what it prints, and say nothing of a crash in native code.
        command.env("PYTHONUNBUFFERED", "1").env("PYTHONFAULTHANDLER", "1");
        command.stdin(Stdio::null()).stdout(stdout).stderr(stderr);
        finish(&mut command)?;
        let child = command.process_group(0).spawn()?;
        let leader = process::Pid::from_child(&child);
        let state = Mutex::new(State { child, exit: None, is_over: false, output });
        let spawned = Arc::new(Spawned { leader, state });
        let watched = spawned.clone();
        thread::spawn(move || {
            while !watched.is_over() {
                thread::sleep(COLLECT_EVERY);
            }
        });
        Ok(spawned)
    }

    fn updated(&self) -> parking_lot::MutexGuard<'_, State> {
        let mut state = self.state.lock();
        state.exit = state.exit.or_else(|| state.child.try_wait().ok()?);
        state.is_over |=
            state.exit.is_some() && process::test_kill_process_group(self.leader).is_err();
        let has_exited = state.exit.is_some();
        state.output.collect(has_exited);
        state
    }
}

impl ProcessGroup for Spawned {
    fn leader(&self) -> Pid {
        Pid(self.leader.as_raw_pid().unsigned_abs())
    }

    fn contains(&self, pid: Pid) -> bool {
        let pid = pid.0.try_into().ok().and_then(process::Pid::from_raw);
        let is_member = |pid| pid == self.leader || process::getpgid(Some(pid)) == Ok(self.leader);
        !self.state.lock().is_over && pid.is_some_and(is_member)
    }

    fn exit(&self) -> Option<ExitStatus> {
        self.updated().exit
    }

    fn is_over(&self) -> bool {
        self.updated().is_over
    }

    fn output(&self, from: u64) -> Vec<OutputLine> {
        self.updated().output.since(from)
    }

    fn terminate(&self, force: bool) {
        let state = self.updated();
        if !state.is_over {
            let signal = if force { Signal::KILL } else { Signal::TERM };
            let _ = process::kill_process_group(self.leader, signal);
        }
    }
}
