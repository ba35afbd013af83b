//! The real `System`.

use std::thread;
use std::time::Instant;

use dispatch2::run_on_main;
use glovebox_protocol::{Pid, Result};
use objc2::rc::autoreleasepool;
use objc2_app_kit::{NSApplicationActivationOptions, NSRunningApplication, NSWorkspace};

use super::ax::element::AxElement;
use super::input::pasteboard::General;
use super::input::{events, keyboard};
use super::screen::capture::WindowCapturer;
use super::screen::{cursor, surfaces};
use super::support::pid::{pid_of, raw};
use super::support::skylight::{AUTHENTICATOR, SKYLIGHT};
use crate::ax::{Element, Value};
use crate::system::event::{Event, EventRecord};
use crate::system::geometry::{Display, ScreenPoint};
use crate::system::keys::Layout;
use crate::system::pasteboard::Pasteboard;
use crate::system::{Capabilities, Destination, SharedState, Surface, System};

#[derive(Default)]
pub struct Desktop {
    capturer: WindowCapturer,
    shared: SharedState,
}

impl Desktop {
    /// From macOS 15, the first capture brings up a prompt of its own, whatever was granted before.
    pub fn capture_one_pixel(&self) -> Result<()> {
        let window = self.surfaces().into_iter().find(|it| it.layer == Surface::NORMAL_LAYER);
        window.map_or(Ok(()), |window| self.pixels(&window, 1, 1).map(drop))
    }
}

/// False if no app has that pid.
fn ask(pid: Pid, request: impl Fn(&NSRunningApplication) -> bool) -> bool {
    autoreleasepool(|_| {
        NSRunningApplication::runningApplicationWithProcessIdentifier(raw(pid))
            .is_some_and(|app| request(&app))
    })
}

impl System for Desktop {
    fn surfaces(&self) -> Vec<Surface> {
        surfaces::on_screen()
    }

    fn surface(&self, id: u32) -> Option<Surface> {
        surfaces::by_id(id)
    }

    fn surface_at(&self, point: ScreenPoint) -> Option<u32> {
        run_on_main(|main| surfaces::hit(point, main))
    }

    fn displays(&self) -> Vec<Display> {
        surfaces::displays()
    }

    fn pixels(&self, surface: &Surface, width: u32, height: u32) -> Result<Vec<u8>> {
        self.capturer.capture(surface, width as usize, height as usize)
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities {
            background_input: SKYLIGHT.is_some(),
            authenticated_keys: AUTHENTICATOR.is_some(),
        }
    }

    fn layout(&self) -> Layout {
        run_on_main(keyboard::layout)
    }

    fn post(&self, event: &Event, to: &Destination) -> Result<()> {
        events::post(event, to)
    }

    fn post_record(&self, pid: Pid, record: &EventRecord) -> bool {
        SKYLIGHT.as_ref().is_some_and(|skylight| skylight.post_record(pid, record))
    }

    fn presses_number(&self) -> i64 {
        events::press_count()
    }

    fn last_key(&self) -> Option<Instant> {
        events::last_key()
    }

    fn pointer(&self) -> Option<ScreenPoint> {
        events::pointer()
    }

    fn warp_pointer(&self, to: ScreenPoint) {
        events::warp_pointer(to);
    }

    fn pasteboard(&self) -> &dyn Pasteboard {
        &General
    }

    fn show_cursor(&self, above: u32, at: ScreenPoint) {
        cursor::show(above, at);
    }

    fn frontmost(&self) -> Option<Pid> {
        autoreleasepool(|_| pid_of(&*NSWorkspace::sharedWorkspace().frontmostApplication()?))
    }

    fn bring_forward(&self, pid: Pid) {
        ask(pid, |app| app.activateWithOptions(NSApplicationActivationOptions::empty()));
        // InputAges macOS 14 that request may be ignored when it comes from an inactive app. This one
        // isn't, but it waits for the other app.
        thread::spawn(move || AxElement::application(pid).set("AXFrontmost", Value::Flag(true)));
    }

    fn terminate(&self, pid: Pid) -> bool {
        ask(pid, NSRunningApplication::terminate)
    }

    fn shared(&self) -> &SharedState {
        &self.shared
    }
}
