//! Windows, sheets, coordinates and pictures.

use glovebox_backend::{Nodes, Positions, Reaction, Windows};
use glovebox_protocol::ErrorKind;
use glovebox_tree::{Point, Rect};

use super::*;
use crate::ax::{AxError, Value};
use crate::system::System;
use crate::system::geometry::{ScreenPoint, Viewport};

#[test]
fn a_sheet_is_a_modal_window_of_its_own_and_comes_first() {
    let place = area(150, 70, 200, 100);
    let sheet = ax("AXSheet").text("AXDescription", "Save").on_surface(8).at(place);
    let scene = Scene::new([sheet, button("Behind")]);
    scene.root.link("AXFocusedWindow", &scene.window);
    scene.show_in_front(surface(8, APP, place));
    let app = scene.app();

    let list = app.list().unwrap();
    let facts: Vec<_> = list.iter().map(|it| (it.id.0, &*it.title, it.modal, it.owner)).collect();
    assert_eq!(facts, [(8, "Save", true, Some(WINDOW)), (7, "Main", false, None)]);
    let window = app.source().read(&roots(&app).unwrap()).unwrap().remove(0).unwrap();
    assert_eq!(window.children.len(), 1);
}

#[test]
fn a_window_is_found_under_either_list_and_only_once() {
    let scene = Scene::new([]);
    let other = ax("AXWindow").titled("Other").on_surface(9);
    scene.root.clone().with("AXWindows", Value::Elements(vec![other, scene.window.clone()]));
    scene
        .system
        .state()
        .surfaces
        .push(Surface { visible: false, ..surface(9, APP, area(0, 0, 90, 90)) });
    let titles: Vec<_> = scene.app().list().unwrap().into_iter().map(|it| it.title).collect();
    assert_eq!(titles, ["Main", "Other"]);
}

#[test]
fn an_app_that_serves_no_tree_still_has_windows() {
    let scene = Scene::new([]);
    scene.root.data().error = Some(AxError::Unreachable);
    let app = scene.app();
    assert_eq!(app.list().unwrap()[0].id, WINDOW);
    assert_eq!(roots(&app), Ok(Vec::new()));
    assert!(app.source().is_busy(), "it may only be starting");

    scene.root.data().error = Some(AxError::NotPermitted);
    let error = app.list().unwrap_err();
    assert!(error.kind == ErrorKind::Setup && error.hint.contains("glovebox setup"));
}

#[test]
fn an_image_has_the_scale_of_the_display_that_holds_most_of_the_window() {
    let displays = Scene::new([]).system.displays();
    let at = Point { x: 40, y: 60 };
    for (place, size, spot) in [
        (area(100, 50, 400, 300), (800, 600), (120.0, 80.0)),
        (area(-1000, -100, 400, 300), (400, 300), (-960.0, -40.0)),
        (area(-300, 0, 400, 300), (400, 300), (-260.0, 60.0)),
        (area(-100, 0, 400, 300), (800, 600), (-80.0, 30.0)),
    ] {
        let viewport = Viewport::new(place, &displays);
        let (x, y) = spot;
        assert_eq!((viewport.size(), viewport.to_screen(at)), (size, ScreenPoint { x, y }));
        let back = viewport.to_image(ScreenRect { x, y, width: 1.0, height: 1.0 });
        assert_eq!((back.x, back.y), (at.x, at.y));
    }
    assert_eq!(area(-1000, -100, 20, 20).appkit_origin(displays[0].area), (-1000.0, 980.0));
}

#[test]
fn frames_and_hits_are_in_image_pixels_wherever_the_window_moves() {
    let target = button("OK").at(area(110, 70, 40, 20));
    let scene = Scene::new([target.clone()]);
    let app = scene.app();
    let id = app.source().read(&roots(&app).unwrap()).unwrap().remove(0).unwrap().children[0];
    assert_eq!(
        app.source().frames(WINDOW, &[id]),
        Ok(vec![Some(Rect { x: 20, y: 40, width: 80, height: 40 })])
    );
    assert_eq!(app.source().node_at(WINDOW, Point { x: 25, y: 45 }), Ok(Some(id)));

    scene.system.state().surfaces[1].area = area(-900, 50, 400, 300);
    target.at(area(-890, 70, 40, 20));
    assert_eq!(
        app.source().frames(WINDOW, &[id]),
        Ok(vec![Some(Rect { x: 10, y: 20, width: 40, height: 20 })])
    );
}

#[test]
fn a_picture_has_the_windows_menu_and_no_other_window() {
    let scene = Scene::new([]);
    scene.root.clone().holding([scene.window.clone(), ax("AXWindow").on_surface(9)]);
    scene.show_in_front(surface(9, APP, area(100, 50, 100, 100)));
    scene.show_in_front(menu_surface(30, area(450, 300, 100, 100)));
    let app = scene.app();

    let image = app.capture(WINDOW, &Progress::default()).unwrap();
    let grey = |x: usize, y: usize| image.rgb[(y * 800 + x) * 3];
    assert_eq!((image.width, image.height), (800, 600));
    assert_eq!([grey(0, 0), grey(699, 500), grey(700, 500), grey(799, 599)], [7, 7, 30, 30]);
    assert!(app.on_popup(WINDOW, Point { x: 850, y: 650 }));
    assert!(!app.on_popup(WINDOW, Point { x: 950, y: 650 }));
}

#[test]
fn a_window_is_resized_in_points_unless_its_size_is_fixed() {
    let scene = Scene::new([]);
    let app = scene.app();
    assert!(app.resize(WINDOW, 1000, 700).unwrap_err().cause.contains("fixed"));
    scene.window.clone().taking("AXSize");
    app.resize(WINDOW, 1000, 700).unwrap();
    assert_eq!(scene.window.value("AXSize"), Value::Pair(500.0, 350.0));
}

#[test]
fn a_window_is_closed_by_its_close_button() {
    let (scene, close) = (Scene::new([]), button(""));
    assert!(scene.app().close(WINDOW).is_err());
    scene.window.link("AXCloseButton", &close);
    scene.app().close(WINDOW).unwrap();
    assert_eq!(close.data().performed, ["AXPress"]);
}
