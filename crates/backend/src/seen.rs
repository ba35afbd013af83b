//! What is kept for one session of one app.

use std::collections::HashMap;
use std::sync::Arc;

use glovebox_protocol::{Ocr, WindowId, WindowInfo};
use glovebox_tree::NodeId;
use parking_lot::Mutex;

use crate::WindowFilter;
use crate::tree::Tree;

#[derive(Clone)]
pub(crate) struct KeyboardFocus {
    pub window: Option<WindowId>,
    pub node: Option<NodeId>,
    pub label: Option<String>,
    /// `FocusOwner::moves` at that time, for an app that doesn't tell where its focus is.
    pub moves: u64,
}

/// What one connection has been sent of one app.
#[derive(Clone, Default)]
pub struct Seen {
    pub(crate) filter: Arc<WindowFilter>,
    pub(crate) views: HashMap<WindowId, View>,
    pub(crate) windows: Vec<WindowInfo>,
    /// Where its last action left the focus, once another session has acted since.
    pub(crate) left_focus: Arc<Mutex<Option<KeyboardFocus>>>,
}

#[derive(Clone)]
pub(crate) struct View {
    pub tree: Arc<Tree>,
    pub ocr: Ocr,
}

impl Seen {
    /// For a handle that has only the windows that pass the filter.
    pub fn through(filter: WindowFilter) -> Seen {
        Seen { filter: Arc::new(filter), ..Seen::default() }
    }

    pub fn set_filter(&mut self, filter: WindowFilter) {
        self.filter = Arc::new(filter);
    }

    pub(crate) fn holder(&self, node: NodeId) -> Option<(WindowId, Arc<Tree>)> {
        let (window, view) = self.views.iter().find(|(_, view)| view.tree.holds(node))?;
        Some((*window, Arc::clone(&view.tree)))
    }
}
