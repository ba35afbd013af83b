//! A toolkit's coordinates, and the pixels of a window's image.

use glovebox_tree::{Point, Rect};

use crate::windows::{Geometry, ScreenRect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordinates {
    /// They count from the window's corner, not the screen's.
    pub from_window: bool,
    /// The display's scale is always a whole number.
    pub whole_scale: bool,
}

impl Coordinates {
    pub const SCREEN: Coordinates = Coordinates { from_window: false, whole_scale: false };

    /// As AT-SPI's calls take it.
    pub fn number(self) -> u32 {
        use atspi_common::CoordType;
        (if self.from_window { CoordType::Window } else { CoordType::Screen }) as u32
    }

    /// No toolkit says what its scale is, but the same window has a width in both systems.
    pub fn scale_of(self, frame: Rect, window: &Geometry) -> f64 {
        let steps = if self.whole_scale { 1.0 } else { 20.0 };
        let ratio = |rect: ScreenRect| f64::from(rect.width) / f64::from(frame.width.max(1));
        let rounded = |ratio: f64| ((ratio * steps).round() / steps).max(1.0);
        let error = |ratio: &f64| (ratio - rounded(*ratio)).abs();
        let ratios = [ratio(window.image), ratio(window.outer)];
        rounded(if error(&ratios[0]) <= error(&ratios[1]) { ratios[0] } else { ratios[1] })
    }
}

/// Turns the toolkit's coordinates into pixels of a window's image, and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    scale: f64,
    offset: (f64, f64),
}

impl Mapping {
    pub fn new(coordinates: Coordinates, frame: Rect, window: &Geometry) -> Mapping {
        let scale = coordinates.scale_of(frame, window);
        let (x, y) = (f64::from(frame.x) * scale, f64::from(frame.y) * scale);
        let spare = |rect: ScreenRect| {
            let (width, height) = (f64::from(frame.width) * scale, f64::from(frame.height) * scale);
            (f64::from(rect.width) - width, f64::from(rect.height) - height)
        };
        let fits = |rect| spare(rect).0.abs() <= scale && spare(rect).1.abs() <= scale;
        let (image, outer) = (window.image, window.outer);
        let offset = if coordinates.from_window || fits(image) {
            (spare(image).0 / 2.0 - x, spare(image).1 / 2.0 - y)
        } else if fits(outer) {
            (f64::from(outer.x - image.x) - x, f64::from(outer.y - image.y) - y)
        } else if !window.is_known_to_app {
            // The app leaves out its own title bar and border, which is as wide below as at the sides.
            let (sides, ends) = spare(image);
            (sides / 2.0 - x, ends - sides / 2.0 - y)
        } else {
            // The frame takes in the window manager's border, so only the screen is common ground.
            (-f64::from(image.x), -f64::from(image.y))
        };
        Mapping { scale, offset }
    }

    /// For a part of the window that gives its places in pixels. `None` if the whole window does.
    pub fn unscaled(self) -> Option<Mapping> {
        (self.scale != 1.0).then_some(Mapping { scale: 1.0, ..self })
    }

    pub fn to_image(self, frame: Rect) -> Rect {
        let scaled =
            |length: i32, offset: f64| (f64::from(length) * self.scale + offset).round() as i32;
        Rect {
            x: scaled(frame.x, self.offset.0),
            y: scaled(frame.y, self.offset.1),
            width: scaled(frame.width, 0.0),
            height: scaled(frame.height, 0.0),
        }
    }

    pub fn to_toolkit(self, point: Point) -> (i32, i32) {
        let unscaled =
            |pixel: i32, offset: f64| ((f64::from(pixel) - offset) / self.scale).floor() as i32;
        (unscaled(point.x, self.offset.0), unscaled(point.y, self.offset.1))
    }
}

#[cfg(test)]
pub mod tests {
    use glovebox_protocol::WindowId;

    use super::*;

    pub fn window(x: i32, y: i32, width: i32, height: i32) -> Geometry {
        let rect = ScreenRect { x, y, width, height };
        Geometry { id: WindowId(1), outer: rect, image: rect, is_known_to_app: true }
    }

    pub fn rect(x: i32, y: i32, width: i32, height: i32) -> Rect {
        Rect { x, y, width, height }
    }

    #[test]
    fn a_frame_that_includes_the_title_bar_maps_through_the_screen() {
        let mapping = Mapping::new(
            Coordinates { whole_scale: true, ..Coordinates::SCREEN },
            rect(99, 90, 322, 252),
            &window(200, 200, 640, 480),
        );
        assert_eq!(mapping.to_image(rect(110, 105, 20, 10)), rect(20, 10, 40, 20));
        assert_eq!(mapping.to_toolkit(Point { x: 20, y: 10 }), (110, 105));
    }

    #[test]
    fn content_sits_below_a_title_bar_that_the_app_draws_and_leaves_out() {
        let native = Geometry { is_known_to_app: false, ..window(0, 0, 646, 492) };
        let mapping = Mapping::new(Coordinates::SCREEN, rect(0, 0, 640, 459), &native);
        assert_eq!(mapping.to_image(rect(10, 79, 200, 36)), rect(13, 109, 200, 36));
    }

    #[test]
    fn window_coordinates_sit_inside_the_border() {
        let mapping = Mapping::new(
            Coordinates { from_window: true, whole_scale: true },
            rect(0, 0, 355, 492),
            &window(42, 12, 365, 502),
        );
        assert_eq!(mapping.to_image(rect(16, 342, 55, 40)), rect(21, 347, 55, 40));
    }
}
