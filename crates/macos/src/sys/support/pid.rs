//! Process ids, as macOS has them.

use glovebox_protocol::Pid;
use objc2_app_kit::NSRunningApplication;

/// `pid_t` is signed, and no process has a pid that doesn't fit.
pub fn raw(pid: Pid) -> libc::pid_t {
    pid.0.try_into().unwrap_or(libc::pid_t::MAX)
}

pub fn pid_of(app: &NSRunningApplication) -> Option<Pid> {
    app.processIdentifier().try_into().ok().map(Pid)
}
