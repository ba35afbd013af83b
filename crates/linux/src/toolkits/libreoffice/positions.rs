//! Its own widgets, unlike the GTK ones among them, leave the menu bar's height out of their place.

use std::collections::{HashMap, HashSet};

use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Point, Rect};

use crate::atspi::client::{Mapping, Peer, Reader};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::AtspiRole;
use crate::atspi::read::{locate, table};

pub fn frames(peer: &Peer, nodes: &[NodeId], mapping: Mapping) -> Result<Vec<Option<Rect>>> {
    let mut frames = peer.reported_frames(nodes, |_| mapping)?;
    for (frame, error) in frames.iter_mut().zip(vertical_errors(peer, nodes)?) {
        if let Some(frame) = frame {
            frame.y += mapping.to_image(Rect { height: error, ..*frame }).height;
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
    Ok((vertical_errors(peer, &[hit])? == [0]).then_some(hit))
}

/// How far below its reported place each node is. That shows in its root pane not filling its parent.
fn vertical_errors(peer: &Peer, nodes: &[NodeId]) -> Result<Vec<i32>> {
    let panes: Vec<_> = {
        let objects = peer.objects.lock();
        let is_pane = |id: &NodeId| objects.role(*id) == Some(AtspiRole::RootPane);
        nodes.iter().map(|&id| objects.ancestors(id).find(is_pane)).collect()
    };
    peer.read(async |reader| {
        let mut errors = HashMap::new();
        for &pane in panes.iter().flatten().collect::<HashSet<_>>() {
            errors.extend(pane_error(reader, pane).await.map(|error| (pane, error)));
        }
        let error_of = async |id, pane: Option<NodeId>| {
            let error = *errors.get(&pane?).filter(|&&error| error != 0)?;
            let is_own = table::cell_position(reader, id).is_some()
                || !reader
                    .attributes(&table::object_of(reader, id).await?)
                    .await
                    .contains_key("toolkit");
            is_own.then_some(error)
        };
        let errors = all(nodes.iter().zip(&panes).map(|(&id, &pane)| error_of(id, pane))).await;
        errors.into_iter().map(Option::unwrap_or_default).collect()
    })
}

async fn pane_error(reader: Reader<'_>, pane: NodeId) -> Option<i32> {
    let (inner, outer) = futures_util::join!(
        locate::frame(reader, pane),
        locate::frame(reader, reader.record(pane)?.parent?)
    );
    inner.zip(outer).filter(|(a, b)| a.height == b.height).map(|(inner, outer)| outer.y - inner.y)
}
