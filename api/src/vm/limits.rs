//! Who pays for the processor time that scripts take, and stopping those who have spent too much.
//!
//! Time is sampled: at each beat of the watchdog, the processor time since the last one goes to one account.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use orrery_content::{Content, Text};
use rustc_hash::FxHashMap;

use crate::host::Clock;
use crate::packs::PackId;

/// The time that one behaviour of the game may take in a tick, and the most that a mod may have saved up.
pub(crate) const TICK_LIMIT: Duration = Duration::from_secs(2);
/// What a mod gets back in each tick. One that always takes more would hold the game under ten ticks a second.
pub(crate) const MOD_REFILL: Duration = Duration::from_millis(100);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    /// The limit on time in a tick, with its length.
    Time(Duration),
    /// The limit on time while loading, with its length.
    LoadTime(Duration),
    Memory,
}

/// Why an account was stopped.
pub(crate) struct Overrun {
    pub limit: Limit,
    /// The calls that were under way, as the lines of a Lua traceback.
    pub traceback: String,
    /// The time went on work that the account's code had set off, such as the handlers of its events.
    pub is_indirect: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AccountKind {
    /// The account pays for one behaviour of the game, or for a test.
    Behaviour,
    /// The account pays for one of the game's files, as that loads.
    File,
    /// The account pays for all of a mod's code, and all that it sets off.
    Mod,
}

pub(crate) struct Account {
    pub pack: PackId,
    kind: AccountKind,
    spent: Cell<Duration>,
    /// When `spent` was last brought up to date. It counts ticks for a mod, and periods for the rest.
    as_of: Cell<u64>,
    is_stopped: Cell<bool>,
    overrun: RefCell<Option<Rc<Overrun>>>,
}

impl Account {
    pub fn new(pack: PackId, kind: AccountKind) -> Rc<Self> {
        let (spent, as_of, is_stopped, overrun) = Default::default();
        Rc::new(Self { pack, kind, spent, as_of, is_stopped, overrun })
    }

    pub fn is_mod(&self) -> bool {
        self.kind == AccountKind::Mod
    }

    /// Says whether the account has been stopped, so that none of its code runs.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.is_stopped.get()
    }

    pub fn overrun(&self) -> Option<Rc<Overrun>> {
        self.overrun.borrow().clone()
    }

    /// Returns the processor time that one of the game's accounts has taken in a period.
    pub(super) fn spent_in(&self, period: u64) -> Duration {
        if self.as_of.get() == period { self.spent.get() } else { Duration::ZERO }
    }

    /// Lets its code run again, with nothing spent.
    pub fn reset(&self) {
        self.is_stopped.set(false);
        self.spent.take();
        self.overrun.take();
    }
}

/// The time that each of the game's accounts may take in one period: a tick, a reload or the making of a scene.
#[derive(Clone, Copy)]
pub(crate) struct TimeLimits {
    pub behaviours: Limit,
    pub files: Limit,
}

impl TimeLimits {
    /// Returns the limits that hold as a game starts, and as it makes a scene.
    pub fn for_loading(content: &Content) -> Self {
        let limit = Limit::LoadTime(content.load_limit());
        Self { behaviours: limit, files: limit }
    }
}

/// Work that is under way for an account.
pub(super) struct Scope {
    account: Rc<Account>,
    /// Whether this is a call of the account's own code, and not work that the account has set off.
    is_call: bool,
    /// Whether the scope was already open at the last sample.
    is_lasting: bool,
}

/// What the running Lua thread shows of whose work it is doing.
#[derive(Default)]
pub(super) struct RunningCode<'a> {
    pub owner: Option<PackId>,
    /// The chunk of the innermost function.
    pub chunk: Option<&'a str>,
    /// The chunk of the innermost function that was already running at the last sample.
    pub lasting_chunk: Option<&'a str>,
}

pub(super) struct Ledger {
    pub time_limits: Cell<TimeLimits>,
    /// A limit that holds for every account if it is the lower.
    cap: Duration,
    pub period: Cell<u64>,
    tick: Cell<u64>,
    pub scopes: RefCell<Vec<Scope>>,
    mods: RefCell<FxHashMap<Text, Rc<Account>>>,
    mods_by_id: RefCell<FxHashMap<PackId, Rc<Account>>>,
    clock: Rc<dyn Clock>,
    /// The thread's processor time at the last sample.
    last_sample: Cell<Duration>,
    /// Picks the files whose own code is held to [`TICK_LIMIT`]; see [`super::Vm::hold_to_tick_limit`].
    pub is_held_file: Cell<fn(&str) -> bool>,
    /// A period, and the time that the code of those files has taken in it.
    in_held_files: Cell<(u64, Duration)>,
    /// The longest time that one of the game's accounts has taken to load.
    pub longest_load: Cell<Duration>,
    /// The accounts that have been stopped and are yet to be reported.
    pub unreported: RefCell<Vec<Rc<Account>>>,
    /// The place in `scopes` of a stopped call of the game's. All within it is thrown out of.
    unwinding_to: Cell<Option<usize>>,
    pub has_stopped_mods: Cell<bool>,
    pub overruns: Cell<u64>,
    pub has_run_out_of_time: Cell<bool>,
}

impl Ledger {
    pub fn new(clock: Rc<dyn Clock>, time_limits: TimeLimits, cap: Duration) -> Self {
        Self {
            time_limits: Cell::new(time_limits),
            cap,
            period: Cell::new(0),
            tick: Cell::new(0),
            scopes: RefCell::default(),
            mods: RefCell::default(),
            mods_by_id: RefCell::default(),
            last_sample: Cell::new(clock.processor_time()),
            clock,
            is_held_file: Cell::new(|_| false),
            in_held_files: Cell::default(),
            longest_load: Cell::default(),
            unreported: RefCell::default(),
            unwinding_to: Cell::new(None),
            has_stopped_mods: Cell::new(false),
            overruns: Cell::new(0),
            has_run_out_of_time: Cell::new(false),
        }
    }

    pub fn mod_account(&self, name: &Text, pack: PackId) -> Rc<Account> {
        let mut mods = self.mods.borrow_mut();
        let account = mods.entry(name.clone()).or_insert_with(|| Account::new(pack, AccountKind::Mod));
        self.mods_by_id.borrow_mut().insert(pack, account.clone());
        account.clone()
    }

    pub fn mod_of(&self, pack: PackId) -> Option<Rc<Account>> {
        self.mods_by_id.borrow().get(&pack).cloned()
    }

    fn mod_of_chunk(&self, chunk: Option<&str>) -> Option<Rc<Account>> {
        self.mods.borrow().get(chunk?.strip_prefix('=')?.split_once('/')?.0).cloned()
    }

    pub fn begin_period(&self) {
        self.period.update(|period| period + 1);
    }

    pub fn begin_tick(&self) {
        self.tick.update(|tick| tick + 1);
    }

    #[inline]
    pub fn open(&self, account: &Rc<Account>, is_call: bool) {
        self.scopes.borrow_mut().push(Scope { account: account.clone(), is_call, is_lasting: false });
    }

    /// Returns whether the scope was thrown out of, because it or one around it had been stopped.
    #[inline]
    pub fn close(&self) -> bool {
        let mut scopes = self.scopes.borrow_mut();
        scopes.pop();
        let unwinding_to = self.unwinding_to.get();
        self.unwinding_to.set(unwinding_to.filter(|&place| place < scopes.len()));
        unwinding_to.is_some()
    }

    /// Returns the mod whose own code is running.
    pub fn running_mod(&self, running: &RunningCode) -> Option<Rc<Account>> {
        running.owner.and_then(|pack| self.mod_of(pack)).or_else(|| self.mod_of_chunk(running.chunk))
    }

    /// Returns the innermost mod that has called or set off the present work.
    pub fn causing_mod(&self) -> Option<Rc<Account>> {
        self.scopes.borrow().iter().rev().map(|scope| &scope.account).find(|account| account.is_mod()).cloned()
    }

    pub fn innermost(&self) -> Option<Rc<Account>> {
        self.scopes.borrow().last().map(|scope| scope.account.clone())
    }

    /// Returns the processor time since this was last called.
    pub fn lap(&self) -> Duration {
        let now = self.clock.processor_time();
        now.saturating_sub(self.last_sample.replace(now))
    }

    /// Charges the time since the last sample, and returns the account if that has taken it past its limit.
    ///
    /// A mod pays while its code is running. Otherwise the payer is the innermost work that has lasted since the last
    /// sample: so a loop pays for the short calls that it makes, and a call that hangs pays for itself.
    pub fn sample(&self, running: &RunningCode) -> Option<(Rc<Account>, Limit)> {
        let time = self.lap();
        let mut scopes = self.scopes.borrow_mut();
        let lasting = scopes.iter().rev().find(|scope| scope.is_lasting).or(scopes.first())?.account.clone();
        for scope in scopes.iter_mut() {
            scope.is_lasting = true;
        }
        let account = self.running_mod(running).or_else(|| self.mod_of_chunk(running.lasting_chunk)).unwrap_or(lasting);
        self.charge(&account, time).or_else(|| self.charge_held_file(running, time)).map(|limit| (account, limit))
    }

    /// Charges the time to the held files, if one of them is running. Returns the limit if they have now passed it.
    fn charge_held_file(&self, running: &RunningCode, time: Duration) -> Option<Limit> {
        running.chunk?.split_once('/').filter(|(_, path)| self.is_held_file.get()(path))?;
        let (period, spent) = self.in_held_files.get();
        let spent = if period == self.period.get() { spent + time } else { time };
        self.in_held_files.set((self.period.get(), spent));
        (spent > TICK_LIMIT).then_some(Limit::Time(TICK_LIMIT))
    }

    /// Returns the limit if the account has now passed it.
    pub fn charge(&self, account: &Account, time: Duration) -> Option<Limit> {
        let (now, refill, limit) = match account.kind {
            AccountKind::Mod => (self.tick.get(), MOD_REFILL, Limit::Time(TICK_LIMIT)),
            AccountKind::Behaviour => (self.period.get(), Duration::MAX, self.time_limits.get().behaviours),
            AccountKind::File => (0, Duration::ZERO, self.time_limits.get().files),
        };
        let refills = u32::try_from(now - account.as_of.replace(now)).unwrap_or(u32::MAX);
        let spent = account.spent.get().saturating_sub(refill.saturating_mul(refills)) + time;
        account.spent.set(spent);
        if let Limit::LoadTime(_) = limit {
            self.longest_load.update(|longest| longest.max(spent));
        }
        let (Limit::Time(length) | Limit::LoadTime(length)) = limit else { return None };
        Some(limit).filter(|_| spent > length.min(self.cap))
    }

    /// Stops an account, unless it has been. `traceback` says where it is, if its own code is running.
    pub fn stop(&self, account: &Rc<Account>, limit: Limit, traceback: String) {
        let call = self.scopes.borrow().iter().position(|scope| scope.is_call && Rc::ptr_eq(&scope.account, account));
        if !account.is_stopped() {
            self.overruns.update(|count| count + 1);
            self.has_run_out_of_time.update(|has| has || limit != Limit::Memory);
            let is_indirect = call.is_none() && !account.is_mod();
            self.stop_for(account, Rc::new(Overrun { limit, traceback, is_indirect }));
        }
        if let Some(place) = call.filter(|_| !account.is_mod()) {
            self.unwinding_to.update(|outer| Some(outer.map_or(place, |outer| outer.min(place))));
        }
    }

    /// Stops the work around a file that has passed a limit, which could otherwise try to load it again and again.
    pub fn stop_innermost(&self, overrun: Rc<Overrun>) {
        let Some(account) = self.innermost() else { return };
        self.stop_for(&account, overrun.clone());
        self.stop(&account, overrun.limit, String::new());
    }

    fn stop_for(&self, account: &Rc<Account>, overrun: Rc<Overrun>) {
        if !account.is_stopped() {
            account.overrun.replace(Some(overrun));
            self.halt(account);
            if account.kind != AccountKind::File {
                self.unreported.borrow_mut().push(account.clone());
            }
        }
    }

    pub fn halt(&self, account: &Account) {
        account.is_stopped.set(true);
        self.has_stopped_mods.update(|has| has || account.is_mod());
    }

    /// Works out whether any mod is still stopped. Call it after a mod's account has been reset.
    pub fn look_for_stopped_mods(&self) {
        self.has_stopped_mods.set(self.mods.borrow().values().any(|account| account.is_stopped()));
    }

    pub fn reset_mod(&self, name: &str) {
        if let Some(account) = self.mods.borrow().get(name) {
            account.reset();
        }
        self.look_for_stopped_mods();
    }

    pub fn reset_all(&self) {
        self.mods.borrow().values().for_each(|account| account.reset());
        self.look_for_stopped_mods();
        drop((self.scopes.take(), self.unreported.take(), self.unwinding_to.take()));
    }

    pub fn is_unwinding(&self) -> bool {
        self.unwinding_to.get().is_some()
    }
}
