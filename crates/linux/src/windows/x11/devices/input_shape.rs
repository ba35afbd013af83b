//! A window's input shape, with single pixels cut out of it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use x11rb::protocol::shape::{ConnectionExt as _, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt as _, Rectangle};

use crate::windows::x11::server::{XConnection, XResult, Xid};

/// Stands for no shape at all, so that a window stays whole if it grows meanwhile.
const EVERYWHERE: Rectangle = Rectangle { x: -64, y: -64, width: 32_000, height: 32_000 };

/// A window with holes in it.
#[derive(Clone, Serialize, Deserialize)]
pub struct InputShape {
    /// Its own input shape, if it had one.
    shape: Option<Vec<(i16, i16, u16, u16)>>,
    /// In its own coordinates, by the pointer that needs them.
    pub holes: BTreeMap<u16, Vec<(i16, i16)>>,
}

impl InputShape {
    pub fn read(conn: &XConnection, window: Xid) -> XResult<InputShape> {
        let size = conn.get_geometry(window)?.reply()?;
        let shape = conn.shape_get_rectangles(window, SK::INPUT)?.reply()?.rectangles;
        let whole = matches!(shape[..], [only]
            if only.x <= 0 && only.y <= 0 && only.width >= size.width && only.height >= size.height);
        let shape = shape.iter().map(|part| (part.x, part.y, part.width, part.height));
        Ok(InputShape { shape: (!whole).then(|| shape.collect()), holes: BTreeMap::new() })
    }

    fn own_shape(&self) -> Option<Vec<Rectangle>> {
        let rectangle = |&(x, y, width, height)| Rectangle { x, y, width, height };
        self.shape.as_ref().map(|shape| shape.iter().map(rectangle).collect())
    }

    pub fn restore(&self, conn: &XConnection, window: Xid) -> XResult {
        match self.own_shape() {
            Some(shape) => combine(conn, window, SO::SET, &shape),
            None => Ok(conn.shape_mask(SO::SET, SK::INPUT, window, 0, 0, x11rb::NONE).map(drop)?),
        }
    }

    /// Gives the window its shape less the holes in one step, so that no pointer sees it whole.
    pub fn apply(&self, conn: &XConnection, window: Xid) -> XResult {
        if self.holes.is_empty() {
            return self.restore(conn, window);
        }
        let pixel = |&(x, y)| Rectangle { x, y, width: 1, height: 1 };
        let holes: Vec<_> = self.holes.values().flatten().map(pixel).collect();
        combine(conn, conn.own, SO::SET, &self.own_shape().unwrap_or(vec![EVERYWHERE]))?;
        combine(conn, conn.own, SO::SUBTRACT, &holes)?;
        conn.shape_combine(SO::SET, SK::INPUT, SK::INPUT, window, 0, 0, conn.own)?;
        Ok(())
    }
}

fn combine(conn: &XConnection, window: Xid, operation: SO, parts: &[Rectangle]) -> XResult {
    conn.shape_rectangles(operation, SK::INPUT, ClipOrdering::UNSORTED, window, 0, 0, parts)?;
    Ok(())
}
