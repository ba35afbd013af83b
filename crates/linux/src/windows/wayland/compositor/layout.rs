//! Which key gives which symbol. libxkbcommon, which every Wayland desktop has, reads the keymap.

use std::collections::HashMap;
use std::ffi::CString;

use glovebox_protocol::{Error, ErrorKind, Result};
use serde::Deserialize;
use xkbcommon_dl::xkb_context_flags::XKB_CONTEXT_NO_FLAGS;
use xkbcommon_dl::xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS;
use xkbcommon_dl::xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1;
use xkbcommon_dl::{XkbCommon, xkb_state, xkbcommon_option};
use xkeysym::Keysym;

/// XKB's key codes are the kernel's plus this.
const CODE_OFFSET: u32 = 8;
const SHIFT: u32 = 1;
const CAPS_LOCK: u32 = 1 << 1;
const NUM_LOCK: u32 = 1 << 4;
const LEVEL_THREE: u32 = 1 << 7;

/// What the person has locked. It decides what a key gives.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct KeyboardState {
    pub group: u32,
    pub caps_lock: bool,
    pub num_lock: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    pub code: u32,
    /// The modifier keys to hold meanwhile.
    pub held: Vec<u32>,
    /// A lock key to press before and after.
    pub toggled: Option<u32>,
}

#[derive(Default)]
pub struct Layout(HashMap<Keysym, Stroke>);

impl Layout {
    pub fn read(keymap: &str, locked: KeyboardState) -> Result<Layout> {
        let unreadable = || {
            let hint = "Check that libxkbcommon is installed.";
            Error::new(ErrorKind::Setup, "The keyboard layout can't be read.", hint)
        };
        let mut state = State::new(keymap).ok_or_else(unreadable)?;
        let locks =
            (u32::from(locked.caps_lock) * CAPS_LOCK) | (u32::from(locked.num_lock) * NUM_LOCK);
        let mut layout = Layout::default();
        // The plain level comes first, and has the modifier keys that the others need.
        for mask in [0, SHIFT, LEVEL_THREE, SHIFT | LEVEL_THREE, NUM_LOCK, CAPS_LOCK] {
            let keys = |modifiers: &[(u32, Keysym)]| -> Option<Vec<u32>> {
                let needed = modifiers.iter().filter(|(bit, _)| mask & bit != 0);
                needed.map(|&(_, keysym)| Some(layout.find(keysym)?.code)).collect()
            };
            let held = keys(&[(SHIFT, Keysym::Shift_L), (LEVEL_THREE, Keysym::ISO_Level3_Shift)]);
            let toggled = keys(&[(NUM_LOCK, Keysym::Num_Lock), (CAPS_LOCK, Keysym::Caps_Lock)]);
            let (Some(held), Some(toggled)) = (held, toggled) else { continue };
            for (code, keysym) in state.symbols(mask ^ locks, locked.group) {
                // Media keyboards' extra keys repeat some characters, and apps don't know them.
                if code < 128 || keysym.key_char().is_none() {
                    let (held, toggled) = (held.clone(), toggled.first().copied());
                    layout.0.entry(keysym).or_insert(Stroke { code, held, toggled });
                }
            }
        }
        Ok(layout)
    }

    pub fn find(&self, keysym: Keysym) -> Option<&Stroke> {
        self.0.get(&keysym)
    }
}

struct State {
    library: &'static XkbCommon,
    state: *mut xkb_state,
}

impl State {
    fn new(keymap: &str) -> Option<State> {
        let (library, text) = (xkbcommon_option()?, CString::new(keymap).ok()?);
        let (format, flags) = (XKB_KEYMAP_FORMAT_TEXT_V1, XKB_KEYMAP_COMPILE_NO_FLAGS);
        // SAFETY: each pointer is checked before it is used, and each object keeps a reference of
        // its own to the one that it was made from.
        let state = unsafe {
            let context = (library.xkb_context_new)(XKB_CONTEXT_NO_FLAGS);
            (!context.is_null()).then_some(())?;
            let map = (library.xkb_keymap_new_from_string)(context, text.as_ptr(), format, flags);
            (library.xkb_context_unref)(context);
            (!map.is_null()).then_some(())?;
            let state = (library.xkb_state_new)(map);
            (library.xkb_keymap_unref)(map);
            state
        };
        (!state.is_null()).then(|| State { library, state })
    }

    /// What each key gives under these modifiers.
    fn symbols(&mut self, modifiers: u32, group: u32) -> Vec<(u32, Keysym)> {
        // SAFETY: the state is alive, and the library ignores codes and bits that it doesn't know.
        unsafe {
            (self.library.xkb_state_update_mask)(self.state, modifiers, 0, 0, 0, 0, group);
            let of =
                |code| (self.library.xkb_state_key_get_one_sym)(self.state, code + CODE_OFFSET);
            (1..=255 - CODE_OFFSET).map(|code| (code, Keysym::new(of(code)))).collect()
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // SAFETY: this is the only reference.
        unsafe { (self.library.xkb_state_unref)(self.state) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LEFT_SHIFT: u32 = 42;

    fn stroke(symbols: &str, locked: KeyboardState, character: char) -> Option<(u32, Vec<u32>)> {
        let keymap = format!(
            r#"xkb_keymap {{ xkb_keycodes {{ include "evdev" }}; xkb_types {{ include "complete" }};
            xkb_compat {{ include "complete" }}; xkb_symbols {{ include "{symbols}" }}; }};"#
        );
        let layout = Layout::read(&keymap, locked).unwrap();
        layout.find(Keysym::from_char(character)).map(|it| (it.code, it.held.clone()))
    }

    #[test]
    fn a_character_is_on_the_key_that_the_active_group_has_it_on() {
        let german = KeyboardState { group: 1, ..KeyboardState::default() };
        assert_eq!(stroke("pc+us+de:2", KeyboardState::default(), 'z'), Some((44, vec![])));
        assert_eq!(stroke("pc+us+de:2", german, 'z'), Some((21, vec![])));
        assert_eq!(stroke("pc+us+de:2", german, '@'), Some((16, vec![84])));
        assert_eq!(stroke("pc+us+de:2", german, '日'), None);
    }

    #[test]
    fn caps_lock_is_undone_for_letters_alone() {
        let locked = KeyboardState { caps_lock: true, ..KeyboardState::default() };
        assert_eq!(stroke("pc+us", locked, 'a'), Some((30, vec![LEFT_SHIFT])));
        assert_eq!(stroke("pc+us", locked, 'A'), Some((30, vec![])));
        assert_eq!(stroke("pc+us", locked, '1'), Some((2, vec![])));
    }
}
