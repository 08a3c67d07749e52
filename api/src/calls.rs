//! Calling an instance's code, and what happens to it when that goes wrong.

use mlua::IntoLuaMulti;
use orrery_content::{Diagnostic, Location, MAX_NESTING, Result};

use crate::Game;
use crate::blame::with_more_help;
use crate::instances::Instance;
use crate::vm::Failure;

impl Game {
    /// Calls a handler if the behaviour has it. False if it did not run to its end.
    pub(crate) fn call_handler(&self, instance: &Instance, handler: &str, arguments: impl IntoLuaMulti) -> bool {
        let Some(function) = instance.behaviour.definition().handler(handler) else { return true };
        self.run_for(instance, || function.call((&instance.table, arguments))).is_some()
    }

    /// Runs an instance's code under the limits. An error is reported, and never reaches the code that called.
    pub(crate) fn run_for(&self, instance: &Instance, call: impl FnOnce() -> mlua::Result<()>) -> Option<()> {
        let result =
            self.measured(instance.behaviour.name.text(), || self.vm.guarded(&instance.behaviour.account, call));
        let outcome = result.map_err(|failure| self.judge(instance, failure)).ok();
        self.report_overruns();
        outcome
    }

    /// An error rests the instance, unless a mod is to blame for it.
    pub(crate) fn judge(&self, instance: &Instance, failure: Failure) {
        let Failure::Error(thrown) = failure else { return };
        let error = self.vm.diagnose(&self.content(), &thrown);
        if let Some(culprit) = self.mod_at_fault(instance, &error, &thrown) {
            return self.stop_mod(&culprit, error);
        }
        match self.vm.causing_mod().filter(|_| !instance.behaviour.account.is_mod()) {
            // A mod that sends a bad event must not stop the game's handling of good ones.
            Some(cause) => {
                let error =
                    with_more_help(error, format!("the mod `{}` set off this call", self.pack_name(cause.pack)));
                self.report
                    .borrow_mut()
                    .script_error(error.at(Location::new(&instance.behaviour.definition().source, None)));
            }
            None => self.fail(instance, self.naming_mods(error, Some(instance))),
        }
    }

    pub(crate) fn fail(&self, instance: &Instance, error: Diagnostic) {
        instance.rest();
        self.report.borrow_mut().script_error(error.at(Location::new(&instance.behaviour.definition().source, None)));
    }

    /// Runs `work`, which calls scripts that may lead back here.
    pub(crate) fn nested<T>(&self, what: &str, work: impl FnOnce() -> T) -> Result<T> {
        let depth = self.nesting.get();
        if depth >= MAX_NESTING {
            let error = Diagnostic::error(format!("{what} are nested over {MAX_NESTING} deep"));
            return Err(
                error.help("look for a handler that sets itself off, or leave the next one to object.sendEvent")
            );
        }
        self.nesting.set(depth + 1);
        let result = work();
        self.nesting.set(depth);
        Ok(result)
    }
}
