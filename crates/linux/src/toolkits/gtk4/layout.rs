//! True boxes. GTK adds up each ancestor's place in its parent, and gets two things wrong: a
//! stack's page counts its child's place once more, and newer versions leave out all padding.

use std::collections::{HashMap, HashSet};

use glovebox_protocol::Result;
use glovebox_tree::{NodeId, Point, Rect};

use crate::atspi::client::{Mapping, Peer};
use crate::atspi::dbus::all;
use crate::atspi::model::{AtspiRole, Objects};
use crate::atspi::read::locate;

/// More room than this beside a box's children is free space, not padding.
const MOST_PADDING: i32 = 18;
/// The padding of a box with more children is judged by those at its ends.
const MOST_COMPARED: usize = 12;

pub struct Layout<'a> {
    peer: &'a Peer,
    mapping: Mapping,
    omits_padding: bool,
    reported: HashMap<NodeId, Option<Rect>>,
}

impl<'a> Layout<'a> {
    pub fn new(peer: &'a Peer, mapping: Mapping, omits_padding: bool) -> Layout<'a> {
        Layout { peer, mapping, omits_padding, reported: HashMap::new() }
    }

    /// In the window's image.
    pub fn frames(&mut self, nodes: &[NodeId]) -> Result<Vec<Option<Rect>>> {
        self.ask_for(nodes)?;
        let objects = self.peer.objects.lock();
        let mut errors = HashMap::new();
        let frames = nodes.iter().map(|&id| {
            let mut frame = self.reported(id)?;
            for above in objects.ancestors(id) {
                let (x, y) =
                    *errors.entry(above).or_insert_with(|| self.error_below(&objects, above));
                (frame.x, frame.y) = (frame.x + x, frame.y + y);
            }
            Some(self.mapping.to_image(frame))
        });
        Ok(frames.collect())
    }

    /// GTK's own hit test has those faults and more, so this takes the last control or text that
    /// lies at the point. A later sibling is drawn over an earlier one.
    pub fn node_at(&mut self, top: NodeId, point: Point) -> Result<Option<NodeId>> {
        let children = self.peer.objects.lock().children(top).to_vec();
        let frames = self.frames(&children)?;
        for (&child, frame) in children.iter().zip(frames).rev() {
            // A stack's page may have no box.
            if frame.is_none_or(|frame| frame.contains(point)) {
                let own = frame.and(Some(child)).filter(|&it| self.takes_pointer(it));
                if let Some(hit) = self.node_at(child, point)?.or(own) {
                    return Ok(Some(hit));
                }
            }
        }
        Ok(None)
    }

    fn takes_pointer(&self, id: NodeId) -> bool {
        use AtspiRole::*;
        let role = self.peer.objects.lock().role(id);
        !matches!(
            role,
            None | Some(Filler | Panel | Grouping | Image | Icon | Separator | ScrollBar)
        )
    }

    fn ask_for(&mut self, nodes: &[NodeId]) -> Result<()> {
        let mut wanted: HashSet<_> = nodes.iter().copied().collect();
        {
            let objects = self.peer.objects.lock();
            let ancestors: HashSet<_> =
                nodes.iter().flat_map(|&id| objects.ancestors(id)).collect();
            for above in
                ancestors.into_iter().filter(|&it| self.omits_padding || is_page(&objects, it))
            {
                wanted.extend(compared(&objects, above).chain([above]));
            }
        }
        wanted.retain(|id| !self.reported.contains_key(id));
        let frames = self.peer.read(async |reader| {
            all(wanted.into_iter().map(async |id| (id, locate::frame(reader, id).await))).await
        })?;
        self.reported.extend(frames);
        Ok(())
    }

    fn reported(&self, id: NodeId) -> Option<Rect> {
        *self.reported.get(&id)?
    }

    /// What must be added to the place of all that is below this node.
    fn error_below(&self, objects: &Objects, id: NodeId) -> (i32, i32) {
        let Some(own) = self.reported(id) else { return (0, 0) };
        let children = compared(objects, id).filter_map(|child| self.reported(child));
        if is_page(objects, id) {
            return children.last().map_or((0, 0), |child| (own.x - child.x, own.y - child.y));
        }
        // A popover lies outside its parent.
        let is_popover = |&child: &NodeId| {
            let facts = objects.record(child).and_then(|record| record.facts.as_deref());
            facts.is_some_and(|facts| facts.is_popup || facts.role == AtspiRole::Menu)
        };
        let inside =
            compared(objects, id).filter(|it| !is_popover(it)).filter_map(|it| self.reported(it));
        let content = inside.reduce(Rect::union).filter(|_| self.omits_padding);
        content.map_or((0, 0), |content| padding(own, content))
    }
}

/// A stack's page is no widget, and so has no actions.
pub fn is_page(objects: &Objects, id: NodeId) -> bool {
    let facts = objects.record(id).and_then(|record| record.facts.as_deref());
    facts.is_some_and(|facts| facts.role == AtspiRole::Panel && !facts.interfaces.action)
}

fn compared(objects: &Objects, id: NodeId) -> impl Iterator<Item = NodeId> {
    let children = objects.children(id);
    let (first, rest) = children.split_at(children.len().min(MOST_COMPARED / 2));
    first.iter().chain(rest.iter().rev().take(MOST_COMPARED / 2)).copied()
}

/// The content is reported as if there were no padding, so all of it shows at the far side.
/// Where the content doesn't fill one direction, the other's padding is the best guess.
fn padding(outer: Rect, content: Rect) -> (i32, i32) {
    let half = |before: i32, after: i32| {
        Some(((after - before) / 2).max(0)).filter(|it| *it <= MOST_PADDING)
    };
    let x = half(content.x - outer.x, outer.right() - content.right());
    let y = half(content.y - outer.y, outer.bottom() - content.bottom());
    (x.or(y).unwrap_or(0), y.or(x).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_is_what_the_content_leaves_unless_that_is_free_space() {
        let rect = |width, height| Rect { x: 10, y: 20, width, height };
        assert_eq!(padding(rect(267, 34), rect(245, 24)), (11, 5));
        assert_eq!(padding(rect(600, 46), rect(120, 34)), (6, 6));
        assert_eq!(padding(rect(600, 400), rect(600, 90)), (0, 0));
        assert_eq!(padding(rect(100, 100), rect(100, 900)), (0, 0));
    }
}
