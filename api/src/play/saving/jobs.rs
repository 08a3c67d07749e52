//! The timers, the waiting tasks and the events that are on their way, as plain data.

use std::cell::Cell;
use std::rc::Rc;

use orrery_content::{Location, Name, Source};
use orrery_sim::snapshot::sharing::Shared;
use serde::{Deserialize, Serialize};

use super::Restoring;
use super::behaviours::with_serial;
use crate::packs::PackId;
use crate::play::Gameplay;
use crate::play::events::{Event, EventQueue, Recipients};
use crate::play::instances::Instance;
use crate::play::schedule::{Job, JobKind, Schedule, Task, TimeBase, Timer};
use crate::play::state::GameState;
use crate::vm::heap::{Root, Roots};
use crate::vm::{Account, AccountKind};

#[derive(Serialize, Deserialize)]
pub(super) struct JobRecords {
    /// These are in the order of their ids.
    jobs: Vec<JobRecord>,
    last_id: u64,
    sent: Vec<EventRecord>,
}

#[derive(Serialize, Deserialize)]
struct JobRecord {
    id: u64,
    work: WorkRecord,
    pack: PackId,
    time_base: TimeBase,
    due: u64,
}

/// An owner is the serial number of an instance.
#[derive(Serialize, Deserialize)]
enum WorkRecord {
    Timer { owner: u64, method: Box<str>, arguments: Vec<Root>, period: Option<f64>, calls: u64 },
    Post(EventRecord),
    Task { owner: u64, thread: Root, body: Option<BodyRecord> },
}

#[derive(Serialize, Deserialize)]
struct BodyRecord {
    source: Shared<Rc<Source>>,
    line: Option<u32>,
    name: Option<Rc<str>>,
}

#[derive(Serialize, Deserialize)]
struct EventRecord {
    recipients: Recipients,
    handler: Box<str>,
    arguments: Vec<Root>,
    /// The pack that pays for it, and the behaviour if that has an account of its own.
    payer: Option<(PackId, Option<Name>)>,
}

impl EventRecord {
    fn of(event: &Event, payer: Option<&Rc<Account>>, state: &GameState, roots: &mut Roots) -> mlua::Result<Self> {
        let behaviour_of = |payer: &Rc<Account>| {
            state.behaviours.ranked().iter().find(|it| Rc::ptr_eq(&it.account, payer)).map(|it| it.name.clone())
        };
        Ok(Self {
            recipients: event.recipients.clone(),
            handler: event.handler.clone(),
            arguments: roots.add_all(&event.arguments)?,
            payer: payer.map(|payer| (payer.pack, behaviour_of(payer))),
        })
    }

    fn restore(self, play: &Gameplay, restoring: &Restoring) -> Option<(Event, Option<Rc<Account>>)> {
        let account = |(pack, behaviour): (PackId, Option<Name>)| {
            let (pack, behaviours) = (restoring.pack(pack)?, play.state.behaviours.ranked());
            let own = behaviours.iter().find(|it| Some(&it.name) == behaviour.as_ref()).map(|it| it.account.clone());
            let of_mod = || play.vm.mod_account(&play.packs.name_of(pack));
            Some(own.or_else(of_mod).unwrap_or_else(|| Account::new(pack, AccountKind::File)))
        };
        let arguments = restoring.roots.get_all(&self.arguments)?;
        Some((Event { recipients: self.recipients, handler: self.handler, arguments }, self.payer.and_then(account)))
    }
}

impl WorkRecord {
    fn of(work: &JobKind, state: &GameState, roots: &mut Roots) -> mlua::Result<Self> {
        Ok(match work {
            JobKind::Timer(Timer { owner, method, arguments, period, calls }) => Self::Timer {
                owner: owner.serial,
                method: method.clone(),
                arguments: roots.add_all(arguments)?,
                period: *period,
                calls: calls.get(),
            },
            JobKind::Post(event, payer) => Self::Post(EventRecord::of(event, payer.as_ref(), state, roots)?),
            JobKind::Task(Task { owner, thread, body, .. }) => Self::Task {
                owner: owner.serial,
                thread: roots.add(thread)?,
                body: body.clone().map(|(Location { source, line }, name)| BodyRecord {
                    source: Shared(source),
                    line,
                    name,
                }),
            },
        })
    }

    fn restore(
        self,
        play: &Gameplay,
        pack: PackId,
        instances: &[Rc<Instance>],
        restoring: &Restoring,
    ) -> Option<JobKind> {
        Some(match self {
            Self::Timer { owner, method, arguments, period, calls } => JobKind::Timer(Timer {
                owner: with_serial(instances, owner)?,
                method,
                arguments: restoring.roots.get_all(&arguments)?,
                period,
                calls: Cell::new(calls.min(1 << 62)),
            }),
            Self::Post(event) => event.restore(play, restoring).map(|(event, payer)| JobKind::Post(event, payer))?,
            Self::Task { owner, thread, body } => JobKind::Task(Task {
                owner: with_serial(instances, owner)?,
                pack,
                thread: restoring.roots.get(thread)?,
                body: body.map(|BodyRecord { source, line, name }| (Location { source: source.0, line }, name)),
            }),
        })
    }
}

impl JobRecords {
    pub fn of(state: &GameState, roots: &mut Roots) -> mlua::Result<Self> {
        let (schedule, events) = (state.schedule.borrow(), state.event_queue.borrow());
        let job = |(&id, Job { work, pack, time_base, due }): (&u64, &Job)| {
            Ok(JobRecord {
                id,
                work: WorkRecord::of(work, state, roots)?,
                pack: *pack,
                time_base: *time_base,
                due: *due,
            })
        };
        let jobs = schedule.jobs.iter().map(job).collect::<mlua::Result<_>>()?;
        let sent = events.queue.iter().map(|(event, payer)| EventRecord::of(event, payer.as_ref(), state, roots));
        Ok(Self { jobs, last_id: schedule.last_id, sent: sent.collect::<mlua::Result<_>>()? })
    }

    pub fn restore(self, play: &Gameplay, instances: &[Rc<Instance>], restoring: &Restoring) -> Option<()> {
        let is_in_order =
            self.jobs.is_sorted_by(|a, b| a.id < b.id) && self.jobs.last().is_none_or(|it| it.id <= self.last_id);
        let (mut schedule, mut events) = (Schedule::default(), EventQueue::default());
        schedule.last_id = Some(self.last_id).filter(|&id| is_in_order && id < 1 << 62)?;
        for JobRecord { id, work, pack, time_base, due } in self.jobs {
            let pack = restoring.pack(pack)?;
            schedule
                .put(id, Job { work: Rc::new(work.restore(play, pack, instances, restoring)?), pack, time_base, due });
        }
        events.queue = self.sent.into_iter().map(|event| event.restore(play, restoring)).collect::<Option<_>>()?;
        play.state.schedule.replace(schedule);
        play.state.event_queue.replace(events);
        Some(())
    }
}
