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

use std::ffi::{c_char, c_int, c_void};

use mlua_sys::lua_State;

/// What scripts see as `_VERSION`.
pub const VERSION: &str = "Luau 0.740";

/// The tag of a light userdata that holds a pack's number plus one, which a heap image translates as it is read.
pub const PACK_TAG: c_int = 1;

/// What the writer or the reader of a heap image hands back. `cpp/heap_image.h` has the format of an image.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    /// The text is the image.
    Image,
    /// An image for a file has a function of the chunk that the text names.
    Chunk,
    /// There is a stand-in for a function of that chunk, which was not found when an earlier image was read.
    LostFunction,
    /// A coroutine has been ended, because it was waiting in a function of that chunk which has changed.
    LostCoroutine,
    /// A function or a userdata of the host's cannot go into a file.
    LostValue,
}

/// Takes a finding, with its text and the line on which its function starts.
pub type Sink = unsafe extern "C" fn(context: *mut c_void, Finding, text: *const u8, length: usize, line: c_int);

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

    /// Has `compile` called as the function at `index`, or one within it, is first called. That must not throw. It
    /// makes machine code of the running function with `luau_codegen_compile`, which ignores its index.
    pub fn orrery_compile_at_first_calls(
        state: *mut lua_State,
        index: c_int,
        compile: unsafe extern "C" fn(*mut lua_State),
    );

    /// The length of the table in a stack slot, as `rawlen` gives it; or -1 if it has entries but no first item.
    pub fn orrery_list_length(list: *const c_void) -> c_int;

    /// Points at `count` values of the table in a stack slot, without its metatable. `first` counts from 0. If the table
    /// does not hold them in a row, they are copied to `spare`.
    pub fn orrery_read_list(list: *const c_void, first: c_int, count: c_int, spare: *mut c_void) -> *const c_void;

    /// Makes the table on top of the stack a list of `count` vectors, which have three `parts` each.
    pub fn orrery_refill_list(state: *mut lua_State, parts: *const f32, count: c_int);

    /// The bytes of the buffer in a field of the table in a stack slot; or null, unless there is one of that `size`.
    pub fn orrery_buffer_in_field(table: *const c_void, name: *const u8, name_length: usize, size: usize) -> *mut u8;

    /// Lets the time limit stop the running C function, by throwing.
    pub fn orrery_allow_interrupt(state: *mut lua_State);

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

    /// Makes the table or the C function on top of the stack, and those in its fields at any depth, known to heap
    /// images by name. They are kept for as long as the VM is, and must never change.
    pub fn orrery_name_built_ins(state: *mut lua_State, name: *const u8, length: usize);

    /// Writes a heap image. The stack ends with a list of the roots; the list of samples that `cpp/heap_image.h`
    /// describes; a table for what is kept by reference, or nil for a file; and a table for anchors, or nil.
    pub fn orrery_write_heap(state: *mut lua_State, root_count: c_int, sink: Sink, context: *mut c_void);

    /// Reads a heap image. The stack ends with the samples; what was kept, or for a file each chunk's function by its
    /// name; and the anchors, or nil. It replaces the three with a list of the roots, and returns true. `packs` has the
    /// present number of each pack. Only an image for a file is checked: any other must be as it was written.
    pub fn orrery_read_heap(
        state: *mut lua_State,
        image: *const u8,
        size: usize,
        packs: *const c_int,
        pack_count: usize,
        is_file: bool,
        sink: Sink,
        context: *mut c_void,
    ) -> bool;

    /// Has `on_line` called as the interpreter comes to each line of a script, with its chunk's name, and `on_error` as
    /// each error is thrown. Call it before any script runs.
    pub fn orrery_watch_lines(
        state: *mut lua_State,
        on_line: unsafe extern "C-unwind" fn(*mut lua_State, *const c_char, c_int),
        on_error: unsafe extern "C-unwind" fn(*mut lua_State),
    );

    /// Says whether the running Lua function is at the first instruction of its line, and not coming back to it.
    pub fn orrery_is_first_of_line(state: *mut lua_State) -> bool;

    /// Says whether the running Lua function is at its first line.
    pub fn orrery_is_entering(state: *mut lua_State) -> bool;

    /// How many functions of scripts are on the thread's stack.
    pub fn orrery_script_depth(state: *mut lua_State) -> c_int;

    /// A number that stands for the function that a coroutine began with. It is 0 for the main thread.
    pub fn orrery_coroutine_body(state: *mut lua_State) -> u64;

    /// Says whether a script's own protected call will catch the error that is being thrown.
    pub fn orrery_is_error_caught(state: *mut lua_State) -> bool;
}
