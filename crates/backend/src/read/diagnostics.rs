//! Reads that are for tests and bug reports.

use std::sync::Arc;

use glovebox_protocol::{Error, ErrorKind, Result};
use glovebox_tree::{Node, Role};

use super::snapshot::Reader;

impl Reader<'_> {
    /// Menus are left out, since their length tells of the person's recent files.
    pub fn attributes(&self) -> Result<String> {
        let tree = self.trees.settled(&self.open.window()?)?;
        let is_menu = |node: &Arc<Node>| matches!(node.role, Role::MenuBar | Role::Menu);
        let shown =
            tree.shown().filter(|node| !is_menu(node) && !tree.ancestors(node.id).any(is_menu));
        let describe = |node: &Arc<Node>| {
            Ok(serde_json::json!({
                "depth": tree.ancestors(node.id).count(),
                "role": node.role.to_string(),
                "native": self.sources.of(node.id).native_attributes(node.id)?,
            }))
        };
        Ok(serde_json::Value::Array(shown.map(describe).collect::<Result<_>>()?).to_string())
    }

    pub fn audit(&self, retries: usize) -> Result<String> {
        self.waiter.settle()?;
        let (window, activity) = (self.open.window()?, self.changes.last_activity());
        let mirrored = self.trees.refresh(&window)?;
        // Drops what a bulk read left, so that each node is asked for by itself.
        self.sources.round_trip()?;
        let Some(fresh) = self.trees.read_whole(&window)? else {
            return Err(Error::new(ErrorKind::NotFound, "The window has no tree to compare.", ""));
        };
        let update = fresh.update_from(Some(&mirrored));
        self.sources.round_trip()?;
        // The two can't be compared if the app has reported a change between them.
        if self.changes.last_activity().changed != activity.changed && retries > 0 {
            return self.audit(retries - 1);
        }
        let changed = update
            .nodes
            .iter()
            .map(|live| format!("mirror {:?}, app {live:?}\n", mirrored.get(live.id)));
        let extra =
            update.removed.iter().map(|&id| format!("mirror {:?}, app None\n", mirrored.get(id)));
        Ok(changed.chain(extra).collect())
    }
}
