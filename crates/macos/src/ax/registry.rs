//! The ids given to an app's elements, and where each sits in the tree.

use std::collections::HashMap;
use std::ops::Range;

use glovebox_backend::NodeIds;
use glovebox_tree::{NodeId, Role};
use parking_lot::Mutex;

use super::element::{Element, MAX_DEPTH};

/// What a node inherits from those above it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ancestry {
    pub parent: Option<(NodeId, Role)>,
    pub depth: usize,
    pub in_web: bool,
    /// The nearest scroll area above it.
    pub scroller: Option<NodeId>,
}

impl Ancestry {
    /// The ancestry of the children of the node that is here.
    pub fn below(self, id: NodeId, role: Role) -> Ancestry {
        Ancestry {
            parent: Some((id, role)),
            depth: self.depth + 1,
            in_web: self.in_web || role == Role::Document,
            scroller: if role == Role::ScrollArea { Some(id) } else { self.scroller },
        }
    }

    pub fn parent_id(self) -> Option<NodeId> {
        self.parent.map(|(id, _)| id)
    }
}

/// What the last read of a node leaves for the next, so that an unchanged one costs one message.
#[derive(Clone, Default)]
pub struct Memo {
    /// Its children can come with its attributes. That call has no way to ask for only some.
    pub has_few_children: bool,
    /// Its actions, with a hash of the node as it was when they were asked for.
    pub actions: Option<(u64, Vec<String>)>,
    /// Of a table: rows that a script asked for, which are listed though out of view.
    pub requested_rows: Range<usize>,
}

/// Its lock is never held during a call to the app, so notifications never wait.
pub struct Registry<E>(Mutex<Maps<E>>);

struct Maps<E> {
    ids: HashMap<E, NodeId>,
    entries: HashMap<NodeId, (E, Ancestry)>,
    memos: HashMap<NodeId, Memo>,
}

impl<E> Default for Registry<E> {
    fn default() -> Self {
        Registry(Mutex::new(Maps {
            ids: HashMap::new(),
            entries: HashMap::new(),
            memos: HashMap::new(),
        }))
    }
}

impl<E: Element> Registry<E> {
    pub fn put(&self, element: E, ancestry: Ancestry) -> NodeId {
        let maps = &mut *self.0.lock();
        let id = *maps.ids.entry(element.clone()).or_insert_with(NodeIds::next);
        maps.entries.insert(id, (element, ancestry));
        id
    }

    pub fn get(&self, id: NodeId) -> Option<(E, Ancestry)> {
        self.0.lock().entries.get(&id).cloned()
    }

    pub fn find(&self, element: &E) -> Option<(NodeId, Ancestry)> {
        let maps = self.0.lock();
        let id = *maps.ids.get(element)?;
        Some((id, maps.entries[&id].1))
    }

    pub fn memo(&self, id: NodeId) -> Memo {
        self.0.lock().memos.get(&id).cloned().unwrap_or_default()
    }

    pub fn update_memo(&self, id: NodeId, update: impl FnOnce(&mut Memo)) {
        let maps = &mut *self.0.lock();
        if maps.entries.contains_key(&id) {
            update(maps.memos.entry(id).or_default());
        }
    }

    /// If the app uses the handle again, it gets a new id.
    pub fn forget(&self, id: NodeId) {
        let maps = &mut *self.0.lock();
        if let Some((element, _)) = maps.entries.remove(&id) {
            maps.ids.remove(&element);
            maps.memos.remove(&id);
        }
    }

    /// The node, its parent, and so on up.
    pub fn path_to_root(&self, id: NodeId) -> Vec<NodeId> {
        let entries = &self.0.lock().entries;
        let parent = |id: &NodeId| entries.get(id)?.1.parent_id();
        std::iter::successors(Some(id), parent).take(MAX_DEPTH + 1).collect()
    }
}
