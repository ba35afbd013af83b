//! What a call gives back.

use glovebox_protocol::{Error, ErrorKind, Result, Span};
use glovebox_tree::Point;

use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    Png(Vec<u8>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub kind: ErrorKind,
    /// The cause and the next step.
    pub message: String,
    pub line: Option<u32>,
}

/// The window after an action, for a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub action: String,
    pub png: Vec<u8>,
    pub point: Option<Point>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// In the order they were made. A failure's report is the last text.
    pub parts: Vec<Part>,
    pub value_json: Option<String>,
    pub failure: Option<Failure>,
    pub actions: u32,
    /// Text that may have gone into a password field.
    pub secrets: Vec<String>,
    pub frames: Vec<Frame>,
    /// For a trace, each as JSON.
    pub steps: Vec<String>,
    /// For a trace: the name of each launched app that was used, and the end of its output.
    pub logs: Vec<(String, String)>,
    pub profile: Option<Span>,
}

impl Outcome {
    /// The text parts, joined.
    pub fn text(&self) -> String {
        self.texts().collect::<Vec<_>>().join("\n")
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Text(text) => Some(text.as_str()),
            Part::Png(_) => None,
        })
    }

    /// Adds lines of glovebox's own, which no limit holds back.
    pub(crate) fn note(&mut self, lines: &str) {
        let lines = printable(lines);
        match self.parts.last_mut() {
            Some(Part::Text(text)) => text.extend(["\n", &lines]),
            _ => self.parts.push(Part::Text(lines)),
        }
    }

    /// Adds as much of a script's text as the limit leaves room for.
    pub(crate) fn print(&mut self, text: &str) -> Result<()> {
        let room = limits::OUTPUT_BYTES.saturating_sub(self.texts().map(str::len).sum());
        if text.len() < room {
            self.note(text);
            return Ok(());
        }
        if room > 0 {
            self.note(&text[..text.floor_char_boundary(room)]);
        }
        Err(Error::new(
            ErrorKind::Limit,
            format!("The output was cut at its limit of {} KiB.", limits::OUTPUT_BYTES >> 10),
            "Keep the data in a variable and print a part of it.",
        ))
    }

    pub(crate) fn show(&mut self, png: Vec<u8>) -> Result<()> {
        if self.parts.len() - self.texts().count() >= limits::IMAGES {
            return Err(Error::new(
                ErrorKind::Limit,
                format!("A call shows at most {} images.", limits::IMAGES),
                "Pass {emit: false} for those that need not be seen.",
            ));
        }
        self.parts.push(Part::Png(png));
        Ok(())
    }

    /// Ends the output with the report of a failure. `title` is such as `TypeError`.
    pub(crate) fn fail(&mut self, title: &str, error: &Error, line: Option<u32>) {
        let place = line.map(|line| format!(" on line {line}")).unwrap_or_default();
        let done = match self.actions {
            0 => "no actions".to_owned(),
            1 => "1 action".to_owned(),
            count => format!("{count} actions"),
        };
        // One that failed may have left something behind.
        let count = match (error.kind, self.actions) {
            (ErrorKind::Failed, 0) => "its first action failed".to_owned(),
            (ErrorKind::Failed, _) => format!("{done} done, then one failed"),
            _ => format!("{done} done"),
        };
        let message = printable(&error.to_string());
        self.parts.push(Part::Text(format!("{title}{place} ({count}): {message}")));
        self.failure = Some(Failure { kind: error.kind, message, line });
    }
}

/// A script may print an app's text, and no terminal should take that for commands.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.replace("\r\n", "\n").chars() {
        match character {
            '\n' | '\t' => shown.push(character),
            _ if character.is_control() => shown += &format!("\\u{:04x}", u32::from(character)),
            _ => shown.push(character),
        }
    }
    shown
}
