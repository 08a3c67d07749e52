//! For walks over arrays that outgrow the cache, which the processor does not foresee soon enough.

use prefetch_index::prefetch_index;

pub(crate) const LINE_BYTES: usize = 64;

/// Starts to bring into the cache so many `lines`, from `distance` bytes after `field`. They need not exist.
#[inline(always)]
pub(crate) fn lines_after(field: &bool, distance: usize, lines: usize) {
    (0..lines).for_each(|line| prefetch_index(std::slice::from_ref(field), distance + line * LINE_BYTES));
}
