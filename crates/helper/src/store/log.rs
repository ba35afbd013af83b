//! `actions.log`: one line of JSON for each action.

use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use glovebox_protocol::Result;
use serde::Serialize;

use super::{Config, LogEntry, locked, private_file, read_text, unusable};

const VERSION: u32 = 2;
const ROTATE_AT_BYTES: u64 = 8_000_000;

#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    time: String,
    session: &'a str,
    desktop: &'a str,
    #[serde(flatten)]
    entry: LogEntry,
    ms: u64,
}

pub struct Log {
    home: PathBuf,
    path: PathBuf,
    desktop: String,
}

impl Log {
    pub fn new(home: &Path, private_desktop: Option<&str>) -> Log {
        let desktop = private_desktop.map_or("current".into(), |name| format!("private:{name}"));
        Log { home: home.into(), path: home.join("actions.log"), desktop }
    }

    /// Asked before an action, so that none is done that can't be logged.
    pub fn check(&self) -> Result<()> {
        self.append("").map_err(|error| unusable(&self.path, &error))
    }

    pub fn write(&self, session: &str, started: SystemTime, entry: LogEntry) {
        let keeps_text = Config::load(&self.home).is_ok_and(|config| config.log_text);
        let line = Line {
            version: VERSION,
            time: format!("{:.3}", jiff::Timestamp::try_from(started).unwrap_or_default()),
            session,
            desktop: &self.desktop,
            entry: entry.redacted(keeps_text),
            ms: started.elapsed().unwrap_or_default().as_millis() as u64,
        };
        let line = serde_json::to_string(&line).expect("a line is plain data");
        if let Err(error) = self.append(&(printable(&line) + "\n")) {
            eprintln!("{}", unusable(&self.path, &error));
        }
    }

    /// Adds the lines of the log in another glovebox folder.
    pub fn take_over(&self, home: &Path) -> Result<()> {
        let other = Log::new(home, None).path;
        for path in [other.with_added_extension("1"), other] {
            let lines = read_text(&path)?.unwrap_or_default();
            self.append(&lines).map_err(|error| unusable(&self.path, &error))?;
        }
        Ok(())
    }

    fn append(&self, line: &str) -> io::Result<()> {
        let _lock = locked(&self.path)?;
        if self.path.metadata().is_ok_and(|file| file.len() >= ROTATE_AT_BYTES) {
            std::fs::rename(&self.path, self.path.with_added_extension("1"))?;
        }
        let mut file = private_file().read(true).append(true).open(&self.path)?;
        // A full disk or a power cut may have left half a line.
        let mut last = *b"\n";
        file.read_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
        let gap = if last == *b"\n" { "" } else { "\n" };
        file.write_all([gap, line].concat().as_bytes())
    }
}

/// JSON leaves these bare, but a terminal or an editor would obey them.
fn printable(json: &str) -> String {
    let mut line = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                line += &format!("\\u{:04x}", character as u32);
            }
            _ => line.push(character),
        }
    }
    line
}
