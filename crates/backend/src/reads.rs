//! Calls that look at an app's tree and change nothing.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_protocol::{Error, ErrorKind, Ocr, ReadMode, Result, Snapshot, WindowInfo};
use glovebox_tree::{Node, NodeId, Rect, Role};

use crate::driver::{CallContext, View};
use crate::mirror::Dirty;
use crate::mirror::{Tree, Walk, shows_children};
use crate::{Seen, Window, settle};

/// How often a wait looks at an app that reports nothing.
const RECHECK: Duration = Duration::from_millis(100);

/// How often a read starts over because the window that it was reading closed.
const MOST_RESTARTS: usize = 3;

/// A browser holds a new page's tree back for a while, and doesn't say that it is loading.
const BLANK_PAGE: Duration = Duration::from_millis(600);

impl CallContext<'_> {
    pub fn settle_within(&self, limit: Duration) -> Result<bool> {
        settle::settle(self.app, self.changes, ReadMode::Settled, limit, self.stop, None)
    }

    pub fn settle_for_target(&self) -> Result<bool> {
        let limit = self.settle_limit();
        settle::settle(self.app, self.changes, ReadMode::ForTarget, limit, self.stop, None)
    }

    pub fn settle(&self) -> Result<bool> {
        self.settle_within(self.settle_limit())
    }

    fn settle_limit(&self) -> Duration {
        if self.changes.last_activity().action.is_some() {
            settle::AFTER_ACTION
        } else {
            settle::UNPROMPTED
        }
    }

    pub fn refresh(&self, window: &Window) -> Result<Arc<Tree>> {
        self.mirrors()?.refresh(window, &Walk::new(self.elements, self.stop), self.changes)
    }

    pub fn settled_tree(&self, window: &Window) -> Result<Arc<Tree>> {
        self.settle()?;
        self.refresh(window)
    }

    pub fn list_windows(&self, seen: &Seen) -> Result<Vec<WindowInfo>> {
        // Finding an app asks this of every candidate, and must not wait on any.
        if !seen.views.is_empty() {
            self.settle()?;
        }
        Ok(self.describe(&self.open_windows()?))
    }

    pub fn snapshot(&self, ocr: Ocr, mode: ReadMode, seen: &mut Seen) -> Result<Snapshot> {
        let (begun, first) = (Instant::now(), self.mirrors()?.is_empty());
        let limit = if first { settle::AT_FIRST } else { self.settle_limit() };
        let is_slow = self.mirrors()?.slowest_walk() >= settle::LONGEST_AWAITED_TIMER;
        // Such a read is only searched for an effect. Whatever is printed or acted on is read again.
        let only_reported = mode == ReadMode::FirstChange && is_slow;
        let refresh = |window: &Window| {
            let in_view_first = mode == ReadMode::InView && !seen.views.contains_key(&window.id);
            let walk = Walk { in_view_first, only_reported, ..Walk::new(self.elements, self.stop) };
            self.mirrors()?.refresh(window, &walk, self.changes)
        };
        // A fault in it shows again in the read that follows.
        let read_ahead = || drop(self.window().and_then(|window| refresh(&window)));
        // A late change means a second walk, which a slow one would not make up for.
        let meanwhile = (!is_slow).then_some(&read_ahead as &dyn Fn());
        let mut settled =
            settle::settle(self.app, self.changes, mode, limit, self.stop, meanwhile)?;
        let mut restarts = 0;
        let (open, window, tree) = loop {
            let (open, activity) = (self.open_windows()?, self.changes.last_activity());
            let window = self.window_among(&open)?;
            let tree = refresh(&window);
            let is_news = |tree: &Arc<Tree>| {
                seen.views
                    .get(&window.id)
                    .is_none_or(|view| !Arc::ptr_eq(tree, &view.tree) && !view.tree.is_loading())
            };
            let may_fill = || begun.elapsed() < BLANK_PAGE || self.elements.is_busy();
            let is_unfinished = |tree: &Arc<Tree>| {
                is_news(tree) && (tree.is_loading() || (tree.has_blank_page() && may_fill()))
                    || (first && self.elements.awaits_page())
            };
            let closed = self.changes.last_activity() != activity
                && self.windows.list()?.iter().all(|it| it.id != window.id);
            if closed && restarts < MOST_RESTARTS {
                restarts += 1;
            } else if begun.elapsed() < settle::AT_FIRST && tree.as_ref().is_ok_and(is_unfinished) {
                self.changes.wait(activity, Instant::now() + RECHECK);
            } else {
                break (open, window, tree?);
            }
            settled = self.settle()?;
        };
        let is_early = mode == ReadMode::Now && self.changes.last_activity().action.is_some();
        settled &= !((is_early || tree.has_blank_page()) && self.elements.is_busy());
        self.mirrors()?.keep_only(&open);
        let no_tree = if tree.is_bare() { self.elements.why_no_tree() } else { None };
        let (tree, no_ocr) = self.with_any_words(&window, tree, ocr)?;
        let update = tree.update_from(seen.views.get(&window.id).map(|view| &*view.tree));
        seen.views.retain(|id, _| open.iter().any(|window| window.id == *id));
        seen.views.insert(window.id, View { tree, ocr });
        seen.windows = self.describe(&open);
        let (window, windows) = (window.id, seen.windows.clone());
        Ok(Snapshot { window, windows, update, no_tree, no_ocr, settled })
    }

    pub fn frames(&self, nodes: &[NodeId], seen: &Seen) -> Result<Vec<Option<Rect>>> {
        let Some((window, _)) = nodes.iter().find_map(|&node| seen.holder(node)) else {
            return Ok(vec![None; nodes.len()]);
        };
        let frames = self.elements.frames(window, nodes)?;
        let mut mirrors = self.mirrors()?;
        let words = &mirrors.of(window).words;
        Ok(nodes
            .iter()
            .zip(frames)
            .map(|(&node, frame)| frame.or_else(|| words.frame(node)))
            .collect())
    }

    pub fn urls(&self, nodes: &[NodeId]) -> Result<Vec<Option<String>>> {
        let mut urls = self.elements.urls(nodes)?;
        urls.resize(nodes.len(), None);
        Ok(urls)
    }

    pub fn wait_for_change(&self, timeout: Duration, seen: &Seen) -> Result<bool> {
        let deadline = Instant::now() + timeout;
        let (mut baseline, mut pixels) = (None, None);
        loop {
            self.settle_within(
                settle::UNPROMPTED.min(deadline.saturating_duration_since(Instant::now())),
            )?;
            let (open, activity) = (self.open_windows()?, self.changes.last_activity());
            if !seen.views.is_empty() && self.describe(&open) != seen.windows {
                return Ok(true);
            }
            let window = self.window_among(&open)?;
            let view = seen.views.get(&window.id);
            let (tree, ocr) = (self.refresh(&window)?, view.map_or(Ocr::Off, |view| view.ocr));
            if ocr != Ocr::On && tree.is_bare() {
                let image = self.windows.capture(window.id)?;
                if pixels.get_or_insert_with(|| image.clone()) != &image {
                    return Ok(true);
                }
            }
            let (tree, _) = self.with_any_words(&window, tree, ocr)?;
            if tree.differs_from(
                baseline.get_or_insert_with(|| Arc::clone(view.map_or(&tree, |view| &view.tree))),
            ) {
                return Ok(true);
            }
            if Instant::now() >= deadline {
                return Ok(false);
            }
            self.changes.wait(activity, deadline.min(Instant::now() + RECHECK));
            // An animation must not turn the wait into a busy loop.
            self.stop.sleep(RECHECK / 10)?;
        }
    }

    /// Reads what is below a node anew, whatever the mirror holds.
    pub fn read_subtrees(&self, roots: &[NodeId], enters: fn(&Node) -> bool) -> Result<Tree> {
        let walk = Walk { enters, ..Walk::new(self.elements, self.stop) };
        Ok(walk
            .run(roots, &Default::default(), &Dirty::default())?
            .map(|(tree, _)| tree)
            .unwrap_or_default())
    }

    /// Menus are left out, since their length tells of the person's recent files.
    pub fn attributes(&self) -> Result<String> {
        let tree = self.settled_tree(&self.window()?)?;
        let is_menu = |node: &Arc<Node>| matches!(node.role, Role::MenuBar | Role::Menu);
        let shown =
            tree.shown().filter(|node| !is_menu(node) && !tree.ancestors(node.id).any(is_menu));
        let describe = |node: &Arc<Node>| {
            Ok(serde_json::json!({
                "depth": tree.ancestors(node.id).count(),
                "role": node.role.to_string(),
                "native": self.elements.native_attributes(node.id)?,
            }))
        };
        Ok(serde_json::Value::Array(shown.map(describe).collect::<Result<_>>()?).to_string())
    }

    pub fn audit(&self, retries: usize) -> Result<String> {
        self.settle()?;
        let (window, activity) = (self.window()?, self.changes.last_activity());
        let mirrored = self.refresh(&window)?;
        // Drops what a bulk read left, so that each node is asked for by itself.
        self.elements.round_trip()?;
        let roots = self.elements.roots(window.id)?;
        if roots.is_empty() {
            return Err(Error::new(ErrorKind::NotFound, "The window has no tree to compare.", ""));
        }
        let update = self.read_subtrees(&roots, shows_children)?.update_from(Some(&mirrored));
        self.elements.round_trip()?;
        // The two can't be compared if the app has reported a change between them.
        if self.changes.last_activity().changed != activity.changed && retries > 0 {
            return self.audit(retries - 1);
        }
        let changed = update
            .nodes
            .iter()
            .map(|live| format!("mirror {:?}, app {live:?}\n", mirrored.get(live.id)));
        let extra =
            update.removed.iter().map(|&id| format!("mirror {:?}, app None\n", mirrored.get(id)));
        Ok(changed.chain(extra).collect())
    }
}
