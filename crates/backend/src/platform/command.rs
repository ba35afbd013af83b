//! From a command line to a process that is ready to start.

use std::collections::BTreeMap;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use glovebox_protocol::{CommandLine, Error, ErrorKind, Result};

/// Looks on the command's own `PATH`, and in its own folder. Links are not followed, since a
/// virtual environment's Python is one.
pub fn find_program(line: &CommandLine, inherited: &BTreeMap<String, String>) -> Result<PathBuf> {
    let first = line.words.first().map_or("", String::as_str);
    let path = line.env.get("PATH").or(inherited.get("PATH"));
    which::which_in(first, path, &line.cwd).map_err(|_| {
        let hint = if PathBuf::from(&line.cwd).join(first).is_file() {
            "That file is neither executable nor on PATH: put its interpreter or ./ before it."
        } else if first.contains([' ', '=']) {
            "Give each argument as a word of its own, or use sh -c."
        } else {
            "Check its name, PATH and the folder."
        };
        Error::new(ErrorKind::NotFound, format!("There is no command {first:?}."), hint)
    })
}

/// The command has just the variables that it was given.
pub fn command_of(line: &CommandLine, inherited: &BTreeMap<String, String>) -> Result<Command> {
    let mut command = Command::new(find_program(line, inherited)?);
    command.arg0(&line.words[0]).args(&line.words[1..]).current_dir(&line.cwd);
    command.env_clear().envs(inherited).env("PWD", &line.cwd).envs(&line.env);
    Ok(command)
}
