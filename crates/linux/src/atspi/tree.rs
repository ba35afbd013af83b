//! One app's tree, as the shared code asks for it.

use std::collections::{HashMap, HashSet};
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_backend::{
    ANIMATION_FRAME, CellContent, Change, ChangeSink, Delivery, ElementOp, Elements, NumberValue,
    Routes, Stop, TextRun, ToolkitTraits, Tree, Window,
};
use glovebox_protocol::{CellAddress, Error, ErrorKind, Pid, Result, TableRows, WindowId};
use glovebox_tree::{Node, NodeId, Point, Rect, Role};
use parking_lot::Mutex;

use super::client::{Mapping, Peer, Reader, STANDARD_TRAITS, Toolkits, declined};
use super::dbus::{AccessibilityBus, Object, all};
use super::model::{Ancestry, Source};
use super::read::{MOST_RUNS, MisplacedPopup, Toplevel, pair};
use crate::windows::{AppWindows, ReportedWindow, ScreenRect};
use crate::{process, sandbox};

/// How long a window may be known to the app's tree or to the window system, and not yet to the other.
const WINDOW_LAG: Duration = Duration::from_secs(2);

/// An app with no tree has only its drawing to show that it is reacting.
const WITHOUT_TREE: ToolkitTraits = ToolkitTraits {
    reaction: Duration::from_millis(100),
    quiet: Duration::from_millis(30),
    shows_by_painting: true,
    routes: Routes { press: Routes::POINTER_FIRST, ..STANDARD_TRAITS.routes },
    ..STANDARD_TRAITS
};

pub struct AppTree {
    pid: Pid,
    bus: Arc<AccessibilityBus>,
    toolkits: &'static dyn Toolkits,
    windows: Arc<dyn AppWindows>,
    changes: ChangeSink,
    peer: Mutex<Option<Arc<Peer>>>,
    /// The object that each window was last paired with.
    paired: Mutex<HashMap<WindowId, Toplevel>>,
    misplaced: Mutex<HashMap<WindowId, Vec<MisplacedPopup>>>,
    drawn_pages: Mutex<HashSet<NodeId>>,
    /// Since when the two lists of windows may disagree.
    windows_changed: Arc<Mutex<Option<Instant>>>,
}

impl AppTree {
    /// `attach_windows` is given the sink for the window system's changes.
    pub fn new(
        pid: Pid,
        bus: Arc<AccessibilityBus>,
        toolkits: &'static dyn Toolkits,
        sink: ChangeSink,
        attach_windows: impl FnOnce(ChangeSink) -> Result<Arc<dyn AppWindows>>,
    ) -> Result<AppTree> {
        let windows_changed = Arc::new(Mutex::new(Some(Instant::now())));
        let noted = Arc::clone(&windows_changed);
        let changes: ChangeSink = Arc::new(move |change| {
            if change == Change::Windows {
                *noted.lock() = Some(Instant::now());
            }
            sink(change);
        });
        let windows = attach_windows(Arc::clone(&changes))?;
        Ok(AppTree {
            pid,
            bus,
            toolkits,
            windows,
            changes,
            peer: Mutex::default(),
            paired: Mutex::default(),
            drawn_pages: Mutex::default(),
            misplaced: Mutex::default(),
            windows_changed,
        })
    }

    pub fn windows(&self) -> &dyn AppWindows {
        &*self.windows
    }

    /// The app's own account of its windows, for a window system that lists none.
    pub fn reported_windows(&self) -> Result<Vec<ReportedWindow>> {
        let Some(peer) = self.peer()? else { return Ok(Vec::new()) };
        let toplevels = peer.read(async |reader| reader.toplevels().await)?;
        let windows = toplevels.into_iter().rev().map(|toplevel| {
            let id = WindowId(root_id(&peer, &toplevel.object).0);
            let window = Window {
                id,
                title: toplevel.title.clone(),
                dialog: toplevel.role != Role::Window,
                modal: toplevel.modal,
                owner: None,
                width: toplevel.frame.width as u32,
                height: toplevel.frame.height as u32,
            };
            let Rect { x, y, width, height } = toplevel.frame;
            ReportedWindow { window, frame: ScreenRect { x, y, width, height } }
        });
        Ok(windows.collect())
    }

    /// As `App` has it. `is_marked` if the window is known to be a file dialog without its tree.
    pub fn file_dialog_parts(&self, tree: &Tree, is_marked: bool) -> Result<Option<Vec<NodeId>>> {
        let peer = self.peer()?;
        let is_known = is_marked || peer.as_ref().is_some_and(|it| it.is_file_chooser(tree.root));
        let chooser = peer.and_then(|peer| peer.toolkit_at(tree.root).file_chooser(&peer, tree));
        Ok(match chooser {
            Some(chooser) if is_known || !chooser.has_field_beside(tree) => Some(chooser.parts),
            _ => is_known.then(|| vec![tree.root]),
        })
    }

    /// `None` while the app isn't on the bus. It may join at any time.
    fn peer(&self) -> Result<Option<Arc<Peer>>> {
        let mut peer = self.peer.lock();
        if peer.as_ref().is_some_and(|peer| peer.is_lost()) {
            *peer = None;
            (self.changes)(Change::Anything);
        }
        if peer.is_none() {
            let Ok(apps) = self.bus.apps() else { return Ok(None) };
            let Some(listing) = apps
                .into_iter()
                .find(|app| app.pid == self.pid || sandbox::is_proxy_of(app.pid, self.pid))
            else {
                return Ok(None);
            };
            *peer =
                Some(Arc::new(Peer::connect(listing, self.toolkits, Arc::clone(&self.changes))?));
            (self.changes)(Change::Anything);
        }
        Ok(peer.clone())
    }

    /// A page has a tree before it is first drawn, and drops the clicks that come in between.
    fn await_first_frame(&self, peer: &Peer) {
        const MOST_BUSY: Duration = Duration::from_millis(700);
        let pages: HashSet<_> = peer.objects.lock().pages.iter().copied().collect();
        let before = std::mem::replace(&mut *self.drawn_pages.lock(), pages.clone());
        if !pages.is_subset(&before) {
            process::wait_for_next_frame(self.pid, MOST_BUSY);
        }
    }

    fn with_reader<T: Default>(&self, task: impl AsyncFnOnce(Reader) -> T) -> Result<T> {
        self.peer()?.map_or(Ok(T::default()), |peer| peer.read(task))
    }

    fn mapping(&self, peer: &Peer, window: WindowId) -> Result<Option<(Object, Mapping)>> {
        let Some(root) = self.paired.lock().get(&window).map(|toplevel| toplevel.object.clone())
        else {
            return Ok(None);
        };
        let geometry = self.windows.geometry(window)?;
        let frame = peer.read(async |reader| reader.window_extents(&root).await)?;
        Ok(frame.map(|frame| (root, Mapping::new(peer.toolkit.coordinates(), frame, &geometry))))
    }

    /// Whether each window has its object, and each dialog or window of the tree is on the screen.
    fn windows_agree(&self) -> Result<bool> {
        let Some(peer) = self.peer()? else {
            return Ok(self.toolkits.why_absent(self.pid).is_none());
        };
        let mut toplevels = peer.read(async |reader| reader.toplevels().await)?;
        for window in self.windows.list()? {
            let geometry = self.windows.geometry(window.id)?;
            let Some(paired) =
                pair(peer.toolkit.coordinates(), &toplevels, Some(&window.title), &geometry)
                    .cloned()
            else {
                return Ok(false);
            };
            toplevels.retain(|toplevel| toplevel.object != paired.object);
        }
        // Popups have no title, and some toolkits keep them around unmapped.
        Ok(toplevels
            .iter()
            .all(|toplevel| toplevel.title.is_empty() && toplevel.role != Role::Dialog))
    }
}

fn root_id(peer: &Peer, object: &Object) -> NodeId {
    peer.objects.lock().id_for(Source::Object(object.clone()), None, Ancestry::default())
}

impl Elements for AppTree {
    fn traits(&self) -> ToolkitTraits {
        self.peer.lock().as_ref().map_or(WITHOUT_TREE, |peer| peer.traits())
    }

    fn traits_at(&self, node: NodeId) -> ToolkitTraits {
        self.peer.lock().as_ref().map_or(WITHOUT_TREE, |peer| peer.toolkit_at(node).traits())
    }

    fn roots(&self, window: WindowId) -> Result<Vec<NodeId>> {
        let Some(peer) = self.peer()? else { return Ok(Vec::new()) };
        let (windows, popups) = (self.windows.list()?, self.windows.popups(window));
        let mut toplevels = peer.read(async |reader| {
            let mut toplevels = reader.toplevels().await;
            toplevels.extend(if popups.is_empty() {
                Vec::new()
            } else {
                reader.detached_menus().await
            });
            toplevels
        })?;
        let title =
            windows.iter().find(|listed| listed.id == window).map(|window| window.title.as_str());
        let geometry = self.windows.geometry(window)?;
        let mut paired = self.paired.lock();
        for (_, closed) in paired.extract_if(|id, _| windows.iter().all(|it| it.id != *id)) {
            // A dialog of another toolkit has no say in the app's traits once it is gone.
            let id = peer.objects.lock().known(&Source::Object(closed.object));
            peer.embedded.lock().retain(|top, _| Some(*top) != id);
        }
        // A pair lasts, so that twin windows never swap trees.
        let kept = paired
            .get(&window)
            .and_then(|kept| toplevels.iter().find(|it| it.object == kept.object))
            .cloned();
        toplevels.retain(|toplevel| paired.values().all(|taken| taken.object != toplevel.object));
        let Some(own) = kept
            .or_else(|| pair(peer.toolkit.coordinates(), &toplevels, title, &geometry).cloned())
        else {
            return Ok(Vec::new());
        };
        toplevels.retain(|toplevel| toplevel.object != own.object);
        let (mut roots, mut misplaced) = (vec![root_id(&peer, &own.object)], Vec::new());
        for popup in &popups {
            let Some(toplevel) = pair(peer.toolkit.coordinates(), &toplevels, None, popup) else {
                continue;
            };
            let root = root_id(&peer, &toplevel.object);
            roots.push(root);
            if !popup.is_known_to_app {
                let corner = Point {
                    x: popup.outer.x - geometry.image.x,
                    y: popup.outer.y - geometry.image.y,
                };
                misplaced.push(MisplacedPopup { root, reported: toplevel.frame, corner });
            }
        }
        self.misplaced.lock().insert(window, misplaced);
        self.misplaced.lock().retain(|_, popups| !popups.is_empty());
        paired.insert(window, own);
        Ok(roots)
    }

    fn why_no_tree(&self) -> Option<String> {
        if self.peer.lock().is_some() {
            return None;
        }
        Some(match self.bus.apps() {
            Err(error) => error.to_string(),
            Ok(_) => self
                .toolkits
                .why_absent(self.pid)
                .unwrap_or("Its toolkit has no accessibility support.".into()),
        })
    }

    fn read(&self, nodes: &[NodeId]) -> Result<Vec<Option<Node>>> {
        let mut read =
            self.with_reader(async |reader| all(nodes.iter().map(|&id| reader.node(id))).await)?;
        read.resize(nodes.len(), None);
        Ok(read)
    }

    fn prefetch(&self) -> Result<()> {
        self.peer()?.map_or(Ok(()), |peer| peer.prefetch())
    }

    fn is_busy(&self) -> bool {
        let toolkit = self.peer.lock().as_ref().map(|peer| peer.toolkit);
        if toolkit.map_or_else(|| process::is_running(self.pid), |it| it.is_running(self.pid)) {
            return true;
        }
        let Some(since) = *self.windows_changed.lock() else { return false };
        let settled = since.elapsed() > WINDOW_LAG || self.windows_agree().unwrap_or(false);
        self.windows_changed.lock().take_if(|latest| settled && *latest == since);
        !settled
    }

    fn awaits_page(&self) -> bool {
        let has_no_page = |peer: &Arc<Peer>| peer.objects.lock().pages.is_empty();
        self.peer.lock().as_ref().is_some_and(has_no_page) && self.toolkits.has_web_view(self.pid)
    }

    fn next_timer(&self) -> Option<Duration> {
        let counts =
            self.peer.lock().as_ref().is_some_and(|peer| peer.toolkit.acts_on_own_timers());
        if counts { process::next_timer(self.pid) } else { Some(Duration::MAX) }
    }

    fn with_other_children(&self, nodes: &[&Node]) -> Result<Vec<NodeId>> {
        self.with_reader(async |reader| {
            let asked =
                nodes.iter().map(async |it| reader.has_other_children(it).await.then_some(it.id));
            all(asked).await.into_iter().flatten().collect()
        })
    }

    fn out_of_view(&self, nodes: &[NodeId]) -> Result<Vec<NodeId>> {
        self.with_reader(async |reader| {
            let asked = nodes.iter().map(async |&id| reader.is_out_of_view(id).await.then_some(id));
            all(asked).await.into_iter().flatten().collect()
        })
    }

    fn take_damage(&self, window: WindowId, stop: &Stop) -> Result<Option<Vec<Rect>>> {
        let is_idle = self.next_timer().is_some_and(|timer| timer > ANIMATION_FRAME);
        // Its answer comes after all that it has drawn.
        self.windows.drain(stop)?;
        let drawn = self.windows.take_damage(window)?;
        Ok(drawn.filter(|_| is_idle && self.windows.popups(window).is_empty()))
    }

    fn forget(&self, nodes: &[NodeId]) {
        if let Some(peer) = self.peer.lock().as_ref() {
            peer.embedded.lock().retain(|id, _| !nodes.contains(id));
            let mut objects = peer.objects.lock();
            nodes.iter().for_each(|&id| objects.forget(id));
        }
    }

    fn traced_changes(&self) -> Result<Vec<Change>> {
        self.peer()?.map_or(Ok(Vec::new()), |peer| peer.toolkit.trace_changes(&peer))
    }

    fn flush(&self) -> Result<bool> {
        self.peer()?.map_or(Ok(false), |peer| peer.toolkit.flush(&peer))
    }

    fn round_trip(&self) -> Result<()> {
        self.peer()?.map_or(Ok(()), |peer| peer.round_trip())
    }

    fn frames(&self, window: WindowId, nodes: &[NodeId]) -> Result<Vec<Option<Rect>>> {
        let Some(peer) = self.peer()? else { return Ok(vec![None; nodes.len()]) };
        let Some((_, mapping)) = self.mapping(&peer, window)? else {
            return Ok(vec![None; nodes.len()]);
        };
        let mut popups = Vec::new();
        for popup in self.windows.popups(window) {
            let (image, ScreenRect { x, y, width, height }) =
                (self.windows.geometry(window)?.image, popup.outer);
            popups.push(Rect { x: x - image.x, y: y - image.y, width, height });
        }
        let mut frames = peer.frames(nodes, mapping, &popups)?;
        for popup in self.misplaced.lock().get(&window).into_iter().flatten() {
            popup.correct(&peer, mapping, nodes, &mut frames);
        }
        Ok(frames)
    }

    fn node_at(&self, window: WindowId, point: Point) -> Result<Option<NodeId>> {
        // A popup isn't searched through its window.
        let Some(peer) = self.peer()?.filter(|_| !self.windows.on_popup(window, point)) else {
            return Ok(None);
        };
        self.await_first_frame(&peer);
        self.mapping(&peer, window)?
            .map_or(Ok(None), |(root, mapping)| peer.node_at(&root, mapping, point))
    }

    fn number(&self, node: NodeId) -> Result<Option<NumberValue>> {
        self.with_reader(async |reader| reader.number(node).await)
    }

    fn cells(
        &self,
        table: NodeId,
        block: RangeInclusive<CellAddress>,
    ) -> Result<Option<Vec<CellContent>>> {
        self.with_reader(async |reader| reader.at(table).cell_contents(table, block).await)
    }

    fn is_label_of(&self, node: NodeId, control: NodeId) -> Result<bool> {
        self.with_reader(async |reader| reader.is_label_of(node, control).await)
    }

    fn perform(&self, node: NodeId, op: &ElementOp) -> Result<Delivery> {
        self.peer()?.map_or(Ok(declined("the app has no tree")), |peer| peer.perform(node, op))
    }

    fn text(&self, node: NodeId) -> Result<Option<String>> {
        self.with_reader(async |reader| reader.at(node).node_text(node).await)
    }

    fn text_length(&self, node: NodeId) -> Result<Option<usize>> {
        self.with_reader(async |reader| reader.at(node).text_length(node).await)
    }

    fn text_beyond_view(&self, document: NodeId) -> Result<Option<[String; 2]>> {
        self.with_reader(async |reader| {
            let reader = reader.at(document);
            reader.toolkit.text_beyond_view(reader, &reader.object(document).await?).await
        })
    }

    fn text_runs(&self, nodes: &[NodeId]) -> Result<Vec<Vec<TextRun>>> {
        let runs = self.with_reader(async |reader| {
            let runs_of = async |&id| match reader.object(id).await {
                Some(object) => reader.text_runs(&object).await,
                None => Some(Vec::new()),
            };
            all(nodes.iter().map(runs_of)).await
        })?;
        runs.into_iter().collect::<Option<_>>().ok_or_else(|| {
            let cause = format!("That text changes its format over {MOST_RUNS} times.");
            Error::new(ErrorKind::Limit, cause, "Use getText without format.")
        })
    }

    fn native_attributes(&self, node: NodeId) -> Result<Vec<String>> {
        let facts = self.with_reader(async |reader| reader.record(node)?.facts)?;
        Ok(facts
            .iter()
            .flat_map(|it| [format!("{:?}", it.role), format!("{:?}", it.interfaces)])
            .collect())
    }

    fn urls(&self, nodes: &[NodeId]) -> Result<Vec<Option<String>>> {
        self.with_reader(async |reader| {
            all(nodes.iter().map(async |&id| reader.url(&reader.object(id).await?).await)).await
        })
    }

    fn table(&self, node: NodeId, rows: Range<u64>) -> Result<Option<TableRows>> {
        self.with_reader(async |reader| reader.at(node).rows(node, rows).await)
    }
}
