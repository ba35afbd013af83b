//! What each compositor supplies, and the parts that several build it from.

mod client;
mod interface;
mod layout;
mod pixels;
mod scene;

pub(crate) use client::ignore_new_globals;
pub use client::{Client, persons_keymap};
pub use interface::{Axis, Compositor, Devices, TIMEOUT, read_answer, unreachable, window_gone};
pub use layout::{KeyboardState, Layout, Stroke};
pub use pixels::{ByteOrder, Pixels};
pub use scene::{Kind, Scene, Surface};
