//! What a click at a point would reach, by what the element's toolkit can tell.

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
}

pub struct HitTester<'a> {
    sources: Sources<'a>,
    windows: &'a dyn Windows,
    trees: &'a Trees<'a>,
    live: &'a LiveElement,
    method: HitTest,
    /// For `HitTest::ChildOrder`: what is drawn over the element, the topmost first.
    drawn_later: Vec<(NodeId, Rect)>,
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
        let later = if method == HitTest::ChildOrder { later_siblings(live) } else { Vec::new() };
        let frames = sources.frames(live.window.id, &later)?;
        let placed = later.into_iter().zip(frames).filter_map(|(id, frame)| Some((id, frame?)));
        Ok(HitTester { sources, windows, trees, live, method, drawn_later: placed.rev().collect() })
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
        let (live, target) = (self.live, self.live.node.id);
        let source = self.sources.of(target);
        let Some(hit) = source.node_at(live.window.id, point)? else {
            return Ok(Hit::Target);
        };
        if live.tree.is_within(hit, target) {
            return Ok(Hit::Target);
        }
        let is_ancestor = live.tree.is_within(target, hit);
        // A cover may have been shown since the tree was read.
        let tree =
            if is_ancestor { Arc::clone(&live.tree) } else { self.trees.refresh(&live.window)? };
        let Some(node) = tree.get(hit).or(live.tree.get(hit)) else { return Ok(Hit::Target) };
        let is_exact = self.method == HitTest::Exact;
        let unshown = if is_exact { States::HIDDEN } else { States::HIDDEN | States::OFFSCREEN };
        let mut path = [node].into_iter().chain(tree.ancestors(hit));
        let is_reached = (is_ancestor && (!is_exact || is_control(node)))
            || tree.is_within(hit, target)
            || path.any(|it| it.states.intersects(unshown))
            || source.is_label_of(hit, target)?;
        Ok(match () {
            () if is_reached => Hit::Target,
            () if is_ancestor => Hit::Ancestor(Arc::clone(node)),
            () => Hit::Cover(recognisable(&tree, node, target)),
        })
    }

    fn by_order(&self, point: Point) -> Result<Hit> {
        if self.windows.on_popup(self.live.window.id, point) {
            return Ok(Hit::Target);
        }
        for &(id, _) in self.drawn_later.iter().filter(|(_, frame)| frame.contains(point)) {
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
            || matches!(parent.role, Table | List | Tree | TabList | Menu | MenuBar | ComboBox)
            || parent.children.len() > MOST_STACKED;
        if !is_laid_out {
            later.extend(parent.children.iter().skip_while(|&&it| it != child).skip(1));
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
