//! Starting timers and posted events, and running the jobs that are due.

use std::cell::Cell;
use std::rc::Rc;

use mlua::{MultiValue, Table};
use orrery_content::{Diagnostic, Result, suggest};
use orrery_sim::{TICKS_PER_SECOND, World, ticks_in};

use super::blame::Blame;
use super::calls::Calls;
use super::events::{Event, Events};
use super::instances::{Instance, Instances};
use super::schedule::{JobKind, Schedule, Timer};
use super::state::Shared;
use crate::packs::{PackId, Packs};
use crate::vm::Vm;

/// Puts timers, posted events and tasks on the schedule, and runs them when they are due.
pub(crate) struct Scheduler {
    pub(super) vm: Rc<Vm>,
    pub(super) packs: Rc<Packs>,
    pub(super) world: Shared<World>,
    pub(super) instances: Rc<Instances>,
    pub(super) schedule: Shared<Schedule>,
    pub(super) blame: Rc<Blame>,
    pub(super) calls: Rc<Calls>,
    pub(super) events: Rc<Events>,
}

impl Scheduler {
    pub fn start_timer(
        &self,
        owner: &Table,
        seconds: f64,
        repeats: bool,
        method: &str,
        arguments: MultiValue,
    ) -> Result<u64> {
        let owner = self.instances.with_self(owner)?;
        check_method(&owner, method)?;
        let ticks = ticks_in(seconds);
        let id = self.add_job(
            JobKind::Timer(Timer {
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

    pub fn post(&self, event: Event, seconds: f64) -> Result<()> {
        self.add_job(JobKind::Post(event, self.vm.payer()), ticks_in(seconds)).map(drop)
    }

    pub(super) fn add_job(&self, work: JobKind, ticks: u64) -> Result<u64> {
        let pack =
            if let JobKind::Task(task) = &work { task.pack } else { self.vm.running_pack().unwrap_or(PackId(0)) };
        self.schedule.borrow_mut().add(work, pack, ticks, self.world.borrow().clock)
    }

    pub fn run_due_jobs(&self) {
        // While time is hastened, a timer can come due several times in one tick.
        let rounds = self.world.borrow().clock.scale.ceil() as usize;
        (0..rounds).for_each(|_| self.run_round());
        self.calls.keep_real_time(false);
    }

    fn run_round(&self) {
        let due = self.schedule.borrow().due(self.world.borrow().clock);
        for id in due {
            let Some((work, pack)) = self.schedule.borrow_mut().take(id, self.world.borrow().clock) else { continue };
            self.calls.keep_real_time(work.keeps_real_time());
            match self.vm.account_of_mod(pack) {
                Some(account) if account.is_stopped() => {}
                Some(account) => self.vm.on_behalf_of(&account, || self.run_job(&work)),
                None => self.run_job(&work),
            }
        }
        self.blame.report_overruns();
    }

    fn run_job(&self, work: &JobKind) {
        match work {
            JobKind::Timer(Timer { owner, method, arguments, .. }) => match check_method(owner, method) {
                Ok(()) => drop(self.calls.call_handler(owner, method, arguments)),
                Err(error) => {
                    let error = Diagnostic { message: format!("a timer is due, but {}", error.message), ..error };
                    self.calls.rest_after_error(owner, error);
                }
            },
            JobKind::Post(event, payer) => self.events.deliver_for(payer.as_ref(), event),
            JobKind::Task(task) => self.resume_task(task.clone(), MultiValue::new()),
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
