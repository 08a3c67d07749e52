//! Running code under the limits, and keeping count of who pays for its time and its memory.

use std::rc::Rc;
use std::time::Duration;

use orrery_content::{Result, Text};

use super::{Account, CallFailure, Execution, Overrun, TimeLimits, Vm, errors, raw};
use crate::packs::PackId;

impl Vm {
    /// Calls an account's code under the limits on time and memory.
    #[inline]
    pub fn guarded<T>(&self, account: &Rc<Account>, call: impl FnOnce() -> mlua::Result<T>) -> Result<T, CallFailure> {
        let (result, was_unwound) = self.within(account, true, || self.charged_to(account.pack, call));
        self.watchdog.recover_memory(&self.lua);
        match result {
            Err(error) if was_unwound || account.is_stopped() || errors::is_stop(&error) => Err(CallFailure::Stopped),
            result => result.map_err(CallFailure::Error),
        }
    }

    /// Does work that an account has set off, such as delivering its event. The account pays for the short calls in it.
    pub fn on_behalf_of<T>(&self, account: &Rc<Account>, work: impl FnOnce() -> T) -> T {
        self.within(account, false, work).0
    }

    #[inline]
    fn within<T>(&self, account: &Rc<Account>, is_call: bool, work: impl FnOnce() -> T) -> (T, bool) {
        self.sample_if_due();
        self.watchdog.ledger.open(account, is_call);
        let result = work();
        self.sample_if_due();
        (result, self.watchdog.ledger.close())
    }

    #[inline]
    fn sample_if_due(&self) {
        if self.watchdog.is_sample_due() {
            self.watchdog.sample(&self.lua);
        }
    }

    /// Counts what `call` allocates, spawns and sends as the pack's.
    #[inline]
    pub fn charged_to<T>(&self, pack: PackId, call: impl FnOnce() -> T) -> T {
        let outer = raw::set_owner(&self.lua, Some(pack));
        let result = call();
        raw::set_owner(&self.lua, outer);
        result
    }

    /// Returns the pack whose code is running, or whose instance is being made.
    pub fn running_pack(&self) -> Option<PackId> {
        raw::owner(&self.lua)
    }

    /// Returns the one account that pays for all of a mod's code, or None if the pack is not a mod.
    pub fn mod_account(&self, name: &Text) -> Option<Rc<Account>> {
        self.packs.content().is_mod(name).then(|| self.watchdog.ledger.mod_account(name, self.packs.id_of(name)))
    }

    /// Returns a mod's account, or None unless the pack is a mod whose code has run.
    pub fn account_of_mod(&self, pack: PackId) -> Option<Rc<Account>> {
        self.watchdog.ledger.mod_of(pack)
    }

    /// Returns the mod whose code is running, or else the innermost one that has called or set off what is.
    pub fn causing_mod(&self) -> Option<Rc<Account>> {
        let ledger = &self.watchdog.ledger;
        self.running_pack().and_then(|pack| ledger.mod_of(pack)).or_else(|| ledger.causing_mod())
    }

    /// Returns who pays for the work that the running code sets off.
    pub fn payer(&self) -> Option<Rc<Account>> {
        self.causing_mod().or_else(|| self.watchdog.ledger.innermost())
    }

    /// Returns the processor time that one of the game's accounts has taken in this tick.
    pub fn spent_by(&self, account: &Account) -> Duration {
        account.spent_in(self.watchdog.ledger.period.get())
    }

    /// Charges an account for work of the runtime's. Returns whether that takes it past its limit.
    pub fn charge(&self, account: &Account, time: Duration) -> bool {
        let has_passed = self.watchdog.ledger.charge(account, time).is_some();
        self.watchdog.ledger.has_run_out_of_time.update(|has| has || has_passed);
        has_passed
    }

    /// Stops an account. From now on, its mod's code throws as soon as it runs.
    pub fn halt(&self, account: &Account) {
        self.watchdog.ledger.halt(account);
        self.watchdog.set_interrupt(true);
    }

    /// Lets a mod that was stopped run again, if it is still there or comes back.
    pub fn reset_mod(&self, name: &str) {
        self.watchdog.ledger.reset_mod(name);
    }

    /// Lets every mod run again, and forgets the calls that were under way. Call it as the game's state is replaced.
    pub fn reset_accounts(&self) {
        self.watchdog.ledger.reset_all();
    }

    /// Stops the work that was loading a file when that passed a limit.
    pub fn stop_caller(&self, overrun: Rc<Overrun>) {
        self.watchdog.ledger.stop_innermost(overrun);
        self.watchdog.set_interrupt(true);
    }

    /// Returns the accounts that have been stopped since this was last called.
    #[inline]
    pub fn take_stopped(&self) -> Vec<Rc<Account>> {
        self.watchdog.ledger.unreported.take()
    }

    /// Returns how many times an account has been stopped.
    pub fn overruns(&self) -> u64 {
        self.watchdog.ledger.overruns.get()
    }

    /// Says whether the run must be done again as native code; see [`Execution::Tentative`].
    pub fn needs_native_code(&self) -> bool {
        self.execution == Execution::Tentative && self.watchdog.ledger.has_run_out_of_time.get()
    }

    /// Returns the most processor time that one of the game's files or behaviours has taken to load.
    pub fn longest_load(&self) -> Duration {
        self.watchdog.ledger.longest_load.get()
    }

    /// Says whether a guarded call is under way.
    pub fn is_running(&self) -> bool {
        !self.watchdog.ledger.scopes.borrow().is_empty()
    }

    /// Gives each mod its time for another tick.
    pub fn begin_tick(&self) {
        self.watchdog.ledger.begin_tick();
    }

    /// Runs `work` with other limits on the game's time, which start afresh before it and after it.
    pub fn with_limits<T>(&self, time_limits: TimeLimits, work: impl FnOnce() -> T) -> T {
        let ledger = &self.watchdog.ledger;
        let outer = ledger.time_limits.replace(time_limits);
        ledger.begin_period();
        let result = work();
        ledger.begin_period();
        ledger.time_limits.set(outer);
        result
    }

    /// Runs `work` as if no call were under way.
    pub fn outside_calls<T>(&self, work: impl FnOnce() -> T) -> T {
        self.sample_if_due();
        let (scopes, owner) = (self.watchdog.ledger.scopes.take(), raw::set_owner(&self.lua, None));
        let result = work();
        self.sample_if_due();
        self.watchdog.ledger.scopes.replace(scopes);
        raw::set_owner(&self.lua, owner);
        result
    }

    /// Leaves the time that `work` takes out of the limits. Returns that time too, to within a beat of the watchdog.
    pub fn untimed<T>(&self, work: impl FnOnce() -> T) -> (T, Duration) {
        self.sample_if_due();
        let result = work();
        (result, if self.watchdog.is_sample_due() { self.watchdog.skip_sample() } else { Duration::ZERO })
    }

    /// Leaves the time that `work` takes out of the limits if it decodes an asset, which a large one takes seconds for.
    pub fn untimed_if_decoding<T>(&self, content: &orrery_content::Content, work: impl FnOnce() -> T) -> T {
        self.sample_if_due();
        let (before, result) = (content.decode_count(), work());
        if content.decode_count() != before && self.watchdog.is_sample_due() {
            self.watchdog.skip_sample();
        }
        result
    }
}
