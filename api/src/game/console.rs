//! Lua typed at a running game.

use std::rc::Rc;

use mlua::{MultiValue, Table, Value};
use orrery_content::{Diagnostic, Result, Source};

use crate::play::Gameplay;
use crate::vm::{Limit, TICK_LIMIT, TimeLimits, errors};

/// How deep the console shows tables within tables, and how many fields of each.
const MAX_DEPTH: usize = 2;
const MAX_FIELDS: usize = 40;

/// The name of the file that typed lines count as.
const FILE: &str = "(console)";

/// The developer's console. Its globals last from one line to the next.
#[derive(Clone)]
pub(super) struct LuaConsole {
    play: Rc<Gameplay>,
    pub globals: Table,
    /// The list to which its `print` adds.
    printed: Table,
}

impl LuaConsole {
    pub fn new(play: Rc<Gameplay>) -> Result<Self> {
        let make = || {
            let (lua, file) = (&play.vm.lua, Source::new(&play.packs.content().main().name, FILE, String::new()));
            let (globals, printed) = (lua.create_table()?, lua.create_table()?);
            let (vm, lines) = (Rc::downgrade(&play.vm), printed.clone());
            let print = move |_: &_, values| vm.upgrade().map_or(Ok(()), |vm| lines.raw_push(vm.join(values)?));
            globals.raw_set("print", lua.create_function(print)?)?;
            globals.set_metatable(Some(play.vm.falling_back_on(&play.scripts.globals_for(&file)?)?))?;
            Ok((globals, printed))
        };
        let (globals, printed) = make().map_err(errors::internal)?;
        Ok(Self { play, globals, printed })
    }

    /// Runs an expression or statements under the limits of a tick. Returns what was printed, and then the results.
    pub fn run(&self, code: &str) -> Result<String> {
        let limit = Limit::Time(TICK_LIMIT);
        self.play.vm.with_limits(TimeLimits { behaviours: limit, files: limit }, || self.evaluate(code))
    }

    fn evaluate(&self, code: &str) -> Result<String> {
        let (pack, Self { globals, printed, .. }) = (self.play.packs.content().main().name.clone(), self);
        let [expression, statements] =
            [format!("return {code}"), code.to_owned()].map(|text| Source::new(&pack, FILE, text));
        printed.clear().map_err(errors::internal)?;
        let function =
            self.play.vm.load_in(&expression, globals).or_else(|_| self.play.vm.load_in(&statements, globals));
        let outcome = function.and_then(|function| {
            self.play.scripts.run_as(&statements, || {
                let results: MultiValue = function.call(())?;
                let mut lines = printed.sequence_values::<String>().collect::<mlua::Result<Vec<_>>>()?;
                let results = results.into_iter().map(|value| self.show(value, 0)).collect::<mlua::Result<Vec<_>>>()?;
                lines.extend((!results.is_empty()).then(|| results.join(", ")));
                Ok(lines.join("\n"))
            })
        });
        self.play.events.deliver_sent();
        self.play.state.world.borrow_mut().objects.update_transforms();
        outcome.map_err(|error| Diagnostic {
            message: error.message.replace(&format!("{}:1: ", statements.label), ""),
            location: error.location.filter(|at| at.source.label != statements.label),
            ..error
        })
    }

    fn show(&self, value: Value, depth: usize) -> mlua::Result<String> {
        let Some(table) = value.as_table().filter(|_| depth < MAX_DEPTH) else {
            return Ok(self.play.vm.join(MultiValue::from_iter([value]))?.to_string_lossy());
        };
        let mut fields = Vec::new();
        for (key, value) in table.pairs::<Value, Value>().flatten().take(MAX_FIELDS) {
            let is_next_item = key.as_usize() == Some(fields.len() + 1);
            let key = if is_next_item { String::new() } else { self.show(key, MAX_DEPTH)? + " = " };
            fields.push(key + &self.show(value, depth + 1)?);
        }
        fields.extend((fields.len() == MAX_FIELDS).then(|| "...".to_owned()));
        Ok(format!("{{ {} }}", fields.join(", ")))
    }
}
