use mlua::MultiValue;

use crate::glue::{ApiTable, Bindings, MethodName, NonNegative, SelfTable, WholeNumber, full_bindings};
use crate::play::Gameplay;

const DOC: &str = "\
Calling a behaviour's method later. A call comes at the nearest tick, and never in the same one. A timer names its method, so \
after a reload it fires in the new code. It ends with its owner, and waits while its owner is paused or resting.";

pub(super) const TABLE: ApiTable<Gameplay> = ApiTable::new("timer", DOC, &[Bindings::Full(FUNCTIONS)]);

full_bindings! {
    FUNCTIONS in "timer": |play: &Gameplay, _|

    /// Calls `owner:method(...)` once. `owner` is a behaviour's `self`. Returns the timer's id.
    fn after(owner: SelfTable, seconds: NonNegative, method: MethodName, arguments: MultiValue) -> f64 {
        play.scheduler.start_timer(&owner.0, seconds.0, false, method.0, arguments)? as f64
    }

    /// Does as `after`, but again and again. Each call comes at the tick nearest to its true time, so a period of 0.04
    /// s gives 25 calls a second.
    fn every(owner: SelfTable, seconds: NonNegative, method: MethodName, arguments: MultiValue) -> f64 {
        play.scheduler.start_timer(&owner.0, seconds.0, true, method.0, arguments)? as f64
    }

    /// Ends a timer. Nothing happens for nil, or if it has ended.
    fn cancel(id: Option<WholeNumber>) {
        if let Some(id) = id {
            play.state.schedule.borrow_mut().cancel_timer(id.0);
        }
    }
}
