//! Places on the screen, as opposed to places in a window's image.

use glovebox_protocol::WindowId;
use glovebox_tree::Point;
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct ScreenPoint {
    pub x: i32,
    pub y: i32,
}

impl ScreenPoint {
    /// Along the axis on which they are further apart.
    pub fn distance(self, other: ScreenPoint) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub struct ScreenRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl ScreenRect {
    pub fn contains(self, point: ScreenPoint) -> bool {
        (self.x..self.x + self.width).contains(&point.x)
            && (self.y..self.y + self.height).contains(&point.y)
    }

    pub fn middle(self) -> ScreenPoint {
        ScreenPoint { x: self.x + self.width / 2, y: self.y + self.height / 2 }
    }

    pub fn intersection(self, other: ScreenRect) -> Option<ScreenRect> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = (self.x + self.width).min(other.x + other.width) - x;
        let height = (self.y + self.height).min(other.y + other.height) - y;
        (width > 0 && height > 0).then_some(ScreenRect { x, y, width, height })
    }

    /// Where a point that is relative to this rectangle lies on the screen.
    pub fn to_screen(self, point: Point) -> ScreenPoint {
        ScreenPoint { x: self.x.saturating_add(point.x), y: self.y.saturating_add(point.y) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    pub id: WindowId,
    /// With the window manager's frame.
    pub outer: ScreenRect,
    /// What a capture shows: no frame, and no shadow that the app draws.
    pub image: ScreenRect,
    /// Whether the app knows these places too. If not, it only guesses where its popups are.
    pub is_known_to_app: bool,
}

impl Geometry {
    /// Where the app's own word is all there is.
    pub fn as_reported(id: WindowId, frame: ScreenRect) -> Geometry {
        Geometry { id, outer: frame, image: frame, is_known_to_app: true }
    }
}
