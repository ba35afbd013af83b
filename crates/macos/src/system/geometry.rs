//! Screen points, and how they map to pixels of a window's image.

use glovebox_tree::{Point, Rect};

/// In points from the top left of the main display, as AX and Quartz events count.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScreenPoint {
    pub x: f64,
    pub y: f64,
}

/// A box in the same space as `ScreenPoint`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScreenRect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl ScreenRect {
    pub fn is_empty(self) -> bool {
        !(self.width > 0.0 && self.height > 0.0)
    }

    pub fn contains(self, point: ScreenPoint) -> bool {
        (self.x..self.x + self.width).contains(&point.x)
            && (self.y..self.y + self.height).contains(&point.y)
    }

    /// Empty if they don't overlap.
    pub fn intersection(self, other: ScreenRect) -> ScreenRect {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = ((self.x + self.width).min(other.x + other.width) - x).max(0.0);
        let height = ((self.y + self.height).min(other.y + other.height) - y).max(0.0);
        ScreenRect { x, y, width, height }
    }

    pub fn overlaps(self, other: ScreenRect) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The point, counted from this box's top left.
    pub fn local(self, point: ScreenPoint) -> ScreenPoint {
        ScreenPoint { x: point.x - self.x, y: point.y - self.y }
    }

    /// The origin of this box for AppKit, which counts up from the bottom of the main display.
    pub fn appkit_origin(self, main_display: ScreenRect) -> (f64, f64) {
        (self.x, main_display.height - self.y - self.height)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Display {
    pub area: ScreenRect,
    /// Pixels for each point.
    pub scale: f64,
}

/// A window's place on screen, with the scale of its image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub area: ScreenRect,
    pub scale: f64,
}

impl Viewport {
    /// A window is drawn at the scale of the display that holds most of it. `displays` starts with
    /// the main one, which wins a tie.
    pub fn new(area: ScreenRect, displays: &[Display]) -> Viewport {
        let share = |display: &Display| {
            let shared = display.area.intersection(area);
            shared.width * shared.height
        };
        let home = displays.iter().rev().max_by(|a, b| share(a).total_cmp(&share(b)));
        Viewport { area, scale: home.map_or(1.0, |display| display.scale) }
    }

    pub fn size(self) -> (u32, u32) {
        let whole = self.to_image(self.area);
        (whole.width.max(1) as u32, whole.height.max(1) as u32)
    }

    pub fn to_screen(self, point: Point) -> ScreenPoint {
        ScreenPoint {
            x: self.area.x + f64::from(point.x) / self.scale,
            y: self.area.y + f64::from(point.y) / self.scale,
        }
    }

    pub fn to_image(self, area: ScreenRect) -> Rect {
        let pixels = |points: f64| (points * self.scale).round() as i32;
        Rect {
            x: pixels(area.x - self.area.x),
            y: pixels(area.y - self.area.y),
            width: pixels(area.width),
            height: pixels(area.height),
        }
    }
}
