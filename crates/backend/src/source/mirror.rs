//! The helper's copy of each window's tree: a branch from each source, grafted on those before it.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use glovebox_protocol::{Result, WindowId, span};
use glovebox_tree::NodeId;

use super::branch::{Branch, Refresh};
use super::changes::{ChangeLog, Dirty};
use super::interface::Source;
use super::walk::Walk;
use crate::Window;
use crate::tree::Tree;

/// How many nodes that left the tree keep their ids, in case they are shown again.
const MOST_RETIRED: usize = 10_000;

#[derive(Default)]
pub struct Mirror {
    /// By window and by the source's name.
    branches: HashMap<(WindowId, &'static str), Branch>,
    retired: HashMap<&'static str, VecDeque<NodeId>>,
}

impl Mirror {
    pub fn is_empty(&self) -> bool {
        self.branches.is_empty()
    }

    pub fn slowest_walk(&self) -> Duration {
        self.branches.values().map(|branch| branch.walk_time).max().unwrap_or_default()
    }

    pub fn keep_only(&mut self, open: &[Window]) {
        let is_closed = |key: &(WindowId, _), _: &mut _| open.iter().all(|it| it.id != key.0);
        for ((_, source), branch) in self.branches.extract_if(is_closed) {
            self.retired.entry(source).or_default().extend(branch.raw.into_keys());
        }
    }

    /// The tree as it was last read, unless a dialog, a popup or a whole new tree may have come since.
    pub fn held(
        &mut self,
        window: WindowId,
        source: &dyn Source,
        changes: &ChangeLog,
    ) -> Option<Arc<Tree>> {
        self.collect(changes);
        let Branch { dirty, tree, .. } = self.branches.get(&(window, source.name()))?;
        (!dirty.windows && !dirty.everything).then(|| Arc::clone(tree))
    }

    /// The source's branch as it was last read, if that was grafted on this very tree.
    pub fn grafted_on(
        &self,
        host: &Arc<Tree>,
        window: WindowId,
        source: &dyn Source,
    ) -> Option<Arc<Tree>> {
        let branch = self.branches.get(&(window, source.name()))?;
        (branch.host.as_ptr() == Arc::as_ptr(host)).then(|| Arc::clone(&branch.tree))
    }

    /// Brings the source's branch up to date, and gives `host` with it grafted on.
    pub fn refresh(
        &mut self,
        window: &Window,
        host: Option<&Arc<Tree>>,
        source: &dyn Source,
        walk: &Walk,
        changes: &ChangeLog,
    ) -> Result<Arc<Tree>> {
        let (policy, key) = (source.policy(), (window.id, source.name()));
        let _span = span(policy.name());
        self.collect(changes);
        for change in source.traced_changes()? {
            self.branches.values_mut().for_each(|branch| branch.dirty.note(change));
        }
        let branch = self.branches.entry(key).or_insert_with(|| Branch::new(walk.progress.now()));
        branch.dirty.windows |= host.is_some_and(|it| Arc::as_ptr(it) != branch.host.as_ptr());
        let before = Arc::clone(&branch.tree);
        let mut refresh = Refresh { branch, window, host, walk, has_read: false };
        refresh.branch.dirty.painted |= !source.reports_drawing()
            && !refresh.branch.is_unfinished
            && refresh.is_older_than_request();
        policy.catch_up(&mut refresh)?;
        refresh.branch.host = host.map(Arc::downgrade).unwrap_or_default();
        if !refresh.has_read {
            return Ok(before);
        }
        // What changed during the walk. A toolkit that drops events is walked again next time.
        self.collect(changes);
        let Some(branch) = self.branches.get_mut(&key) else { return Ok(before) };
        if branch.dirty.names_nodes() {
            let named = Dirty { everything: false, ..branch.dirty.clone() };
            Refresh { branch, window, host, walk, has_read: true }.read(&named)?;
        }
        let after = Arc::clone(&branch.tree);
        let is_own = |id| host.is_none() || source.serves(id);
        self.retire(
            before.nodes().map(|it| it.id).filter(|&it| !after.holds(it) && is_own(it)),
            source,
        );
        Ok(after)
    }

    fn collect(&mut self, changes: &ChangeLog) {
        let news = changes.take_dirty();
        for Branch { dirty, raw, .. } in self.branches.values_mut() {
            dirty.absorb(&news, |id| raw.contains_key(id));
        }
    }

    fn retire(&mut self, nodes: impl Iterator<Item = NodeId>, source: &dyn Source) {
        let retired = self.retired.entry(source.name()).or_default();
        retired.extend(nodes);
        let oldest = retired.drain(..retired.len().saturating_sub(MOST_RETIRED));
        let is_gone = |&id: &NodeId| !self.branches.values().any(|branch| branch.tree.holds(id));
        source.forget(&Vec::from_iter(oldest.filter(is_gone)));
    }
}
