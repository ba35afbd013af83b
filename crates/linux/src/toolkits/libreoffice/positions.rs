//! Its own widgets, unlike the GTK ones among them, leave the menu bar's height out of their place.

use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Point, Rect};

use crate::atspi::client::{Mapping, Peer};
use crate::atspi::dbus::Object;
use crate::atspi::model::AtspiRole;

pub fn frames(peer: &Peer, nodes: &[NodeId], mapping: Mapping) -> Result<Vec<Option<Rect>>> {
    let mut frames = peer.reported_frames(nodes, |_| mapping)?;
    for (&id, frame) in nodes.iter().zip(&mut frames) {
        if let Some(frame) = frame {
            frame.y +=
                mapping.to_image(Rect { height: vertical_error(peer, id)?, ..*frame }).height;
        }
    }
    Ok(frames)
}

/// A hit on a misplaced widget says nothing.
pub fn node_at(
    peer: &Peer,
    window: &Object,
    mapping: Mapping,
    point: Point,
) -> Result<Option<NodeId>> {
    let Some(hit) = peer.hit_test(window, mapping, point)? else { return Ok(None) };
    Ok((vertical_error(peer, hit)? == 0).then_some(hit))
}

/// How far below its reported place a node is. That shows in its root pane not filling its parent.
fn vertical_error(peer: &Peer, id: NodeId) -> Result<i32> {
    let pane = {
        let objects = peer.objects.lock();
        objects.ancestors(id).find(|&id| objects.role(id) == Some(AtspiRole::RootPane))
    };
    let Some(pane) = pane else { return Ok(0) };
    let error = peer.read(async |reader| {
        let (inner, outer) = (reader.frame(pane), reader.frame(reader.record(pane)?.parent?));
        let attributes = async { Some(reader.attributes(&reader.object(id).await?).await) };
        let (inner, outer, attributes) = futures_util::join!(inner, outer, attributes);
        let (inner, outer) = inner.zip(outer).filter(|(a, b)| a.height == b.height)?;
        (!attributes?.contains_key("toolkit")).then_some(outer.y - inner.y)
    })?;
    Ok(error.unwrap_or(0))
}
