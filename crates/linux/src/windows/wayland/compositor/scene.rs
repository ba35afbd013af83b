//! A compositor's windows at one moment. The scripts that run inside compositors send this as JSON.

use glovebox_protocol::Pid;
use serde::Deserialize;

use crate::windows::{ScreenPoint, ScreenRect};

#[derive(Clone, Debug, Deserialize)]
pub struct Scene {
    /// From back to front.
    pub surfaces: Vec<Surface>,
    /// `None` if the compositor doesn't say.
    pub pointer: Option<ScreenPoint>,
    /// How often the person has pressed the shortcut that stops scripts.
    pub stop_requests: u64,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Surface {
    pub id: u64,
    pub pid: Pid,
    pub title: String,
    pub kind: Kind,
    pub parent: Option<u64>,
    /// With no shadow, and no frame of the compositor's.
    pub content: ScreenRect,
    /// All that the app draws. Its accessibility coordinates start at this corner.
    pub buffer: ScreenRect,
    /// Minimised, or on another workspace.
    pub hidden: bool,
    /// Whether keys would go to it.
    pub focused: bool,
    pub is_x11: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Window,
    Dialog,
    ModalDialog,
    Popup,
    /// A panel, a notification or the like.
    Other,
}

impl Surface {
    pub fn is_native_window(&self) -> bool {
        !self.is_x11 && matches!(self.kind, Kind::Window | Kind::Dialog | Kind::ModalDialog)
    }
}

impl Scene {
    pub fn find(&self, id: u64) -> Option<&Surface> {
        self.surfaces.iter().find(|surface| surface.id == id)
    }

    pub fn focused(&self) -> Option<&Surface> {
        self.surfaces.iter().find(|surface| surface.focused)
    }

    pub fn focused_pid(&self) -> Option<Pid> {
        self.focused().map(|surface| surface.pid)
    }

    pub fn top_at(&self, point: ScreenPoint) -> Option<&Surface> {
        self.surfaces.iter().rfind(|surface| !surface.hidden && surface.content.contains(point))
    }

    pub fn native_of(&self, pid: Pid) -> impl DoubleEndedIterator<Item = &Surface> {
        self.surfaces.iter().filter(move |surface| surface.pid == pid && !surface.is_x11)
    }

    pub fn popups_of(&self, pid: Pid) -> impl Iterator<Item = &Surface> {
        self.native_of(pid).filter(|surface| surface.kind == Kind::Popup)
    }
}
