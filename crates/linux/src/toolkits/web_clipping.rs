//! A browser says the same of what a box cuts off as of what is scrolled out of view. Only the
//! boxes tell the two apart: what is cut off lies where it could be seen.

use glovebox_tree::{Node, NodeId, Rect, Role, States};

use crate::atspi::client::{Reader, Subject, Task};
use crate::atspi::dbus::{Object, all, maybe};
use crate::atspi::model::{AtspiRole, State};
use crate::atspi::read::visibility::is_out_of_view;

/// Of a box with more children, these stand for the rest.
const MOST_ASKED: usize = 60;
/// A page may scroll a taller box by a script of its own.
const TALLEST_FOLD: i32 = 300;

/// Whether a person can scroll that box. `None` if the browser doesn't tell.
pub type Scrolls = for<'a> fn(Reader<'a>, &'a Object) -> Task<'a, Option<bool>>;

pub fn may_fold(role: Role) -> bool {
    matches!(role, Role::Group | Role::List | Role::ListItem | Role::Form | Role::Paragraph)
}

/// Marks the children that the node, or a box around it, cuts off. Hides a node that has no room.
pub async fn mark(reader: Reader<'_>, subject: Subject<'_>, node: &mut Node, scrolls: Scrolls) {
    let Some(&last) = node.children.last() else { return };
    let is_shown = subject.record.ancestry.in_document && subject.basics.states.has(State::Showing);
    if !is_shown || !may_fold(node.role) || !is_out_of_view(reader, last).await {
        return;
    }
    let asked = &node.children[..node.children.len().min(MOST_ASKED)];
    let places = all(asked.iter().map(async |&id| {
        let object = reader.peer.objects.lock().object(id)?.clone();
        let frame = is_out_of_view(reader, id).await.then(|| reader.extents(&object))?;
        Some((id, frame.await?))
    }));
    let unseen: Vec<(NodeId, Rect)> = places.await.into_iter().flatten().collect();
    let Some(around) = boxes_around(reader, node.id).await else { return };
    let (Some((_, own)), Some((_, page))) = (around.first(), around.last()) else { return };
    let Some(&(_, first)) = unseen.iter().find(|it| page.contains(it.1.center())) else { return };
    let excluding = around.iter().filter(|(_, frame)| !frame.contains(first.center()));
    let scrolling = all(excluding.clone().map(|it| scrolls(reader, &it.0))).await;
    if scrolling.contains(&Some(true)) {
        return;
    }
    // A box of no size is given the place of its content.
    let content = unseen.iter().map(|it| it.1).fold(first, Rect::union);
    if unseen.len() == asked.len() && (own.x, own.y) == (content.x, content.y) {
        // A thumb is drawn in the place of the slider that it hides.
        let only = reader.peer.objects.lock().object(last).filter(|_| asked.len() == 1).cloned();
        if maybe(only.map(|it| reader.role(&it))).await == Some(AtspiRole::Slider) {
            return;
        }
        if !shows_within(reader, last).await {
            node.states.insert(States::HIDDEN);
        }
        return;
    }
    let Some(&(_, clip)) = excluding.into_iter().next().filter(|_| !scrolling.contains(&None))
    else {
        return;
    };
    if clip.height >= TALLEST_FOLD && (clip.x..clip.right()).contains(&first.center().x) {
        return;
    }
    let is_outside = |it: &&(NodeId, Rect)| it.1.intersection(clip).is_none();
    let mut cut: Vec<_> = unseen.iter().filter(is_outside).map(|it| it.0).collect();
    if cut.last() == asked.last() {
        cut.extend(&node.children[asked.len()..]);
    }
    reader.peer.objects.lock().mark_cut_off(&cut);
}

/// A wrapper that has no box of its own is never called shown, though its content is.
async fn shows_within(reader: Reader<'_>, id: NodeId) -> bool {
    const MOST_WRAPPERS: usize = 6;
    let mut level = Vec::from_iter(reader.peer.objects.lock().object(id).cloned());
    for _ in 0..MOST_WRAPPERS {
        let [wrapper] = &level[..] else { break };
        level = reader.child_objects(wrapper).await;
        let states = all(level.iter().take(MOST_ASKED).map(|it| reader.states(it))).await;
        if states.into_iter().flatten().any(|it| it.has(State::Showing)) {
            return true;
        }
    }
    false
}

/// From the node's own up to its page's. `None` in a widget that scrolls its parts by itself.
async fn boxes_around(reader: Reader<'_>, id: NodeId) -> Option<Vec<(Object, Rect)>> {
    let path: Vec<Object> = {
        let objects = reader.peer.objects.lock();
        let path = [id].into_iter().chain(objects.ancestors(id));
        let mut inside = Vec::new();
        for id in path {
            inside.push(objects.object(id)?.clone());
            match objects.role(id)? {
                AtspiRole::DocumentWeb => break,
                AtspiRole::TreeTable | AtspiRole::Tree | AtspiRole::PageTabList => return None,
                _ => {}
            }
        }
        inside
    };
    let frames = all(path.iter().map(|it| reader.extents(it))).await;
    Some(path.into_iter().zip(frames).filter_map(|(it, frame)| Some((it, frame?))).collect())
}
