//! Tasks: coroutines that belong to an instance and wait on the schedule.

use std::rc::Rc;

use mlua::{Function, MultiValue, Table, Thread};
use orrery_content::{Diagnostic, Location, Result};
use orrery_sim::ticks_in;

use crate::Game;
use crate::instances::Instance;
use crate::schedule::Work;
use crate::vm::{PackId, errors};

#[derive(Clone)]
pub(crate) struct Task {
    pub owner: Rc<Instance>,
    /// The mod that started it, or else its owner's pack.
    pub pack: PackId,
    thread: Thread,
    /// Where its body is defined, and the body's name if it has one.
    pub body: Option<(Location, Option<Rc<str>>)>,
}

impl Game {
    pub(crate) fn start_task(&self, owner: &Table, body: &Function, arguments: MultiValue) -> Result<()> {
        let owner = self.owner(owner)?;
        if !owner.runs() {
            return Ok(());
        }
        let pack = self
            .vm
            .running_pack()
            .filter(|&pack| self.vm.account_of_mod(pack).is_some())
            .unwrap_or(owner.behaviour.pack);
        let thread = self.vm.charged_to(pack, || self.vm.lua.create_thread(body.clone())).map_err(errors::internal)?;
        let info = body.info();
        let source = info.source.and_then(|name| self.content().labelled(name.strip_prefix('=')?)?.ok());
        let line = info.line_defined.map(|line| line as u32);
        let body = source.map(|source| (Location { source, line }, info.name.map(Rc::from)));
        self.resume_task(Task { owner, pack, thread, body }, arguments);
        Ok(())
    }

    /// A task that yields without `task.wait` waits for one tick.
    pub(crate) fn resume_task(&self, task: Task, arguments: MultiValue) {
        // A script that got hold of the coroutine may have finished or closed it.
        if !task.thread.is_resumable() {
            return;
        }
        let outer = self.schedule.borrow_mut().running.replace((task.thread.clone(), 1));
        let resumed = self.run_for(&task.owner, || task.thread.resume(arguments));
        let waits = std::mem::replace(&mut self.schedule.borrow_mut().running, outer).map_or(1, |(_, ticks)| ticks);
        let owner = task.owner.clone();
        if resumed.is_some()
            && task.thread.is_resumable()
            && !owner.has_ended()
            && let Err(error) = self.schedule(Work::Task(task), waits)
        {
            self.fail(&owner, error);
        }
    }

    pub(crate) fn prepare_to_wait(&self, seconds: f64) -> Result<()> {
        match &mut self.schedule.borrow_mut().running {
            Some((thread, ticks)) if *thread == self.vm.lua.current_thread() => {
                *ticks = ticks_in(seconds);
                Ok(())
            }
            _ => Err(Diagnostic::error("only a task can wait").help("start one: task.spawn(self, function() ... end)")),
        }
    }
}
