//! The processes of one launch, and how the first of them ended.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::sync::{Arc, OnceLock};
use std::thread;

use glovebox_backend::ProcessGroup;
use glovebox_protocol::Pid;

const STDERR_TAIL_BYTES: u64 = 400;

pub struct Spawned {
    leader: Pid,
    failure: OnceLock<String>,
}

impl Spawned {
    pub fn start(mut command: Command) -> io::Result<Arc<Spawned>> {
        // A file, since a pipe would kill the app once the helper had left.
        let stderr = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(stderr.try_clone()?);
        let mut child = command.process_group(0).spawn()?;
        let spawned = Arc::new(Spawned { leader: Pid(child.id()), failure: OnceLock::new() });
        let shared = spawned.clone();
        thread::spawn(move || {
            let Some(status) = child.wait().ok().filter(|status| !status.success()) else { return };
            shared.failure.get_or_init(|| match tail(&stderr).unwrap_or_default().trim() {
                "" => status.to_string(),
                words => format!("{status}; it said {words:?}"),
            });
        });
        Ok(spawned)
    }
}

impl ProcessGroup for Spawned {
    fn leader(&self) -> Pid {
        self.leader
    }

    fn contains(&self, pid: Pid) -> bool {
        pid == self.leader || group_of(pid) == Some(self.leader)
    }

    fn failure(&self) -> Option<String> {
        self.failure.get().cloned()
    }
}

fn group_of(pid: Pid) -> Option<Pid> {
    let pid = rustix::process::Pid::from_raw(pid.0.try_into().ok()?)?;
    Some(Pid(rustix::process::getpgid(Some(pid)).ok()?.as_raw_pid().try_into().ok()?))
}

fn tail(file: &File) -> io::Result<String> {
    let length = file.metadata()?.len();
    let start = length.saturating_sub(STDERR_TAIL_BYTES);
    let mut bytes = vec![0; (length - start) as usize];
    file.read_exact_at(&mut bytes, start)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
