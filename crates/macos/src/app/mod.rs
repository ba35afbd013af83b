//! One running app, behind the traits that the shared code drives.

mod elements;
mod mac_app;
mod tree_switch;
mod windows;

#[cfg(any(test, target_os = "macos"))]
pub use mac_app::{MacApp, Process};
