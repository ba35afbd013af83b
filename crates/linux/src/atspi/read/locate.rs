//! Where nodes are in a window's image, and which node is at a point of it.

use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Point, Rect};

use super::{table, text};
use crate::atspi::client::{Mapping, Peer, Reader};
use crate::atspi::dbus::interfaces::{ACCESSIBLE, COMPONENT};
use crate::atspi::dbus::{Object, Reference, all};
use crate::atspi::model::{AtspiRole, Objects, Source};

const DEEPEST: usize = 64;

/// A popup that isn't where its app thinks.
pub struct MisplacedPopup {
    pub root: NodeId,
    pub reported: Rect,
    /// Where it is in its window's image.
    pub corner: Point,
}

impl MisplacedPopup {
    /// Moves the frames of those `nodes` that are in it.
    pub fn correct(
        &self,
        peer: &Peer,
        mapping: Mapping,
        nodes: &[NodeId],
        frames: &mut [Option<Rect>],
    ) {
        let (reported, objects) = (mapping.to_image(self.reported), peer.objects.lock());
        for (&id, frame) in nodes.iter().zip(frames) {
            if let Some(frame) = frame
                && (id == self.root || objects.ancestors(id).any(|above| above == self.root))
            {
                frame.x += self.corner.x - reported.x;
                frame.y += self.corner.y - reported.y;
            }
        }
    }
}

impl Peer {
    /// `popups` are the boxes of the window's open popups, in its image, the lowest first.
    pub fn frames(
        &self,
        nodes: &[NodeId],
        mapping: Mapping,
        popups: &[Rect],
    ) -> Result<Vec<Option<Rect>>> {
        let own = self.toolkit.frames(self, nodes, mapping, popups);
        own.unwrap_or_else(|| self.reported_frames(nodes, |_| mapping))
    }

    /// The boxes that the app gives, in the window's image.
    pub fn reported_frames(
        &self,
        nodes: &[NodeId],
        mapping_of: impl Fn(NodeId) -> Mapping,
    ) -> Result<Vec<Option<Rect>>> {
        self.read(async |reader| {
            let frame = async |&id| Some(mapping_of(id).to_image(frame(reader, id).await?));
            all(nodes.iter().map(frame)).await
        })
    }

    pub fn node_at(
        &self,
        window: &Object,
        mapping: Mapping,
        point: Point,
    ) -> Result<Option<NodeId>> {
        let own = self.toolkit.node_at(self, window, mapping, point);
        let hit = own.unwrap_or_else(|| self.hit_test(window, mapping, point))?;
        let (ids, pages): (Vec<_>, Vec<_>) =
            hit.map(|hit| self.embedded_pages(hit)).unwrap_or_default().into_iter().unzip();
        if ids.is_empty() {
            return Ok(hit);
        }
        let frames = self.reported_frames(&ids, |_| mapping)?;
        match frames.iter().position(|frame| frame.is_some_and(|frame| frame.contains(point))) {
            Some(under) => Ok(self.hit_test(&pages[under], mapping, point)?.or(hit)),
            None => Ok(hit),
        }
    }

    /// A hit test ends at the widget that shows another process's page, or at one that holds that.
    fn embedded_pages(&self, hit: NodeId) -> Vec<(NodeId, Object)> {
        let objects = self.objects.lock();
        let below =
            objects.pages.iter().filter(|&&page| objects.ancestors(page).any(|it| it == hit));
        let pages = below.filter_map(|&page| Some((page, objects.object(page)?.clone())));
        pages.filter(|(_, page)| page.bus != self.root.bus).collect()
    }

    /// The deepest known node below `top` that the app says is at that point.
    pub fn hit_test(&self, top: &Object, mapping: Mapping, point: Point) -> Result<Option<NodeId>> {
        let (x, y) = mapping.to_toolkit(point);
        let at = (x, y, self.toolkit.quirks().coordinates.number());
        self.run(async |batch| {
            let (mut object, mut deepest) = (top.clone(), None);
            for _ in 0..DEEPEST {
                match batch.object(&object, COMPONENT, "GetAccessibleAtPoint", at).await {
                    Some(child) if child != object => object = child,
                    _ => break,
                }
                deepest = self.objects.lock().known(&Source::Object(object.clone())).or(deepest);
            }
            deepest
        })
    }
}

pub fn is_child_window(objects: &Objects, id: NodeId) -> bool {
    let holder = objects.ancestors(id).next().and_then(|it| objects.role(it));
    matches!(objects.role(id), Some(AtspiRole::Frame | AtspiRole::InternalFrame))
        && matches!(holder, Some(AtspiRole::LayeredPane | AtspiRole::DesktopFrame))
}

/// Whether the node is in a label that holds the control, or is tied to it.
pub async fn is_label_of(reader: Reader<'_>, node: NodeId, control: NodeId) -> bool {
    const LABEL_FOR: u32 = atspi_common::RelationType::LabelFor as u32;
    let (label, control) = {
        let objects = reader.peer.objects.lock();
        let mut path = [node].into_iter().chain(objects.ancestors(node));
        let Some(label) = path.find(|&id| objects.role(id) == Some(AtspiRole::Label)) else {
            return false;
        };
        if objects.ancestors(control).any(|above| above == label) {
            return true;
        }
        let Some(both) = objects.object(label).cloned().zip(objects.object(control).cloned())
        else {
            return false;
        };
        both
    };
    let relations = reader.batch.call::<Vec<(u32, Vec<Reference>)>, _>(
        &label,
        ACCESSIBLE,
        "GetRelationSet",
        (),
    );
    let labelled = relations.await.into_iter().flatten().filter(|(kind, _)| *kind == LABEL_FOR);
    labelled
        .flat_map(|(_, objects)| objects)
        .filter_map(Object::from_reference)
        .any(|it| it == control)
}

/// As `extents`, for any node. A row that glovebox made spans its cells.
pub async fn frame(reader: Reader<'_>, id: NodeId) -> Option<Rect> {
    let (reader, record) = (reader.at(id), reader.record(id)?);
    if !reader.toolkit.has_position(reader, &record).await {
        return None;
    }
    let parts = match record.source {
        Source::Row { .. } | Source::HeaderRow { .. } => {
            let objects = reader.peer.objects.lock();
            let cells = objects.children(id);
            cells.first().into_iter().chain(cells.last()).copied().collect()
        }
        Source::Span { .. } | Source::Link { .. } => {
            return text::span_extents(reader, &record.source).await;
        }
        _ => vec![id],
    };
    let extents = async |part| reader.extents(&table::object_of(reader, part).await?).await;
    all(parts.into_iter().map(extents)).await.into_iter().flatten().reduce(Rect::union)
}
