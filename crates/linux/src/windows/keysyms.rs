//! The keysym of each key, which X and Wayland share.

use glovebox_protocol::{Key, Modifier, NamedKey};
use xkeysym::{Keysym, key};

pub fn of_char(character: char) -> Keysym {
    match character {
        '\n' | '\r' => Keysym::Return,
        '\t' => Keysym::Tab,
        _ => match Keysym::from_char(character) {
            // Toolkits disagree on what some of the old names beyond Latin-1 stand for.
            old if old.raw() > 0xff && !character.is_alphabetic() && !character.is_control() => {
                Keysym::new(0x0100_0000 | u32::from(character))
            }
            keysym => keysym,
        },
    }
}

pub fn of_modifier(modifier: Modifier) -> Keysym {
    match modifier {
        Modifier::Ctrl => Keysym::Control_L,
        Modifier::Shift => Keysym::Shift_L,
        Modifier::Alt => Keysym::Alt_L,
        Modifier::Super => Keysym::Super_L,
    }
}

pub fn of_key(pressed: Key) -> Keysym {
    match pressed {
        Key::Char(character) => of_char(character),
        Key::Function(number) => Keysym::new(key::F1 + u32::from(number) - 1),
        Key::Keypad('\n') => Keysym::KP_Enter,
        Key::Keypad(character) => Keysym::new(key::KP_Space + u32::from(character)),
        Key::Modifier(modifier) => of_modifier(modifier),
        Key::Named(name) => match name {
            NamedKey::Return => Keysym::Return,
            NamedKey::Tab => Keysym::Tab,
            NamedKey::Escape => Keysym::Escape,
            NamedKey::Backspace => Keysym::BackSpace,
            NamedKey::Delete => Keysym::Delete,
            NamedKey::Insert => Keysym::Insert,
            NamedKey::Home => Keysym::Home,
            NamedKey::End => Keysym::End,
            NamedKey::PageUp => Keysym::Page_Up,
            NamedKey::PageDown => Keysym::Page_Down,
            NamedKey::Left => Keysym::Left,
            NamedKey::Right => Keysym::Right,
            NamedKey::Up => Keysym::Up,
            NamedKey::Down => Keysym::Down,
            NamedKey::Menu => Keysym::Menu,
            NamedKey::CapsLock => Keysym::Caps_Lock,
            NamedKey::NumLock => Keysym::Num_Lock,
            NamedKey::ScrollLock => Keysym::Scroll_Lock,
            NamedKey::Print => Keysym::Print,
            NamedKey::Pause => Keysym::Pause,
            NamedKey::Help => Keysym::Help,
        },
    }
}
