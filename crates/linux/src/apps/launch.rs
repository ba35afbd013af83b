//! Starting an app: its command line, with no shell.

use std::path::Path;
use std::process::Command;

use glovebox_backend::Identity;
use glovebox_protocol::{Error, ErrorKind, Result};

use super::catalog::InstalledApp;
use super::program;
use crate::toolkits;

/// Only a desktop entry can say that a program takes a file, and where.
pub fn command(
    app: &Identity,
    entry: Option<&InstalledApp>,
    open: Option<&str>,
) -> Result<Command> {
    let mut words = match entry {
        Some(entry) => {
            let takes_urls = entry.source.exec().is_some_and(|e| e.to_lowercase().contains("%u"));
            let open = open.map(|target| argument(target, takes_urls)).transpose()?;
            let files: Vec<&str> = open.as_deref().into_iter().collect();
            let words = entry.source.parse_exec_with_uris(&files, &[] as &[&str]);
            words.map_err(|error| cannot_start(app, &error))?
        }
        None if program::is_graphical(&app.executable) => {
            vec![app.executable.to_string_lossy().into_owned()]
        }
        None => return Err(cannot_start(app, &"it has no desktop entry")),
    };
    let placed = entry.is_some_and(|entry| entry.source.parse_exec().is_ok_and(|w| w != words));
    if open.is_some() && (!placed || program::is_interpreter(&app.executable)) {
        return Err(Error::new(
            ErrorKind::Invalid,
            format!("{:?} has no desktop entry that takes a file or URL.", app.name),
            "Get it without `open`, and use its own Open command.",
        ));
    }
    add_toolkit_arguments(&mut words, &app.executable);
    let mut command = Command::new(&words[0]);
    add_toolkit_variables(command.args(&words[1..]));
    let folder = entry.and_then(|entry| entry.source.path()).filter(|path| !path.is_empty());
    if let Some(folder) = folder.map(Into::into).or_else(std::env::home_dir).filter(|f| f.is_dir())
    {
        command.current_dir(folder);
    }
    Ok(command)
}

fn add_toolkit_arguments(words: &mut Vec<String>, executable: &Path) {
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, toolkits::launch_arguments(executable).map(String::from));
}

fn add_toolkit_variables(command: &mut Command) {
    for (name, value) in toolkits::launch_environment() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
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

pub fn cannot_start(app: &Identity, cause: &dyn std::fmt::Display) -> Error {
    let cause = format!("{:?} can't be started: {cause}.", app.name);
    Error::new(ErrorKind::Failed, cause, "Ask the person to start it.")
}
