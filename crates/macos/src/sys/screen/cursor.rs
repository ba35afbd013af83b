//! The agent cursor: a small window just above the one acted on, which takes no clicks.

use std::cell::{Cell, OnceCell};
use std::time::Duration;

use dispatch2::{DispatchQueue, DispatchTime};
use objc2::rc::Retained;
use objc2::{AnyThread, MainThreadMarker, MainThreadOnly};
use objc2_app_kit::{
    NSBackingStoreType, NSColor, NSImage, NSImageView, NSPanel, NSWindowCollectionBehavior,
    NSWindowOrderingMode, NSWindowStyleMask,
};
use objc2_foundation::{NSPoint, NSRect, NSSize};

use super::{image, surfaces};
use crate::system::geometry::{ScreenPoint, ScreenRect};
use crate::system::picture;

/// In points.
const SIDE: f64 = 20.0;
const SHOWN_FOR: Duration = Duration::from_secs(2);

thread_local! {
    static PANEL: OnceCell<Retained<NSPanel>> = const { OnceCell::new() };
    static MOVES: Cell<u64> = const { Cell::new(0) };
}

pub fn show(above: u32, at: ScreenPoint) {
    DispatchQueue::main().exec_async(move || {
        let Some(main) = MainThreadMarker::new() else { return };
        let panel = PANEL.with(|panel| panel.get_or_init(|| make(main)).clone());
        let place = ScreenRect { x: at.x, y: at.y, width: SIDE, height: SIDE };
        let (x, y) = place.appkit_origin(surfaces::main_display());
        panel.setFrameOrigin(NSPoint::new(x, y));
        panel.orderWindow_relativeTo(NSWindowOrderingMode::Above, above as isize);

        let this_move = MOVES.get() + 1;
        MOVES.set(this_move);
        let later = DispatchTime::NOW.time(SHOWN_FOR.as_nanos() as i64);
        let _ = DispatchQueue::main().after(later, move || {
            if MOVES.get() == this_move {
                PANEL.with(|panel| panel.get().map(|panel| panel.orderOut(None)));
            }
        });
    });
}

fn make(main: MainThreadMarker) -> Retained<NSPanel> {
    let size = NSSize::new(SIDE, SIDE);
    let panel = NSPanel::initWithContentRect_styleMask_backing_defer(
        NSPanel::alloc(main),
        NSRect::new(NSPoint::ZERO, size),
        NSWindowStyleMask::Borderless | NSWindowStyleMask::NonactivatingPanel,
        NSBackingStoreType::Buffered,
        false,
    );
    panel.setOpaque(false);
    panel.setBackgroundColor(Some(&NSColor::clearColor()));
    panel.setHasShadow(false);
    panel.setIgnoresMouseEvents(true);
    panel.setHidesOnDeactivate(false);
    panel.setCollectionBehavior(
        NSWindowCollectionBehavior::CanJoinAllSpaces
            | NSWindowCollectionBehavior::FullScreenAuxiliary
            | NSWindowCollectionBehavior::IgnoresCycle,
    );
    let pixels = 2 * SIDE as usize;
    if let Some(arrow) = image::from_rgba(picture::cursor(pixels), (pixels, pixels)) {
        let arrow = NSImage::initWithCGImage_size(NSImage::alloc(), &arrow, size);
        panel.setContentView(Some(&NSImageView::imageViewWithImage(&arrow, main)));
    }
    panel
}
