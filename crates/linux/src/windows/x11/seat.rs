//! A pointer and a keyboard, and a connection whose faked input comes from them.
//!
//! Our own seats send no core events, so the window manager's click-to-focus and shortcuts don't
//! see them.

use std::process;
use std::sync::atomic::{AtomicU32, Ordering};

use glovebox_protocol::ErrorKind;
use x11rb::connection::Connection;
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xinput::{
    ChangeMode, ConnectionExt as _, Device, DeviceType, GrabMode22, GrabOwner, HierarchyChange,
    HierarchyChangeData, HierarchyChangeDataAddMaster, HierarchyChangeDataRemoveMaster,
    XIDeviceInfo,
};
use x11rb::protocol::xproto::{
    self, ConnectionExt as _, CreateGCAux, CreateWindowAux, GrabMode, GrabStatus, InputFocus,
    Rectangle, WindowClass,
};
use x11rb::protocol::xtest::ConnectionExt as _;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{CURRENT_TIME, NONE};

use super::janitor::Ledger;
use super::link::{Fault, Link, Outcome, Xid};
use crate::windows::{ScreenPoint, ScreenRect};

/// The server gives these ids to the first seat.
pub const PERSON_POINTER: u16 = 2;
pub const PERSON_KEYBOARD: u16 = 3;
pub const NAME_PREFIX: &str = "glovebox-";

pub struct Seat {
    pub link: Link,
    pub pointer: u16,
    pub keyboard: u16,
    /// The person's keymap when it was last copied to this keyboard.
    pub keymap: Vec<u32>,
    /// A pixel where the pointer shows no cursor and hovers over nothing.
    berth: Option<Xid>,
}

impl Seat {
    pub fn of_person() -> Outcome<Seat> {
        Seat::with(Link::open()?, PERSON_POINTER, PERSON_KEYBOARD)
    }

    pub fn add(ledger: &Ledger) -> Outcome<Seat> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        let name = format!("{NAME_PREFIX}{}-{number}", process::id());
        ledger.write(|left| left.seats.push(name.clone()))?;

        let link = Link::open()?;
        let len = 2 + name.len().div_ceil(4) as u16;
        let (send_core, enable) = (false, true);
        let master = HierarchyChangeDataAddMaster { send_core, enable, name: name.clone().into() };
        let data = HierarchyChangeData::AddMaster(master);
        link.xinput_xi_change_hierarchy(&[HierarchyChange { len, data }])?.check()?;
        // XInput 1 events, which show what an app listens to, have 7 bits for the device.
        let Some(pointer) = master_named(&link, &name)?.filter(|it| it.attachment < 128) else {
            remove_seat(&link, &name)?;
            let cause = "The X server has no room for another input device.";
            return Err(Fault::new(ErrorKind::Limit, cause, "Quit some apps."));
        };

        let mut seat = Seat::with(link, pointer.deviceid, pointer.attachment)?;
        seat.berth = Some(new_berth(&seat.link)?);
        seat.unfocus()?;
        seat.park()?;
        Ok(seat)
    }

    fn with(link: Link, pointer: u16, keyboard: u16) -> Outcome<Seat> {
        link.xinput_xi_set_client_pointer(NONE, pointer)?.check()?;
        Ok(Seat { link, pointer, keyboard, keymap: Vec::new(), berth: None })
    }

    pub fn is_persons(&self) -> bool {
        self.pointer == PERSON_POINTER
    }

    /// A press or a release of a key or a button.
    pub fn fake(&self, kind: u8, detail: u8) -> Outcome {
        fake(&self.link, kind, detail)
    }

    pub fn move_to(&self, ScreenPoint { x, y }: ScreenPoint) -> Outcome {
        let (kind, root) = (xproto::MOTION_NOTIFY_EVENT, self.link.root);
        without_sprite(&self.link, || {
            self.link.xtest_fake_input(kind, 0, CURRENT_TIME, root, x as i16, y as i16, 0)?;
            Ok(())
        })
    }

    pub fn park(&self) -> Outcome {
        let Some(berth) = self.berth else { return Ok(()) };
        let ScreenRect { x, y, .. } = self.link.rect_of(berth)?;
        let on_top = xproto::ConfigureWindowAux::new().stack_mode(xproto::StackMode::ABOVE);
        self.link.configure_window(berth, &on_top)?;
        self.move_to(ScreenPoint { x, y })
    }

    /// Moves the focus unseen by the window manager, so the person's window stays the active one.
    pub fn focus_quietly(&self, window: Xid) -> Outcome {
        let (link, keyboard) = (&self.link, self.keyboard);
        // When the window closes, the focus falls back to its frame.
        if let [_, parent, ..] = link.lineage(window)?[..] {
            link.set_trap(keyboard, parent, GrabMode22::ASYNC)?;
        }
        link.set_trap(keyboard, window, GrabMode22::ASYNC)?;
        link.set_input_focus(InputFocus::PARENT, window, CURRENT_TIME)?;
        link.clear_trap(keyboard, window)?;
        link.let_keys_flow(keyboard)
    }

    /// Unlike no focus at all, this gives the window manager no event to act on.
    pub fn focus_berth(&self) -> Outcome {
        self.berth.map_or(Ok(()), |berth| self.focus_quietly(berth))
    }

    pub fn unfocus(&self) -> Outcome {
        self.focus_berth()?;
        self.link.set_input_focus(InputFocus::NONE, NONE, CURRENT_TIME)?;
        Ok(())
    }

    /// Whether some app has grabbed the device. A grab on an unmapped window never succeeds, and
    /// the server says why.
    pub fn is_grabbed(&self, device: u16) -> Outcome<bool> {
        let (link, mode, owner) = (&self.link, GrabMode::ASYNC, GrabOwner::NO_OWNER);
        let grab = link.xinput_xi_grab_device(
            link.own,
            CURRENT_TIME,
            NONE,
            device,
            mode,
            mode,
            owner,
            &[],
        )?;
        Ok(grab.reply()?.status == GrabStatus::ALREADY_GRABBED)
    }
}

fn fake(link: &Link, kind: u8, detail: u8) -> Outcome {
    let send = || Ok(link.xtest_fake_input(kind, detail, CURRENT_TIME, NONE, 0, 0, 0).map(drop)?);
    match kind {
        xproto::KEY_PRESS_EVENT | xproto::KEY_RELEASE_EVENT => send(),
        _ => without_sprite(link, send),
    }
}

/// Every faked pointer event goes through here, or the X server may crash.
///
/// Such an event makes the server draw the cursor under the pointer. For a seat without core events
/// it never learns that this cursor was replaced, and goes on drawing it after its app has freed
/// it. With cursors hidden for that instant, it has none to draw.
fn without_sprite(link: &Link, send: impl FnOnce() -> Outcome) -> Outcome {
    link.xfixes_hide_cursor(link.root)?;
    let sent = send();
    link.xfixes_show_cursor(link.root)?;
    sent
}

fn new_berth(link: &Link) -> Outcome<Xid> {
    let (mask, pen, cursor) = (link.generate_id()?, link.generate_id()?, link.generate_id()?);
    link.create_pixmap(1, mask, link.root, 1, 1)?;
    link.create_gc(pen, mask, &CreateGCAux::new().foreground(0))?;
    link.poly_fill_rectangle(mask, pen, &[Rectangle { x: 0, y: 0, width: 1, height: 1 }])?;
    link.create_cursor(cursor, mask, mask, 0, 0, 0, 0, 0, 0, 0, 0)?;
    // On the edge, and away from the corners and the middle, which desktops give a meaning.
    let y = i32::from(link.screen().height_in_pixels) * 5 / 7;
    let options = CreateWindowAux::new().override_redirect(1).cursor(cursor);
    let pixel = ScreenRect { x: 0, y, width: 1, height: 1 };
    let berth = link.new_window(pixel, WindowClass::INPUT_ONLY, &options)?;
    link.map_window(berth)?;
    Ok(berth)
}

fn master_named(link: &Link, name: &str) -> Outcome<Option<XIDeviceInfo>> {
    let name = format!("{name} pointer");
    let masters = link.xinput_xi_query_device(Device::ALL_MASTER)?.reply()?.infos;
    Ok(masters
        .into_iter()
        .find(|it| it.type_ == DeviceType::MASTER_POINTER && it.name == name.as_bytes()))
}

/// Releases each faked key and button of the connection's seat. The server drops the release of
/// what isn't down.
pub fn let_go(link: &Link) -> Outcome {
    let down = link.query_keymap()?.reply()?.keys;
    for code in (8..=u8::MAX).filter(|code| down[usize::from(code / 8)] & (1 << (code % 8)) != 0) {
        fake(link, xproto::KEY_RELEASE_EVENT, code)?;
    }
    (1..=3).try_for_each(|button| fake(link, xproto::BUTTON_RELEASE_EVENT, button))
}

/// Releases what the seat holds and takes its focus away, so that it causes no further event.
pub fn silence_seat(link: &Link, name: &str) -> Outcome {
    let Some(XIDeviceInfo { deviceid, .. }) = master_named(link, name)? else { return Ok(()) };
    link.xinput_xi_set_client_pointer(NONE, deviceid)?;
    let_go(link)?;
    link.set_input_focus(InputFocus::NONE, NONE, CURRENT_TIME)?;
    link.xinput_xi_set_client_pointer(NONE, PERSON_POINTER)?;
    Ok(())
}

/// Apps that were given the seat fall back to the person's.
pub fn remove_seat(link: &Link, name: &str) -> Outcome {
    let Some(XIDeviceInfo { deviceid, .. }) = master_named(link, name)? else { return Ok(()) };
    let data = HierarchyChangeData::RemoveMaster(HierarchyChangeDataRemoveMaster {
        deviceid,
        return_mode: ChangeMode::FLOAT,
        return_pointer: 0,
        return_keyboard: 0,
    });
    link.xinput_xi_change_hierarchy(&[HierarchyChange { len: 3, data }])?;
    link.flush()?;
    Ok(link.sync()?)
}
