//! Declaring tests. `testing/suite.luau` gives `describe` and `it` their members, and `expect` is beside it.

use mlua::{Function, Table, Value};

use super::declaring::{Hook, TestMode};
use super::test_game::TestGame;
use crate::glue::{ApiTable, Bindings, Positive, full_bindings};

const DOC: &str = "Only files under `tests/` have these, and [`expect`](../testing.md#expect).";

pub(super) const TABLE: ApiTable<TestGame> = ApiTable::new("", DOC, &[Bindings::Full(FUNCTIONS)]);
/// The functions that only `suite.luau` and `expect.luau` may call.
pub(crate) const HIDDEN: ApiTable<TestGame> = ApiTable::new("", "", &[Bindings::Full(HIDDEN_FUNCTIONS)]);

full_bindings! {
    FUNCTIONS in "": |test: &TestGame, _|

    /// Groups the tests that `body` declares. Their names start with the group's. `describe.skip` skips them, and
    /// `describe.only` skips all others. `seconds` is their time limit.
    fn describe(name: &str, body: Function, seconds: Option<Positive>) {
        test.open_group(name, seconds.map(|seconds| seconds.0))?;
    }

    /// Declares a test. `it.skip` skips it, and `it.only` skips all others. `seconds` is its time limit. There are also
    /// [`it.each`, `it.todo` and `it.failing`](../testing.md#kinds-of-test).
    fn it(name: &str, body: Function, seconds: Option<Positive>) {
        test.declare_test(name, body, seconds.map(|seconds| seconds.0))?;
    }

    /// Runs `body` before each test of the present group, outer groups' first.
    fn beforeEach(body: Function) {
        test.declare_hook(Hook::Before, body)?;
    }

    /// Runs `body` after each test of the present group, even a failed one; inner groups' first.
    fn afterEach(body: Function) {
        test.declare_hook(Hook::After, body)?;
    }
}

full_bindings! {
    HIDDEN_FUNCTIONS in "": |test: &TestGame, caller|

    /// Marks the next group or test.
    fn mark(mark: Option<&str>) {
        let state = &mut *test.state.borrow_mut();
        state.is_next_failing = mark == Some("failing");
        state.next_mode = match mark {
            Some("only") => TestMode::Only,
            Some("skip") => TestMode::Skip,
            Some("todo") => TestMode::Todo,
            _ => TestMode::Run,
        };
    }

    /// Ends the innermost group.
    fn closeGroup() {
        test.state.borrow_mut().open_groups.pop();
    }

    /// Returns how a value's text differs from the stored one, or nil.
    fn toMatchSnapshot(text: &str, name: &str) -> Value {
        mlua::IntoLua::into_lua(test.compare_snapshot(text, name)?, &test.play.vm.lua)?
    }

    /// Returns how they differ, or nil.
    fn toMatchScreenshot(picture: Table, name: &str, tolerance: Option<Table>) -> Value {
        mlua::IntoLua::into_lua(test.compare_screenshot(caller, &picture, name, tolerance.as_ref())?, &test.play.vm.lua)?
    }
}
