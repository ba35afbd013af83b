//! What macOS lays over a window, or shows in its place.

use glovebox_backend::{Gesture, Positions, Reach, Windows};
use glovebox_tree::{Point, Rect};

use super::input::left_click;
use super::tree::{named, names};
use super::*;
use crate::ax::Value;

#[test]
fn an_editor_that_floats_over_the_window_is_part_of_its_tree() {
    let (scene, editor) = (Scene::new([button("Back")]), text_field("Rename", "a.txt"));
    editor.link("AXParent", &scene.root);
    scene.root.link("AXFocusedUIElement", &editor);
    assert_eq!(names(&scene.app()), ["Main", "Rename", "Back"]);

    editor.at(area(900, 60, 90, 20));
    assert_eq!(names(&scene.app()), ["Main", "Back"], "it lies over another window");
}

#[test]
fn a_focused_field_of_the_window_is_listed_once() {
    let field = text_field("Name", "");
    let scene = Scene::new([field.clone()]);
    scene.root.link("AXFocusedUIElement", &field);
    assert_eq!(names(&scene.app()), ["Main", "Name"]);
}

#[test]
fn the_sharing_indicator_and_the_caps_lock_bubble_are_neither_dialogs_nor_popups() {
    let scene = Scene::new([]);
    let mut windows = vec![scene.window.clone()];
    for (id, title, layer, place) in [
        (20, "Window", 0, area(108, 55, 66, 20)),
        (21, "", 3, area(200, 100, 84, 77)),
        (22, "Find", 3, area(300, 200, 260, 90)),
    ] {
        let window = ax("AXWindow").text("AXSubrole", "AXDialog").titled(title);
        windows.push(window.on_surface(id).at(place));
        scene.show_in_front(Surface { layer, ..surface(id, APP, place) });
    }
    scene.root.clone().with("AXWindows", Value::Elements(windows));
    let app = scene.app();
    assert_eq!(app.list().unwrap().iter().map(|it| it.id.0).collect::<Vec<_>>(), [22, 7]);
    assert!(!app.on_popup(WINDOW, Point { x: 40, y: 20 }));
}

#[test]
fn a_stage_manager_thumbnail_gives_no_size_no_picture_and_no_place_to_click() {
    let scene = Scene::new([button("OK").at(area(110, 70, 40, 20))]);
    scene.system.state().shrink_to_thumbnail(7, area(10, 400, 47, 105));
    let app = scene.app();

    let window = app.list().unwrap().remove(0);
    assert_eq!((window.width, window.height), (800, 600));
    let frame = Rect { x: 20, y: 40, width: 80, height: 40 };
    assert_eq!(app.source().frames(WINDOW, &[named(&app, "OK").id]), Ok(vec![Some(frame)]));
    assert!(
        app.capture(WINDOW, &Progress::default())
            .is_err_and(|error| error.cause.contains("Stage Manager"))
    );
    scene.declines(&left_click(), Reach::Background, "Stage Manager");

    scene.delivers(&Gesture::Hover { at: Point { x: 40, y: 60 } }, Reach::Foreground);
    let at = scene.system.events()[0].point().unwrap();
    assert_eq!((at.x, at.y), (120.0, 80.0));
}
