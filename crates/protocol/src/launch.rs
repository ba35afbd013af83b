//! Commands that a person or a program has named, and the processes that the helper started.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A command, as `glovebox launch` was given it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandLine {
    pub words: Vec<String>,
    /// An absolute path.
    pub cwd: String,
    /// The variables that were given with it.
    pub env: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    /// By default, the name of its program or of its folder.
    pub name: Option<String>,
    pub command: CommandLine,
    /// The rest of its environment.
    pub inherited: BTreeMap<String, String>,
    /// How long it may take to show a window.
    pub timeout_ms: u64,
    /// With no `name`: a running copy of the same command stays, and this one gets another name.
    pub another_copy: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProcessCall {
    /// Gives `News`. With `may_be_exiting`, it first waits a moment for the app's exit.
    News { may_be_exiting: bool },
    /// Gives `Text`: all of its output or, with `errors`, from its first error on.
    Logs { errors: bool },
    /// Ends it, and starts it as before. Gives `App`.
    Restart,
    /// Gives `Done`.
    Kill,
}

/// What a launched app has done since this connection last asked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct News {
    /// Its standard error, folded and cut for a model to read. Each line starts with `| `.
    pub lines: Vec<String>,
    /// Set if it has crashed. The error has the last lines.
    pub crash: Option<crate::Error>,
}
