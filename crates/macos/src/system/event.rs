//! Quartz events as plain values, and the ways to post them.

use glovebox_backend::Gesture;
use glovebox_protocol::{Button, Pid};

use super::geometry::ScreenPoint;
use super::surface::Surface;

/// A point in no window, for a click that must hit nothing.
pub const NOWHERE: ScreenPoint = ScreenPoint { x: -1.0, y: -1.0 };

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Move,
    Down,
    Drag,
    Up,
}

/// Each carries all its flags, so that modifiers which the person holds don't leak in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    /// `text` overrides what the layout makes of the code.
    Key {
        code: u16,
        down: bool,
        flags: u64,
        text: Option<char>,
    },
    Mouse {
        motion: Motion,
        button: Button,
        at: ScreenPoint,
        clicks: u8,
        flags: u64,
    },
    /// In lines. Positive shows what is to the left, or above.
    Wheel {
        at: ScreenPoint,
        x: i32,
        y: i32,
    },
}

impl Event {
    pub fn point(&self) -> Option<ScreenPoint> {
        match *self {
            Event::Key { .. } => None,
            Event::Mouse { at, .. } | Event::Wheel { at, .. } => Some(at),
        }
    }
}

/// How an event travels. Each takes one way only, or it could arrive twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    /// `CGEventPostToPid`.
    Process(Pid),
    /// `SLEventPostToPid`, for apps that the public function doesn't reach.
    SkyLight(Pid),
    /// The same with an authentication message, without which some apps drop keys.
    Authenticated(Pid),
    /// The system's own input stream, which goes to whatever is in front.
    Hardware,
}

/// Where a gesture's events go, and what ties each to those before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub channel: Channel,
    pub surface: Surface,
    /// The same for all the events of one gesture.
    pub gesture: i64,
    /// The `kCGMouseEventNumber` of the last press. From macOS 26, a drag or a release without it is
    /// ignored.
    pub press_number: i64,
    /// In whole points since the last pointer event. macOS starts no drag from positions alone.
    pub delta: (i64, i64),
}

impl Destination {
    /// For an event of the system's own stream: the values of the `CGEventField`s that a real mouse
    /// fills in.
    pub fn mouse_fields(&self, event: &Event) -> Vec<(u32, i64)> {
        const NUMBER: u32 = 0;
        const DELTA_X: u32 = 4;
        const DELTA_Y: u32 = 5;
        let (number, (dx, dy)) = (self.press_number, self.delta);
        match event {
            Event::Mouse { motion: Motion::Down | Motion::Up, .. } => vec![(NUMBER, number)],
            Event::Mouse { motion: Motion::Drag, .. } => {
                vec![(NUMBER, number), (DELTA_X, dx), (DELTA_Y, dy)]
            }
            _ => Vec::new(),
        }
    }

    /// For a pointer event that goes to a process: its place in the window, and the values of the
    /// `CGEventField`s, some of them private, that lead it there.
    pub fn routing(&self, event: &Event) -> Option<(ScreenPoint, Vec<(u32, i64)>)> {
        const SUBTYPE: u32 = 7;
        const TOUCH: i64 = 3;
        const TARGET_PID: u32 = 40;
        const GESTURE: u32 = 58;
        const WINDOW: [u32; 3] = [51, 91, 92];
        let at = event.point()?;
        let mut fields = vec![(TARGET_PID, self.surface.owner.into()), (GESTURE, self.gesture)];
        fields.extend(WINDOW.map(|field| (field, self.surface.id.into())));
        if let Event::Mouse { .. } = event {
            fields.push((SUBTYPE, TOUCH));
        }
        Some((if at == NOWHERE { at } else { self.surface.area.local(at) }, fields))
    }
}

/// What `SLPSPostEventRecordTo` takes.
pub type EventRecord = [u8; 248];

pub fn is_keyboard(gesture: &Gesture) -> bool {
    matches!(gesture, Gesture::Key { .. } | Gesture::Type { .. } | Gesture::Paste { .. })
}
