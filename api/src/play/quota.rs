//! Sharing a limit among packs, so that the one that is refused is the one that took it.

use rustc_hash::FxHashMap;

use crate::packs::PackId;

/// A pack may hold up to this many times what is left for all: four fifths, if it is alone.
const SHARE: usize = 4;

#[derive(Default)]
pub(crate) struct Quota {
    held: FxHashMap<PackId, usize>,
    total: usize,
}

impl Quota {
    pub fn allows(&self, pack: PackId, limit: usize) -> bool {
        self.held.get(&pack).copied().unwrap_or(0) < SHARE * limit.saturating_sub(self.total)
    }

    pub fn take(&mut self, pack: PackId) {
        *self.held.entry(pack).or_default() += 1;
        self.total += 1;
    }

    pub fn give_back(&mut self, pack: PackId) {
        self.held.entry(pack).and_modify(|held| *held -= 1);
        self.total -= 1;
    }
}
