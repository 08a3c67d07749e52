//! Does as `pool.rs`, with the one core that a browser gives.

pub fn hand_nothing_over() {}

pub fn count() -> usize {
    1
}

pub(super) fn with_helpers(_: usize, work: &(dyn Fn(bool) + Sync)) {
    work(false);
}

pub(crate) fn work_ahead(work: impl FnOnce() + Send + 'static) {
    work();
}

pub(crate) fn run_library(_: bool, work: impl FnOnce() + Send) {
    work();
}
