//! All of a table or an editor, of which the app may draw only what is near the view.

mod cells;
pub mod lines;
pub mod rows;
mod sweep;

use glovebox_protocol::{ErrorKind, Result};

use crate::aim::placement::Aim;
use crate::live::LiveElement;

/// The element in a tree that is up to date.
fn anew(aim: &Aim, live: &LiveElement) -> Result<LiveElement> {
    let tree = aim.trees.refresh(&live.window)?;
    let gone = || live.error(ErrorKind::Stale, "is gone", "Read the app again.");
    let node = tree.get(live.node.id).ok_or_else(gone)?.clone();
    Ok(LiveElement { tree, node, ..live.clone() })
}
