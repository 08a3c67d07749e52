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
    /// The same, since [`Game::recent_profile`] last took them.
    recent: BTreeMap<Text, Cost>,
    pub spans: Vec<Span>,
}

impl Game {
    /// Call it between ticks.
    pub fn start_profile(&self) {
        self.profile.borrow_mut().get_or_insert_with(Profile::start);
    }

    /// The costs since the last call, with no spans. The first starts a profile, if none is under way.
    pub fn recent_profile(&self) -> Profile {
        let mut profile = self.profile.borrow_mut();
        Profile { costs: std::mem::take(&mut profile.get_or_insert_with(Profile::start).recent), ..Profile::start() }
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
    fn start() -> Self {
        let (open, costs, recent, spans) = Default::default();
        Self { started: Instant::now(), open, costs, recent, spans }
    }

    fn close(&mut self, name: &str, started: Instant, allocated: u64) {
        let (length, inner) = (started.elapsed(), self.open.pop().unwrap_or_default());
        if let Some(outer) = self.open.last_mut() {
            outer.time += length;
            outer.allocated += allocated;
        }
        let name = self.costs.get_key_value(name).map_or_else(|| name.into(), |(known, _)| known.clone());
        for cost in [&mut self.costs, &mut self.recent].map(|costs| costs.entry(name.clone()).or_default()) {
            cost.time += length.saturating_sub(inner.time);
            cost.allocated += allocated - inner.allocated;
            cost.calls += 1;
        }
        if self.spans.len() < MAX_SPANS {
            self.spans.push(Span { name, start: started - self.started, length });
        }
    }
}
