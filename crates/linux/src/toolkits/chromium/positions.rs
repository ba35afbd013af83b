//! On a scaled display a page's nodes are placed in pixels, and the browser's own in scaled units.

use std::time::Duration;

use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Point, Rect};

use crate::atspi::client::{Mapping, Peer};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::Source;
use crate::atspi::read::{locate, table};
use crate::process;

/// How long a page that never rests is waited for.
const MOST_BUSY: Duration = Duration::from_millis(100);

struct Page {
    id: NodeId,
    object: Object,
    frame: Rect,
    mapping: Mapping,
}

pub fn frames(peer: &Peer, nodes: &[NodeId], mapping: Mapping) -> Result<Vec<Option<Rect>>> {
    let pages = unscaled_pages(peer, mapping)?;
    peer.reported_frames(nodes, |id| {
        let objects = peer.objects.lock();
        let holds = |page| page == id || objects.ancestors(id).any(|above| above == page);
        pages.iter().find(|page| holds(page.id)).map_or(mapping, |page| page.mapping)
    })
}

pub fn node_at(
    peer: &Peer,
    window: &Object,
    mapping: Mapping,
    point: Point,
) -> Result<Option<NodeId>> {
    let pages = unscaled_pages(peer, mapping)?;
    let is_hit = |page: &&Page| {
        let objects = peer.objects.lock();
        let top = objects.known(&Source::Object(window.clone()));
        page.frame.contains(point) && objects.ancestors(page.id).last() == top
    };
    let (top, mapping) =
        pages.iter().find(is_hit).map_or((window, mapping), |page| (&page.object, page.mapping));
    // The browser answers with a guess and asks the page, which answers with its next frame.
    peer.hit_test(top, mapping, point)?;
    process::await_next_frame(peer.pid, MOST_BUSY, &peer.progress)?;
    peer.hit_test(top, mapping, point)
}

/// Such a page is wider than what holds it.
fn unscaled_pages(peer: &Peer, mapping: Mapping) -> Result<Vec<Page>> {
    let Some(mapping) = mapping.unscaled() else { return Ok(Vec::new()) };
    let ids: Vec<_> = peer.objects.lock().pages.iter().copied().collect();
    let pages = peer.read(async |reader| {
        all(ids.into_iter().map(async |id| {
            let (object, holder) =
                (table::object_of(reader, id).await?, reader.record(id)?.parent?);
            let (frame, holder) =
                (locate::frame(reader, id).await?, locate::frame(reader, holder).await?);
            let page = Page { id, object, frame: mapping.to_image(frame), mapping };
            (frame.width > holder.width + 1).then_some(page)
        }))
        .await
    })?;
    Ok(pages.into_iter().flatten().collect())
}
