//! Starting an app: its command line, with no shell.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use glovebox_backend::{Identity, command_of, find_program};
use glovebox_protocol::{CommandLine, Error, ErrorKind, Result};

use super::catalog::InstalledApp;
use super::{exec, packages, program};
use crate::toolkits;

/// Only a desktop entry can say that a program takes a file, and where.
pub fn command(
    app: &Identity,
    entry: Option<&InstalledApp>,
    open: Option<&str>,
) -> Result<Command> {
    let mut words = match entry {
        Some(entry) => {
            let takes_urls = exec::takes_urls(&entry.source);
            let open = open.map(|target| argument(target, takes_urls)).transpose()?;
            let words = exec::command_line(&entry.source, open.as_deref());
            words.ok_or_else(|| cannot_start(app, &"its desktop entry has no command"))?
        }
        None if program::is_graphical(&app.executable) => {
            vec![app.executable.to_string_lossy().into_owned()]
        }
        None => return Err(cannot_start(app, &"it has no desktop entry")),
    };
    let placed = entry
        .is_some_and(|entry| exec::command_line(&entry.source, None).is_some_and(|w| w != words));
    if open.is_some() && (!placed || program::is_interpreter(&app.executable)) {
        return Err(Error::new(
            ErrorKind::Invalid,
            format!("{:?} has no desktop entry that takes a file or URL.", app.name),
            "Get it without `open`, and use its own Open command.",
        ));
    }
    add_toolkit_arguments(&mut words, &app.executable);
    let mut command = Command::new(&words[0]);
    toolkits::set_launch_environment(command.args(&words[1..]), &app.executable);
    let folder = entry.and_then(|entry| entry.source.path()).filter(|path| !path.is_empty());
    if let Some(folder) = folder.map(Into::into).or_else(std::env::home_dir).filter(|f| f.is_dir())
    {
        command.current_dir(folder);
    }
    Ok(command)
}

pub fn given_command(line: &CommandLine, inherited: &BTreeMap<String, String>) -> Result<Command> {
    let program = packages::executable_of(find_program(line, inherited)?);
    let mut line = line.clone();
    add_toolkit_arguments(&mut line.words, &program);
    let mut command = command_of(&line, inherited)?;
    toolkits::set_launch_environment(&mut command, &program);
    Ok(command)
}

fn add_toolkit_arguments(words: &mut Vec<String>, executable: &Path) {
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    let needed = |path: PathBuf| toolkits::launch_arguments(&path).map(String::from).collect();
    let mut candidates = packages::program_paths(executable).into_iter().map(needed);
    words.splice(end..end, candidates.find(|it: &Vec<_>| !it.is_empty()).unwrap_or_default());
}

fn argument(target: &str, takes_urls: bool) -> Result<String> {
    if !target.starts_with(|first: char| first == '/' || first.is_ascii_alphabetic()) {
        let cause = format!("{target:?} could be read as an option.");
        return Err(Error::new(ErrorKind::Invalid, cause, "Give an absolute path or a URL."));
    }
    Ok(match target.strip_prefix("file://").filter(|path| !takes_urls && path.starts_with('/')) {
        Some(path) => percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned(),
        None => target.to_owned(),
    })
}

fn cannot_start(app: &Identity, cause: &dyn std::fmt::Display) -> Error {
    let cause = format!("{:?} can't be started: {cause}.", app.name);
    Error::new(ErrorKind::Failed, cause, "Ask the person to start it.")
}
