//! Declaring tests. `testing/suite.luau` gives `describe` and `it` their members, and `expect` is beside it.

use mlua::{Function, Table, Value};

use crate::binding::{Module, Positive, branches};
use crate::testing::{Choice, Hook};

const DOC: &str = "Only files under `tests/` have these, and [`expect`](../testing.md#expect).";

pub(super) const MODULE: Module = Module::new("", DOC, &[FUNCTIONS]);
/// For the runtime's own Lua.
pub(crate) const HIDDEN: Module = Module::new("", "", &[HIDDEN_FUNCTIONS]);

branches! {
    FUNCTIONS in "": |game, _|

    /// Groups the tests that `body` declares. Their names start with the group's. `describe.skip` skips them, and
    /// `describe.only` skips all others. `seconds` is their time limit.
    fn describe(name: &str, body: Function, seconds: Option<Positive>) {
        game.describe(name, &body, seconds.map(|seconds| seconds.0))?;
    }

    /// Declares a test. `it.skip` skips it, and `it.only` skips all others. `seconds` is its time limit.
    fn it(name: &str, body: Function, seconds: Option<Positive>) {
        game.declare_test(name, body, seconds.map(|seconds| seconds.0))?;
    }

    /// Runs `body` before each test of the present group, outer groups' first.
    fn beforeEach(body: Function) {
        game.declare_hook(Hook::Before, body)?;
    }

    /// Runs `body` after each test of the present group, even a failed one; inner groups' first.
    fn afterEach(body: Function) {
        game.declare_hook(Hook::After, body)?;
    }
}

branches! {
    HIDDEN_FUNCTIONS in "": |game, _|

    /// Marks the next group or test.
    fn choose(only: bool) {
        game.bench.borrow_mut().next_choice = if only { Choice::Only } else { Choice::Skip };
    }

    /// Returns how they differ, or nil.
    fn toMatchScreenshot(picture: Table, name: &str, tolerance: Option<Table>) -> Value {
        mlua::IntoLua::into_lua(game.compare_screenshot(&picture, name, tolerance.as_ref())?, &game.vm.lua)?
    }
}
