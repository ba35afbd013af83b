//! X errors as glovebox's own.

use glovebox_protocol::{Error, ErrorKind};
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};
use x11rb::protocol::ErrorKind as XErrorKind;

pub type XResult<T = ()> = Result<T, XError>;

/// An `Error` that X errors convert into.
#[derive(Debug)]
pub struct XError(pub Error);

impl XError {
    pub fn new(kind: ErrorKind, cause: impl Into<String>, hint: impl Into<String>) -> XError {
        XError(Error::new(kind, cause, hint))
    }

    pub fn window_gone() -> XError {
        XError::new(ErrorKind::Stale, "The window has closed.", "Read the app again.")
    }
}

impl From<Error> for XError {
    fn from(error: Error) -> XError {
        XError(error)
    }
}

impl From<XError> for Error {
    fn from(error: XError) -> Error {
        error.0
    }
}

impl From<ConnectionError> for XError {
    fn from(error: ConnectionError) -> XError {
        let cause = format!("The connection to the X server was lost ({error}).");
        XError::new(ErrorKind::Setup, cause, "Check the desktop with `glovebox doctor`.")
    }
}

impl From<ReplyError> for XError {
    fn from(error: ReplyError) -> XError {
        ReplyOrIdError::from(error).into()
    }
}

impl From<ReplyOrIdError> for XError {
    fn from(error: ReplyOrIdError) -> XError {
        let refusal = match error {
            ReplyOrIdError::ConnectionError(error) => return error.into(),
            ReplyOrIdError::IdsExhausted => "a new id".into(),
            ReplyOrIdError::X11Error(error) => match error.error_kind {
                XErrorKind::Window | XErrorKind::Drawable => return XError::window_gone(),
                kind => format!(
                    "{} ({kind:?} {:#x})",
                    error.request_name.unwrap_or("a request"),
                    error.bad_value
                ),
            },
        };
        XError::new(ErrorKind::Failed, format!("The X server refused {refusal}."), "Try again.")
    }
}

/// `None` if the window has gone, as any window may at any time.
pub fn unless_gone<T>(outcome: XResult<T>) -> XResult<Option<T>> {
    match outcome {
        Err(XError(error)) if error.kind == ErrorKind::Stale => Ok(None),
        outcome => outcome.map(Some),
    }
}
