//! Stops calls that run too long or fill the script memory.
//!
//! A VM with an interrupt callback runs much slower, so there is none until a limit is passed. Then the callback
//! throws at every loop, call and return until Rust has control again, which is why `pcall` cannot hold on.
#![expect(unsafe_code, reason = "Luau's callbacks are raw C, and one of them is set from another thread")]

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicPtr, AtomicU64};
use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Duration;

use mlua::Lua;
use mlua::ffi::{self, lua_State};

/// Time is counted in the watching thread's beats, so a suspended process or a sleeping machine loses none.
const BEAT: Duration = Duration::from_millis(50);
/// Two seconds, and the beat that was under way.
const MAX_BEATS: u64 = 41;
const MAX_MEMORY: usize = 1 << 30;
/// What the other scripts are left with when a stopped one keeps a hoard.
const HEADROOM: usize = 256 << 20;
const NEVER: u64 = u64::MAX;

static BEATS: AtomicU64 = AtomicU64::new(0);
static ALARMS: Mutex<Vec<Arc<Alarm>>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overrun {
    Time,
    Memory,
}

/// What became of a call that was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Culprit(Overrun),
    /// It was called by the culprit.
    Bystander,
}

/// The part that the watching thread sees.
struct Alarm {
    /// In beats.
    deadline: AtomicU64,
    /// The VM's `interrupt` field, which Luau allows another thread to set. Null once the VM is closing.
    interrupt: Mutex<AtomicPtr<*mut c_void>>,
}

impl Alarm {
    fn ring(&self, on: bool) {
        let field = self.interrupt.lock().unwrap_or_else(PoisonError::into_inner);
        let callback = if on { interrupt as *mut c_void } else { std::ptr::null_mut() };
        if !field.load(Relaxed).is_null() {
            // SAFETY: `Watchdog::stop` nulls the pointer, under this lock, before the VM is closed.
            unsafe { AtomicPtr::from_ptr(field.load(Relaxed)) }.store(callback, Relaxed);
        }
    }
}

/// The part that the VM's callbacks see, through its main thread's data.
struct Limits {
    alarm: Arc<Alarm>,
    max_memory: Cell<usize>,
    overrun: Cell<Option<Overrun>>,
    /// The memory category that holds the most, and the total in MiB when that was worked out.
    largest: Cell<(u8, usize)>,
    allocated: Cell<u64>,
}

impl Limits {
    /// # Safety
    /// `state` must belong to a VM whose watchdog has been started and not dropped.
    unsafe fn of<'a>(state: *mut lua_State) -> &'a Self {
        // SAFETY: `Watchdog::start` stored the pointer.
        unsafe { &*ffi::lua_getthreaddata(ffi::lua_mainthread(state)).cast() }
    }
}

pub(super) struct Watchdog {
    limits: std::rc::Rc<Limits>,
    /// Of guarded calls within each other.
    depth: Cell<usize>,
    pub overruns: Cell<u64>,
}

impl Watchdog {
    /// Call [`Watchdog::stop`] before `lua` is dropped, and drop the watchdog after it.
    pub fn start(lua: &Lua) -> Self {
        static THREAD: Once = Once::new();
        THREAD.call_once(|| drop(std::thread::spawn(watch)));
        let state = lua.state();
        // SAFETY: the callbacks live as long as the VM.
        let field = unsafe { &raw mut (*ffi::lua_callbacks(state)).interrupt };
        let alarm =
            Arc::new(Alarm { deadline: AtomicU64::new(NEVER), interrupt: Mutex::new(AtomicPtr::new(field.cast())) });
        ALARMS.lock().unwrap_or_else(PoisonError::into_inner).push(alarm.clone());
        let limits = std::rc::Rc::new(Limits {
            alarm,
            max_memory: Cell::new(MAX_MEMORY),
            overrun: Cell::new(None),
            largest: Cell::new((0, 0)),
            allocated: Cell::new(0),
        });
        // SAFETY: `limits` outlives the VM, and mlua uses neither the thread's data nor this callback.
        unsafe {
            ffi::lua_setthreaddata(ffi::lua_mainthread(state), std::rc::Rc::as_ptr(&limits).cast_mut().cast());
            (*ffi::lua_callbacks(state)).onallocate = Some(on_allocate);
        }
        Self { limits, depth: Cell::new(0), overruns: Cell::new(0) }
    }

    pub fn stop(&self) {
        let alarm = &self.limits.alarm;
        alarm.interrupt.lock().unwrap_or_else(PoisonError::into_inner).store(std::ptr::null_mut(), Relaxed);
        ALARMS.lock().unwrap_or_else(PoisonError::into_inner).retain(|other| !Arc::ptr_eq(other, alarm));
    }

    /// The time limit is on the outermost call. The blame goes to the innermost that took half of it.
    pub fn guard<T>(&self, lua: &Lua, call: impl FnOnce() -> T) -> (T, Option<Verdict>) {
        let (depth, started) = (self.depth.get(), BEATS.load(Relaxed));
        if depth == 0 {
            self.set_deadline(started + MAX_BEATS);
        }
        self.depth.set(depth + 1);
        let result = call();
        self.depth.set(depth);
        let verdict = self.limits.overrun.get().map(|overrun| match overrun {
            Overrun::Time if depth > 0 && BEATS.load(Relaxed) - started < MAX_BEATS / 2 => Verdict::Bystander,
            _ => Verdict::Culprit(overrun),
        });
        if let Some(Verdict::Culprit(overrun)) = verdict {
            self.recover(lua, overrun);
        }
        if depth == 0 {
            self.set_deadline(NEVER);
        }
        (result, verdict)
    }

    pub fn allocated(&self) -> u64 {
        self.limits.allocated.get()
    }

    pub fn is_guarding(&self) -> bool {
        self.depth.get() > 0
    }

    pub fn apart<T>(&self, work: impl FnOnce() -> T) -> T {
        let depth = self.depth.replace(0);
        self.set_deadline(NEVER);
        let result = work();
        self.depth.set(depth);
        self.set_deadline(if depth > 0 { BEATS.load(Relaxed) + MAX_BEATS } else { NEVER });
        result
    }

    /// Only whole beats of waiting are excused: an endless loop of quick calls must still run out of time.
    pub fn untimed<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = BEATS.load(Relaxed);
        let result = work();
        let waited = (BEATS.load(Relaxed) - started).saturating_sub(1);
        self.set_deadline(self.limits.alarm.deadline.load(Relaxed).saturating_add(waited));
        result
    }

    fn recover(&self, lua: &Lua, overrun: Overrun) {
        if overrun == Overrun::Memory {
            lua.gc_collect().ok();
            self.limits.max_memory.set(MAX_MEMORY.max(lua.used_memory() + HEADROOM));
        }
        self.set_deadline(BEATS.load(Relaxed) + MAX_BEATS);
        self.overruns.set(self.overruns.get() + 1);
        self.limits.overrun.set(None);
        self.limits.alarm.ring(false);
    }

    fn set_deadline(&self, beat: u64) {
        self.limits.alarm.deadline.store(beat, Relaxed);
    }
}

impl Drop for super::Vm {
    fn drop(&mut self) {
        self.watchdog.stop();
    }
}

fn watch() {
    loop {
        std::thread::sleep(BEAT);
        let now = BEATS.fetch_add(1, Relaxed) + 1;
        let alarms = ALARMS.lock().unwrap_or_else(PoisonError::into_inner);
        alarms.iter().filter(|alarm| alarm.deadline.load(Relaxed) <= now).for_each(|alarm| alarm.ring(true));
    }
}

/// Past the limit, the pack that holds the most is stopped as soon as it asks for more; the others have headroom.
/// The allocation itself succeeds: a failed one would be an ordinary error, which `pcall` catches.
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
    let (limits, held) = unsafe { (Limits::of(state), |category: c_int| ffi::lua_totalbytes(state, category)) };
    limits.allocated.set(limits.allocated.get() + new_size.saturating_sub(old_size) as u64);
    let (used, limit) = (held(-1), limits.max_memory.get());
    // What the runtime allocates between calls is no script's fault.
    if used <= limit || limits.alarm.deadline.load(Relaxed) == NEVER || limits.overrun.get().is_some() {
        return;
    }
    if limits.largest.get().1 != used >> 20 {
        limits.largest.set(((1..=u8::MAX).max_by_key(|&category| held(category.into())).unwrap_or(0), used >> 20));
    }
    if category == limits.largest.get().0 || used > limit + HEADROOM {
        limits.overrun.set(Some(Overrun::Memory));
        limits.alarm.ring(true);
    }
}

unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_phase: c_int) {
    // SAFETY: only a started watchdog installs this callback.
    let limits = unsafe { Limits::of(state) };
    // The collector calls it too, and must not be thrown out of.
    if collector_phase >= 0 {
        return;
    }
    if limits.overrun.get().is_none() {
        // The call that the watching thread saw may have ended since.
        if BEATS.load(Relaxed) < limits.alarm.deadline.load(Relaxed) {
            return limits.alarm.ring(false);
        }
        limits.overrun.set(Some(Overrun::Time));
    }
    // SAFETY: Luau allows an interrupt outside the collector to throw, and this frame holds nothing to drop.
    unsafe {
        ffi::lua_rawcheckstack(state, 2);
        ffi::luaL_where(state, 0);
        ffi::lua_pushliteral(state, c"stopped");
        ffi::lua_concat(state, 2);
        ffi::lua_error(state)
    }
}
