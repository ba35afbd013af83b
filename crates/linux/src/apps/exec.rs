//! The command line of a desktop entry.

use std::fs;

use freedesktop_desktop_entry::DesktopEntry;

/// Its words, with the field codes filled in. The entry's own parser takes a code only as a whole
/// word, and so gets `--uri=%u`, `%i` and `%%` wrong.
pub fn command_line(entry: &DesktopEntry, open: Option<&str>) -> Option<Vec<String>> {
    let mut words = Vec::new();
    for word in shlex::split(&exec(entry)?)? {
        if word == "%i" {
            let icon = entry.icon().filter(|icon| !icon.is_empty());
            words.extend(icon.into_iter().flat_map(|icon| ["--icon".into(), icon.into()]));
        } else {
            words.extend(expand(&word, entry, open));
        }
    }
    (!words.is_empty()).then_some(words)
}

pub fn takes_urls(entry: &DesktopEntry) -> bool {
    entry.exec().is_some_and(|exec| exec.replace("%%", "").to_lowercase().contains("%u"))
}

/// An app that D-Bus can activate is run like any other, so that it gets our environment. If its
/// entry has no command, its service file does.
fn exec(entry: &DesktopEntry) -> Option<String> {
    if let Some(exec) = entry.exec() {
        return Some(exec.to_owned());
    }
    let share = entry.path.parent()?.parent().filter(|_| entry.dbus_activatable())?;
    let service = fs::read_to_string(share.join(format!("dbus-1/services/{}.service", entry.id())));
    let exec = service.ok()?.lines().find_map(|line| line.strip_prefix("Exec="))?.to_owned();
    // With this flag, the app would wait for a call and open no window.
    Some(exec.replace("--gapplication-service", "").replace('%', "%%"))
}

/// `None` for a word that has no meaning without a file.
fn expand(word: &str, entry: &DesktopEntry, open: Option<&str>) -> Option<String> {
    let (mut expanded, mut rest) = (String::new(), word.chars());
    while let Some(character) = rest.next() {
        if character != '%' {
            expanded.push(character);
            continue;
        }
        match rest.next() {
            // This may be a shell's script, in which a file's name would be read as code.
            Some('f' | 'F' | 'u' | 'U') if word.contains(char::is_whitespace) => {}
            Some('f' | 'F' | 'u' | 'U') => expanded += open?,
            Some('c') => expanded += &entry.name(&[] as &[&str])?,
            Some('k') => expanded += entry.path.to_str()?,
            Some('d' | 'D' | 'n' | 'N' | 'v' | 'm') => return None,
            Some('%') | None => expanded.push('%'),
            Some(other) => expanded.extend(['%', other]),
        }
    }
    Some(expanded)
}
