//! Scrolling by a distance. `ScrollToPoint` takes a point's distance from the page's corner for
//! that from the corner of the nearest view, and an element that scrolls is its own nearest.

use std::time::Duration;

use glovebox_backend::Delivery;
use glovebox_protocol::{FRAME, Result};
use glovebox_tree::{NodeId, Point, Rect};

use crate::atspi::client::{Peer, Reader, declined};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::AtspiRole;
use crate::atspi::read::table;

const FRAME_SCROLLS: Duration = Duration::from_millis(600);

struct Placed {
    id: NodeId,
    object: Object,
    frame: Rect,
    is_view: bool,
}

/// As `ElementOp::ScrollBy`.
pub fn scroll_by(peer: &Peer, id: NodeId, widths: f64, heights: f64) -> Result<Delivery> {
    let target = peer.read(async |reader| {
        let path = path_to_page(reader, id).await?;
        let (own, above) = path.split_first()?;
        let mut views = above.iter().filter(|it| it.is_view).map(|it| it.frame);
        let (nearest, page) = (views.next()?, above.last()?.frame);
        // One that scrolls only sideways is as tall as its content.
        let top = views.next().filter(|next| nearest.height > 2 * next.height).unwrap_or(nearest).y;
        let beside = if own.is_view { stand_in(reader, &path).await } else { None };
        let moved = beside.as_ref().or(Some(own).filter(|it| !it.is_view))?;
        let x = moved.frame.x - (widths * f64::from(own.frame.width)).round() as i32;
        let y = moved.frame.y - (heights * f64::from(own.frame.height)).round() as i32;
        Some((moved.object.clone(), Point { x: x - nearest.x + page.x, y: y - top + page.y }))
    })?;
    target.map_or(Ok(declined("it is in no page")), |(object, to)| peer.scroll_to(&object, to))
}

/// As `ElementOp::ScrollToMiddle`. A view is scrolled to the top of the next as a side effect, so
/// each is put right in turn.
pub fn scroll_to_middle(peer: &Peer, id: NodeId) -> Result<Delivery> {
    let steps = peer.read(async |reader| {
        let path = path_to_page(reader, id).await?;
        let (page, mut inner, mut steps) = (path.last()?.frame, 0, Vec::new());
        let mut middle = path[0].frame.center().y;
        for (at, view) in path.iter().enumerate().skip(1).filter(|it| it.1.is_view) {
            let from = std::mem::replace(&mut inner, at);
            // Such a frame is as a rule as tall as its content.
            if view.frame.height > page.height {
                continue;
            }
            let own = &path[from];
            let beside = if own.is_view { stand_in(reader, &path[from..]).await } else { None };
            let Some(moved) = beside.as_ref().or(Some(own).filter(|it| !it.is_view)) else { break };
            let middle = std::mem::replace(&mut middle, view.frame.center().y);
            let top = view.frame.height / 2 + moved.frame.y - middle;
            let to = Point { x: moved.frame.x - view.frame.x + page.x, y: page.y + top };
            let is_frame = reader.record(own.id)?.facts?.role == AtspiRole::DocumentWeb;
            steps.push((moved.object.clone(), to, is_frame.then_some(moved.frame)));
        }
        Some(steps)
    })?;
    let mut delivery = declined("it is in no page");
    for (object, to, frame) in steps.into_iter().flatten() {
        // A frame's process passes its scrolling on to the page's, which would undo this step.
        if frame.is_some() && delivery == Delivery::Sent {
            peer.progress
                .wait("a frame to scroll", FRAME_SCROLLS)
                .every(FRAME)
                .until(|| peer.read(async |reader| reader.extents(&object).await != frame))?;
        }
        delivery = peer.scroll_to(&object, to)?;
    }
    Ok(delivery)
}

/// From the node up to the outermost page.
async fn path_to_page(reader: Reader<'_>, id: NodeId) -> Option<Vec<Placed>> {
    let path = {
        let objects = reader.peer.objects.lock();
        let path = Vec::from_iter([id].into_iter().chain(objects.ancestors(id)));
        let is_page = |&it: &NodeId| objects.role(it) == Some(AtspiRole::DocumentWeb);
        path[..=path.iter().rposition(is_page)?].to_vec()
    };
    Some(placed(reader, path).await).filter(|path| path.first().is_some_and(|it| it.id == id))
}

/// What moves along with the first of the path, and doesn't scroll by itself.
async fn stand_in(reader: Reader<'_>, path: &[Placed]) -> Option<Placed> {
    const MOST_ASKED: usize = 20;
    let parent = path.get(1)?;
    let others = match parent.is_view {
        true => reader.peer.objects.lock().children(parent.id).to_vec(),
        false => vec![parent.id],
    };
    let others = placed(reader, others.into_iter().take(MOST_ASKED).collect()).await;
    // The first may well be a bar that is fixed.
    others.into_iter().rfind(|it| !it.is_view)
}

async fn placed(reader: Reader<'_>, ids: Vec<NodeId>) -> Vec<Placed> {
    let place = async |id| {
        let object = table::object_of(reader, id).await?;
        let is_view = reader.record(id)?.facts?.role == AtspiRole::DocumentWeb
            || reader.action_names(&object).await.iter().any(|it| it == "scrollDown");
        Some(Placed { id, frame: reader.extents(&object).await?, object, is_view })
    };
    all(ids.into_iter().map(place)).await.into_iter().flatten().collect()
}
