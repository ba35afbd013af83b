//! Keeping up with an app that reports only some of its changes, without walking all of its tree.
//!
//! Each check reads what is in view, and the next few nodes of the rest in turn. A change that shows
//! the app to have left out more calls for a whole walk.

use std::collections::HashSet;

use glovebox_backend::{
    Dirty, Raw, Refresh, RefreshPolicy, SILENT_COPY_LIFETIME, Tree, is_offscreen,
};
use glovebox_protocol::Result;
use glovebox_tree::{Node, NodeId, States};
use parking_lot::Mutex;

/// How many nodes that are out of view one check reads.
const OUT_OF_VIEW: usize = 100;

pub struct SpotChecks<'a> {
    /// The last node out of view that was checked.
    pub turn: &'a Mutex<NodeId>,
}

impl RefreshPolicy for SpotChecks<'_> {
    fn name(&self) -> &'static str {
        "checking what is in view"
    }

    fn catch_up(&self, refresh: &mut Refresh) -> Result<()> {
        let (started, branch) = (refresh.now(), &*refresh.branch);
        let is_old = started - branch.checked.max(branch.walked) > SILENT_COPY_LIFETIME;
        // An unfinished walk keeps its time for what it has yet to read.
        let is_due = branch.dirty.shows_activity() || (is_old && !branch.is_unfinished);
        if is_due && !branch.dirty.everything && !branch.raw.is_empty() {
            let (before, mut dirty) = (branch.raw.clone(), branch.dirty.clone());
            let check = SpotCheck::plan(&branch.tree, &dirty, &mut self.turn.lock());
            dirty.nodes.extend(&check.nodes);
            refresh.read(&dirty)?;
            let everything = check.calls_for_walk(&before, &refresh.branch.raw);
            refresh.branch.checked = started;
            refresh.branch.dirty = Dirty { everything, ..Dirty::default() };
            if !everything {
                return Ok(());
            }
        }
        refresh.read_dirty()
    }
}

struct SpotCheck {
    /// Those to read that the app didn't name.
    nodes: HashSet<NodeId>,
    covers_all: bool,
    app_was_silent: bool,
}

impl SpotCheck {
    /// `turn` is the last node out of view that was checked, and moves on.
    fn plan(tree: &Tree, reported: &Dirty, turn: &mut NodeId) -> SpotCheck {
        let is_watched = |node: &Node| !is_offscreen(node) || node.states.contains(States::FOCUSED);
        let (watched, rest): (Vec<_>, Vec<_>) = tree.nodes().partition(|node| is_watched(node));
        let mut rest: Vec<_> = rest.into_iter().map(|node| node.id).collect();
        let covers_all = rest.len() <= OUT_OF_VIEW;
        rest.sort_by_key(|id| (*id <= *turn, *id));
        rest.truncate(OUT_OF_VIEW);
        *turn = rest.last().copied().unwrap_or_default();

        let is_reported = |id: &NodeId| {
            reported.nodes.contains(id)
                || reported.subtrees.contains(id)
                || tree.ancestors(*id).any(|above| reported.subtrees.contains(&above.id))
        };
        let all = watched.iter().map(|node| node.id).chain(rest).chain(tree.edges_of_view());
        let nodes = all.filter(|id| !is_reported(id)).collect();
        SpotCheck {
            nodes,
            covers_all,
            app_was_silent: !reported.names_nodes() && !reported.windows,
        }
    }

    /// Whether the nodes that it didn't read may have changed too: something scrolled, something
    /// changed out of view, or the app has stopped reporting, as a covered browser window may.
    fn calls_for_walk(&self, before: &Raw, after: &Raw) -> bool {
        let pairs = self.nodes.iter().filter_map(|id| before.get(id).zip(after.get(id)));
        !self.covers_all
            && pairs
                .filter(|(was, now)| was != now)
                .any(|(was, now)| self.app_was_silent || is_offscreen(was) || is_offscreen(now))
    }
}
