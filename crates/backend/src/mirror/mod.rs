//! The helper's copy of each window's tree, trusted only as far as the toolkit has been shown right.

mod change_log;
mod damage;
mod spot_check;
#[cfg(test)]
mod tests;
mod walk;
mod words;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_protocol::{Result, WindowId};
use glovebox_tree::{Node, NodeId, Role, States};
use walk::Raw;
pub use walk::{Walk, shows_children};

pub use crate::tree::Tree;
use crate::{Elements, NodeIds, Reporting, Window};
pub use change_log::{ChangeLog, Dirty, LastActivity};
use spot_check::{SpotCheck, edges_of_view, is_offscreen};
use words::Words;

/// How long the copy of an app that reports little is used while the app reports and draws nothing.
const SILENT_COPY_LIFETIME: Duration = Duration::from_secs(1);

/// How long an app that reports most changes may draw, as a caret or a spinner does, and not be
/// walked again.
const REPAINT_WALK_INTERVAL: Duration = Duration::from_secs(5);

/// How many nodes that left the tree keep their ids, in case they are shown again.
const MOST_RETIRED: usize = 10_000;

/// The most containers in view that are asked for their children, and how often in a quiet app.
const MOST_CHECKED: usize = 400;
const RECHECK_INTERVAL: Duration = Duration::from_millis(250);

pub struct Mirror {
    pub tree: Arc<Tree>,
    pub words: Words,
    raw: Raw,
    dirty: Dirty,
    /// When it was last read whole.
    walked: Instant,
    /// When its containers were last asked for their children.
    listed: Instant,
    walk_time: Duration,
    /// The last walk left nodes for the next.
    is_unfinished: bool,
    /// When the last spot check began, and the last node out of view that it read.
    checked: (Instant, NodeId),
    /// Stands for the window while the app gives no node for it.
    placeholder: NodeId,
}

#[derive(Default)]
pub struct Mirrors {
    windows: HashMap<WindowId, Mirror>,
    retired: VecDeque<NodeId>,
}

impl Mirrors {
    pub fn of(&mut self, window: WindowId) -> &mut Mirror {
        self.windows.entry(window).or_insert_with(|| Mirror {
            tree: Arc::default(),
            words: Words::default(),
            raw: Raw::new(),
            dirty: Dirty { everything: true, ..Dirty::default() },
            walked: Instant::now(),
            listed: Instant::now(),
            walk_time: Duration::ZERO,
            is_unfinished: false,
            checked: (Instant::now(), NodeId::default()),
            placeholder: NodeIds::next(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.windows.is_empty()
    }

    pub fn slowest_walk(&self) -> Duration {
        self.windows.values().map(|mirror| mirror.walk_time).max().unwrap_or_default()
    }

    pub fn keep_only(&mut self, open: &[Window]) {
        let closed = self.windows.extract_if(|id, _| open.iter().all(|window| window.id != *id));
        self.retired.extend(closed.flat_map(|(_, mirror)| mirror.raw.into_keys()));
    }

    /// Whether a dialog, a popup or a whole new tree may have come since the last refresh.
    pub fn needs_walk(&mut self, window: WindowId, changes: &ChangeLog) -> bool {
        self.collect(changes);
        let dirty = &self.of(window).dirty;
        dirty.windows || dirty.everything
    }

    pub fn refresh(
        &mut self,
        window: &Window,
        walk: &Walk,
        changes: &ChangeLog,
    ) -> Result<Arc<Tree>> {
        let elements = walk.elements;
        self.collect(changes);
        for change in elements.traced_changes()? {
            self.windows.values_mut().for_each(|mirror| mirror.dirty.note(change));
        }
        let before = Arc::clone(&self.of(window.id).tree);
        if self.of(window.id).catch_up(window, walk)? {
            // What changed during the walk. A toolkit that drops events is walked again next time.
            self.collect(changes);
            let mirror = self.of(window.id);
            if mirror.dirty.names_nodes() {
                let named = Dirty { everything: false, ..mirror.dirty.clone() };
                mirror.walk(window, walk, &named)?;
            }
            let after = Arc::clone(&self.of(window.id).tree);
            self.retire(
                before.nodes().map(|node| node.id).filter(|&id| !after.holds(id)),
                elements,
            );
        }
        Ok(Arc::clone(&self.of(window.id).tree))
    }

    fn collect(&mut self, changes: &ChangeLog) {
        let news = changes.take_dirty();
        for Mirror { dirty, raw, .. } in self.windows.values_mut() {
            dirty.absorb(&news, |id| raw.contains_key(id));
        }
    }

    fn retire(&mut self, nodes: impl Iterator<Item = NodeId>, elements: &dyn Elements) {
        self.retired.extend(nodes);
        let oldest = self.retired.drain(..self.retired.len().saturating_sub(MOST_RETIRED));
        let gone: Vec<_> = oldest
            .filter(|&id| !self.windows.values().any(|mirror| mirror.tree.holds(id)))
            .collect();
        elements.forget(&gone);
    }
}

impl Mirror {
    /// Gives whether there was anything to read.
    fn catch_up(&mut self, window: &Window, walk: &Walk) -> Result<bool> {
        let reporting = walk.elements.traits().reporting;
        if reporting == Reporting::Partly && self.spot_check(window, walk)? {
            return Ok(true);
        }
        if reporting == Reporting::Most && walk.only_reported && self.read_reported(window, walk)? {
            return Ok(true);
        }
        if reporting == Reporting::Everything {
            let changed = self.changed_containers(walk.elements)?;
            self.dirty.nodes.extend(changed);
        }
        let (Dirty { has_unreported_changes, painted, .. }, age) =
            (&self.dirty, self.walked.elapsed());
        let may_have_dropped_events = match reporting {
            Reporting::Everything if self.raw.is_empty() => true,
            // A page may come with no report, and there is then none to ask whether it has.
            Reporting::Everything if age > SILENT_COPY_LIFETIME && !self.tree.has_page() => true,
            Reporting::Everything => {
                self.dirty.shows_activity() && self.has_scrolled(walk.elements)?
            }
            Reporting::Most => {
                *has_unreported_changes
                    || self.raw.is_empty()
                    || (*painted && age > REPAINT_WALK_INTERVAL)
            }
            Reporting::Partly => self.raw.is_empty(),
            Reporting::Little => self.dirty.shows_activity() || age > SILENT_COPY_LIFETIME,
        };
        if may_have_dropped_events && self.follow_damage(window, walk)? {
            return Ok(true);
        }
        self.dirty.everything |= may_have_dropped_events;
        if !(self.dirty.everything
            || self.dirty.windows
            || self.dirty.names_nodes()
            || self.is_unfinished)
        {
            self.dirty = self.leftover(walk);
            return Ok(false);
        }
        let (dirty, started) = (self.dirty.clone(), Instant::now());
        if dirty.everything {
            walk.elements.prefetch()?;
        }
        self.walk(window, walk, &dirty)?;
        self.dirty = self.leftover(walk);
        if dirty.everything {
            (self.walked, self.dirty.painted) = (started, false);
            self.walk_time = started.elapsed();
        }
        Ok(true)
    }

    /// Leaves the rest to the next refresh. Gives false if the reports name no nodes to go by.
    fn read_reported(&mut self, window: &Window, walk: &Walk) -> Result<bool> {
        if self.dirty.everything || self.dirty.windows || !self.dirty.names_nodes() {
            return Ok(false);
        }
        self.walk(window, walk, &self.dirty.clone())?;
        let Dirty { has_unreported_changes, painted, .. } = self.dirty;
        self.dirty = Dirty { has_unreported_changes, painted, ..Dirty::default() };
        Ok(true)
    }

    /// Reads only what the app has drawn on. Gives false if that can't stand in for a walk.
    fn follow_damage(&mut self, window: &Window, walk: &Walk) -> Result<bool> {
        if walk.elements.traits().reporting != Reporting::Most
            || self.raw.len() < damage::LEAST_NODES
        {
            return Ok(false);
        }
        let started = Instant::now();
        // Taken in any case, so that the next time it is only what is drawn from now on.
        let drawn = walk.elements.take_damage(window.id, walk.stop)?;
        let Some(drawn) = drawn.filter(|_| !self.dirty.everything && !self.dirty.windows) else {
            return Ok(false);
        };
        let mut dirty = self.dirty.clone();
        damage::mark_drawn(&drawn, &self.tree, window.id, walk.elements, &mut dirty)?;
        self.walk(window, walk, &dirty)?;
        (self.dirty, self.walked) = (Dirty::default(), started);
        Ok(true)
    }

    /// Gives whether that brought the copy up to date.
    fn spot_check(&mut self, window: &Window, walk: &Walk) -> Result<bool> {
        let age = self.checked.0.max(self.walked).elapsed();
        // An unfinished walk keeps its time for what it has yet to read.
        let is_due =
            self.dirty.shows_activity() || (age > SILENT_COPY_LIFETIME && !self.is_unfinished);
        if !is_due || self.dirty.everything || self.raw.is_empty() {
            return Ok(false);
        }
        let (started, before) = (Instant::now(), self.raw.clone());
        let check = SpotCheck::plan(&self.tree, &self.dirty, &mut self.checked.1);
        let mut dirty = self.dirty.clone();
        dirty.nodes.extend(&check.nodes);
        self.walk(window, walk, &dirty)?;
        self.checked.0 = started;
        let everything = check.calls_for_walk(&before, &self.raw);
        self.dirty = Dirty { everything, ..Dirty::default() };
        Ok(!everything)
    }

    /// Drawing that caused no walk still counts once the copy is older.
    fn leftover(&self, walk: &Walk) -> Dirty {
        let deferred = walk.elements.traits().reporting == Reporting::Most;
        Dirty { painted: self.dirty.painted && deferred, ..Dirty::default() }
    }

    fn walk(&mut self, window: &Window, walk: &Walk, dirty: &Dirty) -> Result<()> {
        let roots = walk.elements.roots(window.id)?;
        let deadline = walk.elements.traits().walk_budget.map(|budget| Instant::now() + budget);
        let (tree, raw) =
            walk.run_until(deadline, &roots, &self.raw, dirty)?.unwrap_or_else(|| {
                let role = if window.dialog { Role::Dialog } else { Role::Window };
                let node = Node {
                    id: self.placeholder,
                    role,
                    name: window.title.clone(),
                    ..Node::default()
                };
                (Tree::new(node.id, [Arc::new(node)]), Raw::new())
            });
        self.raw = raw;
        self.is_unfinished = (deadline.is_some() || walk.in_view_first)
            && tree.nodes().any(|node| node.states.contains(States::UNFINISHED));
        if tree.differs_from(&self.tree) {
            self.tree = Arc::new(tree);
        }
        Ok(())
    }

    /// A page reports neither children that change places, nor all that are replaced, nor those that
    /// come inside a wrapper which the tree leaves out. Nor does a window that gets its content back
    /// after a modal dialog.
    fn changed_containers(&mut self, elements: &dyn Elements) -> Result<Vec<NodeId>> {
        use Role::*;
        if self.dirty.everything
            || !(self.dirty.shows_activity() || self.listed.elapsed() > RECHECK_INTERVAL)
        {
            return Ok(Vec::new());
        }
        self.listed = Instant::now();
        let is_container = |node: &&Arc<Node>| {
            matches!(
                node.role,
                Group
                    | Document
                    | Form
                    | List
                    | ScrollArea
                    | Dialog
                    | Alert
                    | Cell
                    | ListItem
                    | Table
                    | Row
                    | Tree
                    | TabList
                    | Paragraph
                    | Heading
            ) && !node.states.contains(States::OFFSCREEN)
                && self.tree.ancestors(node.id).any(|above| above.role == Document)
                    | (node.role == Document)
        };
        let is_near_top = |node: &Node| self.tree.ancestors(node.id).nth(2).is_none();
        let containers = self.tree.shown().filter(|it| is_near_top(it) || is_container(it));
        let containers = containers.take(MOST_CHECKED);
        let as_read = containers.filter_map(|it| self.raw.get(&it.id)).map(|it| &**it);
        elements.with_other_children(&Vec::from_iter(as_read))
    }

    /// No toolkit reports each element that scrolls in or out of view.
    fn has_scrolled(&self, elements: &dyn Elements) -> Result<bool> {
        let edges = edges_of_view(&self.tree);
        let live = elements.read(&edges)?;
        Ok(live.iter().flatten().any(|now| {
            self.raw.get(&now.id).is_some_and(|was| is_offscreen(was) != is_offscreen(now))
        }))
    }
}
