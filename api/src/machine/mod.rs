//! What belongs to the player's machine and not to the game: saved values, saved games, settings and the profiler.
//! None of it is a part of a game's state.
//!
//! It may use `glue` and the modules below that.

pub mod profile;
pub mod save_file;
pub mod settings;
pub(crate) mod slots;
pub mod storage;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use self::profile::Profiler;
use self::settings::{QUALITIES, Settings};
use self::slots::Slots;
use self::storage::Storage;
use crate::host::Host;
use crate::vm::Vm;

pub(crate) struct Machine {
    pub host: Host,
    pub storage: Rc<Storage>,
    pub slots: Slots,
    pub profiler: Rc<Profiler>,
    /// Something has changed which packs there should be, so whoever runs the game should open them again.
    pub wants_reopening: Cell<bool>,
    /// Whether a setting that a pack declares has changed in this tick. Prefabs may depend on it.
    pub has_changed_declared_setting: Cell<bool>,
    /// Where players put mods, if this system has folders that they can open.
    pub mods_folder: RefCell<Option<String>>,
    pub wants_mods_folder_opened: Cell<bool>,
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
            storage: Rc::new(Storage::new(host.storage.clone())),
            slots: Slots::new(host.slots.clone()),
            profiler: Rc::new(Profiler::new(host.clock.clone(), vm.clone())),
            wants_reopening: Cell::new(false),
            has_changed_declared_setting: Cell::new(false),
            mods_folder: RefCell::default(),
            wants_mods_folder_opened: Cell::new(false),
            host,
        }
    }

    pub fn settings(&self) -> Settings<'_> {
        Settings { storage: &self.storage, default_quality: self.default_quality.get() }
    }
}
