//! Pairing windows with the app's top-level objects, and their two coordinate systems.

use glovebox_tree::{Point, Rect, Role};

use super::batch::{Object, all};
use super::read::Reader;
use super::toolkit::Toolkit;
use super::vocabulary::{State, translate_role};
use crate::windows::{Geometry, ScreenRect};

/// The most that a window manager's frame or a toolkit's own border adds to a window's width or height.
const DECORATION: i32 = 64;

/// A window as the app reports it.
#[derive(Clone, Debug)]
pub struct Toplevel {
    pub object: Object,
    pub role: Role,
    pub title: String,
    pub frame: Rect,
    pub modal: bool,
}

impl Reader<'_> {
    pub async fn toplevels(self) -> Vec<Toplevel> {
        self.showing(self.child_objects(&self.peer.root).await).await
    }

    /// Open menus that the app lists nowhere.
    pub async fn stray_menus(self) -> Vec<Toplevel> {
        let strays = self.peer.objects.lock().strays();
        self.showing(strays).await.into_iter().filter(|stray| stray.role == Role::Menu).collect()
    }

    async fn showing(self, objects: Vec<Object>) -> Vec<Toplevel> {
        let toplevels = all(objects.into_iter().map(async |object| {
            let (states, role) = (self.states(&object), self.role(&object));
            let (title, frame) = (self.own_name(&object), self.extents(&object));
            let states = states.await.filter(|states| states.has(State::Visible))?;
            // GTK 4's file chooser never says that it is showing.
            (states.has(State::Showing) || self.peer.toolkit == Toolkit::Gtk4).then_some(())?;
            let role = translate_role(role.await?, states);
            Some(Toplevel {
                role,
                title: title.await,
                frame: frame.await?,
                modal: states.has(State::Modal),
                object,
            })
        }));
        toplevels.await.into_iter().flatten().collect()
    }
}

/// Turns the toolkit's coordinates into pixels of a window's image, and back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    scale: f64,
    offset: (f64, f64),
}

impl Mapping {
    pub fn new(toolkit: Toolkit, frame: Rect, window: &Geometry) -> Mapping {
        let scale = scale_of(toolkit, frame, window);
        let (x, y) = (f64::from(frame.x) * scale, f64::from(frame.y) * scale);
        let spare = |rect: ScreenRect| {
            let (width, height) = (f64::from(frame.width) * scale, f64::from(frame.height) * scale);
            (f64::from(rect.width) - width, f64::from(rect.height) - height)
        };
        let fits = |rect| spare(rect).0.abs() <= scale && spare(rect).1.abs() <= scale;
        let (image, outer) = (window.image, window.outer);
        let offset = if toolkit == Toolkit::Gtk4 || fits(image) {
            (spare(image).0 / 2.0 - x, spare(image).1 / 2.0 - y)
        } else if fits(outer) {
            (f64::from(outer.x - image.x) - x, f64::from(outer.y - image.y) - y)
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

/// No toolkit says what its scale is, but the same window has a width in both systems.
fn scale_of(toolkit: Toolkit, frame: Rect, window: &Geometry) -> f64 {
    let steps = if matches!(toolkit, Toolkit::Gtk3 | Toolkit::Gtk4) { 1.0 } else { 20.0 };
    let ratio = |rect: ScreenRect| f64::from(rect.width) / f64::from(frame.width.max(1));
    let rounded = |ratio: f64| ((ratio * steps).round() / steps).max(1.0);
    let error = |ratio: &f64| (ratio - rounded(*ratio)).abs();
    let ratios = [ratio(window.image), ratio(window.outer)];
    rounded(if error(&ratios[0]) <= error(&ratios[1]) { ratios[0] } else { ratios[1] })
}

/// The top-level object that is this window: by title and size, then by position.
pub fn pair<'a>(
    toolkit: Toolkit,
    toplevels: &'a [Toplevel],
    title: Option<&str>,
    window: &Geometry,
) -> Option<&'a Toplevel> {
    let ranked = toplevels.iter().filter_map(|toplevel| {
        let scale = scale_of(toolkit, toplevel.frame, window);
        let gap = |reported: i32, real: i32| {
            ((f64::from(reported) * scale) as i32).saturating_sub(real).saturating_abs()
        };
        let size_gap = |rect: ScreenRect| {
            gap(toplevel.frame.width, rect.width).max(gap(toplevel.frame.height, rect.height))
        };
        let size_gap = size_gap(window.image).min(size_gap(window.outer));
        let same_size = f64::from(size_gap) <= f64::from(DECORATION) * scale;
        let same_title = title.is_some_and(|title| !title.is_empty() && title == toplevel.title);
        let distance =
            gap(toplevel.frame.x, window.outer.x).max(gap(toplevel.frame.y, window.outer.y));
        let distance = if toolkit == Toolkit::Gtk4 { 0 } else { distance };
        let same_place = same_size && f64::from(distance) <= f64::from(DECORATION) * scale;
        (same_title || same_place)
            .then_some(((!same_title, !same_size, size_gap.saturating_add(distance)), toplevel))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, toplevel)| toplevel)
}

#[cfg(test)]
mod tests {
    use glovebox_protocol::WindowId;

    use super::*;

    fn window(x: i32, y: i32, width: i32, height: i32) -> Geometry {
        let rect = ScreenRect { x, y, width, height };
        Geometry { id: WindowId(1), outer: rect, image: rect }
    }

    fn rect(x: i32, y: i32, width: i32, height: i32) -> Rect {
        Rect { x, y, width, height }
    }

    fn toplevel(path: &str, title: &str, frame: Rect) -> Toplevel {
        Toplevel {
            object: Object::new(":1.1", path),
            role: Role::Window,
            title: title.into(),
            frame,
            modal: false,
        }
    }

    #[test]
    fn a_frame_that_includes_the_title_bar_maps_through_the_screen() {
        let mapping =
            Mapping::new(Toolkit::Gtk3, rect(99, 90, 322, 252), &window(200, 200, 640, 480));
        assert_eq!(mapping.to_image(rect(110, 105, 20, 10)), rect(20, 10, 40, 20));
        assert_eq!(mapping.to_toolkit(Point { x: 20, y: 10 }), (110, 105));
    }

    #[test]
    fn window_coordinates_sit_inside_the_border() {
        let mapping = Mapping::new(Toolkit::Gtk4, rect(0, 0, 355, 492), &window(42, 12, 365, 502));
        assert_eq!(mapping.to_image(rect(16, 342, 55, 40)), rect(21, 347, 55, 40));
    }

    #[test]
    fn windows_of_one_title_are_told_apart_by_place() {
        let twins = [
            toplevel("/a", "Untitled", rect(0, 0, 640, 480)),
            toplevel("/b", "Untitled", rect(700, 0, 640, 480)),
        ];
        let paired = pair(Toolkit::Qt, &twins, Some("Untitled"), &window(700, 0, 640, 480));
        assert_eq!(paired.map(|toplevel| &*toplevel.object.path), Some("/b"));
    }

    #[test]
    fn a_window_that_the_app_does_not_report_pairs_with_nothing() {
        let main = [toplevel("/a", "Main", rect(0, 0, 640, 480))];
        assert!(pair(Toolkit::Qt, &main, Some("Canvas"), &window(300, 300, 200, 100)).is_none());
    }
}
