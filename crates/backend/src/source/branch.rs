//! The mirror's copy of what one source gives for one window.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, Rect, Role, States};

use super::changes::Dirty;
use super::nodes::NodeIds;
use super::walk::{Raw, Walk};
use crate::Window;
use crate::tree::Tree;

pub struct Branch {
    /// The window's tree, as far as this source and those before it give it.
    pub tree: Arc<Tree>,
    pub raw: Raw,
    pub dirty: Dirty,
    /// When it was last read whole.
    pub walked: Instant,
    /// When its policy last checked a part of it.
    pub checked: Instant,
    /// Where the window had been drawn on when it was last read.
    pub(super) drawn: Vec<Rect>,
    /// Whether it has been drawn on there again.
    pub(super) is_redrawn: bool,
    /// The last walk left nodes for the next.
    pub is_unfinished: bool,
    pub(super) walk_time: Duration,
    /// The tree that it was last grafted on.
    pub(super) host: Weak<Tree>,
    /// Stands for the window while the app gives no node for it.
    placeholder: NodeId,
}

impl Branch {
    pub fn new(now: Instant) -> Branch {
        let (tree, raw, is_unfinished, walk_time, host, drawn, is_redrawn) = Default::default();
        let (dirty, placeholder) =
            (Dirty { everything: true, ..Dirty::default() }, NodeIds::next());
        let (walked, checked) = (now, now);
        Branch {
            tree,
            raw,
            dirty,
            walked,
            checked,
            is_unfinished,
            walk_time,
            host,
            placeholder,
            drawn,
            is_redrawn,
        }
    }
}

/// One refresh of a branch, as its source's policy carries it out.
pub struct Refresh<'a> {
    pub branch: &'a mut Branch,
    pub window: &'a Window,
    pub host: Option<&'a Arc<Tree>>,
    pub(super) walk: &'a Walk<'a>,
    pub(super) has_read: bool,
}

impl Refresh<'_> {
    pub fn now(&self) -> Instant {
        self.walk.progress.now()
    }

    /// Since the last whole walk.
    pub fn age(&self) -> Duration {
        self.walk.progress.since(self.branch.walked)
    }

    /// Whether the caller only looks for an effect, so that unreported changes can wait.
    pub fn is_for_reports_only(&self) -> bool {
        self.walk.only_reported
    }

    /// Whether a script has asked for this read, and the app has drawn since the last.
    pub fn must_follow_drawing(&self) -> bool {
        self.walk.asked.is_some() && self.branch.dirty.painted
    }

    /// Whether a script has asked for this read, and no part of the copy was read for it.
    pub fn is_older_than_request(&self) -> bool {
        self.walk.asked.is_some_and(|asked| self.branch.walked.max(self.branch.checked) < asked)
    }

    /// Reads all that the branch has as dirty, which it then no longer is.
    pub fn read_dirty(&mut self) -> Result<()> {
        let (mut dirty, started) = (self.branch.dirty.clone(), self.now());
        dirty.everything |= self.branch.raw.is_empty();
        if dirty.everything {
            self.walk.source.prefetch()?;
        }
        if dirty.everything || dirty.windows || dirty.names_nodes() || self.branch.is_unfinished {
            self.read(&dirty)?;
        }
        if dirty.everything {
            (self.branch.walked, self.branch.walk_time) = (started, self.now() - started);
        }
        self.branch.dirty = Dirty::default();
        Ok(())
    }

    /// Reads these nodes again, and those that have come below them.
    pub fn read(&mut self, dirty: &Dirty) -> Result<()> {
        let Refresh { window, host, walk, .. } = *self;
        let (branch, roots) = (&mut *self.branch, walk.source.roots(window, host)?);
        self.has_read = true;
        if let Some(host) = host.filter(|_| roots.is_empty()) {
            (branch.tree, branch.raw) = (Arc::clone(host), Raw::new());
            return Ok(());
        }
        let (tree, raw) = walk.graft(host.map(|it| &**it), &roots, &branch.raw, dirty)?;
        let tree = tree.unwrap_or_else(|| {
            let role = if window.dialog { Role::Dialog } else { Role::Window };
            let (id, name) = (branch.placeholder, window.title.clone());
            Tree::new(id, [Arc::new(Node { id, role, name, ..Node::default() })])
        });
        branch.is_unfinished = (walk.budget.is_some() || walk.in_view_first)
            && tree.nodes().any(|node| node.states.contains(States::UNFINISHED));
        if tree.differs_from(&branch.tree) {
            branch.tree = Arc::new(tree);
        }
        branch.raw = raw;
        Ok(())
    }
}
