//! Native Wayland windows.
//!
//! Wayland lets no client see or drive another, so each compositor is reached in its own way, behind
//! `trait Compositor`. All have one seat: input borrows the person's focus, and gives it back.

mod app_windows;
mod compositor;
mod focus;
mod gnome;
mod keyboard;
mod kwin;
mod notification;
mod pointer;
mod sender;
mod sway;
mod system;
mod typing;
mod unassisted;

pub use system::connect;
