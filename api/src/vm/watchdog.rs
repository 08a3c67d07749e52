//! Interrupts running scripts, to count their time and to stop those that pass a limit.
//!
//! A VM with an interrupt callback runs much slower, so a thread sets the callback at each beat, and the callback
//! clears itself. Once code has been stopped, the callback stays and throws at each of its loops, calls and returns,
//! which is why `pcall` cannot hold on.
//!
//! A browser has no second thread. There the callback is always set, and the clock is read to tell when a beat is due.
#![expect(unsafe_code, reason = "Luau's callbacks are raw C, and one of them is set from another thread")]

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::fmt::Write;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use mlua::Lua;
use mlua::ffi::{self, lua_State};

use super::errors::{GUARD_CHUNK, MAX_FRAMES, STOPPED};
use super::limits::{Ledger, Limit, RunningCode};
use crate::host::{Clock, Host};
use crate::packs::PackId;

const BEAT: Duration = Duration::from_millis(10);
/// With no thread, the clock is read at one in so many interrupts.
const INTERRUPTS_BETWEEN_POLLS: u32 = 64;
const MAX_MEMORY: usize = 1 << 30;
/// What the other scripts are left with when a stopped one keeps a hoard.
const HEADROOM: usize = 256 << 20;
/// Luau counts memory in 256 categories. The first is the runtime's own, and packs past the last one share.
const PACK_CATEGORIES: usize = 255;

static BEATS: AtomicU64 = AtomicU64::new(0);
/// The `interrupt` field of each open VM, which Luau allows another thread to set.
static INTERRUPT_FIELDS: Mutex<Vec<AtomicPtr<*mut c_void>>> = Mutex::new(Vec::new());

/// Counts one VM's time and memory. The VM's callbacks reach it through the main thread's data.
pub(super) struct Watchdog {
    pub ledger: Ledger,
    interrupt_field: *mut *mut c_void,
    last_beat: Cell<u64>,
    /// The clock that stands in for the beats, on a system with no threads.
    polled_clock: Option<Rc<dyn Clock>>,
    interrupts: Cell<u32>,
    max_memory: Cell<usize>,
    /// An allocation has passed the limit, and the next interrupt stops the code that made it.
    is_over_memory: Cell<bool>,
    /// Code has been stopped for its memory, and its garbage is yet to be collected.
    owes_collection: Cell<bool>,
    /// The memory category that holds the most, and the total in MiB when that was worked out.
    largest: Cell<(u8, usize)>,
    /// The bytes that have ever been asked for.
    pub allocated: Cell<u64>,
}

impl Watchdog {
    /// Starts to watch a VM. Call [`Watchdog::stop`] before `lua` is dropped, and drop the watchdog after it.
    pub fn start(lua: &Lua, ledger: Ledger, host: &Host) -> Rc<Self> {
        let polled_clock = (!host.threads.start_heartbeat(BEAT, beat)).then(|| host.clock.clone());
        let state = lua.state();
        let watchdog = Rc::new(Self {
            ledger,
            // SAFETY: the callbacks live as long as the VM.
            interrupt_field: unsafe { &raw mut (*ffi::lua_callbacks(state)).interrupt }.cast(),
            last_beat: Cell::new(0),
            polled_clock,
            interrupts: Cell::new(0),
            max_memory: Cell::new(MAX_MEMORY),
            is_over_memory: Cell::new(false),
            owes_collection: Cell::new(false),
            largest: Cell::new((0, 0)),
            allocated: Cell::new(0),
        });
        // SAFETY: the watchdog outlives the VM, and mlua uses neither the thread's data nor this callback.
        unsafe {
            ffi::lua_setthreaddata(ffi::lua_mainthread(state), Rc::as_ptr(&watchdog).cast_mut().cast());
            (*ffi::lua_callbacks(state)).onallocate = Some(on_allocate);
        }
        INTERRUPT_FIELDS.lock().unwrap_or_else(PoisonError::into_inner).push(AtomicPtr::new(watchdog.interrupt_field));
        watchdog.last_beat.set(watchdog.beats());
        watchdog.set_interrupt(false);
        watchdog
    }

    pub fn stop(&self) {
        let mut fields = INTERRUPT_FIELDS.lock().unwrap_or_else(PoisonError::into_inner);
        fields.retain(|field| field.load(Relaxed) != self.interrupt_field);
    }

    /// # Safety
    /// `state` must belong to a VM whose watchdog has been started and not dropped.
    unsafe fn of<'a>(state: *mut lua_State) -> &'a Self {
        // SAFETY: `Watchdog::start` stored the pointer.
        unsafe { &*ffi::lua_getthreaddata(ffi::lua_mainthread(state)).cast() }
    }

    /// Returns how many beats there have been.
    #[inline]
    fn beats(&self) -> u64 {
        match &self.polled_clock {
            None => BEATS.load(Relaxed),
            Some(clock) => clock.wall_time().div_duration_f64(BEAT) as u64,
        }
    }

    /// Says whether an interrupt may return at once, because it comes only of the callback's always being set.
    fn is_idle_interrupt(&self) -> bool {
        self.interrupts.update(|count| count.wrapping_add(1));
        self.polled_clock.is_some()
            && !self.interrupts.get().is_multiple_of(INTERRUPTS_BETWEEN_POLLS)
            && !(self.is_over_memory.get() || self.ledger.is_unwinding() || self.ledger.has_stopped_mods.get())
    }

    /// Says whether there has been a beat since the last sample.
    #[inline]
    pub fn is_sample_due(&self) -> bool {
        self.beats() != self.last_beat.get()
    }

    /// Counts the time since the last sample. Call it before the scopes change, if a sample is due.
    #[cold]
    pub fn sample(&self, lua: &Lua) {
        // SAFETY: it is the running thread of this VM.
        unsafe { self.sample_on(lua.state()) }
    }

    /// Leaves the time since the last sample uncounted, and returns it.
    pub fn skip_sample(&self) -> Duration {
        self.last_beat.set(self.beats());
        self.ledger.lap()
    }

    /// # Safety
    /// `state` must be the running thread of this watchdog's VM.
    unsafe fn sample_on(&self, state: *mut lua_State) {
        self.last_beat.set(self.beats());
        // SAFETY: by the caller's promise. The names live as long as their functions run.
        let running = unsafe {
            RunningCode { lasting_chunk: text(orrery_luau::orrery_sample_lasting_chunk(state)), ..running(state) }
        };
        if let Some((account, limit)) = self.ledger.sample(&running) {
            // SAFETY: by the caller's promise.
            self.ledger.stop(&account, limit, unsafe { traceback(state) });
            self.set_interrupt(true);
        }
    }

    pub fn set_interrupt(&self, is_on: bool) {
        // SAFETY: the watchdog is used only while its VM is open.
        unsafe { set_interrupt(self.interrupt_field, is_on || self.polled_clock.is_some()) }
    }

    /// Frees what a call that was stopped for its memory has left behind, and gives the other scripts room.
    #[inline]
    pub fn recover_memory(&self, lua: &Lua) {
        if self.owes_collection.replace(false) {
            lua.gc_collect().ok();
            self.max_memory.set(MAX_MEMORY.max(lua.used_memory() + HEADROOM));
        }
    }
}

/// # Safety
/// `field` must be the `interrupt` field of an open VM.
unsafe fn set_interrupt(field: *mut *mut c_void, is_on: bool) {
    let callback = if is_on { interrupt as *mut c_void } else { std::ptr::null_mut() };
    // SAFETY: by the caller's promise.
    unsafe { AtomicPtr::from_ptr(field) }.store(callback, Relaxed);
}

fn beat() {
    BEATS.fetch_add(1, Relaxed);
    for field in INTERRUPT_FIELDS.lock().unwrap_or_else(PoisonError::into_inner).iter() {
        // SAFETY: `Watchdog::stop` takes a field off the list, under this lock, before its VM is closed.
        unsafe { set_interrupt(field.load(Relaxed), true) }
    }
}

pub(super) fn memory_category(pack: Option<PackId>) -> u8 {
    pack.map_or(0, |pack| (1 + pack.0 % PACK_CATEGORIES) as u8)
}

/// Returns the pack that a thread is working for.
///
/// # Safety
/// `state` must be a thread of an open VM.
#[inline]
pub(super) unsafe fn owner(state: *mut lua_State) -> Option<PackId> {
    // SAFETY: by the caller's promise.
    (unsafe { orrery_luau::orrery_owner(state) } as usize).checked_sub(1).map(PackId)
}

/// Returns the pack that the thread was working for until now.
///
/// # Safety
/// `state` must be a thread of an open VM.
#[inline]
pub(super) unsafe fn set_owner(state: *mut lua_State, pack: Option<PackId>) -> Option<PackId> {
    // SAFETY: by the caller's promise.
    unsafe {
        let before = owner(state);
        orrery_luau::orrery_set_owner(state, pack.map_or(0, |pack| pack.0 as c_int + 1), memory_category(pack));
        before
    }
}

/// # Safety
/// `pointer` must be null, or a C string that lives for `'a`.
unsafe fn text<'a>(pointer: *const c_char) -> Option<&'a str> {
    // SAFETY: by the caller's promise.
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }.to_str().ok()).flatten()
}

/// # Safety
/// `state` must be a running thread, and must not go on while the result lives.
unsafe fn running<'a>(state: *mut lua_State) -> RunningCode<'a> {
    // SAFETY: by the caller's promise.
    unsafe {
        RunningCode { owner: owner(state), chunk: text(orrery_luau::orrery_running_chunk(state)), lasting_chunk: None }
    }
}

/// Returns the calls that are under way, in the form of mlua's tracebacks.
///
/// # Safety
/// `state` must be a running thread.
unsafe fn traceback(state: *mut lua_State) -> String {
    let mut lines = String::new();
    for level in 0..4 * MAX_FRAMES as c_int {
        // SAFETY: all zeros are a valid `lua_Debug`, and its strings live as long as their function runs.
        unsafe {
            let mut frame: ffi::lua_Debug = std::mem::zeroed();
            if ffi::lua_getinfo(state, level, c"sln".as_ptr(), &mut frame) == 0 {
                break;
            }
            let chunk = text(frame.source).unwrap_or_default().trim_start_matches('=');
            write!(lines, "\n{chunk}:{}: in function '{}'", frame.currentline, text(frame.name).unwrap_or_default())
                .ok();
        }
    }
    lines
}

/// Compiles the running function to machine code. The time that this takes is not the script's.
#[cfg(not(target_os = "emscripten"))]
pub(super) unsafe extern "C" fn compile_untimed(state: *mut lua_State) {
    // SAFETY: Luau calls this on the running thread. Its data is null until `Watchdog::start` has stored the watchdog.
    unsafe {
        let watchdog = ffi::lua_getthreaddata(ffi::lua_mainthread(state)).cast::<Watchdog>().as_ref();
        let if_sample_is_due = || watchdog.filter(|watchdog| watchdog.is_sample_due());
        if_sample_is_due().inspect(|watchdog| watchdog.sample_on(state));
        ffi::luau_codegen_compile(state, -1);
        if_sample_is_due().map(Watchdog::skip_sample);
    }
}

/// Counts an allocation. Past the limit, the pack that holds the most is stopped as soon as it asks for more; the
/// others have headroom. The allocation itself succeeds: a failed one would be an ordinary error, which `pcall`
/// catches.
unsafe extern "C-unwind" fn on_allocate(
    state: *mut lua_State,
    _: *mut c_void,
    old_size: usize,
    new_size: usize,
    category: u8,
    _: c_int,
    _: c_int,
) {
    // SAFETY: only `Watchdog::start` installs this callback, and -1 and every `u8` are categories.
    let (watchdog, held) = unsafe { (Watchdog::of(state), |category: c_int| ffi::lua_totalbytes(state, category)) };
    watchdog.allocated.update(|bytes| bytes + new_size.saturating_sub(old_size) as u64);
    let (used, limit) = (held(-1), watchdog.max_memory.get());
    // What the runtime allocates between calls is no script's fault.
    if used <= limit || watchdog.ledger.scopes.borrow().is_empty() {
        return;
    }
    if watchdog.largest.get().1 != used >> 20 {
        watchdog.largest.set(((1..=u8::MAX).max_by_key(|&category| held(category.into())).unwrap_or(0), used >> 20));
    }
    if category == watchdog.largest.get().0 || used > limit + HEADROOM {
        watchdog.is_over_memory.set(true);
        watchdog.set_interrupt(true);
    }
}

unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_phase: c_int) {
    // The collector calls it too, and must not be thrown out of.
    // SAFETY: only a started watchdog installs this callback.
    if collector_phase >= 0 || unsafe { Watchdog::of(state).is_idle_interrupt() || !must_throw(state) } {
        return;
    }
    // SAFETY: Luau allows an interrupt outside the collector to throw, and this frame holds nothing to drop.
    unsafe {
        ffi::lua_rawcheckstack(state, 1);
        ffi::lua_pushlstring_(state, STOPPED.as_ptr().cast(), STOPPED.len());
        ffi::lua_error(state)
    }
}

/// # Safety
/// `state` must be the running thread of a VM that has a watchdog.
unsafe fn must_throw(state: *mut lua_State) -> bool {
    // SAFETY: by the caller's promise.
    let (watchdog, running) = unsafe { (Watchdog::of(state), running(state)) };
    let ledger = &watchdog.ledger;
    if watchdog.is_sample_due() {
        // SAFETY: by the caller's promise.
        unsafe { watchdog.sample_on(state) };
    }
    if watchdog.is_over_memory.replace(false)
        && let Some(account) = ledger.running_mod(&running).or_else(|| ledger.innermost())
    {
        // SAFETY: by the caller's promise; -1 stands for all categories.
        let (traceback, used) = unsafe { (traceback(state), ffi::lua_totalbytes(state, -1)) };
        ledger.stop(&account, Limit::Memory, traceback);
        watchdog.max_memory.set(used + HEADROOM);
        watchdog.owes_collection.set(true);
    }
    if !ledger.is_unwinding() && !ledger.has_stopped_mods.get() {
        watchdog.set_interrupt(false);
        return false;
    }
    // The guard round a mod's patch goes on, so that it can call the game's own function instead.
    let is_guard = running.chunk.is_some_and(|chunk| chunk[1..] == *GUARD_CHUNK);
    let is_script = !is_guard && !ledger.scopes.borrow().is_empty();
    ledger.is_unwinding() || (is_script && ledger.running_mod(&running).is_some_and(|account| account.is_stopped()))
}
