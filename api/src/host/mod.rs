//! What a game is handed from outside. The rest of the crate reads no clock, starts no thread and writes nowhere by
//! itself, so a test or another platform can hand it a different [`Host`].
//!
//! It uses no other module of this crate.

mod native;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use orrery_content::{Diagnostic, Result};

/// The saved values of one pack, by key.
pub type SavedValues = BTreeMap<String, serde_json::Value>;

/// A console takes all the text that a game puts out.
pub trait Console {
    /// Takes a line that a script printed, without its line end.
    fn print(&self, line: &[u8]);

    /// Takes a warning or a note from the runtime, or a line of a script's log.
    fn log(&self, diagnostic: &Diagnostic);

    /// Takes an error of the game, or a note on how its errors and reloads stand.
    fn report(&self, diagnostic: &Diagnostic) {
        self.log(diagnostic);
    }
}

/// A save store holds the values that earlier runs have saved.
pub trait SaveStore {
    /// Returns a pack's values. It is asked once for each pack, when that first uses `storage`.
    fn values_of(&self, pack: &str) -> SavedValues;
}

/// A slot store holds the files of saved games, by the names of their slots.
pub trait SlotStore {
    fn names(&self) -> Vec<String>;

    /// Returns a file, or its start if it has more than `limit` bytes.
    fn read(&self, slot: &str, limit: usize) -> Result<Vec<u8>>;

    /// Replaces a file atomically.
    fn write(&self, slot: &str, bytes: &[u8]) -> Result<()>;

    fn delete(&self, slot: &str) -> Result<()>;
}

/// Clocks serve the limits on time and the profiler. No script ever sees their readings.
pub trait Clock {
    /// Returns the time that has passed since some fixed moment.
    fn wall_time(&self) -> Duration;

    /// Returns the processor time that the calling thread has used.
    fn processor_time(&self) -> Duration;
}

/// The two things for which a game needs another thread.
pub trait Threads {
    /// Has `beat` called after each `interval` for as long as the program runs. Only the first call has any effect.
    /// Returns false if the system has no threads. Scripts then run more slowly, since they keep reading the clock.
    fn start_heartbeat(&self, interval: Duration, beat: fn()) -> bool;

    /// Runs `work` on a stack of at least `bytes`, and waits for it to end.
    fn run_with_stack(&self, bytes: usize, work: &mut (dyn FnMut() + Send));
}

/// Everything that a game needs from the system that it runs on.
#[derive(Clone)]
pub struct Host {
    pub console: Rc<dyn Console>,
    pub storage: Rc<dyn SaveStore>,
    pub slots: Rc<dyn SlotStore>,
    pub clock: Rc<dyn Clock>,
    pub threads: Rc<dyn Threads>,
}

impl Host {
    /// Makes a host with the operating system's clocks and threads. It has nothing saved, and its console is silent.
    pub fn native() -> Self {
        let system = Rc::new(native::OperatingSystem::new());
        Self::new(system.clone(), system)
    }

    /// Makes a host that has nothing saved, and whose console is silent.
    pub fn new(clock: Rc<dyn Clock>, threads: Rc<dyn Threads>) -> Self {
        Self {
            console: Rc::new(Silence),
            storage: Rc::new(BTreeMap::new()),
            slots: Rc::new(BTreeMap::new()),
            clock,
            threads,
        }
    }

    /// Returns a host with the same clocks and threads, nothing saved, and a silent console.
    pub fn isolated(&self) -> Self {
        Self::new(self.clock.clone(), self.threads.clone())
    }
}

struct Silence;

impl Console for Silence {
    fn print(&self, _: &[u8]) {}

    fn log(&self, _: &Diagnostic) {}
}

impl SaveStore for BTreeMap<String, SavedValues> {
    fn values_of(&self, pack: &str) -> SavedValues {
        self.get(pack).cloned().unwrap_or_default()
    }
}

/// These files never change: what a game saves here lasts only as long as the game does.
impl SlotStore for BTreeMap<String, Rc<[u8]>> {
    fn names(&self) -> Vec<String> {
        self.keys().cloned().collect()
    }

    fn read(&self, slot: &str, limit: usize) -> Result<Vec<u8>> {
        let bytes = self.get(slot).ok_or_else(|| Diagnostic::error(format!("there is no saved game `{slot}`")))?;
        Ok(bytes[..bytes.len().min(limit)].to_vec())
    }

    fn write(&self, _: &str, _: &[u8]) -> Result<()> {
        Ok(())
    }

    fn delete(&self, _: &str) -> Result<()> {
        Ok(())
    }
}

/// A console that can be silenced, as while ticks are run for a second time.
pub(crate) struct Muffler {
    console: Rc<dyn Console>,
    pub is_silent: Cell<bool>,
}

impl Muffler {
    pub fn new(console: Rc<dyn Console>, is_silent: bool) -> Rc<Self> {
        Rc::new(Self { console, is_silent: Cell::new(is_silent) })
    }

    fn heard(&self) -> &dyn Console {
        if self.is_silent.get() { &Silence } else { &*self.console }
    }
}

impl Console for Muffler {
    fn print(&self, line: &[u8]) {
        self.heard().print(line);
    }

    fn log(&self, diagnostic: &Diagnostic) {
        self.heard().log(diagnostic);
    }

    fn report(&self, diagnostic: &Diagnostic) {
        self.heard().report(diagnostic);
    }
}
