//! The engine's own thread: deno_core, the one op, and the loop that runs a script to its end.

use std::borrow::Cow;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, Sender};

use deno_core::futures::executor::block_on;
use deno_core::{
    Extension, JsRuntime, OpState, PollEventLoopOptions, RuntimeOptions, StaticModuleLoader, op2,
    v8,
};

use super::quickjs::Native;
use super::{Ending, Event, Job, Shared};
use crate::limits;

/// The engine's ends of the channels.
pub struct Port {
    events: Sender<Event>,
    answers: Receiver<String>,
    shared: Arc<Shared>,
}

impl Port {
    pub(super) fn new(
        events: Sender<Event>,
        answers: Receiver<String>,
        shared: Arc<Shared>,
    ) -> Self {
        Self { events, answers, shared }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        // Releases a session that waits for an engine which failed to start.
        let _ = self.shared.isolate.set(None);
    }
}

/// Gives the answer as JSON, or nothing if the script is being halted.
#[op2]
#[string]
fn op_glovebox(state: &mut OpState, #[string] request: String, #[string] stack: String) -> String {
    let port = state.borrow::<Port>();
    let _ = port.events.send(Event::Call { request, stack });
    port.answers.recv().unwrap_or_default()
}

macro_rules! modules {
    ($($name:literal),*) => {
        [$((
            concat!("glovebox:/", $name, ".js"),
            include_str!(concat!("../../js/", $name, ".js")),
        )),*]
    };
}

/// The script API. The first is where it starts.
const MODULES: &[(&str, &str)] = &modules![
    "main",
    "actions",
    "app",
    "builtins",
    "checks",
    "elements",
    "format",
    "globals",
    "handle",
    "host",
    "processes",
    "reads",
    "steps",
    "targets",
    "timers"
];

fn boot(port: Port) -> Option<JsRuntime> {
    let ops = Cow::Owned(vec![op_glovebox()]);
    let modules = MODULES.iter().filter_map(|&(url, code)| Some((url.parse().ok()?, code)));
    let mut runtime = JsRuntime::new(RuntimeOptions {
        extensions: vec![Extension { name: "glovebox", ops, ..Extension::default() }],
        module_loader: Some(Rc::new(StaticModuleLoader::new(modules))),
        create_params: Some(v8::CreateParams::default().heap_limits(0, limits::HEAP_BYTES)),
        ..RuntimeOptions::default()
    });
    runtime.op_state().borrow_mut().put(port);
    let main = block_on(runtime.load_main_es_module(&MODULES[0].0.parse().ok()?)).ok()?;
    let evaluated = runtime.mod_evaluate(main);
    block_on(runtime.run_event_loop(PollEventLoopOptions::default())).ok()?;
    block_on(evaluated).ok()?;
    Some(runtime)
}

thread_local! {
    /// Rejected promises that nothing has handled so far, with their reasons.
    static UNHANDLED: RefCell<Vec<(v8::Global<v8::Promise>, v8::Global<v8::Value>)>> =
        const { RefCell::new(Vec::new()) };
}

extern "C" fn track_rejection(message: v8::PromiseRejectMessage) {
    /// Enough to find one that stays unhandled, and few enough to search.
    const TRACKED: usize = 1000;
    // SAFETY: the engine calls this on its own thread, inside the promise's context.
    v8::callback_scope!(unsafe scope, &message);
    let promise = message.get_promise();
    UNHANDLED.with_borrow_mut(|unhandled| match (message.get_event(), message.get_value()) {
        (v8::PromiseRejectEvent::PromiseRejectWithNoHandler, Some(reason))
            if unhandled.len() < TRACKED =>
        {
            unhandled.push((v8::Global::new(scope, promise), v8::Global::new(scope, reason)));
        }
        (v8::PromiseRejectEvent::PromiseHandlerAddedAfterReject, _) => {
            unhandled
                .retain(|(held, _)| !v8::Local::new(scope, held).strict_equals(promise.into()));
        }
        _ => {}
    });
}

pub(super) fn serve(jobs: &Receiver<Job>, port: Port) {
    let (events, shared) = (port.events.clone(), port.shared.clone());
    let Some(mut runtime) = boot(port) else { return };
    let state = runtime.op_state();
    runtime.v8_isolate().set_promise_reject_callback(track_rejection);
    let native = Native::attach(&mut runtime);
    let _ = shared.isolate.set(Some(runtime.v8_isolate().thread_safe_handle()));

    for job in jobs {
        state.borrow().borrow::<Port>().answers.try_iter().for_each(drop);
        deno_core::scope!(scope, runtime);
        let mut ending = run(scope, &native, &job).unwrap_or(Ending::Broken);
        if native.was_terminated() {
            // What the script left queued must fail now, and not run during the next call.
            native.drain(scope);
            UNHANDLED.take();
            if !shared.halting.load(Ordering::SeqCst) {
                ending = Ending::OutOfMemory { dropped: make_room(scope, &job.script.names) };
            }
            native.restore();
        }
        UNHANDLED.take();
        let _ = events.send(Event::Ended(ending));
    }
}

fn run(scope: &mut v8::PinScope, native: &Native, job: &Job) -> Option<Ending> {
    let body = native.evaluate(scope, &job.script.source, &job.file)?;
    control(scope, "start", &[body])?;
    loop {
        scope.perform_microtask_checkpoint();
        if !control(scope, "step", &[])?.is_true() {
            break;
        }
    }
    let unhandled = UNHANDLED.take();
    let reasons: Vec<_> =
        unhandled.iter().map(|(_, reason)| v8::Local::new(scope, reason)).collect();
    let ending = control(scope, "finish", &reasons)?.to_rust_string_lossy(scope);
    // Printing a value runs its getters, and nothing that they queue may wait for the next call.
    scope.perform_microtask_checkpoint();
    serde_json::from_str(&ending).ok()
}

/// Calls a method of `$gb`, which `main.js` defines.
fn control<'s>(
    scope: &mut v8::PinScope<'s, '_>,
    method: &str,
    arguments: &[v8::Local<v8::Value>],
) -> Option<v8::Local<'s, v8::Value>> {
    v8::tc_scope!(let scope, scope);
    let (object, method) = (v8::String::new(scope, "$gb")?, v8::String::new(scope, method)?);
    let object = scope.get_current_context().global(scope).get(scope, object.into())?;
    let method = object.try_cast::<v8::Object>().ok()?.get(scope, method.into())?;
    method.try_cast::<v8::Function>().ok()?.call(scope, object, arguments)
}

/// Drops the script's own bindings, last first, until the next script has room to run.
fn make_room(scope: &mut v8::PinScope, names: &[String]) -> Option<Vec<String>> {
    control(scope, "reset", &[])?;
    let global = scope.get_current_context().global(scope);
    let mut names = names.iter().rev();
    let mut dropped = Vec::new();
    loop {
        scope.low_memory_notification();
        if scope.get_heap_statistics().total_heap_size() < limits::HEAP_BYTES / 4 * 3 {
            return Some(dropped);
        }
        let name = names.next()?;
        let key = v8::String::new(scope, name)?.into();
        if global.has(scope, key)? {
            global.delete(scope, key);
            dropped.push(name.clone());
        }
    }
}
