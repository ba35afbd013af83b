//! Accessibility actions. Whether one can work is asked first, since apps also report failure for
//! what they did, and then no other route may be tried.

use std::ops::Range;

use glovebox_backend::{Delivery, ElementOp};
use glovebox_protocol::{Error, ErrorKind, Result};

use super::element::{AxError, Element, Value, or_empty};
use super::registry::Ancestry;
use super::role::action_words;
use super::scroll;

pub fn perform<E: Element>(element: &E, ancestry: Ancestry, op: &ElementOp) -> Result<Delivery> {
    let declined = |reason: &str| Ok(Delivery::Declined(reason.to_owned()));
    let role = element.one("AXRole")?;
    match (op, role.text()) {
        // A page's text field answers a press without placing the caret.
        (ElementOp::Press, "AXTextField" | "AXTextArea") => declined("it takes only a real click"),
        (ElementOp::Press, _) | (ElementOp::Choose, "AXMenuItem" | "AXRadioButton") => {
            act(element, "AXPress")
        }
        (ElementOp::Choose, _) => set(element, "AXSelected", Value::Flag(true)),
        (ElementOp::Named(words), _) => {
            let is_meant = |action: &String| action_words(action).eq_ignore_ascii_case(words);
            match or_empty(element.actions())?.into_iter().find(is_meant) {
                Some(action) => act(element, &action),
                None => declined("it has no such action"),
            }
        }
        (ElementOp::Focus, _) => set(element, "AXFocused", Value::Flag(true)),
        (ElementOp::ScrollIntoView, _) => match act(element, "AXScrollToVisible")? {
            Delivery::Declined(_) => scroll::reveal(element),
            sent => Ok(sent),
        },
        (ElementOp::SetText(text), _) => set(element, "AXValue", Value::Text(text.clone())),
        (ElementOp::InsertText(_), _) if ancestry.in_web => declined("pages ignore inserted text"),
        (ElementOp::InsertText(text), _) => {
            set(element, "AXSelectedText", Value::Text(text.clone()))
        }
        (ElementOp::SetNumber(number), _) => set(element, "AXValue", Value::Number(*number)),
        (ElementOp::SelectRange(range), _) => {
            let units = in_utf16(element.one("AXValue")?.text(), range);
            set(element, "AXSelectedTextRange", Value::Range(units))
        }
    }
}

pub fn act<E: Element>(element: &E, action: &str) -> Result<Delivery> {
    if !or_empty(element.actions())?.iter().any(|offered| offered == action) {
        return Ok(Delivery::Declined(format!("it has no {:?} action", action_words(action))));
    }
    match element.perform(action) {
        // The app has just answered, so it is now inside the action, in a menu or dialog that it
        // opened. Or the action removed the element, or ended the app, before the reply.
        Ok(()) | Err(AxError::Timeout | AxError::Gone | AxError::Unreachable) => Ok(Delivery::Sent),
        Err(AxError::Unsupported | AxError::Failed(_)) => Err(Error::new(
            ErrorKind::Failed,
            "The app reported a failure, which many do after they have acted.",
            "Read the app before you repeat it.",
        )),
        Err(error @ AxError::NotPermitted) => Err(error.into()),
    }
}

pub fn set<E: Element>(element: &E, attribute: &str, value: Value<E>) -> Result<Delivery> {
    if !or_empty(element.is_settable(attribute))? {
        return Ok(Delivery::Declined(format!("its {attribute} can't be set")));
    }
    element.set(attribute, value)?;
    Ok(Delivery::Sent)
}

fn in_utf16(text: &str, chars: &Range<usize>) -> Range<usize> {
    let units = |count| text.chars().take(count).map(char::len_utf16).sum();
    units(chars.start)..units(chars.end)
}
