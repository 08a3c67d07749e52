use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::rc::{Rc, Weak};

use orrery_content::{Content, Diagnostic, Result, Text};
use orrery_sim::World;

use crate::behaviours::Behaviours;
use crate::events::Events;
use crate::instances::Instances;
use crate::profile::Profile;
use crate::reload::Reloads;
use crate::report::{Console, Report};
use crate::scenes::Stage;
use crate::schedule::Schedule;
use crate::scripts::Scripts;
use crate::storage::{Archive, Storage};
use crate::testing::Bench;
use crate::vm::{Execution, PackId, Vm, errors};

#[derive(Clone)]
pub struct Options {
    pub seed: u64,
    pub console: Rc<dyn Console>,
    pub archive: Rc<dyn Archive>,
    pub execution: Execution,
    /// Whether the times that each line of a script is run are counted.
    pub counts_lines: bool,
}

impl Options {
    /// With the seed 0 and nothing saved, for a short run.
    pub fn plain(console: Rc<dyn Console>) -> Self {
        Self {
            seed: 0,
            console,
            archive: Rc::new(std::collections::BTreeMap::new()),
            execution: Execution::Interpreted,
            counts_lines: false,
        }
    }
}

/// One run of a set of packs: a world, and the scripts that play in it.
pub struct Game {
    pub(crate) world: Rc<RefCell<World>>,
    pub(crate) options: Options,
    /// It is under a test, which keeps errors for itself.
    pub(crate) testing: bool,
    /// Replaced whole by a good save, so that no borrow of it need be held.
    pub(crate) content: RefCell<Rc<Content>>,
    pub(crate) scripts: RefCell<Scripts>,
    pub(crate) behaviours: RefCell<Behaviours>,
    pub(crate) instances: RefCell<Instances>,
    pub(crate) events: RefCell<Events>,
    pub(crate) schedule: RefCell<Schedule>,
    pub(crate) stage: RefCell<Stage>,
    pub(crate) reloads: RefCell<Reloads>,
    pub(crate) report: RefCell<Report>,
    pub(crate) bench: RefCell<Bench>,
    pub(crate) meshes: RefCell<crate::meshes::Meshes>,
    /// The elements that each pack has shown in this tick.
    pub(crate) hud_counts: RefCell<rustc_hash::FxHashMap<Option<PackId>, usize>>,
    pub(crate) launched: RefCell<Option<Text>>,
    pub(crate) storage: RefCell<Storage>,
    pub(crate) profile: RefCell<Option<Profile>>,
    /// The names of the packs, each at its [`PackId`].
    pack_ids: RefCell<indexmap::IndexSet<Text>>,
    /// Of calls that led to further calls.
    pub(crate) nesting: Cell<usize>,
    /// See [`Content::load_limit`].
    pub(crate) load_limit: Cell<std::time::Duration>,
    pub(crate) quit_status: Cell<Option<u8>>,
    pub(crate) stream_metatable: OnceCell<mlua::Table>,
    /// The console's globals, and the lines that it has printed.
    pub(crate) console: OnceCell<(mlua::Table, mlua::Table)>,
    /// What has been done to the game from outside since a recording last asked, if one is being made.
    pub(crate) interventions: RefCell<Option<crate::replay::Journal>>,
    pub(crate) this: Weak<Game>,
    pub(crate) vm: Vm,
}

impl Game {
    /// Spawns the autoloads and makes the first scene: `scene`, or else the pack's own.
    pub fn start(content: Rc<Content>, options: Options, scene: Option<&str>) -> Result<Rc<Self>> {
        let scene = match scene {
            Some(scene) => Some(content.scene_named(scene)),
            None => content.start_scene()?,
        };
        let game = Self::empty(content, options, false)?;
        game.report_left_out(&game.content());
        game.enter(scene.as_ref())?;
        game.world.borrow_mut().settle();
        Ok(game)
    }

    pub(crate) fn empty(content: Rc<Content>, options: Options, testing: bool) -> Result<Rc<Self>> {
        let vm = Vm::new(options.execution, options.counts_lines, crate::tick::for_loading(&content))
            .map_err(errors::internal)?;
        let game = Rc::new_cyclic(|this| Self {
            world: Rc::default(),
            report: RefCell::new(Report::new((!testing).then(|| options.console.clone()))),
            options,
            testing,
            content: RefCell::new(Rc::new(content.apart())),
            scripts: RefCell::default(),
            behaviours: RefCell::default(),
            instances: RefCell::default(),
            events: RefCell::default(),
            schedule: RefCell::default(),
            stage: RefCell::default(),
            reloads: RefCell::default(),
            bench: RefCell::default(),
            meshes: RefCell::default(),
            hud_counts: RefCell::default(),
            launched: RefCell::default(),
            storage: RefCell::default(),
            profile: RefCell::default(),
            pack_ids: RefCell::default(),
            nesting: Cell::new(0),
            load_limit: Cell::new(content.load_limit()),
            quit_status: Cell::new(None),
            stream_metatable: OnceCell::new(),
            console: OnceCell::new(),
            interventions: RefCell::default(),
            this: this.clone(),
            vm,
        });
        game.describe_handles().map_err(errors::internal)?;
        Ok(game)
    }

    /// Settled, and so ready to draw.
    pub fn world(&self) -> Ref<'_, World> {
        self.world.borrow()
    }

    /// The packs, with every good save so far.
    pub fn content(&self) -> Rc<Content> {
        self.content.borrow().clone()
    }

    /// Whether a script has asked for the run to end.
    pub fn wants_to_quit(&self) -> bool {
        self.quit_status.get().is_some() || self.launched.borrow().is_some()
    }

    /// The bundled game that a script has asked for.
    pub fn launched(&self) -> Option<Text> {
        self.launched.borrow().clone()
    }

    pub fn toggle_outlines(&self) {
        self.world.borrow_mut().effects.outlines ^= true;
    }

    /// The errors that no good save has cleared, each with the times that it has happened.
    pub fn errors(&self) -> Vec<(Diagnostic, u64)> {
        self.report.borrow().showing(self.world.borrow().clock.ticks)
    }

    /// Each pack's name, and the bytes that its scripts hold.
    pub fn script_memory(&self) -> Vec<(Text, usize)> {
        self.content()
            .packs()
            .iter()
            .map(|pack| (pack.name.clone(), self.vm.memory_of(self.pack_id(&pack.name))))
            .collect()
    }

    pub(crate) fn pack_id(&self, name: &str) -> PackId {
        let mut ids = self.pack_ids.borrow_mut();
        PackId(ids.get_index_of(name).unwrap_or_else(|| ids.insert_full(name.into()).0))
    }

    pub(crate) fn pack_name(&self, id: PackId) -> Text {
        self.pack_ids.borrow()[id.0].clone()
    }

    /// Puts all but the scripts back as they were in [`Game::empty`].
    pub(crate) fn clear(&self, content: &Content) {
        self.behaviours.take().disband();
        self.content.replace(Rc::new(content.apart()));
        self.report.replace(Report::new(None));
        self.load_limit.set(content.load_limit());
        drop((self.world.take(), self.instances.take(), self.events.take(), self.schedule.take(), self.stage.take()));
        drop((self.reloads.take(), self.meshes.take(), self.hud_counts.take(), self.launched.take()));
        drop((self.storage.take(), self.interventions.take(), self.quit_status.take()));
    }

    /// Runs `onQuit`, and returns the run's exit status.
    pub fn finish(&self) -> u8 {
        self.vm.allowing(self.tick_allowance(), || self.tell_everyone("onQuit", mlua::MultiValue::new()));
        self.world.borrow_mut().settle();
        self.report_problems();
        let mut report = self.report.borrow_mut();
        report.forget_script_errors();
        self.quit_status.get().filter(|&status| status != 0).unwrap_or(report.has_failed().into())
    }

    /// Makes `tostring` of a handle give its name and number.
    fn describe_handles(&self) -> mlua::Result<()> {
        let this = self.this.clone();
        let describe = self.vm.lua.create_function(move |_, handle: mlua::Value| {
            let Some((game, object)) = this.upgrade().zip(crate::vm::handle::from_value(&handle)) else {
                return Ok(None);
            };
            let name = game.world.borrow().name(object).map(|name| format!(" {name}")).unwrap_or_default();
            Ok(Some(format!("Object{name} #{}.{}", object.to_bits() as u32, object.to_bits() >> 32)))
        })?;
        let metatable = self.vm.lua.create_table_from([("__tostring", describe)])?;
        metatable.set_readonly(true);
        self.vm.lua.set_type_metatable::<mlua::LightUserData>(Some(metatable));
        Ok(())
    }
}

impl Drop for Game {
    /// Behaviours and their instances point at each other.
    fn drop(&mut self) {
        self.behaviours.get_mut().disband();
    }
}
