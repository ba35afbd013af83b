//! Which Windows program a process of Wine runs.

use std::path::{Path, PathBuf};

use glovebox_protocol::Pid;

use super::program;
use crate::process::{open, variable};

pub fn is_loader(executable: &Path) -> bool {
    let name = program::name(executable);
    ["wine", "wine64"].contains(&name.strip_suffix("-preloader").unwrap_or(name))
}

/// Wine makes the program's path the first word of the command line, with a drive letter or without.
pub fn program(pid: Pid, first_word: &str) -> Option<PathBuf> {
    let path = first_word.trim_start_matches(r"\\?\").replace('\\', "/");
    let path = match path.split_once(":/").filter(|(drive, _)| drive.len() == 1) {
        Some((drive, rest)) => {
            let usual = || Some(Path::new(&variable(pid, "HOME")?).join(".wine"));
            let prefix = variable(pid, "WINEPREFIX").map(PathBuf::from).or_else(usual)?;
            let drive = prefix.join(format!("dosdevices/{}:", drive.to_lowercase()));
            drive.canonicalize().unwrap_or(drive).join(rest)
        }
        None => open(pid)?.cwd().ok()?.join(path),
    };
    Some(path.canonicalize().unwrap_or(path)).filter(|path| !is_loader(path))
}
