//! Work on several cores, with the results in the order of the items.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Each worker holds a recording in memory.
const MOST_WORKERS: usize = 4;
/// As much as a main thread has.
const STACK: usize = 8 << 20;

/// The first failure stops the rest.
pub(crate) fn map<T: Sync, R: Send, E: Send>(
    items: &[T],
    progress: &(dyn Fn(usize, usize) + Sync),
    work: impl Fn(&T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let mut done = Vec::new();
        loop {
            let at = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(at) else { return done };
            progress(at, items.len());
            let result = work(item);
            if result.is_err() {
                next.store(items.len(), Ordering::Relaxed);
            }
            done.push((at, result));
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let mut done = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let start = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, worker).ok();
        let others: Vec<_> =
            (1..cores.min(MOST_WORKERS).min(items.len())).filter_map(start).collect();
        let mut done = worker();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        done
    });
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}
