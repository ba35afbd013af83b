//! Several AX messages in flight at once. The app answers one at a time, so this saves their transit.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::element::AxResult;

const MOST_THREADS: usize = 4;
/// Fewer items don't make up for starting a thread.
const LEAST_PER_THREAD: usize = 8;

/// The results in the order of `items`. The first error ends all the work, since each further call
/// to a frozen app would wait out its own deadline.
pub fn try_map<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> AxResult<R> + Sync,
) -> AxResult<Vec<R>> {
    let share = items.len().div_ceil(MOST_THREADS).max(LEAST_PER_THREAD);
    if items.len() <= share {
        return items.iter().map(work).collect();
    }
    let failed = AtomicBool::new(false);
    let run = |part: &[T]| -> Vec<_> {
        let pending = part.iter().take_while(|_| !failed.load(Ordering::Relaxed));
        pending
            .map(|item| work(item).inspect_err(|_| failed.store(true, Ordering::Relaxed)))
            .collect()
    };
    thread::scope(|scope| {
        let workers: Vec<_> = items.chunks(share).map(|part| scope.spawn(|| run(part))).collect();
        let joined = workers.into_iter().map(|worker| worker.join());
        joined
            .flat_map(|part| part.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    })
}
