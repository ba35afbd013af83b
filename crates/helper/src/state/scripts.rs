//! Running scripts, and what stops them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glovebox_backend::{Apps, PersonEvent};
use glovebox_protocol::{Error, ErrorKind, FromHelper, Pid, Progress};
use parking_lot::Mutex;

use super::client::{Client, ConnectionId};

/// The calls of one connection from a `Begin` to the next.
pub struct Script {
    pub progress: Progress,
    client: Arc<Client>,
    /// The apps that it has brought to the front.
    in_front: Mutex<HashSet<Pid>>,
    asking: AtomicBool,
}

pub fn stopped(cause: &str, hint: &str) -> Error {
    Error::new(ErrorKind::Stopped, cause, hint)
}

impl Script {
    pub fn new(client: Arc<Client>) -> Arc<Script> {
        let (progress, in_front, asking) = Default::default();
        Arc::new(Script { progress, client, in_front, asking })
    }

    pub fn report(&self, waiting_for: String) {
        self.client.send(&FromHelper::Waiting(waiting_for));
    }

    pub fn set_in_front(&self, pid: Pid, in_front: bool) {
        let mut apps = self.in_front.lock();
        let _ = if in_front { apps.insert(pid) } else { apps.remove(&pid) };
    }

    /// Going to the dialog and back is no switch of apps.
    pub fn asking<T>(&self, ask: impl FnOnce() -> T) -> T {
        self.asking.store(true, Ordering::Relaxed);
        let answer = ask();
        self.asking.store(false, Ordering::Relaxed);
        answer
    }

    /// False if it was stopped already.
    fn interrupt(&self, reason: &Error) -> bool {
        let running = self.progress.check().is_ok();
        if running {
            self.client.send_after(
                || drop(self.progress.stop(reason.clone())),
                &FromHelper::Stop(reason.clone()),
            );
        }
        running
    }

    /// The focus also moves when the app in front quits, and that is not the person's doing.
    fn was_switched_away_from(&self, pid: Option<Pid>, apps: &dyn Apps) -> bool {
        let mut in_front = self.in_front.lock();
        in_front.retain(|pid| apps.process(*pid).is_some());
        let elsewhere = !in_front.is_empty() && pid.is_none_or(|pid| !in_front.contains(&pid));
        elsewhere && !self.asking.load(Ordering::Relaxed)
    }
}

/// The scripts between their `Begin` and their `End`.
#[derive(Default)]
pub struct Scripts(Mutex<HashMap<ConnectionId, Arc<Script>>>);

const ASK_FIRST: &str = "Ask them before you go on.";

impl Scripts {
    pub fn begin(&self, id: ConnectionId, script: Arc<Script>) {
        self.0.lock().insert(id, script);
    }

    pub fn end(&self, id: ConnectionId) {
        self.0.lock().remove(&id);
    }

    fn stop(&self, reason: &Error, chosen: impl Fn(&Script) -> bool) -> usize {
        let scripts: Vec<_> = self.0.lock().values().cloned().collect();
        scripts.iter().filter(|script| chosen(script) && script.interrupt(reason)).count()
    }

    pub fn stop_others(&self, asker: &Script) -> usize {
        let reason = stopped("The person stopped the script with `glovebox stop`.", ASK_FIRST);
        self.stop(&reason, |script| !std::ptr::eq(script, asker))
    }

    pub fn notice(&self, event: PersonEvent, apps: &dyn Apps) {
        match event {
            PersonEvent::Escape => {
                self.stop(&stopped("The person pressed Escape.", ASK_FIRST), |_| true)
            }
            PersonEvent::SwitchedTo(pid) => {
                let cause = "The person switched apps after this script brought one to the front.";
                self.stop(&stopped(cause, ASK_FIRST), |script| {
                    script.was_switched_away_from(pid, apps)
                })
            }
        };
    }
}
