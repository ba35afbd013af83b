//! The events that make up each gesture.

use std::time::Duration;

use glovebox_backend::{Gesture, Reach};
use glovebox_protocol::{Button, Chord, Key};

use crate::system::System;
use crate::system::event::{Event, Motion, NOWHERE};
use crate::system::geometry::{ScreenPoint, Viewport};
use crate::system::keys::{Keystroke, Layout, MODIFIERS, OPTION, SHIFT, flags_of};
use crate::toolkits::Toolkit;

const KEY_GAP: Duration = Duration::from_millis(8);
const MOVE_GAP: Duration = Duration::from_millis(15);
const PRESS: Duration = Duration::from_millis(28);
const BETWEEN_CLICKS: Duration = Duration::from_millis(80);
/// For the app to take the next click as a gesture of its own.
const AFTER_PRIMING_CLICK: Duration = Duration::from_millis(100);
/// For the app to see the press before a drag's first move, and its last move before the release.
const DRAG_REST: Duration = Duration::from_millis(50);
/// In points. A longer leg of a drag is split, into `MAX_DRAG_STEPS` at most.
const DRAG_STEP: f64 = 12.0;
const MAX_DRAG_STEPS: f64 = 20.0;
/// Apps take a larger turn of the wheel in one event for a flick.
const LINES_PER_EVENT: i32 = 10;
/// A scroll too far for this many events gets larger turns, since a plan is made whole in memory.
const MAX_WHEEL_EVENTS: i32 = 1_000;

/// An event, and the pause after it.
pub type Step = (Event, Duration);

/// The error is a clause that says why the gesture can't be made.
type Plan = Result<Vec<Step>, String>;

pub struct Planner<'a> {
    pub toolkit: &'static dyn Toolkit,
    pub viewport: Viewport,
    pub reach: Reach,
    pub system: &'a dyn System,
}

impl Planner<'_> {
    pub fn plan(&self, gesture: &Gesture) -> Plan {
        let on_screen = |point| self.viewport.to_screen(point);
        Ok(match gesture {
            Gesture::Click { at, button, count, modifiers, hold, .. } => {
                let flags = flags_of(modifiers);
                let clicks = clicks(on_screen(*at), *button, *count, flags, *hold);
                [self.approach(on_screen(*at)), holding(flags, clicks)].concat()
            }
            Gesture::Hover { at } => vec![move_to(on_screen(*at))],
            Gesture::Scroll { at, dx, dy } => self.scroll(on_screen(*at), *dx, *dy),
            Gesture::Drag { path, .. } => {
                let path: Vec<ScreenPoint> = path.iter().copied().map(on_screen).collect();
                let start = *path.first().ok_or("the drag has no points")?;
                [self.approach(start), drag(&path)].concat()
            }
            Gesture::Key { chord, hold } => self.chord(chord, *hold)?,
            Gesture::Type { text } | Gesture::Paste { text } => {
                let layout = self.system.layout();
                let text = text.replace("\r\n", "\n");
                let letters = text.chars().map(|letter| self.letter(&layout, letter, KEY_GAP));
                letters.collect::<Result<Vec<_>, _>>()?.concat()
            }
        })
    }

    /// An app hit-tests a press against the last move that it saw.
    fn approach(&self, at: ScreenPoint) -> Vec<Step> {
        let mut steps = vec![move_to(at)];
        if self.toolkit.input().needs_priming_click && self.reach == Reach::Background {
            steps.push((left(Motion::Down, NOWHERE), Duration::from_millis(1)));
            steps.push((left(Motion::Up, NOWHERE), AFTER_PRIMING_CLICK));
        }
        steps
    }

    fn scroll(&self, at: ScreenPoint, dx: i32, dy: i32) -> Vec<Step> {
        let lines = |pixels: i32| {
            let lines = f64::from(pixels) / self.viewport.scale / self.toolkit.input().wheel_line;
            -pixels.signum() * (lines.abs().round() as i32).max(1)
        };
        let (mut left_x, mut left_y) = (lines(dx), lines(dy));
        let turn = LINES_PER_EVENT.max(left_x.abs().max(left_y.abs()) / MAX_WHEEL_EVENTS + 1);
        let mut steps = vec![move_to(at)];
        while (left_x, left_y) != (0, 0) {
            let [x, y] = [left_x, left_y].map(|left| left.clamp(-turn, turn));
            steps.push((Event::Wheel { at, x, y }, MOVE_GAP));
            (left_x, left_y) = (left_x - x, left_y - y);
        }
        steps
    }

    fn chord(&self, chord: &Chord, hold: Duration) -> Plan {
        let (layout, hold) = (self.system.layout(), hold.max(KEY_GAP));
        if let (Key::Char(letter), []) = (chord.key, &chord.modifiers[..]) {
            return self.letter(&layout, letter, hold);
        }
        let mut stroke = layout.stroke(chord.key).ok_or("the keyboard has no such key")?;
        stroke.flags |= flags_of(&chord.modifiers);
        if let Key::Modifier(_) = chord.key {
            let mut steps = holding(stroke.flags, Vec::new());
            let last_down = steps.len() / 2 - 1;
            steps[last_down].1 = hold;
            return Ok(steps);
        }
        Ok(holding(stroke.flags, tap(stroke, None, hold)))
    }

    /// Some apps read the key and others the text, so a character gets both if it has a key.
    fn letter(&self, layout: &Layout, letter: char, hold: Duration) -> Plan {
        let stroke = layout.stroke(Key::Char(letter));
        if self.toolkit.input().needs_key_codes {
            let lacking = || format!("it takes only real keys, and none types {letter:?}");
            let stroke = stroke.ok_or_else(lacking)?;
            return Ok(holding(stroke.flags, tap(stroke, None, hold)));
        }
        // With Option it could be taken for a shortcut.
        let keeps_shift = self.toolkit.input().keeps_shift && self.reach == Reach::Background;
        let avoided = if keeps_shift { OPTION | SHIFT } else { OPTION };
        let stroke = stroke.filter(|stroke| stroke.flags & avoided == 0).unwrap_or_default();
        let text = Some(letter).filter(|letter| !matches!(letter, '\n' | '\r' | '\t'));
        let steps = tap(stroke, text, hold);
        // The system's own stream would keep a flag that no key has released.
        Ok(if self.reach == Reach::Foreground {
            holding(stroke.flags & SHIFT, steps)
        } else {
            steps
        })
    }
}

fn move_to(at: ScreenPoint) -> Step {
    (Event::Mouse { motion: Motion::Move, button: Button::Left, at, clicks: 0, flags: 0 }, MOVE_GAP)
}

fn left(motion: Motion, at: ScreenPoint) -> Event {
    Event::Mouse { motion, button: Button::Left, at, clicks: 1, flags: 0 }
}

fn clicks(at: ScreenPoint, button: Button, count: u8, flags: u64, hold: Duration) -> Vec<Step> {
    let click = |clicks| {
        let event = |motion| Event::Mouse { motion, button, at, clicks, flags };
        let rest = if clicks < count { BETWEEN_CLICKS } else { Duration::ZERO };
        [(event(Motion::Down), hold.max(PRESS)), (event(Motion::Up), rest)]
    };
    (1..=count).flat_map(click).collect()
}

fn drag(path: &[ScreenPoint]) -> Vec<Step> {
    let mut steps = vec![(left(Motion::Down, path[0]), DRAG_REST)];
    for leg in path.windows(2) {
        let (dx, dy) = (leg[1].x - leg[0].x, leg[1].y - leg[0].y);
        let count = (dx.hypot(dy) / DRAG_STEP).ceil().clamp(1.0, MAX_DRAG_STEPS);
        for part in (1..=count as u32).map(|step| f64::from(step) / count) {
            let at = ScreenPoint { x: leg[0].x + dx * part, y: leg[0].y + dy * part };
            steps.push((left(Motion::Drag, at), MOVE_GAP));
        }
    }
    let last = steps.len() - 1;
    steps[last].1 = DRAG_REST;
    steps.push((left(Motion::Up, path[path.len() - 1]), Duration::ZERO));
    steps
}

fn tap(Keystroke { code, flags }: Keystroke, text: Option<char>, hold: Duration) -> Vec<Step> {
    let event = |down| Event::Key { code, down, flags, text };
    vec![(event(true), hold), (event(false), KEY_GAP)]
}

/// Puts real presses of the modifier keys around the steps, since Finder doesn't go by flags.
fn holding(wanted: u64, steps: Vec<Step>) -> Vec<Step> {
    let key = |code, down, flags| (Event::Key { code, down, flags, text: None }, KEY_GAP);
    let (mut presses, mut releases, mut flags) = (Vec::new(), Vec::new(), 0);
    for (_, code, flag) in MODIFIERS.into_iter().filter(|(.., flag)| wanted & flag != 0) {
        releases.insert(0, key(code, false, flags));
        flags |= flag;
        presses.push(key(code, true, flags));
    }
    [presses, steps, releases].concat()
}
