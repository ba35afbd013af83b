//! What V8's API over QuickJS can't do, done with QuickJS's own C API.

use std::ffi::{CString, c_char, c_int, c_void};

use deno_core::{JsRuntime, v8};

use crate::limits;

const SCRIPT_STACK_BYTES: usize = 4 << 20;
/// QuickJS counts down from where it was started, and a script may run in frames above that.
const NO_STACK: usize = SCRIPT_STACK_BYTES.wrapping_neg();

/// QuickJS's `JSValue` on 64-bit targets.
#[repr(C)]
#[derive(Clone, Copy)]
struct Value {
    payload: *mut c_void,
    tag: i64,
}

const UNDEFINED: Value = Value { payload: std::ptr::null_mut(), tag: 3 };
const TAG_EXCEPTION: i64 = 6;

type InterruptHandler = extern "C" fn(runtime: *mut c_void, opaque: *mut c_void) -> c_int;

unsafe extern "C" {
    fn JS_GetRuntime(context: *mut c_void) -> *mut c_void;
    fn JS_SetMaxStackSize(runtime: *mut c_void, bytes: usize);
    fn JS_SetMemoryLimit(runtime: *mut c_void, bytes: usize);
    fn JS_SetInterruptHandler(runtime: *mut c_void, handler: InterruptHandler, opaque: *mut c_void);
    fn JS_SetPrepareStackTraceCallback(context: *mut c_void, callback: Value);
    fn JS_Eval(
        context: *mut c_void,
        source: *const u8,
        length: usize,
        file: *const c_char,
        flags: c_int,
    ) -> Value;
    fn JS_GetException(context: *mut c_void) -> Value;
    fn JS_FreeValue(context: *mut c_void, value: Value);
}

/// Must not be used after its `JsRuntime` is dropped.
pub struct Native {
    context: *mut c_void,
    runtime: *mut c_void,
    isolate: Box<v8::IsolateHandle>,
}

/// An interrupt can't be caught by `catch`, but a `Promise` constructor swallows it, and queued
/// jobs go on to queue more. With no stack to call anything on, neither can keep a script alive.
extern "C" fn interrupt(runtime: *mut c_void, isolate: *mut c_void) -> c_int {
    // SAFETY: `attach` passed the handle that `Native` owns, and its `Drop` removes this handler.
    let terminating = unsafe { &*isolate.cast::<v8::IsolateHandle>() }.is_execution_terminating();
    if terminating {
        // SAFETY: QuickJS passes its live runtime, on that runtime's thread.
        unsafe { JS_SetMaxStackSize(runtime, NO_STACK) };
    }
    terminating.into()
}

extern "C" fn never_interrupt(_: *mut c_void, _: *mut c_void) -> c_int {
    0
}

impl Native {
    pub fn attach(runtime: &mut JsRuntime) -> Self {
        let isolate = Box::new(runtime.v8_isolate().thread_safe_handle());
        deno_core::scope!(scope, runtime);
        let handle: *const v8::Context = &*scope.get_current_context();
        // SAFETY: in the pinned engine a handle points at a `JSValue`, and a context's holds its
        // `JSContext`. The boxed isolate handle stays in place for as long as the handler is set.
        let native = unsafe {
            let context = (*handle.cast::<Value>()).payload;
            let runtime = JS_GetRuntime(context);
            JS_SetInterruptHandler(runtime, interrupt, (&raw const *isolate).cast_mut().cast());
            // QuickJS's own stack traces are exact, and far cheaper than imitations of V8's.
            JS_SetPrepareStackTraceCallback(context, UNDEFINED);
            Self { context, runtime, isolate }
        };
        native.restore();
        native
    }

    /// Gives the value of `source`, or what it threw. V8's API would rewrite the text and keep a
    /// copy of it, and scripts can hold passwords.
    pub fn evaluate<'s>(
        &self,
        scope: &mut v8::PinScope<'s, '_>,
        source: &str,
        file: &str,
    ) -> Option<v8::Local<'s, v8::Value>> {
        let (terminated, file) = (format!("{source}\0"), CString::new(file).ok()?);
        // SAFETY: both strings end in NUL, as QuickJS requires. A `Local` is a pointer to a
        // `JSValue`; the `Global` takes a reference of its own before ours is released.
        let held = unsafe {
            let mut value =
                JS_Eval(self.context, terminated.as_ptr(), source.len(), file.as_ptr(), 0);
            if value.tag == TAG_EXCEPTION {
                value = JS_GetException(self.context);
            }
            let local = std::mem::transmute::<&Value, v8::Local<v8::Value>>(&value);
            let held = v8::Global::new(scope, local);
            JS_FreeValue(self.context, value);
            held
        };
        Some(v8::Local::new(scope, held))
    }

    pub fn was_terminated(&self) -> bool {
        self.isolate.is_execution_terminating()
    }

    /// Fails every queued job, then lets code run again, with no limit on memory until `restore`.
    pub fn drain(&self, scope: &mut v8::PinScope) {
        // SAFETY: the runtime is alive, and this is its thread.
        unsafe {
            JS_SetMemoryLimit(self.runtime, 0);
            JS_SetMaxStackSize(self.runtime, NO_STACK);
            scope.perform_microtask_checkpoint();
            JS_SetMaxStackSize(self.runtime, SCRIPT_STACK_BYTES);
        }
        self.isolate.cancel_terminate_execution();
    }

    pub fn restore(&self) {
        // SAFETY: the runtime is alive, and this is its thread.
        unsafe {
            JS_SetMaxStackSize(self.runtime, SCRIPT_STACK_BYTES);
            JS_SetMemoryLimit(self.runtime, limits::HEAP_BYTES);
        }
    }
}

impl Drop for Native {
    fn drop(&mut self) {
        // SAFETY: a `Native` is dropped before its runtime, on the same thread.
        unsafe { JS_SetInterruptHandler(self.runtime, never_interrupt, std::ptr::null_mut()) };
    }
}
