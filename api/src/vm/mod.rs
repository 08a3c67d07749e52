//! The Luau VM: what scripts may touch, and guarded calls into them.

pub(crate) mod adapter;
pub(crate) mod advice;
mod compile;
pub(crate) mod errors;
pub(crate) mod handle;
mod rewriting;
mod slow;
mod watchdog;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use mlua::{Function, Lua, LuaOptions, MultiValue, StdLib, Table, Value};
use orrery_content::{Diagnostic, Source};

use self::adapter::{Kept, layout};
pub(crate) use self::compile::check_syntax;
use self::watchdog::Watchdog;
pub(crate) use self::watchdog::{Overrun, Verdict};
use crate::binding::Caller;

/// Luau's own globals that scripts may use. The rest reach outside, or tell of the clock or the collector.
const KEPT_GLOBALS: &str = "_VERSION assert getmetatable ipairs next pairs pcall rawequal rawget rawlen rawset \
    select setmetatable tonumber type typeof unpack xpcall bit32 buffer coroutine math string table utf8 vector";
/// Category 0 is the runtime's own. Packs past the last category share.
const MEMORY_CATEGORIES: usize = 255;

/// How scripts are run. They give the same results in each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    /// As machine code, which pays for itself only in long runs.
    Native,
    Interpreted,
    /// Interpreted, with a count of the times that each line is run.
    Counted,
}

/// A pack's number, for as long as the game runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PackId(pub usize);

/// The runtime's own Lua functions; see `prelude.luau`.
pub(crate) struct Prelude {
    pub run_each: Function,
    pub close_up: Function,
    pub reached: Function,
    pub copy: Function,
    join: Function,
    last_table_thrown: Function,
}

pub(crate) struct Vm {
    pub lua: Lua,
    pub prelude: Prelude,
    /// What every pack's globals start from.
    pub base: Table,
    pub execution: Execution,
    /// The pack whose code is running.
    charged: Cell<Option<PackId>>,
    /// These two come after `lua`, which points at them, so as to be dropped after it.
    watchdog: Watchdog,
    callers: RefCell<Vec<Rc<Caller>>>,
}

impl Vm {
    pub fn new(execution: Execution) -> mlua::Result<Self> {
        let native_code = execution == Execution::Native;
        let libraries = [StdLib::BIT, StdLib::BUFFER, StdLib::COROUTINE, StdLib::DEBUG, StdLib::MATH, StdLib::STRING];
        let libraries = libraries.into_iter().fold(StdLib::TABLE | StdLib::UTF8 | StdLib::VECTOR, |all, one| all | one);
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        layout::prepare(&lua)?;
        adapter::pace_collector(&lua);
        let (globals, base) = (lua.globals(), lua.create_table()?);
        for name in KEPT_GLOBALS.split(' ') {
            base.raw_set(name, globals.raw_get::<Value>(name)?)?;
        }
        let debug: Table = globals.raw_get("debug")?;
        let kept = |name| debug.raw_get::<Value>(name).map(|function| (name, function));
        base.raw_set("debug", lua.create_table_from([kept("traceback")?, kept("info")?])?)?;
        globals.set_safeenv(true);

        let bytecode = compile::own(include_str!("prelude.luau"))?;
        let prelude: Table = adapter::load(&lua, errors::OWN_CHUNK, &bytecode, &globals, native_code)?.call(())?;
        let (to_text, strings): (Function, Table) = (prelude.raw_get("tostring")?, base.raw_get("string")?);
        base.raw_set("tostring", &to_text)?;
        base.raw_set("error", prelude.raw_get::<Function>("error")?)?;
        strings.raw_set("format", adapter::format_without_addresses(&lua, strings.raw_get("format")?, to_text)?)?;
        let stand_ins: Table =
            adapter::load(&lua, errors::OWN_CHUNK, &compile::own(include_str!("slow.luau"))?, &globals, false)?
                .call(())?;
        for diversion @ (library, name, _) in &slow::DIVERSIONS {
            let library: Table = base.raw_get(*library)?;
            library.raw_set(
                *name,
                adapter::divert(&lua, library.raw_get(*name)?, stand_ins.raw_get(*name)?, diversion)?,
            )?;
        }
        for (_, value) in base.pairs::<Value, Value>().flatten() {
            value.as_table().inspect(|library| library.set_readonly(true));
        }
        lua.type_metatable::<mlua::LuaString>().inspect(|metatable| metatable.set_readonly(true));
        lua.type_metatable::<mlua::Vector>().inspect(|metatable| metatable.set_readonly(true));

        Ok(Self {
            prelude: Prelude {
                run_each: prelude.raw_get("runEach")?,
                close_up: prelude.raw_get("closeUp")?,
                reached: prelude.raw_get("reached")?,
                copy: prelude.raw_get("copy")?,
                join: prelude.raw_get("join")?,
                last_table_thrown: prelude.raw_get("lastTableThrown")?,
            },
            watchdog: Watchdog::start(&lua),
            lua,
            base,
            execution,
            charged: Cell::new(None),
            callers: RefCell::default(),
        })
    }

    /// The file as a function, with globals of its own in front of `shared`, which hold the API of `caller`.
    pub fn load(&self, source: &Rc<Source>, shared: &Table, caller: &Kept) -> Result<Function, Diagnostic> {
        let compiled = compile::compile(source, self.execution == Execution::Counted)?;
        let load = || {
            let environment = self.environment_over(shared)?;
            for &binding in compiled.packed.iter() {
                let twin = binding.packed().map(|twin| self.bind_leaf(twin, binding, caller));
                environment.raw_set(rewriting::twin_name(binding), twin.transpose()?)?;
            }
            let is_native = self.is_native() && compiled.may_be_native;
            adapter::load(&self.lua, &source.label, &compiled.bytecode, &environment, is_native)
        };
        load().map_err(errors::internal)
    }

    /// The file as a function whose globals are `globals` themselves.
    pub fn load_in(&self, source: &Rc<Source>, globals: &Table) -> Result<Function, Diagnostic> {
        adapter::load(&self.lua, &source.label, &compile::as_written(source, false)?, globals, false)
            .map_err(errors::internal)
    }

    /// Runs one of the runtime's own Lua files.
    pub fn run_own<T: mlua::FromLuaMulti>(
        &self,
        text: &'static str,
        arguments: impl mlua::IntoLuaMulti,
    ) -> mlua::Result<T> {
        let environment = self.environment_over(&self.base)?;
        adapter::load(&self.lua, errors::OWN_CHUNK, &compile::own(text)?, &environment, self.is_native())?
            .call(arguments)
    }

    /// Runs code of `pack` under the limits on time and memory.
    pub fn guarded<T>(&self, pack: PackId, call: impl FnOnce() -> T) -> (T, Option<Verdict>) {
        self.watchdog.guard(&self.lua, || self.charged_to(pack, call))
    }

    /// Counts what `call` allocates as the pack's.
    pub fn charged_to<T>(&self, pack: PackId, call: impl FnOnce() -> T) -> T {
        let outer = self.charged.replace(Some(pack));
        adapter::set_memory_category(&self.lua, category(pack));
        let result = call();
        self.charged.set(outer);
        adapter::set_memory_category(&self.lua, outer.map_or(0, category));
        result
    }

    /// The pack whose code is running, or whose instance is being made.
    pub fn running_pack(&self) -> Option<PackId> {
        self.charged.get()
    }

    /// How many calls have been stopped.
    pub fn overruns(&self) -> u64 {
        self.watchdog.overruns.get()
    }

    /// Whether a guarded call is under way.
    pub fn is_running(&self) -> bool {
        self.watchdog.is_guarding()
    }

    /// Runs `work` as if no call were under way, and then gives the call that is a fresh time limit.
    pub fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let outer = self.charged.take();
        let result = self.watchdog.apart(work);
        self.charged.set(outer);
        result
    }

    /// Leaves the time that `work` takes out of the time limit.
    pub fn untimed<T>(&self, work: impl FnOnce() -> T) -> T {
        self.watchdog.untimed(work)
    }

    /// In bytes, garbage included.
    pub fn memory_of(&self, pack: PackId) -> usize {
        adapter::memory_in(&self.lua, category(pack))
    }

    /// The bytes that have ever been asked for.
    pub fn allocated(&self) -> u64 {
        self.watchdog.allocated()
    }

    /// The values as `print` shows them.
    pub fn join(&self, values: MultiValue) -> mlua::Result<mlua::LuaString> {
        self.prelude.join.call(values)
    }

    /// A frozen metatable that looks up missing keys in `table`.
    pub fn falling_back_on(&self, table: &Table) -> mlua::Result<Table> {
        let metatable = self.lua.create_table_from([("__index", table)])?;
        metatable.set_readonly(true);
        Ok(metatable)
    }

    fn is_native(&self) -> bool {
        self.execution == Execution::Native
    }

    fn environment_over(&self, shared: &Table) -> mlua::Result<Table> {
        let environment = self.lua.create_table()?;
        environment.set_metatable(Some(self.falling_back_on(shared)?))?;
        environment.set_safeenv(true);
        Ok(environment)
    }
}

fn category(pack: PackId) -> u8 {
    (1 + pack.0 % MEMORY_CATEGORIES) as u8
}

/// A field of a table, or of the tables that it inherits from. Runs no metamethod, and so no script.
pub(crate) fn inherited(table: &Table, key: &str) -> Value {
    const MAX_ANCESTORS: usize = 32;
    let ancestors = std::iter::successors(Some(table.clone()), |table| table.metatable()?.raw_get("__index").ok());
    let mut found = ancestors.take(MAX_ANCESTORS).filter_map(|table| table.raw_get::<Value>(key).ok());
    found.find(|value| !value.is_nil()).unwrap_or_default()
}
