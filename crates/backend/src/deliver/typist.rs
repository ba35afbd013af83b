//! Sharing one keyboard with a person who may be typing.

use std::thread;
use std::time::{Duration, Instant};

use glovebox_protocol::{Error, FRAME, Progress, Result};
use parking_lot::{Mutex, MutexGuard};

use crate::Person;

/// Longer than the gaps within a sentence.
const PAUSE: Duration = Duration::from_secs(1);
pub const PATIENCE: Duration = Duration::from_secs(10);

/// A process serves one desktop.
static KEYBOARD: Mutex<()> = Mutex::new(());

/// A pause in the person's typing. One action has it at a time, so that none queues behind another
/// while the pause ends, or takes the other's held key for the person's.
pub struct Pause {
    pub was_waited_for: bool,
    _keyboard: MutexGuard<'static, ()>,
}

/// `None` if the person doesn't pause in time.
pub fn await_pause(person: &dyn Person, progress: &Progress) -> Result<Option<Pause>> {
    let mut was_waited_for = KEYBOARD.is_locked();
    let _keyboard = progress.lock("another action in the foreground", &KEYBOARD)?;
    let mut last_held = None;
    let has_paused = progress.wait("the person to pause", PATIENCE).every(FRAME).until(|| {
        last_held = person.holds_key().then(|| progress.now()).or(last_held);
        let last = person.last_typed().max(last_held);
        let has_paused = last.is_none_or(|last| progress.since(last) >= PAUSE);
        was_waited_for |= !has_paused;
        Result::<_>::Ok(has_paused)
    })?;
    Ok(has_paused.then_some(Pause { was_waited_for, _keyboard }))
}

pub fn has_typed_since(person: &dyn Person, time: Instant) -> bool {
    person.last_typed().is_some_and(|last| last > time)
}

/// Gives `work` a stop that follows the call's, and that the person's first key raises with
/// `interruption`.
pub fn until_typing<T>(
    person: &dyn Person,
    progress: &Progress,
    interruption: Error,
    work: impl FnOnce(&Progress) -> T,
) -> T {
    if person.last_typed().is_none() {
        return work(progress);
    }
    let (start, own) = (progress.now(), progress.detached());
    thread::scope(|scope| {
        scope.spawn(|| {
            while own.sleep("the person's next key", FRAME).is_ok() {
                let has_typed = has_typed_since(person, start);
                // Their key may be the one that stops the script.
                match progress.check() {
                    Err(reason) => drop(own.stop(reason)),
                    Ok(()) if has_typed => drop(own.stop(interruption.clone())),
                    Ok(()) => {}
                }
            }
        });
        let _ends_watch = RaiseOnDrop(&own, &interruption);
        work(&own)
    })
}

struct RaiseOnDrop<'a>(&'a Progress, &'a Error);

impl Drop for RaiseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop(self.1.clone());
    }
}
