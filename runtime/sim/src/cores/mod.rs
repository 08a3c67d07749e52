//! Sharing work among the processor's cores. A browser has only the one.
//!
//! Jobs must not depend on each other, so that neither the number of cores nor their order can change a result. The
//! environment variable `RAYON_NUM_THREADS` sets how many are used.

#[cfg_attr(not(target_os = "emscripten"), path = "pool.rs")]
#[cfg_attr(target_os = "emscripten", path = "browser.rs")]
mod system;

use std::sync::Mutex;

use self::system::with_helpers;
pub use self::system::{count, hand_nothing_over};
pub(crate) use self::system::{run_library, work_ahead};

/// From so many jobs on, one more or less hardly changes a core's share.
const MANY_JOBS: usize = 16;

/// Returns into how many parts to cut an amount of work: one for each core that can be given at least `least` of it.
pub fn parts_for(amount: usize, least: usize) -> usize {
    if amount < 2 * least { 1 } else { count().min(amount / least) }
}

/// Does `work` for each job, and returns when all are done. Each core starts with its own `State`.
///
/// Waking another core takes some 50 µs, so this pays only for several times as much work. The calling thread does not
/// wait for that: it takes jobs itself. It takes them from the front and the others from the back, so that work which
/// comes again in every tick mostly finds its data in the same core's cache.
pub fn share<Job, State: Default>(
    jobs: impl ExactSizeIterator<Item = Job> + DoubleEndedIterator + Send,
    work: impl Fn(&mut State, Job) + Sync,
) {
    // Asking for the count starts the pool's threads, which a small game never needs.
    let helpers = if jobs.len() > 1 { jobs.len().min(count()) - 1 } else { 0 };
    // Of many short jobs, the last is left to this thread. It then finishes last, and need not sleep and be woken.
    let (left_to_caller, jobs) = (usize::from(jobs.len() >= MANY_JOBS), Mutex::new(jobs));
    let take_jobs = |is_helper: bool| {
        let next = || {
            let mut jobs = jobs.lock().ok()?;
            if is_helper { (jobs.len() > left_to_caller).then(|| jobs.next_back())? } else { jobs.next() }
        };
        let mut state = State::default();
        while let Some(job) = next() {
            work(&mut state, job);
        }
    };
    if helpers == 0 { take_jobs(false) } else { with_helpers(helpers, &take_jobs) }
}
