//! The events of each gesture, and key codes.

use std::collections::HashSet;
use std::time::Duration;

use glovebox_backend::{Gesture, Reach};
use glovebox_protocol::{Button, Chord, Key, Modifier};
use glovebox_tree::Point;

use super::*;
use crate::input::plan::Planner;
use crate::system::System;
use crate::system::event::Event;
use crate::system::geometry::Viewport;
use crate::system::keys::{COMMAND, CONTROL, FUNCTION, KEYPAD, Keystroke, OPTION, SHIFT};

pub fn click(button: Button, count: u8, modifiers: &[Modifier]) -> Gesture {
    let (at, modifiers) = (Point { x: 40, y: 60 }, modifiers.to_vec());
    Gesture::Click {
        at,
        button,
        count,
        modifiers,
        hold: Duration::ZERO,
        may_repeat: false,
        under_popups: false,
    }
}

pub fn key(modifiers: &[Modifier], key: Key) -> Gesture {
    Gesture::Key { chord: Chord { modifiers: modifiers.to_vec(), key }, hold: Duration::ZERO }
}

pub fn typing(text: &str) -> Gesture {
    Gesture::Type { text: text.into() }
}

pub fn written(event: &Event) -> String {
    let marks = |flags: u64| -> String {
        let known = [(CONTROL, '⌃'), (OPTION, '⌥'), (SHIFT, '⇧'), (COMMAND, '⌘')];
        known.iter().filter(|(flag, _)| flags & flag != 0).map(|(_, mark)| mark).collect()
    };
    match *event {
        Event::Key { code, down, flags, text } => {
            let text = text.map(|text| format!("={text}")).unwrap_or_default();
            format!("{}{code:02x}{}{text}", if down { '+' } else { '-' }, marks(flags))
        }
        Event::Mouse { motion, clicks, at, flags, .. } => {
            format!("{motion:?}{clicks}{}@{},{}", marks(flags), at.x, at.y)
        }
        Event::Wheel { x, y, .. } => format!("Wheel({x},{y})"),
    }
}

fn plan_for(
    toolkit: &'static dyn Toolkit,
    reach: Reach,
    gesture: &Gesture,
) -> Result<String, String> {
    let system = FakeSystem::new([]);
    let viewport = Viewport { area: area(100, 50, 400, 300), scale: 2.0 };
    let steps = Planner { toolkit, viewport, reach, system: &system }.plan(gesture)?;
    Ok(steps.iter().map(|(event, _)| written(event)).collect::<Vec<_>>().join(" "))
}

fn plan(gesture: &Gesture) -> String {
    plan_for(&AppKit, Reach::Background, gesture).unwrap()
}

#[test]
fn a_click_moves_first_and_counts_its_presses() {
    let expected = "Move0@120,80 Down1@120,80 Up1@120,80 Down2@120,80 Up2@120,80";
    assert_eq!(plan(&click(Button::Left, 2, &[])), expected);
    assert_eq!(plan(&Gesture::Hover { at: Point { x: 1, y: 0 } }), "Move0@100.5,50");
}

#[test]
fn modifiers_are_real_keys_around_a_click() {
    let steps = plan(&click(Button::Left, 1, &[Modifier::Super, Modifier::Shift]));
    assert_eq!(steps, "Move0@120,80 +38⇧ +37⇧⌘ Down1⇧⌘@120,80 Up1⇧⌘@120,80 -37⇧ -38");
}

#[test]
fn chromium_gets_a_click_on_nothing_first_but_only_in_the_background() {
    let steps = |reach| plan_for(&Chromium, reach, &click(Button::Left, 1, &[])).unwrap();
    assert_eq!(
        steps(Reach::Background),
        "Move0@120,80 Down1@-1,-1 Up1@-1,-1 Down1@120,80 Up1@120,80"
    );
    assert_eq!(steps(Reach::Foreground), "Move0@120,80 Down1@120,80 Up1@120,80");
}

#[test]
fn scrolling_down_turns_the_wheel_backwards_in_small_steps() {
    let scroll = |dx, dy| plan(&Gesture::Scroll { at: Point::default(), dx, dy });
    assert_eq!(scroll(0, 500), "Move0@100,50 Wheel(0,-10) Wheel(0,-10) Wheel(0,-5)");
    assert_eq!(scroll(-1, 0), "Move0@100,50 Wheel(1,0)");
}

#[test]
fn a_very_long_scroll_goes_all_the_way_in_a_bounded_number_of_events() {
    let scroll = plan(&Gesture::Scroll { at: Point::default(), dx: 0, dy: -20_000_000 });
    let turns: Vec<i32> = (scroll.split(' ').skip(1))
        .map(|event| event.trim_start_matches("Wheel(0,").trim_end_matches(')').parse().unwrap())
        .collect();
    assert!(turns.len() <= 1_000, "{} events", turns.len());
    assert_eq!(turns.iter().sum::<i32>(), 1_000_000);
}

#[test]
fn a_drag_passes_through_every_point_and_some_between() {
    let path = [(0, 0), (48, 0), (48, 10)].map(|(x, y)| Point { x, y }).to_vec();
    let expected = "Move0@100,50 Down1@100,50 Drag1@112,50 Drag1@124,50 Drag1@124,55 Up1@124,55";
    assert_eq!(plan(&Gesture::Drag { path, onward: None }), expected);
}

#[test]
fn a_chord_adds_the_shift_that_the_layout_needs() {
    assert_eq!(plan(&key(&[Modifier::Super], Key::Char('?'))), "+38⇧ +37⇧⌘ +2c⇧⌘ -2c⇧⌘ -37⇧ -38");
    assert_eq!(plan(&key(&[Modifier::Ctrl], Key::Modifier(Modifier::Alt))), "+3b⌃ +3a⌃⌥ -3a⌃ -3b");
    assert!(
        plan_for(&AppKit, Reach::Background, &key(&[Modifier::Super], Key::Char('ж'))).is_err()
    );
}

#[test]
fn text_goes_with_its_key_if_it_has_one_and_without_if_not() {
    assert_eq!(plan(&typing("*s")), "+1c⇧=* -1c⇧=* +01=s -01=s");
    assert_eq!(plan(&typing("😀ß")), "+00=😀 -00=😀 +00=ß -00=ß");
    assert_eq!(plan(&typing("\r\n\t")), "+24 -24 +30 -30");
    let in_front = plan_for(&AppKit, Reach::Foreground, &typing("S"));
    assert_eq!(in_front.unwrap(), "+38⇧ +01⇧=S -01⇧=S -38");
}

#[test]
fn chromium_gets_text_with_no_flags_in_the_background() {
    let steps = plan_for(&Chromium, Reach::Background, &typing("Ss"));
    assert_eq!(steps.unwrap(), "+00=S -00=S +01=s -01=s");
}

#[test]
fn a_remote_desktop_gets_real_keys_or_nothing() {
    let steps = |text| plan_for(&Remote, Reach::Background, &typing(text));
    assert_eq!(steps("ß").unwrap(), "+3a⌥ +01⌥ -01⌥ -3a");
    assert!(steps("a😀").unwrap_err().contains('😀'));
}

#[test]
fn named_keys_have_carbons_codes() {
    let layout = FakeSystem::new([]).layout();
    let stroke = |name: &str| layout.stroke(name.parse::<Chord>().unwrap().key);
    for (name, code, flags) in [
        ("Return", 0x24, 0),
        ("BackSpace", 0x33, 0),
        ("Delete", 0x75, FUNCTION),
        ("Up", 0x7e, FUNCTION | KEYPAD),
        ("Page_Down", 0x79, FUNCTION),
        ("F1", 0x7a, FUNCTION),
        ("F12", 0x6f, FUNCTION),
        ("KP_8", 0x5b, KEYPAD),
        ("KP_Enter", 0x4c, KEYPAD),
        ("space", 0x31, 0),
    ] {
        assert_eq!(stroke(name), Some(Keystroke { code, flags }), "{name}");
    }
    let codes: HashSet<_> =
        (0..=24).filter_map(|n| Some(layout.stroke(Key::Function(n))?.code)).collect();
    assert_eq!(codes.len(), 20);
}
