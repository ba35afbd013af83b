//! The installed desktop entries, and which of them a program is.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use freedesktop_desktop_entry::{DesktopEntry, Iter, get_languages_from_env};
use glovebox_backend::Identity;
use parking_lot::Mutex;

use super::{exec, program};

const RECENT: Duration = Duration::from_secs(5);

pub struct InstalledApp {
    pub source: DesktopEntry,
    /// Menus show it. The others only serve to recognise a running app.
    pub listed: bool,
    identity: Identity,
    /// What it always passes to its program, such as `--calc`.
    arguments: Vec<String>,
    /// If its program is a shell script, the words of the commands that it hands over to.
    handover: Vec<String>,
}

#[derive(Default)]
pub struct Entries {
    files: Vec<(PathBuf, Option<SystemTime>)>,
    entries: Vec<InstalledApp>,
}

pub struct Catalog {
    folders: Vec<PathBuf>,
    checked: Mutex<Option<(Instant, Arc<Entries>)>>,
}

impl Catalog {
    /// An entry in an earlier folder hides one with the same id in a later one.
    pub fn new(folders: Vec<PathBuf>) -> Self {
        Self { folders, checked: Mutex::default() }
    }

    /// Cheap, and may be a few seconds old.
    pub fn recent(&self) -> Arc<Entries> {
        let cached = self.checked.lock().clone().filter(|(when, _)| when.elapsed() < RECENT);
        cached.map_or_else(|| self.current(), |(_, entries)| entries)
    }

    pub fn current(&self) -> Arc<Entries> {
        let modified = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
        let paths = Iter::new(self.folders.iter().cloned());
        let files: Vec<_> = paths.map(|path| (path.clone(), modified(&path))).collect();
        let mut checked = self.checked.lock();
        let unchanged = checked.take().map(|(_, old)| old).filter(|old| old.files == files);
        let entries = unchanged.unwrap_or_else(|| Arc::new(Entries::read(files)));
        *checked = Some((Instant::now(), entries.clone()));
        entries
    }
}

impl InstalledApp {
    fn new(source: DesktopEntry, locales: &[String]) -> Option<InstalledApp> {
        if source.type_() != Some("Application") || source.hidden() || source.terminal() {
            return None;
        }
        let command = exec::command_line(&source, None)?;
        let (program, arguments) = program::of_command(&command)?;
        let (executable, arguments) = match (source.flatpak(), snap(&source)) {
            (Some(id), _) => (id.into(), Vec::new()),
            (None, Some(name)) => (Path::new("/snap").join(name), Vec::new()),
            (None, None) => (program, arguments.to_vec()),
        };
        let id = source.id().to_owned();
        let (plain_name, translations) = source.groups.desktop_entry()?.0.get("Name")?;
        let short_id = id.rsplit_once('.').map(|(_, last)| last);
        let short_id = short_id.filter(|_| id.matches('.').count() > 1);
        let aliases = translations.values().chain([plain_name]).map(String::as_str).chain(short_id);
        let categories = source.categories().unwrap_or_default();
        let identity = Identity {
            name: source.name(locales)?.into_owned(),
            aliases: aliases.map(String::from).collect(),
            categories: categories.into_iter().map(String::from).collect(),
            executable,
            id,
            ..Identity::default()
        };
        let handover = program::handover_words(&identity.executable);
        Some(InstalledApp { listed: !source.no_display(), source, identity, arguments, handover })
    }
}

fn snap(entry: &DesktopEntry) -> Option<&str> {
    entry.desktop_entry("X-SnapInstanceName")
}

impl Entries {
    fn read(files: Vec<(PathBuf, Option<SystemTime>)>) -> Entries {
        let locales = get_languages_from_env();
        let mut ids = HashSet::new();
        let parse = |path: &PathBuf| {
            let text = fs::read_to_string(path).ok()?.replace("\r\n", "\n");
            DesktopEntry::from_str(path, text.trim_start_matches('\u{feff}'), Some(&locales)).ok()
        };
        let entries = (files.iter().filter_map(|(path, _)| parse(path)))
            .filter(|source| ids.insert(source.id().to_owned()))
            .filter_map(|source| InstalledApp::new(source, &locales))
            .collect();
        Entries { files, entries }
    }

    pub fn by_id(&self, id: &str) -> Option<&InstalledApp> {
        self.entries.iter().find(|entry| entry.identity.id == id)
    }

    pub fn listed(&self) -> impl Iterator<Item = Identity> {
        self.entries.iter().filter(|entry| entry.listed).map(|entry| self.identity(entry))
    }

    /// A shortcut into a terminal or a settings app is still that kind of app.
    fn identity(&self, entry: &InstalledApp) -> Identity {
        let mut identity = entry.identity.clone();
        let plain = self.entries.iter().filter(|other| {
            other.arguments.is_empty()
                && other.identity.executable == identity.executable
                && other.identity.id != identity.id
        });
        identity.categories.extend(plain.flat_map(|other| other.identity.categories.clone()));
        identity
    }

    /// The arguments only choose among the entries of that one program.
    pub fn identify(&self, path: &Path, arguments: &[String]) -> Identity {
        if program::is_interpreter(path) {
            return self.unlisted(path);
        }
        let runs = |entry: &&InstalledApp| {
            let launcher = &entry.identity.executable;
            launcher == path
                || (snap(&entry.source).is_some() && path.starts_with(launcher))
                || program::is_started_by(path, launcher)
        };
        let misfit = |entry: &&InstalledApp| {
            let given = entry.arguments.iter().filter(|word| arguments.contains(word)).count();
            (entry.arguments.len() - given, !entry.listed, Reverse(given), entry.identity.id.len())
        };
        if let Some(entry) = self.entries.iter().filter(runs).min_by_key(misfit) {
            return self.identity(entry);
        }
        let own = self.unlisted(path);
        // A program with a command of its own is more than a part of the app that runs it.
        let is_part = program::find(&own.name).as_deref() != Some(path);
        let names_it = |entry: &&InstalledApp| is_part && entry.handover.contains(&own.id);
        let Some(entry) = self.entries.iter().filter(names_it).min_by_key(misfit) else {
            return own;
        };
        let mut app = self.identity(entry);
        app.aliases.extend(own.aliases);
        Identity { executable: own.executable, program_id: Some(own.id), ..app }
    }

    /// Its name is its id only if that name leads to it alone. Else its path is, so that allowing
    /// one `main.py` doesn't allow them all.
    fn unlisted(&self, path: &Path) -> Identity {
        let name = program::name(path);
        let taken = self.entries.iter().any(|entry| entry.identity.id.eq_ignore_ascii_case(name));
        let unique = !taken && program::find(name).as_deref() == Some(path);
        Identity {
            id: if unique { name.into() } else { path.to_string_lossy().into() },
            name: name.into(),
            aliases: path
                .file_stem()
                .map(|stem| stem.to_string_lossy().into())
                .into_iter()
                .collect(),
            executable: path.into(),
            ..Identity::default()
        }
    }
}
