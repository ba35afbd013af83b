//! A launched app's output and its end, put into few words.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use glovebox_backend::OutputLine;
use signal_hook::low_level::signal_name;

/// A Java trace has its cause at the top, and a Python trace at the bottom.
const FIRST_LINES: usize = 10;
const LAST_LINES: usize = 20;
const LINE_CHARS: usize = 300;
/// The most lines of a block whose repeats are folded.
const BLOCK_LINES: usize = 40;

/// Each line starts with `| `, so that an app can't pass its text off as glovebox's.
pub fn excerpt<'a>(lines: impl IntoIterator<Item = &'a OutputLine>) -> Vec<String> {
    let texts = lines.into_iter().map(|line| line.text.trim_end()).filter(|text| !text.is_empty());
    let mut lines = folded(&texts.collect::<Vec<_>>());
    if lines.len() > FIRST_LINES + LAST_LINES + 1 {
        let left_out = FIRST_LINES..lines.len() - LAST_LINES;
        let note = format!("| … {} more lines: app.logs()", left_out.len());
        lines.splice(left_out, [note]);
    }
    lines
}

/// The output from line `unseen` on or, if there is none, its end. Each line comes after a line end.
pub fn last_lines<'a>(lines: impl IntoIterator<Item = &'a OutputLine>, unseen: u64) -> String {
    let (seen, new): (Vec<_>, Vec<_>) = lines.into_iter().partition(|line| line.number < unseen);
    let mut lines = excerpt(new);
    if lines.is_empty() {
        lines = excerpt(seen);
        lines.drain(..lines.len().saturating_sub(LAST_LINES));
    }
    lines.iter().map(|line| format!("\n{line}")).collect()
}

fn folded(mut lines: &[&str]) -> Vec<String> {
    let mut kept = Vec::new();
    while !lines.is_empty() {
        let times = |size| lines.chunks(size).take_while(|block| *block == &lines[..size]).count();
        let sizes = 1..=BLOCK_LINES.min(lines.len() / 2);
        let repeated = sizes.map(|size| (size, times(size))).find(|&(_, times)| times > 1);
        let (size, times) = repeated.unwrap_or((1, 1));
        kept.extend(lines[..size].iter().map(|line| match line.char_indices().nth(LINE_CHARS) {
            Some((end, _)) => format!("| {}…", &line[..end]),
            None => format!("| {line}"),
        }));
        match (size, times) {
            (_, 1) => {}
            (1, _) => kept.push(format!("| … that line {times} times")),
            _ => kept.push(format!("| … those {size} lines {times} times")),
        }
        lines = &lines[size * times..];
    }
    kept
}

/// Standard error from the first line that names an error.
pub fn from_first_error(lines: &[OutputLine]) -> impl Iterator<Item = &OutputLine> {
    lines.iter().filter(|line| line.is_stderr()).skip_while(|line| !line.names_error())
}

/// A clause, such as "was ended by SIGSEGV".
pub fn ending(status: ExitStatus) -> String {
    if let Some(signal) = status.signal() {
        let name = signal_name(signal).map_or(format!("signal {signal}"), String::from);
        return format!("was ended by {name}");
    }
    let code = status.code().unwrap_or_default();
    // A shell reports the signal that ended its child as 128 and its number.
    let signal = signal_name(code - 128).map(|name| format!(" ({name})")).unwrap_or_default();
    format!("exited with status {code}{signal}")
}

#[cfg(test)]
mod tests {
    use glovebox_backend::LineKind;

    use super::*;

    fn stderr(text: &str) -> Vec<OutputLine> {
        let line = |text: &str| OutputLine { number: 0, kind: LineKind::Stderr, text: text.into() };
        text.lines().map(line).collect()
    }

    #[test]
    fn repeated_lines_and_blocks_are_folded() {
        let lines = stderr(&format!("start\n{}{}", "tick\n".repeat(900), "a\nb\n\n".repeat(3)));
        let expected =
            ["start", "tick", "… that line 900 times", "a", "b", "… those 2 lines 3 times"];
        assert_eq!(excerpt(&lines), expected.map(|line| format!("| {line}")));
    }

    #[test]
    fn a_flood_keeps_its_start_and_its_end() {
        let text: String = (0..5000).map(|n| format!("{n} {}\n", "x".repeat(400))).collect();
        let lines = excerpt(&stderr(&text));
        assert_eq!(lines[FIRST_LINES], "| … 4970 more lines: app.logs()");
        assert!(lines[0].starts_with("| 0 x") && lines[30].starts_with("| 4999 x"));
        assert!(lines.len() == 31 && lines.iter().all(|line| line.chars().count() < 310));
    }

    #[test]
    fn a_crash_has_the_unseen_lines_or_else_the_last() {
        let mut lines = stderr(&format!("{}panicked", "tick\n".repeat(90)));
        lines[90].number = 1;
        assert_eq!(last_lines(&lines, 1), "\n| panicked");
        assert_eq!(last_lines(&lines, 2), "\n| tick\n| … that line 90 times\n| panicked");
    }

    #[test]
    fn ordinary_logging_is_no_error() {
        let quiet = "INFO: 0 errors\nGET /error.png 200\nloaded error_page\n";
        assert_eq!(from_first_error(&stderr(quiet)).count(), 0);
        for error in ["KeyError: 1", "java.io.IOException", "thread 'main' panicked", "ERROR:root"]
        {
            assert_eq!(from_first_error(&stderr(&format!("{quiet}{error}\n  at"))).count(), 2);
        }
    }

    #[test]
    fn an_ending_names_its_signal_even_through_a_shell() {
        let words = [11, 134 << 8, 3 << 8].map(|raw| ending(ExitStatus::from_raw(raw)));
        let expected =
            ["was ended by SIGSEGV", "exited with status 134 (SIGABRT)", "exited with status 3"];
        assert_eq!(words, expected);
    }
}
