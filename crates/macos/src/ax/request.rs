//! Asking an element to act or to take a value. Whether it can is asked first, since apps also report
//! failure for what they did, and then no other route may be tried.

use glovebox_backend::Delivery;
use glovebox_protocol::{Error, ErrorKind, Result};

use super::element::{AxError, Element, Value, or_empty};
use super::role::action_words;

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

pub fn declined(reason: &str) -> Result<Delivery> {
    Ok(Delivery::Declined(reason.to_owned()))
}
