//! A reader that knows only the printed text, as a model does.

use std::collections::HashSet;
use std::sync::LazyLock;

use glovebox_tree::{Read, ReadKind};
use regex::Regex;

static QUOTED: &str = r#""(?:[^"\\]|\\.)*""#;
static NOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(&format!(r#" \((first|(after|was|in) ([^"()]|{QUOTED})*)\)$"#)).unwrap()
});
static SPLICE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r" value\[(\d+):(\d+)\]=({QUOTED})")).unwrap());
static PART: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r#"({QUOTED}|[^"\[\]])+"#)).unwrap());
static QUOTE_OR_INDEX: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(&format!(r"{QUOTED}|(?m)(?:^\t*|\[)(\d+)")).unwrap());

/// What it has been told since the last whole read.
#[derive(Default)]
pub struct Reader(HashSet<String>);

/// What a read says of each control and each text, however they are joined into lines.
pub fn statements(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().map(str::trim_start).filter(|it| !it.starts_with(['…', '(']));
    lines.flat_map(|line| PART.find_iter(line)).flat_map(|part| {
        let part = part.as_str().trim();
        let texts = QUOTE_OR_INDEX.find_iter(part).filter_map(|it| it.as_str().strip_prefix('"'));
        let texts = texts.flat_map(|it| it[..it.len() - 1].split(" | ")).map(str::to_owned);
        texts.chain(part.starts_with(char::is_numeric).then(|| part.to_owned()))
    })
}

pub fn indices(text: &str) -> Vec<u64> {
    QUOTE_OR_INDEX.captures_iter(text).filter_map(|it| it.get(1)?.as_str().parse().ok()).collect()
}

impl Reader {
    pub fn take(&mut self, read: &Read) {
        match read.kind {
            ReadKind::Whole | ReadKind::Empty => self.0 = statements(&read.text).collect(),
            ReadKind::Unchanged => assert_eq!(read.text, ""),
            ReadKind::Diff => {
                let told = read.text.lines().filter_map(|it| it.strip_prefix(['~', '+', '>', '=']));
                told.for_each(|line| self.0.extend(statements(&NOTE.replace(line, ""))));
            }
        }
    }

    pub fn knows(&self, statement: &str) -> bool {
        self.0.contains(statement)
    }
}

/// The value after a line that gives it whole or as changed parts.
pub fn value_after(old: &str, line: &str) -> String {
    let unquote = |quoted: &str| serde_json::from_str::<String>(quoted).unwrap();
    if let Some((_, whole)) = line.split_once(" value=") {
        return unquote(whole);
    }
    let mut chars: Vec<char> = old.chars().collect();
    for splice in SPLICE.captures_iter(line).collect::<Vec<_>>().iter().rev() {
        let (start, end): (usize, usize) = (splice[1].parse().unwrap(), splice[2].parse().unwrap());
        chars.splice(start..end, unquote(&splice[3]).chars());
    }
    chars.into_iter().collect()
}
