//! The one place where safe Rust functions become Lua C functions.
//!
//! Luau raises errors as C++ exceptions. None may cross `catch_unwind` or a borrow of the world, so a binding
//! runs to its end, lets go of everything, and only then has its results pushed or its error raised.
#![expect(unsafe_code, reason = "mlua's safe bindings cost twice as much a call")]

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::{Rc, Weak};

use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLua, MultiValue, Value};
use orrery_sim::World;

use super::caller::{Caller, Context};
use super::declaration::{Declaration, FastBinding, FullBinding};
use super::error::{BindingError, BindingResult};
use super::lists::{Kernel, ListFunction};
use super::results::Returns;
use crate::vm::layout::{self, Pushed, Stack, StackValue, Written};
use crate::vm::{Slots, ValueSlots, Vm};

/// The body of a fast binding. It is given the world, and nothing that could run Lua.
pub(crate) trait FastFunction {
    type Results: Returns;
    /// It has one if it takes lists.
    const KERNEL: Option<Kernel>;

    /// Runs the function. Its results go into `results` and are not returned, which keeps vectors in registers.
    fn call(
        world: &mut World,
        caller: &Caller,
        stack: &Stack,
        results: &mut Option<Self::Results>,
    ) -> BindingResult<()>;
}

/// The C functions through which Luau calls a fast binding.
#[derive(Clone, Copy)]
pub(crate) struct EntryPoints {
    ordinary: ffi::lua_CFunction,
    /// Native code calls this one if the results need no allocation; see [`orrery_luau::orrery_allow_direct_calls`].
    direct: Option<unsafe extern "C" fn(*mut StackValue, *mut StackValue) -> c_int>,
}

impl EntryPoints {
    pub const fn of<F: FastFunction>() -> Self {
        // A browser has no native code.
        let direct =
            if F::Results::IS_PLAIN && !cfg!(target_os = "emscripten") { Some(run_directly::<F> as _) } else { None };
        Self { ordinary: run_fast::<F>, direct }
    }

    pub const fn of_shortcut<F: FastFunction>() -> Self {
        Self { ordinary: run_shortcut::<F>, direct: None }
    }
}

/// A call that fails has changed nothing. It is made again in the ordinary way, which raises the error.
unsafe extern "C" fn run_directly<F: FastFunction>(function: *mut StackValue, top: *mut StackValue) -> c_int {
    // SAFETY: the arguments lie between the two slots. `bind_fast` set the upvalue, and keeps the caller alive.
    let (caller, stack) =
        unsafe { (&*layout::first_upvalue(function).cast::<Caller>(), Stack::between(function.add(1), top)) };
    if F::KERNEL.is_some() && stack.starts_with_table() {
        return -1;
    }
    let mut results = None;
    let outcome =
        catch_unwind(AssertUnwindSafe(|| F::call(&mut caller.world.borrow_mut(), caller, &stack, &mut results)));
    let (Ok(Ok(())), Some(results)) = (outcome, results) else { return -1 };
    let mut written = Written { first: function, count: 0 };
    results.push_to(&mut written);
    written.count as c_int
}

/// Runs a fast binding as an ordinary C function. Its upvalues are its [`Caller`], its direct entry and its
/// [`Declaration`].
unsafe extern "C-unwind" fn run_fast<F: FastFunction>(state: *mut lua_State) -> c_int {
    // SAFETY: `bind_fast` set the upvalue, and keeps the caller alive. A fast binding has no way to touch the stack.
    let (caller, stack) =
        unsafe { (&*layout::first_upvalue(layout::running_function(state)).cast::<Caller>(), Stack::of(state)) };
    if let Some(kernel) = F::KERNEL
        && stack.starts_with_table()
        && stack.list(0).is_some()
    {
        let body = |world: &mut World, caller: &Caller, row: &Stack| F::call(world, caller, row, &mut None);
        // SAFETY: this is such a function.
        return unsafe { run_for_lists(state, caller, ListFunction { body, kernel }) };
    }
    let mut results = None;
    let outcome =
        catch_unwind(AssertUnwindSafe(|| F::call(&mut caller.world.borrow_mut(), caller, &stack, &mut results)));
    match outcome.unwrap_or_else(|_| Err(BindingError::internal())) {
        Ok(()) => {
            let mut pushed = Pushed { state, count: 0 };
            if let Some(results) = results {
                results.push_to(&mut pushed);
            }
            pushed.count
        }
        // SAFETY: this is such a function, and it has let go of the world.
        Err(fault) => unsafe { raise(state, fault.message(running_declaration(state))) },
    }
}

/// # Safety
/// `state` must be in a function that `bind_fast` made.
unsafe fn running_declaration(state: *mut lua_State) -> &'static Declaration {
    // SAFETY: `bind_fast` set the upvalue to a static.
    unsafe { &*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(3)).cast() }
}

/// # Safety
/// `state` must be in a function that `bind_fast` made, which holds no borrow.
#[inline(never)]
unsafe fn run_for_lists(state: *mut lua_State, caller: &Caller, function: ListFunction) -> c_int {
    let mut first = 0;
    // SAFETY: by the caller's promise. An interrupt may throw or run Lua, so nothing is kept from round to round.
    unsafe {
        let declaration = running_declaration(state);
        loop {
            let round = || function.run_round(declaration, caller, &Stack::of(state), first);
            match catch_unwind(AssertUnwindSafe(round)).unwrap_or_else(|_| Err(BindingError::internal())) {
                Ok(Some(next)) => first = next,
                Ok(None) => return 0,
                Err(fault) => raise(state, fault.message(declaration)),
            }
            orrery_luau::orrery_allow_interrupt(state);
        }
    }
}

/// Runs a shortcut if it can, and otherwise does as [`relay`]. Its second upvalue is its [`Caller`].
unsafe extern "C-unwind" fn run_shortcut<F: FastFunction>(state: *mut lua_State) -> c_int {
    // SAFETY: `bind_full` set the upvalue, and keeps the caller alive. A fast binding has no way to touch the stack.
    let (caller, stack) =
        unsafe { (&*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(2)).cast::<Caller>(), Stack::of(state)) };
    let mut results = None;
    if !stack.has_table() {
        catch_unwind(AssertUnwindSafe(|| F::call(&mut caller.world.borrow_mut(), caller, &stack, &mut results))).ok();
    }
    // SAFETY: the first upvalue is as `relay` needs it.
    let Some(results) = results else { return unsafe { relay(state) } };
    let mut pushed = Pushed { state, count: 0 };
    results.push_to(&mut pushed);
    pushed.count
}

/// Calls its first upvalue, an mlua function whose first result is true before its real results, a string for an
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

/// Makes a fast binding into a Lua function of one pack.
pub(super) fn bind_fast(
    vm: &Vm,
    binding: &'static FastBinding,
    KeptCaller(caller): &KeptCaller,
) -> mlua::Result<Function> {
    let EntryPoints { ordinary, direct } = binding.entry_points;
    // SAFETY: three upvalues are pushed and consumed. The declaration is static, and the caller is kept.
    unsafe {
        vm.lua.exec_raw((), |state| {
            ffi::lua_pushlightuserdata(state, Rc::as_ptr(caller).cast_mut().cast());
            ffi::lua_pushlightuserdata(state, direct.map_or(std::ptr::null_mut(), |it| it as *mut c_void));
            ffi::lua_pushlightuserdata(state, std::ptr::from_ref(&binding.declaration).cast_mut().cast());
            ffi::lua_pushcclosure(state, ordinary, 3);
            if direct.is_some() {
                orrery_luau::orrery_allow_direct_calls(state, -1);
            }
        })
    }
}

/// Makes a full binding into a Lua function of one pack.
pub(super) fn bind_full<C: Context>(
    vm: &Vm,
    FullBinding { declaration, function }: &'static FullBinding<C>,
    shortcut: Option<&FastBinding>,
    context: &Weak<C>,
    KeptCaller(caller): &KeptCaller,
) -> mlua::Result<Function> {
    let kept = Rc::as_ptr(caller).cast_mut().cast();
    let (context, caller) = (context.clone(), caller.clone());
    let inner = vm.lua.create_function(move |lua, values: MultiValue| {
        let slots = ValueSlots::new(values);
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let context = context.upgrade().ok_or_else(BindingError::internal)?;
            caller.has_effects.update(|has| has || declaration.has_effects());
            // A mod's function is the mod's even where the game calls it.
            match caller.mod_id {
                Some(pack) => context.vm().charged_to(pack, || function(&context, &caller, &slots)),
                None => function(&context, &caller, &slots),
            }
        }));
        match outcome.unwrap_or_else(|_| Err(BindingError::internal())) {
            Ok(Some(mut results)) => {
                results.push_front(Value::Boolean(true));
                Ok(results)
            }
            Ok(None) => Ok(MultiValue::from_iter([Value::Boolean(false)])),
            Err(error) => Ok(MultiValue::from_iter([error.message(declaration).into_lua(lua)?])),
        }
    })?;
    // SAFETY: the one argument becomes the first upvalue. The caller is kept.
    unsafe {
        vm.lua.exec_raw(inner, |state| {
            ffi::lua_pushlightuserdata(state, kept);
            ffi::lua_pushcclosure(state, shortcut.map_or(relay, |it| it.entry_points.ordinary), 2);
        })
    }
}

/// A [`Caller`] that outlives the VM, so that C functions may point at it.
#[derive(Clone)]
pub(crate) struct KeptCaller(Rc<Caller>);

impl KeptCaller {
    pub fn new(vm: &Vm, caller: Caller) -> Self {
        let caller = Rc::new(caller);
        vm.keep_alive(caller.clone());
        Self(caller)
    }
}

impl std::ops::Deref for KeptCaller {
    type Target = Caller;

    fn deref(&self) -> &Caller {
        &self.0
    }
}
