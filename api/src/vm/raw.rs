//! Safe wrappers of the parts of Luau's C API that mlua lacks, and of our own additions to it.
#![expect(unsafe_code, reason = "each function here is a call of Luau's C API")]

use std::ffi::{CString, c_int};

use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua, Table};

use super::{Vm, errors, watchdog};
use crate::packs::PackId;

/// Wraps Luau's `error` so that it first notes a table that it is given. Such an error reaches Rust as text, without
/// its `message`.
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

/// Returns a table whose field `token` stands for a pack in the runtime's own Lua. A saved game translates a token, as
/// it could not a number.
pub(crate) fn pack_token(lua: &Lua, pack: PackId) -> mlua::Result<Table> {
    // SAFETY: it fills the one argument, a table. mlua would lose the token's tag, so it is never taken out in Rust.
    unsafe {
        lua.exec_raw(lua.create_table()?, |state| {
            push_pack(state, Some(pack));
            ffi::lua_rawsetfield(state, -2, c"token".as_ptr());
        })
    }
}

/// Returns the pack of a token that Lua has passed.
pub(crate) fn pack_of_token(token: mlua::LightUserData) -> Option<PackId> {
    token.0.addr().checked_sub(1).map(PackId)
}

/// # Safety
/// `state` must have room for one more value.
unsafe fn push_pack(state: *mut lua_State, pack: Option<PackId>) {
    let token = std::ptr::without_provenance_mut(pack.map_or(0, |pack| pack.0 + 1));
    // SAFETY: by the caller's promise.
    unsafe { ffi::lua_pushlightuserdatatagged(state, token, orrery_luau::PACK_TAG) }
}

/// Returns a Lua function that sets its thread's owner to the pack of a token, and returns the token of the one before.
pub(crate) fn owner_setter(lua: &Lua) -> mlua::Result<Function> {
    unsafe extern "C-unwind" fn run(state: *mut lua_State) -> c_int {
        // SAFETY: plain use of the C API in this function's own frame.
        unsafe {
            let token = mlua::LightUserData(ffi::lua_tolightuserdatatagged(state, 1, orrery_luau::PACK_TAG));
            push_pack(state, watchdog::set_owner(state, pack_of_token(token)));
        }
        1
    }
    // SAFETY: as above.
    unsafe { lua.create_c_function(run) }
}

/// Returns a Lua function that gives a function's upvalues by name, and its globals under a name that no upvalue can
/// have.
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

/// Replaces each key of `replacements` with its value, wherever the VM holds it; see
/// [`orrery_luau::orrery_replace_everywhere`].
pub(crate) fn replace_everywhere(lua: &Lua, replacements: &Table) -> mlua::Result<()> {
    // SAFETY: the one argument is a table.
    unsafe { lua.exec_raw(replacements, |state| orrery_luau::orrery_replace_everywhere(state, -1)) }
}

/// Makes each of a pack's functions that other code still holds do nothing.
pub(crate) fn disarm_functions_of(Vm { lua, nothing, .. }: &Vm, pack: &str) -> mlua::Result<()> {
    let prefix = CString::new(format!("={pack}/")).map_err(mlua::Error::external)?;
    // SAFETY: the one argument is the replacement, and the prefix is a C string.
    unsafe { lua.exec_raw(nothing, |state| orrery_luau::orrery_replace_functions_of(state, prefix.as_ptr(), -1)) }
}

/// Copies a table and all that it reaches, but for what is `shared`; see [`orrery_luau::orrery_copy`]. Returns None if
/// it reaches something that cannot be copied.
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

/// Clears the weak tables. They lose their entries only here, so that it happens at the same tick in every run.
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

/// Loads bytecode as a function. Luau resolves a chunk's globals as it loads it, against those of the loading thread.
/// So the chunk is loaded on a thread whose globals are `environment`.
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
            if native {
                #[cfg(not(target_os = "emscripten"))]
                if ffi::luau_codegen_supported() != 0 {
                    orrery_luau::orrery_compile_at_first_calls(state, -1, watchdog::compile_untimed);
                }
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
