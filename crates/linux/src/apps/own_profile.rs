//! Keeps a browser, or a mail or chat client, on a private desktop out of the person's own profile.
//!
//! The desktop's variables do that for Chromium and current Gecko, however they are started. This is
//! for the rest, and for packages, which replace those variables.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use glovebox_backend::Identity;

use super::packages;
use crate::toolkits;

/// Set on a private desktop: the folder of its apps' files.
const DESKTOP_FILES: &str = "GLOVEBOX_DESKTOP_FILES";
const CATEGORIES: [&str; 5] = ["WebBrowser", "Email", "InstantMessaging", "Chat", "IRCClient"];

pub fn isolate(command: &mut Command, app: &Identity) -> io::Result<()> {
    let (Some(files), Some(home)) = (std::env::var_os(DESKTOP_FILES), std::env::home_dir()) else {
        return Ok(());
    };
    let heeds_variables = toolkits::heeds_profile_variable(&app.executable);
    let is_filed = app.categories.iter().any(|it| CATEGORIES.contains(&it.as_str()));
    if heeds_variables.unwrap_or(!is_filed) {
        return Ok(());
    }
    match packages::snap_name(&app.executable) {
        Some(snap) => {
            let folder = folder_for_snap(snap, Path::new(&files), &home)?;
            command.envs(toolkits::profile_variables().map(|name| (name, &folder)));
        }
        None => {
            for name in toolkits::profile_variables() {
                command.env_remove(name);
            }
            command.env("HOME", home_without_settings(Path::new(&files), &home)?);
        }
    }
    Ok(())
}

/// It has a link to each of the person's files and folders but the hidden ones.
fn home_without_settings(files: &Path, home: &Path) -> io::Result<PathBuf> {
    let own = files.join("home");
    fs::create_dir_all(&own)?;
    for entry in fs::read_dir(home).into_iter().flatten().flatten() {
        let link = own.join(entry.file_name());
        // Some clients keep their mail in sight.
        let is_mail = entry.file_name().eq_ignore_ascii_case("mail");
        if !entry.file_name().as_bytes().starts_with(b".") && !is_mail && !link.exists() {
            symlink(entry.path(), link).ok();
        }
    }
    Ok(own)
}

/// A snap can reach no hidden folder. By the link, the folder ends or is set aside with the desktop.
fn folder_for_snap(snap: &str, files: &Path, home: &Path) -> io::Result<PathBuf> {
    let link = files.join("snaps").join(snap);
    if !link.exists() {
        let common = home.join("snap").join(snap).join("common");
        fs::create_dir_all(&common)?;
        fs::create_dir_all(files.join("snaps"))?;
        fs::remove_file(&link).ok();
        symlink(tempfile::Builder::new().prefix("glovebox-").tempdir_in(common)?.keep(), &link)?;
    }
    fs::read_link(link)
}
