//! The pipes that a process group writes to.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::ioctl_fionread;

use crate::LineKind;

/// After this long, or this many bytes, text with no line end counts as a line.
const UNFINISHED_TIME: Duration = Duration::from_millis(200);
const UNFINISHED_BYTES: usize = 2 << 20;

pub struct Stream {
    pub kind: LineKind,
    pub pipe: PipeReader,
    unfinished: Vec<u8>,
    written: Instant,
    /// No process can write to it any more, and all has been read.
    pub is_closed: bool,
}

impl Stream {
    pub fn new(kind: LineKind) -> io::Result<(Stream, PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        let (unfinished, written) = (Vec::new(), Instant::now());
        Ok((Stream { kind, pipe, unfinished, written, is_closed: false }, writer))
    }

    /// Never waits.
    pub fn take_lines(&mut self, is_complete: bool) -> io::Result<Vec<u8>> {
        if await_input([&self.pipe], Duration::ZERO) {
            let waiting = ioctl_fionread(&self.pipe)?;
            self.is_closed = (&self.pipe).take(waiting).read_to_end(&mut self.unfinished)? == 0;
            self.written = Instant::now();
        }
        let takes_all = is_complete
            || self.is_closed
            || self.written.elapsed() > UNFINISHED_TIME
            || self.unfinished.len() > UNFINISHED_BYTES;
        let last_end = self.unfinished.iter().rposition(|&byte| byte == b'\n');
        let length =
            if takes_all { self.unfinished.len() } else { last_end.map_or(0, |at| at + 1) };
        Ok(self.unfinished.drain(..length).collect())
    }
}

/// Whether one of them has input, or has been closed, within that time.
pub fn await_input<'a>(pipes: impl IntoIterator<Item = &'a PipeReader>, time: Duration) -> bool {
    let mut pipes = Vec::from_iter(pipes.into_iter().map(|it| PollFd::new(it, PollFlags::IN)));
    poll(&mut pipes, Timespec::try_from(time).ok().as_ref()).is_ok_and(|ready| ready > 0)
}

/// A process that takes over the pipes once its standard input closes, as it does when the helper
/// leaves or is killed, and discards what comes. With no reader, the app's next write would kill it.
/// It ends with the last writer, and ignores the signals that ask the app to save and leave.
pub fn start_standby(stdout: &PipeReader, stderr: &PipeReader) -> io::Result<Child> {
    const SCRIPT: &str = "trap '' INT TERM HUP; read -r line
        cat <&1 >/dev/null 2>&1 & exec cat <&2 >/dev/null 2>&1";
    let mut command = Command::new("/bin/sh");
    command.args(["-c", SCRIPT]).current_dir("/").process_group(0);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.stdin(Stdio::piped()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()
}
