//! Reaching a covered window with a pointer.
//!
//! Pointer events go to what is on top, so single pixels are cut out of the input shape of each
//! window above the target. Nothing changes on the screen.
//!
//! Other apps' windows below the target get holes too. The pointer would enter one when a menu or a
//! dialog closes under it, and where the focus follows the mouse, that window would get the focus.

use std::collections::BTreeMap;

use x11rb::wrapper::ConnectionExt as _;

use crate::windows::ScreenPoint;
use crate::windows::x11::cleanup::UndoLog;
use crate::windows::x11::devices::InputShape;
use crate::windows::x11::server::{XConnection, XResult, Xid, unless_gone};

/// Replaces the holes of `pointer` by ones that lead from each point down to its layer, a child of
/// the root, and on through every layer that isn't one of `own`. Call it with the server grabbed.
pub fn set_holes(
    conn: &XConnection,
    undo_log: &UndoLog,
    pointer: u16,
    ways: &[(ScreenPoint, Xid)],
    own: &[Xid],
) -> XResult {
    let mut wanted = BTreeMap::new();
    let layers = if ways.is_empty() { Vec::new() } else { conn.layers()? };
    let mut unreached = ways.to_vec();
    for &(layer, _) in layers.iter().rev() {
        unreached.retain(|&(_, target)| target != layer);
        let ways = if own.contains(&layer) { &unreached } else { ways };
        if ways.is_empty() {
            continue;
        }
        let Some(rect) = unless_gone(conn.rect_of(layer))? else { continue };
        let covered = ways.iter().map(|&(point, _)| point).filter(|&point| rect.contains(point));
        let holes: Vec<_> =
            covered.map(|point| ((point.x - rect.x) as i16, (point.y - rect.y) as i16)).collect();
        if !holes.is_empty() {
            wanted.insert(layer, (InputShape::read(conn, layer)?, holes));
        }
    }
    let needs = |shape: &InputShape| shape.holes.contains_key(&pointer);
    if wanted.is_empty() && !undo_log.read(|pending| pending.shapes.values().any(needs)) {
        return Ok(());
    }

    let all = undo_log.write(|pending| {
        for shape in pending.shapes.values_mut() {
            shape.holes.remove(&pointer);
        }
        for (layer, (as_found, holes)) in wanted {
            pending.shapes.entry(layer).or_insert(as_found).holes.insert(pointer, holes);
        }
        pending.shapes.clone()
    })?;
    for (&window, shape) in &all {
        shape.apply(conn, window)?;
    }
    if all.values().any(|shape| shape.holes.is_empty()) {
        conn.sync()?;
        undo_log.write(|pending| pending.shapes.retain(|_, shape| !shape.holes.is_empty()))?;
    }
    Ok(())
}
