//! A virtual keyboard and pointer on the person's seat.

use std::io::Write;
use std::os::fd::AsFd;

use glovebox_protocol::Result;
use wayland_client::delegate_noop;
use wayland_client::protocol::wl_pointer::{self, AxisSource, ButtonState};
use wayland_client::protocol::wl_seat::WlSeat;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_manager_v1::ZwpVirtualKeyboardManagerV1;
use wayland_protocols_misc::zwp_virtual_keyboard_v1::client::zwp_virtual_keyboard_v1::ZwpVirtualKeyboardV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1;
use wayland_protocols_wlr::virtual_pointer::v1::client::zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1;

use crate::windows::wayland::compositor::{
    Axis, Client, Devices, KeyboardState, Layout, ignore_new_globals, persons_keymap, unreachable,
};
use crate::windows::{ScreenPoint, ScreenRect, keysyms};

const XKB_TEXT: u32 = 1;
/// What a real wheel gives.
const NOTCH: f64 = 15.0;
/// The keys F13 to F24, which take the characters that the layout lacks.
const FIRST_SPARE_KEY: u32 = 183;
const SPARE_KEYS: usize = 12;
/// A virtual keyboard states its modifiers itself: their keys in our keymap, and their bits.
const HELD: [(u32, u32); 5] = [(42, 1), (29, 1 << 2), (56, 1 << 3), (125, 1 << 6), (84, 1 << 7)];
const LOCKS: [(u32, u32); 2] = [(58, 1 << 1), (69, 1 << 4)];

pub struct VirtualDevices {
    client: Client<NoEvents>,
    pointer: ZwlrVirtualPointerV1,
    /// Made when it is needed, since every app reads a new keyboard's keymap.
    keyboard: Option<ZwpVirtualKeyboardV1>,
    persons_keymap: Option<String>,
    screens: ScreenRect,
    held: u32,
    locked: u32,
}

#[derive(Default)]
struct NoEvents;

ignore_new_globals!(NoEvents);
delegate_noop!(NoEvents: ignore WlSeat);
delegate_noop!(NoEvents: ZwpVirtualKeyboardManagerV1);
delegate_noop!(NoEvents: ZwpVirtualKeyboardV1);
delegate_noop!(NoEvents: ZwlrVirtualPointerManagerV1);
delegate_noop!(NoEvents: ZwlrVirtualPointerV1);

impl VirtualDevices {
    /// `screens` is the rectangle around all of them.
    pub fn connect(screens: ScreenRect) -> Result<VirtualDevices> {
        let client = Client::<NoEvents>::connect()?;
        let manager: ZwlrVirtualPointerManagerV1 =
            client.bind(1..=1).ok_or_else(|| unreachable("it offers no virtual pointer"))?;
        let pointer = manager.create_virtual_pointer(None, &client.handle(), ());
        let (keyboard, persons_keymap) = (None, None);
        Ok(VirtualDevices {
            client,
            pointer,
            keyboard,
            persons_keymap,
            screens,
            held: 0,
            locked: 0,
        })
    }

    fn set_keymap(&mut self, keymap: &str) -> Result<()> {
        if self.keyboard.is_none() {
            self.persons_keymap = persons_keymap()?;
            let manager = self.client.bind::<ZwpVirtualKeyboardManagerV1>(1..=1);
            let offered = manager.zip(self.client.bind::<WlSeat>(1..=1));
            let (manager, seat) =
                offered.ok_or_else(|| unreachable("it offers no virtual keyboard"))?;
            self.keyboard = Some(manager.create_virtual_keyboard(&seat, &self.client.handle(), ()));
        }
        let mut file = tempfile::tempfile().map_err(unreachable)?;
        file.write_all(format!("{keymap}\0").as_bytes()).map_err(unreachable)?;
        if let Some(keyboard) = &self.keyboard {
            keyboard.keymap(XKB_TEXT, file.as_fd(), keymap.len() as u32 + 1);
        }
        self.client.round_trip()
    }

    fn end_frame(&self) -> Result<()> {
        self.pointer.frame();
        self.client.flush()
    }
}

/// A US layout, whatever the person's is, with `extra` on the spare keys.
fn keymap_with(extra: &[char]) -> String {
    let key = |(number, &character): (u32, &char)| {
        format!("replace key <FK{number}> {{ [ {:#x} ] }};", keysyms::of_char(character).raw())
    };
    let keys: String = (13..).zip(extra).map(key).collect();
    format!(
        r#"xkb_keymap {{ xkb_keycodes {{ include "evdev" }}; xkb_types {{ include "complete" }};
        xkb_compat {{ include "complete" }}; xkb_symbols {{ include "pc+us" {keys} }}; }};"#
    )
}

/// In the compositor's own clock, by which apps tell a double click.
fn now() -> u32 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time) };
    (time.tv_sec * 1000 + time.tv_nsec / 1_000_000) as u32
}

impl Devices for VirtualDevices {
    fn layout(&mut self) -> Result<Layout> {
        let keymap = keymap_with(&[]);
        self.set_keymap(&keymap)?;
        Layout::read(&keymap, KeyboardState::default())
    }

    fn key(&mut self, code: u32, down: bool) -> Result<()> {
        let keyboard = self.keyboard.as_ref().ok_or_else(|| unreachable("it has no keyboard"))?;
        keyboard.key(now(), code, down.into());
        let bit =
            |keys: &[(u32, u32)]| keys.iter().find(|key| key.0 == code).map_or(0, |key| key.1);
        self.held = if down { self.held | bit(&HELD) } else { self.held & !bit(&HELD) };
        self.locked ^= if down { bit(&LOCKS) } else { 0 };
        keyboard.modifiers(self.held, 0, self.locked, 0);
        self.client.flush()
    }

    fn can_enter_text(&mut self) -> Result<bool> {
        Ok(true)
    }

    fn enter_text(&mut self, text: &str) -> Result<()> {
        for characters in text.chars().collect::<Vec<_>>().chunks(SPARE_KEYS) {
            self.set_keymap(&keymap_with(characters))?;
            for code in (FIRST_SPARE_KEY..).take(characters.len()) {
                self.key(code, true)?;
                self.key(code, false)?;
            }
        }
        Ok(())
    }

    fn move_to(&mut self, point: ScreenPoint) -> Result<()> {
        let ScreenRect { x, y, width, height } = self.screens;
        let (x, y) = ((point.x - x) as u32, (point.y - y) as u32);
        self.pointer.motion_absolute(now(), x, y, width as u32, height as u32);
        self.end_frame()
    }

    fn button(&mut self, code: u32, down: bool) -> Result<()> {
        let state = if down { ButtonState::Pressed } else { ButtonState::Released };
        self.pointer.button(now(), code, state);
        self.end_frame()
    }

    fn wheel(&mut self, axis: Axis, direction: i32) -> Result<()> {
        let axis = match axis {
            Axis::Vertical => wl_pointer::Axis::VerticalScroll,
            Axis::Horizontal => wl_pointer::Axis::HorizontalScroll,
        };
        self.pointer.axis_discrete(now(), axis, NOTCH * f64::from(direction), direction);
        self.pointer.axis_source(AxisSource::Wheel);
        self.end_frame()
    }

    fn sync(&mut self) -> Result<()> {
        self.client.round_trip()
    }
}

impl Drop for VirtualDevices {
    /// Apps, and XWayland with them, would keep our keymap until the person's next key.
    fn drop(&mut self) {
        if let Some(keymap) = self.persons_keymap.take() {
            self.set_keymap(&keymap).ok();
        }
    }
}
