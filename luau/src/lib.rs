//! Luau, compiled from its published sources with a short list of changes: `build/patches.rs` has each with its reason.
//!
//! mlua calls the library that this crate builds. The functions here are those that the changes add to Luau's C API.
//! The crate knows nothing of the rest of Orrery.
//!
//! | module | what it holds |
//! |---|---|
//! | `portable_math` | `sin`, `pow` and their kin, with the same bits on every system |
#![expect(unsafe_code, reason = "it declares C functions, and exports some to C++")]

mod portable_math;

use std::ffi::{c_char, c_int};

use mlua_sys::lua_State;

/// What scripts see as `_VERSION`.
pub const VERSION: &str = "Luau 0.740";

unsafe extern "C-unwind" {
    /// Collects all garbage, and takes it out of the weak tables. It does nothing if no script has made a weak table.
    pub fn orrery_clear_weak_tables(state: *mut lua_State);

    /// The chunk name of the innermost Lua function that is running, or null.
    pub fn orrery_running_chunk(state: *mut lua_State) -> *const c_char;

    /// The chunk name of the innermost Lua function that was already running when this was last called, or null.
    pub fn orrery_sample_lasting_chunk(state: *mut lua_State) -> *const c_char;

    /// The number that [`orrery_set_owner`] gave the thread or the thread that made it. It starts as 0.
    pub fn orrery_owner(state: *mut lua_State) -> c_int;

    /// Sets the thread's owner, and the memory category of what it allocates.
    pub fn orrery_set_owner(state: *mut lua_State, owner: c_int, memory_category: u8);

    /// Lets native code call the C closure at `index` with no call frame, through its second upvalue. That must be a
    /// light userdata which points at a C function of two stack slots: the closure's, and the one after the last
    /// argument. The function writes up to five results from the closure's slot on, and returns their number; or it
    /// changes nothing and returns -1, and the closure is then called in the ordinary way.
    pub fn orrery_allow_direct_calls(state: *mut lua_State, index: c_int);

    /// Reads a number from text that ends in a NUL, as Luau's library reads its arguments.
    pub fn orrery_text_to_number(text: *const c_char, number: *mut f64) -> bool;

    /// The table at `index` maps old classes and functions to new ones. In every table, this replaces a metatable, an
    /// `__index` or a function that is one of the old.
    pub fn orrery_replace_everywhere(state: *mut lua_State, index: c_int);

    /// In every table and closure, replaces each function whose chunk name starts with `prefix` with the value at `index`.
    pub fn orrery_replace_functions_of(state: *mut lua_State, prefix: *const c_char, index: c_int);

    /// The stack ends with a value, a table whose keys are the values not to copy, and a table for this function's own
    /// notes. It pops the two tables, and replaces the value with a copy of all that can be reached from it. After
    /// that, only the functions of the latest copy may be run. It returns false if it met a coroutine, a userdata or
    /// an iterator, and then none may be.
    pub fn orrery_copy(state: *mut lua_State) -> bool;

    /// Notes how many serial numbers each file has given out.
    pub fn orrery_remember_serials(state: *mut lua_State);

    /// Goes back to the counts that [`orrery_remember_serials`] noted.
    pub fn orrery_restore_serials(state: *mut lua_State);
}
