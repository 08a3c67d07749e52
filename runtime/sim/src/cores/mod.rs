//! Sharing work among the processor's cores. A browser has only the one.
//!
//! Jobs must not depend on each other, so that neither the number of cores nor their order can change a result. The
//! environment variable `RAYON_NUM_THREADS` sets how many are used.

use std::sync::Mutex;

/// More than so many would cost more to wake than they save.
#[cfg(not(target_os = "emscripten"))]
const MAX_CORES: usize = 8;

/// Returns how many cores share the work.
pub fn count() -> usize {
    #[cfg(not(target_os = "emscripten"))]
    return rayon_core::current_num_threads().min(MAX_CORES);
    #[cfg(target_os = "emscripten")]
    1
}

/// Does `work` for each job, and returns when all are done. Each core starts with its own `State`.
///
/// Waking another core takes some 50 µs, so this pays only for several times as much work. The calling thread does not
/// wait for that: it takes jobs itself.
pub fn share<Job, State: Default>(
    jobs: impl ExactSizeIterator<Item = Job> + Send,
    work: impl Fn(&mut State, Job) + Sync,
) {
    // Asking for the count starts the pool's threads, which a small game never needs.
    let (helpers, jobs) = (if jobs.len() > 1 { jobs.len().min(count()) - 1 } else { 0 }, Mutex::new(jobs));
    let take_jobs = || {
        let (mut state, next) = (State::default(), || jobs.lock().ok()?.next());
        while let Some(job) = next() {
            work(&mut state, job);
        }
    };
    if helpers == 0 { take_jobs() } else { with_helpers(helpers, &take_jobs) }
}

/// Runs `work` on this thread, and at the same time on so many others.
#[cfg(not(target_os = "emscripten"))]
fn with_helpers(helpers: usize, work: &(dyn Fn() + Sync)) {
    rayon_core::in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| work()));
        work();
    });
}

#[cfg(target_os = "emscripten")]
fn with_helpers(_: usize, work: &(dyn Fn() + Sync)) {
    work();
}
