//! `config.toml`. It is read anew for each call, so a change needs no restart.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::path::Path;

use glovebox_protocol::{Error, ErrorKind, Result};
use serde::Serialize;
use toml::de::{DeTable, DeValue};

use super::{check_version, read_text};

const VERSION: u32 = 1;
const QUOTED_CHARS: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Foreground {
    /// An app comes to the front when no background route works, or when a script asks.
    Fallback,
    Never,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Config {
    pub foreground: Foreground,
    /// How many seconds the approval dialog waits for an answer.
    pub approval_timeout: u32,
    /// Whether the action log holds the text that was entered.
    pub log_text: bool,
}

impl Config {
    pub fn load(home: &Path) -> Result<Config> {
        let path = home.join("config.toml");
        let text = read_text(&path)?.unwrap_or_default();
        let fault = |at: Range<usize>, what: &str| {
            let before = text.bytes().take(at.start).filter(|byte| *byte == b'\n').count();
            // Escaped, since the fault may be a character that an editor doesn't show.
            let line = text.lines().nth(before).unwrap_or_default();
            let line = line.chars().take(QUOTED_CHARS).collect::<String>();
            let line = line.escape_debug().to_string().replace("\\\"", "\"").replace("\\'", "'");
            let cause = format!("{}, line {} (`{line}`): {what}.", path.display(), before + 1);
            Error::new(ErrorKind::Setup, cause, "Ask the person to fix that line.")
        };
        let table = DeTable::parse(&text).map_err(|error| {
            let form = r#"a setting is written once, as key = "text", key = 5 or key = true"#;
            fault(error.span().unwrap_or_default(), &format!("this is not valid TOML; {form}"))
        })?;
        let mut settings: Vec<_> = table.into_inner().into_iter().collect();
        // The version comes first, since a later one may have keys that this one lacks.
        settings.sort_by_key(|(key, _)| {
            (!key.get_ref().eq_ignore_ascii_case("version"), key.span().start)
        });

        let mut config =
            Config { foreground: Foreground::Fallback, approval_timeout: 45, log_text: false };
        let mut seen = HashSet::new();
        for (key, value) in settings {
            let name = key.get_ref().to_lowercase();
            if !seen.insert(name.clone()) {
                return Err(fault(key.span(), &format!("{name} is set twice")));
            }
            let wrong = |what| fault(key.span(), &format!("{name} must be {what}"));
            match name.as_str() {
                "version" => {
                    let version = number(value.get_ref(), 1..=u32::MAX)
                        .ok_or_else(|| wrong("the number 1"))?;
                    check_version(&path, version, VERSION)?;
                }
                "foreground" => {
                    let word = value.get_ref().as_str().map(|word| word.trim().to_lowercase());
                    config.foreground = match word.as_deref() {
                        Some("fallback") => Foreground::Fallback,
                        Some("never") => Foreground::Never,
                        _ => return Err(wrong(r#""fallback" or "never""#)),
                    };
                }
                "approval_timeout" => {
                    config.approval_timeout = number(value.get_ref(), 1..=3600)
                        .ok_or_else(|| wrong("a whole number of seconds from 1 to 3600"))?;
                }
                "log_text" => {
                    config.log_text =
                        value.get_ref().as_bool().ok_or_else(|| wrong("true or false"))?;
                }
                _ => {
                    let keys = "the keys are version, foreground, approval_timeout and log_text";
                    let what = format!("there is no key {:?}; {keys}", key.get_ref());
                    return Err(fault(key.span(), &what));
                }
            }
        }
        Ok(config)
    }
}

fn number(value: &DeValue, allowed: RangeInclusive<u32>) -> Option<u32> {
    let integer = value.as_integer()?;
    u32::from_str_radix(integer.as_str(), integer.radix()).ok().filter(|n| allowed.contains(n))
}
