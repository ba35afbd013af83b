//! How far a page of scrolling goes.

use glovebox_protocol::Result;
use glovebox_tree::{Node, Rect, Role, States};

use super::placement::Aim;
use crate::live::LiveElement;

/// A smaller box is no view, and content that juts out by less doesn't scroll.
const SMALLEST: i32 = 24;

impl Aim<'_> {
    /// The size of the view that the wheel moves at that element.
    pub fn page_at(&self, live: &LiveElement, is_vertical: bool) -> Result<i32> {
        let LiveElement { window, tree, node, .. } = live;
        let span = |it: Rect| if is_vertical { (it.y, it.height) } else { (it.x, it.width) };
        let path = Vec::from_iter([node].into_iter().chain(tree.ancestors(node.id)));
        let frames =
            self.sources.frames(window.id, &Vec::from_iter(path.iter().map(|it| it.id)))?;
        let told = self.sources.of(node.id).view_size(node.id, is_vertical)?;
        if let Some((share, own)) = told.zip(frames[0]) {
            return Ok((share * f64::from(span(own).1)) as i32);
        }
        let whole = span(window.bounds()).1;
        for (holder, frame) in path.into_iter().zip(frames) {
            let Some((start, length)) = frame.map(span).filter(|it| it.1 >= SMALLEST) else {
                continue;
            };
            let shown = || tree.children(holder).filter(|it| !it.states.contains(States::HIDDEN));
            let ends = shown().take(1).chain(shown().next_back()).map(|it| it.id);
            let ends = self.sources.frames(window.id, &Vec::from_iter(ends))?;
            let overflows = ends.into_iter().flatten().map(span).any(|(at, size)| {
                at < start - SMALLEST || at.saturating_add(size) > start + length + SMALLEST
            });
            if length <= whole && (overflows || is_view(holder)) {
                return Ok(length);
            }
        }
        Ok(whole)
    }
}

fn is_view(node: &Node) -> bool {
    matches!(node.role, Role::ScrollArea | Role::Document | Role::TextArea | Role::Terminal)
        || node.unread_children > 0
        // It may be drawn by the app, and scroll what no tree shows.
        || matches!(node.role, Role::Canvas | Role::Table | Role::List | Role::Tree)
            && node.children.is_empty()
}
