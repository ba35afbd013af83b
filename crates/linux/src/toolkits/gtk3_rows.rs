//! What GTK 3 leaves unsaid about rows.

use atspi_common::RelationType;
use glovebox_tree::{Node, Rect};

use crate::atspi::client::{Reader, Subject};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::AtspiRole;
use crate::atspi::read::table;

const DEEPEST: u32 = 64;
/// The arrows of a tree are in one of its first columns.
const FIRST_COLUMNS: i32 = 3;

/// A row that is filtered out has no place, and nor has one that is scrolled away. The second
/// kind is only found past an edge of the view that its list reaches over. So it is with panes.
pub async fn mark_filtered(reader: Reader<'_>, subject: Subject<'_>, node: &Node) {
    let object_of = |id| reader.peer.objects.lock().object(id).cloned();
    let Some(own) = reader.extents(subject.object).await else { return };
    let placed = node.children.iter().map(async |&id| reader.extents(&object_of(id)?).await);
    let placed: Vec<bool> = all(placed).await.iter().map(Option::is_some).collect();
    if !placed.contains(&false) {
        return;
    }
    let viewports: Vec<Object> = {
        let objects = reader.peer.objects.lock();
        let above = objects.ancestors(node.id);
        let viewports = above.filter(|&it| objects.role(it) == Some(AtspiRole::Viewport));
        viewports.filter_map(|it| objects.object(objects.record(it)?.parent?).cloned()).collect()
    };
    let views: Vec<Rect> =
        all(viewports.iter().map(|it| reader.extents(it))).await.into_iter().flatten().collect();
    let starts_in_view = views.iter().all(|it| it.x <= own.x && it.y <= own.y);
    let ends_in_view =
        views.iter().all(|it| own.right() <= it.right() && own.bottom() <= it.bottom());
    let start = if starts_in_view { Some(0) } else { placed.iter().position(|&it| it) };
    let end = if ends_in_view { Some(placed.len()) } else { placed.iter().rposition(|&it| it) };
    if let Some((start, end)) = start.zip(end) {
        reader.peer.objects.lock().mark_cut_off(&node.children[start..end]);
    }
}

/// How many rows a tree's row is below.
pub async fn depth(reader: Reader<'_>, tree: &Object, row: i32) -> u32 {
    let parent_of = async |cell: &Object| reader.related(cell, RelationType::NodeChildOf).await;
    let mut above = None;
    for column in 0..FIRST_COLUMNS {
        let Some(cell) = table::cell_object(reader, tree, row, column).await else { break };
        above = parent_of(&cell).await;
        if above.is_some() {
            break;
        }
    }
    let mut depth = 0;
    while let Some(cell) = above.filter(|it| it != tree && depth < DEEPEST) {
        (above, depth) = (parent_of(&cell).await, depth + 1);
    }
    depth
}
