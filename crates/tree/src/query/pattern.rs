//! Matching one text against a string or a RegExp.

use std::fmt;

use regex::Regex;
use serde::Deserialize;

use super::regexp;
use crate::TreeError;
use crate::text::{head, loosen, quote, regexp_literal};

/// Near misses are judged on this many characters.
const COMPARED_CHARS: usize = 64;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged)]
pub enum Pattern {
    Text(String),
    /// A JavaScript RegExp.
    Regex {
        source: String,
        flags: String,
    },
}

impl Pattern {
    pub(super) fn text(&self) -> Option<&str> {
        if let Pattern::Text(text) = self { Some(text) } else { None }
    }
}

impl From<&str> for Pattern {
    fn from(text: &str) -> Self {
        Pattern::Text(text.to_owned())
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Pattern::Text(text) => out.write_str(&quote(text)),
            Pattern::Regex { source, flags } => write!(out, "{}{flags}", regexp_literal(source)),
        }
    }
}

/// How well a text matches, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Exact,
    /// But for letter case, spacing and a closing colon or ellipsis.
    Loose,
    /// As whole words inside it: "4" is no part of "42".
    Part,
}

pub(super) enum Matcher {
    Text { exact: String, loose: String },
    Regex(Regex),
}

impl Matcher {
    pub fn new(pattern: &Pattern) -> Result<Matcher, TreeError> {
        Ok(match pattern {
            Pattern::Text(text) => Matcher::Text { exact: text.clone(), loose: loosen(text) },
            Pattern::Regex { source, flags } => Matcher::Regex(regexp::compile(source, flags)?),
        })
    }

    pub fn fit(&self, text: &str) -> Option<Fit> {
        match self {
            Matcher::Regex(regex) => regex.is_match(text).then_some(Fit::Exact),
            Matcher::Text { exact, .. } if exact == text => Some(Fit::Exact),
            Matcher::Text { loose, .. } if loose.is_empty() || text.is_empty() => None,
            Matcher::Text { loose, .. } if lacks_first_word(text, loose) => None,
            Matcher::Text { loose, .. } => match loosen(text) {
                text if text == *loose => Some(Fit::Loose),
                text => find_words(&text, loose).next().map(|_| Fit::Part),
            },
        }
    }

    /// Whether its words are the first of the text, after any icon or bullet.
    pub fn begins(&self, text: &str) -> bool {
        let Matcher::Text { loose, .. } = self else { return self.fit(text).is_some() };
        let text = loosen(text);
        find_words(&text, loose)
            .next()
            .is_some_and(|at| !text[..at].contains(char::is_alphanumeric))
    }

    /// From 0 to 1.
    pub fn nearness(&self, text: &str) -> f64 {
        let wanted = match self {
            _ if text.is_empty() => return 0.0,
            Matcher::Regex(regex) if regex.is_match(text) => return 1.0,
            Matcher::Regex(regex) => &loosen(&regex.as_str().replace(['^', '$', '\\'], "")),
            Matcher::Text { loose, .. } => loose,
        };
        let (wanted, text) = (head(wanted, COMPARED_CHARS), loosen(head(text, COMPARED_CHARS)));
        let floor = if text.contains(wanted) { 0.85 } else { 0.0 };
        strsim::jaro_winkler(wanted, &text).max(floor)
    }
}

/// Rules out most texts of a big tree without the cost of loosening them.
fn lacks_first_word(text: &str, loose: &str) -> bool {
    let word = loose.split(' ').next().unwrap_or_default().as_bytes();
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
        && !text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word))
}

/// Where `words` occurs in `text` without being part of a longer word or number.
pub(super) fn find_words(text: &str, words: &str) -> impl Iterator<Item = usize> {
    // Scripts with no letter case, such as Chinese, put no spaces between words.
    let joins = |c: char| c.is_lowercase() || c.is_uppercase() || c.is_numeric();
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices(words).map(|(at, _)| at).filter(move |&at| {
        let (before, after) = (&text[..at], &text[at + words.len()..]);
        let in_word = (words.starts_with(joins) && before.ends_with(joins))
            || (words.ends_with(joins) && after.starts_with(joins));
        let after_point = before.strip_suffix(['.', ',']).is_some_and(|it| it.ends_with(is_digit));
        let before_point =
            after.strip_prefix(['.', ',']).is_some_and(|it| it.starts_with(is_digit));
        let in_number = (words.starts_with(is_digit) && after_point)
            || (words.ends_with(is_digit) && before_point);
        !in_word && !in_number
    })
}
