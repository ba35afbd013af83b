//! Reading nodes with their children, so that they form a tree whatever the app reports.

use std::collections::{HashMap, HashSet};

use glovebox_tree::{Node, NodeId, Role, States};

use super::element::{AxError, AxResult, Element, Listing, MAX_CHILDREN, MAX_DEPTH, or_empty};
use super::node::{Described, describe};
use super::registry::{Ancestry, Registry};
use super::role::is_leaf;
use super::{menus, table};
use crate::system::geometry::ScreenRect;

/// Reads one batch of nodes.
pub struct Reader<'a, E> {
    app: &'a E,
    registry: &'a Registry<E>,
    /// The part of each scroll area that is in view.
    views: HashMap<NodeId, Option<ScreenRect>>,
}

impl<'a, E: Element> Reader<'a, E> {
    pub fn new(app: &'a E, registry: &'a Registry<E>) -> Self {
        Reader { app, registry, views: HashMap::new() }
    }

    /// `None` for a node that is gone.
    pub fn read(&mut self, id: NodeId) -> AxResult<Option<Node>> {
        let Some((element, ancestry)) = self.registry.get(id) else { return Ok(None) };
        match self.node(id, &element, ancestry) {
            // A page lives in a process of its own, which may have ended while the app is well.
            Err(AxError::Unreachable) => self.app.one("AXRole").map(|_| None),
            answer => or_empty(answer),
        }
    }

    fn node(&mut self, id: NodeId, element: &E, ancestry: Ancestry) -> AxResult<Option<Node>> {
        let Described { mut node, ax_role, area } = describe(element, ancestry)?;
        if ax_role.is_empty() {
            return Ok(None);
        }
        node.id = id;
        let listing = match node.role {
            role if is_leaf(role) => Vec::new().into(),
            Role::Text if ancestry.in_web => Vec::new().into(),
            Role::Table => table::listing(element)?,
            Role::MenuBar if ancestry.parent.is_none() => menus::titles(element)?.into(),
            Role::Menu | Role::MenuItem => menus::shape(&mut node, &ax_role, element, area)?.into(),
            _ if matches!(ax_role.as_str(), "AXWindow" | "AXSheet") => but_sheets(element)?.into(),
            _ => listing(element)?,
        };
        if ancestry.depth < MAX_DEPTH {
            node.unread_children = listing.total.saturating_sub(listing.elements.len()) as u64;
            node.children =
                self.register_children(id, listing.elements, ancestry.below(id, node.role))?;
        } else {
            node.unread_children = listing.total as u64;
        }
        // A box of no size says nothing of where its children are, and menus float above all.
        let placed = area.filter(|area| !area.is_empty() || node.children.is_empty());
        if let Some(area) = placed.filter(|_| !matches!(node.role, Role::Menu | Role::MenuItem))
            && let Some(view) = self.view(ancestry.scroller)?
        {
            node.states.set(States::OFFSCREEN, !view.overlaps(area));
        }
        Ok(Some(node))
    }

    /// Leaves out a child that is listed twice, is its own ancestor, or belongs to another parent.
    fn register_children(
        &self,
        parent: NodeId,
        children: Vec<E>,
        ancestry: Ancestry,
    ) -> AxResult<Vec<NodeId>> {
        let mut taken: HashSet<NodeId> = self.registry.path_to_root(parent).into_iter().collect();
        let mut ids = Vec::with_capacity(children.len());
        for child in children {
            if let Some((id, earlier)) = self.registry.find(&child) {
                let rival = earlier.parent_id().filter(|other| *other != parent);
                if taken.contains(&id) || self.still_lists(rival, &child)? {
                    continue;
                }
            }
            let id = self.registry.put(child, ancestry);
            taken.insert(id);
            ids.push(id);
        }
        Ok(ids)
    }

    fn still_lists(&self, parent: Option<NodeId>, child: &E) -> AxResult<bool> {
        match parent.and_then(|parent| self.registry.get(parent)) {
            Some((parent, _)) => Ok(parent.children()?.contains(child)),
            None => Ok(false),
        }
    }

    fn view(&mut self, scroller: Option<NodeId>) -> AxResult<Option<ScreenRect>> {
        let Some(id) = scroller else { return Ok(None) };
        if let Some(view) = self.views.get(&id) {
            return Ok(*view);
        }
        self.views.insert(id, None);
        let Some((element, ancestry)) = self.registry.get(id) else { return Ok(None) };
        let view = match (element.area()?, self.view(ancestry.scroller)?) {
            (Some(own), Some(outer)) => Some(own.intersection(outer)),
            (own, outer) => own.or(outer),
        };
        self.views.insert(id, view);
        Ok(view)
    }
}

fn listing<E: Element>(element: &E) -> AxResult<Listing<E>> {
    let first = element.children()?;
    if first.len() < MAX_CHILDREN {
        return Ok(first.into());
    }
    let visible = or_empty(element.slice("AXVisibleChildren", 0..MAX_CHILDREN))?;
    let total = or_empty(element.count("AXChildren"))?;
    Ok(Listing { elements: if visible.is_empty() { first } else { visible }, total })
}

/// A sheet is a window of its own, if the window server knows it as one.
fn but_sheets<E: Element>(window: &E) -> AxResult<Vec<E>> {
    let mut kept = Vec::new();
    for child in window.children()? {
        if !child.has_role("AXSheet")? || child.surface_id() == window.surface_id() {
            kept.push(child);
        }
    }
    Ok(kept)
}
