//! Who each element of a scene is. Indices and diffs both go by this.

use rustc_hash::FxHashMap;

use crate::NodeId;
use crate::view::Pos;

/// Later ones are greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Identity(u64);

#[derive(Clone, Copy)]
pub(crate) struct Known {
    pub identity: Identity,
    /// It has been in an item, so only the text beside it says what it acts on.
    pub was_in_item: bool,
    /// The look of the item that it is in.
    pub item: Option<u64>,
}

/// Those of one scene.
#[derive(Default)]
pub(crate) struct Identities {
    pub known: Vec<Known>,
    pub positions: FxHashMap<Identity, Pos>,
    /// The elements that are still there but hidden, such as a page behind a tab.
    pub hidden: FxHashMap<NodeId, Known>,
    pub latest: Identity,
}

impl Identities {
    /// Gives a new element its identity.
    pub fn admit(&mut self, pos: Pos) -> Identity {
        self.latest.0 += 1;
        self.positions.insert(self.latest, pos);
        self.latest
    }

    pub fn of(&self, pos: Pos) -> Identity {
        self.known[pos].identity
    }

    pub fn position(&self, identity: Identity) -> Option<Pos> {
        self.positions.get(&identity).copied()
    }

    pub fn hidden(&self) -> impl Iterator<Item = Identity> {
        self.hidden.values().map(|it| it.identity)
    }
}
