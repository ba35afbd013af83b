//! AX notifications, as changes for the mirror.

use glovebox_backend::{Change, ChangeSink};
use glovebox_tree::Role;
use parking_lot::Mutex;

use super::element::Element;
use super::registry::Registry;

/// How much a notification says may have changed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Node,
    Subtree,
    Destroyed,
    Windows,
    MenuOpened,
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
    ("AXMenuClosed", Scope::Anything),
    ("AXCreated", Scope::Anything),
    ("AXFocusedUIElementChanged", Scope::Anything),
    ("AXRowCollapsed", Scope::Anything),
    ("AXRowExpanded", Scope::Anything),
    ("AXWindowResized", Scope::Anything),
    ("AXSelectedTextChanged", Scope::Nothing),
];

/// More than any chain of submenus, so only menus that closed long ago are dropped.
const MENUS_KEPT: usize = 16;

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

/// It runs on the main thread for all apps, so it never calls one.
pub struct Listener<E> {
    pub registry: Registry<E>,
    /// A context menu is often no element's child, so only its notification leads to it.
    pub opened_menus: Mutex<Vec<E>>,
    sink: ChangeSink,
}

impl<E: Element> Listener<E> {
    pub fn new(sink: ChangeSink) -> Self {
        Listener { registry: Registry::default(), opened_menus: Mutex::default(), sink }
    }

    pub fn report(&self, change: Change) {
        (self.sink)(change);
    }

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
                (self.sink)(Change::Windows);
                Change::Anything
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
            (Scope::Anything, _) | (_, None) => Change::Anything,
        };
        (self.sink)(change);
    }
}
