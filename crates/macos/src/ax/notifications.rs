//! AX notifications, as changes for the mirror.

use glovebox_backend::{Change, ChangeSink};
use glovebox_tree::{NodeId, Role};
use parking_lot::Mutex;

use super::element::{AxResult, Element, MAX_DEPTH, or_empty};
use super::registry::Registry;

/// How much a notification says may have changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Node,
    Subtree,
    Destroyed,
    Windows,
    MenuOpened,
    MenuClosed,
    /// The node that took it. The one that lost it is read at every check.
    Focus,
    Siblings,
    Anything,
    Nothing,
}

const NOTIFICATIONS: &[(&str, Scope)] = &[
    ("AXValueChanged", Scope::Node),
    ("AXTitleChanged", Scope::Node),
    ("AXElementBusyChanged", Scope::Node),
    ("AXExpandedChanged", Scope::Subtree),
    ("AXLayoutChanged", Scope::Subtree),
    ("AXLiveRegionChanged", Scope::Subtree),
    ("AXLoadComplete", Scope::Subtree),
    ("AXRowCountChanged", Scope::Subtree),
    ("AXSelectedCellsChanged", Scope::Subtree),
    ("AXSelectedChildrenChanged", Scope::Subtree),
    ("AXSelectedRowsChanged", Scope::Subtree),
    ("AXUIElementDestroyed", Scope::Destroyed),
    ("AXWindowCreated", Scope::Windows),
    ("AXSheetCreated", Scope::Windows),
    ("AXFocusedWindowChanged", Scope::Windows),
    ("AXMainWindowChanged", Scope::Windows),
    ("AXWindowMiniaturized", Scope::Windows),
    ("AXWindowDeminiaturized", Scope::Windows),
    ("AXMenuOpened", Scope::MenuOpened),
    ("AXMenuClosed", Scope::MenuClosed),
    ("AXCreated", Scope::Node),
    ("AXFocusedUIElementChanged", Scope::Focus),
    ("AXRowCollapsed", Scope::Siblings),
    ("AXRowExpanded", Scope::Siblings),
    ("AXWindowResized", Scope::Anything),
    ("AXSelectedTextChanged", Scope::Nothing),
];

/// More than any chain of submenus, so only menus that closed long ago are dropped.
const MENUS_KEPT: usize = 16;

/// Finding the place of more new elements would cost more than a walk.
const MOST_TRACED: usize = 100;

pub fn notifications() -> impl Iterator<Item = &'static str> {
    NOTIFICATIONS.iter().map(|(name, _)| *name)
}

/// The source of an app's notifications.
pub trait NotificationSource: Send + Sync {
    /// Does nothing once it has worked.
    fn subscribe(&self);
    /// Returns once those that have arrived are handed to the `Listener`.
    fn catch_up(&self);
}

pub struct Listener<E> {
    pub registry: Registry<E>,
    /// A context menu is often no element's child, so only its notification leads to it.
    pub opened_menus: Mutex<Vec<E>>,
    /// Elements that were reported and never read.
    untraced: Mutex<Vec<E>>,
    sink: ChangeSink,
}

impl<E: Element> Listener<E> {
    pub fn new(sink: ChangeSink) -> Self {
        Listener {
            registry: Registry::default(),
            opened_menus: Mutex::default(),
            untraced: Mutex::default(),
            sink,
        }
    }

    pub fn report(&self, change: Change) {
        (self.sink)(change);
    }

    /// It runs on the main thread for all apps, so it never calls one.
    pub fn receive(&self, notification: &str, element: E) {
        let Some(&(_, scope)) = NOTIFICATIONS.iter().find(|(name, _)| *name == notification) else {
            return;
        };
        let known = self.registry.find(&element);
        let change = match (scope, known) {
            (Scope::Nothing, _) => Change::Unmirrored,
            (Scope::Windows, _) => Change::Windows,
            (Scope::MenuOpened, _) => {
                let mut menus = self.opened_menus.lock();
                menus.retain(|menu| *menu != element);
                menus.insert(0, element);
                menus.truncate(MENUS_KEPT);
                Change::Windows
            }
            (Scope::MenuClosed, _) => Change::Windows,
            (Scope::Focus, Some((id, _))) => Change::Node(id),
            (Scope::Siblings, Some((id, ancestry))) => {
                Change::Subtree(ancestry.parent_id().unwrap_or(id))
            }
            (Scope::Destroyed, Some((id, ancestry))) => {
                self.registry.forget(id);
                ancestry.parent_id().map_or(Change::Windows, Change::Node)
            }
            // It may be a window that was never read.
            (Scope::Destroyed, None) => Change::Windows,
            (Scope::Node, Some((id, ancestry))) => match ancestry.parent {
                // A scroll bar's value tells that the content has moved.
                Some((area, Role::ScrollArea)) => Change::Subtree(area),
                Some(_) => Change::Node(id),
                None => {
                    (self.sink)(Change::Windows);
                    Change::Node(id)
                }
            },
            (Scope::Subtree, Some((id, _))) => Change::Subtree(id),
            (Scope::Anything, _) => Change::Anything,
            (_, None) => self.trace_later(element),
        };
        (self.sink)(change);
    }

    fn trace_later(&self, element: E) -> Change {
        let mut untraced = self.untraced.lock();
        if untraced.len() == MOST_TRACED {
            untraced.clear();
            return Change::Anything;
        }
        if !untraced.contains(&element) {
            untraced.push(element);
        }
        Change::Unmirrored
    }

    /// For each new element, the nearest node above it, whose children have changed.
    pub fn trace(&self) -> AxResult<Vec<Change>> {
        let untraced = std::mem::take(&mut *self.untraced.lock());
        let nearest = untraced.into_iter().map(|element| self.nearest_node(element));
        let nearest = nearest.collect::<AxResult<Vec<_>>>();
        // The elements are taken, so after an error only a walk can find them.
        let nearest = nearest.inspect_err(|_| self.report(Change::Anything))?;
        Ok(nearest.into_iter().flatten().map(Change::Node).collect())
    }

    /// The element's own node, or that of the nearest ancestor that has one.
    pub fn nearest_node(&self, mut element: E) -> AxResult<Option<NodeId>> {
        for _ in 0..MAX_DEPTH {
            if let Some((node, _)) = self.registry.find(&element) {
                return Ok(Some(node));
            }
            let Some(parent) = or_empty(element.one("AXParent"))?.element() else { break };
            element = parent;
        }
        Ok(None)
    }
}
