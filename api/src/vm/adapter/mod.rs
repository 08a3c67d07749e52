//! The one place where safe Rust functions become Lua C functions.
//!
//! Luau raises errors as C++ exceptions. None may cross `catch_unwind` or a borrow of the world, so a binding
//! runs to its end, lets go of everything, and only then has its results pushed or its error raised.
#![expect(unsafe_code, reason = "mlua's safe bindings cost twice as much a call, and cannot load into an environment")]

pub(super) mod layout;

use std::ffi::{CString, c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLua, Lua, MultiValue, Table, Value};

pub(crate) use self::layout::Stack;
use self::layout::{Pushed, StackValue, Written};
use super::{PackId, Vm, errors, watchdog};
use crate::binding::{Binding, Body, Caller, Fault, Leaf, Returns, ValueSlots};

/// The C functions of a leaf binding. Only [`leaf`] makes them.
#[derive(Clone, Copy)]
pub(crate) struct LeafFunction {
    ordinary: ffi::lua_CFunction,
    /// For native code, if the results need no allocation; see [`orrery_luau::orrery_allow_direct_calls`].
    direct: Option<unsafe extern "C" fn(*mut StackValue, *mut StackValue) -> c_int>,
}

pub(crate) const fn leaf<L: Leaf>() -> Body {
    let direct = if L::Results::IS_PLAIN { Some(run_leaf_directly::<L> as _) } else { None };
    Body::Leaf(LeafFunction { ordinary: run_leaf::<L>, direct })
}

/// A call that fails has changed nothing. It is made again in the ordinary way, which raises the error.
unsafe extern "C" fn run_leaf_directly<L: Leaf>(function: *mut StackValue, top: *mut StackValue) -> c_int {
    // SAFETY: the arguments lie between the two slots. `Vm::bind_leaf` set the upvalue, and keeps the caller alive.
    let (caller, stack) =
        unsafe { (&*layout::first_upvalue(function).cast::<Caller>(), Stack::between(function.add(1), top)) };
    let mut results = None;
    let outcome =
        catch_unwind(AssertUnwindSafe(|| L::call(&mut caller.world.borrow_mut(), caller, &stack, &mut results)));
    let (Ok(Ok(())), Some(results)) = (outcome, results) else { return -1 };
    let mut written = Written { first: function, count: 0 };
    results.push_to(&mut written);
    written.count as c_int
}

/// Its upvalues are its [`Caller`], its direct entry and its [`Binding`].
unsafe extern "C-unwind" fn run_leaf<L: Leaf>(state: *mut lua_State) -> c_int {
    // SAFETY: `Vm::bind_leaf` set the upvalue, and keeps the caller alive. A leaf has no way to touch the stack.
    let (caller, stack) =
        unsafe { (&*layout::first_upvalue(layout::running_function(state)).cast::<Caller>(), Stack::of(state)) };
    let mut results = None;
    let outcome =
        catch_unwind(AssertUnwindSafe(|| L::call(&mut caller.world.borrow_mut(), caller, &stack, &mut results)));
    match outcome.unwrap_or_else(|_| Err(Fault::internal())) {
        Ok(()) => {
            let mut pushed = Pushed { state, count: 0 };
            if let Some(results) = results {
                results.push_to(&mut pushed);
            }
            pushed.count
        }
        // SAFETY: `Vm::bind_leaf` set the upvalue to a static.
        Err(fault) => unsafe {
            raise(state, fault.message(&*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(3)).cast()))
        },
    }
}

/// Calls its upvalue, an mlua function whose first result is true before its real results, a string for an
/// error, or false to yield. Raised from here, an error is a plain string to `pcall`, not one of mlua's objects.
unsafe extern "C-unwind" fn relay(state: *mut lua_State) -> c_int {
    // SAFETY: plain use of the C API within this function's own frame, which holds nothing to drop.
    unsafe {
        ffi::lua_pushvalue(state, ffi::lua_upvalueindex(1));
        ffi::lua_insert(state, 1);
        ffi::lua_call(state, ffi::lua_gettop(state) - 1, ffi::LUA_MULTRET);
        match (ffi::lua_type(state, 1), ffi::lua_toboolean(state, 1)) {
            (ffi::LUA_TSTRING, _) => raise_top(state),
            (_, 0) => ffi::lua_yield(state, 0),
            _ => ffi::lua_gettop(state) - 1,
        }
    }
}

/// # Safety
/// `state` must be in a C function that holds no borrow.
#[cold]
unsafe fn raise(state: *mut lua_State, message: String) -> ! {
    // SAFETY: by the caller's promise.
    unsafe {
        ffi::lua_pushlstring_(state, message.as_ptr().cast(), message.len());
        drop(message);
        raise_top(state)
    }
}

/// Raises the string on top of the stack, after the calling script's path and line.
///
/// # Safety
/// As for [`raise`].
unsafe fn raise_top(state: *mut lua_State) -> ! {
    // SAFETY: by the caller's promise.
    unsafe {
        ffi::luaL_where(state, 1);
        ffi::lua_insert(state, -2);
        ffi::lua_concat(state, 2);
        ffi::lua_error(state)
    }
}

impl Vm {
    /// Keeps a caller for as long as functions that point at it can run.
    pub fn keep(&self, caller: Caller) -> Kept {
        let caller = Rc::new(caller);
        self.callers.borrow_mut().push(caller.clone());
        Kept(caller)
    }

    fn bind_leaf(
        &self,
        function: LeafFunction,
        binding: &'static Binding,
        Kept(caller): &Kept,
    ) -> mlua::Result<Function> {
        // SAFETY: three upvalues are pushed and consumed. The binding is static, and the caller is kept.
        unsafe {
            self.lua.exec_raw((), |state| {
                ffi::lua_pushlightuserdata(state, Rc::as_ptr(caller).cast_mut().cast());
                ffi::lua_pushlightuserdata(state, function.direct.map_or(std::ptr::null_mut(), |it| it as *mut c_void));
                ffi::lua_pushlightuserdata(state, std::ptr::from_ref(binding).cast_mut().cast());
                ffi::lua_pushcclosure(state, function.ordinary, 3);
                if function.direct.is_some() {
                    orrery_luau::orrery_allow_direct_calls(state, -1);
                }
            })
        }
    }

    /// The binding as a Lua function of one pack.
    pub fn bind(&self, binding: &'static Binding, caller: &Kept) -> mlua::Result<Function> {
        match binding.body {
            Body::Leaf(function) => self.bind_leaf(function, binding, caller),
            Body::Branch(body) => {
                let caller = caller.0.clone();
                let inner = self.lua.create_function(move |lua, values: MultiValue| {
                    let slots = ValueSlots::new(values);
                    let outcome = catch_unwind(AssertUnwindSafe(|| {
                        let game = caller.game()?;
                        caller.has_effects.update(|has| has || binding.has_effects());
                        // A mod's function is the mod's even where the game calls it.
                        match caller.mod_id {
                            Some(pack) => game.vm.charged_to(pack, || body(&game, &caller, &slots)),
                            None => body(&game, &caller, &slots),
                        }
                    }));
                    match outcome.unwrap_or_else(|_| Err(Fault::internal())) {
                        Ok(Some(mut results)) => {
                            results.push_front(Value::Boolean(true));
                            Ok(results)
                        }
                        Ok(None) => Ok(MultiValue::from_iter([Value::Boolean(false)])),
                        Err(fault) => Ok(MultiValue::from_iter([fault.message(binding).into_lua(lua)?])),
                    }
                })?;
                // SAFETY: the one argument becomes the upvalue.
                unsafe { self.lua.exec_raw(inner, |state| ffi::lua_pushcclosure(state, relay, 1)) }
            }
        }
    }
}

/// A [`Caller`] that outlives the VM.
pub(crate) struct Kept(Rc<Caller>);

impl std::ops::Deref for Kept {
    type Target = Caller;

    fn deref(&self) -> &Caller {
        &self.0
    }
}

/// Luau's `error`, which first notes a table that it is given. The error reaches Rust as text, without its `message`.
pub(super) fn noting_thrown_tables(lua: &Lua, error: Function) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn run(state: *mut lua_State) -> c_int {
        // SAFETY: plain use of the C API in this function's own frame. Luau's `error` has no upvalues, so it can run
        // in this frame too, where its levels count from the script.
        unsafe {
            if ffi::lua_type(state, 1) == ffi::LUA_TTABLE {
                ffi::lua_rawgetfield(state, 1, c"message".as_ptr());
                ffi::lua_rawsetfield(state, ffi::LUA_REGISTRYINDEX, errors::THROWN_MESSAGE.as_ptr());
                ffi::luaL_where(state, 1);
                ffi::lua_rawsetfield(state, ffi::LUA_REGISTRYINDEX, errors::THROWN_PLACE.as_ptr());
            }
            ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |error| error(state))
        }
    }
    // SAFETY: the one argument becomes the upvalue.
    unsafe { lua.exec_raw(error, |state| ffi::lua_pushcclosured(state, run, c"error".as_ptr(), 1)) }
}

/// A Lua function that sets its thread's owner to a pack's number, or to nobody with -1, and returns the one before.
pub(crate) fn owner_setter(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn run(state: *mut lua_State) -> c_int {
        // SAFETY: plain use of the C API in this function's own frame.
        unsafe {
            let pack = usize::try_from(ffi::lua_tonumber(state, 1) as i64).ok().map(PackId);
            ffi::lua_pushnumber(state, watchdog::set_owner(state, pack).map_or(-1.0, |before| before.0 as f64));
        }
        1
    }
    // SAFETY: as above.
    unsafe { lua.create_c_function(run) }
}

/// A Lua function that gives a function's upvalues by name, and its globals under a name that no upvalue can have.
pub(crate) fn upvalue_reader(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn run(state: *mut lua_State) -> c_int {
        // SAFETY: plain use of the C API in this function's own frame.
        unsafe {
            ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
            ffi::lua_newtable(state);
            ffi::lua_getfenv(state, 1);
            ffi::lua_rawsetfield(state, -2, c"(globals)".as_ptr());
            for name in (1..).map(|index| ffi::lua_getupvalue(state, 1, index)).take_while(|name| !name.is_null()) {
                ffi::lua_rawsetfield(state, -2, name);
            }
        }
        1
    }
    // SAFETY: as above.
    unsafe { lua.create_c_function(run) }
}

/// See [`orrery_luau::orrery_replace_everywhere`].
pub(crate) fn replace_everywhere(lua: &Lua, replacements: &Table) -> mlua::Result<()> {
    // SAFETY: the one argument is a table.
    unsafe { lua.exec_raw(replacements, |state| orrery_luau::orrery_replace_everywhere(state, -1)) }
}

/// Makes each of a pack's functions that other code still holds do nothing.
pub(crate) fn disarm_functions_of(lua: &Lua, pack: &str) -> mlua::Result<()> {
    let (prefix, nothing) =
        (CString::new(format!("={pack}/")).map_err(mlua::Error::external)?, lua.create_function(|_, ()| Ok(()))?);
    // SAFETY: the one argument is the replacement, and the prefix is a C string.
    unsafe { lua.exec_raw(nothing, |state| orrery_luau::orrery_replace_functions_of(state, prefix.as_ptr(), -1)) }
}

/// See [`orrery_luau::orrery_copy`]. None if the table reaches something that cannot be copied.
pub(crate) fn copy(lua: &Lua, table: &Table, shared: &Table, notes: &Table) -> mlua::Result<Option<Table>> {
    let mut is_copied = false;
    // SAFETY: the three arguments are the tables that it expects, and it leaves one.
    let copy = unsafe { lua.exec_raw((table, shared, notes), |state| is_copied = orrery_luau::orrery_copy(state)) }?;
    Ok(is_copied.then_some(copy))
}

pub(crate) fn remember_serials(lua: &Lua) {
    // SAFETY: it copies some counters of the VM's.
    unsafe { orrery_luau::orrery_remember_serials(lua.state()) }
}

pub(crate) fn restore_serials(lua: &Lua) {
    // SAFETY: it copies some counters of the VM's.
    unsafe { orrery_luau::orrery_restore_serials(lua.state()) }
}

/// Weak tables lose their entries here alone, so that it happens at the same tick in every run.
pub(crate) fn clear_weak_tables(lua: &Lua) {
    // SAFETY: it runs the collector, which scripts cannot make throw.
    unsafe { orrery_luau::orrery_clear_weak_tables(lua.state()) }
}

/// Reads a number from a string, as Luau's library does with its arguments.
pub(crate) fn text_to_number(text: &[u8]) -> Option<f64> {
    let (text, mut number) = (CString::new(text.split(|&byte| byte == 0).next()?).ok()?, 0.0);
    // SAFETY: the text ends in a NUL.
    unsafe { orrery_luau::orrery_text_to_number(text.as_ptr(), &mut number) }.then_some(number)
}

/// Luau resolves a chunk's globals as it loads it, against those of the loading thread. So the chunk is loaded on a
/// thread whose globals are `environment`.
pub(super) fn load(
    lua: &Lua,
    label: &str,
    bytecode: &[u8],
    environment: &Table,
    native: bool,
) -> mlua::Result<Function> {
    let name = CString::new(format!("={label}")).map_err(mlua::Error::external)?;
    // SAFETY: the bytecode is our compiler's. The new thread stays on the stack until its one result has left it.
    unsafe {
        lua.exec_raw(environment, |state| {
            let thread = ffi::lua_newthread(state);
            ffi::lua_xpush(state, thread, 1);
            ffi::lua_replace(thread, ffi::LUA_GLOBALSINDEX);
            let failed = ffi::luau_load(thread, name.as_ptr(), bytecode.as_ptr().cast(), bytecode.len(), 0) != 0;
            ffi::lua_xmove(thread, state, 1);
            if failed {
                ffi::lua_error(state);
            }
            if native && ffi::luau_codegen_supported() != 0 {
                ffi::luau_codegen_compile(state, -1);
            }
            ffi::lua_replace(state, 1);
            ffi::lua_settop(state, 1);
        })
    }
}

/// Lets garbage grow to half of what is live, in place of as much again, and collects it in small steps.
pub(super) fn pace_collector(lua: &Lua) {
    // SAFETY: each sets a number. The pair is one that Luau advises.
    unsafe {
        ffi::lua_gc(lua.state(), ffi::LUA_GCSETGOAL, 150);
        ffi::lua_gc(lua.state(), ffi::LUA_GCSETSTEPMUL, 300);
    }
}

/// Does as much collecting as so many bytes of allocation would bring about.
pub(super) fn step_collector(lua: &Lua, bytes: usize) {
    // SAFETY: it runs the collector, which scripts cannot make throw.
    unsafe { ffi::lua_gc(lua.state(), ffi::LUA_GCSTEP, (bytes >> 10).min(1 << 20) as c_int) };
}

#[inline]
pub(super) fn owner(lua: &Lua) -> Option<PackId> {
    // SAFETY: it is the running thread.
    unsafe { watchdog::owner(lua.state()) }
}

/// Returns the one before.
#[inline]
pub(super) fn set_owner(lua: &Lua, pack: Option<PackId>) -> Option<PackId> {
    // SAFETY: it is the running thread.
    unsafe { watchdog::set_owner(lua.state(), pack) }
}

pub(super) fn memory_in(lua: &Lua, category: u8) -> usize {
    // SAFETY: it reads a counter, and every `u8` is a category.
    unsafe { ffi::lua_totalbytes(lua.state(), category.into()) }
}
