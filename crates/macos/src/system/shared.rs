//! What the apps of one desktop share.

use parking_lot::Mutex;

use super::activations::ActivationTracker;
use super::typing::TypingTracker;

#[derive(Default)]
pub struct SharedState {
    pub activations: ActivationTracker,
    pub typing: TypingTracker,
    /// Held while hardware events are posted and while the approval dialog is open, so that no
    /// script can answer it.
    pub front: Mutex<()>,
    pub clipboard: Mutex<()>,
    /// Run when the helper exits.
    pub undo: Mutex<Vec<Box<dyn FnOnce() + Send>>>,
}
