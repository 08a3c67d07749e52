//! The one place where safe Rust functions become Lua C functions.
//!
//! Luau raises errors as C++ exceptions. None may cross `catch_unwind` or a borrow of the world, so a binding
//! runs to its end, lets go of everything, and only then has its results pushed or its error raised.
#![expect(unsafe_code, reason = "mlua's safe bindings cost twice as much a call, and cannot load into an environment")]

pub(super) mod layout;

use std::ffi::{CString, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLua, Lua, MultiValue, Table, Value};

use self::layout::Pushed;
pub(crate) use self::layout::Stack;
use super::Vm;
use super::slow::Diversion;
use crate::binding::{Binding, Body, Caller, Fault, Leaf, Returns, Slot, Slots, ValueSlots};

/// The C function of a leaf binding. Only [`leaf`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct LeafFunction(ffi::lua_CFunction);

pub(crate) const fn leaf<L: Leaf>() -> Body {
    let packed = if L::Results::IS_VECTOR { Some(LeafFunction(run_leaf::<L, true>)) } else { None };
    Body::Leaf { function: LeafFunction(run_leaf::<L, false>), packed }
}

/// Its upvalues are its [`Caller`] and its [`Binding`].
unsafe extern "C-unwind" fn run_leaf<L: Leaf, const PACKS: bool>(state: *mut lua_State) -> c_int {
    // SAFETY: `Vm::bind_leaf` set the upvalue, and keeps the caller alive. A leaf has no way to touch the stack.
    let (caller, stack) = unsafe { (&*layout::first_upvalue(state).cast::<Caller>(), Stack::of(state)) };
    let mut results = None;
    let outcome =
        catch_unwind(AssertUnwindSafe(|| L::call(&mut caller.world.borrow_mut(), caller, &stack, &mut results)));
    match outcome.unwrap_or_else(|_| Err(Fault::internal())) {
        Ok(()) => {
            let mut pushed = Pushed::<PACKS> { state, count: 0 };
            if let Some(results) = results {
                results.push_to(&mut pushed);
            }
            pushed.count
        }
        // SAFETY: `Vm::bind_leaf` set the upvalue to a static.
        Err(fault) => unsafe {
            raise(state, fault.message(&*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(2)).cast()))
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

    pub(super) fn bind_leaf(
        &self,
        LeafFunction(function): LeafFunction,
        binding: &'static Binding,
        Kept(caller): &Kept,
    ) -> mlua::Result<Function> {
        // SAFETY: two upvalues are pushed and consumed. The binding is static, and the caller is kept.
        unsafe {
            self.lua.exec_raw((), |state| {
                ffi::lua_pushlightuserdata(state, Rc::as_ptr(caller).cast_mut().cast());
                ffi::lua_pushlightuserdata(state, std::ptr::from_ref(binding).cast_mut().cast());
                ffi::lua_pushcclosure(state, function, 2);
            })
        }
    }

    /// The binding as a Lua function of one pack.
    pub fn bind(&self, binding: &'static Binding, caller: &Kept) -> mlua::Result<Function> {
        match binding.body {
            Body::Leaf { function, .. } => self.bind_leaf(function, binding, caller),
            Body::Branch(body) => {
                let caller = caller.0.clone();
                let inner = self.lua.create_function(move |lua, values: MultiValue| {
                    let slots = ValueSlots::new(values);
                    let outcome = catch_unwind(AssertUnwindSafe(|| body(&*caller.game()?, &caller, &slots)));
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

/// `string.format`, and so string interpolation, with each `%*` of a table or a function going through `to_text`.
pub(super) fn format_without_addresses(lua: &Lua, format: Function, to_text: Function) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn run(state: *mut lua_State) -> c_int {
        // SAFETY: plain use of the C API in this function's own frame. Luau's `format` has no upvalues, so it can
        // run in this frame too, where its errors point at the script.
        unsafe {
            let shows_any =
                matches!(Stack::of(state).slot(0), Slot::String(text) if text.windows(2).any(|pair| pair == b"%*"));
            for index in (2..=ffi::lua_gettop(state))
                .filter(|&index| shows_any && ffi::lua_type(state, index) >= ffi::LUA_TTABLE)
            {
                ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
                ffi::lua_pushvalue(state, index);
                ffi::lua_call(state, 1, 1);
                ffi::lua_replace(state, index);
            }
            ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |format| format(state))
        }
    }
    // SAFETY: the two arguments become the upvalues.
    unsafe { lua.exec_raw((format, to_text), |state| ffi::lua_pushcclosured(state, run, c"format".as_ptr(), 2)) }
}

/// One of Luau's own functions, which hands over to `stand_in` the calls that the diversion picks out.
pub(super) fn divert(
    lua: &Lua,
    original: Function,
    stand_in: Function,
    diversion: &'static Diversion,
) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn run(state: *mut lua_State) -> c_int {
        // SAFETY: the third upvalue is a static. The originals have no upvalues, so they can run in this frame.
        unsafe {
            let (.., is_slow) = *ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(3)).cast::<Diversion>();
            let stack = Stack::of(state);
            if !is_slow([0, 1, 2, 3].map(|index| stack.slot(index))) {
                return ffi::lua_tocfunction(state, ffi::lua_upvalueindex(1)).map_or(0, |original| original(state));
            }
            ffi::lua_pushvalue(state, ffi::lua_upvalueindex(2));
            ffi::lua_insert(state, 1);
            ffi::lua_call(state, ffi::lua_gettop(state) - 1, ffi::LUA_MULTRET);
            ffi::lua_gettop(state)
        }
    }
    let diversion = mlua::LightUserData(std::ptr::from_ref(diversion).cast_mut().cast());
    // SAFETY: the three arguments become the upvalues.
    unsafe { lua.exec_raw((original, stand_in, diversion), |state| ffi::lua_pushcclosure(state, run, 3)) }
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

pub(super) fn set_memory_category(lua: &Lua, category: u8) {
    // SAFETY: it sets a field of the running thread, and every `u8` is a category.
    unsafe { ffi::lua_setmemcat(lua.state(), category.into()) }
}

pub(super) fn memory_in(lua: &Lua, category: u8) -> usize {
    // SAFETY: it reads a counter, and every `u8` is a category.
    unsafe { ffi::lua_totalbytes(lua.state(), category.into()) }
}
