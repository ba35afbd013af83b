//! A popover may be reported as if it lay on the widget that opened it, or not be listed at all.

use std::collections::{HashMap, HashSet};

use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Rect};

use crate::atspi::client::{Peer, Reader};
use crate::atspi::dbus::Object;
use crate::atspi::model::State;
use crate::atspi::read::table;

/// The most by which a popover is smaller than its window.
const MARGIN: i32 = 32;

/// Moves each popover, with all in it, onto the popup of its size.
pub fn frames(
    peer: &Peer,
    nodes: &[NodeId],
    popups: &[Rect],
    mut read: impl FnMut(&[NodeId]) -> Result<Vec<Option<Rect>>>,
) -> Result<Vec<Option<Rect>>> {
    let mut frames = read(nodes)?;
    if popups.is_empty() {
        return Ok(frames);
    }
    let path = |id| [id].into_iter().chain(peer.objects.lock().ancestors(id)).collect::<Vec<_>>();
    let mut holders = Vec::from_iter(nodes.iter().flat_map(|&id| path(id)).collect::<HashSet<_>>());
    // A menu and its submenu may be of one size, and then only their order tells them apart.
    holders.sort_by_cached_key(|&id| path(id).len());
    let (mut popups, mut shifts) = (popups.to_vec(), HashMap::new());
    for (&id, frame) in holders.iter().zip(read(&holders)?) {
        let Some(frame) = frame else { continue };
        let margin = |popup: &Rect| {
            (popup.width - frame.width).abs().max((popup.height - frame.height).abs())
        };
        if let Some(at) = popups.iter().position(|popup| margin(popup) <= MARGIN)
            && is_popover(peer, id)?
        {
            let (to, from) = (popups.remove(at).center(), frame.center());
            shifts.insert(id, (to.x - from.x, to.y - from.y));
        }
    }
    for (&id, frame) in nodes.iter().zip(&mut frames) {
        if let Some((frame, (dx, dy))) =
            frame.as_mut().zip(path(id).iter().find_map(|id| shifts.get(id)))
        {
            (frame.x, frame.y) = (frame.x + dx, frame.y + dy);
        }
    }
    Ok(frames)
}

/// Only a window or a popover has a default widget to activate.
fn is_popover(peer: &Peer, id: NodeId) -> Result<bool> {
    let actions = peer.read(async |reader| {
        reader.record(id)?.parent?;
        Some(reader.action_names(&table::object_of(reader, id).await?).await)
    })?;
    Ok(actions.into_iter().flatten().any(|name| name == "default.activate"))
}

/// A label lists no children, not even the menu that is open on it.
pub async fn unlisted(reader: Reader<'_>, id: NodeId) -> Option<Object> {
    let child = reader.peer.objects.lock().unlisted_children.get(&id).cloned()?;
    reader.states(&child).await?.has(State::Visible).then_some(child)
}
