//! The session's indices. Each is given once, when its element is first printed or found.

mod stale;

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
pub(crate) use stale::Description;

use crate::identity::Identity;
use crate::scene::Scene;
use crate::view::{Pos, View};
use crate::{Node, TreeError, TreeErrorKind};

/// How many gone elements can still be named in an error.
const GONE_REMEMBERED: usize = 4096;

/// What a script calls an element by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Index(pub u64);

impl fmt::Display for Index {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A part of a window that a read folds, wherever its lines are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Region {
    Browser,
    Toolbars,
    BehindDialog,
}

/// What an index stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Referent {
    Element(Identity),
    /// The lines that a read left out, from this element's to that one's.
    Run(Identity, Identity),
    Region(Region),
}

/// One window's live indices.
pub(crate) type WindowIndices = FxHashMap<Referent, Index>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GoneReason {
    Removed,
    WindowClosed,
    HelperLost,
}

#[derive(Clone)]
pub(crate) struct IndexRecord<K> {
    pub window: K,
    pub referent: Referent,
    /// As it was when the script last met it.
    pub description: Option<Description>,
    /// Its node then. `None` once the script has acted on it, which may well rename it.
    pub met: Option<Arc<Node>>,
    pub gone: Option<GoneReason>,
}

pub(crate) struct IndexTable<K> {
    newest: Index,
    records: FxHashMap<Index, IndexRecord<K>>,
    gone: VecDeque<Index>,
}

impl<K> Default for IndexTable<K> {
    fn default() -> Self {
        Self { newest: Index(0), records: FxHashMap::default(), gone: VecDeque::new() }
    }
}

impl<K> IndexTable<K> {
    pub fn record(&self, index: Index) -> Result<&IndexRecord<K>, TreeError> {
        self.records.get(&index).ok_or_else(|| {
            if (1..=self.newest.0).contains(&index.0) {
                TreeError::new(
                    TreeErrorKind::Stale,
                    format!("Element {index} is gone."),
                    READ_AGAIN,
                )
            } else {
                let cause = format!("No element has index {index}.");
                TreeError::new(
                    TreeErrorKind::Invalid,
                    cause,
                    "Use an index from getAXState() or find().",
                )
            }
        })
    }

    pub fn note_acted_on(&mut self, index: Index) {
        self.records.entry(index).and_modify(|record| record.met = None);
    }

    pub fn retire(&mut self, index: Index, cause: GoneReason) {
        if let Some(record) = self.records.get_mut(&index) {
            record.gone = Some(cause);
            self.gone.push_back(index);
        }
        if self.gone.len() > GONE_REMEMBERED
            && let Some(oldest) = self.gone.pop_front()
        {
            self.records.remove(&oldest);
        }
    }
}

/// The hint of an error that has no better one.
pub const READ_AGAIN: &str = "Call getAXState() to see what is there now.";

/// A window's view together with the means to give its elements indices.
pub(crate) struct IndexedView<'a, K> {
    pub window: K,
    pub scene: &'a Scene,
    pub view: &'a View,
    pub indices: &'a mut WindowIndices,
    pub index_table: &'a mut IndexTable<K>,
}

impl<K: Copy> IndexedView<'_, K> {
    pub fn index(&mut self, pos: Pos) -> Index {
        let referent = Referent::Element(self.scene.identities.of(pos));
        let met = Arc::clone(&self.view.items[pos].node);
        self.assign(referent, Some(Description::of(self.scene, pos)), Some(met))
    }

    /// Notes how an element is now, if it has an index.
    pub fn meet(&mut self, pos: Pos) {
        if self.indices.contains_key(&Referent::Element(self.scene.identities.of(pos))) {
            self.index(pos);
        }
    }

    /// For what a read left out.
    pub fn index_of(&mut self, referent: Referent) -> Index {
        self.assign(referent, None, None)
    }

    /// Such as `12 button "Save"`.
    pub fn label(&mut self, pos: Pos) -> String {
        format!("{} {}", self.index(pos), Description::of(self.scene, pos))
    }

    fn assign(
        &mut self,
        referent: Referent,
        description: Option<Description>,
        met: Option<Arc<Node>>,
    ) -> Index {
        let index = *self.indices.entry(referent).or_insert_with(|| {
            self.index_table.newest.0 += 1;
            self.index_table.newest
        });
        let record = IndexRecord { window: self.window, referent, description, met, gone: None };
        self.index_table.records.insert(index, record);
        index
    }
}
