//! Pairing windows with the app's top-level objects.

use glovebox_tree::{Rect, Role};

use crate::atspi::client::{Coordinates, Reader};
use crate::atspi::dbus::{Object, all};
use crate::atspi::model::{State, translate_role};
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

pub async fn toplevels(reader: Reader<'_>) -> Vec<Toplevel> {
    let mut windows = reader.child_objects(&reader.peer.root).await;
    if !reader.toolkit.quirks().lists_all_windows {
        let mut announced = reader.peer.objects.lock().announced_windows.clone();
        announced.retain(|window| !windows.contains(window));
        windows.extend(announced);
    }
    showing(reader, windows).await
}

/// Open menus that the app lists nowhere.
pub async fn detached_menus(reader: Reader<'_>) -> Vec<Toplevel> {
    let detached = reader.peer.objects.lock().detached();
    showing(reader, detached).await.into_iter().filter(|other| other.role == Role::Menu).collect()
}

/// A window that gives no box has that of its content.
pub async fn window_extents(reader: Reader<'_>, window: &Object) -> Option<Rect> {
    if let Some(content) = reader.toolkit.window_content(reader, window).await {
        return reader.extents(&content).await;
    }
    match reader.extents(window).await {
        None => reader.extents(reader.child_objects(window).await.first()?).await,
        own => own,
    }
}

async fn showing(reader: Reader<'_>, objects: Vec<Object>) -> Vec<Toplevel> {
    let toplevels = all(objects.into_iter().map(async |object| {
        let (states, role) = (reader.states(&object), reader.role(&object));
        let (title, frame) = (reader.name_of(&object, true), window_extents(reader, &object));
        let (title, frame) = futures_util::join!(title, frame);
        let states = states.await.filter(|&states| reader.toolkit.is_window_shown(states))?;
        let role = translate_role(role.await?, states);
        Some(Toplevel { role, title, frame: frame?, modal: states.has(State::Modal), object })
    }));
    toplevels.await.into_iter().flatten().collect()
}

/// The top-level object that is this window: by title and size, then by position.
pub fn pair<'a>(
    coordinates: Coordinates,
    toplevels: &'a [Toplevel],
    title: Option<&str>,
    window: &Geometry,
) -> Option<&'a Toplevel> {
    let ranked = toplevels.iter().filter_map(|toplevel| {
        let scale = coordinates.scale_of(toplevel.frame, window);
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
        let distance =
            if coordinates.from_window || !window.is_known_to_app { 0 } else { distance };
        let same_place = same_size && f64::from(distance) <= f64::from(DECORATION) * scale;
        (same_title || same_place)
            .then_some(((!same_title, !same_size, size_gap.saturating_add(distance)), toplevel))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, toplevel)| toplevel)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::atspi::client::test_geometry::{rect, window};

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
    fn windows_of_one_title_are_told_apart_by_place() {
        let twins = [
            toplevel("/a", "Untitled", rect(0, 0, 640, 480)),
            toplevel("/b", "Untitled", rect(700, 0, 640, 480)),
        ];
        let paired = pair(Coordinates::SCREEN, &twins, Some("Untitled"), &window(700, 0, 640, 480));
        assert_eq!(paired.map(|toplevel| &*toplevel.object.path), Some("/b"));
    }

    #[test]
    fn a_window_that_the_app_does_not_report_pairs_with_nothing() {
        let main = [toplevel("/a", "Main", rect(0, 0, 640, 480))];
        assert!(
            pair(Coordinates::SCREEN, &main, Some("Canvas"), &window(300, 300, 200, 100)).is_none()
        );
    }
}
