//! The crate as a session uses it: updates go in, and the text that a model reads comes out.

mod budget;
mod diffs;
mod folding;
mod folds;
mod hostile;
mod indices;
mod layout;
mod passing;
mod properties;
mod queries;
mod scale;
mod sketch;
mod snapshots;
