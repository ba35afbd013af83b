//! What a diff starts from.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::sheet::Sheet;
use crate::scene::Scene;

/// A window as its reader knows it.
pub(crate) struct Baseline {
    pub(super) sheet: Sheet,
    /// For each line, whether it has been printed as it is.
    pub(super) known: Vec<bool>,
}

impl Baseline {
    pub fn scene(&self) -> &Arc<Scene> {
        &self.sheet.scene
    }

    /// Takes in what a read of a part has printed.
    pub fn learn(&mut self, part: &Baseline) {
        let printed = part.sheet.fingerprints.iter().zip(&part.known).filter(|it| *it.1);
        let printed: FxHashSet<u64> = printed.map(|it| *it.0).collect();
        for (known, fingerprint) in self.known.iter_mut().zip(&self.sheet.fingerprints) {
            *known |= printed.contains(fingerprint);
        }
    }

    /// Whether a diff from here would be empty, without a look at the lines.
    pub fn is_current(&self, scene: &Arc<Scene>, max_tokens: usize) -> bool {
        Arc::ptr_eq(&self.sheet.scene, scene) && self.sheet.max_tokens >= max_tokens
    }
}
