//! `actions.log`: one line of JSON for each action.

use std::io::{self, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use glovebox_protocol::{
    Acted, Action, AppCall, Button, Error, ErrorKind, Key, Pid, Result, Route, ScrollAmount,
    Target, Value,
};
use serde::{Serialize, Serializer};

use super::{locked, private_file, unusable};

const VERSION: u32 = 1;
const ROTATE_AT_BYTES: u64 = 8_000_000;
const FIELD_CHARS: usize = 2_000;

#[derive(Debug, Default, Serialize)]
pub struct LogEntry {
    pub app: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pid: Option<Pid>,
    pub action: &'static str,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub target: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub detail: Option<String>,
    /// What was typed, pressed or set.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withheld: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Route>,
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "short")]
    pub error: Option<String>,
}

impl LogEntry {
    /// `None` for a call that only reads.
    pub fn of(call: &AppCall) -> Option<LogEntry> {
        let action = match call {
            AppCall::Act(action) => action,
            AppCall::Menu { path } => {
                return Some(LogEntry {
                    action: "menu",
                    target: Some(path.join(" > ")),
                    ..<_>::default()
                });
            }
            _ => return None,
        };
        let (target, detail, text) = match action {
            Action::Click { target, button, count, modifiers, .. } => {
                let held = modifiers.iter().map(|modifier| Key::Modifier(*modifier).to_string());
                let words: Vec<_> = held
                    .chain((*button != Button::Left).then(|| format!("{button:?}").to_lowercase()))
                    .chain((*count != 1).then(|| format!("x{count}")))
                    .collect();
                (Some(place(target)), (!words.is_empty()).then(|| words.join(" ")), None)
            }
            Action::Hover { target } => (Some(place(target)), None, None),
            Action::Scroll { target, direction, amount } => {
                let detail = match amount {
                    ScrollAmount::Pages(pages) => format!("{direction:?} {pages} pages"),
                    ScrollAmount::Pixels(pixels) => format!("{direction:?} {pixels} pixels"),
                };
                (Some(place(target)), Some(detail.to_lowercase()), None)
            }
            Action::Drag { path } => {
                (path.first().map(place), path.last().map(|end| format!("to {}", place(end))), None)
            }
            Action::SetValue { element, value, .. } => {
                let text = match value {
                    Value::Flag(flag) => flag.to_string(),
                    Value::Number(number) => number.to_string(),
                    Value::Text(text) => text.clone(),
                };
                (Some(element.label.clone()), None, Some(text))
            }
            Action::SetTable { element, rows, at, .. } => {
                let size = format!("{} rows at {at}", rows.len());
                (Some(element.label.clone()), Some(size), None)
            }
            Action::ChooseFile { path, .. } => (Some(path.clone()), None, None),
            Action::Focus { element } => (Some(element.label.clone()), None, None),
            Action::SelectText { element, text, .. } => {
                (Some(element.label.clone()), None, Some(text.clone()))
            }
            Action::PerformSecondaryAction { element, action } => {
                (Some(element.label.clone()), Some(action.clone()), None)
            }
            Action::PressKey { chord, .. } => (None, None, Some(chord.to_string())),
            Action::TypeText { text } | Action::Paste { text } => (None, None, Some(text.clone())),
            Action::Activate | Action::Quit => (None, None, None),
        };
        Some(LogEntry { action: action.into(), target, detail, text, ..<_>::default() })
    }

    pub fn done(self, acted: &Acted) -> LogEntry {
        let entry = LogEntry { route: Some(acted.route), ..self };
        if acted.secret { entry.without_text() } else { entry }
    }

    /// Nobody knows where the text of a failed action went, and the cause may quote it.
    pub fn failed(self, error: &Error) -> LogEntry {
        use ErrorKind::{AppGone, Limit, Stopped};
        let error = match self.text.is_none() || matches!(error.kind, AppGone | Limit | Stopped) {
            true => format!("{}: {}", error.kind, error.cause),
            false => error.kind.to_string(),
        };
        LogEntry { error: Some(error), ..self.without_text() }
    }

    fn without_text(self) -> LogEntry {
        LogEntry { withheld: self.text.as_ref().map(|_| true), text: None, ..self }
    }
}

fn place(target: &Target) -> String {
    match target {
        Target::Element(element) => element.label.clone(),
        Target::Point(point) => format!("[{}, {}]", point.x, point.y),
    }
}

fn cut(text: &str) -> String {
    let end = text.char_indices().nth(FIELD_CHARS);
    end.map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

fn short<S: Serializer>(text: &Option<String>, out: S) -> Result<S::Ok, S::Error> {
    text.as_deref().map(cut).serialize(out)
}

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
    path: PathBuf,
    desktop: String,
}

impl Log {
    pub fn new(home: &Path, private_desktop: Option<&str>) -> Log {
        let desktop = private_desktop.map_or("current".into(), |name| format!("private:{name}"));
        Log { path: home.join("actions.log"), desktop }
    }

    /// Asked before an action, so that none is done that can't be logged.
    pub fn check(&self) -> Result<()> {
        self.append("").map_err(|error| unusable(&self.path, &error))
    }

    pub fn write(&self, session: &str, started: SystemTime, entry: LogEntry) {
        let line = Line {
            version: VERSION,
            time: humantime::format_rfc3339_millis(started).to_string(),
            session,
            desktop: &self.desktop,
            entry,
            ms: started.elapsed().unwrap_or_default().as_millis() as u64,
        };
        let line = serde_json::to_string(&line).expect("a line is plain data");
        if let Err(error) = self.append(&(printable(&line) + "\n")) {
            eprintln!("{}", unusable(&self.path, &error));
        }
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
