//! `AXObserver`: an app's notifications, received on the main thread.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use accessibility_sys as ax;
use core_foundation::base::{CFType, TCFType};
use core_foundation::runloop::{
    CFRunLoop, CFRunLoopRunResult, CFRunLoopSource, kCFRunLoopCommonModes,
};
use core_foundation::string::{CFString, CFStringRef};
use dispatch2::{DispatchQueue, run_on_main};
use glovebox_protocol::Pid;
use parking_lot::Mutex;

use super::element::{AxElement, call};
use super::value::text_of;
use crate::ax::notifications::{Listener, NotificationSource, notifications};
use crate::ax::{AxError, AxResult};
use crate::sys::support::pid::raw;

/// A run loop mode that holds only the observers' sources.
const MODE: &str = "glovebox.notifications";
/// An app that never stops reporting can't hold the main thread.
const MOST_AT_ONCE: usize = 500;

/// A callback gets a key and no pointer, so one that comes late finds nothing instead of freed memory.
static LISTENERS: Mutex<BTreeMap<usize, Arc<Listener<AxElement>>>> = Mutex::new(BTreeMap::new());

/// Owns one reference to an `AXObserver`.
#[derive(Clone)]
struct Handle(CFType);

// SAFETY: its reference count is atomic, notifications may be added from any thread, and
// `CFRunLoop`'s functions are thread-safe.
unsafe impl Send for Handle {}
// SAFETY: as for `Send`.
unsafe impl Sync for Handle {}

impl Handle {
    fn as_ptr(&self) -> ax::AXObserverRef {
        self.0.as_CFTypeRef().cast_mut().cast()
    }

    fn in_each_mode(&self, change: fn(&CFRunLoop, &CFRunLoopSource, CFStringRef)) {
        // SAFETY: the observer is alive and owns its source, which the wrapper retains (Get rule).
        // The mode is a constant of Core Foundation.
        let (source, common) = unsafe {
            let source = ax::AXObserverGetRunLoopSource(self.as_ptr());
            (CFRunLoopSource::wrap_under_get_rule(source), kCFRunLoopCommonModes)
        };
        let own = CFString::from_static_string(MODE);
        for mode in [common, own.as_concrete_TypeRef()] {
            change(&CFRunLoop::get_main(), &source, mode);
        }
    }
}

pub struct Observer {
    handle: Handle,
    app: AxElement,
    key: usize,
    wanted: Mutex<Vec<&'static str>>,
}

impl Observer {
    pub fn new(pid: Pid, app: AxElement, listener: Arc<Listener<AxElement>>) -> AxResult<Self> {
        static KEYS: AtomicUsize = AtomicUsize::new(1);
        let mut observer = ptr::null_mut();
        // SAFETY: `notified` has the callback's signature, and the pointer is to a local.
        call(|| unsafe { ax::AXObserverCreate(raw(pid), notified, &mut observer) })?;
        // SAFETY: on success it is a new reference (Create rule), which the wrapper takes over.
        let handle = Handle(unsafe { CFType::wrap_under_create_rule(observer.cast()) });
        let key = KEYS.fetch_add(1, Ordering::Relaxed);
        LISTENERS.lock().insert(key, listener);
        run_on_main(|_| handle.in_each_mode(CFRunLoop::add_source));
        Ok(Observer { handle, app, key, wanted: Mutex::new(notifications().collect()) })
    }
}

impl NotificationSource for Observer {
    fn subscribe(&self) {
        let mut wanted = self.wanted.lock();
        while let Some(name) = wanted.last().map(|name| CFString::from_static_string(name)) {
            let (observer, key) = (self.handle.as_ptr(), ptr::without_provenance_mut(self.key));
            // SAFETY: the observer, the element and the name outlive the call. The key is never
            // dereferenced.
            let answer = call(|| unsafe {
                ax::AXObserverAddNotification(
                    observer,
                    self.app.as_ptr(),
                    name.as_concrete_TypeRef(),
                    key,
                )
            });
            if matches!(answer, Err(AxError::Unreachable | AxError::Timeout)) {
                return;
            }
            wanted.pop();
        }
    }

    fn catch_up(&self) {
        run_on_main(|_| {
            let mode = CFString::from_static_string(MODE);
            let handle_one =
                || CFRunLoop::run_in_mode(mode.as_concrete_TypeRef(), Duration::ZERO, true);
            (0..MOST_AT_ONCE).all(|_| handle_one() == CFRunLoopRunResult::HandledSource);
        });
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        LISTENERS.lock().remove(&self.key);
        // This reference outlasts any callback that is running.
        let handle = self.handle.clone();
        DispatchQueue::main().exec_async(move || handle.in_each_mode(CFRunLoop::remove_source));
    }
}

unsafe extern "C" fn notified(
    _: ax::AXObserverRef,
    element: ax::AXUIElementRef,
    name: CFStringRef,
    key: *mut c_void,
) {
    let listener = LISTENERS.lock().get(&key.addr()).cloned();
    if let Some(listener) = listener.filter(|_| !element.is_null() && !name.is_null()) {
        // SAFETY: the system keeps both alive during the callback, and both are retained (Get rule).
        let (name, element) =
            unsafe { (CFString::wrap_under_get_rule(name), AxElement::retain(element)) };
        listener.receive(&text_of(&name), element);
    }
}
