//! The signal that ends a call early.

use std::sync::Arc;
use std::time::Duration;

use glovebox_protocol::{Error, Result};
use parking_lot::{Condvar, Mutex, MutexGuard};

/// Long work checks it between steps and sleeps on it. Clones share one signal.
#[derive(Clone, Default)]
pub struct Stop(Arc<(Mutex<Option<Error>>, Condvar)>);

impl Stop {
    /// The first reason stands.
    pub fn raise(&self, reason: Error) {
        self.0.0.lock().get_or_insert(reason);
        self.0.1.notify_all();
    }

    pub fn check(&self) -> Result<()> {
        self.0.0.lock().clone().map_or(Ok(()), Err)
    }

    pub fn lock<'a, T>(&self, mutex: &'a Mutex<T>) -> Result<MutexGuard<'a, T>> {
        loop {
            self.check()?;
            if let Some(guard) = mutex.try_lock_for(Duration::from_millis(20)) {
                return Ok(guard);
            }
        }
    }

    pub fn sleep(&self, duration: Duration) -> Result<()> {
        let mut reason = self.0.0.lock();
        self.0.1.wait_while_for(&mut reason, |reason| reason.is_none(), duration);
        reason.clone().map_or(Ok(()), Err)
    }
}
