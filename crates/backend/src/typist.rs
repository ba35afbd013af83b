//! Sharing one keyboard with a person who may be typing.

use std::thread;
use std::time::{Duration, Instant};

use glovebox_protocol::{Error, Result};
use parking_lot::{Mutex, MutexGuard};

use crate::{Person, Stop};

/// Longer than the gaps within a sentence.
const PAUSE: Duration = Duration::from_secs(1);
pub const PATIENCE: Duration = Duration::from_secs(10);
const LOOK_AGAIN: Duration = Duration::from_millis(20);

/// A process serves one desktop.
static KEYBOARD: Mutex<()> = Mutex::new(());

/// A pause in the person's typing. One action has it at a time, so that none queues behind another
/// while the pause ends, or takes the other's held key for the person's.
pub struct Pause {
    pub was_waited_for: bool,
    _keyboard: MutexGuard<'static, ()>,
}

/// `None` if the person doesn't pause in time.
pub fn await_pause(person: &dyn Person, stop: &Stop) -> Result<Option<Pause>> {
    let mut was_waited_for = KEYBOARD.is_locked();
    let _keyboard = stop.lock(&KEYBOARD)?;
    let (start, mut last_held) = (Instant::now(), None);
    while start.elapsed() < PATIENCE {
        if person.holds_key() {
            last_held = Some(Instant::now());
        }
        if person.last_typed().max(last_held).is_none_or(|last| last.elapsed() >= PAUSE) {
            return Ok(Some(Pause { was_waited_for, _keyboard }));
        }
        was_waited_for = true;
        stop.sleep(LOOK_AGAIN)?;
    }
    Ok(None)
}

pub fn has_typed_since(person: &dyn Person, time: Instant) -> bool {
    person.last_typed().is_some_and(|last| last > time)
}

/// Gives `work` a stop that follows `stop`, and that the person's first key raises with
/// `interruption`.
pub fn until_typing<T>(
    person: &dyn Person,
    stop: &Stop,
    interruption: Error,
    work: impl FnOnce(&Stop) -> T,
) -> T {
    if person.last_typed().is_none() {
        return work(stop);
    }
    let (start, own_stop) = (Instant::now(), Stop::default());
    thread::scope(|scope| {
        scope.spawn(|| {
            while own_stop.sleep(LOOK_AGAIN).is_ok() {
                let has_typed = has_typed_since(person, start);
                // Their key may be the one that stops the script.
                match stop.check() {
                    Err(reason) => own_stop.raise(reason),
                    Ok(()) if has_typed => own_stop.raise(interruption.clone()),
                    Ok(()) => {}
                }
            }
        });
        let _ends_watch = RaiseOnDrop(&own_stop, &interruption);
        work(&own_stop)
    })
}

struct RaiseOnDrop<'a>(&'a Stop, &'a Error);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.raise(self.1.clone());
    }
}
