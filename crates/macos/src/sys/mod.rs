//! The calls into macOS. AppKit's windows and Carbon's keyboard layouts are used on the main thread,
//! which also receives all notifications and so never waits for an app.

mod apps;
mod ax;
mod backend;
mod desktop;
mod dialog;
mod input;
mod person;
mod screen;
mod support;

pub use backend::{apps, run};
