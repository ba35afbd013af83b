//! Finding and launching apps.

use std::path::PathBuf;
use std::sync::Arc;

use glovebox_protocol::{Pid, Result};

/// Who an app is. For a running one it comes from the process, never from what the app calls itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Identity {
    /// The bundle id or desktop id, else the executable's name.
    pub id: String,
    pub name: String,
    /// Other names that people know it by, such as localised ones. For finding it, not for policy.
    pub aliases: Vec<String>,
    pub executable: PathBuf,
    /// What its desktop entry or bundle files it under, such as `TerminalEmulator`.
    pub categories: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunningApp {
    pub pid: Pid,
    /// When the process started, in any unit. It tells a reused pid apart.
    pub started: u64,
    pub identity: Identity,
}

/// What to start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LaunchSpec {
    pub app: Identity,
    /// A file or URL for it.
    pub open: Option<String>,
}

/// The processes that come from one launch: a wrapper script, the program, its plug-ins.
pub trait ProcessGroup: Send + Sync {
    /// The process that was started. It may pass the work on to another and exit.
    fn leader(&self) -> Pid;

    fn contains(&self, pid: Pid) -> bool;

    /// How the leader has failed, if it has and the platform can tell.
    fn failure(&self) -> Option<String>;
}

/// A launch that the system carried out, of which only the pid is known.
pub struct SingleProcess(pub Pid);

impl ProcessGroup for SingleProcess {
    fn leader(&self) -> Pid {
        self.0
    }

    fn contains(&self, pid: Pid) -> bool {
        pid == self.0
    }

    fn failure(&self) -> Option<String> {
        None
    }
}

pub trait Apps: Send + Sync {
    /// Processes that have a window or are known as apps. Never the helper itself.
    fn running(&self) -> Result<Vec<RunningApp>>;

    /// `None` once the process is gone. Cheap: it is asked on every call.
    fn process(&self, pid: Pid) -> Option<RunningApp>;

    fn installed(&self) -> Result<Vec<Identity>>;

    /// An app that `installed` doesn't list, by its path or its command's name.
    fn locate(&self, name: &str) -> Option<Identity>;

    /// Starts the app, or hands `open` to it, without taking focus.
    fn launch(&self, spec: &LaunchSpec) -> Result<Arc<dyn ProcessGroup>>;
}
