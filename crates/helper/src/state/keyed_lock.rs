//! A lock for each key, whose waiters can be stopped.

use std::collections::HashSet;
use std::hash::Hash;
use std::time::Duration;

use glovebox_backend::Stop;
use glovebox_protocol::Result;
use parking_lot::Mutex;

#[derive(Default)]
pub struct KeyedLock<K>(Mutex<HashSet<K>>);

pub struct KeyGuard<'a, K: Eq + Hash>(&'a KeyedLock<K>, K);

impl<K: Clone + Eq + Hash> KeyedLock<K> {
    pub fn lock(&self, key: K, stop: &Stop) -> Result<KeyGuard<'_, K>> {
        while !self.0.lock().insert(key.clone()) {
            stop.sleep(Duration::from_millis(10))?;
        }
        Ok(KeyGuard(self, key))
    }
}

impl<K: Eq + Hash> Drop for KeyGuard<'_, K> {
    fn drop(&mut self) {
        self.0.0.lock().remove(&self.1);
    }
}
