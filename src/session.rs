//! A game being played, with or without a window.

use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::time::Instant;

use orrery_api::replay::Replay;
use orrery_api::{Execution, Game, Options};
use orrery_content::pictures::encode_png;
use orrery_content::writing;
use orrery_content::{Content, Diagnostic, ModsWatcher, Result, Severity, Watcher};
use orrery_render::Renderer;
use orrery_sim::Input;

use crate::interrupts::{catch_interrupts, is_interrupted};
use crate::output::{self, Terminal};
use crate::recording::{self, Recording};
use crate::run::Args;
use crate::saved::DataFolder;
use crate::soundtrack::Soundtrack;
use crate::{presenting, profile, stats};

/// A value that changes in every tick is written no more often than this.
const TICKS_BETWEEN_SAVES: u64 = 30;

pub struct Session {
    pub args: Args,
    pub game: Rc<Game>,
    seed: u64,
    /// None in a run that goes flat out.
    watchers: Option<(Watcher, ModsWatcher)>,
    /// In milliseconds; kept only for `--stats`.
    tick_times: Vec<f64>,
    /// None if saved values are not kept.
    data: Option<Rc<DataFolder>>,
    recording: Option<Recording>,
    soundtrack: Option<Soundtrack>,
    /// Until it has handed over the controls.
    replay: Option<Replay>,
    has_failed: bool,
    has_lost_recording: bool,
}

impl Session {
    pub fn start(content: Content, args: Args) -> Result<Self> {
        Self::start_edited(content, None, args)
    }

    /// For `content` that has edits which its files, as in `stored`, have not.
    pub fn start_edited(mut content: Content, stored: Option<&Content>, args: Args) -> Result<Self> {
        // Before the run, so that a long one does not end in this error.
        args.outputs().try_for_each(writing::check_writable)?;
        // Short enough to type into --seed.
        let fresh_seed = || RandomState::new().hash_one(()) % 1_000_000_000;
        let seed = args.seed.unwrap_or_else(|| if args.headless { 0 } else { fresh_seed() });
        let replay = args.replay.as_deref().map(|path| recording::read(path, &content)).transpose()?;
        if let Some((until, length)) =
            args.until.zip(replay.as_ref().map(Replay::ticks)).filter(|(until, length)| until > length)
        {
            return Err(Diagnostic::error(format!("the replay ends before tick {until}"))
                .help(format!("its last tick is {length}")));
        }
        let data = args
            .packs
            .data
            .as_deref()
            .filter(|_| replay.is_none())
            .map(|root| Rc::new(DataFolder::new(root, content.game(), args.packs.mods_folder.is_some())));
        let execution = if args.interpret { Execution::Interpreted } else { Execution::Native };
        let mut options = Options { seed, execution, ..Options::plain(Rc::new(Terminal)) };
        data.iter().for_each(|data| options.archive = data.clone());
        let options = replay.iter().fold(options, |options, replay| replay.options(options));
        let on_disk = stored.cloned().unwrap_or_else(|| content.clone());
        match &replay {
            Some(replay) => content = replay.content()?,
            None => content.turn_off(&orrery_api::settings::mods_off(&*options.archive, &content))?,
        }
        replay.iter().flat_map(|replay| replay.warnings(&content)).for_each(|warning| output::tell(&warning));

        let request = args.packs.request();
        let watchers =
            (!args.is_flat_out()).then(|| (Watcher::start(&on_disk), ModsWatcher::start(&request, &content)));
        // A game that is not in a folder has no other place for mods, and its players must be able to find this one.
        if let Some(folder) = request.mod_folders(content.main()).first().filter(|_| content.main().folder().is_none())
            && std::fs::create_dir_all(folder).is_ok()
        {
            output::tell(&Diagnostic::new(Severity::Note, format!("mods go in {}", folder.display())));
        }
        catch_interrupts();
        let (seed, scene) = (options.seed, replay.as_ref().map_or(args.scene.as_deref(), Replay::scene));
        let game = Game::start(Rc::new(content), options, scene)?;
        let recording = args.record.as_ref().map(|path| Recording::start(path, &game, scene));
        args.profile.iter().for_each(|_| game.start_profile());
        let soundtrack = args.audio.as_ref().and_then(|_| Soundtrack::start());
        let mut session = Self {
            args,
            soundtrack,
            game,
            seed,
            watchers,
            tick_times: Vec::new(),
            data,
            recording,
            replay,
            has_failed: false,
            has_lost_recording: false,
        };
        if let Some(until) = session.args.until {
            while session.ticks() < until && session.tick(Input::default) {}
            if session.ticks() == until {
                session.replay.take().into_iter().for_each(|replay| replay.hand_over(&session.game));
                output::tell(&Diagnostic::new(Severity::Note, format!("the controls are yours from tick {until}")));
            }
        }
        Ok(session)
    }

    fn ticks(&self) -> u64 {
        self.game.world().clock.ticks
    }

    fn last_tick(&self) -> Option<u64> {
        self.args.ticks.into_iter().chain(self.replay.as_ref().map(Replay::ticks)).min()
    }

    /// A replay that was not played to its end has not passed. One who watches it may leave when they like.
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
        self.last_tick().is_some_and(|last| self.ticks() >= last) || self.game.wants_to_quit() || is_interrupted()
    }

    /// Runs one tick, unless the run is over.
    pub fn tick(&mut self, input: impl FnOnce() -> Input) -> bool {
        if self.is_over() {
            return false;
        }
        self.pass_on_changes();
        let input = self.replay.as_ref().map_or_else(input, |replay| replay.prepare_tick(&self.game));
        let started = Instant::now();
        self.game.tick(input);
        if self.args.stats.is_some() {
            self.tick_times.push(started.elapsed().as_secs_f64() * 1000.0);
        }

        self.soundtrack.iter_mut().for_each(|soundtrack| soundtrack.note_tick(&self.game));

        // A replay that has diverged plays on, so that one can see what becomes of it.
        let checked =
            self.replay.as_mut().filter(|_| !self.has_failed).map_or(Ok(()), |replay| replay.check(&self.game));
        let recorded = self.recording.as_mut().map_or(Ok(()), |recording| recording.note_tick(&self.game));
        self.has_failed |= checked.inspect_err(output::tell).is_err();
        if let Err(error) = recorded {
            output::tell(&error);
            (self.recording, self.has_lost_recording) = (None, true);
        }
        if self.ticks().is_multiple_of(TICKS_BETWEEN_SAVES) {
            self.save_values();
        }
        true
    }

    fn save_values(&self) {
        let changes = self.game.take_changed_values();
        if let Some(data) = &self.data {
            data.save(changes);
        }
    }

    fn pass_on_changes(&mut self) {
        let Some((files, mods)) = &mut self.watchers else { return };
        files.take().into_iter().for_each(|save| self.game.save(save));
        // A replay has the changes of packs that its game asked for.
        if !(mods.has_changed() | (self.game.wants_reopening() && self.replay.is_none())) {
            return;
        }
        let request = self.args.packs.request();
        let reopened = request.reopen(&self.game.content()).and_then(|mut content| {
            content.turn_off(&self.game.mods_off())?;
            orrery_api::check::without_broken_mods(content)
        });
        match reopened {
            Ok(content) => {
                (*files, *mods) = (Watcher::start(&content), ModsWatcher::start(&request, &content));
                self.game.change_packs(content);
            }
            Err(error) => output::tell(&error),
        }
    }

    /// Writes the files that were asked for, runs `onQuit`, and returns the exit status.
    pub fn finish(&mut self, mut renderer: Option<&mut Renderer>) -> Result<u8> {
        self.has_failed |= self.check_replay_ended().inspect_err(output::tell).is_err();
        let screenshot = self.args.screenshot.as_ref().zip(renderer.as_mut()).map_or(Ok(()), |(path, renderer)| {
            writing::write_file(
                path,
                &encode_png(&presenting::with_frame(&self.game, 1.0, self.args.size(), |frame| {
                    renderer.capture(&frame)
                }))?,
            )
        });
        let drawing = renderer.and_then(|renderer| Some((renderer.draw_calls()?, renderer.preparation_time())));
        let stats = self
            .args
            .stats
            .as_ref()
            .map_or(Ok(()), |path| stats::write(path, &self.game, self.seed, &mut self.tick_times, drawing));
        let profile = self.args.profile.as_ref().zip(self.game.stop_profile());
        let profile = profile.map_or(Ok(()), |(path, profile)| profile::write(path, &self.game, profile));
        let recording = self.recording.take().map_or(Ok(()), |recording| recording.finish(&self.game));
        let audio = self.args.audio.as_ref().zip(self.soundtrack.take()).map_or(Ok(()), |(path, it)| it.write(path));
        let status = self.game.finish();
        self.save_values();
        let saved = self.data.as_ref().map_or(Ok(()), |data| data.flush());
        saved
            .and(screenshot)
            .and(stats)
            .and(profile)
            .and(recording)
            .and(audio)
            .map(|()| if self.has_lost_recording { crate::COULD_NOT_RUN } else { status.max(self.has_failed.into()) })
    }
}
