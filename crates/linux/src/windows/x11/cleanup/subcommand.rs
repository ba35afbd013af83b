//! Child processes that outlive the helper.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use glovebox_protocol::ErrorKind;

use crate::windows::x11::server::{XError, XResult};

/// Starts a subcommand of this executable, out of reach of a signal to the helper's group.
pub fn spawn_self(subcommand: &str, output: Stdio) -> XResult<Child> {
    // This path works even after an upgrade has replaced the file.
    let mut command = Command::new("/proc/self/exe");
    command.arg0("glovebox-x11").arg(subcommand).process_group(0);
    command.stdin(Stdio::piped()).stdout(output).stderr(Stdio::null()).spawn().map_err(|error| {
        let cause = format!("The helper can't start its {subcommand} process: {error}.");
        XError::new(ErrorKind::Setup, cause, "Run `glovebox doctor`.")
    })
}
