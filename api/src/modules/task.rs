use mlua::{Function, MultiValue};

use crate::binding::{Module, NonNegative, Owner, Yield, branches};

const DOC: &str = "\
Functions that can wait. A task ends with its owner, and waits while its owner is paused or resting. After a \
reload it finishes its old body, but its calls through `self` reach the new code.";

pub(super) const MODULE: Module = Module::new("task", DOC, &[FUNCTIONS]);

branches! {
    FUNCTIONS in "task": |game, _|

    /// Runs `body(...)` at once, up to its first wait. `owner` is a behaviour's `self`.
    fn spawn(owner: Owner, body: Function, arguments: MultiValue) {
        game.nested("tasks", || game.start_task(&owner.0, &body, arguments))??;
    }

    /// Suspends the calling task: to the nearest tick, and for at least one.
    fn wait(seconds: Option<NonNegative>) -> Yield {
        game.prepare_to_wait(seconds.map_or(0.0, |seconds| seconds.0))?;
        Yield
    }
}
