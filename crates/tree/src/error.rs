//! Why an index, a query or a read can't be served.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TreeErrorKind {
    /// The request is wrong, whatever the tree holds.
    Invalid,
    NotFound,
    Ambiguous,
    /// The element is there, but disabled or hidden.
    NotReady,
    /// The element is gone.
    Stale,
}

/// A cause and a next step, each a sentence. App text in them is already escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeError {
    pub kind: TreeErrorKind,
    pub cause: String,
    pub hint: String,
}

impl TreeError {
    pub(crate) fn new(
        kind: TreeErrorKind,
        cause: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self { kind, cause: cause.into(), hint: hint.into() }
    }
}
