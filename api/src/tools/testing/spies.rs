//! `sim.spy`.

use mlua::{Function, Table, Value};
use orrery_content::{Content, suggest};

use super::test_game::TestGame;
use super::{TESTING_CHUNK, is_test_file};
use crate::glue::{BindingError, BindingResult};
use crate::scripts::hooks::is_test_path;
use crate::vm::inherited;

/// Says whether a test file, or a helper that it may require, mentions spies.
pub(super) fn are_mentioned(content: &Content, label: &str) -> bool {
    let pack = content.main();
    let helpers =
        pack.paths().filter(|path| is_test_path(path) && !is_test_file(path)).filter_map(|path| pack.source(path));
    helpers.chain(content.source_by_label(label)).flatten().any(|source| source.text.contains("spy"))
}

impl TestGame {
    /// Returns a table whose `calls` lists the calls of `target[key]` from now on.
    pub fn spy(&self, target: &Table, key: &str) -> BindingResult<Table> {
        let Value::Function(original) = inherited(target, key) else {
            let names = target
                .pairs::<Value, Value>()
                .flatten()
                .filter_map(|(name, _)| Some(name.as_string()?.to_string_lossy()));
            return Err(BindingError::new(format!("the table has no function `{key}`"), &suggest(key, names)));
        };
        // The runtime looks for a handler in the behaviour, and not in each `self`.
        let class = target.metatable().and_then(|it| it.raw_get::<Table>("__index").ok());
        let class = class.filter(|_| target.raw_get::<Value>(key).is_ok_and(|own| own.is_nil()));
        let wrap = self.play.vm.run_own::<Function>(TESTING_CHUNK, include_str!("spy.luau"), ())?;
        let (spy, calls): (Function, Table) = wrap.call((original, class.as_ref().map(|_| target)))?;

        let owner = class.as_ref().unwrap_or(target);
        let is_frozen = owner.is_readonly();
        owner.set_readonly(false);
        let set = owner.raw_set(key, spy);
        owner.set_readonly(is_frozen);
        self.state.borrow_mut().has_spies = true;
        Ok(set.and_then(|()| self.play.vm.lua.create_table_from([("calls", calls)]))?)
    }
}
