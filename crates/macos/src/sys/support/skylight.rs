//! Private functions, looked up at run time so that the helper still starts on a macOS without them.

use std::ffi::{CStr, c_void};
use std::sync::LazyLock;

use core_graphics::event::CGEvent;
use core_graphics::geometry::CGPoint;
use foreign_types::ForeignType;
use glovebox_protocol::Pid;
use libc::pid_t;
use objc2::rc::autoreleasepool;
use objc2::runtime::{AnyClass, AnyObject, Sel};
use objc2::sel;

use super::pid::raw;
use crate::system::event::EventRecord;
use crate::system::geometry::ScreenPoint;

const FRAMEWORK: &CStr = c"/System/Library/PrivateFrameworks/SkyLight.framework/SkyLight";
/// A `CGEvent` is a `CFRuntimeBase`, a `uint32_t`, then the pointer to its `SLSEventRecord`.
const RECORD_OFFSET: usize = 24;

type EventRef = *mut core_graphics::sys::CGEvent;
type SerialNumber = [u32; 2];

/// # Safety
/// `F` is a pointer to a function with the signature of the one named.
pub unsafe fn find<F: Copy>(name: &CStr) -> Option<F> {
    // SAFETY: both strings end in NUL. The framework is never closed, so the pointer stays valid,
    // and the caller vouches for its type.
    unsafe {
        libc::dlopen(FRAMEWORK.as_ptr(), libc::RTLD_LAZY | libc::RTLD_GLOBAL);
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
        (!symbol.is_null()).then(|| std::mem::transmute_copy(&symbol))
    }
}

/// All that background input needs.
pub struct SkyLight {
    post_to_pid: unsafe extern "C" fn(pid_t, EventRef),
    set_window_location: unsafe extern "C" fn(EventRef, CGPoint),
    set_field: unsafe extern "C" fn(EventRef, u32, i64),
    post_record: unsafe extern "C" fn(*const SerialNumber, *const u8) -> i32,
    serial_number: unsafe extern "C" fn(pid_t, *mut SerialNumber) -> i32,
}

// SAFETY: each field has the signature of the function that it is looked up by.
pub static SKYLIGHT: LazyLock<Option<SkyLight>> = LazyLock::new(|| unsafe {
    Some(SkyLight {
        post_to_pid: find(c"SLEventPostToPid")?,
        set_window_location: find(c"CGEventSetWindowLocation")?,
        set_field: find(c"SLEventSetIntegerValueField")?,
        post_record: find(c"SLPSPostEventRecordTo")?,
        serial_number: find(c"GetProcessForPID")?,
    })
});

impl SkyLight {
    pub fn post(&self, pid: Pid, event: &CGEvent) {
        // SAFETY: the event outlives the call, which doesn't take it over.
        unsafe { (self.post_to_pid)(raw(pid), event.as_ptr()) }
    }

    pub fn set_window_location(&self, event: &CGEvent, at: ScreenPoint) {
        // SAFETY: the event outlives the call.
        unsafe { (self.set_window_location)(event.as_ptr(), CGPoint::new(at.x, at.y)) }
    }

    pub fn set_field(&self, event: &CGEvent, field: u32, value: i64) {
        // SAFETY: the event outlives the call.
        unsafe { (self.set_field)(event.as_ptr(), field, value) }
    }

    pub fn post_record(&self, pid: Pid, record: &EventRecord) -> bool {
        // macOS 14 reads a pointer just past the record, and aborts unless it is null.
        let mut padded = [0_u8; 256];
        padded[..record.len()].copy_from_slice(record);
        let mut process = [0; 2];
        // SAFETY: both pointers are to locals of the sizes that the functions use.
        unsafe {
            (self.serial_number)(raw(pid), &mut process) == 0
                && (self.post_record)(&process, padded.as_ptr()) == 0
        }
    }
}

/// What marks a key event as real for Chromium. It is there from macOS 15.
pub struct Authenticator {
    class: &'static AnyClass,
    make: unsafe extern "C" fn(&AnyClass, Sel, *mut c_void, pid_t, u32) -> *mut AnyObject,
    attach: unsafe extern "C" fn(EventRef, *mut AnyObject),
}

fn factory() -> Sel {
    sel!(messageWithEventRecord:pid:version:)
}

pub static AUTHENTICATOR: LazyLock<Option<Authenticator>> = LazyLock::new(|| {
    // SAFETY: `attach` has that function's signature, and `make` that of the factory method, which
    // is how `objc_msgSend` must be called.
    let (attach, make) =
        unsafe { (find(c"SLEventSetAuthenticationMessage")?, find(c"objc_msgSend")?) };
    let class = AnyClass::get(c"SLSEventAuthenticationMessage")?;
    class.metaclass().responds_to(factory()).then_some(Authenticator { class, make, attach })
});

impl Authenticator {
    /// The message covers the event as it is now, so this comes after every other change to it.
    pub fn post(&self, skylight: &SkyLight, pid: Pid, event: &CGEvent) {
        autoreleasepool(|_| {
            // SAFETY: the event is alive, and holds a pointer at that offset. The class has the
            // method. The message is autoreleased, so it lives until the event has been posted.
            unsafe {
                let record = event.as_ptr().byte_add(RECORD_OFFSET).cast::<*mut c_void>().read();
                if !record.is_null() {
                    let message = (self.make)(self.class, factory(), record, raw(pid), 0);
                    if !message.is_null() {
                        (self.attach)(event.as_ptr(), message);
                    }
                }
            }
            skylight.post(pid, event);
        });
    }
}
