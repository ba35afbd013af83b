//! The stated limits on what a session may ask.

use glovebox_protocol::{Action, AppCall, Error, ErrorKind, Result, Value};

pub const CONNECTIONS: usize = 200;
pub const NAME_CHARS: usize = 1_000;
pub const OPEN_CHARS: usize = 100_000;
pub const TYPED_CHARS: usize = 100_000;
pub const TEXT_BYTES: usize = 10_000_000;
pub const HOLD_MS: usize = 60_000;
pub const TABLE_CELLS: usize = 10_000;
pub const DRAG_POINTS: usize = 1_000;

pub fn within(amount: usize, limit: usize, unit: &str, hint: &str) -> Result<()> {
    if amount > limit {
        let cause = format!("{amount} {unit} is past the limit of {limit}.");
        return Err(Error::new(ErrorKind::Limit, cause, hint));
    }
    Ok(())
}

pub fn check(call: &AppCall) -> Result<()> {
    let AppCall::Act(action) = call else { return Ok(()) };
    match action {
        Action::TypeText { text } => {
            within(text.chars().count(), TYPED_CHARS, "characters to type", "Use paste(text).")
        }
        Action::Paste { text }
        | Action::SelectText { text, .. }
        | Action::SetValue { value: Value::Text(text), .. } => {
            within(text.len(), TEXT_BYTES, "bytes of text", "Give it in parts.")
        }
        Action::Click { hold_ms, .. } | Action::PressKey { hold_ms, .. } => {
            within(*hold_ms as usize, HOLD_MS, "ms of holding", "Hold it for less.")
        }
        Action::SetTable { rows, .. } => {
            let length = |value: &Value| {
                if let Value::Text(text) = value { text.chars().count() } else { 0 }
            };
            within(rows.iter().flatten().count(), TABLE_CELLS, "cells", "Set them in parts.")?;
            within(
                rows.iter().flatten().map(length).sum(),
                TYPED_CHARS,
                "characters",
                "Set them in parts.",
            )
        }
        Action::ChooseFile { path, .. } => {
            within(path.chars().count(), OPEN_CHARS, "characters of a path", "")
        }
        Action::Drag { path } => {
            within(path.len(), DRAG_POINTS, "points in one drag", "Use fewer points.")
        }
        _ => Ok(()),
    }
}
