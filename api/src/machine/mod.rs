//! What belongs to the player's machine and not to the game: saved values, settings and the profiler. None of it is a
//! part of a game's state.
//!
//! It may use `glue` and the modules below that.

pub mod profile;
pub mod settings;
pub mod storage;

use std::cell::Cell;
use std::rc::Rc;

use self::profile::Profiler;
use self::settings::{QUALITIES, Settings};
use self::storage::Storage;
use crate::host::Host;
use crate::vm::Vm;

pub(crate) struct Machine {
    pub host: Host,
    pub storage: Storage,
    pub profiler: Rc<Profiler>,
    /// Something has changed which packs there should be, so whoever runs the game should open them again.
    pub wants_reopening: Cell<bool>,
    /// The quality that holds until the player chooses one.
    pub default_quality: Cell<&'static str>,
    /// Whether the game is in the hands of players, who are told of a mod's mistakes in plain words.
    pub is_shipped: bool,
}

impl Machine {
    pub fn new(host: Host, vm: &Rc<Vm>, is_shipped: bool) -> Self {
        Self {
            default_quality: Cell::new(QUALITIES[2]),
            is_shipped,
            storage: Storage::new(host.storage.clone()),
            profiler: Rc::new(Profiler::new(host.clock.clone(), vm.clone())),
            wants_reopening: Cell::new(false),
            host,
        }
    }

    pub fn settings(&self) -> Settings<'_> {
        Settings { storage: &self.storage, default_quality: self.default_quality.get() }
    }
}
