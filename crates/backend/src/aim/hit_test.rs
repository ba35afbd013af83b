//! What a click at a point would reach, by what the element's toolkit can tell.

use std::cell::OnceCell;
use std::sync::Arc;

use glovebox_protocol::{Result, span};
use glovebox_tree::{Node, NodeId, Point, Rect, Role, States};

use crate::live::{LiveElement, is_control};
use crate::source::{Sources, shows_children};
use crate::tree::Tree;
use crate::trees::Trees;
use crate::{Cover, HitTest, Windows};

/// More siblings than this are laid out by their parent, and don't overlap.
const MOST_STACKED: usize = 200;

pub enum Hit {
    /// The element, a part of it or its label; or nothing is known to the contrary.
    Target,
    /// What holds the element, where the toolkit would have named the element itself.
    Ancestor(Arc<Node>),
    Cover(Arc<Node>),
    /// A child window that is, or may be, in front of the element's own.
    Behind(Arc<Node>),
    /// The point is outside a box that the element is seen through.
    CutOff,
}

/// Whether a box over a page's control is taken for the drawing of that control.
pub fn is_drawing(cover: &Node, frame: Rect) -> bool {
    cover.name.is_empty() && frame.width <= 80 && frame.height <= 48
}

/// What the tree and its boxes tell of a point, where the toolkit doesn't.
struct Layers {
    /// The boxes that the element is seen through.
    clips: Vec<Rect>,
    /// The other child windows, unless its own is known to be in front.
    windows: Vec<(NodeId, Rect)>,
    /// What is drawn over the element, the topmost first.
    later: Vec<(NodeId, Rect)>,
}

pub struct HitTester<'a> {
    sources: Sources<'a>,
    windows: &'a dyn Windows,
    trees: &'a Trees<'a>,
    live: &'a LiveElement,
    method: HitTest,
    layers: OnceCell<Layers>,
}

impl<'a> HitTester<'a> {
    pub fn new(
        sources: Sources<'a>,
        windows: &'a dyn Windows,
        trees: &'a Trees,
        live: &'a LiveElement,
    ) -> Result<Self> {
        let method = match sources.traits_at(live.node.id).hit_test {
            HitTest::Exact if !live.is_in_document() => HitTest::Topmost,
            method => method,
        };
        Ok(HitTester { sources, windows, trees, live, method, layers: OnceCell::new() })
    }

    /// It has weighed all that speaks for the target.
    pub fn is_sure(&self) -> bool {
        self.method == HitTest::Own
    }

    pub fn at(&self, point: Point) -> Result<Hit> {
        let _span = span("hit test");
        match self.method {
            HitTest::ChildOrder => self.by_order(point),
            HitTest::Own => {
                Ok(match self.sources.of(self.live.node.id).cover_at(self.live.node.id, point)? {
                    None => Hit::Target,
                    Some(Cover::Around) => Hit::Ancestor(Arc::default()),
                    Some(Cover::Over(cover)) => Hit::Cover(cover),
                })
            }
            HitTest::Topmost | HitTest::Exact => self.by_asking(point),
        }
    }

    fn by_asking(&self, point: Point) -> Result<Hit> {
        let hit = self.answer_at(point)?;
        let LiveElement { tree, node, window, .. } = self.live;
        let mut path = [node].into_iter().chain(tree.ancestors(node.id).take(1));
        let is_item = path.any(|it| matches!(it.role, Role::ListItem | Role::Tab | Role::MenuItem));
        let stale = match &hit {
            Hit::Cover(it) | Hit::Ancestor(it) if is_item && self.method == HitTest::Exact => it.id,
            _ => return Ok(hit),
        };
        // A browser may have no answer for the text of an option, and repeat its last one for as
        // long as the point is in that box. An item that ignores the pointer would give its menu.
        let menu = tree.ancestors(node.id).find(|it| it.role == Role::Menu);
        if matches!(hit, Hit::Ancestor(_)) && menu.is_some_and(|it| !tree.is_within(stale, it.id)) {
            return self.by_order(point);
        }
        // An answer about something small takes the place of the last.
        let is_small = |it: &&Arc<Node>| {
            (is_control(it) || it.role == Role::Text)
                && !it.states.contains(States::OFFSCREEN)
                && tree.ancestors(it.id).all(|above| above.role != Role::List)
        };
        let small = tree.shown_from(stale).skip(1).filter(is_small).take(4).map(|it| it.id);
        let frames = self.sources.frames(window.id, &Vec::from_iter(small))?;
        let Some(elsewhere) = frames.into_iter().flatten().find(|it| !it.contains(point)) else {
            return Ok(hit);
        };
        self.sources.of(node.id).node_at(window.id, elsewhere.center())?;
        self.answer_at(point)
    }

    fn answer_at(&self, point: Point) -> Result<Hit> {
        let (live, target) = (self.live, self.live.node.id);
        let source = self.sources.of(target);
        let Some(hit) = source.node_at(live.window.id, point)? else {
            return self.by_order(point);
        };
        if live.tree.is_within(hit, target) {
            return Ok(Hit::Target);
        }
        let is_ancestor = live.tree.is_within(target, hit);
        // A cover may have been shown since the tree was read.
        let tree =
            if is_ancestor { Arc::clone(&live.tree) } else { self.trees.refresh(&live.window)? };
        let Some(node) = tree.get(hit).or(live.tree.get(hit)) else { return self.by_order(point) };
        let is_exact = self.method == HitTest::Exact;
        if tree.is_within(hit, target)
            || (is_ancestor && is_exact && is_control(node))
            || source.is_label_of(hit, target)?
        {
            return Ok(Hit::Target);
        }
        let unshown = if is_exact { States::HIDDEN } else { States::HIDDEN | States::OFFSCREEN };
        let path = || [node].into_iter().chain(tree.ancestors(hit));
        if path().any(|it| it.states.intersects(unshown)) || (is_ancestor && !is_exact) {
            return self.by_order(point);
        }
        let frame = || Result::<_>::Ok(self.sources.frames(live.window.id, &[hit])?[0]);
        // A page hides its slider in, or under, a thumb of its own.
        if is_exact
            && live.node.role == Role::Slider
            && (is_ancestor || frame()?.is_some_and(|it| is_drawing(node, it)))
        {
            return Ok(Hit::Target);
        }
        // In a frame that is scaled, a browser may look at the wrong point.
        let mut pages = tree.ancestors(target).filter(|it| it.role == Role::Document);
        let inner = pages.next().filter(|_| pages.next().is_some());
        let holder = inner.and_then(|page| tree.ancestors(page.id).next());
        if holder.is_some_and(|it| tree.is_within(hit, it.id))
            && (is_ancestor || frame()?.is_some_and(|it| !it.contains(point)))
        {
            return self.by_order(point);
        }
        if is_ancestor {
            return Ok(Hit::Ancestor(Arc::clone(node)));
        }
        let window = path().find(|it| source.is_child_window(it.id));
        Ok(match window.filter(|it| !tree.is_within(target, it.id)) {
            Some(window) => Hit::Behind(Arc::clone(window)),
            None => Hit::Cover(recognisable(&tree, node, target)),
        })
    }

    fn layers(&self) -> Result<&Layers> {
        if let Some(layers) = self.layers.get() {
            return Ok(layers);
        }
        let (live, sources) = (self.live, self.sources);
        let LiveElement { tree, node, .. } = live;
        let placed = |ids: Vec<NodeId>| {
            let frames = sources.frames(live.window.id, &ids)?;
            let placed = ids.into_iter().zip(frames).filter_map(|(id, it)| Some((id, it?)));
            Result::<_>::Ok(Vec::from_iter(placed.rev()))
        };
        // Only their toolkit knows how child windows are stacked, but the active one is in front.
        let (mut windows, mut later) = (Vec::new(), later_siblings(live));
        let own = tree.ancestors(node.id).find(|it| sources.of(it.id).is_child_window(it.id));
        if let Some((own, area)) = own.and_then(|it| Some((it, tree.ancestors(it.id).next()?))) {
            later.retain(|it| !area.children.contains(it));
            if sources.reread(own.id)?.is_none_or(|it| !it.states.contains(States::FOCUSED)) {
                let others = tree.children(area).filter(|it| !it.states.contains(States::HIDDEN));
                windows.extend(others.map(|it| it.id).filter(|&it| it != own.id));
            }
        }
        let boxes = tree
            .ancestors(node.id)
            .take_while(|it| !matches!(it.role, Role::Menu | Role::ComboBox | Role::Dialog))
            .filter(|it| matches!(it.role, Role::Group | Role::Splitter))
            .filter(|_| self.method == HitTest::ChildOrder);
        let clips = placed(boxes.map(|it| it.id).collect())?.into_iter().map(|it| it.1).collect();
        let layers = Layers { clips, windows: placed(windows)?, later: placed(later)? };
        Ok(self.layers.get_or_init(|| layers))
    }

    fn by_order(&self, point: Point) -> Result<Hit> {
        if self.windows.on_popup(self.live.window.id, point) {
            return Ok(Hit::Target);
        }
        let Layers { clips, windows, later } = self.layers()?;
        if clips.iter().any(|it| !it.contains(point)) {
            return Ok(Hit::CutOff);
        }
        let window = windows.iter().find(|it| it.1.contains(point));
        if let Some(window) = window.and_then(|it| self.live.tree.get(it.0)) {
            return Ok(Hit::Behind(Arc::clone(window)));
        }
        for &(id, _) in later.iter().filter(|(_, frame)| frame.contains(point)) {
            let layer = self.trees.read_subtrees(&[id], shows_children)?;
            let unshown = States::HIDDEN | States::OFFSCREEN;
            let Some(top) = layer.get(id).filter(|it| !it.states.intersects(unshown)) else {
                continue;
            };
            // An empty box is as a rule a style's frame or shadow, which lets the pointer through.
            let is_decoration =
                matches!(top.role, Role::ScrollBar | Role::Separator | Role::Splitter)
                    || layer.shown().all(|it| {
                        matches!(it.role, Role::Group | Role::Text) && it.name.is_empty()
                    });
            if !is_decoration {
                return Ok(Hit::Cover(recognisable(&layer, top, self.live.node.id)));
            }
        }
        Ok(Hit::Target)
    }
}

/// Those of the element and of its ancestors, in the order in which they are drawn.
fn later_siblings(live: &LiveElement) -> Vec<NodeId> {
    use Role::*;
    let (mut later, mut child) = (Vec::new(), live.node.id);
    for parent in live.tree.ancestors(child) {
        let is_laid_out = parent.role.is_item()
            || matches!(parent.role, Table | List | Tree | TabList | MenuBar)
            || parent.children.len() > MOST_STACKED;
        // What drops down is drawn over all else, also where it has no window of its own.
        if matches!(parent.role, Menu | ComboBox) {
            break;
        }
        if !is_laid_out {
            later.extend(parent.children.iter().skip_while(|&&it| it != child).skip(1));
        }
        // Rows scroll under their header.
        let is_header = |row: &&Arc<Node>| {
            row.id != child && live.tree.children(row).any(|it| it.role == ColumnHeader)
        };
        if matches!(parent.role, Table | Tree) {
            later.extend(live.tree.children(parent).next().filter(is_header).map(|it| it.id));
        }
        child = parent.id;
    }
    later
}

/// What to call a cover: the control that it is a part of, or else the first thing in it with a name.
fn recognisable(tree: &Tree, cover: &Arc<Node>, target: NodeId) -> Arc<Node> {
    let mut above = tree.ancestors(cover.id).take_while(|it| !tree.is_within(target, it.id));
    let control = above.find(|it| is_control(it) || matches!(it.role, Role::Dialog | Role::Alert));
    let named = || tree.shown_from(cover.id).find(|it| !it.name.is_empty());
    Arc::clone(control.filter(|it| !it.name.is_empty()).or_else(named).unwrap_or(cover))
}
