//! Which key gives which symbol.
//!
//! An app reads either the person's keymap or that of its seat, so the two are kept the same. A
//! symbol that the layout lacks is put on an unused key of both for as long as it is needed.

use std::borrow::Cow;
use std::collections::HashMap;

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xkb::{
    self, KTSetMapEntry, KeySymMap, KeyType, MapPart, SetKeyType, SetMapAux, SetMapFlags,
};
use x11rb::protocol::xproto::{
    ConnectionExt as _, GetKeyboardMappingReply, Keycode, MAPPING_NOTIFY_EVENT, Mapping,
    MappingNotifyEvent, ModMask,
};
use xkeysym::Keysym;

use super::seat::Seat;
use crate::windows::x11::server::{PERSON_KEYBOARD, XConnection, XResult, Xid};

/// A key, and the modifiers under which it gives the symbol.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub code: Keycode,
    pub state: u16,
}

/// The first two levels of the first group. Deeper ones differ too much between layouts.
#[derive(Default)]
pub struct Layout {
    strokes: HashMap<Keysym, Stroke>,
    masks: HashMap<Keycode, u16>,
    pub spare: Vec<Keycode>,
}

impl Layout {
    /// `borrowed` are unused keys that bear a symbol of ours for now.
    pub fn read(person: &XConnection, borrowed: &[Keycode]) -> XResult<Layout> {
        let (mapping, mut layout) = (mapping(person)?, Layout::default());
        let modifiers = person.get_modifier_mapping()?.reply()?.keycodes;
        for (bit, codes) in modifiers.chunks((modifiers.len() / 8).max(1)).enumerate() {
            layout.masks.extend(codes.iter().map(|&code| (code, 1 << bit)));
        }

        let rows = mapping.keysyms.chunks(mapping.keysyms_per_keycode.max(1).into());
        let (spare, keys): (Vec<_>, Vec<_>) = (person.setup().min_keycode..=u8::MAX)
            .zip(rows)
            .partition(|(code, row)| borrowed.contains(code) || row.iter().all(|&raw| raw == 0));
        // Key 8 is the kernel's "no key", which some toolkits drop.
        let usable = |code: &Keycode| *code > 8 && !layout.masks.contains_key(code);
        layout.spare = spare.into_iter().map(|(code, _)| code).filter(usable).collect();

        for level in 0..2 {
            for &(code, row) in &keys {
                let keysym = Keysym::new(row.get(level).copied().unwrap_or_default());
                let state = match level {
                    // Media keyboards' extra keys repeat some characters, and apps don't know them.
                    _ if code > 135 && is_text(keysym) => continue,
                    0 => 0,
                    _ if keysym.is_keypad_key() => {
                        layout.find(Keysym::Num_Lock).map_or(0, |lock| layout.mask_of(lock.code))
                    }
                    _ if is_text(keysym) => ModMask::SHIFT.into(),
                    _ => continue,
                };
                layout.strokes.entry(keysym).or_insert(Stroke { code, state });
            }
        }
        Ok(layout)
    }

    pub fn find(&self, keysym: Keysym) -> Option<Stroke> {
        self.strokes.get(&keysym).copied()
    }

    /// The modifier that the key sets, or 0.
    pub fn mask_of(&self, code: Keycode) -> u16 {
        self.masks.get(&code).copied().unwrap_or_default()
    }
}

fn is_text(keysym: Keysym) -> bool {
    !keysym.is_keypad_key() && keysym.key_char().is_some_and(|character| !character.is_control())
}

fn mapping(conn: &XConnection) -> XResult<GetKeyboardMappingReply> {
    let (first, last) = (conn.setup().min_keycode, conn.setup().max_keycode);
    Ok(conn.get_keyboard_mapping(first, last - first + 1)?.reply()?)
}

/// Puts a plain and a shifted symbol on each key of the keyboard.
pub fn bind_keys(
    conn: &XConnection,
    keyboard: u16,
    keys: impl IntoIterator<Item = (Keycode, [u32; 2])>,
) -> XResult {
    const TWO_LEVEL: u8 = 1;
    let row = |syms: [u32; 2]| KeySymMap {
        kt_index: [TWO_LEVEL, 0, 0, 0],
        group_info: 1,
        width: 2,
        syms: syms.into(),
    };
    set_rows(conn, keyboard, keys.into_iter().map(|(code, syms)| (code, row(syms))).collect())
}

pub fn clear_keys(conn: &XConnection, keyboard: u16, codes: &[Keycode]) -> XResult {
    set_rows(conn, keyboard, codes.iter().map(|&code| (code, KeySymMap::default())).collect())
}

/// In one request, since every app reads the whole keymap again after each.
fn set_rows(conn: &XConnection, keyboard: u16, rows: Vec<(Keycode, KeySymMap)>) -> XResult {
    if rows.is_empty() {
        return Ok(());
    }
    let write = |parts: MapPart| {
        let mut map = read_map(conn, keyboard, parts)?;
        for (code, row) in &rows {
            let place = usize::from(code - map.first_key_sym);
            if let Some(old) = map.map.syms_rtrn.as_mut().and_then(|all| all.get_mut(place)) {
                old.clone_from(row);
            }
        }
        write_map(conn, keyboard, map, SetMapFlags::default())
    };
    // Xwayland 22 refuses symbols that come without the types that they refer to.
    write(MapPart::KEY_SYMS).or_else(|_| write(MapPart::KEY_SYMS | MapPart::KEY_TYPES))
}

/// Chromium listens for no change to a seat's keymap, and would go on with the old keys.
pub fn announce_keymap(conn: &XConnection, window: Xid) -> XResult {
    let (first_keycode, last) = (conn.setup().min_keycode, conn.setup().max_keycode);
    let (response_type, request) = (MAPPING_NOTIFY_EVENT, Mapping::KEYBOARD);
    let count = last - first_keycode + 1;
    conn.send_to_owner(
        window,
        MappingNotifyEvent { response_type, sequence: 0, request, first_keycode, count },
    )
}

/// Gives the seat's keyboard the person's keymap, if that has changed, and tells the window's app.
pub fn copy_keymap(person: &XConnection, seat: &mut Seat, window: Xid) -> XResult {
    let current = mapping(person)?.keysyms;
    if seat.is_persons() || current == seat.keymap {
        return Ok(());
    }
    if current != mapping(&seat.conn)?.keysyms {
        let parts =
            MapPart::KEY_TYPES | MapPart::KEY_SYMS | MapPart::MODIFIER_MAP | MapPart::VIRTUAL_MODS;
        let flags = SetMapFlags::RESIZE_TYPES | SetMapFlags::RECOMPUTE_ACTIONS;
        write_map(&seat.conn, seat.keyboard, read_map(&seat.conn, PERSON_KEYBOARD, parts)?, flags)?;
        announce_keymap(&seat.conn, window)?;
    }
    seat.keymap = current;
    Ok(())
}

fn read_map(conn: &XConnection, device_spec: u16, full: MapPart) -> XResult<xkb::GetMapReply> {
    let request = xkb::GetMapRequest { device_spec, full, ..xkb::GetMapRequest::default() };
    Ok(conn.send_trait_request_with_reply(request)?.reply()?)
}

fn write_map(
    conn: &XConnection,
    device_spec: u16,
    from: xkb::GetMapReply,
    flags: SetMapFlags,
) -> XResult {
    let total_syms = from.map.syms_rtrn.iter().flatten().map(|row| row.syms.len() as u16).sum();
    let values = SetMapAux {
        types: from.map.types_rtrn.map(|types| types.iter().map(settable).collect()),
        syms: from.map.syms_rtrn,
        vmods: from.map.vmods_rtrn.map(|all| all.iter().map(|&m| u16::from(m) as u8).collect()),

        modmap: from.map.modmap_rtrn,
        ..SetMapAux::default()
    };
    let request = xkb::SetMapRequest {
        device_spec,
        flags,
        min_key_code: from.min_key_code,
        max_key_code: from.max_key_code,
        first_type: from.first_type,
        n_types: from.n_types,
        first_key_sym: from.first_key_sym,
        n_key_syms: from.n_key_syms,
        total_syms,
        first_key_action: 0,
        n_key_actions: 0,
        total_actions: 0,
        first_key_behavior: 0,
        n_key_behaviors: 0,
        total_key_behaviors: 0,
        first_key_explicit: 0,
        n_key_explicit: 0,
        total_key_explicit: 0,
        first_mod_map_key: from.first_mod_map_key,
        n_mod_map_keys: from.n_mod_map_keys,
        total_mod_map_keys: from.total_mod_map_keys,
        first_v_mod_map_key: 0,
        n_v_mod_map_keys: 0,
        total_v_mod_map_keys: 0,
        virtual_mods: from.virtual_mods,
        values: Cow::Owned(values),
    };
    Ok(conn.send_trait_request_without_reply(request)?.check()?)
}

fn settable(kind: &KeyType) -> SetKeyType {
    let entries = kind.map.iter().map(|entry| KTSetMapEntry {
        level: entry.level,
        real_mods: entry.mods_mods,
        virtual_mods: entry.mods_vmods,
    });
    // On the wire these have a mask where an entry has its level.
    let preserved = kind.preserve.iter().map(|kept| KTSetMapEntry {
        level: u16::from(kept.mask) as u8,
        real_mods: kept.real_mods,
        virtual_mods: kept.vmods,
    });
    SetKeyType {
        mask: kind.mods_mask,
        real_mods: kind.mods_mods,
        virtual_mods: kind.mods_vmods,
        num_levels: kind.num_levels,
        preserve: kind.has_preserve,
        entries: entries.collect(),
        preserve_entries: preserved.collect(),
    }
}
