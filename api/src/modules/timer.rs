use mlua::MultiValue;

use crate::binding::{Method, Module, NonNegative, Owner, Whole, branches};

const DOC: &str = "\
Calling a behaviour's method later. Times go to the nearest tick, and are at least one. A timer names its method, so \
after a reload it fires in the new code. It ends with its owner, and waits while its owner is paused or resting.";

pub(super) const MODULE: Module = Module::new("timer", DOC, &[FUNCTIONS]);

branches! {
    FUNCTIONS in "timer": |game, _|

    /// Calls `owner:method(...)` once. `owner` is a behaviour's `self`. Returns the timer's id.
    fn after(owner: Owner, seconds: NonNegative, method: Method, arguments: MultiValue) -> f64 {
        game.start_timer(&owner.0, seconds.0, false, method.0, arguments)? as f64
    }

    /// As `after`, again and again.
    fn every(owner: Owner, seconds: NonNegative, method: Method, arguments: MultiValue) -> f64 {
        game.start_timer(&owner.0, seconds.0, true, method.0, arguments)? as f64
    }

    /// Ends a timer. Nothing happens for nil, or if it has ended.
    fn cancel(id: Option<Whole>) {
        if let Some(id) = id {
            game.schedule.borrow_mut().cancel_timer(id.0);
        }
    }
}
