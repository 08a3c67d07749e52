//! The snapshots that the timeline keeps, and how often it takes and drops them.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use orrery_content::Result;
use orrery_sim::TICKS_PER_SECOND;
use rustc_hash::FxHashMap;

use crate::game::Game;
use crate::game::snapshot::Snapshot;
use crate::machine::slots::SlotChanges;
use crate::machine::storage::StorageMoment;

/// A moment is kept once the ticks since the last have taken so many times as long as keeping one does, and at least
/// so long. The first bounds what the history costs, and together they bound how long it takes to reach a tick.
const TICKS_PER_COST: u32 = 13;
const MIN_SPACING: Duration = Duration::from_millis(40);
/// The most that the moments may take. Inputs have the rest of the history's 256 MiB.
const MAX_BYTES: usize = 192 << 20;
const MAX_MOMENTS: usize = 300;
/// The moments of so many of the latest ticks are the last to be dropped.
const RECENT_TICKS: u64 = 61 * TICKS_PER_SECOND as u64;
/// The world holds a script's mesh in about twice its size, with its collider.
const MESH_FACTOR: usize = 2;

/// A snapshot, with what the game had stored by then. Its ticks must read the same when they are run again.
pub(crate) struct Moment {
    snapshot: Snapshot,
    storage: StorageMoment,
    slots: SlotChanges,
}

impl Moment {
    /// Returns about how many bytes it takes, but for scripts' meshes and saved games.
    pub fn bytes(&self) -> usize {
        self.snapshot.bytes + self.storage.bytes()
    }
}

impl Game {
    pub(crate) fn moment(&self) -> Result<Moment> {
        let machine = &self.play.machine;
        Ok(Moment {
            snapshot: self.snapshot(false)?,
            storage: machine.storage.moment(),
            slots: machine.slots.changes.borrow().clone(),
        })
    }

    pub(crate) fn go_back_to(&self, moment: &Moment) -> Result<()> {
        self.play.machine.storage.go_back_to(&moment.storage);
        self.play.machine.slots.changes.replace(moment.slots.clone());
        self.restore(&moment.snapshot)
    }
}

#[derive(Default)]
pub(super) struct Moments {
    pub by_tick: BTreeMap<u64, Rc<Moment>>,
    /// How long the ticks since the last moment have taken, and how long keeping that one did.
    pub spent: Duration,
    pub cost: Duration,
    /// Whether something other than input has changed the game between ticks, so that no moment leads to the next.
    pub are_all_needed: bool,
}

impl Moments {
    /// A gap that is being played through again gets a moment only if it is far too long. Someone is waiting.
    pub fn is_due(&self, is_in_the_past: bool) -> bool {
        self.spent >= MIN_SPACING.max(TICKS_PER_COST * self.cost) * if is_in_the_past { 2 } else { 1 }
    }

    /// Returns the latest moment that is not after a tick.
    pub fn at_or_before(&self, tick: u64) -> Option<(u64, Rc<Moment>)> {
        self.by_tick.range(..=tick).next_back().map(|(tick, moment)| (*tick, moment.clone()))
    }

    pub fn bytes(&self) -> usize {
        let moments = || self.by_tick.values();
        let meshes: FxHashMap<_, _> = moments().flat_map(|it| it.snapshot.meshes.iter().copied()).collect();
        let saves: FxHashMap<_, _> =
            moments().flat_map(|it| it.slots.values().flatten()).map(|it| (it.as_ptr(), it.len())).collect();
        moments().map(|it| it.bytes()).sum::<usize>()
            + MESH_FACTOR * meshes.values().sum::<usize>()
            + saves.values().sum::<usize>()
    }

    /// Drops moments until the rest fit. Their ticks can still be reached, from an earlier moment. What is kept is
    /// dense near the tick `now` and in the last minute before `end`, and thins out away from those.
    pub fn thin_out(&mut self, now: u64, end: u64) {
        if self.are_all_needed {
            while self.by_tick.len() > 1 && self.bytes() > MAX_BYTES {
                self.by_tick.pop_first();
            }
            return;
        }
        while self.by_tick.len() > MAX_MOMENTS || (self.by_tick.len() > 2 && self.bytes() > MAX_BYTES) {
            let ticks: Vec<_> = self.by_tick.keys().copied().collect();
            let worth = |[before, tick, after]: &[u64; 3]| {
                let (is_recent, gap) = (after + RECENT_TICKS > end, after - before);
                (is_recent, if is_recent { gap } else { (gap << 16) / (tick.abs_diff(now).min(end - tick) + 1) })
            };
            self.by_tick.remove(&ticks.array_windows().copied().min_by_key(worth).map_or(now, |[_, tick, _]| tick));
        }
    }
}
