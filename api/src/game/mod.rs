//! [`Game`]: starting a game, its tick, hot reload, snapshots, saved games, rewinding, replays, and the developer's
//! console and tree of objects.
//!
//! It puts together the modules below it, and may use all of them but `tools`.

mod console;
mod hash;
mod inspecting;
pub(crate) mod prefab_scripts;
mod reload;
pub mod replay;
mod saving;
pub(crate) mod snapshot;
pub(crate) mod tick;
pub mod timeline;

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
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
use self::snapshot::Snapshot;
use self::timeline::{Intervention, Timeline};
use crate::bindings::make_api;
use crate::host::{Host, Muffler};
use crate::machine::profile::Profiler;
use crate::machine::settings::ModChoices;
use crate::machine::storage::Changes;
use crate::packs::Packs;
use crate::play::Gameplay;
use crate::play::state::Launch;
use crate::report::Report;
use crate::scripts::LoadedFiles;
use crate::vm::stepping::LineWatcher;
use crate::vm::{Detail, Execution, Vm, errors, handle};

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
    /// Whether the game keeps what it needs to go back to any tick.
    pub keeps_history: bool,
    pub observer: Option<Observer>,
}

/// A debugger, as a game knows it.
#[derive(Clone)]
pub struct Observer(pub(crate) Rc<dyn Observing>);

pub(crate) trait Observing: LineWatcher {
    /// Takes each game that is made with these options.
    fn attach(&self, play: &Rc<Gameplay>);

    /// Takes the number of each tick that begins, which is 0 as the game is opened.
    fn begin_tick(&self, tick: u64);
}

/// Where a game starts.
#[derive(Clone, Default)]
pub struct Opening {
    /// A scene to start in, in place of the pack's own.
    pub scene: Option<String>,
    /// The slot of a saved game to start from.
    pub load: Option<String>,
}

impl Options {
    /// Returns options for a short run: the seed is 0, and scripts are interpreted.
    pub fn new(host: Host) -> Self {
        let (counts_lines, is_shipped, keeps_history, observer) = Default::default();
        Self { host, seed: 0, execution: Execution::Interpreted, counts_lines, is_shipped, keeps_history, observer }
    }
}

/// Makes the state and the systems of a game with no objects.
fn new_gameplay(content: &Content, options: Options) -> Result<Rc<Gameplay>> {
    let Options { host, seed, counts_lines, is_shipped, observer, .. } = options;
    let (packs, detail) = (Rc::new(Packs::new(content)), Detail { counts_lines, names_locals: observer.is_some() });
    // Native code cannot be stopped at a line.
    let execution = if observer.is_some() { Execution::Interpreted } else { options.execution };
    let vm = Rc::new(Vm::new(packs.clone(), &host, execution, detail).map_err(errors::internal)?);
    let play = Rc::new_cyclic(|this| Gameplay::new(this, (vm, packs), host, (seed, is_shipped), make_api));
    handle::name_handles(&play.vm.lua, play.state.world.clone()).map_err(errors::internal)?;
    if let Some(Observer(observer)) = observer {
        observer.attach(&play);
        play.vm.watch_lines(observer).map_err(errors::internal)?;
    }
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
    lua_console: RefCell<Option<LuaConsole>>,
    /// What has been done to the game from outside, if a recording is being made.
    journal: RefCell<Option<Journal>>,
    /// A copy of [`Content::load_limit`], which looks at every pack and so is too slow for each tick.
    load_limit: Cell<Duration>,
    /// The ticks of this run. Loading a saved game changes the world's count, and not this.
    ticks_run: Cell<u64>,
    /// How many times the state has been replaced.
    restorations: Cell<u64>,
    /// The game as it was before the last saved one was loaded, and that one's slot.
    fallback: RefCell<Option<(Snapshot, String)>>,
    timeline: Option<RefCell<Timeline>>,
    muffler: Rc<Muffler>,
    observer: Option<Observer>,
}

impl Game {
    /// Makes a game, and opens it.
    pub fn start(content: &Content, options: Options, opening: &Opening) -> Result<Rc<Self>> {
        content.packs().iter().try_for_each(|pack| pack.settings().map(drop))?;
        let mut game = Self::empty(content, options.clone())?;
        game.play.report.borrow_mut().set_left_out(&content.left_out());
        if options.keeps_history {
            game.timeline = Some(RefCell::new(Timeline::new(&game, content, options, opening)?));
        }
        game.open(opening)?;
        game.keep_moment();
        Ok(Rc::new(game))
    }

    /// Loads a saved game, or else spawns the autoloads and makes the first scene.
    pub(crate) fn open(&self, Opening { scene, load }: &Opening) -> Result<()> {
        self.observer.iter().for_each(|observer| observer.0.begin_tick(0));
        let content = self.content();
        match (load, scene) {
            (Some(slot), _) => self.load(slot)?,
            (None, Some(scene)) => self.play.scenes.enter(Some(&content.scene_named(scene)))?,
            (None, None) => self.play.scenes.enter(content.start_scene()?.as_ref())?,
        }
        self.play.state.world.borrow_mut().objects.update_transforms();
        Ok(())
    }

    /// Makes a game with no objects, in which no script has run.
    pub(crate) fn empty(content: &Content, mut options: Options) -> Result<Self> {
        let (muffler, observer) = (Muffler::new(options.host.console.clone(), false), options.observer.clone());
        options.host.console = muffler.clone();
        let play = new_gameplay(content, options)?;
        run_prefab_scripts(&play)?;
        let (lua_console, journal, ticks_run, restorations, fallback, timeline) = Default::default();
        Ok(Self {
            reloader: Reloader::new(play.clone()),
            load_limit: Cell::new(content.load_limit()),
            play,
            lua_console,
            journal,
            ticks_run,
            restorations,
            fallback,
            timeline,
            muffler,
            observer,
        })
    }

    /// Has an empty game keep the history of a test.
    pub(crate) fn keep_history_of_test(&mut self) {
        self.timeline = Some(RefCell::new(Timeline::of_a_test()));
    }

    /// Puts the game back as [`Game::empty`] made it, but with these files loaded and these random streams.
    pub(crate) fn reset(&self, content: &Content, files: LoadedFiles, streams: &FxHashMap<Text, Random>) {
        let Gameplay { state, machine, packs, report, .. } = &*self.play;
        state.reset(files, streams);
        packs.replace(Rc::new(content.with_own_problems()));
        report.replace(Report::new(machine.host.console.clone()));
        machine.storage.clear();
        machine.slots.clear();
        machine.wants_reopening.set(false);
        machine.has_changed_declared_setting.set(false);
        self.reloader.clear();
        drop((self.journal.take(), self.fallback.take(), self.ticks_run.take()));
        self.load_limit.set(content.load_limit());
        // They ran without an error when the game was made from these packs.
        run_prefab_scripts(&self.play).ok();
    }

    /// Runs `onQuit`, and returns the run's exit status.
    pub fn finish(&self) -> u8 {
        let play = &self.play;
        play.vm.with_limits(self.tick_limits(), || play.events.broadcast_now("onQuit", mlua::MultiValue::new()));
        play.state.world.borrow_mut().objects.update_transforms();
        self.save_as_requested();
        play.report_asset_errors();
        let mut report = play.report.borrow_mut();
        report.forget_script_errors();
        play.state.quit_status.get().filter(|&status| status != 0).unwrap_or(report.has_failed().into())
    }

    /// Returns the world, with its transforms up to date and so ready to draw.
    pub fn world(&self) -> Ref<'_, World> {
        self.play.state.world.borrow()
    }

    pub fn seed(&self) -> u64 {
        self.play.state.random_streams.seed.get()
    }

    /// Returns how many ticks have been run. The world's own count differs once a saved game has been loaded.
    pub fn ticks_run(&self) -> u64 {
        self.ticks_run.get()
    }

    /// Returns how many times the world has been replaced, by loading a game or by going back in time.
    pub fn restorations(&self) -> u64 {
        self.restorations.get()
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
        let report = self.play.report.borrow();
        if self.play.machine.is_shipped { report.showing_to_players(&self.content()) } else { report.showing() }
    }

    /// Queues a new version of a file for the next tick.
    pub fn save(&self, save: Save) {
        self.intervene(Intervention::Save(save)).ok();
    }

    /// Queues another set of packs for the next tick.
    pub fn change_packs(&self, content: Content) {
        self.intervene(Intervention::Packs(content)).ok();
    }

    /// Says whether something has changed which packs there should be. It says so once for each change.
    pub fn wants_reopening(&self) -> bool {
        self.play.machine.wants_reopening.take()
    }

    /// Runs an expression or statements as the main pack, between ticks. Returns what was printed, and then the
    /// results. Its globals last from one call to the next.
    pub fn evaluate(&self, code: &str) -> Result<String> {
        self.intervene(Intervention::Console(code.to_owned()))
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
        self.intervene(Intervention::Setting(name.to_owned(), value)).map(drop)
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

    /// Does something to the game from outside. Returns what the console answers.
    fn apply(&self, intervention: Intervention) -> Result<String> {
        let (mut journal, tick) = (self.journal.borrow_mut(), self.ticks_run() + 1);
        match intervention {
            Intervention::Save(save) => {
                // A mod that was taken out gets another try.
                if !self.content().has_pack(&save.pack) {
                    self.play.machine.wants_reopening.set(true);
                }
                journal.iter_mut().for_each(|journal| journal.note_save(tick, &self.content(), &save));
                self.reloader.queue(save);
            }
            Intervention::Packs(content) => {
                journal.iter_mut().for_each(|journal| journal.note_packs(tick, &self.content(), &content));
                self.reloader.queue_packs(content);
            }
            Intervention::Setting(name, value) => self.play.machine.settings().set(&name, value)?,
            Intervention::Console(code) => {
                journal.iter_mut().for_each(|journal| journal.note_typed(tick, &code));
                let known = self.lua_console.borrow().clone();
                let console = known.map_or_else(|| LuaConsole::new(self.play.clone()), Ok)?;
                self.lua_console.replace(Some(console.clone()));
                return console.run(&code);
            }
        }
        Ok(String::new())
    }
}
