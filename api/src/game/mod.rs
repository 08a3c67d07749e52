//! [`Game`]: starting a game, its tick, hot reload, replays, and the developer's console and tree of objects.
//!
//! It puts together the modules below it, and may use all of them but `tools`.

mod console;
mod hash;
mod inspecting;
pub(crate) mod prefab_scripts;
mod reload;
pub mod replay;
pub(crate) mod tick;

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, Ref, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use orrery_content::{Actions, Content, Diagnostic, Result, Save, Text};
use orrery_sim::{Random, World};
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use self::console::LuaConsole;
use self::hash::hash_of_state;
pub use self::inspecting::ObjectRow;
use self::reload::Reloader;
use self::replay::Journal;
use crate::bindings::make_api;
use crate::host::Host;
use crate::machine::profile::Profiler;
use crate::machine::settings::ModChoices;
use crate::machine::storage::Changes;
use crate::packs::Packs;
use crate::play::Gameplay;
use crate::play::state::Launch;
use crate::report::Report;
use crate::scripts::LoadedFiles;
use crate::vm::{Execution, Vm, errors, handle};

/// How a game is run.
#[derive(Clone)]
pub struct Options {
    pub host: Host,
    pub seed: u64,
    pub execution: Execution,
    /// Whether the times that each line of a script is run are counted.
    pub counts_lines: bool,
    /// Whether the game is in the hands of players, who are told of a mod's mistakes in plain words.
    pub is_shipped: bool,
}

impl Options {
    /// Returns options for a short run: the seed is 0, and scripts are interpreted.
    pub fn new(host: Host) -> Self {
        Self { host, seed: 0, execution: Execution::Interpreted, counts_lines: false, is_shipped: false }
    }
}

/// Makes the state and the systems of a game with no objects.
fn new_gameplay(content: &Content, options: Options) -> Result<Rc<Gameplay>> {
    let Options { host, seed, execution, counts_lines, is_shipped } = options;
    let packs = Rc::new(Packs::new(content));
    let vm = Rc::new(Vm::new(packs.clone(), &host, execution, counts_lines).map_err(errors::internal)?);
    let play = Rc::new_cyclic(|this| Gameplay::new(this, (vm, packs), host, (seed, is_shipped), make_api));
    handle::name_handles(&play.vm.lua, play.state.world.clone()).map_err(errors::internal)?;
    Ok(play)
}

fn run_prefab_scripts(play: &Gameplay) -> Result<()> {
    if play.packs.content().has_prefab_scripts() {
        let mut content = (*play.packs.content()).clone();
        prefab_scripts::run_for(play, &mut content)?;
        play.packs.replace(Rc::new(content));
    }
    Ok(())
}

/// One run of a set of packs: a world, and the scripts that play in it.
pub struct Game {
    pub(crate) play: Rc<Gameplay>,
    reloader: Reloader,
    /// The console is made when a line is first typed.
    lua_console: OnceCell<LuaConsole>,
    /// What has been done to the game from outside, if a recording is being made.
    journal: RefCell<Option<Journal>>,
    /// A copy of [`Content::load_limit`], which looks at every pack and so is too slow for each tick.
    load_limit: Cell<Duration>,
}

impl Game {
    /// Spawns the autoloads and makes the first scene: `scene`, or else the pack's own.
    pub fn start(content: &Content, options: Options, scene: Option<&str>) -> Result<Rc<Self>> {
        let scene = match scene {
            Some(scene) => Some(content.scene_named(scene)),
            None => content.start_scene()?,
        };
        content.packs().iter().try_for_each(|pack| pack.settings().map(drop))?;
        let game = Self::empty(content, options)?;
        game.play.report.borrow_mut().set_left_out(&content.left_out(), 0);
        game.play.scenes.enter(scene.as_ref())?;
        game.play.state.world.borrow_mut().objects.update_transforms();
        Ok(Rc::new(game))
    }

    /// Makes a game with no objects, in which no script has run.
    pub(crate) fn empty(content: &Content, options: Options) -> Result<Self> {
        let play = new_gameplay(content, options)?;
        run_prefab_scripts(&play)?;
        Ok(Self {
            reloader: Reloader::new(play.clone()),
            lua_console: OnceCell::new(),
            journal: RefCell::default(),
            load_limit: Cell::new(content.load_limit()),
            play,
        })
    }

    /// Puts the game back as [`Game::empty`] made it, but with these files loaded and these random streams.
    pub(crate) fn reset(&self, content: &Content, files: LoadedFiles, streams: &FxHashMap<Text, Random>) {
        let Gameplay { state, machine, packs, report, .. } = &*self.play;
        state.reset(files, streams);
        packs.replace(Rc::new(content.with_own_problems()));
        report.replace(Report::new(machine.host.console.clone()));
        machine.storage.clear();
        machine.wants_reopening.set(false);
        machine.has_changed_declared_setting.set(false);
        self.reloader.clear();
        self.journal.take();
        self.load_limit.set(content.load_limit());
        // They ran without an error when the game was made from these packs.
        run_prefab_scripts(&self.play).ok();
    }

    /// Runs `onQuit`, and returns the run's exit status.
    pub fn finish(&self) -> u8 {
        let play = &self.play;
        play.vm.with_limits(self.tick_limits(), || play.events.broadcast_now("onQuit", mlua::MultiValue::new()));
        play.state.world.borrow_mut().objects.update_transforms();
        play.report_asset_errors();
        let mut report = play.report.borrow_mut();
        report.forget_script_errors();
        play.state.quit_status.get().filter(|&status| status != 0).unwrap_or(report.has_failed().into())
    }

    /// Returns the world, with its transforms up to date and so ready to draw.
    pub fn world(&self) -> Ref<'_, World> {
        self.play.state.world.borrow()
    }

    /// Returns the packs, with every good save so far.
    pub fn content(&self) -> Rc<Content> {
        self.play.packs.content()
    }

    /// Returns a hash of every object's transform, velocities and behaviours' fields. Two runs that are alike share it.
    pub fn hash(&self) -> String {
        hash_of_state(&self.play.state)
    }

    /// Says whether a script has asked for the run to end.
    pub fn wants_to_quit(&self) -> bool {
        self.play.state.quit_status.get().is_some() || self.launched().is_some()
    }

    /// Returns the bundled game that a script has asked to play next.
    pub fn launched(&self) -> Option<Launch> {
        self.play.state.launched.borrow().clone()
    }

    /// Shows or hides the guides that F3 stands for.
    pub fn toggle_outlines(&self) {
        self.play.state.world.borrow_mut().effects.outlines ^= true;
    }

    /// Returns the errors that no good save has cleared, each with the times that it has happened.
    pub fn errors(&self) -> Vec<(Diagnostic, u64)> {
        let (report, content, tick) = (self.play.report.borrow(), self.content(), self.world().clock.ticks);
        if self.play.machine.is_shipped { report.showing_to_players(tick, &content) } else { report.showing(tick) }
    }

    /// Queues a new version of a file for the next tick.
    pub fn save(&self, save: Save) {
        // A mod that was taken out gets another try.
        if !self.content().has_pack(&save.pack) {
            self.play.machine.wants_reopening.set(true);
        }
        self.record(|journal, tick| journal.note_save(tick, &self.content(), &save));
        self.reloader.queue(save);
    }

    /// Queues another set of packs for the next tick.
    pub fn change_packs(&self, content: Content) {
        self.record(|journal, tick| journal.note_packs(tick, &self.content(), &content));
        self.reloader.queue_packs(content);
    }

    /// Says whether something has changed which packs there should be. It says so once for each change.
    pub fn wants_reopening(&self) -> bool {
        self.play.machine.wants_reopening.take()
    }

    /// Runs an expression or statements as the main pack, between ticks. Returns what was printed, and then the
    /// results. Its globals last from one call to the next.
    pub fn evaluate(&self, code: &str) -> Result<String> {
        self.record(|journal, tick| journal.note_typed(tick, code));
        let console = match self.lua_console.get() {
            Some(console) => console,
            None => LuaConsole::new(self.play.clone()).map(|console| self.lua_console.get_or_init(|| console))?,
        };
        console.run(code)
    }

    /// Returns one of the player's settings, for drawing or sound.
    pub fn setting(&self, name: &str) -> Json {
        self.play.machine.settings().peek(name)
    }

    /// Returns the actions of the game's packs, as the player has bound them.
    pub fn bound_actions<'a>(&self, content: &'a Content) -> Cow<'a, Actions> {
        self.play.machine.settings().peek_actions(content)
    }

    /// Changes one of the player's settings, as a script of the game would.
    pub fn change_setting(&self, name: &str, value: Json) -> Result<()> {
        self.play.machine.settings().set(name, value)
    }

    /// Sets the quality that holds until the player chooses one. It is not saved.
    pub fn set_default_quality(&self, quality: &'static str) {
        self.play.machine.default_quality.set(quality);
    }

    /// Returns which mods the player has turned on and off.
    pub fn mod_choices(&self) -> ModChoices {
        self.play.machine.settings().mod_choices(&self.content())
    }

    /// Tells the game where its players put mods, on a system whose folders they can open.
    pub fn set_mods_folder(&self, folder: String) {
        self.play.machine.mods_folder.replace(Some(folder));
    }

    /// Says whether a script has asked for the folder of mods to be opened. It says so once each time.
    pub fn wants_mods_folder_opened(&self) -> bool {
        self.play.machine.wants_mods_folder_opened.take()
    }

    /// Returns the saved values that have changed since the last call, by pack.
    pub fn take_changed_values(&self) -> Vec<(Text, Changes)> {
        self.play.machine.storage.take_changes()
    }

    pub fn profiler(&self) -> &Profiler {
        &self.play.machine.profiler
    }

    /// Returns each pack's name, and the bytes that its scripts hold.
    pub fn script_memory(&self) -> Vec<(Text, usize)> {
        let memory_of = |name: &Text| (name.clone(), self.play.vm.memory_of(self.play.packs.id_of(name)));
        self.content().packs().iter().map(|pack| memory_of(&pack.name)).collect()
    }

    /// Returns how many instances each behaviour has.
    pub fn instance_counts(&self) -> BTreeMap<Text, usize> {
        self.play.state.behaviours.ranked().iter().map(|it| (it.name.text().clone(), it.instances().len())).collect()
    }

    /// Hands `note` the journal and the number of the next tick, if a recording is being made.
    fn record(&self, note: impl FnOnce(&mut Journal, u64)) {
        if let Some(journal) = &mut *self.journal.borrow_mut() {
            note(journal, self.world().clock.ticks + 1);
        }
    }
}
