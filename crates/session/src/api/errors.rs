//! The errors that several calls make or tell apart.

use glovebox_protocol::{Error, ErrorKind};
use glovebox_tree::{TreeError, TreeErrorKind};

pub fn invalid(cause: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, cause, hint)
}

pub fn is_no_window(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::NotFound | ErrorKind::Stale)
}

pub fn tree_error(TreeError { kind, cause, hint }: TreeError) -> Error {
    let kind = match kind {
        TreeErrorKind::Invalid => ErrorKind::Invalid,
        TreeErrorKind::NotFound | TreeErrorKind::Ambiguous => ErrorKind::NotFound,
        TreeErrorKind::NotReady => ErrorKind::NotReady,
        TreeErrorKind::Stale => ErrorKind::Stale,
    };
    Error::new(kind, cause, hint)
}
