//! Tasks: coroutines that belong to an instance and wait on the schedule.

use std::rc::Rc;

use mlua::{Function, MultiValue, Table};
use orrery_content::{Diagnostic, Location, Result};
use orrery_sim::ticks_in;

use super::schedule::{JobKind, Task};
use super::scheduler::Scheduler;
use crate::vm::errors;

impl Scheduler {
    pub fn start_task(&self, owner: &Table, body: &Function, arguments: MultiValue) -> Result<()> {
        let owner = self.instances.with_self(owner)?;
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
        let source = info.source.and_then(|name| self.packs.content().source_by_label(name.strip_prefix('=')?)?.ok());
        let line = info.line_defined.map(|line| line as u32);
        let body = source.map(|source| (Location { source, line }, info.name.map(Rc::from)));
        self.resume_task(Task { owner, pack, thread, body }, arguments);
        Ok(())
    }

    /// Runs a task up to its next wait. A task that yields without `task.wait` waits for one tick.
    pub fn resume_task(&self, task: Task, arguments: MultiValue) {
        // A script that got hold of the coroutine may have finished or closed it.
        if !task.thread.is_resumable() {
            return;
        }
        let outer = self.schedule.borrow_mut().running.replace((task.thread.clone(), 0));
        let resumed = self.calls.run_for(&task.owner, || task.thread.resume(arguments));
        let waits = std::mem::replace(&mut self.schedule.borrow_mut().running, outer).map_or(0, |(_, ticks)| ticks);
        let owner = task.owner.clone();
        if resumed.is_some()
            && task.thread.is_resumable()
            && !owner.has_ended()
            && let Err(error) = self.add_job(JobKind::Task(task), waits)
        {
            self.calls.rest_after_error(&owner, error);
        }
    }

    pub fn prepare_to_wait(&self, seconds: f64) -> Result<()> {
        match &mut self.schedule.borrow_mut().running {
            Some((thread, ticks)) if *thread == self.vm.lua.current_thread() => {
                *ticks = ticks_in(seconds);
                Ok(())
            }
            _ => Err(Diagnostic::error("only a task can wait").help("start one: task.spawn(self, function() ... end)")),
        }
    }
}
