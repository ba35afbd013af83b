//! Scrolling by a distance. `ScrollToPoint` takes a point's distance from the page's corner for
//! that from the corner of the nearest view, and an element that scrolls is its own nearest.

use glovebox_backend::Delivery;
use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Point, Rect};

use crate::atspi::client::{Peer, Reader, declined};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::AtspiRole;
use crate::atspi::read::table;

struct Placed {
    id: NodeId,
    object: Object,
    frame: Rect,
    is_view: bool,
}

/// As `ElementOp::ScrollBy`.
pub fn scroll_by(peer: &Peer, id: NodeId, widths: f64, heights: f64) -> Result<Delivery> {
    let target = peer.read(async |reader| {
        let path = {
            let objects = peer.objects.lock();
            let path = Vec::from_iter([id].into_iter().chain(objects.ancestors(id)));
            let is_page = |&it: &NodeId| objects.role(it) == Some(AtspiRole::DocumentWeb);
            path[..=path.iter().rposition(is_page)?].to_vec()
        };
        let path = placed(reader, path).await;
        let (own, above) = path.split_first().filter(|it| it.0.id == id)?;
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
