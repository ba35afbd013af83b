//! Windows, their pixels, input to them, and the person at the desktop.
//!
//! Each window system is a folder that implements `WindowSystem`. None knows of accessibility trees
//! or toolkits: what it needs from those comes in `AppContext`.

mod active;
mod combined;
mod geometry;
mod gestures;
mod keysyms;
mod system;
pub mod wayland;
pub mod x11;

use active::active_among;
pub use combined::Combined;
pub use geometry::{Geometry, ScreenPoint, ScreenRect};
use gestures::{RecentPresses, drag_path, pause_at, points_of};
use system::APPROVAL_CHOICES;
pub use system::{
    AFTER_ACTION, AFTER_LAUNCH, AppContext, AppWindows, InputTraits, ReportedWindow, WheelNotch,
    WindowSystem,
};
