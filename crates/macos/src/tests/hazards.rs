//! Input that macOS would drop, or take somewhere else.

use std::thread;
use std::time::Duration;

use glovebox_backend::{Gesture, Reach, Windows};
use glovebox_protocol::{Button, ErrorKind, Modifier};
use glovebox_tree::Point;

use super::input::left_click;
use super::plans::{click, typing};
use super::*;

fn drag() -> Gesture {
    Gesture::Drag { path: vec![Point { x: 40, y: 60 }, Point { x: 90, y: 60 }], onward: None }
}

/// The kind of each, and 1 for "active" or 2 for "inactive".
fn records(scene: &Scene) -> Vec<(u8, u8)> {
    scene.system.state().records.iter().map(|(_, it)| (it[0x08], it[0x8a])).collect()
}

#[test]
fn a_file_panel_and_its_sheets_get_input_only_in_front() {
    let place = area(150, 70, 200, 100);
    let scene = Scene::new([ax("AXSheet").on_surface(8).at(place)]);
    scene.window.clone().text("AXIdentifier", "save-panel");
    scene.declines(&typing("a"), Reach::Background, "Save panel");

    scene.show_in_front(surface(8, APP, place));
    let outcome =
        scene.app().send(WindowId(8), &left_click(), Reach::Background, &Default::default());
    assert!(format!("{outcome:?}").contains("Save panel"), "{outcome:?}");
}

#[test]
fn gestures_that_do_not_arrive_in_the_background_go_to_the_foreground() {
    let scroll = Gesture::Scroll { at: Point { x: 40, y: 60 }, dx: 0, dy: 100 };
    for (toolkit, gesture, reason) in [
        (&AppKit as &dyn Toolkit, drag(), "a drag"),
        (&AppKit, click(Button::Left, 1, &[Modifier::Shift]), "modifier"),
        (&Electron, scroll.clone(), "scrolls"),
    ] {
        let scene = Scene::new([ax("AXTextArea").at(area(110, 60, 50, 50))]).built_with(toolkit);
        scene.declines(&gesture, Reach::Background, reason);
        scene.delivers(&gesture, Reach::Foreground);
    }
    Scene::new([]).built_with(&Chromium).delivers(&scroll, Reach::Background);
}

#[test]
fn a_popover_is_neither_clicked_away_nor_closed_between_two_calls() {
    let scene = Scene::new([]);
    scene.show_in_front(surface(31, APP, area(110, 60, 50, 50)));
    scene.app().engage(WINDOW, &Progress::default()).unwrap();
    thread::sleep(Duration::from_secs(2));
    assert_eq!(records(&scene), [(0x0d, 1)]);

    scene.system.state().surfaces.retain(|surface| surface.id != 31);
    scene.comes_to(|state| state.records.len() == 2);
    assert_eq!(records(&scene), [(0x0d, 1), (0x0d, 2)]);
}

#[test]
fn no_press_lands_beside_a_sheet() {
    let place = area(150, 70, 200, 100);
    let scene = Scene::new([ax("AXSheet").on_surface(8).at(place)]);
    scene.show_in_front(surface(8, APP, place));
    scene.app().engage(WindowId(8), &Progress::default()).unwrap();
    assert!(records(&scene).iter().all(|(kind, _)| *kind == 0x0d) && !records(&scene).is_empty());
}

#[test]
fn a_real_click_goes_neither_to_the_dock_nor_to_the_edge_of_the_screen() {
    let scene = Scene::new([]);
    scene.show_in_front(Surface { layer: 20, ..surface(2, Pid(700), area(0, 70, 800, 60)) });
    scene.declines(&left_click(), Reach::Foreground, "covers");

    let scene = Scene::new([]);
    scene.system.state().surfaces[1].area.y = 890.0;
    scene.declines(&left_click(), Reach::Foreground, "off the screen");
}

#[test]
fn no_shortcut_logs_the_person_out_or_locks_the_screen() {
    let press = |name: &str| Gesture::Key { chord: name.parse().unwrap(), hold: Duration::ZERO };
    let scene = Scene::new([]);
    for name in ["cmd+shift+q", "cmd+alt+shift+Q", "ctrl+cmd+q"] {
        for reach in [Reach::Background, Reach::Foreground] {
            assert_eq!(scene.send(&press(name), reach).unwrap_err().kind, ErrorKind::Denied);
        }
    }
    assert_eq!(scene.system.events(), []);
    scene.delivers(&press("cmd+q"), Reach::Background);
}

#[test]
fn a_drag_has_one_new_event_number_and_tells_how_far_each_step_moves() {
    let scene = Scene::new([]);
    scene.delivers(&drag(), Reach::Foreground);
    let posted = scene.system.state().posted.clone();
    let fields: Vec<_> = posted.iter().map(|(event, to)| to.mouse_fields(event)).collect();
    let step = |dx| vec![(0, 41), (4, dx), (5, 0)];
    assert_eq!(fields, [vec![], vec![(0, 41)], step(8), step(9), step(8), vec![(0, 41)]]);
}
