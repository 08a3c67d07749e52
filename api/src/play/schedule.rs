//! Timers, posted events and waiting tasks: all that is due at a later tick.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mlua::{MultiValue, Thread};
use orrery_content::{Diagnostic, Location, Result};
use orrery_sim::{PARTS_PER_TICK, WorldClock};
use serde::{Deserialize, Serialize};

use super::events::Event;
use super::instances::Instance;
use super::quota::Quota;
use crate::packs::PackId;
use crate::vm::Account;

const MAX_JOBS: usize = 250_000;

pub(crate) struct Timer {
    pub owner: Rc<Instance>,
    pub method: Box<str>,
    pub arguments: MultiValue,
    /// The period in ticks, if the timer repeats. It need not be whole, and is at least one.
    pub period: Option<f64>,
    /// How often the timer has come due.
    pub calls: Cell<u64>,
}

/// A coroutine that belongs to an instance.
#[derive(Clone)]
pub(crate) struct Task {
    pub owner: Rc<Instance>,
    /// The mod that started the task, or else its owner's pack.
    pub pack: PackId,
    pub thread: Thread,
    /// Where the task's body is defined, and the body's name if it has one.
    pub body: Option<(Location, Option<Rc<str>>)>,
}

pub(crate) enum JobKind {
    Timer(Timer),
    /// An event, and the account that pays for its delivery.
    Post(Event, Option<Rc<Account>>),
    Task(Task),
}

impl JobKind {
    fn owner(&self) -> Option<&Rc<Instance>> {
        match self {
            Self::Timer(Timer { owner, .. }) | Self::Task(Task { owner, .. }) => Some(owner),
            Self::Post(..) => None,
        }
    }

    pub fn keeps_real_time(&self) -> bool {
        self.owner().is_some_and(|owner| owner.behaviour.definition().while_paused)
    }

    fn time_base(&self) -> TimeBase {
        if self.keeps_real_time() { TimeBase::Always } else { TimeBase::InPlay }
    }

    /// Timers, then posted events, then tasks; each kind in its owners' turns.
    fn run_order(&self) -> (u8, Option<(usize, u64)>) {
        let kind = match self {
            Self::Timer(_) => 0,
            Self::Post(..) => 1,
            Self::Task(_) => 2,
        };
        (kind, self.owner().map(|owner| owner.run_order()))
    }
}

/// Says which time a job goes by: real time, or the time of play, which pauses and is scaled. Both are in parts of a
/// tick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum TimeBase {
    InPlay,
    Always,
}

impl TimeBase {
    fn now(self, clock: WorldClock) -> u64 {
        if self == Self::Always { clock.ticks * PARTS_PER_TICK } else { clock.parts_played }
    }

    /// Returns the time as it stood when this tick began.
    fn before(self, clock: WorldClock) -> u64 {
        let step = if self == Self::Always { PARTS_PER_TICK } else { clock.step_parts() * u64::from(!clock.paused) };
        self.now(clock).saturating_sub(step)
    }
}

/// Returns the time that is so many ticks after another. With none, it is just after, which is in the next tick.
fn ticks_after(time: u64, ticks: u64) -> u64 {
    time.saturating_add(ticks.saturating_mul(PARTS_PER_TICK).max(1))
}

pub(super) struct Job {
    pub work: Rc<JobKind>,
    pub pack: PackId,
    pub time_base: TimeBase,
    pub due: u64,
}

#[derive(Default)]
pub(crate) struct Schedule {
    pub(super) jobs: BTreeMap<u64, Job>,
    /// The time base, the due time and the id of each job. One that came due while its owner rested is in `jobs` alone.
    queue: BTreeSet<(TimeBase, u64, u64)>,
    /// The owner's serial and the id of each job that has an owner.
    owned: BTreeSet<(u64, u64)>,
    pub(super) last_id: u64,
    quota: Quota,
    /// The task that is running, and the ticks that it has asked to wait.
    pub running: Option<(mlua::Thread, u64)>,
}

impl Schedule {
    pub fn add(&mut self, work: JobKind, pack: PackId, ticks: u64, clock: WorldClock) -> Result<u64> {
        if !self.quota.allows(pack, MAX_JOBS) {
            let error =
                Diagnostic::error("too many timers, tasks and posted events are waiting: a pack may have 200,000");
            return Err(error.help("look for one that starts more than one of itself"));
        }
        self.last_id += 1;
        let due = ticks_after(work.time_base().now(clock), ticks);
        self.insert(self.last_id, Rc::new(work), pack, due);
        Ok(self.last_id)
    }

    pub fn cancel_timer(&mut self, id: u64) {
        if self.jobs.get(&id).is_some_and(|job| matches!(*job.work, JobKind::Timer(_))) {
            self.remove(id);
        }
    }

    pub fn cancel_jobs_of(&mut self, owner: &Instance) {
        while let Some(&(_, id)) = self.owned.range((owner.serial, 0)..=(owner.serial, u64::MAX)).next() {
            self.remove(id);
        }
    }

    /// Ends the timers, tasks and posted events that a pack has started.
    pub fn cancel_jobs_by(&mut self, pack: PackId) {
        let ids: Vec<_> = self.jobs.iter().filter(|(_, job)| job.pack == pack).map(|(&id, _)| id).collect();
        for id in ids {
            self.remove(id);
        }
    }

    /// Queues again what came due while its owner rested, and follows a change of `whilePaused`. Call it after a
    /// reload.
    pub fn resume(&mut self, clock: WorldClock) {
        self.queue.clear();
        for (&id, job) in &mut self.jobs {
            let left = job.due.saturating_sub(job.time_base.before(clock));
            job.time_base = job.work.time_base();
            job.due = job.time_base.before(clock).saturating_add(left);
            self.queue.insert((job.time_base, job.due, id));
        }
    }

    pub fn waiting_tasks(&self) -> impl Iterator<Item = &Task> {
        self.jobs.values().filter_map(|job| if let JobKind::Task(task) = &*job.work { Some(task) } else { None })
    }

    fn insert(&mut self, id: u64, work: Rc<JobKind>, pack: PackId, due: u64) {
        self.put(id, Job { time_base: work.time_base(), work, pack, due });
    }

    pub(super) fn put(&mut self, id: u64, job: Job) {
        self.quota.take(job.pack);
        self.queue.insert((job.time_base, job.due, id));
        self.owned.extend(job.work.owner().map(|owner| (owner.serial, id)));
        self.jobs.insert(id, job);
    }

    pub fn remove(&mut self, id: u64) {
        if let Some(Job { work, pack, time_base, due }) = self.jobs.remove(&id) {
            self.quota.give_back(pack);
            self.queue.remove(&(time_base, due, id));
            if let Some(owner) = work.owner() {
                self.owned.remove(&(owner.serial, id));
            }
        }
    }

    pub fn due(&self, clock: WorldClock) -> Vec<u64> {
        let time_bases = [TimeBase::InPlay, TimeBase::Always].into_iter();
        let due = time_bases
            .flat_map(|time_base| self.queue.range((time_base, 0, 0)..=(time_base, time_base.now(clock), u64::MAX)));
        let mut ids: Vec<_> = due.map(|&(_, _, id)| id).collect();
        ids.sort_by_cached_key(|id| (self.jobs[id].work.run_order(), *id));
        ids
    }

    /// Takes a job that was due, unless something has ended or held it since.
    pub fn take(&mut self, id: u64, clock: WorldClock) -> Option<(Rc<JobKind>, PackId)> {
        let job = self.jobs.get(&id).filter(|job| job.time_base == TimeBase::Always || !clock.paused)?;
        if job.work.owner().is_some_and(|owner| !owner.runs()) {
            self.queue.remove(&(job.time_base, job.due, id));
            return None;
        }
        let (work, pack) = (job.work.clone(), job.pack);
        // A timer that comes due within a tick counts on from then. One that was held up counts from now.
        let start = Some(job.due).filter(|&due| due > job.time_base.before(clock)).unwrap_or(job.time_base.now(clock));
        self.remove(id);
        if let JobKind::Timer(Timer { period: Some(period), calls, .. }) = &*work {
            // Each call is at the tick nearest to its own time, so that rounding does not add up.
            calls.update(|calls| calls + 1);
            let [last, next] = [0, 1].map(|ahead| ((calls.get() + ahead) as f64 * period).round());
            self.insert(id, work.clone(), pack, ticks_after(start, (next - last) as u64));
        }
        Some((work, pack))
    }
}
