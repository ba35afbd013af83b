//! The lines that are kept of a process group's output.

use std::collections::VecDeque;

use crate::{LineKind, OutputLine};

/// For standard output, and as much again for the rest, so that neither pushes the other out.
const KEPT_BYTES: usize = 2 << 20;
const KEPT_LINES: usize = 100_000;
/// The first error stays for good, with this many lines of standard error.
const FIRST_ERROR_LINES: usize = 100;
const LINE_BYTES: usize = 10_000;

/// Says what a line is, given the kind that its stream implies. It may shorten the text.
pub type Classifier = fn(LineKind, &str) -> (LineKind, String);

/// The classifier that knows no toolkit.
pub fn by_stream(stream: LineKind, text: &str) -> (LineKind, String) {
    (stream, text.to_owned())
}

pub struct Output {
    classify: Classifier,
    stdout: Latest,
    others: Latest,
    /// As far as it has dropped out of `others`.
    first_error: Vec<OutputLine>,
    count: u64,
}

#[derive(Default)]
struct Latest {
    lines: VecDeque<OutputLine>,
    bytes: usize,
}

impl Output {
    pub fn new(classify: Classifier) -> Output {
        let (stdout, others, first_error, count) = Default::default();
        Output { classify, stdout, others, first_error, count }
    }

    pub fn add(&mut self, stream: LineKind, bytes: &[u8]) {
        self.add_with(self.classify, stream, bytes);
    }

    pub fn add_with(&mut self, classify: Classifier, stream: LineKind, bytes: &[u8]) {
        for line in String::from_utf8_lossy(bytes).lines() {
            let mut parts = line.split('\r').peekable();
            while let Some(part) = parts.next() {
                let part = &part[..part.floor_char_boundary(LINE_BYTES)];
                let plain = anstream::adapter::strip_str(part).to_string();
                let (kind, text) = classify(stream, &plain);
                let line = OutputLine { number: self.count, kind, text };
                // A progress bar draws over its own line.
                if parts.peek().is_none() || line.names_error() {
                    self.keep(line);
                }
            }
        }
    }

    fn keep(&mut self, line: OutputLine) {
        let latest =
            if line.kind == LineKind::Stdout { &mut self.stdout } else { &mut self.others };
        self.count += 1;
        latest.bytes += line.text.len();
        latest.lines.push_back(line);
        while (latest.bytes > KEPT_BYTES || latest.lines.len() > KEPT_LINES)
            && let Some(oldest) = latest.lines.pop_front()
        {
            latest.bytes -= oldest.text.len();
            let belongs = match self.first_error.len() {
                0 => oldest.names_error(),
                kept => kept < FIRST_ERROR_LINES && oldest.is_stderr(),
            };
            self.first_error.extend(belongs.then_some(oldest));
        }
    }

    pub fn since(&self, from: u64) -> Vec<OutputLine> {
        let kept = self.first_error.iter().chain(&self.others.lines).chain(&self.stdout.lines);
        let mut lines = Vec::from_iter(kept.filter(|line| line.number >= from).cloned());
        lines.sort_by_key(|line| line.number);
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_flood_and_no_progress_bar_hides_the_first_error() {
        let mut output = Output::new(by_stream);
        output.add(LineKind::Stderr, b"loading\n10%\rKeyError: 1\r20%\n  at main\n");
        for stream in [LineKind::Stdout, LineKind::Stderr] {
            output.add(stream, "x\n".repeat(2 * KEPT_LINES).as_bytes());
        }
        let kept = output.since(0);
        let start = Vec::from_iter(kept[..3].iter().map(|line| line.text.as_str()));
        assert_eq!(start, ["KeyError: 1", "20%", "  at main"]);
        assert_eq!(kept.len(), 2 * KEPT_LINES + FIRST_ERROR_LINES);
    }
}
