//! Seats, keymaps and input shapes: the things on the server that input changes.

mod input_shape;
mod keymap;
mod keystrokes;
mod locks;
mod seat;

pub use input_shape::InputShape;
pub use keymap::{Layout, Stroke, announce_keymap, bind_keys, clear_keys, copy_keymap};
pub use keystrokes::Keystrokes;
pub use locks::Locks;
pub use seat::{Seat, idle_seat, own_keyboards, release_all, remove_seat};
