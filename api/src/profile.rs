//! Where a game's time and memory go. The clock is read here, and reaches no script.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use orrery_content::Text;

use crate::Game;

/// Of spans kept for a trace. Later ones count in the totals alone.
const MAX_SPANS: usize = 1_000_000;

/// What is its own: without the behaviours that it called.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub time: Duration,
    /// In bytes, whether or not they have been freed since.
    pub allocated: u64,
    pub calls: u64,
}

pub struct Span {
    pub name: Text,
    /// From the start of the profile.
    pub start: Duration,
    pub length: Duration,
}

pub struct Profile {
    started: Instant,
    /// For each span under way, the cost of those within it so far.
    open: Vec<Cost>,
    /// By a behaviour's qualified name, or by a step of the tick, which has no colon.
    pub costs: BTreeMap<Text, Cost>,
    pub spans: Vec<Span>,
}

impl Game {
    /// Starts a profile afresh, and returns the one that was under way. Call it between ticks.
    pub fn restart_profile(&self) -> Option<Profile> {
        let profile = Profile { started: Instant::now(), open: Vec::new(), costs: BTreeMap::new(), spans: Vec::new() };
        self.profile.replace(Some(profile))
    }

    pub fn stop_profile(&self) -> Option<Profile> {
        self.profile.take()
    }

    /// How many instances each behaviour has.
    pub fn instance_counts(&self) -> BTreeMap<Text, usize> {
        self.ranked_behaviours().iter().map(|it| (it.name.text().clone(), it.instances().len())).collect()
    }

    #[inline]
    pub(crate) fn measured<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = self.profile.borrow_mut().as_mut().map(|profile| {
            profile.open.push(Cost::default());
            (Instant::now(), self.vm.allocated())
        });
        let result = work();
        if let Some(((started, allocated), profile)) = start.zip(self.profile.borrow_mut().as_mut()) {
            profile.close(name, started, self.vm.allocated() - allocated);
        }
        result
    }
}

impl Profile {
    fn close(&mut self, name: &str, started: Instant, allocated: u64) {
        let (length, inner) = (started.elapsed(), self.open.pop().unwrap_or_default());
        if let Some(outer) = self.open.last_mut() {
            outer.time += length;
            outer.allocated += allocated;
        }
        let name = self.costs.get_key_value(name).map_or_else(|| name.into(), |(known, _)| known.clone());
        let cost = self.costs.entry(name.clone()).or_default();
        cost.time += length.saturating_sub(inner.time);
        cost.allocated += allocated - inner.allocated;
        cost.calls += 1;
        if self.spans.len() < MAX_SPANS {
            self.spans.push(Span { name, start: started - self.started, length });
        }
    }
}
