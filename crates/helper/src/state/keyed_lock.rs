//! A lock for each key, whose waiters can be stopped.

use std::collections::HashSet;
use std::hash::Hash;
use std::time::Duration;

use glovebox_protocol::{Progress, Result};
use parking_lot::Mutex;

#[derive(Default)]
pub struct KeyedLock<K>(Mutex<HashSet<K>>);

pub struct KeyGuard<'a, K: Eq + Hash>(&'a KeyedLock<K>, K);

impl<K: Clone + Eq + Hash> KeyedLock<K> {
    pub fn lock(&self, what: &'static str, key: K, progress: &Progress) -> Result<KeyGuard<'_, K>> {
        progress
            .wait(what, Duration::MAX)
            .until(|| Result::<_>::Ok(self.0.lock().insert(key.clone())))?;
        Ok(KeyGuard(self, key))
    }
}

impl<K: Eq + Hash> Drop for KeyGuard<'_, K> {
    fn drop(&mut self) {
        self.0.0.lock().remove(&self.1);
    }
}
