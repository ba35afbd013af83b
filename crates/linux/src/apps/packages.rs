//! Where Flatpak and Snap keep their apps.

use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};

/// A package may hold thousands of folders. Its program is near the top.
const MOST_FOLDERS: usize = 3_000;

fn flatpak_installations() -> impl Iterator<Item = PathBuf> {
    let own = std::env::home_dir().map(|home| home.join(".local/share/flatpak"));
    own.into_iter().chain(["/var/lib/flatpak".into()])
}

/// A login shell adds these to `XDG_DATA_DIRS`, but a service or an MCP client may not have them.
pub fn entry_folders() -> impl Iterator<Item = PathBuf> {
    let exports = flatpak_installations().map(|root| root.join("exports/share/applications"));
    exports.chain(["/var/lib/snapd/desktop/applications".into()])
}

/// What an `Identity` has as the executable of this command.
pub fn executable_of(command: PathBuf) -> PathBuf {
    match command.strip_prefix("/snap/bin") {
        Ok(name) => Path::new("/snap").join(name),
        Err(_) => command.canonicalize().unwrap_or(command),
    }
}

pub fn snap_name(executable: &Path) -> Option<&str> {
    executable.strip_prefix("/snap").ok()?.iter().next()?.to_str()
}

/// Paths that stand for the program, one in each folder where it may lie. `executable` is that of
/// an `Identity`: for a package, a Flatpak's id or `/snap/NAME`.
pub fn program_paths(executable: &Path) -> Vec<PathBuf> {
    let roots = match executable.parent() {
        Some(parent) if parent == Path::new("/snap") => vec![executable.join("current")],
        _ if executable.is_relative() => (flatpak_installations())
            .map(|root| root.join("app").join(executable).join("current/active/files"))
            .collect(),
        _ => return vec![executable.into()],
    };
    folders_below(roots).take(MOST_FOLDERS).map(|folder| folder.join("program")).collect()
}

/// Level by level. Links are not followed.
fn folders_below(roots: Vec<PathBuf>) -> impl Iterator<Item = PathBuf> {
    let mut pending = VecDeque::from(roots);
    std::iter::from_fn(move || {
        let folder = pending.pop_front()?;
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let inner = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        pending.extend(inner.map(|entry| entry.path()));
        Some(folder)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_is_searched_from_the_top() {
        let package = tempfile::tempdir().unwrap();
        fs::create_dir_all(package.path().join("usr/lib")).unwrap();
        std::os::unix::fs::symlink("/", package.path().join("host")).unwrap();
        let found: Vec<_> = folders_below(vec![package.path().into()]).collect();
        assert_eq!(found, ["", "usr", "usr/lib"].map(|it| package.path().join(it)));
        assert_eq!(program_paths(Path::new("/snap/a"))[0], Path::new("/snap/a/current/program"));
        assert_eq!(program_paths(Path::new("/usr/bin/a")), [Path::new("/usr/bin/a")]);
    }
}
