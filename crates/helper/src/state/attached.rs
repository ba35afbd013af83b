//! The apps that are being followed: one `Driver` for each, whoever uses it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glovebox_backend::{Apps, Driver, RunningApp, Seen, SharedBackend};
use glovebox_protocol::{Pid, Progress, Result};
use parking_lot::Mutex;

use super::client::ConnectionId;

/// How long an app is still followed after its last session has gone.
const DETACH_DELAY: Duration = Duration::from_secs(60);

#[derive(Default)]
struct Slot {
    /// Has its own lock, so that attaching to a frozen app holds up no other.
    driver: Arc<Mutex<Option<Arc<Driver>>>>,
    /// For each connection and handle.
    seen: HashMap<(ConnectionId, Pid), Arc<Mutex<Seen>>>,
    left_at: Option<Instant>,
}

/// By pid and start time.
#[derive(Default)]
pub struct Attached(Mutex<HashMap<(Pid, u64), Slot>>);

impl Attached {
    pub fn get(
        &self,
        backend: &SharedBackend,
        app: &RunningApp,
        user: (ConnectionId, Pid),
        progress: &Progress,
        new_seen: impl FnOnce() -> Result<Seen>,
    ) -> Result<(Arc<Driver>, Arc<Mutex<Seen>>)> {
        let (driver, seen) = {
            let mut slots = self.0.lock();
            let slot = slots.entry((app.pid, app.started)).or_default();
            let seen = match slot.seen.entry(user) {
                Entry::Occupied(seen) => seen.into_mut(),
                Entry::Vacant(place) => place.insert(Arc::new(Mutex::new(new_seen()?))),
            };
            (slot.driver.clone(), seen.clone())
        };
        let mut driver = progress.lock("another session to attach", &driver)?;
        let attached = match driver.take() {
            Some(attached) => attached,
            None => Arc::new(Driver::attach(backend.clone(), app.clone(), progress)?),
        };
        Ok((driver.insert(attached).clone(), seen))
    }

    pub fn leave(&self, user: ConnectionId) {
        for slot in self.0.lock().values_mut() {
            if slot.seen.extract_if(|(id, _), _| *id == user).count() > 0 {
                slot.left_at = Some(Instant::now());
            }
        }
    }

    /// Lets go of the apps that are gone or unused.
    pub fn sweep(&self, apps: &dyn Apps) {
        let over = |(pid, started): &(Pid, u64), slot: &mut Slot| {
            let unused =
                slot.seen.is_empty() && slot.left_at.is_some_and(|at| at.elapsed() > DETACH_DELAY);
            unused || apps.process(*pid).is_none_or(|app| app.started != *started)
        };
        // Detaching may wait on the app, so it happens outside the lock.
        let slots: Vec<_> = self.0.lock().extract_if(over).collect();
        drop(slots);
    }
}
