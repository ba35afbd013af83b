//! Changes that a page reports late, or from the wrong element.

use std::collections::HashSet;

use glovebox_backend::Change;
use glovebox_protocol::Result;
use glovebox_tree::Point;

use crate::atspi::client::Peer;
use crate::atspi::dbus::all;
use crate::atspi::dbus::interfaces::COMPONENT;
use crate::atspi::model::{MOST_UNKNOWN, Source};

const DEEPEST: usize = 64;

/// When an element stops being ignored, only what is below it reports a change. This gives the
/// nearest known ancestors of such objects as changed.
pub fn trace(peer: &Peer) -> Result<Vec<Change>> {
    let unknown = std::mem::take(&mut peer.objects.lock().changed_unknown);
    if unknown.len() > MOST_UNKNOWN {
        return Ok(vec![Change::Anything]);
    }
    let changes = peer.read(async |reader| {
        all(unknown.into_iter().map(async |mut object| {
            for _ in 0..DEEPEST {
                if let Some(id) = peer.objects.lock().known(&Source::Object(object.clone())) {
                    return Some(Change::Node(id));
                }
                object = reader.parent(&object).await?;
            }
            None
        }))
        .await
    })?;
    Ok(changes.into_iter().flatten().collect())
}

/// What holds a page says nothing when it is given another, or gets its own back after a dialog.
pub fn swapped_pages(peer: &Peer) -> Result<Vec<Change>> {
    let holders: HashSet<_> = {
        let objects = peer.objects.lock();
        let holders = objects.pages.iter().filter_map(|&page| objects.record(page)?.parent);
        holders.filter_map(|id| Some((id, objects.object(id)?.clone()))).collect()
    };
    let changes = peer.read(async |reader| {
        all(holders.iter().map(async |(id, holder)| {
            let children = reader.child_objects(holder).await;
            (!peer.objects.lock().has_children(holder, &children)).then_some(Change::Node(*id))
        }))
        .await
    })?;
    Ok(changes.into_iter().flatten().collect())
}

/// A page holds its changes back for up to 150 ms, but sends them with the answer to a hit test.
pub fn flush(peer: &Peer) -> Result<()> {
    let pages = peer.objects.lock().pages();
    peer.read(async |reader| {
        all(pages.iter().map(async |page| {
            let Point { x, y } = reader.extents(page).await?.center();
            let at = (x, y, reader.toolkit.quirks().coordinates.number());
            reader.batch.object(page, COMPONENT, "GetAccessibleAtPoint", at).await
        }))
        .await;
    })
}
