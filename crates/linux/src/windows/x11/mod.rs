//! Windows, pixels and input over X11.
//!
//! Each app that is acted on gets a seat: an XInput 2 pointer and keyboard of its own, with their
//! own position, focus and grabs. The person's seat is used only by the foreground route.

mod app;
mod capture;
mod clipboard;
mod cursor;
mod dialog;
mod display;
mod events;
mod focus;
mod followed;
mod foreground;
mod guard;
mod hand;
mod handover;
mod holes;
mod janitor;
mod job;
mod keyboard;
mod keymap;
mod keysyms;
mod link;
mod parting;
mod ping;
mod pointer;
mod seat;
mod survey;

pub use clipboard::serve_clipboard;
pub use display::Display;
pub use janitor::run_janitor;
