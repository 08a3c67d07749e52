//! A game being played, with or without a window: its packs, its recording, and the files that it writes.
//!
//! All that it needs of the system is handed to it as a [`Platform`]. It uses no other module of this crate.

pub mod pacer;
pub mod pack_args;
pub mod platform;
pub mod presenting;
pub mod profile;
mod recording;
pub mod run_args;
mod soundtrack;
mod stats;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use orrery_api::host::{Host, SlotStore};
use orrery_api::replay::Replay;
use orrery_api::settings::ModChoices;
use orrery_api::{Execution, Game, Opening, Options, save_file};
use orrery_content::pictures::encode_png;
use orrery_content::{Content, Diagnostic, Result, Severity};
use orrery_render::Renderer;
use orrery_sim::Input;

use self::platform::{PackWatcher, PersistentStore, Platform};
use self::recording::ReplayWriter;
use self::run_args::{Edition, RunArgs};
use self::soundtrack::Soundtrack;

/// A value that changes in every tick is written no more often than this.
const TICKS_BETWEEN_SAVES: u64 = 30;

/// The exit status for wrong usage, and for a run that could not load its packs or write its files.
pub const COULD_NOT_RUN: u8 = 2;

/// Returns the folder that players put mods in, if this system can show it to them.
fn mods_folder(platform: &dyn Platform, args: &RunArgs, content: &Content) -> Option<PathBuf> {
    platform.file_manager()?;
    std::path::absolute(args.packs.request(platform.bundles()).mod_folders(content.main()).first()?).ok()
}

/// Returns the saved games in the data folder, for `--load` and `--save`.
fn slots_on_disk(platform: &dyn Platform, args: &RunArgs, content: &Content) -> Result<Rc<dyn SlotStore>> {
    let no_folder =
        || Diagnostic::error("a headless run has no saved games").help("name their data folder with --data");
    Ok(platform
        .open_storage(args.packs.data.as_ref().ok_or_else(no_folder)?, content.game(), args.packs.mods_folder.is_some())
        .slots())
}

pub struct Session {
    pub platform: Rc<dyn Platform>,
    pub args: RunArgs,
    pub game: Rc<Game>,
    host: Host,
    /// A run that goes flat out has no watcher.
    watcher: Option<Box<dyn PackWatcher>>,
    /// The length of each tick in milliseconds, which is kept only for `--stats`.
    tick_times: Vec<f64>,
    /// Without storage, saved values are not kept.
    storage: Option<Rc<dyn PersistentStore>>,
    recording: Option<ReplayWriter>,
    soundtrack: Option<Soundtrack>,
    /// The replay that is playing, until it hands over the controls.
    replay: Option<Replay>,
    /// Whether a game that has gone back in time plays on with the input that was recorded, for as long as there is any.
    pub follows_recorded_input: bool,
    /// Whether the game has played on from an earlier tick, so that what has been recorded is no longer what led here.
    has_rewound: bool,
    has_failed: bool,
    has_lost_recording: bool,
}

impl Session {
    /// Opens the packs that `args` names, and starts a game on them.
    pub fn open(platform: Rc<dyn Platform>, args: RunArgs) -> Result<Self> {
        let content = platform.open_packs(&args.packs.request(platform.bundles()))?;
        Self::start(platform, content, args)
    }

    pub fn start(platform: Rc<dyn Platform>, content: Content, args: RunArgs) -> Result<Self> {
        Self::start_edited(platform, content.clone(), &content, args)
    }

    /// Starts a game on `content`, which has edits that its files do not. `stored` is what the files hold.
    pub fn start_edited(
        platform: Rc<dyn Platform>,
        mut content: Content,
        stored: &Content,
        args: RunArgs,
    ) -> Result<Self> {
        // These are checked before the run, so that a long one does not end in such an error.
        args.outputs().try_for_each(|path| platform.check_writable(path))?;
        let slots = (args.load.is_some() || args.save.is_some())
            .then(|| slots_on_disk(&*platform, &args, &content))
            .transpose()?;
        // A replay that is taken up in the middle has no start for a history or a recording to reach back to.
        let resumed = args.load.as_ref().filter(|_| args.replay.is_some());
        if resumed.is_some() && args.record.is_some() {
            return Err(Diagnostic::error("a replay that is taken up with --load cannot be recorded")
                .help("leave out one of the three"));
        }
        let replay = args.replay.as_deref().map(|path| recording::read(&*platform, path, &content)).transpose()?;
        if let Some((until, length)) =
            args.until.zip(replay.as_ref().map(Replay::ticks)).filter(|(until, length)| until > length)
        {
            return Err(Diagnostic::error(format!("the replay ends before tick {until}"))
                .help(format!("its last tick is {length}")));
        }

        // A fresh seed is short enough to type into --seed.
        let seed =
            args.seed.unwrap_or_else(|| if args.headless { 0 } else { platform.random_number() % 1_000_000_000 });
        let execution = if args.interpret { Execution::Interpreted } else { Execution::Native };
        let (host, mut storage) = (platform.host(), None);
        let is_shipped = args.edition == Edition::Export;
        let keeps_history = args.keeps_history && !is_shipped && resumed.is_none();
        let mut options = Options { seed, execution, is_shipped, keeps_history, ..Options::new(host.clone()) };
        if let Some(replay) = &replay {
            (options, content) = (replay.options(options), replay.content()?);
            replay.warnings(&content).iter().for_each(|warning| host.console.log(warning));
        } else if let Some(root) = &args.packs.data {
            let opened = platform.open_storage(root, content.game(), args.packs.mods_folder.is_some());
            let (ModChoices { on, off }, tried) = (ModChoices::saved(&*opened, &content), content.clone());
            content.switch_mods(&on, &off)?;
            if content.packs().iter().any(|pack| !tried.has_pack(&pack.name)) {
                content = orrery_api::check::without_broken_mods(content, &host)?;
            }
            (options.host.slots, options.host.storage, storage) = (opened.slots(), opened.clone(), Some(opened));
        }
        args.debugger.iter().for_each(|attach| attach(&mut options));

        let request = args.packs.request(platform.bundles());
        let watcher =
            (!args.is_flat_out() || args.debugger.is_some()).then(|| platform.watch(&request, stored, &content));
        // A game that is not in a folder has no other place for mods, and its players must be able to find this one.
        if let Some(folder) = request.mod_folders(content.main()).first().filter(|_| content.main().folder().is_none())
            && platform.make_folder(folder)
        {
            host.console.log(&Diagnostic::new(Severity::Note, format!("mods go in {}", folder.display())));
        }
        let asked = || Opening { scene: args.scene.clone(), load: args.load.clone() };
        let opening = replay.as_ref().map_or_else(asked, Replay::opening);
        let game = Game::start(&content, options, &opening)?;
        if let (Some(slot), Some(replay), Some(slots)) = (resumed, &replay, slots) {
            replay.resume_from(&game, slot, &slots.read(slot, save_file::MAX_FILE + 1)?)?;
        }
        if let Some(folder) = mods_folder(&*platform, &args, &content) {
            game.set_mods_folder(folder.display().to_string());
        }
        if args.profile.is_some() {
            game.profiler().start();
        }
        let mut session = Self {
            recording: args.record.as_ref().map(|path| ReplayWriter::start(platform.clone(), path, &game, &opening)),
            soundtrack: args.audio.as_ref().map(|_| Soundtrack::start()).transpose()?,
            watcher,
            storage,
            replay,
            ..Self::watching(platform, game, args, false)
        };
        if let Some(until) = session.args.until {
            session.fast_forward(until);
        }
        Ok(session)
    }

    /// Takes a game that is under way, and neither reloads nor keeps anything of it.
    pub fn watching(platform: Rc<dyn Platform>, game: Rc<Game>, args: RunArgs, has_failed: bool) -> Self {
        Self {
            host: platform.host(),
            platform,
            args,
            game,
            watcher: None,
            tick_times: Vec::new(),
            storage: None,
            recording: None,
            soundtrack: None,
            replay: None,
            follows_recorded_input: false,
            has_rewound: false,
            has_failed,
            has_lost_recording: false,
        }
    }

    /// Plays the replay flat out to a tick, and then hands the controls to the player.
    fn fast_forward(&mut self, until: u64) {
        while self.ticks() < until && self.tick(Input::default) {}
        if let Some(replay) = self.replay.take_if(|_| self.game.ticks_run() == until) {
            replay.hand_over(&self.game);
            self.host
                .console
                .log(&Diagnostic::new(Severity::Note, format!("the controls are yours from tick {until}")));
        }
    }

    fn ticks(&self) -> u64 {
        self.game.ticks_run()
    }

    fn last_tick(&self) -> Option<u64> {
        self.args.ticks.into_iter().chain(self.replay.as_ref().map(Replay::ticks)).min()
    }

    /// Fails if a replay was not played to its end, unless it was being watched: a viewer may leave when they like.
    fn check_replay_ended(&self) -> Result<()> {
        let Some(last) = self.last_tick().filter(|&last| self.replay.is_some() && self.ticks() < last) else {
            return Ok(());
        };
        let (how, help) = match (self.game.wants_to_quit(), self.args.is_flat_out()) {
            (true, _) => ("the game quit", "it played on when it was recorded: look for what ends it sooner"),
            (false, true) => ("it was interrupted", "let it run to its end"),
            (false, false) => return Ok(()),
        };
        Err(Diagnostic::error(format!("the replay stopped at tick {} of {last}: {how}", self.ticks())).help(help))
    }

    pub fn is_over(&self) -> bool {
        self.last_tick().is_some_and(|last| self.ticks() >= last)
            || self.game.wants_to_quit()
            || self.platform.is_interrupted()
    }

    /// Runs one tick, unless the run is over.
    pub fn tick(&mut self, input: impl FnOnce() -> Input) -> bool {
        if self.is_over() {
            return false;
        }
        self.pass_on_changes();
        if self.game.is_in_the_past() {
            (self.has_rewound, self.recording) = (true, None);
        }
        let input = self.replay.as_ref().map_or_else(input, |replay| replay.prepare_tick(&self.game));
        let started = self.host.clock.wall_time();
        self.follows_recorded_input &= self.game.has_recorded_input();
        if !(self.follows_recorded_input && self.replay.is_none() && self.game.tick_as_recorded()) {
            self.game.tick(input);
        }
        if self.args.stats.is_some() {
            self.tick_times.push((self.host.clock.wall_time() - started).as_secs_f64() * 1000.0);
        }

        if let Some(soundtrack) = &mut self.soundtrack {
            soundtrack.note_tick(&self.game);
        }

        // A replay that has diverged plays on, so that one can see what becomes of it.
        let checked =
            self.replay.as_mut().filter(|_| !self.has_failed).map_or(Ok(()), |replay| replay.check(&self.game));
        let recorded = self.recording.as_mut().map_or(Ok(()), |recording| recording.note_tick(&self.game));
        self.has_failed |= checked.inspect_err(|error| self.host.console.log(error)).is_err();
        if let Err(error) = recorded {
            self.host.console.log(&error);
            (self.recording, self.has_lost_recording) = (None, true);
        }
        if self.game.wants_mods_folder_opened() && !self.args.headless && self.replay.is_none() {
            self.open_mods_folder();
        }
        if self.ticks().is_multiple_of(TICKS_BETWEEN_SAVES) {
            self.save_values();
        }
        true
    }

    fn open_mods_folder(&self) {
        let folder = mods_folder(&*self.platform, &self.args, &self.game.content());
        if let Some((manager, folder)) = self.platform.file_manager().zip(folder) {
            self.platform.make_folder(&folder);
            manager.open(&folder).unwrap_or_else(|error| self.host.console.log(&error));
        }
    }

    /// Starts to write the saved values that have changed. Ticks do so too, twice a second.
    pub fn save_values(&self) {
        let changes = self.game.take_changed_values();
        if let Some(storage) = &self.storage {
            storage.save(changes);
        }
    }

    /// Hands the game the files that have been saved, and the mods that have come or gone. Each tick does so too.
    pub fn pass_on_changes(&mut self) {
        let Some(watcher) = &mut self.watcher else { return };
        watcher.take_saves().into_iter().for_each(|save| self.game.save(save));
        // A replay has the changes of packs that its game asked for.
        if !(watcher.have_mods_changed() | (self.game.wants_reopening() && self.replay.is_none())) {
            return;
        }
        let request = self.args.packs.request(self.platform.bundles());
        let reopened = request.reopen(&self.game.content()).and_then(|mut content| {
            let ModChoices { on, off } = self.game.mod_choices();
            content.switch_mods(&on, &off)?;
            orrery_api::check::without_broken_mods(content, &self.host)
        });
        match reopened {
            Ok(content) => {
                *watcher = self.platform.watch(&request, &content, &content);
                self.game.change_packs(content);
            }
            Err(error) => self.host.console.log(&error),
        }
    }

    /// Writes the files that were asked for, runs `onQuit`, and returns the exit status.
    pub fn finish(&mut self, mut renderer: Option<&mut Renderer>) -> Result<u8> {
        // What the game has stored since the tick at which it stands must not be lost.
        self.game.seek(u64::MAX, Duration::MAX)?;
        self.has_failed |= self.check_replay_ended().inspect_err(|error| self.host.console.log(error)).is_err();
        let (platform, args, game, mut outcomes) = (&self.platform, &self.args, &self.game, Vec::new());
        if let (Some(path), Some(renderer)) = (&args.screenshot, &mut renderer) {
            let picture = presenting::with_frame(game, 1.0, args.size(), |frame| renderer.capture(&frame));
            outcomes.push(encode_png(&picture).and_then(|png| platform.write_file(path, &png)));
        }
        if let Some(path) = &args.stats {
            let drawing = renderer.and_then(|renderer| Some((renderer.draw_calls()?, renderer.preparation_time())));
            let json = stats::to_json(game, &mut self.tick_times, drawing);
            outcomes.push(json.and_then(|json| platform.write_file(path, json.as_bytes())));
        }
        if let (Some(path), Some(profile)) = (&args.profile, game.profiler().stop()) {
            platform.show(profile::table(game, &profile).trim_end());
            outcomes.push(platform.write_file(path, profile::trace(profile).as_bytes()));
        }
        outcomes.extend(self.recording.take().map(|recording| recording.finish(game)));
        outcomes.extend(
            args.record
                .as_ref()
                .filter(|_| self.has_rewound)
                .map(|path| recording::write_from_history(&**platform, path, game)),
        );
        if let Some(slot) = &args.save {
            outcomes.push(
                slots_on_disk(&**platform, args, &game.content())
                    .and_then(|slots| slots.write(slot, &game.to_saved_game(None)?)),
            );
        }
        if let (Some(path), Some(soundtrack)) = (&args.audio, self.soundtrack.take()) {
            outcomes.push(soundtrack.to_wav().and_then(|wav| platform.write_file(path, &wav)));
        }
        let status = game.finish();
        self.save_values();
        if let Some(storage) = &self.storage {
            storage.flush()?;
        }
        outcomes.into_iter().collect::<Result<()>>()?;
        Ok(if self.has_lost_recording { COULD_NOT_RUN } else { status.max(self.has_failed.into()) })
    }
}
