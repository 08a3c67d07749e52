//! A game's state, and the systems that change it: behaviours, events, the schedule, contacts, spawning and scenes.
//!
//! Each system is a type that holds only the parts of the state, and the other systems, that it uses. [`Gameplay::new`]
//! puts them together, each after those that it needs. This module may use `machine`, `scripts` and those below them.

pub(crate) mod behaviours;
pub(crate) mod blame;
mod by_object;
pub(crate) mod calls;
pub(crate) mod contacts;
pub(crate) mod crowding;
pub(crate) mod events;
pub(crate) mod instances;
pub(crate) mod lifecycle;
pub(crate) mod meshes;
pub(crate) mod prefabs;
pub(crate) mod properties;
mod quota;
pub(crate) mod saving;
pub(crate) mod scene_state;
pub(crate) mod scenes;
pub(crate) mod schedule;
pub(crate) mod scheduler;
pub(crate) mod spawning;
pub(crate) mod state;
mod tasks;
pub(crate) mod touch;
mod upgrades;
pub(crate) mod validation;

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use mlua::{Buffer, Table};
use orrery_content::{AssetKind, Diagnostic, MAX_NESTING, Name, Result, Text};
use orrery_sim::{Mesh, World};

use self::blame::Blame;
use self::calls::Calls;
use self::contacts::Contacts;
use self::crowding::Crowding;
use self::events::Events;
use self::lifecycle::Lifecycle;
use self::properties::Properties;
use self::scenes::Scenes;
use self::scheduler::Scheduler;
use self::spawning::Spawner;
use self::state::{GameState, Shared};
use self::upgrades::Upgrades;
use self::validation::Validator;
use crate::glue::Context;
use crate::host::Host;
use crate::machine::Machine;
use crate::packs::Packs;
use crate::report::Report;
use crate::scripts::{PackApi, Scripts};
use crate::vm::Vm;

/// Everything that the script API works on. It is the context of the full bindings.
pub(crate) struct Gameplay {
    pub state: GameState,
    pub machine: Machine,
    pub vm: Rc<Vm>,
    pub packs: Rc<Packs>,
    pub report: Shared<Report>,
    pub scripts: Rc<Scripts>,
    pub blame: Rc<Blame>,
    pub calls: Rc<Calls>,
    pub events: Rc<Events>,
    pub scheduler: Rc<Scheduler>,
    pub crowding: Rc<Crowding>,
    pub contacts: Rc<Contacts>,
    pub properties: Rc<Properties>,
    pub lifecycle: Rc<Lifecycle>,
    pub validator: Rc<Validator>,
    pub spawner: Rc<Spawner>,
    pub scenes: Rc<Scenes>,
    /// The metatable of the streams that `math.newRandom` makes, once there has been one.
    pub stream_metatable: OnceCell<Table>,
    /// Functions that are bound after the start reach the game through this.
    pub this: Weak<Self>,
    /// How deeply script calls are nested, for the limit on recursion.
    nesting: Cell<usize>,
}

impl Gameplay {
    /// Makes an empty game. `make_api` returns a pack's own copy of the script API.
    pub fn new(
        this: &Weak<Self>,
        (vm, packs): (Rc<Vm>, Rc<Packs>),
        host: Host,
        (seed, is_shipped): (u64, bool),
        make_api: fn(&Self, &Text) -> mlua::Result<PackApi>,
    ) -> Self {
        let (state, console) = (GameState::new(seed), host.console.clone());
        let machine = Machine::new(host, &vm, is_shipped);
        let report = Rc::new(RefCell::new(Report::new(console.clone())));
        let play = this.clone();
        let make_api = Box::new(move |pack: &Text| {
            make_api(&*play.upgrade().ok_or_else(|| mlua::Error::runtime("the game has ended"))?, pack)
        });
        let scripts =
            Rc::new(Scripts::new(vm.clone(), packs.clone(), console, report.clone(), state.files.clone(), make_api));

        let blame = Rc::new(Blame {
            vm: vm.clone(),
            packs: packs.clone(),
            report: report.clone(),
            behaviours: state.behaviours.clone(),
            instances: state.instances.clone(),
            scene_state: state.scene_state.clone(),
            stopped_mods: state.stopped_mods.clone(),
        });
        let calls = Rc::new(Calls {
            vm: vm.clone(),
            packs: packs.clone(),
            report: report.clone(),
            profiler: machine.profiler.clone(),
            world: state.world.clone(),
            behaviours: state.behaviours.clone(),
            blame: blame.clone(),
        });
        let events = Rc::new(Events {
            vm: vm.clone(),
            behaviours: state.behaviours.clone(),
            instances: state.instances.clone(),
            event_queue: state.event_queue.clone(),
            blame: blame.clone(),
            calls: calls.clone(),
        });
        let scheduler = Rc::new(Scheduler {
            vm: vm.clone(),
            packs: packs.clone(),
            world: state.world.clone(),
            instances: state.instances.clone(),
            schedule: state.schedule.clone(),
            blame: blame.clone(),
            calls: calls.clone(),
            events: events.clone(),
        });
        let crowding = Rc::new(Crowding {
            vm: vm.clone(),
            packs: packs.clone(),
            report: report.clone(),
            world: state.world.clone(),
            scene_state: state.scene_state.clone(),
            blame: blame.clone(),
        });
        let contacts = Rc::new(Contacts {
            vm: vm.clone(),
            packs: packs.clone(),
            world: state.world.clone(),
            behaviours: state.behaviours.clone(),
            instances: state.instances.clone(),
            scene_state: state.scene_state.clone(),
            blame: blame.clone(),
            calls: calls.clone(),
            crowding: crowding.clone(),
        });
        let properties = Rc::new(Properties { vm: vm.clone(), world: state.world.clone() });
        let lifecycle = Rc::new(Lifecycle {
            vm: vm.clone(),
            packs: packs.clone(),
            scripts: scripts.clone(),
            world: state.world.clone(),
            behaviours: state.behaviours.clone(),
            instances: state.instances.clone(),
            schedule: state.schedule.clone(),
            calls: calls.clone(),
            properties: properties.clone(),
            upgrades: Upgrades {
                packs: packs.clone(),
                storage: machine.storage.clone(),
                owed: state.upgrades.clone(),
                calls: calls.clone(),
            },
        });
        let validator = Rc::new(Validator {
            scripts: scripts.clone(),
            world: state.world.clone(),
            behaviours: state.behaviours.clone(),
            scene_state: state.scene_state.clone(),
        });
        let spawner = Rc::new(Spawner {
            vm: vm.clone(),
            packs: packs.clone(),
            world: state.world.clone(),
            instances: state.instances.clone(),
            scene_state: state.scene_state.clone(),
            events: events.clone(),
            contacts: contacts.clone(),
            lifecycle: lifecycle.clone(),
            validator: validator.clone(),
        });
        let scenes = Rc::new(Scenes {
            vm: vm.clone(),
            packs: packs.clone(),
            report: report.clone(),
            world: state.world.clone(),
            scene_state: state.scene_state.clone(),
            events: events.clone(),
            contacts: contacts.clone(),
            lifecycle: lifecycle.clone(),
            validator: validator.clone(),
            spawner: spawner.clone(),
        });
        Self {
            state,
            machine,
            vm,
            packs,
            report,
            scripts,
            blame,
            calls,
            events,
            scheduler,
            crowding,
            contacts,
            properties,
            lifecycle,
            validator,
            spawner,
            scenes,
            stream_metatable: OnceCell::new(),
            this: this.clone(),
            nesting: Cell::new(0),
        }
    }

    /// Runs `work`, which calls scripts that may lead back here.
    pub fn nested<T>(&self, what: &str, work: impl FnOnce() -> T) -> Result<T> {
        let depth = self.nesting.get();
        if depth >= MAX_NESTING {
            let error = Diagnostic::error(format!("{what} are nested over {MAX_NESTING} deep"));
            return Err(
                error.help("look for a handler that sets itself off, or leave the next one to object.sendEvent")
            );
        }
        self.nesting.set(depth + 1);
        let result = work();
        self.nesting.set(depth);
        Ok(result)
    }

    /// Says whether a call of [`Gameplay::nested`] is under way.
    pub fn is_nested(&self) -> bool {
        self.nesting.get() > 0
    }

    /// Returns an asset's full name. One that is missing or damaged is reported, and stops nothing.
    pub fn asset(&self, name: &Name, asset_kind: AssetKind) -> Text {
        let content = self.packs.content();
        let (name, found) = content.find_asset(name, asset_kind);
        match found {
            Ok(()) => self.vm.untimed(|| content.check_asset(&name)).0,
            Err(error) => content.note_problem(&name, error.at(self.vm.calling_line())),
        }
        name
    }

    /// Reports the missing and broken assets that have been met since this was last called.
    pub fn report_asset_errors(&self) {
        self.report.borrow_mut().take_asset_errors(&self.packs.content());
    }
}

impl Context for Gameplay {
    fn vm(&self) -> &Vm {
        &self.vm
    }

    fn world(&self) -> &RefCell<World> {
        &self.state.world
    }

    fn mesh_of(&self, buffer: &Buffer) -> Result<Arc<Mesh>> {
        self.state.meshes.borrow_mut().get(buffer, self.vm.running_pack(), &self.state.world)
    }
}
