//! The threads that share work, on a system that has them.

use std::cell::Cell;
use std::sync::{LazyLock, Mutex};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

/// More than so many would cost more to wake than they save.
const MAX_CORES: usize = 8;

/// It is None if there is only one core, or no thread can be started. A panic in a job that nothing waits for must not
/// end the program.
static POOL: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    ThreadPoolBuilder::new().panic_handler(drop).build().ok().filter(|pool| pool.current_num_threads() > 1)
});

/// These work beside the calling thread, so there is one fewer than there are cores. Each that finds work wakes the
/// others of its pool, and a spare one would only take a core's time from the rest.
static HELPERS: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().num_threads(count() - 1).build().ok());

thread_local!(static HANDS_OVER: Cell<bool> = const { Cell::new(true) });

/// From now on, this thread does all of [`work_ahead`] and [`run_library`] itself. Call it before work that cannot be
/// trusted: the time that it takes on other threads cannot be counted, and a panic there may leave Rapier waiting.
pub fn hand_nothing_over() {
    HANDS_OVER.set(false);
}

fn pool_to_hand_over_to() -> Option<&'static ThreadPool> {
    HANDS_OVER.get().then(|| POOL.as_ref())?
}

/// Returns how many cores share the work.
pub fn count() -> usize {
    POOL.as_ref().map_or(1, |pool| pool.current_num_threads().min(MAX_CORES))
}

/// Runs `work` on this thread, and at the same time on so many others. It is told whether it is on one of those.
pub(super) fn with_helpers(helpers: usize, work: &(dyn Fn(bool) + Sync)) {
    let Some(pool) = &*HELPERS else { return work(false) };
    pool.in_place_scope(|scope| {
        (0..helpers).for_each(|_| scope.spawn(|_| work(true)));
        work(false);
    });
}

/// Begins work on another core, if there is one. Nothing waits for it, so whoever needs its result must be able to do
/// the work itself, as with a `OnceLock`.
pub(crate) fn work_ahead(work: impl FnOnce() + Send + 'static) {
    match pool_to_hand_over_to() {
        Some(pool) => pool.spawn(work),
        None => work(),
    }
}

/// Runs a library that shares its work by rayon: on all cores if `is_large`, and otherwise on this thread alone.
pub(crate) fn run_library(is_large: bool, work: impl FnOnce() + Send) {
    // Rapier blocks a thread until another has done a job, so several games at once could leave none to do it.
    static TURN: Mutex<()> = Mutex::new(());
    // Left to itself, rayon would hand even the least work to a pool of its own, and wait for that to wake.
    thread_local!(static OWN_POOL: Option<ThreadPool> = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().ok());
    match is_large.then(|| pool_to_hand_over_to().zip(TURN.try_lock().ok())).flatten() {
        Some((pool, _turn)) => pool.install(work),
        None => OWN_POOL.with(|_| work()),
    }
}
