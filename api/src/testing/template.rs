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

use super::Plan;
use crate::Game;
use crate::scripts::Scripts;
use crate::vm::adapter;

/// After a test that leaves more script memory than this, the next one gets a new game.
const MAX_LEFTOVERS: usize = 128 << 20;

pub(super) struct Template {
    pub game: Rc<Game>,
    content: Rc<Content>,
    /// As the file left them. Their values are copied, and never run.
    scripts: Scripts,
    randoms: FxHashMap<Text, Random>,
    /// The API's tables and functions, as keys.
    shared: Table,
    notes: Table,
}

impl Template {
    /// `game` has just run the file. None if that had effects beyond Lua's own values.
    pub fn of(game: &Rc<Game>, content: &Rc<Content>) -> mlua::Result<Option<Self>> {
        let scripts = game.scripts.borrow();
        if content.has_mods()
            || game.options.counts_lines
            || scripts.packs.values().any(|api| api.caller.has_effects.get())
        {
            return Ok(None);
        }
        let shared = game.vm.lua.create_table()?;
        let of_packs = scripts.packs.values().map(|api| api.globals.clone());
        for globals in of_packs.chain(game.bench.borrow().globals.clone()).chain([game.stream_metatable()?]) {
            shared.raw_set(&globals, true)?;
            globals.for_each(|_: Value, value: Value| shared.raw_set(value, true))?;
        }
        adapter::remember_serials(&game.vm.lua);
        Ok(Some(Self {
            game: game.clone(),
            content: content.clone(),
            scripts: scripts.clone(),
            randoms: scripts.packs.iter().map(|(name, api)| (name.clone(), api.caller.random.get())).collect(),
            shared,
            notes: game.vm.lua.create_table()?,
        }))
    }

    /// Whether the game can serve for another test.
    pub fn is_reusable(&self) -> bool {
        self.game.vm.overruns() == 0 && self.game.vm.lua.used_memory() < MAX_LEFTOVERS
    }

    /// Puts the game back as the file left it, and returns the test's own copy of its plan. None if something that the
    /// test can reach cannot be copied.
    pub fn restore(&self, plan: Plan) -> mlua::Result<Option<Plan>> {
        let (game, lua, mut scripts) = (&self.game, &self.game.vm.lua, self.scripts.clone());
        let bodies = plan.before.iter().chain([&plan.test.body]).chain(&plan.after).cloned().map(Value::Function);
        let values = scripts.loaded.values().cloned().chain(scripts.kept.values().cloned().map(Value::Table));
        let Some(copy) =
            adapter::copy(lua, &lua.create_sequence_from(bodies.chain(values))?, &self.shared, &self.notes)?
        else {
            return Ok(None);
        };
        let (mut plan, mut index) = (plan, 1..);
        for (body, at) in plan.before.iter_mut().chain([&mut plan.test.body]).chain(&mut plan.after).zip(&mut index) {
            *body = copy.raw_get::<Function>(at)?;
        }
        for (value, at) in scripts.loaded.values_mut().zip(&mut index) {
            *value = copy.raw_get(at)?;
        }
        for (table, at) in scripts.kept.values_mut().zip(&mut index) {
            *table = copy.raw_get(at)?;
        }

        scripts.packs = game.scripts.take().packs;
        for (name, api) in &scripts.packs {
            api.caller
                .random
                .set(self.randoms.get(name).copied().unwrap_or_else(|| Random::new(game.options.seed, name)));
        }
        game.scripts.replace(scripts);
        game.clear(&self.content);
        game.bench.borrow_mut().clear();
        adapter::restore_serials(lua);
        Ok(Some(plan))
    }
}
