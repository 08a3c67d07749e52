//! Running a file once for all of its tests.
//!
//! Each test must start as if its file had just been run. Running it again for each would take time for the square of
//! the number of tests. So if running it did nothing but make Lua values, each test gets an exact copy of those that it
//! can reach, in a game that is cleared between tests.

use std::rc::Rc;

use mlua::{Function, Table, Value};
use orrery_content::{Content, Text};
use orrery_sim::Random;
use rustc_hash::FxHashMap;

use super::test_game::{TestGame, TestPlan};
use crate::bindings::math::random::stream_metatable;
use crate::scripts::LoadedFiles;
use crate::vm::raw;

/// After a test that leaves more script memory than this, the next one gets a new game.
const MAX_LEFTOVERS: usize = 128 << 20;

pub(super) struct FileSnapshot {
    pub game: Rc<TestGame>,
    content: Rc<Content>,
    /// The loaded files as the test file left them. Their values are copied, and never run.
    files: LoadedFiles,
    randoms: FxHashMap<Text, Random>,
    /// The API's tables and functions, as keys.
    shared: Table,
    notes: Table,
}

impl FileSnapshot {
    /// Takes a snapshot of a game that has just run the file. Returns None if that had effects beyond Lua's own values.
    pub fn of(game: &Rc<TestGame>, content: &Rc<Content>) -> mlua::Result<Option<Self>> {
        let (play, apis) = (&game.play, game.play.scripts.apis());
        if content.has_mods() || apis.iter().any(|api| api.caller.has_effects.get()) {
            return Ok(None);
        }
        let shared = game.play.vm.lua.create_table()?;
        let of_packs = apis.iter().map(|api| api.globals.clone());
        for globals in of_packs.chain(game.state.borrow().globals.clone()).chain([stream_metatable(play)?]) {
            shared.raw_set(&globals, true)?;
            globals.for_each(|_: Value, value: Value| shared.raw_set(value, true))?;
        }
        raw::remember_serials(&game.play.vm.lua);
        Ok(Some(Self {
            game: game.clone(),
            content: content.clone(),
            files: play.state.files.borrow().clone(),
            randoms: play.state.random_streams.positions(),
            shared,
            notes: game.play.vm.lua.create_table()?,
        }))
    }

    /// Says whether the game can serve for another test.
    pub fn is_reusable(&self) -> bool {
        !self.game.state.borrow().has_spies
            && self.game.play.vm.overruns() == 0
            && self.game.play.vm.lua.used_memory() < MAX_LEFTOVERS
    }

    /// Puts the game back as the file left it, and returns the test's own copy of its plan. None if something that the
    /// test can reach cannot be copied.
    pub fn restore(&self, plan: TestPlan) -> mlua::Result<Option<TestPlan>> {
        let (game, lua, mut files) = (&self.game, &self.game.play.vm.lua, self.files.clone());
        let bodies = plan.before.iter().chain([&plan.test.body]).chain(&plan.after).cloned().map(Value::Function);
        let values = files.loaded.values().cloned().chain(files.kept.values().cloned().map(Value::Table));
        let Some(copy) = raw::copy(lua, &lua.create_sequence_from(bodies.chain(values))?, &self.shared, &self.notes)?
        else {
            return Ok(None);
        };
        let (mut plan, mut index) = (plan, 1..);
        for (body, at) in plan.before.iter_mut().chain([&mut plan.test.body]).chain(&mut plan.after).zip(&mut index) {
            *body = copy.raw_get::<Function>(at)?;
        }
        for (value, at) in files.loaded.values_mut().zip(&mut index) {
            *value = copy.raw_get(at)?;
        }
        for (table, at) in files.kept.values_mut().zip(&mut index) {
            *table = copy.raw_get(at)?;
        }

        game.game.reset(&self.content, files, &self.randoms);
        // What the last test left untaken is not the next one's.
        game.take_errors();
        game.state.borrow_mut().clear();
        raw::restore_serials(lua);
        Ok(Some(plan))
    }
}
