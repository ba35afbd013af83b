//! What an app has reported, and when.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_protocol::Progress;
use glovebox_tree::NodeId;
use parking_lot::{Condvar, Mutex};

/// What the app says may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// This node's own fields, or its list of children.
    Node(NodeId),
    /// This node and anything below it.
    Subtree(NodeId),
    /// A window or popup came, went or was renamed.
    Windows,
    /// Something that can't be pinned to a node.
    Anything,
    /// Something that the mirror doesn't hold, such as a caret or a position. The app is reacting,
    /// and may have changed more than it said.
    Unmirrored,
    /// The app drew. That may be only a blinking caret.
    Painted,
}

pub type ChangeSink = Arc<dyn Fn(Change) + Send + Sync>;

/// What must be read again.
#[derive(Clone, Default)]
pub struct Dirty {
    pub nodes: HashSet<NodeId>,
    pub subtrees: HashSet<NodeId>,
    pub everything: bool,
    pub windows: bool,
    /// More may have changed than the app said.
    pub has_unreported_changes: bool,
    pub painted: bool,
}

impl Dirty {
    pub fn note(&mut self, change: Change) {
        match change {
            Change::Node(id) => drop(self.nodes.insert(id)),
            Change::Subtree(id) => drop(self.subtrees.insert(id)),
            Change::Windows => self.windows = true,
            Change::Anything => self.everything = true,
            Change::Painted => self.painted = true,
            Change::Unmirrored => {}
        }
        self.has_unreported_changes |= !matches!(change, Change::Node(_) | Change::Painted);
    }

    pub fn shows_activity(&self) -> bool {
        self.has_unreported_changes || self.painted || self.names_nodes()
    }

    pub fn names_nodes(&self) -> bool {
        !self.nodes.is_empty() || !self.subtrees.is_empty()
    }

    pub fn absorb(&mut self, other: &Dirty, is_held: impl Fn(&&NodeId) -> bool) {
        self.nodes.extend(other.nodes.iter().filter(&is_held));
        self.subtrees.extend(other.subtrees.iter().filter(&is_held));
        self.everything |= other.everything;
        self.windows |= other.windows;
        self.has_unreported_changes |= other.has_unreported_changes;
        self.painted |= other.painted;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct LastActivity {
    pub changed: Instant,
    pub painted: Instant,
    /// When something last happened that apps animate: a scroll, a popup, a panel that shows.
    pub layout_changed: Instant,
    pub windows_changed: Instant,
    /// The start and end of the last action, until its effect has been waited out.
    pub action: Option<(Instant, Instant)>,
    /// That action has read its effect back, or the app's first reaction to it has been waited for.
    pub is_confirmed: bool,
}

pub struct ChangeLog {
    state: Mutex<(LastActivity, Dirty)>,
    moved: Condvar,
    clock: Progress,
}

impl ChangeLog {
    /// An app that was just attached may be starting, so that counts as an action.
    pub fn new(progress: &Progress) -> ChangeLog {
        let (now, clock) = (progress.now(), progress.detached());
        let activity = LastActivity {
            changed: now,
            painted: now,
            layout_changed: now,
            windows_changed: now,
            action: Some((now, now)),
            is_confirmed: false,
        };
        ChangeLog { state: Mutex::new((activity, Dirty::default())), moved: Condvar::new(), clock }
    }

    pub fn note(&self, change: Change) {
        let (activity, dirty) = &mut *self.state.lock();
        dirty.note(change);
        if change == Change::Windows {
            activity.windows_changed = self.clock.now();
        }
        if matches!(change, Change::Subtree(_) | Change::Windows) {
            activity.layout_changed = self.clock.now();
        }
        *(if change == Change::Painted { &mut activity.painted } else { &mut activity.changed }) =
            self.clock.now();
        self.moved.notify_all();
    }

    /// Runs something that may reach the app.
    pub fn acting<T>(&self, action: impl FnOnce() -> T) -> T {
        let started = self.clock.now();
        let outcome = action();
        let (activity, dirty) = &mut *self.state.lock();
        (activity.action, activity.is_confirmed) = (Some((started, self.clock.now())), false);
        dirty.has_unreported_changes = true;
        outcome
    }

    pub fn note_layout_change(&self) {
        self.state.lock().0.layout_changed = self.clock.now();
    }

    /// These nodes were found to differ from the mirror's.
    pub fn invalidate(&self, nodes: &[NodeId]) {
        let dirty = &mut self.state.lock().1;
        dirty.nodes.extend(nodes);
        dirty.has_unreported_changes = true;
    }

    pub fn mark_confirmed(&self) {
        self.state.lock().0.is_confirmed = true;
    }

    /// Whether the app has named a change that no read has taken yet.
    pub fn has_news(&self) -> bool {
        let dirty = &self.state.lock().1;
        dirty.names_nodes() || dirty.windows
    }

    pub fn mark_settled(&self, action: (Instant, Instant)) {
        self.state.lock().0.action.take_if(|latest| *latest == action);
    }

    pub fn last_activity(&self) -> LastActivity {
        self.state.lock().0
    }

    pub fn take_dirty(&self) -> Dirty {
        std::mem::take(&mut self.state.lock().1)
    }

    /// Returns when the activity differs from `known`, or after that long.
    pub fn block(&self, known: LastActivity, time: Duration) {
        self.moved.wait_while_for(&mut self.state.lock(), |(activity, _)| *activity == known, time);
    }
}
