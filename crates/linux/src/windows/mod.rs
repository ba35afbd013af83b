//! Windows, their pixels, input to them, and the person at the desktop.
//!
//! Each window system is a folder that implements `WindowSystem`. None knows of accessibility trees
//! or toolkits: what it needs from those comes in `AppContext`.

mod combined;
mod geometry;
mod system;
pub mod wayland;
pub mod x11;

pub use combined::Combined;
pub use geometry::{Geometry, ScreenPoint, ScreenRect};
pub use system::{AppContext, AppWindows, InputTraits, ReportedWindow, WheelNotch, WindowSystem};
