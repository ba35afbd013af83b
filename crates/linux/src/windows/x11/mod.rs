//! Windows, pixels and input over X11.
//!
//! Each app that is acted on gets a seat: an XInput 2 pointer and keyboard of its own, with their
//! own position, focus and grabs. The person's seat is used only by the foreground route.
//!
//! Each folder imports only those before it here: `server`, `devices`, `cleanup`, `clipboard`,
//! `input`, `focus`, `overlay`. The files beside them join these into a window system.

mod app_windows;
mod attached;
mod capture;
mod cleanup;
mod clipboard;
mod devices;
mod display;
mod events;
mod focus;
mod foreground;
mod handover;
mod input;
mod overlay;
mod server;
mod system;
mod xwayland;

pub use cleanup::run_cleanup;
pub use clipboard::serve_clipboard;
pub use system::connect;
