//! What the kernel says of a process.

use std::fs;
use std::path::{Path, PathBuf};

use glovebox_protocol::Pid;
use procfs::process::Stat;

use super::{program, wine};
use crate::process::{stat, variable};
use crate::sandbox;

pub struct Process {
    pub started: u64,
    /// Its executable or, for an interpreter, its script.
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// False if the program is known only by the name that the process gives itself. Password
    /// managers, for one, hide their executable.
    pub verified: bool,
    /// The AppImage file that it runs from. `program` is then under a mount with a random name.
    pub image: Option<PathBuf>,
    /// Wine, if `program` is a Windows program.
    pub runtime: Option<PathBuf>,
}

impl Process {
    /// `None` once it has exited, reaped or not.
    pub fn read(pid: Pid) -> Option<Process> {
        let folder = PathBuf::from(format!("/proc/{}", pid.0));
        let Stat { comm: name, starttime: started, .. } =
            stat(pid).filter(|stat| !matches!(stat.state, 'Z' | 'X'))?;

        let line = fs::read(folder.join("cmdline")).ok()?;
        let line = String::from_utf8_lossy(&line);
        let mut words = line.split('\0').filter(|word| !word.is_empty());
        let title = words.next();
        let arguments: Vec<String> = words.map(String::from).collect();
        let claimed = || {
            let name = title.unwrap_or(&name);
            program::find(name).unwrap_or_else(|| name.into())
        };

        let (program, verified) = match fs::read_link(folder.join("exe")) {
            Ok(link) => {
                let path = link.to_string_lossy();
                let path = PathBuf::from(path.strip_suffix(" (deleted)").unwrap_or(&path));
                let retitled = title.is_some_and(|name| !program::is_interpreter(Path::new(name)));
                if program::is_interpreter(&path) && retitled && arguments.is_empty() {
                    (claimed(), false)
                } else {
                    (path, true)
                }
            }
            // An exiting process loses its command line along with its executable.
            Err(_) if title.is_none() => return None,
            Err(_) => (claimed(), false),
        };
        let plain = Process { started, program, arguments, verified, image: None, runtime: None };
        if let Some(id) = sandbox::flatpak_id(pid) {
            return Some(Process { program: id.into(), ..plain });
        }
        if wine::is_loader(&plain.program)
            && let Some(program) = title.and_then(|word| wine::program(pid, word))
        {
            return Some(Process { program, runtime: Some(plain.program), ..plain });
        }
        let script = program::is_interpreter(&plain.program)
            .then(|| program::script(&plain.arguments, &folder.join("cwd")))
            .flatten();
        let (program, arguments) = script.unwrap_or((plain.program, &plain.arguments));
        let image = app_image(pid, &program);
        Some(Process { program, arguments: arguments.to_vec(), image, ..plain })
    }
}

/// Whatever an AppImage starts inherits these variables, so the program must lie in its mount.
fn app_image(pid: Pid, program: &Path) -> Option<PathBuf> {
    let is_mount = |folder: &&Path| {
        [".mount_", "appimage_extracted_"]
            .iter()
            .any(|start| program::name(folder).starts_with(start))
    };
    let mount = program.ancestors().find(is_mount)?;
    let is_own = Path::new(&variable(pid, "APPDIR")?) == mount;
    is_own.then(|| Path::new(&variable(pid, "APPIMAGE")?).canonicalize().ok())?
}
