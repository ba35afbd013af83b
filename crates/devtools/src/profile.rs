//! Whether a browser would run on a profile of the person's. Whoever has the pipe has its cookies.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where browsers keep a profile that they make themselves, from the home folder.
const SETTINGS_FOLDERS: [&str; 4] = [".config", "snap", ".var", "Library/Application Support"];

/// A private desktop gives each browser a profile of its own, unless the command names one.
pub fn is_the_persons(command: &Command, is_private_desktop: bool) -> bool {
    let Some(named) = option(command, "user-data-dir").filter(|it| !it.is_empty()) else {
        return !is_private_desktop;
    };
    let real = |path: PathBuf| path.canonicalize().unwrap_or(path);
    let named = real(command.get_current_dir().unwrap_or(Path::new("")).join(named));
    let usual = SETTINGS_FOLDERS.map(|it| env::home_dir().unwrap_or_default().join(it));
    let moved = env::var_os("XDG_CONFIG_HOME").filter(|_| !is_private_desktop).map(PathBuf::from);
    usual.into_iter().chain(moved).any(|folder| named.starts_with(real(folder)))
}

/// Its value, which is empty for a plain switch. The last one counts, with one dash or two.
pub fn option<'a>(command: &'a Command, name: &str) -> Option<&'a str> {
    let options = command.get_args().filter_map(|word| word.to_str()?.strip_prefix('-'));
    let pairs = options
        .map(|it| it.trim_start_matches('-'))
        .map(|it| it.split_once('=').unwrap_or((it, "")));
    pairs.filter(|it| it.0 == name).last().map(|it| it.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_profile_apart_from_the_persons_settings_gets_the_pipe() {
        let home = env::home_dir().unwrap();
        let own = format!("--user-data-dir={}/.config/browser", home.display());
        let cases: [(&[&str], _); 5] = [
            (&[], [true, false]),
            (&["--user-data-dir=/tmp/fresh"], [false, false]),
            (&[&own], [true, true]),
            (&["--user-data-dir=/tmp/fresh", &own[1..]], [true, true]),
            (&["--user-data-dir=.config/browser"], [true, true]),
        ];
        for (words, expected) in cases {
            let mut command = Command::new("browser");
            command.args(words).current_dir(&home);
            assert_eq!([false, true].map(|it| is_the_persons(&command, it)), expected, "{words:?}");
        }
    }
}
