//! JavaScript RegExps, run by an engine that takes linear time whatever the app's text is.

use regex::{Regex, RegexBuilder};

use crate::text::regexp_literal;
use crate::{TreeError, TreeErrorKind};

const MAX_COMPILED_BYTES: usize = 1 << 20;

pub(super) fn compile(source: &str, flags: &str) -> Result<Regex, TreeError> {
    let mut builder = RegexBuilder::new(&translate(source));
    builder
        .case_insensitive(flags.contains('i'))
        .multi_line(flags.contains('m'))
        .dot_matches_new_line(flags.contains('s'))
        .size_limit(MAX_COMPILED_BYTES);
    builder.build().map_err(|error| {
        let error = error.to_string();
        let reason = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        TreeError::new(
            TreeErrorKind::Invalid,
            format!(
                "A query can't use {}: {}.",
                regexp_literal(source),
                reason.trim_end_matches('.')
            ),
            "Use a simpler RegExp, and filter the result of findAll() in the script.",
        )
    })
}

/// Rewrites what the two dialects read differently.
fn translate(source: &str) -> String {
    let (mut out, mut rest, mut in_class) = (String::new(), source, false);
    while let Some(c) = rest.chars().next() {
        let mut taken = c.len_utf8();
        let after = &rest[taken..];
        match c {
            '\\' if !after.is_empty() => {
                let escaped = after.chars().next().unwrap_or(c);
                taken += escaped.len_utf8();
                match escaped {
                    'd' => out.push_str("[0-9]"),
                    'D' => out.push_str("[^0-9]"),
                    'w' => out.push_str("[0-9A-Za-z_]"),
                    'W' => out.push_str("[^0-9A-Za-z_]"),
                    'p' | 'P' | 'u' if after[1..].starts_with('{') => {
                        taken = rest.find('}').map_or(rest.len(), |end| end + 1);
                        out.push_str(&rest[..taken]);
                    }
                    _ if escaped.is_ascii_alphanumeric() => out.push_str(&rest[..taken]),
                    _ => out.push_str(&regex::escape(&rest[1..taken])),
                }
            }
            '[' if !in_class && after.starts_with("^]") => {
                out.push_str("(?s:.)");
                taken += 2;
            }
            '[' | '&' | '~' if in_class => out.extend(['\\', c]),
            '{' if !after.starts_with(|c: char| c.is_ascii_digit()) => out.push_str("\\{"),
            _ => {
                in_class = c == '[' || (in_class && c != ']');
                out.push(c);
            }
        }
        rest = &rest[taken..];
    }
    out
}
