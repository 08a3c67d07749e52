//! Calling an instance's code, and what happens to it when that goes wrong.

use mlua::IntoLuaMulti;
use orrery_content::{Diagnostic, Location, MAX_NESTING, Result};

use crate::Game;
use crate::instances::Instance;
use crate::vm::{Verdict, errors};

impl Game {
    /// Calls a handler if the behaviour has it. False if it did not run to its end.
    pub(crate) fn call_handler(&self, instance: &Instance, handler: &str, arguments: impl IntoLuaMulti) -> bool {
        let Some(function) = instance.behaviour.definition().handler(handler) else { return true };
        self.run_for(instance, || function.call((&instance.table, arguments))).is_some()
    }

    /// Runs an instance's code under the limits. An error is reported, and never reaches the code that called.
    pub(crate) fn run_for(&self, instance: &Instance, call: impl FnOnce() -> mlua::Result<()>) -> Option<()> {
        match self.measured(instance.behaviour.name.text(), || self.vm.guarded(instance.behaviour.pack, call)) {
            (Ok(()), None) => Some(()),
            (result, verdict) => {
                self.judge(instance, result.err(), verdict);
                None
            }
        }
    }

    /// An error rests the instance. Passing a limit rests its whole behaviour, which would else pass it again and again.
    pub(crate) fn judge(&self, instance: &Instance, error: Option<mlua::Error>, verdict: Option<Verdict>) {
        let error = error.map(|error| self.vm.diagnose(&self.content(), &error));
        match (verdict, error) {
            (Some(Verdict::Culprit(overrun)), stopped) => {
                instance.behaviour.halted.set(true);
                self.fail(instance, errors::overran(overrun, stopped));
            }
            (None, Some(error)) => self.fail(instance, error),
            _ => {}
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
