//! A tab that a window shows, in the place of the document that accessibility has for it.

use std::collections::HashSet;
use std::time::Instant;

use glovebox_backend::Cover;
use glovebox_protocol::FRAME;
use glovebox_tree::{Node, NodeId, Point, Rect, Role};
use serde::Deserialize;
use serde_json::json;

use crate::browser::{Asked, Fault, Target};
use crate::frame::{Frame, Link, Request, synced};

pub struct Page {
    pub tab: Target,
    /// Accessibility's node for it, and the one around that.
    pub document: NodeId,
    pub holder: NodeId,
    pub top: Option<Frame>,
    /// With when it was first seen.
    pub title: (String, Instant),
    /// The nodes that the mirror has yet to read again.
    pub changed: HashSet<NodeId>,
    /// When it was last read, and last found ready for the next action.
    synced: Option<Stamp>,
    pub rested: Option<Stamp>,
}

/// When a page was asked something. The answer stands for a frame, unless there is a sign of a change.
#[derive(Clone, Copy)]
pub struct Stamp(u64, Instant);

impl Stamp {
    pub fn now(link: Link) -> Stamp {
        Stamp(link.browser.state.lock().epoch, link.progress.now())
    }

    pub fn stands(self, link: Link) -> bool {
        let now = Stamp::now(link);
        now.0 == self.0 && now.1 < self.1 + FRAME
    }
}

/// From a frame's own pixels to those of what is around it.
#[derive(Clone, Copy, Deserialize)]
pub struct Inset {
    pub x: f64,
    pub y: f64,
    pub scale: f64,
}

impl Inset {
    fn around(self, inner: Inset) -> Inset {
        let [x, y] = self.outward([inner.x, inner.y]);
        Inset { x, y, scale: self.scale * inner.scale }
    }

    fn outward(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.x + x * self.scale, self.y + y * self.scale]
    }

    /// From the middle of that pixel.
    pub fn inward(self, Point { x, y }: Point) -> [f64; 2] {
        [(f64::from(x) + 0.5 - self.x) / self.scale, (f64::from(y) + 0.5 - self.y) / self.scale]
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Obstacle {
    is_around: bool,
    #[serde(default)]
    role: Role,
    #[serde(default)]
    name: String,
}

impl Page {
    pub fn new(tab: Target, document: NodeId, holder: NodeId, now: Instant) -> Page {
        let (top, changed, synced, rested) = Default::default();
        Page { tab, document, holder, top, title: (String::new(), now), changed, synced, rested }
    }

    pub fn on_top<T>(
        &mut self,
        link: Link,
        mut work: impl FnMut(&mut Frame, &mut HashSet<NodeId>) -> Asked<T>,
    ) -> Asked<T> {
        let open = || Frame::open(link, &link.tab.session, &link.tab.id);
        synced(&mut self.top, open, |top| work(top, &mut self.changed))
    }

    pub fn sync(&mut self, link: Link, request: Request) -> Asked<()> {
        let mut frames = self.top.iter().flat_map(Frame::with_inner);
        let may_have_more = request.sought.is_some() && frames.any(|it| it.view.has_unread);
        if !may_have_more && !request.is_redrawn && self.synced.is_some_and(|it| it.stands(link)) {
            return Ok(());
        }
        let asked = Stamp::now(link);
        let document = self.on_top(link, |top, changed| {
            top.sync(link, request, changed).map(|()| top.root.and_then(|root| top.node(root)))
        })?;
        if let Some(Node { name, .. }) = document.filter(|it| it.name != self.title.0) {
            self.title = (name, link.progress.now());
        }
        self.synced = Some(Stamp(asked.0, link.progress.now()));
        Ok(())
    }

    pub fn frame_of(&self, node: NodeId) -> Option<&Frame> {
        Some(self.top.as_ref()?.path_to(node)?.pop()?.0)
    }

    /// That of the top frame, if the page has this box in the window's image.
    pub fn inset_at(&self, place: Rect) -> Inset {
        let width = self.top.as_ref().map_or(0.0, |it| it.view.width);
        let scale = if width > 0.0 { f64::from(place.width) / width } else { 1.0 };
        Inset { x: place.x.into(), y: place.y.into(), scale }
    }

    /// For each frame on the way to the node: it, the node in it, and its inset in the window's image.
    fn insets_to(
        &self,
        link: Link,
        place: Rect,
        node: NodeId,
    ) -> Asked<Vec<(&Frame, NodeId, Inset)>> {
        let path = self.top.as_ref().and_then(|it| it.path_to(node)).ok_or(Fault::Gone)?;
        let (mut inset, mut insets) = (self.inset_at(place), Vec::new());
        for (frame, step) in path {
            insets.push((frame, step, inset));
            if step != node {
                inset = inset.around(
                    frame.ask::<Option<Inset>>(link, "inset", json!([step]))?.ok_or(Fault::Gone)?,
                );
            }
        }
        Ok(insets)
    }

    /// Of nodes of one frame.
    pub fn boxes(&self, link: Link, place: Rect, nodes: &[NodeId]) -> Asked<Vec<Option<Rect>>> {
        let (frame, _, inset) = self.insets_to(link, place, nodes[0])?.pop().ok_or(Fault::Gone)?;
        let to_image = |[left, top, right, bottom]: [f64; 4]| {
            let [[x, y], [right, bottom]] = [[left, top], [right, bottom]]
                .map(|it| inset.outward(it).map(|it| it.round() as i32));
            Rect {
                x,
                y,
                width: right.saturating_sub(x).max(1),
                height: bottom.saturating_sub(y).max(1),
            }
        };
        let boxes: Vec<Option<[f64; 4]>> = frame.ask(link, "boxes", json!([nodes]))?;
        Ok(boxes.into_iter().map(|it| it.map(to_image)).collect())
    }

    pub fn cover_at(
        &self,
        link: Link,
        place: Rect,
        node: NodeId,
        point: Point,
    ) -> Asked<Option<Cover>> {
        for (frame, step, inset) in self.insets_to(link, place, node)? {
            let [x, y] = inset.inward(point);
            if let Some(Obstacle { is_around, role, name }) =
                frame.ask(link, "coverAt", json!([step, x, y]))?
            {
                return Ok(Some(if is_around {
                    Cover::Around
                } else {
                    Cover::Over(Node { role, name, ..Node::default() }.into())
                }));
            }
        }
        Ok(None)
    }
}
