//! The Luau VM: what scripts may touch, and calls into them under the limits on time and memory.
//!
//! It knows nothing of the script API but what it is handed. It may use `packs` and `host`.

pub(crate) mod advice;
mod compile;
pub(crate) mod errors;
pub(crate) mod handle;
pub(crate) mod heap;
pub(crate) mod layout;
mod limits;
pub(crate) mod lists;
pub(crate) mod raw;
mod slots;
pub(crate) mod stepping;
mod watchdog;

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use mlua::{Function, Lua, LuaOptions, MultiValue, StdLib, Table, Value};
use orrery_content::{Diagnostic, Location, Result, Source, Text};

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

    /// Compiles a file to a function, with globals of its own in front of `shared`.
    pub fn load(&self, source: &Rc<Source>, shared: &Table) -> Result<Function, Diagnostic> {
        let bytecode = self.untimed(|| compile::compile(source, self.detail)).0?;
        let load = || {
            let environment = self.environment_over(shared)?;
            if source.line_with("_G").is_some() {
                expose(&environment)?;
            }
            raw::load(&self.lua, &source.label, &bytecode, &environment, self.is_native())
        };
        load().map_err(errors::internal)
    }

    /// Compiles source text for a pack. It gets the globals of the pack's innermost running function, or else new ones
    /// in front of `shared`. Never another pack's: a mod may have handed `loadstring` to the game, as a callback.
    pub fn load_text(&self, pack: &str, text: &[u8], shared: &Table) -> mlua::Result<Result<Function, String>> {
        let own = format!("={pack}/");
        let at_level = |level| {
            self.lua.inspect_stack(level, |frame| {
                let chunk = frame.source().source.filter(|chunk| chunk.starts_with(&own))?.into_owned();
                Some((chunk, frame.function().environment()?))
            })
        };
        let (chunk, environment) = match (0..).map_while(at_level).flatten().next() {
            Some(found) => found,
            None => (own, self.environment_over(shared)?),
        };
        // The name starts as the file's, by which the limits know whose code it is.
        let label = format!("{}{LOADED_TEXT}", chunk[1..].trim_end_matches(LOADED_TEXT));
        let bytecode = match compile::text(text) {
            Ok(bytecode) => bytecode,
            Err(problem) => return Ok(Err(format!("{label}{problem}"))),
        };
        if !environment.is_readonly() {
            expose(&environment)?;
        }
        // Machine code would take memory that no limit counts.
        raw::load(&self.lua, &label, &bytecode, &environment, false).map(Ok)
    }

    /// Compiles a file to a function whose globals are `globals` themselves.
    pub fn load_in(&self, source: &Rc<Source>, globals: &Table) -> Result<Function, Diagnostic> {
        raw::load(&self.lua, &source.label, &compile::compile(source, Detail::default())?, globals, false)
            .map_err(errors::internal)
    }

    /// Runs one of the runtime's own Lua files, under a chunk name that starts with [`errors::OWN_CHUNK`].
    pub fn run_own<T: mlua::FromLuaMulti>(
        &self,
        chunk: &str,
        text: &'static str,
        arguments: impl mlua::IntoLuaMulti,
    ) -> mlua::Result<T> {
        self.load_own(chunk, text)?.call(arguments)
    }

    /// Compiles one of the runtime's own Lua files to a function.
    pub fn load_own(&self, chunk: &str, text: &'static str) -> mlua::Result<Function> {
        raw::load(&self.lua, chunk, &compile::own(text)?, &self.environment_over(&self.base)?, self.is_native())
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

    /// Calls an account's code under the limits on time and memory.
    #[inline]
    pub fn guarded<T>(&self, account: &Rc<Account>, call: impl FnOnce() -> mlua::Result<T>) -> Result<T, CallFailure> {
        let (result, was_unwound) = self.within(account, true, || self.charged_to(account.pack, call));
        self.watchdog.recover_memory(&self.lua);
        match result {
            Err(error) if was_unwound || account.is_stopped() || errors::is_stop(&error) => Err(CallFailure::Stopped),
            result => result.map_err(CallFailure::Error),
        }
    }

    /// Does work that an account has set off, such as delivering its event. The account pays for the short calls in it.
    pub fn on_behalf_of<T>(&self, account: &Rc<Account>, work: impl FnOnce() -> T) -> T {
        self.within(account, false, work).0
    }

    #[inline]
    fn within<T>(&self, account: &Rc<Account>, is_call: bool, work: impl FnOnce() -> T) -> (T, bool) {
        self.sample_if_due();
        self.watchdog.ledger.open(account, is_call);
        let result = work();
        self.sample_if_due();
        (result, self.watchdog.ledger.close())
    }

    #[inline]
    fn sample_if_due(&self) {
        if self.watchdog.is_sample_due() {
            self.watchdog.sample(&self.lua);
        }
    }

    /// Counts what `call` allocates, spawns and sends as the pack's.
    #[inline]
    pub fn charged_to<T>(&self, pack: PackId, call: impl FnOnce() -> T) -> T {
        let outer = raw::set_owner(&self.lua, Some(pack));
        let result = call();
        raw::set_owner(&self.lua, outer);
        result
    }

    /// Returns the pack whose code is running, or whose instance is being made.
    pub fn running_pack(&self) -> Option<PackId> {
        raw::owner(&self.lua)
    }

    /// Returns the one account that pays for all of a mod's code, or None if the pack is not a mod.
    pub fn mod_account(&self, name: &Text) -> Option<Rc<Account>> {
        self.packs.content().is_mod(name).then(|| self.watchdog.ledger.mod_account(name, self.packs.id_of(name)))
    }

    /// Returns a mod's account, or None unless the pack is a mod whose code has run.
    pub fn account_of_mod(&self, pack: PackId) -> Option<Rc<Account>> {
        self.watchdog.ledger.mod_of(pack)
    }

    /// Returns the mod whose code is running, or else the innermost one that has called or set off what is.
    pub fn causing_mod(&self) -> Option<Rc<Account>> {
        let ledger = &self.watchdog.ledger;
        self.running_pack().and_then(|pack| ledger.mod_of(pack)).or_else(|| ledger.causing_mod())
    }

    /// Returns who pays for the work that the running code sets off.
    pub fn payer(&self) -> Option<Rc<Account>> {
        self.causing_mod().or_else(|| self.watchdog.ledger.innermost())
    }

    /// Returns the processor time that one of the game's accounts has taken in this tick.
    pub fn spent_by(&self, account: &Account) -> Duration {
        account.spent_in(self.watchdog.ledger.period.get())
    }

    /// Charges an account for work of the runtime's. Returns whether that takes it past its limit.
    pub fn charge(&self, account: &Account, time: Duration) -> bool {
        let has_passed = self.watchdog.ledger.charge(account, time).is_some();
        self.watchdog.ledger.has_run_out_of_time.update(|has| has || has_passed);
        has_passed
    }

    /// Stops an account. From now on, its mod's code throws as soon as it runs.
    pub fn halt(&self, account: &Account) {
        self.watchdog.ledger.halt(account);
        self.watchdog.set_interrupt(true);
    }

    /// Lets a mod that was stopped run again, if it is still there or comes back.
    pub fn reset_mod(&self, name: &str) {
        self.watchdog.ledger.reset_mod(name);
    }

    /// Lets every mod run again, and forgets the calls that were under way. Call it as the game's state is replaced.
    pub fn reset_accounts(&self) {
        self.watchdog.ledger.reset_all();
    }

    /// Stops the work that was loading a file when that passed a limit.
    pub fn stop_caller(&self, overrun: Rc<Overrun>) {
        self.watchdog.ledger.stop_innermost(overrun);
        self.watchdog.set_interrupt(true);
    }

    /// Returns the accounts that have been stopped since this was last called.
    #[inline]
    pub fn take_stopped(&self) -> Vec<Rc<Account>> {
        self.watchdog.ledger.unreported.take()
    }

    /// Returns how many times an account has been stopped.
    pub fn overruns(&self) -> u64 {
        self.watchdog.ledger.overruns.get()
    }

    /// Says whether the run must be done again as native code; see [`Execution::Tentative`].
    pub fn needs_native_code(&self) -> bool {
        self.execution == Execution::Tentative && self.watchdog.ledger.has_run_out_of_time.get()
    }

    /// Returns the most processor time that one of the game's files or behaviours has taken to load.
    pub fn longest_load(&self) -> Duration {
        self.watchdog.ledger.longest_load.get()
    }

    /// Says whether a guarded call is under way.
    pub fn is_running(&self) -> bool {
        !self.watchdog.ledger.scopes.borrow().is_empty()
    }

    /// Gives each mod its time for another tick.
    pub fn begin_tick(&self) {
        self.watchdog.ledger.begin_tick();
    }

    /// Runs `work` with other limits on the game's time, which start afresh before it and after it.
    pub fn with_limits<T>(&self, time_limits: TimeLimits, work: impl FnOnce() -> T) -> T {
        let ledger = &self.watchdog.ledger;
        let outer = ledger.time_limits.replace(time_limits);
        ledger.begin_period();
        let result = work();
        ledger.begin_period();
        ledger.time_limits.set(outer);
        result
    }

    /// Runs `work` as if no call were under way.
    pub fn outside_calls<T>(&self, work: impl FnOnce() -> T) -> T {
        self.sample_if_due();
        let (scopes, owner) = (self.watchdog.ledger.scopes.take(), raw::set_owner(&self.lua, None));
        let result = work();
        self.sample_if_due();
        self.watchdog.ledger.scopes.replace(scopes);
        raw::set_owner(&self.lua, owner);
        result
    }

    /// Leaves the time that `work` takes out of the limits. Returns that time too, to within a beat of the watchdog.
    pub fn untimed<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        self.sample_if_due();
        let result = work();
        (result, if self.watchdog.is_sample_due() { self.watchdog.skip_sample() } else { Duration::ZERO })
    }

    /// Leaves the time that `work` takes out of the limits if it decodes an asset, which a large one takes seconds for.
    pub fn untimed_if_decoding<T>(&self, content: &orrery_content::Content, work: impl FnOnce() -> T) -> T {
        self.sample_if_due();
        let (before, result) = (content.decode_count(), work());
        if content.decode_count() != before && self.watchdog.is_sample_due() {
            self.watchdog.skip_sample();
        }
        result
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

    /// Has the files that are loaded from now on look up the API's functions at each use, which is slower.
    pub fn allow_api_changes(&self) {
        self.may_api_change.set(true);
    }

    fn is_native(&self) -> bool {
        self.execution == Execution::Native
    }

    fn environment_over(&self, shared: &Table) -> mlua::Result<Table> {
        let environment = self.lua.create_table()?;
        environment.set_metatable(Some(self.falling_back_on(shared)?))?;
        environment.set_safeenv(!self.may_api_change.get());
        Ok(environment)
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.watchdog.stop();
    }
}

/// Makes a file's globals reachable as `_G`. Luau must then look each one up as it is used, which is slower.
fn expose(environment: &Table) -> mlua::Result<()> {
    environment.set_safeenv(false);
    if environment.raw_get::<Value>("_G")?.is_nil() { environment.raw_set("_G", environment) } else { Ok(()) }
}

/// Returns a field of a table, or of the tables that it inherits from. Runs no metamethod, and so no script.
pub(crate) fn inherited(table: &Table, key: &str) -> Value {
    const MAX_ANCESTORS: usize = 32;
    let ancestors = std::iter::successors(Some(table.clone()), |table| table.metatable()?.raw_get("__index").ok());
    let mut found = ancestors.take(MAX_ANCESTORS).filter_map(|table| table.raw_get::<Value>(key).ok());
    found.find(|value| !value.is_nil()).unwrap_or_default()
}
