//! Luau's own structures, read directly: going through its C API for each argument would cost as much as a call's work.
//! [`prepare`] checks each layout before any script runs.
#![expect(unsafe_code, reason = "it reads and writes the structures of Luau's C++")]

use std::cell::Cell;
use std::ffi::{c_int, c_void};

use glam::Vec3;
use mlua::ffi::{self, lua_State};
use mlua::{Function, Lua};
use orrery_sim::Object;

use super::handle;
use super::lists::List;
use super::slots::{HeapType, Results, Slot, Slots};

/// Luau's `TValue`.
#[derive(Clone, Copy)]
#[repr(C, align(8))]
pub(crate) struct StackValue {
    payload: [u32; 3],
    tag: c_int,
}

/// The start of Luau's `lua_State`.
#[repr(C)]
struct StateHead {
    header: [u8; 8],
    top: *mut StackValue,
    base: *mut StackValue,
}

/// The start of Luau's `TString`.
#[repr(C)]
struct StringHead {
    header: [u8; 8],
    next: usize,
    hash: u32,
    length: u32,
}

/// The `Closure` of a C function.
#[repr(C)]
struct ClosureHead {
    header: [u8; 8],
    serial: u64,
    pointers: [usize; 5],
    first_upvalue: StackValue,
}

impl StackValue {
    pub(super) const NIL: Self = Self { payload: [0; 3], tag: ffi::LUA_TNIL };

    #[inline(always)]
    pub(super) fn is_table(&self) -> bool {
        self.tag == ffi::LUA_TTABLE
    }

    /// Returns its payload and then its tag.
    #[inline(always)]
    pub(super) fn words(&self) -> [i32; 4] {
        let [x, y, z] = self.payload.map(u32::cast_signed);
        [x, y, z, self.tag]
    }

    #[inline(always)]
    fn pointer<T>(&self) -> *const T {
        // SAFETY: any bytes are a pointer.
        unsafe { self.payload.as_ptr().cast::<*const T>().read_unaligned() }
    }
}

/// # Safety
/// `state` must be in a C function.
#[inline(always)]
pub(crate) unsafe fn running_function(state: *mut lua_State) -> *const StackValue {
    // SAFETY: the function itself stands right below its arguments.
    unsafe { (*state.cast::<StateHead>()).base.sub(1) }
}

/// # Safety
/// The slot must hold a C function whose first upvalue is a light userdata.
#[inline(always)]
pub(crate) unsafe fn first_upvalue(function: *const StackValue) -> *const c_void {
    // SAFETY: by the caller's promise.
    unsafe { (*(*function).pointer::<ClosureHead>()).first_upvalue.pointer() }
}

/// The arguments of the running C function, or values that those keep alive.
#[derive(Clone, Copy)]
pub(crate) struct Stack<'a> {
    pub(super) values: &'a [StackValue],
}

impl Stack<'_> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Returns the values from `index` on.
    #[inline(always)]
    pub fn starting_at(&self, index: usize) -> Self {
        Self { values: self.values.get(index..).unwrap_or_default() }
    }

    #[inline(always)]
    pub fn starts_with_table(&self) -> bool {
        self.values.first().is_some_and(StackValue::is_table)
    }

    pub fn has_table(&self) -> bool {
        self.values.iter().any(StackValue::is_table)
    }

    /// # Safety
    /// `state` must be in a C function, and nothing may push to it or run on it while the result lives.
    #[inline(always)]
    pub(crate) unsafe fn of(state: *mut lua_State) -> Self {
        // SAFETY: the values from `base` up to `top` are the function's arguments.
        unsafe {
            let StateHead { top, base, .. } = *state.cast::<StateHead>();
            Self::between(base, top)
        }
    }

    /// # Safety
    /// The slots from `base` up to `top` must be on a stack that stays as it is while the result lives.
    #[inline(always)]
    pub(crate) unsafe fn between(base: *const StackValue, top: *const StackValue) -> Self {
        // SAFETY: by the caller's promise.
        Self { values: unsafe { std::slice::from_raw_parts(base, top.offset_from_unsigned(base)) } }
    }
}

impl Slots for Stack<'_> {
    #[inline(always)]
    fn slot(&self, index: usize) -> Slot<'_> {
        let Some(value @ StackValue { payload, tag }) = self.values.get(index) else { return Slot::Absent };
        // SAFETY: any eight bytes are a `u64`.
        let bits = || unsafe { payload.as_ptr().cast::<u64>().read_unaligned() };
        match *tag {
            ffi::LUA_TNUMBER => Slot::Number(f64::from_bits(bits())),
            ffi::LUA_TLIGHTUSERDATA => {
                Object::from_compact(payload[0]).map_or(Slot::Other(HeapType::Userdata), Slot::Object)
            }
            ffi::LUA_TVECTOR => Slot::Vector(Vec3::from_array(payload.map(f32::from_bits))),
            // SAFETY: the stack keeps the string alive, and its bytes follow its head.
            ffi::LUA_TSTRING => Slot::String(unsafe {
                let head = value.pointer::<StringHead>();
                std::slice::from_raw_parts(head.add(1).cast(), (*head).length as usize)
            }),
            ffi::LUA_TNIL => Slot::Nil,
            ffi::LUA_TBOOLEAN => Slot::Boolean(payload[0] != 0),
            ffi::LUA_TTABLE => Slot::Other(HeapType::Table),
            ffi::LUA_TFUNCTION => Slot::Other(HeapType::Function),
            ffi::LUA_TTHREAD => Slot::Other(HeapType::Thread),
            ffi::LUA_TBUFFER => Slot::Other(HeapType::Buffer),
            _ => Slot::Other(HeapType::Userdata),
        }
    }

    fn list(&self, index: usize) -> Option<List<'_>> {
        List::of(self.values.get(index)?)
    }

    fn word_in_field(&self, index: usize, name: &str) -> Option<&Cell<[u8; 8]>> {
        let table = std::ptr::from_ref(self.values.get(index).filter(|value| value.is_table())?);
        // SAFETY: it is a table, which keeps the buffer alive. No script runs while the stack is borrowed.
        unsafe {
            orrery_luau::orrery_buffer_in_field(table.cast(), name.as_ptr(), name.len(), 8).cast::<Cell<_>>().as_ref()
        }
    }
}

/// Writes a value that the collector does not look after. Any other payload is given as the number of the same bits.
///
/// # Safety
/// `slot` must be a free slot of a stack.
#[inline(always)]
unsafe fn write_plain(slot: *mut StackValue, payload: f64, tag: c_int) {
    // SAFETY: by the caller's promise.
    unsafe {
        // Luau copies it whole straight away, and would stall if it were written in parts. The halves are joined here
        // too: the compiler would join those of a vector's three numbers in memory, which stalls in the same way.
        #[cfg(target_arch = "x86_64")]
        std::arch::asm!(
            "movlhps {payload}, {tag}",
            "movups [{slot}], {payload}",
            slot = in(reg) slot,
            payload = inout(xmm_reg) payload => _,
            tag = in(xmm_reg) i64::from(tag) << 32,
            options(nostack, preserves_flags),
        );
        #[cfg(not(target_arch = "x86_64"))]
        slot.write(StackValue { payload: [payload.to_bits() as u32, (payload.to_bits() >> 32) as u32, 0], tag });
    }
}

/// Writes the results of a direct call. There is room for five, and only types with plain results are called so.
pub(crate) struct Written {
    pub first: *mut StackValue,
    pub count: usize,
}

impl Results for Written {
    #[inline(always)]
    fn push(&mut self, result: Slot) {
        let (payload, tag) = match result {
            Slot::Number(number) => (number, ffi::LUA_TNUMBER),
            Slot::Boolean(boolean) => (f64::from_bits(boolean.into()), ffi::LUA_TBOOLEAN),
            Slot::Object(object) => (f64::from_bits(object.to_compact().into()), ffi::LUA_TLIGHTUSERDATA),
            _ => (0.0, ffi::LUA_TNIL),
        };
        // SAFETY: there is room, as above.
        unsafe { write_plain(self.first.add(self.count), payload, tag) };
        self.count += 1;
    }

    fn push_objects(&mut self, _: &[Object]) {
        self.push(Slot::Nil);
    }
}

/// Pushes a fast binding's results. Luau gives a C function 20 free slots, and none has as many results.
pub(crate) struct Pushed {
    pub state: *mut lua_State,
    pub count: c_int,
}

impl Results for Pushed {
    #[inline(always)]
    fn push(&mut self, result: Slot) {
        self.count += 1;
        // SAFETY: there is room, as above, and nothing is borrowed if an allocation throws.
        unsafe {
            match result {
                Slot::Number(number) => ffi::lua_pushnumber(self.state, number),
                Slot::Boolean(boolean) => ffi::lua_pushboolean(self.state, boolean.into()),
                Slot::Object(object) => ffi::lua_pushlightuserdata(self.state, handle::to_pointer(object)),
                Slot::String(bytes) => ffi::lua_pushlstring_(self.state, bytes.as_ptr().cast(), bytes.len()),
                Slot::Vector(v) => ffi::lua_pushvector(self.state, v.x, v.y, v.z),
                Slot::Nil | Slot::Absent | Slot::Other(_) => ffi::lua_pushnil(self.state),
            }
        }
    }

    #[inline(always)]
    fn push_numbers<const N: usize>(&mut self, numbers: [f64; N]) {
        self.count += N as c_int;
        // SAFETY: there is room, as above.
        unsafe {
            let top = &mut (*self.state.cast::<StateHead>()).top;
            for number in numbers {
                write_plain(*top, number, ffi::LUA_TNUMBER);
                *top = top.add(1);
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

    fn push_vectors(&mut self, vectors: &[Vec3], refilled: Option<usize>) {
        self.count += 1;
        // SAFETY: as in `push`. An argument that is to be refilled has been seen to be a table, and a `Vec3` is three floats.
        unsafe {
            match refilled {
                Some(index) => ffi::lua_pushvalue(self.state, index as c_int + 1),
                None => ffi::lua_createtable(self.state, 0, 0),
            }
            orrery_luau::orrery_refill_list(self.state, vectors.as_ptr().cast(), vectors.len() as c_int);
        }
    }
}

/// Names handles, and checks that this Luau lays things out as they are read here.
pub(super) fn prepare(lua: &Lua) -> mlua::Result<()> {
    unsafe extern "C-unwind" fn check(state: *mut lua_State) -> c_int {
        // SAFETY: the stack is read only once its bounds have been seen to span the arguments, and what they point at
        // only once their tags have been seen to be right.
        unsafe {
            let StateHead { top, base, .. } = *state.cast::<StateHead>();
            let matches = top.addr().wrapping_sub(base.addr()) == 3 * size_of::<StackValue>() && {
                let stack = Stack::of(state);
                [stack.slot(0), stack.slot(1)] == [Slot::Number(0.25), Slot::Vector(Vec3::new(1.0, 2.0, 3.0))]
                    && (*stack.values[2].pointer::<StringHead>()).length == 4
                    && stack.slot(2) == Slot::String(b"text")
                    && first_upvalue(running_function(state))
                        == ffi::lua_tolightuserdata(state, ffi::lua_upvalueindex(1))
            };
            ffi::lua_pushboolean(state, matches.into());
        }
        1
    }
    let mark = mlua::LightUserData(std::ptr::without_provenance_mut(0x0123_4567));
    // SAFETY: the one argument becomes the upvalue.
    let check: Function = unsafe {
        lua.exec_raw(mark, |state| {
            ffi::lua_setlightuserdataname(state, 0, c"Object".as_ptr());
            ffi::lua_pushcclosure(state, check, 1);
        })
    }?;
    let matches = check.call((0.25, mlua::Vector::new(1.0, 2.0, 3.0), "text"))?;
    if matches { Ok(()) } else { Err(mlua::Error::runtime("this program was built with a Luau that it does not know")) }
}
