//! Virtual key codes and modifier flags, as in Carbon's `Events.h` and `CGEventTypes.h`.

use std::collections::HashMap;

use glovebox_protocol::{Key, Modifier, NamedKey};

pub const SHIFT: u64 = 1 << 17;
pub const CONTROL: u64 = 1 << 18;
pub const OPTION: u64 = 1 << 19;
pub const COMMAND: u64 = 1 << 20;
pub const KEYPAD: u64 = 1 << 21;
pub const FUNCTION: u64 = 1 << 23;

pub const ESCAPE: u16 = 0x35;

/// Each modifier's key and flag, in the order in which they are pressed.
pub const MODIFIERS: [(Modifier, u16, u64); 4] = [
    (Modifier::Ctrl, 0x3b, CONTROL),
    (Modifier::Alt, 0x3a, OPTION),
    (Modifier::Shift, 0x38, SHIFT),
    (Modifier::Super, 0x37, COMMAND),
];

const FUNCTION_KEYS: [u16; 20] = [
    0x7a, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6d, 0x67, 0x6f, 0x69, 0x6b, 0x71, 0x6a,
    0x40, 0x4f, 0x50, 0x5a,
];

#[rustfmt::skip]
const KEYPAD_KEYS: [(char, u16); 18] = [
    ('0', 0x52), ('1', 0x53), ('2', 0x54), ('3', 0x55), ('4', 0x56), ('5', 0x57), ('6', 0x58),
    ('7', 0x59), ('8', 0x5b), ('9', 0x5c), ('.', 0x41), ('*', 0x43), ('+', 0x45), ('/', 0x4b),
    ('-', 0x4e), ('=', 0x51), (',', 0x5f), ('\n', 0x4c),
];

/// A key, with the flags that a real keyboard sends with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keystroke {
    pub code: u16,
    pub flags: u64,
}

/// Which key types each character.
#[derive(Default)]
pub struct Layout(HashMap<char, Keystroke>);

impl Layout {
    /// The keys that type text, which leaves out the keypad.
    const CODES: std::ops::RangeInclusive<u16> = 0..=0x32;

    /// `typed` gives what a stroke types. The stroke with the fewest modifiers wins.
    pub fn from_strokes(typed: impl Fn(Keystroke) -> Option<char>) -> Layout {
        let mut strokes = HashMap::new();
        for flags in [0, SHIFT, OPTION, SHIFT | OPTION] {
            for stroke in Self::CODES.map(|code| Keystroke { code, flags }) {
                if let Some(letter) = typed(stroke).filter(|letter| !letter.is_control()) {
                    strokes.entry(letter).or_insert(stroke);
                }
            }
        }
        Layout(strokes)
    }

    /// `None` if the keyboard has no such key.
    pub fn stroke(&self, key: Key) -> Option<Keystroke> {
        match key {
            Key::Char('\n' | '\r') => Some(named(NamedKey::Return)),
            Key::Char('\t') => Some(named(NamedKey::Tab)),
            Key::Char(letter) => self.0.get(&letter).copied(),
            Key::Named(key) => Some(named(key)),
            Key::Function(number) => {
                let code = *FUNCTION_KEYS.get(usize::from(number).checked_sub(1)?)?;
                Some(Keystroke { code, flags: FUNCTION })
            }
            Key::Keypad(letter) => (KEYPAD_KEYS.iter().find(|(known, _)| *known == letter))
                .map(|&(_, code)| Keystroke { code, flags: KEYPAD }),
            Key::Modifier(modifier) => (MODIFIERS.iter().find(|(known, ..)| *known == modifier))
                .map(|&(_, code, flags)| Keystroke { code, flags }),
        }
    }
}

pub fn flags_of(modifiers: &[Modifier]) -> u64 {
    let held = MODIFIERS.iter().filter(|(modifier, ..)| modifiers.contains(modifier));
    held.fold(0, |flags, (.., flag)| flags | flag)
}

/// The keys that only a PC keyboard has get the codes that macOS gives them when one is plugged in.
fn named(key: NamedKey) -> Keystroke {
    let (code, flags) = match key {
        NamedKey::Return => (0x24, 0),
        NamedKey::Tab => (0x30, 0),
        NamedKey::Escape => (ESCAPE, 0),
        NamedKey::Backspace => (0x33, 0),
        NamedKey::CapsLock => (0x39, 0),
        NamedKey::Menu => (0x6e, 0),
        NamedKey::Delete => (0x75, FUNCTION),
        NamedKey::Insert | NamedKey::Help => (0x72, FUNCTION),
        NamedKey::Home => (0x73, FUNCTION),
        NamedKey::End => (0x77, FUNCTION),
        NamedKey::PageUp => (0x74, FUNCTION),
        NamedKey::PageDown => (0x79, FUNCTION),
        NamedKey::NumLock => (0x47, FUNCTION),
        NamedKey::Print => (0x69, FUNCTION),
        NamedKey::ScrollLock => (0x6b, FUNCTION),
        NamedKey::Pause => (0x71, FUNCTION),
        NamedKey::Left => (0x7b, FUNCTION | KEYPAD),
        NamedKey::Right => (0x7c, FUNCTION | KEYPAD),
        NamedKey::Down => (0x7d, FUNCTION | KEYPAD),
        NamedKey::Up => (0x7e, FUNCTION | KEYPAD),
    };
    Keystroke { code, flags }
}
