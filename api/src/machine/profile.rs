//! Where a game's time and memory go. The clock is read here, and reaches no script.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use orrery_content::Text;

use crate::host::Clock;
use crate::vm::Vm;

/// The most spans that are kept for a trace. Later ones count only in the totals.
const MAX_SPANS: usize = 1_000_000;

/// What a step or a behaviour has cost, without the behaviours that it called.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub time: Duration,
    /// The bytes that it asked for, whether or not they have been freed since.
    pub allocated: u64,
    pub calls: u64,
}

pub struct Span {
    pub name: Text,
    /// When the span began, counted from the start of the profile.
    pub start: Duration,
    pub length: Duration,
}

#[derive(Default)]
pub struct Profile {
    started: Duration,
    /// For each span that is under way, this holds the cost of the spans within it so far.
    open: Vec<Cost>,
    /// The costs so far, by a behaviour's qualified name or by the name of a step of the tick, which has no colon.
    pub costs: BTreeMap<Text, Cost>,
    /// The same, since [`Profiler::take_recent`] last took them.
    recent: BTreeMap<Text, Cost>,
    pub spans: Vec<Span>,
}

/// Measures the steps of a tick and the calls of behaviours, while a profile is under way.
pub struct Profiler {
    clock: Rc<dyn Clock>,
    vm: Rc<Vm>,
    profile: RefCell<Option<Profile>>,
}

impl Profiler {
    pub(crate) fn new(clock: Rc<dyn Clock>, vm: Rc<Vm>) -> Self {
        Self { clock, vm, profile: RefCell::default() }
    }

    /// Starts a profile, unless one is under way. Call it between ticks.
    pub fn start(&self) {
        self.profile
            .borrow_mut()
            .get_or_insert_with(|| Profile { started: self.clock.wall_time(), ..Profile::default() });
    }

    /// Returns the costs since the last call, with no spans. It starts a profile if none is under way.
    pub fn take_recent(&self) -> Profile {
        self.start();
        let costs = self.profile.borrow_mut().as_mut().map(|profile| std::mem::take(&mut profile.recent));
        Profile { costs: costs.unwrap_or_default(), ..Profile::default() }
    }

    pub fn stop(&self) -> Option<Profile> {
        self.profile.take()
    }

    /// Runs `work`, and counts its time and its allocations under `name`.
    #[inline]
    pub(crate) fn measure<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = self.profile.borrow_mut().as_mut().map(|profile| {
            profile.open.push(Cost::default());
            (self.clock.wall_time(), self.vm.allocated())
        });
        let result = work();
        if let Some(((started, allocated), profile)) = start.zip(self.profile.borrow_mut().as_mut()) {
            profile.close(name, started, self.clock.wall_time() - started, self.vm.allocated() - allocated);
        }
        result
    }
}

impl Profile {
    fn close(&mut self, name: &str, started: Duration, length: Duration, allocated: u64) {
        let inner = self.open.pop().unwrap_or_default();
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
