//! Lua typed at a running game.

use mlua::{MultiValue, Table, Value};
use orrery_content::{Diagnostic, Result, Source};

use crate::Game;
use crate::vm::{Allowance, Exceeded, TICK_LIMIT, errors};

/// Of tables within tables, and of one table's fields, that are spelled out.
const MAX_DEPTH: usize = 2;
const MAX_FIELDS: usize = 40;

impl Game {
    /// Runs an expression or statements as the main pack, between ticks. Returns what was printed, and then the
    /// results. Its globals last from one call to the next.
    pub fn evaluate(&self, code: &str) -> Result<String> {
        self.note_typed(code);
        let limit = Exceeded::Time(TICK_LIMIT);
        self.vm.allowing(Allowance { behaviours: limit, files: limit }, || self.run_typed(code))
    }

    fn run_typed(&self, code: &str) -> Result<String> {
        let pack = self.content().main().name.clone();
        let [expression, statements] =
            [format!("return {code}"), code.to_owned()].map(|text| Source::new(&pack, "(console)", text));
        let (globals, printed) = self.console_globals(&statements).map_err(errors::internal)?;
        printed.clear().map_err(errors::internal)?;
        let function = self.vm.load_in(&expression, &globals).or_else(|_| self.vm.load_in(&statements, &globals));
        let outcome = function.and_then(|function| {
            self.run_as(&statements, || {
                let results: MultiValue = function.call(())?;
                let mut lines = printed.sequence_values::<String>().collect::<mlua::Result<Vec<_>>>()?;
                let results =
                    results.into_iter().map(|value| self.spell(value, 0)).collect::<mlua::Result<Vec<_>>>()?;
                lines.extend((!results.is_empty()).then(|| results.join(", ")));
                Ok(lines.join("\n"))
            })
        });
        self.deliver_sent();
        self.world.borrow_mut().settle();
        outcome.map_err(|error| Diagnostic {
            message: error.message.replace(&format!("{}:1: ", statements.label), ""),
            location: error.location.filter(|at| at.source.label != statements.label),
            ..error
        })
    }

    /// With the list that its `print` adds to.
    fn console_globals(&self, source: &Source) -> mlua::Result<(Table, Table)> {
        if let Some(known) = self.console.get() {
            return Ok(known.clone());
        }
        let (globals, printed, lua) = (self.vm.lua.create_table()?, self.vm.lua.create_table()?, &self.vm.lua);
        let (this, lines) = (self.this.clone(), printed.clone());
        let print = move |_: &_, values| this.upgrade().map_or(Ok(()), |game| lines.raw_push(game.vm.join(values)?));
        globals.raw_set("print", lua.create_function(print)?)?;
        globals.set_metatable(Some(self.vm.falling_back_on(&self.globals_for(source)?)?))?;
        Ok(self.console.get_or_init(|| (globals, printed)).clone())
    }

    fn spell(&self, value: Value, depth: usize) -> mlua::Result<String> {
        let Some(table) = value.as_table().filter(|_| depth < MAX_DEPTH) else {
            return Ok(self.vm.join(MultiValue::from_iter([value]))?.to_string_lossy());
        };
        let mut fields = Vec::new();
        for (key, value) in table.pairs::<Value, Value>().flatten().take(MAX_FIELDS) {
            let is_next_item = key.as_usize() == Some(fields.len() + 1);
            let key = if is_next_item { String::new() } else { self.spell(key, MAX_DEPTH)? + " = " };
            fields.push(key + &self.spell(value, depth + 1)?);
        }
        fields.extend((fields.len() == MAX_FIELDS).then(|| "...".to_owned()));
        Ok(format!("{{ {} }}", fields.join(", ")))
    }
}
