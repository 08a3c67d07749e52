//! The Luau VM: what scripts may touch, and calls into them under the limits on time and memory.
//!
//! It knows nothing of the script API but what it is handed. It may use `packs` and `host`.

mod accounting;
pub(crate) mod advice;
mod compile;
pub(crate) mod errors;
pub(crate) mod handle;
pub(crate) mod heap;
pub(crate) mod layout;
mod limits;
pub(crate) mod lists;
mod loading;
pub(crate) mod raw;
mod slots;
pub(crate) mod stepping;
mod watchdog;

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use mlua::{Function, Lua, LuaOptions, MultiValue, StdLib, Table, Value};
use orrery_content::{Location, Source};

use self::advice::ApiMembers;
pub(crate) use self::compile::{Detail, check_syntax};
use self::limits::Ledger;
pub(crate) use self::limits::{Account, AccountKind, Limit, Overrun, TICK_LIMIT, TimeLimits};
pub(crate) use self::slots::{HeapType, Results, Slot, Slots, ValueSlots};
use self::watchdog::Watchdog;
use crate::host::Host;
use crate::packs::{PackId, Packs};

/// Luau's own globals that scripts may use. The rest reach outside, or tell of the clock or the collector.
const KEPT_GLOBALS: &str = "assert getmetatable ipairs newproxy next pairs pcall rawequal rawget rawlen rawset select \
    setmetatable tonumber tostring type typeof unpack xpcall bit32 buffer coroutine math string table utf8 vector";
/// What follows a file's label in the name of code that it gave to `loadstring`.
pub(crate) const LOADED_TEXT: &str = " (loadstring)";
/// The limit on time of [`Execution::Tentative`].
const TENTATIVE_LIMIT: Duration = Duration::from_millis(500);
/// About how many bytes of machine code and its tables come of one byte of bytecode.
const NATIVE_BYTES_PER_BYTE: usize = 20;

/// How scripts are run. They give the same results in each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Execution {
    /// Compiled to machine code, which pays for itself only in long runs.
    Native,
    Interpreted,
    /// Interpreted, and stopped at the first slow call. Whoever runs the game then starts it again as native code, so
    /// that a short run starts quickly and a long one meets the same limits as in play.
    Tentative,
}

/// Why a call did not return.
pub(crate) enum CallFailure {
    Error(mlua::Error),
    /// The call, or code that it called or was called by, passed a limit. That is reported through the account.
    Stopped,
}

/// The runtime's own Lua functions; see `prelude.luau`.
pub(crate) struct Prelude {
    pub run_each: Function,
    pub compact: Function,
    pub reached: Function,
    pub copy: Function,
    join: Function,
}

pub(crate) struct Vm {
    pub lua: Lua,
    pub prelude: Prelude,
    /// What every pack's globals start from.
    pub base: Table,
    pub execution: Execution,
    may_api_change: std::cell::Cell<bool>,
    detail: Detail,
    /// The text of an error that is being thrown on, and the traceback from where it began.
    pub rethrown: RefCell<Option<(String, String)>>,
    packs: Rc<Packs>,
    api_members: RefCell<ApiMembers>,
    /// These are made for the first snapshot.
    samples: OnceCell<Table>,
    /// A function that does nothing, which takes the place of those of a mod that has gone.
    pub nothing: Function,
    /// The last two fields come after `lua`, which points at them, so that they are dropped after it.
    watchdog: Rc<Watchdog>,
    kept_alive: RefCell<Vec<Rc<dyn Any>>>,
}

impl Vm {
    pub fn new(packs: Rc<Packs>, host: &Host, execution: Execution, detail: Detail) -> mlua::Result<Self> {
        let libraries = [StdLib::BIT, StdLib::BUFFER, StdLib::COROUTINE, StdLib::DEBUG, StdLib::MATH, StdLib::STRING];
        let libraries = libraries.into_iter().fold(StdLib::TABLE | StdLib::UTF8 | StdLib::VECTOR, |all, one| all | one);
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        layout::prepare(&lua)?;
        raw::pace_collector(&lua);
        let (globals, base) = (lua.globals(), lua.create_table()?);
        for name in KEPT_GLOBALS.split(' ') {
            base.raw_set(name, globals.raw_get::<Value>(name)?)?;
        }
        base.raw_set("_VERSION", orrery_luau::VERSION)?;
        base.raw_set("error", raw::noting_thrown_tables(&lua, globals.raw_get("error")?)?)?;
        let debug: Table = globals.raw_get("debug")?;
        let kept = |name| debug.raw_get::<Value>(name).map(|function| (name, function));
        base.raw_set("debug", lua.create_table_from([kept("traceback")?, kept("info")?])?)?;
        globals.set_safeenv(true);

        let bytecode = compile::own(include_str!("prelude.luau"))?;
        let is_native = execution == Execution::Native;
        let prelude: Table = raw::load(&lua, errors::OWN_CHUNK, &bytecode, &globals, is_native)?.call(())?;
        for (_, value) in base.pairs::<Value, Value>().flatten() {
            if let Some(library) = value.as_table() {
                library.set_readonly(true);
            }
        }
        heap::name_built_ins(&lua, "", &base)?;
        if let Some(metatable) = lua.type_metatable::<mlua::LuaString>() {
            metatable.set_readonly(true);
            heap::name_built_ins(&lua, "(string)", metatable)?;
        }
        if let Some(metatable) = lua.type_metatable::<mlua::Vector>() {
            metatable.set_readonly(true);
            heap::name_built_ins(&lua, "(vector)", metatable)?;
        }
        let nothing = lua.create_function(|_, ()| Ok(()))?;
        heap::name_built_ins(&lua, "(nothing)", &nothing)?;

        let cap = if execution == Execution::Tentative { TENTATIVE_LIMIT } else { Duration::MAX };
        let ledger = Ledger::new(host.clock.clone(), TimeLimits::for_loading(&packs.content()), cap);
        Ok(Self {
            prelude: Prelude {
                run_each: prelude.raw_get("runEach")?,
                compact: prelude.raw_get("compact")?,
                reached: prelude.raw_get("reached")?,
                copy: prelude.raw_get("copy")?,
                join: prelude.raw_get("join")?,
            },
            watchdog: Watchdog::start(&lua, ledger, host),
            nothing,
            lua,
            base,
            execution,
            may_api_change: Default::default(),
            detail,
            samples: OnceCell::new(),
            rethrown: RefCell::default(),
            packs,
            api_members: RefCell::default(),
            kept_alive: RefCell::default(),
        })
    }

    /// Keeps a value until the VM has closed, so that C functions may hold a pointer to it.
    pub fn keep_alive(&self, value: Rc<dyn Any>) {
        self.kept_alive.borrow_mut().push(value);
    }

    /// Tells the VM what a table of the API holds, so that its errors can suggest the member that was meant.
    pub fn describe_table(&self, name: &'static str, members: impl FnOnce() -> Vec<&'static str>) {
        self.api_members.borrow_mut().entry(name).or_insert_with(members);
    }

    /// Holds the code of some files to the limit of a tick, even within a call that may take longer. `is_held` is given
    /// a file's path in its pack.
    pub fn hold_to_tick_limit(&self, is_held: fn(&str) -> bool) {
        self.watchdog.ledger.is_held_file.set(is_held);
    }

    /// Returns the innermost line of a pack's script that is running.
    pub fn calling_line(&self) -> Option<Location> {
        let content = self.packs.content();
        let at_level = |level| {
            self.lua.inspect_stack(level, |frame| {
                let source = content.source_by_label(frame.source().source?.strip_prefix('=')?)?.ok()?;
                Some(Location { source, line: frame.current_line().map(|line| line as u32) })
            })
        };
        (0..).map_while(at_level).flatten().next()
    }

    /// Has the collector work as if so many bytes that it cannot see had been allocated.
    pub fn collect_as_if_allocated(&self, bytes: usize) {
        raw::step_collector(&self.lua, bytes);
    }

    /// Has the collector work as if the machine code of a file's old version were garbage, which it cannot see.
    pub fn collect_after_replacing(&self, source: &Rc<Source>) {
        let bytes = compile::compile(source, self.detail).map_or(0, |bytecode| bytecode.len());
        self.collect_as_if_allocated(bytes * NATIVE_BYTES_PER_BYTE);
    }

    /// Returns a new table with the same entries, and no metatable.
    pub fn copy_of(&self, original: &Table) -> mlua::Result<Table> {
        let copy = self.lua.create_table()?;
        original.for_each(|key: Value, value: Value| copy.raw_set(key, value))?;
        Ok(copy)
    }

    /// Returns the bytes that a pack's scripts hold, garbage included.
    pub fn memory_of(&self, pack: PackId) -> usize {
        raw::memory_in(&self.lua, watchdog::memory_category(Some(pack)))
    }

    /// Returns the bytes that have ever been asked for.
    pub fn allocated(&self) -> u64 {
        self.watchdog.allocated.get()
    }

    /// Returns the values as `print` shows them.
    pub fn join(&self, values: MultiValue) -> mlua::Result<mlua::LuaString> {
        self.prelude.join.call(values)
    }

    /// Returns a frozen metatable that looks up missing keys in `table`.
    pub fn falling_back_on(&self, table: &Table) -> mlua::Result<Table> {
        let metatable = self.lua.create_table_from([("__index", table)])?;
        metatable.set_readonly(true);
        Ok(metatable)
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.watchdog.stop();
    }
}

/// Returns a field of a table, or of the tables that it inherits from. Runs no metamethod, and so no script.
pub(crate) fn inherited(table: &Table, key: &str) -> Value {
    const MAX_ANCESTORS: usize = 32;
    let ancestors = std::iter::successors(Some(table.clone()), |table| table.metatable()?.raw_get("__index").ok());
    let mut found = ancestors.take(MAX_ANCESTORS).filter_map(|table| table.raw_get::<Value>(key).ok());
    found.find(|value| !value.is_nil()).unwrap_or_default()
}
