//! All that a game is at one moment.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use indexmap::IndexMap;
use orrery_content::{Diagnostic, Text};
use orrery_sim::{Random, World};
use rustc_hash::FxHashMap;

use super::behaviours::Behaviours;
use super::events::EventQueue;
use super::instances::Instances;
use super::meshes::Meshes;
use super::scene_state::SceneState;
use super::schedule::Schedule;
use super::touch::TouchScreen;
use super::upgrades::OwedUpgrades;
use crate::packs::PackId;
use crate::scripts::LoadedFiles;

/// A part of the state that several systems hold. No borrow of one is held across a call into Lua.
pub(crate) type Shared<T> = Rc<RefCell<T>>;

/// A bundled game that a script has asked to play next.
#[derive(Clone)]
pub struct Launch {
    pub game: Text,
    /// Whether the user's own copy of the game is meant, which they can change.
    pub is_copy: bool,
}

#[derive(Clone, Default)]
pub(crate) struct SlotRequests {
    /// Each slot to save into, with the mod that asked, if one did.
    pub saves: IndexMap<String, Option<Text>>,
    pub load: Option<String>,
}

/// The whole state of a game. Its Lua values, such as each `self`, lie in the VM and are reached from here.
///
/// Two games with the same packs and the same state play on alike. What may differ between them, such as the player's
/// settings, is in [`crate::machine::Machine`].
#[derive(Default)]
pub(crate) struct GameState {
    pub world: Shared<World>,
    pub scene_state: Shared<SceneState>,
    pub files: Shared<LoadedFiles>,
    pub behaviours: Rc<Behaviours>,
    pub instances: Rc<Instances>,
    pub event_queue: Shared<EventQueue>,
    pub schedule: Shared<Schedule>,
    pub upgrades: Shared<OwedUpgrades>,
    pub random_streams: RandomStreams,
    pub touch_screen: RefCell<TouchScreen>,
    pub meshes: RefCell<Meshes>,
    /// How many HUD elements each pack has shown in this tick.
    pub hud_counts: RefCell<FxHashMap<Option<PackId>, usize>>,
    /// The mods that have been stopped and are to be taken out as the next tick begins, each with the reason.
    pub stopped_mods: Shared<BTreeMap<Text, Diagnostic>>,
    /// What scripts have asked to be saved and loaded as this tick ends.
    pub slot_requests: RefCell<SlotRequests>,
    pub launched: RefCell<Option<Launch>>,
    /// The exit status with which a script has asked for the run to end.
    pub quit_status: Cell<Option<u8>>,
}

impl GameState {
    pub fn new(seed: u64) -> Self {
        Self { random_streams: RandomStreams { seed: Cell::new(seed), by_pack: RefCell::default() }, ..Self::default() }
    }

    /// Puts the state back as it was when the game was new, but with these files loaded and these random streams.
    pub fn reset(&self, files: LoadedFiles, streams: &FxHashMap<Text, Random>) {
        self.files.replace(files);
        self.random_streams.restore(streams);
        self.behaviours.clear();
        self.instances.clear();
        drop((
            self.world.take(),
            self.scene_state.take(),
            self.event_queue.take(),
            self.schedule.take(),
            self.upgrades.take(),
            self.meshes.take(),
            self.touch_screen.take(),
            self.slot_requests.take(),
        ));
        drop((self.hud_counts.take(), self.stopped_mods.take(), self.launched.take(), self.quit_status.take()));
    }
}

/// Each pack has a stream of its own, so that a mod that draws numbers does not change the game's.
#[derive(Default)]
pub(crate) struct RandomStreams {
    pub seed: Cell<u64>,
    by_pack: RefCell<FxHashMap<Text, Rc<Cell<Random>>>>,
}

impl RandomStreams {
    pub fn of(&self, pack: &Text) -> Rc<Cell<Random>> {
        let start = || Rc::new(Cell::new(Random::new(self.seed.get(), pack)));
        self.by_pack.borrow_mut().entry(pack.clone()).or_insert_with(start).clone()
    }

    /// Returns how far each stream has come.
    pub fn positions(&self) -> FxHashMap<Text, Random> {
        self.by_pack.borrow().iter().map(|(pack, stream)| (pack.clone(), stream.get())).collect()
    }

    /// Sets each stream to its position. One that has none starts again from the seed.
    pub fn restore(&self, positions: &FxHashMap<Text, Random>) {
        for (pack, stream) in self.by_pack.borrow().iter() {
            stream.set(positions.get(pack).copied().unwrap_or_else(|| Random::new(self.seed.get(), pack)));
        }
    }
}
