//! The locked state of the person's keyboard.

use serde::{Deserialize, Serialize};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::ModMask;

use crate::windows::x11::server::{XConnection, XResult};

/// Caps Lock and its like, and the layout in use. The foreground route sets its modifiers by locking them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Locks {
    modifiers: u16,
    group: u8,
}

impl Locks {
    pub fn read(conn: &XConnection) -> XResult<Locks> {
        let state = conn.xkb_get_state(xkb::ID::USE_CORE_KBD.into())?.reply()?;
        Ok(Locks { modifiers: state.locked_mods.into(), group: state.locked_group.into() })
    }

    pub fn restore(self, conn: &XConnection) -> XResult {
        let (device, all) = (xkb::ID::USE_CORE_KBD.into(), ModMask::from(0xff_u16));
        let (locks, group) = (self.modifiers.into(), self.group.into());
        conn.xkb_latch_lock_state(device, all, locks, true, group, ModMask::default(), false, 0)?;
        Ok(())
    }
}
