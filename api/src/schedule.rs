//! Timers, posted events and waiting tasks: all that is due at a later tick.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use mlua::{MultiValue, Table};
use orrery_content::{Diagnostic, Result, suggest};
use orrery_sim::{Clock, TICKS_PER_SECOND, ticks_in};

use crate::Game;
use crate::events::Event;
use crate::instances::Instance;
use crate::quota::Quota;
use crate::tasks::Task;
use crate::vm::{Account, PackId};

const MAX_JOBS: usize = 250_000;

pub(crate) struct Timer {
    owner: Rc<Instance>,
    method: Box<str>,
    arguments: MultiValue,
    /// In ticks, if it repeats. It need not be whole, and is at least one.
    period: Option<f64>,
    /// How often it has come due.
    calls: Cell<u64>,
}

pub(crate) enum Work {
    Timer(Timer),
    /// An event, and the account that pays for its delivery.
    Post(Event, Option<Rc<Account>>),
    Task(Task),
}

impl Work {
    fn owner(&self) -> Option<&Rc<Instance>> {
        match self {
            Self::Timer(Timer { owner, .. }) | Self::Task(Task { owner, .. }) => Some(owner),
            Self::Post(..) => None,
        }
    }

    fn pace(&self) -> Pace {
        if self.owner().is_some_and(|owner| owner.behaviour.definition().while_paused) {
            Pace::Always
        } else {
            Pace::InPlay
        }
    }

    /// Timers, then posted events, then tasks; each kind in its owners' turns.
    fn turn(&self) -> (u8, Option<(usize, u64)>) {
        let kind = match self {
            Self::Timer(_) => 0,
            Self::Post(..) => 1,
            Self::Task(_) => 2,
        };
        (kind, self.owner().map(|owner| owner.turn()))
    }
}

/// Which ticks a job counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pace {
    InPlay,
    Always,
}

impl Pace {
    fn now(self, clock: Clock) -> u64 {
        if self == Self::Always { clock.ticks } else { clock.played }
    }

    /// As this tick began.
    fn before(self, clock: Clock) -> u64 {
        self.now(clock).saturating_sub((self == Self::Always || !clock.paused).into())
    }
}

struct Job {
    work: Rc<Work>,
    pack: PackId,
    pace: Pace,
    due: u64,
}

#[derive(Default)]
pub(crate) struct Schedule {
    jobs: BTreeMap<u64, Job>,
    /// Pace, due tick and id. A job that came due while its owner rested is in `jobs` alone.
    queue: BTreeSet<(Pace, u64, u64)>,
    /// Owner's serial and id.
    owned: BTreeSet<(u64, u64)>,
    last_id: u64,
    quota: Quota,
    /// The task that is running, and the ticks that it has asked to wait.
    pub running: Option<(mlua::Thread, u64)>,
}

impl Schedule {
    pub fn add(&mut self, work: Work, pack: PackId, ticks: u64, clock: Clock) -> Result<u64> {
        if !self.quota.allows(pack, MAX_JOBS) {
            let error =
                Diagnostic::error("too many timers, tasks and posted events are waiting: a pack may have 200,000");
            return Err(error.help("look for one that starts more than one of itself"));
        }
        self.last_id += 1;
        self.insert(self.last_id, Rc::new(work), pack, ticks, clock);
        Ok(self.last_id)
    }

    pub fn cancel_timer(&mut self, id: u64) {
        if self.jobs.get(&id).is_some_and(|job| matches!(*job.work, Work::Timer(_))) {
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

    /// After a reload: queues what came due while its owner rested, and follows a change of `whilePaused`.
    pub fn resume(&mut self, clock: Clock) {
        self.queue.clear();
        for (&id, job) in &mut self.jobs {
            let left = job.due.saturating_sub(job.pace.before(clock));
            job.pace = job.work.pace();
            job.due = job.pace.before(clock).saturating_add(left);
            self.queue.insert((job.pace, job.due, id));
        }
    }

    pub fn waiting_tasks(&self) -> impl Iterator<Item = &Task> {
        self.jobs.values().filter_map(|job| if let Work::Task(task) = &*job.work { Some(task) } else { None })
    }

    fn insert(&mut self, id: u64, work: Rc<Work>, pack: PackId, ticks: u64, clock: Clock) {
        self.quota.take(pack);
        let pace = work.pace();
        let due = pace.now(clock).saturating_add(ticks.max(1));
        self.queue.insert((pace, due, id));
        self.owned.extend(work.owner().map(|owner| (owner.serial, id)));
        self.jobs.insert(id, Job { work, pack, pace, due });
    }

    fn remove(&mut self, id: u64) {
        if let Some(Job { work, pack, pace, due }) = self.jobs.remove(&id) {
            self.quota.give_back(pack);
            self.queue.remove(&(pace, due, id));
            work.owner().inspect(|owner| _ = self.owned.remove(&(owner.serial, id)));
        }
    }

    fn due(&self, clock: Clock) -> Vec<u64> {
        let paces = [Pace::InPlay, Pace::Always].into_iter();
        let due = paces.flat_map(|pace| self.queue.range((pace, 0, 0)..=(pace, pace.now(clock), u64::MAX)));
        let mut ids: Vec<_> = due.map(|&(_, _, id)| id).collect();
        ids.sort_by_cached_key(|id| (self.jobs[id].work.turn(), *id));
        ids
    }

    /// The work of a job that was due, unless something has ended or held it since.
    fn take(&mut self, id: u64, clock: Clock) -> Option<(Rc<Work>, PackId)> {
        let job = self.jobs.get(&id).filter(|job| job.pace == Pace::Always || !clock.paused)?;
        if job.work.owner().is_some_and(|owner| !owner.runs()) {
            self.queue.remove(&(job.pace, job.due, id));
            return None;
        }
        let (work, pack) = (job.work.clone(), job.pack);
        self.remove(id);
        if let Work::Timer(Timer { period: Some(period), calls, .. }) = &*work {
            // Each call is at the tick nearest to its own time, so that rounding does not add up.
            calls.update(|calls| calls + 1);
            let [last, next] = [0, 1].map(|ahead| ((calls.get() + ahead) as f64 * period).round());
            self.insert(id, work.clone(), pack, (next - last) as u64, clock);
        }
        Some((work, pack))
    }
}

impl Game {
    pub(crate) fn start_timer(
        &self,
        owner: &Table,
        seconds: f64,
        repeats: bool,
        method: &str,
        arguments: MultiValue,
    ) -> Result<u64> {
        let owner = self.owner(owner)?;
        check_method(&owner, method)?;
        let ticks = ticks_in(seconds);
        let id = self.schedule(
            Work::Timer(Timer {
                owner: owner.clone(),
                method: method.into(),
                arguments,
                period: repeats.then_some((seconds * f64::from(TICKS_PER_SECOND)).max(1.0)),
                calls: Cell::new(0),
            }),
            ticks,
        )?;
        if owner.has_ended() {
            self.schedule.borrow_mut().remove(id);
        }
        Ok(id)
    }

    pub(crate) fn post(&self, event: Event, seconds: f64) -> Result<()> {
        self.schedule(Work::Post(event, self.vm.payer()), ticks_in(seconds)).map(drop)
    }

    pub(crate) fn schedule(&self, work: Work, ticks: u64) -> Result<u64> {
        let pack = if let Work::Task(task) = &work { task.pack } else { self.vm.running_pack().unwrap_or(PackId(0)) };
        self.schedule.borrow_mut().add(work, pack, ticks, self.world.borrow().clock)
    }

    pub(crate) fn run_due_jobs(&self) {
        let due = self.schedule.borrow().due(self.world.borrow().clock);
        for id in due {
            let Some((work, pack)) = self.schedule.borrow_mut().take(id, self.world.borrow().clock) else { continue };
            match self.vm.account_of_mod(pack) {
                Some(account) if account.is_stopped() => {}
                Some(account) => self.vm.on_behalf_of(&account, || self.run_job(&work)),
                None => self.run_job(&work),
            }
        }
        self.report_overruns();
    }

    fn run_job(&self, work: &Work) {
        match work {
            Work::Timer(Timer { owner, method, arguments, .. }) => match check_method(owner, method) {
                Ok(()) => drop(self.call_handler(owner, method, arguments)),
                Err(error) => {
                    let error = Diagnostic { message: format!("a timer is due, but {}", error.message), ..error };
                    self.fail(owner, error);
                }
            },
            Work::Post(event, payer) => self.deliver_for(payer.as_ref(), event),
            Work::Task(task) => self.resume_task(task.clone(), MultiValue::new()),
        }
    }
}

fn check_method(owner: &Instance, method: &str) -> Result<()> {
    let definition = owner.behaviour.definition();
    definition.handler(method).map(drop).ok_or_else(|| {
        Diagnostic::error(format!("`{}` has no method `{method}`", owner.behaviour.name))
            .help(suggest(method, definition.methods()))
    })
}
