use mlua::{Function, MultiValue};

use crate::glue::{ApiTable, Bindings, NonNegative, SelfTable, Yield, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
Functions that can wait. A task ends with its owner, and waits while its owner is paused or resting. After a \
reload it finishes its old body, but its calls through `self` reach the new code.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("task", DOC, &[Bindings::Full(FUNCTIONS)]);

full_bindings! {
    FUNCTIONS in "task": |play: &Gameplay, _|

    /// Runs `body(...)` at once, up to its first wait. `owner` is a behaviour's `self`.
    fn spawn(owner: SelfTable, body: Function, arguments: MultiValue) {
        play.nested("tasks", || play.scheduler.start_task(&owner.0, &body, arguments))??;
    }

    /// Suspends the calling task: to the nearest tick, and for at least one.
    fn wait(seconds: Option<NonNegative>) -> Yield {
        play.scheduler.prepare_to_wait(seconds.map_or(0.0, |seconds| seconds.0))?;
        Yield
    }
}
