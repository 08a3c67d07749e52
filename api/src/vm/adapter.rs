//! The one place where safe Rust functions become Lua C functions.
//!
//! Luau raises errors as C++ exceptions. None may cross `catch_unwind` or a borrow of the world, so a binding
//! runs to its end, lets go of everything, and only then has its results pushed or its error raised.
#![expect(unsafe_code, reason = "mlua's safe bindings cost twice as much a call, and cannot load into an environment")]

use std::ffi::{CString, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use glam::Vec3;
use mlua::ffi::{self, lua_State};
use mlua::{Function, IntoLua, Lua, MultiValue, Table, Value};
use orrery_sim::Object;

use super::slow::Diversion;
use super::{Vm, handle};
use crate::binding::{Args, Binding, Body, Caller, Fault, Leaf, Results, Returns, Slot, Slots, ValueSlots};

/// Luau's `TValue`. Going through the C API for each argument would cost as much as the call's own work.
#[repr(C)]
pub(crate) struct StackValue {
    payload: [u32; 3],
    tag: c_int,
}

/// The start of Luau's `lua_State`. [`prepare`] checks both layouts.
#[repr(C)]
struct StateHead {
    header: [u8; 8],
    top: *mut StackValue,
    base: *mut StackValue,
}

/// The arguments of the running C function.
pub(crate) struct Stack<'a> {
    state: *mut lua_State,
    values: &'a [StackValue],
}

impl Stack<'_> {
    /// # Safety
    /// `state` must be in a C function, and nothing may push to it or run on it while the result lives.
    #[inline(always)]
    unsafe fn of(state: *mut lua_State) -> Self {
        // SAFETY: the values from `base` up to `top` are the function's arguments.
        unsafe {
            let StateHead { top, base, .. } = *state.cast::<StateHead>();
            Self { state, values: std::slice::from_raw_parts(base, top.offset_from_unsigned(base)) }
        }
    }
}

impl Slots for Stack<'_> {
    #[inline(always)]
    fn slot(&self, index: usize) -> Slot<'_> {
        let Some(StackValue { payload, tag }) = self.values.get(index) else { return Slot::Absent };
        // SAFETY: any eight bytes are a `u64`.
        let bits = || unsafe { payload.as_ptr().cast::<u64>().read_unaligned() };
        match *tag {
            ffi::LUA_TNUMBER => Slot::Number(f64::from_bits(bits())),
            ffi::LUA_TLIGHTUSERDATA => handle::from_bits(bits()).map_or(Slot::Other("a userdata"), Slot::Object),
            ffi::LUA_TVECTOR => Slot::Vector(Vec3::from_array(payload.map(f32::from_bits))),
            ffi::LUA_TSTRING => {
                let mut length = 0;
                // SAFETY: reading a string as a string neither allocates nor throws, and the stack keeps it alive.
                Slot::String(unsafe {
                    let bytes = ffi::lua_tolstring(self.state, index as c_int + 1, &raw mut length);
                    std::slice::from_raw_parts(bytes.cast(), length)
                })
            }
            ffi::LUA_TNIL => Slot::Nil,
            ffi::LUA_TBOOLEAN => Slot::Boolean(payload[0] != 0),
            ffi::LUA_TTABLE => Slot::Other("a table"),
            ffi::LUA_TFUNCTION => Slot::Other("a function"),
            _ => Slot::Other("a value of another kind"),
        }
    }
}

/// Pushes a leaf's results. Luau gives a C function 20 free slots, and no leaf's type has as many results.
struct Pushed {
    state: *mut lua_State,
    count: c_int,
}

impl Results for Pushed {
    #[inline(always)]
    fn push(&mut self, result: Slot) {
        self.count += 1;
        // SAFETY: there is room, as above, and nothing is borrowed if an allocation throws.
        unsafe {
            match result {
                Slot::Number(number) => {
                    let head = self.state.cast::<StateHead>();
                    (*head).top.cast::<f64>().write(number);
                    (*(*head).top).tag = ffi::LUA_TNUMBER;
                    (*head).top = (*head).top.add(1);
                }
                Slot::Boolean(boolean) => ffi::lua_pushboolean(self.state, boolean.into()),
                Slot::Object(object) => ffi::lua_pushlightuserdata(self.state, handle::to_pointer(object)),
                Slot::String(bytes) => ffi::lua_pushlstring_(self.state, bytes.as_ptr().cast(), bytes.len()),
                Slot::Vector(v) => ffi::lua_pushvector(self.state, v.x, v.y, v.z),
                Slot::Nil | Slot::Absent | Slot::Other(_) => ffi::lua_pushnil(self.state),
            }
        }
    }

    fn push_objects(&mut self, objects: &[Object]) {
        self.count += 1;
        // SAFETY: as in `push`; each handle is popped into the table at once.
        unsafe {
            ffi::lua_createtable(self.state, objects.len() as c_int, 0);
            for (index, &object) in (1..).zip(objects) {
                ffi::lua_pushlightuserdata(self.state, handle::to_pointer(object));
                ffi::lua_rawseti_(self.state, -2, index);
            }
        }
    }
}

/// The C function of a leaf binding. Only [`leaf`] makes one.
#[derive(Clone, Copy)]
pub(crate) struct LeafFunction(ffi::lua_CFunction);

pub(crate) const fn leaf<L: Leaf>() -> LeafFunction {
    LeafFunction(run_leaf::<L>)
}

/// Its upvalues are its [`Caller`] and its [`Binding`].
unsafe extern "C-unwind" fn run_leaf<L: Leaf>(state: *mut lua_State) -> c_int {
    // SAFETY: `Vm::bind` set the upvalue, and keeps the caller alive. A leaf has no way to touch the stack.
    let (caller, stack) =
        unsafe { (&*ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1)).cast::<Caller>(), Stack::of(state)) };
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let game = caller.game()?;
        let mut world = game.world.borrow_mut();
        L::call(&mut world, caller, &mut Args::new(&stack))
    }));
    match outcome.unwrap_or_else(|_| Err(Fault::internal())) {
        Ok(results) => {
            let mut pushed = Pushed { state, count: 0 };
            results.push_to(&mut pushed);
            pushed.count
        }
        // SAFETY: `Vm::bind` set the upvalue to a static.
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

    /// The binding as a Lua function of one pack.
    pub fn bind(&self, binding: &'static Binding, Kept(caller): &Kept) -> mlua::Result<Function> {
        match binding.body {
            // SAFETY: two upvalues are pushed and consumed. The binding is static, and the caller is kept.
            Body::Leaf(LeafFunction(function)) => unsafe {
                self.lua.exec_raw((), |state| {
                    ffi::lua_pushlightuserdata(state, Rc::as_ptr(caller).cast_mut().cast());
                    ffi::lua_pushlightuserdata(state, std::ptr::from_ref(binding).cast_mut().cast());
                    ffi::lua_pushcclosure(state, function, 2);
                })
            },
            Body::Branch(body) => {
                let caller = caller.clone();
                let inner = self.lua.create_function(move |lua, values: MultiValue| {
                    let slots = ValueSlots::new(values);
                    let outcome =
                        catch_unwind(AssertUnwindSafe(|| body(&*caller.game()?, &caller, &mut Args::new(&slots))));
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

/// Names handles, and checks that this Luau lays out its stack as [`Stack`] reads it.
pub(super) fn prepare(lua: &Lua) -> mlua::Result<()> {
    let mut matches = false;
    // SAFETY: the stack is read only once its bounds have been seen to span the two arguments.
    unsafe {
        lua.exec_raw::<()>((0.25, mlua::Vector::new(1.0, 2.0, 3.0)), |state| {
            ffi::lua_setlightuserdataname(state, 0, c"Object".as_ptr());
            let StateHead { top, base, .. } = *state.cast::<StateHead>();
            matches = top.addr().wrapping_sub(base.addr()) == 2 * size_of::<StackValue>() && {
                let stack = Stack::of(state);
                stack.slot(0) == Slot::Number(0.25) && stack.slot(1) == Slot::Vector(Vec3::new(1.0, 2.0, 3.0))
            };
        })?;
    }
    if matches { Ok(()) } else { Err(mlua::Error::runtime("this program was built with a Luau that it does not know")) }
}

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

pub(super) fn set_memory_category(lua: &Lua, category: u8) {
    // SAFETY: it sets a field of the running thread, and every `u8` is a category.
    unsafe { ffi::lua_setmemcat(lua.state(), category.into()) }
}

pub(super) fn memory_in(lua: &Lua, category: u8) -> usize {
    // SAFETY: it reads a counter, and every `u8` is a category.
    unsafe { ffi::lua_totalbytes(lua.state(), category.into()) }
}
