//! Every page of a stack is called visible. Only a mapped widget is shown.

use glovebox_tree::{NodeId, Rect};

use crate::atspi::client::Reader;
use crate::atspi::dbus::interfaces::COMPONENT;
use crate::atspi::dbus::{Object, all};
use crate::atspi::read::table;

/// More siblings than this are a list, not pages.
const MOST_PAGES: usize = 40;

/// Asking each widget on each read would double its cost, so this picks out the siblings that
/// might be pages.
pub async fn mark_pages(reader: Reader<'_>, siblings: &[NodeId]) {
    if !(2..=MOST_PAGES).contains(&siblings.len()) {
        return;
    }
    let extents = async |&id| reader.extents(&table::object_of(reader, id).await?).await;
    let frames = all(siblings.iter().map(extents)).await;
    let overlap = |(index, frame): (usize, &Option<Rect>)| {
        frame.is_none_or(|frame| {
            frames[..index].iter().flatten().any(|other| frame.contains(other.center()))
        })
    };
    if frames.iter().enumerate().any(overlap) {
        reader.peer.objects.lock().mark_stacked(siblings);
    }
}

/// A widget contains its own centre only while it is mapped.
pub async fn is_mapped(reader: Reader<'_>, object: &Object) -> bool {
    let Some(center) = reader.extents(object).await.map(|frame| frame.center()) else {
        // A stack's page has no size of its own, nor has a panel that has slid shut.
        let children = reader.child_objects(object).await;
        let mapped = all(children.iter().map(|child| is_mapped(reader, child)));
        return Box::pin(mapped).await.contains(&true);
    };
    let at = (center.x, center.y, reader.toolkit.quirks().coordinates.number());
    reader.batch.call(object, COMPONENT, "Contains", at).await.unwrap_or(true)
}
