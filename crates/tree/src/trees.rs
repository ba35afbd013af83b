//! A session's copies of the windows that it has read.

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::index::{
    GoneReason, IndexTable, IndexedView, LabelHistory, READ_AGAIN, Referent, RowHistory,
    WindowIndices, replacements,
};
use crate::query::Search;
use crate::read::{Baseline, ReadPlan, Scope};
use crate::view::{Nodes, Pos, View};
use crate::{
    Element, Frames, Index, NodeId, Pattern, Query, Read, ReadKind, ReadOptions, States, Summary,
    TreeError, TreeErrorKind, TreeUpdate,
};

/// `K` is the caller's key for a window.
pub struct Trees<K> {
    windows: FxHashMap<K, WindowCopy>,
    index_table: IndexTable<K>,
}

#[derive(Default)]
struct WindowCopy {
    nodes: Nodes,
    root: NodeId,
    /// `None` from an update until the view is next needed.
    view: Option<Arc<View>>,
    /// The view that an update has outdated, until the next is made.
    outdated: Option<Arc<View>>,
    rows: RowHistory,
    labels: LabelHistory,
    indices: WindowIndices,
    baseline: Option<Baseline>,
    /// The baseline comes from `mark`, and no whole read has been printed since.
    is_marked: bool,
}

impl WindowCopy {
    /// Brings the view up to date, and retires the indices of what has gone.
    fn refresh<K>(&mut self, index_table: &mut IndexTable<K>) -> Arc<View> {
        let view = self.view.get_or_insert_with(|| {
            let view = View::new(&self.nodes, self.root);
            for (old, new) in
                self.outdated.take().iter().flat_map(|before| replacements(before, &view))
            {
                let new = Referent::Element(new);
                if !self.indices.contains_key(&new)
                    && let Some(index) = self.indices.remove(&Referent::Element(old))
                {
                    self.indices.insert(new, index);
                    index_table.hand_over(index, new);
                }
            }
            let mut recycled = self.rows.recycled(&view, &self.nodes);
            recycled.extend(self.labels.relabelled(&view, &self.nodes));
            let is_gone = |id| !self.nodes.contains_key(&id) || recycled.contains(&id);
            for (referent, index) in self.indices.extract_if(|it, _| is_gone(it.node())) {
                let reused = recycled.contains(&referent.node());
                index_table
                    .retire(index, if reused { GoneReason::Recycled } else { GoneReason::Removed });
            }
            Arc::new(view)
        });
        view.clone()
    }
}

impl<K> Default for Trees<K> {
    fn default() -> Self {
        Self { windows: FxHashMap::default(), index_table: IndexTable::default() }
    }
}

impl<K: Copy + Eq + Hash> Trees<K> {
    pub fn apply(&mut self, window: K, update: TreeUpdate) {
        let window = self.windows.entry(window).or_default();
        let is_empty = update.nodes.is_empty() && update.removed.is_empty();
        if is_empty && !update.whole && update.root == window.root {
            return;
        }
        if update.whole {
            window.nodes.clear();
        }
        for id in &update.removed {
            window.nodes.remove(id);
        }
        window.nodes.extend(update.nodes.into_iter().map(|node| (node.id, node)));
        window.root = update.root;
        window.outdated = window.view.take().or(window.outdated.take());
    }

    /// Drops the windows that have closed.
    pub fn retain(&mut self, is_open: impl Fn(K) -> bool) {
        self.drop_windows(|key| !is_open(key), GoneReason::WindowClosed);
    }

    /// The helper was lost, so no node id means anything any more.
    pub fn clear(&mut self) {
        self.drop_windows(|_| true, GoneReason::HelperLost);
    }

    /// Makes the window's next read a whole one.
    pub fn forget_baseline(&mut self, window: K) {
        self.windows.entry(window).and_modify(|window| window.baseline = None);
    }

    /// For a window that isn't printed: what changes from here on can still be told.
    pub fn mark(&mut self, window: K) {
        if self.windows.entry(window).or_default().baseline.is_none() {
            let is_marked = self.read(window, &ReadOptions::default(), None).is_ok();
            self.windows.entry(window).or_default().is_marked = is_marked;
        }
    }

    /// `frames` holds the boxes of `nodes_to_frame`, if the read is to show them.
    pub fn read(
        &mut self,
        window: K,
        options: &ReadOptions,
        frames: Option<&Frames>,
    ) -> Result<Read, TreeError> {
        let (scope, max_tokens) = (self.scope(window, options)?, options.budget()?);
        let is_whole_window = scope == Scope::Window;
        let copy = self.windows.entry(window).or_default();
        let view = copy.refresh(&mut self.index_table);
        let urls = options.urls.as_ref();
        let is_diff = is_whole_window
            && !options.whole
            && urls.is_none()
            && (options.since_marked || !copy.is_marked);
        let baseline = copy.baseline.as_ref().filter(|_| is_diff);
        if let Some(read) = baseline.and_then(|it| it.unchanged(&view, max_tokens, frames)) {
            return Ok(read);
        }
        let plan = ReadPlan::new(view.clone(), scope, max_tokens, frames.is_some(), urls);
        let (indices, index_table) = (&mut copy.indices, &mut self.index_table);
        let (read, printed) = plan.read(
            &mut IndexedView { window, view: &view, indices, index_table },
            baseline,
            frames,
            urls,
        );
        if is_whole_window && !options.silent {
            copy.baseline = Some(printed);
            copy.is_marked &= is_diff && read.kind != ReadKind::Whole;
        }
        Ok(read)
    }

    /// The nodes whose boxes a read with frames will show.
    pub fn nodes_to_frame(
        &mut self,
        window: K,
        options: &ReadOptions,
    ) -> Result<Vec<NodeId>, TreeError> {
        let (scope, max_tokens) = (self.scope(window, options)?, options.budget()?);
        Ok(ReadPlan::new(self.view(window), scope, max_tokens, true, options.urls.as_ref()).nodes())
    }

    pub fn nodes_with_urls(&mut self, window: K) -> Vec<NodeId> {
        let view = self.view(window);
        view.items.iter().filter(|it| it.node.role.has_url()).map(|it| it.node.id).collect()
    }

    /// The window that the index was given in, even if its element is gone.
    pub fn window_of(&self, index: Index) -> Option<K> {
        self.index_table.record(index).ok().map(|record| record.window)
    }

    pub fn resolve(&mut self, index: Index) -> Result<Element<K>, TreeError> {
        let (window, pos) = self.locate_element(index)?;
        Ok(self.with_indexed_view(window, |indexed, _| indexed.element(pos)))
    }

    /// The element's label and its node's name, as the script last met them. `None` if it has acted
    /// on the element since.
    pub fn last_met(&self, index: Index) -> Option<(String, String)> {
        let record = self.index_table.record(index).ok()?;
        Some((format!("{index} {}", record.description), record.met.as_ref()?.name.clone()))
    }

    pub fn note_acted_on(&mut self, index: Index) {
        self.index_table.note_acted_on(index);
    }

    /// Whether only the text around it tells it from other controls, so that it takes a read to
    /// know what it stands for now.
    pub fn has_namesakes(&self, element: &Element<K>) -> bool {
        self.windows.get(&element.window).is_some_and(|it| it.labels.has_namesakes(element.node))
    }

    /// What a point could be on, parents first. It gives out no indices.
    pub fn nodes_on_screen(&mut self, window: K) -> Vec<NodeId> {
        let view = self.view(window);
        let is_on_screen = |&pos: &Pos| !view.items[pos].offscreen && view.is_shown(pos);
        (1..view.items.len()).filter(is_on_screen).map(|pos| view.node(pos).id).collect()
    }

    /// The controls, rows and OCR words on screen.
    pub fn targets_on_screen(&mut self, window: K) -> Vec<(Index, NodeId)> {
        self.with_indexed_view(window, |indexed, _| {
            let view = indexed.view;
            let is_target = |&pos: &Pos| {
                let (item, node) = (&view.items[pos], view.node(pos));
                let is_plain = (node.role.is_passive() || node.role.is_cell())
                    && !node.states.intersects(States::CLICKABLE | States::OCR);
                let is_container = !item.one_line && view.below(pos).any(|it| view.is_shown(it));
                view.is_shown(pos) && !item.offscreen && !is_plain && !is_container
            };
            let targets = (1..view.items.len()).filter(is_target);
            targets.map(|pos| (indexed.index(pos), view.node(pos).id)).collect()
        })
    }

    /// Of the elements on screen that have a name or a value.
    pub fn summaries(&mut self, window: K) -> Vec<Summary> {
        let view = self.view(window);
        let is_on_screen = |&pos: &Pos| !view.items[pos].offscreen && view.is_shown(pos);
        let all = (1..view.items.len()).filter(is_on_screen).map(|pos| Summary::of(&view, pos));
        all.filter(|it| !it.name.is_empty() || it.value.is_some()).collect()
    }

    /// Of the elements around this one, from the nearest out. The window is not among them.
    pub fn containers(&mut self, index: Index) -> Vec<Summary> {
        let Ok((window, pos)) = self.locate_element(index) else { return Vec::new() };
        let view = self.view(window);
        let parent = |&pos: &Pos| Some(view.items[pos].parent).filter(|&parent| parent > 0);
        let above = std::iter::successors(parent(&pos), parent).filter(|&pos| view.is_shown(pos));
        above.map(|pos| Summary::of(&view, pos)).collect()
    }

    pub fn element_of(&mut self, window: K, node: NodeId) -> Option<Element<K>> {
        self.with_indexed_view(window, |indexed, _| {
            Some(indexed.element(indexed.view.position(node)?))
        })
    }

    pub fn find_all(&mut self, window: K, query: &Query) -> Result<Vec<Element<K>>, TreeError> {
        self.search(window, query, |search, indexed, _| Ok(search.all(indexed)))
    }

    /// The one match.
    pub fn find(&mut self, window: K, query: &Query) -> Result<Element<K>, TreeError> {
        self.search(window, query, |search, indexed, nodes| search.one(indexed, nodes))
    }

    /// The one enabled match, to act on.
    pub fn target(&mut self, window: K, query: &Query) -> Result<Element<K>, TreeError> {
        self.search(window, query, |search, indexed, nodes| search.target(indexed, nodes))
    }

    /// The OCR words or runs of words that match, or else the elements that show the text.
    pub fn find_text(&mut self, window: K, text: &Pattern) -> Result<Vec<Element<K>>, TreeError> {
        self.with_indexed_view(window, |indexed, _| crate::query::find_text(indexed, text))
    }

    fn drop_windows(&mut self, is_gone: impl Fn(K) -> bool, cause: GoneReason) {
        for (_, window) in self.windows.extract_if(|&key, _| is_gone(key)) {
            window.indices.into_values().for_each(|index| self.index_table.retire(index, cause));
        }
    }

    fn view(&mut self, window: K) -> Arc<View> {
        self.windows.entry(window).or_default().refresh(&mut self.index_table)
    }

    fn with_indexed_view<T>(
        &mut self,
        window: K,
        work: impl FnOnce(&mut IndexedView<K>, &Nodes) -> T,
    ) -> T {
        let copy = self.windows.entry(window).or_default();
        let view = copy.refresh(&mut self.index_table);
        let (indices, index_table) = (&mut copy.indices, &mut self.index_table);
        work(&mut IndexedView { window, view: &view, indices, index_table }, &copy.nodes)
    }

    fn search<T>(
        &mut self,
        window: K,
        query: &Query,
        work: impl FnOnce(&Search, &mut IndexedView<K>, &Nodes) -> Result<T, TreeError>,
    ) -> Result<T, TreeError> {
        let (window, top) = match query.container() {
            Some(index) => self.locate_element(index)?,
            None => (window, 0),
        };
        let search = Search::new(query, top)?;
        self.with_indexed_view(window, |indexed, nodes| work(&search, indexed, nodes))
    }

    fn scope(&mut self, window: K, options: &ReadOptions) -> Result<Scope, TreeError> {
        let Some(root) = options.root else { return Ok(Scope::Window) };
        match self.locate(root)? {
            (home, ..) if home != window => Err(TreeError::new(
                TreeErrorKind::Invalid,
                format!("Element {root} is in another window."),
                "Read it through that window's handle.",
            )),
            (_, Referent::Element(_), pos) => Ok(Scope::Subtree(pos)),
            (_, Referent::Rest(_, until), pos) => {
                let until = until.and_then(|until| self.view(window).position(until));
                Ok(Scope::Rest(pos, until.filter(|&until| until > pos)))
            }
        }
    }

    fn locate_element(&mut self, index: Index) -> Result<(K, Pos), TreeError> {
        match self.locate(index)? {
            (window, Referent::Element(_), pos) => Ok((window, pos)),
            (_, Referent::Rest(..), _) => Err(TreeError::new(
                TreeErrorKind::Invalid,
                format!("{index} is no element: it stands for those that a read left out."),
                format!("Show them with getAXState({{root:{index}}}), or use a query."),
            )),
        }
    }

    fn locate(&mut self, index: Index) -> Result<(K, Referent, Pos), TreeError> {
        let window = self.index_table.record(index)?.window;
        let view = self.windows.get_mut(&window).map(|copy| copy.refresh(&mut self.index_table));
        let record = self.index_table.record(index)?.clone();
        if let Some((cause, _)) = record.gone {
            return Err(match view {
                Some(_) => {
                    self.with_indexed_view(window, |it, _| record.stale(index, cause, Some(it)))
                }
                None => record.stale(index, cause, None),
            });
        }
        let pos = view.and_then(|view| view.position(record.referent.node())).ok_or_else(|| {
            let cause = format!("{index} {} is not shown now.", record.description);
            TreeError::new(TreeErrorKind::NotReady, cause, READ_AGAIN)
        })?;
        Ok((window, record.referent, pos))
    }
}
