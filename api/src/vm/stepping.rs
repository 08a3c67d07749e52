//! What a debugger needs of the VM: hearing of each line and each error, and reaching the variables on the stack.
#![expect(unsafe_code, reason = "Luau's debugging hooks and its stack have only a C API")]

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_int};
use std::rc::Rc;

use mlua::ffi::{self, lua_State};
use mlua::{Function, Value};

use super::{Vm, errors};

/// The key in Lua's registry of the function through which a watcher gets to look.
const LOOK: &CStr = c"look";

thread_local! {
    /// The one watcher of this thread's VMs. Luau's hooks have no room for it.
    static WATCHER: RefCell<Option<Rc<dyn LineWatcher>>> = const { RefCell::new(None) };
    /// Whether it is looking. The code that it runs meanwhile is not watched.
    static IS_LOOKING: Cell<bool> = const { Cell::new(false) };
}

pub(crate) trait LineWatcher {
    /// Says whether to look at a line that is about to run. It must run no Lua.
    fn wants_line(&self, line: &Line) -> bool;

    /// Says whether to look at errors that no script catches.
    fn wants_errors(&self) -> bool;

    /// Looks at the game, which stands still meanwhile. It is given what has been thrown, if that is the reason.
    fn look(&self, thrown: Option<Value>);
}

/// A line that is about to run.
pub(crate) struct Line<'a> {
    state: *mut lua_State,
    chunk: &'a CStr,
    pub number: u32,
}

/// Where on its thread's stack a line is.
#[derive(Clone, Copy, Default)]
pub(crate) struct Depth {
    /// How many functions of scripts are under way.
    pub calls: u32,
    /// It stands for the function that a coroutine began with, and is 0 outside any.
    pub coroutine: u64,
    /// The thread's address, which holds only until the game is restored.
    pub thread: usize,
    /// Whether it is the first line of the outermost of those functions.
    pub is_entering: bool,
}

/// # Safety
/// `state` must be a thread of an open VM.
unsafe fn depth_of(state: *mut lua_State) -> Depth {
    // SAFETY: by the caller's promise.
    let (calls, coroutine) =
        unsafe { (orrery_luau::orrery_script_depth(state), orrery_luau::orrery_coroutine_body(state)) };
    Depth { calls: calls as u32, coroutine, thread: state.addr(), is_entering: false }
}

impl Line<'_> {
    pub fn label(&self) -> &[u8] {
        self.chunk.to_bytes().get(1..).unwrap_or_default()
    }

    /// Says whether the line starts here. A statement of several lines comes back to its first.
    pub fn is_starting(&self) -> bool {
        // SAFETY: a `Line` lives only within the hook, where a Lua function is running.
        unsafe { orrery_luau::orrery_is_first_of_line(self.state) }
    }

    pub fn depth(&self) -> Depth {
        // SAFETY: as above.
        let (depth, is_first) = unsafe { (depth_of(self.state), orrery_luau::orrery_is_entering(self.state)) };
        Depth { is_entering: is_first && depth.calls == 1, ..depth }
    }
}

fn watcher() -> Option<Rc<dyn LineWatcher>> {
    if IS_LOOKING.get() { None } else { WATCHER.with_borrow(Clone::clone) }
}

/// Has the watcher look, from a function of mlua's, which then knows which thread is running.
///
/// # Safety
/// `state` must be the running thread, with what was thrown on top if there `is_error`.
unsafe fn look(state: *mut lua_State, is_error: bool) {
    IS_LOOKING.set(true);
    // SAFETY: plain use of the C API, which leaves the stack as it was.
    unsafe {
        ffi::lua_rawcheckstack(state, 2);
        ffi::lua_rawgetfield(state, ffi::LUA_REGISTRYINDEX, LOOK.as_ptr());
        if is_error {
            ffi::lua_pushvalue(state, -2);
        }
        if ffi::lua_pcall(state, is_error.into(), 0, 0) != 0 {
            ffi::lua_pop(state, 1);
        }
    }
    IS_LOOKING.set(false);
}

unsafe extern "C-unwind" fn on_line(state: *mut lua_State, chunk: *const c_char, number: c_int) {
    // SAFETY: the hook passes the running thread, and the name of its chunk.
    unsafe {
        if watcher()
            .is_some_and(|it| it.wants_line(&Line { state, chunk: CStr::from_ptr(chunk), number: number as u32 }))
        {
            look(state, false);
        }
    }
}

unsafe extern "C-unwind" fn on_error(state: *mut lua_State) {
    // SAFETY: the hook passes the running thread, with what is being thrown on top.
    unsafe {
        if watcher().is_some_and(|it| it.wants_errors()) && !orrery_luau::orrery_is_error_caught(state) {
            look(state, true);
        }
    }
}

/// A call of a script's function that is under way on the running thread.
#[derive(Clone)]
pub(crate) struct StackFrame {
    /// How many calls are below it. That stays the same as others come and go above it.
    height: c_int,
    pub label: String,
    pub line: u32,
    pub name: Option<String>,
    pub function: Function,
}

/// Where a variable lives.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum VariableKind {
    Local,
    Upvalue,
}

pub(crate) struct FrameVariable {
    pub kind: VariableKind,
    index: c_int,
    pub name: String,
    pub value: Value,
}

impl Vm {
    /// Has a watcher told of each line and each error. Call it before any script runs.
    pub fn watch_lines(&self, watcher: Rc<dyn LineWatcher>) -> mlua::Result<()> {
        WATCHER.set(Some(watcher));
        let look = self.lua.create_function(|_, thrown: mlua::MultiValue| {
            WATCHER.with_borrow(Clone::clone).inspect(|watcher| watcher.look(thrown.front().cloned()));
            Ok(())
        })?;
        self.lua.set_named_registry_value(&LOOK.to_string_lossy(), look)?;
        // SAFETY: it sets the VM's callbacks.
        unsafe { orrery_luau::orrery_watch_lines(self.lua.state(), on_line, on_error) };
        Ok(())
    }

    /// Says whether code that has passed a limit is being thrown out of. No Lua can run meanwhile.
    pub fn is_unwinding(&self) -> bool {
        self.watchdog.ledger.is_unwinding()
    }

    /// Leaves the time since the last sample out of the limits.
    pub fn forget_time(&self) {
        self.watchdog.skip_sample();
    }

    pub fn depth(&self) -> Depth {
        // SAFETY: it is the running thread.
        unsafe { depth_of(self.lua.state()) }
    }

    /// Returns the calls of scripts' functions on the running thread, the innermost first.
    pub fn stack(&self) -> Vec<StackFrame> {
        // SAFETY: it is the running thread.
        let height = unsafe { ffi::lua_stackdepth(self.lua.state()) };
        let at_level = |level: c_int| {
            self.lua.inspect_stack(level as usize, |frame| {
                let label = frame.source().source?.strip_prefix('=')?.to_owned();
                let (line, name) = (frame.current_line()? as u32, frame.names().name.map(String::from));
                let is_script = !label.starts_with(errors::OWN_CHUNK) && label.contains('/');
                is_script.then(|| StackFrame {
                    height: height - 1 - level,
                    label,
                    line,
                    name,
                    function: frame.function(),
                })
            })
        };
        (0..height).filter_map(at_level).flatten().collect()
    }

    /// Returns a frame's upvalues and then its locals, so that of two with one name the later hides the earlier.
    pub fn variables_of(&self, frame: &StackFrame) -> Vec<FrameVariable> {
        let read = |kind, index| {
            let mut name = None;
            // SAFETY: the frame is still on the stack, and the one argument is its function. Each call pushes a value
            // unless it returns null.
            let (_, value): (Value, Value) = unsafe {
                self.lua.exec_raw(&frame.function, |state| {
                    let found = match kind {
                        VariableKind::Local => {
                            ffi::lua_getlocal(state, ffi::lua_stackdepth(state) - 1 - frame.height, index)
                        }
                        VariableKind::Upvalue => ffi::lua_getupvalue(state, 1, index),
                    };
                    name = (!found.is_null()).then(|| CStr::from_ptr(found).to_string_lossy().into_owned());
                })
            }
            .ok()?;
            Some(FrameVariable { kind, index, name: name?, value })
        };
        let all = |kind| (1..).map_while(move |index| read(kind, index));
        all(VariableKind::Upvalue).chain(all(VariableKind::Local)).collect()
    }

    pub fn set_variable(&self, frame: &StackFrame, variable: &FrameVariable, value: Value) -> mlua::Result<()> {
        // SAFETY: as above. Each call pops the value.
        unsafe {
            self.lua.exec_raw((&frame.function, value), |state| {
                match variable.kind {
                    VariableKind::Local => {
                        ffi::lua_setlocal(state, ffi::lua_stackdepth(state) - 1 - frame.height, variable.index)
                    }
                    VariableKind::Upvalue => ffi::lua_setupvalue(state, 1, variable.index),
                };
            })
        }
    }
}

/// Returns the first line from `line` on at which a file has code, or None if it has none there or cannot be compiled.
pub(crate) fn line_with_code(source: &Rc<orrery_content::Source>, line: u32) -> Option<u32> {
    let (lua, mut found) = (mlua::Lua::new_with(mlua::StdLib::NONE, mlua::LuaOptions::new()).ok()?, -1);
    let bytecode = super::compile::compile(source, super::Detail { names_locals: true, counts_lines: false }).ok()?;
    let function = super::raw::load(&lua, &source.label, &bytecode, &lua.globals(), false).ok()?;
    // SAFETY: the one argument is a Lua function. Clearing a breakpoint that is not there only finds its line.
    unsafe { lua.exec_raw::<()>(function, |state| found = ffi::lua_breakpoint(state, 1, line as c_int, 0)) }.ok()?;
    u32::try_from(found).ok()
}
