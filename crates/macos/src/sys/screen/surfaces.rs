//! What the window server knows of windows and displays.

use core_foundation::base::{CFType, TCFType};
use core_foundation::dictionary::CFDictionary;
use core_foundation::string::CFString;
use core_graphics::display::CGDisplay;
use core_graphics::geometry::CGRect;
use core_graphics::window::{
    CGWindowListOption, copy_window_info, kCGNullWindowID, kCGWindowListOptionAll,
    kCGWindowListOptionIncludingWindow, kCGWindowListOptionOnScreenOnly,
};
use objc2::MainThreadMarker;
use objc2_app_kit::NSWindow;
use objc2_foundation::NSPoint;

use crate::sys::ax::value::{decode, items};
use crate::system::Surface;
use crate::system::geometry::{Display, ScreenPoint, ScreenRect};

pub fn on_screen() -> Vec<Surface> {
    let mut surfaces = list(kCGWindowListOptionOnScreenOnly, kCGNullWindowID);
    surfaces.retain(|surface| surface.visible && surface.owner != std::process::id());
    surfaces
}

pub fn by_id(id: u32) -> Option<Surface> {
    let among =
        |options, relative_to| list(options, relative_to).into_iter().find(|it| it.id == id);
    // The quick way leaves out a window that is off screen.
    among(kCGWindowListOptionIncludingWindow, id)
        .or_else(|| among(kCGWindowListOptionAll, kCGNullWindowID))
}

/// It passes through what is clear or takes no clicks, such as the agent cursor.
pub fn hit(ScreenPoint { x, y }: ScreenPoint, main: MainThreadMarker) -> Option<u32> {
    let (x, y) = ScreenRect { x, y, ..ScreenRect::default() }.appkit_origin(main_display());
    let id = NSWindow::windowNumberAtPoint_belowWindowWithWindowNumber(NSPoint::new(x, y), 0, main);
    id.try_into().ok().filter(|id| *id != 0)
}

fn list(options: CGWindowListOption, relative_to: u32) -> Vec<Surface> {
    let entries = copy_window_info(options, relative_to).map(TCFType::into_CFType);
    items(entries.as_ref()).iter().filter_map(surface).collect()
}

fn surface(entry: &CFType) -> Option<Surface> {
    let entry = entry.downcast::<CFDictionary>()?;
    // Each key's constant holds its own name.
    let object = |key: &'static str| {
        let value = entry.find(CFString::from_static_string(key).as_CFTypeRef())?;
        // SAFETY: the dictionary holds CF objects, and keeps this one until it is retained (Get rule).
        Some(unsafe { CFType::wrap_under_get_rule(*value) })
    };
    let value = |key| object(key).as_ref().map(decode).unwrap_or_default();
    let bounds = object("kCGWindowBounds")?.downcast::<CFDictionary>()?;
    Some(Surface {
        id: value("kCGWindowNumber").number()? as u32,
        owner: value("kCGWindowOwnerPID").number()? as u32,
        layer: value("kCGWindowLayer").number()? as i64,
        area: area(CGRect::from_dict_representation(&bounds)?),
        title: value("kCGWindowName").text().to_owned(),
        visible: value("kCGWindowIsOnscreen").is_set()
            && value("kCGWindowAlpha").flag() != Some(false),
    })
}

fn area(CGRect { origin, size }: CGRect) -> ScreenRect {
    ScreenRect { x: origin.x, y: origin.y, width: size.width, height: size.height }
}

pub fn main_display() -> ScreenRect {
    area(CGDisplay::main().bounds())
}

/// Quartz lists the main one first.
pub fn displays() -> Vec<Display> {
    let describe = |display: CGDisplay| {
        let mode = display.display_mode().filter(|mode| mode.width() > 0);
        let scale = mode.map_or(1.0, |mode| mode.pixel_width() as f64 / mode.width() as f64);
        Display { area: area(display.bounds()), scale }
    };
    CGDisplay::active_displays()
        .unwrap_or_default()
        .into_iter()
        .map(CGDisplay::new)
        .map(describe)
        .collect()
}
