//! Calling an instance's code, and what happens to it when that goes wrong.

use std::rc::Rc;

use mlua::IntoLuaMulti;
use orrery_content::{Diagnostic, Location};
use orrery_sim::World;

use super::behaviours::Behaviours;
use super::blame::Blame;
use super::instances::Instance;
use super::state::Shared;
use crate::machine::profile::Profiler;
use crate::packs::Packs;
use crate::report::{Report, with_more_help};
use crate::vm::{CallFailure, Vm};

/// Calls instances' handlers under the limits, and deals with their errors.
pub(crate) struct Calls {
    pub(super) vm: Rc<Vm>,
    pub(super) packs: Rc<Packs>,
    pub(super) report: Shared<Report>,
    pub(super) profiler: Rc<Profiler>,
    pub(super) world: Shared<World>,
    pub(super) behaviours: Rc<Behaviours>,
    pub(super) blame: Rc<Blame>,
}

impl Calls {
    /// Calls a handler if the behaviour has it. False if it did not run to its end.
    pub fn call_handler(&self, instance: &Instance, handler: &str, arguments: impl IntoLuaMulti) -> bool {
        let Some(function) = instance.behaviour.definition().handler(handler) else { return true };
        self.run_for(instance, || function.call((&instance.table, arguments))).is_some()
    }

    /// Runs an instance's code under the limits. An error is reported, and never reaches the code that called.
    pub fn run_for(&self, instance: &Instance, call: impl FnOnce() -> mlua::Result<()>) -> Option<()> {
        let result = self
            .profiler
            .measure(instance.behaviour.name.text(), || self.vm.guarded(&instance.behaviour.account, call));
        let outcome = result.map_err(|failure| self.handle_failure(instance, failure)).ok();
        self.blame.report_overruns();
        outcome
    }

    /// Enters Lua once for each behaviour, and again after each error to go on from the next instance.
    pub fn run_frames(&self, handler: &str) {
        for behaviour in self.behaviours.ranked().iter() {
            let definition = behaviour.definition();
            let (selves, last) = behaviour.frame_list();
            if last == 0 || (self.world.borrow().clock.paused && !definition.while_paused) {
                continue;
            }
            let Some(handler) = definition.handler(handler) else { continue };
            let (mut first, dt) = (1, self.keep_real_time(definition.while_paused));
            while first <= last && !behaviour.account.is_stopped() {
                let run = || self.vm.prelude.run_each.call::<()>((&selves, &handler, first, last, dt));
                let Err(failure) =
                    self.profiler.measure(behaviour.name.text(), || self.vm.guarded(&behaviour.account, run))
                else {
                    break;
                };
                let reached = self.vm.prelude.reached.call(()).unwrap_or(last).clamp(first, last);
                let instance = behaviour.instance_at(reached - 1);
                self.handle_failure(&instance, failure);
                first = reached + 1;
            }
            self.blame.charge_mods_for_frames(behaviour);
            self.blame.report_overruns();
        }
        self.keep_real_time(false);
    }

    /// Says whether the scripts that run next are spared the time scale. Returns how long the tick is for them.
    pub fn keep_real_time(&self, keeps_real_time: bool) -> f64 {
        let clock = &mut self.world.borrow_mut().clock;
        clock.keeps_real_time = keeps_real_time;
        clock.script_seconds()
    }

    /// Reports a call's failure. An error rests the instance, unless a mod is to blame for it.
    fn handle_failure(&self, instance: &Instance, failure: CallFailure) {
        let CallFailure::Error(thrown) = failure else { return };
        let error = self.vm.diagnose(&thrown);
        if let Some(culprit) = self.blame.mod_at_fault(instance, &error, &thrown) {
            return self.blame.stop_mod(&culprit, error);
        }
        match self.vm.causing_mod().filter(|_| !instance.behaviour.account.is_mod()) {
            // A mod that sends a bad event must not stop the game's handling of good ones.
            Some(cause) => {
                let error =
                    with_more_help(error, format!("the mod `{}` set off this call", self.packs.name_of(cause.pack)));
                self.report
                    .borrow_mut()
                    .script_error(error.at(Location::new(&instance.behaviour.definition().source, None)));
            }
            None => self.rest_after_error(instance, self.blame.name_mods_in(error, Some(instance))),
        }
    }

    pub fn rest_after_error(&self, instance: &Instance, error: Diagnostic) {
        instance.rest();
        self.report.borrow_mut().script_error(error.at(Location::new(&instance.behaviour.definition().source, None)));
    }
}
