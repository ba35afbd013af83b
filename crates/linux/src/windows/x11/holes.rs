//! Reaching a covered window with a pointer.
//!
//! Pointer events go to what is on top, so single pixels are cut out of the input shape of each
//! window above the target. Nothing changes on the screen.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use serde::{Deserialize, Serialize};
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, Rectangle};
use x11rb::wrapper::ConnectionExt as _;

use super::janitor::Ledger;
use super::link::{Link, Outcome, Xid, unless_gone};
use crate::windows::ScreenPoint;

/// Stands for no shape at all, so that a window stays whole if it grows meanwhile.
const EVERYWHERE: Rectangle = Rectangle { x: -64, y: -64, width: 32_000, height: 32_000 };

/// A window with holes in it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pierced {
    /// Its own input shape, if it had one.
    shape: Option<Vec<(i16, i16, u16, u16)>>,
    /// In its own coordinates, by the pointer that needs them.
    holes: BTreeMap<u16, Vec<(i16, i16)>>,
}

impl Pierced {
    fn read(link: &Link, window: Xid) -> Outcome<Pierced> {
        let size = link.get_geometry(window)?.reply()?;
        let shape = link.shape_get_rectangles(window, SK::INPUT)?.reply()?.rectangles;
        let whole = matches!(shape[..], [only]
            if only.x <= 0 && only.y <= 0 && only.width >= size.width && only.height >= size.height);
        let shape = shape.iter().map(|part| (part.x, part.y, part.width, part.height));
        Ok(Pierced { shape: (!whole).then(|| shape.collect()), holes: BTreeMap::new() })
    }

    fn own_shape(&self) -> Option<Vec<Rectangle>> {
        let rectangle = |&(x, y, width, height)| Rectangle { x, y, width, height };
        self.shape.as_ref().map(|shape| shape.iter().map(rectangle).collect())
    }

    pub fn restore(&self, link: &Link, window: Xid) -> Outcome {
        match self.own_shape() {
            Some(shape) => combine(link, window, SO::SET, &shape),
            None => Ok(link.shape_mask(SO::SET, SK::INPUT, window, 0, 0, x11rb::NONE).map(drop)?),
        }
    }

    /// Gives the window its shape less the holes in one step, so that no pointer sees it whole.
    fn apply(&self, link: &Link, window: Xid) -> Outcome {
        if self.holes.is_empty() {
            return self.restore(link, window);
        }
        let pixel = |&(x, y)| Rectangle { x, y, width: 1, height: 1 };
        let holes: Vec<_> = self.holes.values().flatten().map(pixel).collect();
        combine(link, link.own, SO::SET, &self.own_shape().unwrap_or(vec![EVERYWHERE]))?;
        combine(link, link.own, SO::SUBTRACT, &holes)?;
        link.shape_combine(SO::SET, SK::INPUT, SK::INPUT, window, 0, 0, link.own)?;
        Ok(())
    }
}

fn combine(link: &Link, window: Xid, operation: SO, parts: &[Rectangle]) -> Outcome {
    link.shape_rectangles(operation, SK::INPUT, ClipOrdering::UNSORTED, window, 0, 0, parts)?;
    Ok(())
}

/// Replaces the holes of `pointer` by ones that lead from each spot down to its layer, a child of
/// the root. Call it with the server grabbed.
pub fn set_holes(
    link: &Link,
    ledger: &Ledger,
    pointer: u16,
    ways: &[(ScreenPoint, Xid)],
) -> Outcome {
    let mut wanted = BTreeMap::new();
    let layers = if ways.is_empty() { Vec::new() } else { link.layers()? };
    let mut ways = ways.to_vec();
    for &(layer, _) in layers.iter().rev() {
        ways.retain(|&(_, target)| target != layer);
        if ways.is_empty() {
            break;
        }
        let Some(rect) = unless_gone(link.rect_of(layer))? else { continue };
        let covered = ways.iter().map(|&(spot, _)| spot).filter(|&spot| rect.contains(spot));
        let holes: Vec<_> =
            covered.map(|spot| ((spot.x - rect.x) as i16, (spot.y - rect.y) as i16)).collect();
        if !holes.is_empty() {
            wanted.insert(layer, (Pierced::read(link, layer)?, holes));
        }
    }
    let needs = |pierced: &Pierced| pierced.holes.contains_key(&pointer);
    if wanted.is_empty() && !ledger.read(|left| left.pierced.values().any(needs)) {
        return Ok(());
    }

    let all = ledger.write(|left| {
        for pierced in left.pierced.values_mut() {
            pierced.holes.remove(&pointer);
        }
        for (layer, (as_found, holes)) in wanted {
            let pierced = match left.pierced.entry(layer) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(as_found),
            };
            pierced.holes.insert(pointer, holes);
        }
        left.pierced.clone()
    })?;
    for (&window, pierced) in &all {
        pierced.apply(link, window)?;
    }
    if all.values().any(|pierced| pierced.holes.is_empty()) {
        link.sync()?;
        ledger.write(|left| left.pierced.retain(|_, pierced| !pierced.holes.is_empty()))?;
    }
    Ok(())
}
