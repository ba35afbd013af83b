//! What each compositor supplies, and the parts that several build it from.

mod client;
mod idle;
mod interface;
mod layout;
mod pixels;
mod scene;

pub(crate) use client::ignore_new_globals;
pub use client::{Client, persons_keymap};
pub use idle::IdleCounter;
pub use interface::{
    Axis, Compositor, Devices, InputCounter, TIMEOUT, read_answer, unreachable, window_gone,
};
pub use layout::{KeyboardState, Layout, Stroke};
pub use pixels::{ByteOrder, Pixels};
pub use scene::{Kind, Scene, Surface};
