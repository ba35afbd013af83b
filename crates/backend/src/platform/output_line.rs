//! A line that a launched app has written.

const ERROR_WORDS: [&str; 8] =
    ["error", "exception", "traceback", "critical", "fatal", "panicked", "uncaught", "unhandled"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Stdout,
    /// Standard error, or a web page's console.
    Stderr,
    /// What a toolkit writes whatever the app does.
    Noise,
    /// An uncaught exception of a page that is served from this machine.
    PageError,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputLine {
    /// From 0.
    pub number: u64,
    pub kind: LineKind,
    pub text: String,
}

impl OutputLine {
    pub fn is_stderr(&self) -> bool {
        matches!(self.kind, LineKind::Stderr | LineKind::PageError)
    }

    /// Apps log much else to standard error.
    pub fn names_error(&self) -> bool {
        let is_error_word = |word: &str| {
            ERROR_WORDS.iter().any(|known| word.eq_ignore_ascii_case(known))
                || word.ends_with("Error")
                || word.ends_with("Exception")
        };
        let mut words = self.text.split(|c: char| !c.is_alphanumeric() && c != '/' && c != '_');
        self.kind == LineKind::PageError || (self.is_stderr() && words.any(is_error_word))
    }
}
