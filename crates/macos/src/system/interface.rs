//! What the back end needs of macOS besides AX elements.

use std::time::Instant;

use glovebox_protocol::{Pid, Result};

use super::event::{Destination, Event, EventRecord};
use super::geometry::{Display, ScreenPoint};
use super::keys::Layout;
use super::pasteboard::Pasteboard;
use super::shared::SharedState;
use super::surface::Surface;

/// Which private functions this version of macOS has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Capabilities {
    pub background_input: bool,
    pub authenticated_keys: bool,
}

pub trait System: Send + Sync {
    /// Those on screen, from front to back, without the helper's own.
    fn surfaces(&self) -> Vec<Surface>;
    /// On screen or not.
    fn surface(&self, id: u32) -> Option<Surface>;
    /// The one that a real click there would hit, which may be the Dock or a notification.
    fn surface_at(&self, point: ScreenPoint) -> Option<u32>;
    /// The main one first.
    fn displays(&self) -> Vec<Display>;
    /// Rows of red, green, blue and alpha bytes, premultiplied, from the top.
    fn pixels(&self, surface: &Surface, width: u32, height: u32) -> Result<Vec<u8>>;

    fn capabilities(&self) -> Capabilities;
    fn layout(&self) -> Layout;
    fn post(&self, event: &Event, to: &Destination) -> Result<()>;
    /// Hands a window-server record to that app alone. False if it couldn't be sent.
    fn post_record(&self, pid: Pid, record: &EventRecord) -> bool;
    /// No press of a mouse button has had a higher `kCGMouseEventNumber`.
    fn presses_number(&self) -> i64;
    /// When a key or a modifier last entered the system's own stream, from anyone.
    fn last_key(&self) -> Option<Instant>;
    fn pointer(&self) -> Option<ScreenPoint>;
    fn warp_pointer(&self, to: ScreenPoint);
    fn pasteboard(&self) -> &dyn Pasteboard;
    fn show_cursor(&self, above: u32, at: ScreenPoint);

    fn frontmost(&self) -> Option<Pid>;
    /// Only asks. `frontmost` tells when it has happened.
    fn bring_forward(&self, pid: Pid);
    /// False if the request couldn't be sent.
    fn terminate(&self, pid: Pid) -> bool;

    fn shared(&self) -> &SharedState;

    fn person_last_typed(&self) -> Option<Instant> {
        self.shared().typing.persons_last(self.last_key())
    }

    fn shows_menu(&self, pid: Pid) -> bool {
        self.surfaces().iter().any(|it| (it.owner, it.layer) == (pid.0, Surface::MENU_LAYER))
    }
}
