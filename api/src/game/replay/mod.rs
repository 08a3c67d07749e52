//! Recording a game, and playing a recording on the packs as they are now.

mod file;
mod interventions;

use std::collections::BTreeMap;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use orrery_content::{Content, Diagnostic, Result, Severity};
use orrery_sim::{Input, TICKS_PER_SECOND};

use self::file::{DIGITS, FORMAT, InputChange, RecordedSecond, ReplayHeader, digits};
pub(super) use self::interventions::Journal;
use self::interventions::Playback;
use super::hash::hash_of_transforms;
use super::{Game, Opening, Options};
use crate::host::{Host, SavedValues};
use crate::machine::slots::SlotFiles;

const RELEASE: &str = env!("CARGO_PKG_VERSION");

fn packs_of(content: &Content) -> Vec<(String, String)> {
    content.packs().iter().map(|pack| (pack.name.to_string(), pack.version())).collect()
}

/// Gives the text of a recording piece by piece. What has been written so far can always be played.
pub struct Recorder {
    second: RecordedSecond,
    input: Input,
}

impl Recorder {
    /// Returns the first line too. `opening` is where the game was told to start.
    pub fn start(game: &Game, opening: &Opening) -> (Self, String) {
        let (seed, packs) = (game.play.state.random_streams.seed.get(), packs_of(&game.content()));
        let header = ReplayHeader {
            replay: FORMAT,
            release: RELEASE.to_owned(),
            seed,
            scene: opening.scene.clone(),
            load: opening.load.clone(),
            packs,
            off: game.content().turned_off().iter().map(ToString::to_string).collect(),
        };
        game.journal.replace(Some(Journal::start(&game.content())));
        let recorder = Self { second: RecordedSecond::default(), input: Input::default() };
        (recorder, serde_json::to_string(&header).unwrap_or_default() + "\n")
    }

    /// Notes the tick that has just run. Once a second it returns a line for the file.
    pub fn note_tick(&mut self, game: &Game) -> Option<String> {
        let given = &game.play.state.touch_screen.borrow().given;
        self.second.until = game.ticks_run();
        if *given != self.input {
            self.input = given.clone();
            self.second.input.push(InputChange::new(self.second.until, &self.input));
        }
        self.second.transforms += &digits(hash_of_transforms(&game.world()));
        self.second.until.is_multiple_of(TICKS_PER_SECOND.into()).then(|| self.take_line(game, false))
    }

    pub fn finish(&mut self, game: &Game) -> String {
        self.take_line(game, true)
    }

    fn take_line(&mut self, game: &Game, last: bool) -> String {
        let next = RecordedSecond { until: self.second.until, ..RecordedSecond::default() };
        let second = std::mem::replace(&mut self.second, next);
        let interventions =
            game.journal.borrow_mut().as_mut().map(|it| std::mem::take(&mut it.unwritten)).unwrap_or_default();
        let games = game.play.machine.slots.take_first_reads();
        RecordedSecond {
            interventions,
            saved: game.play.machine.storage.take_first_reads(),
            games: games.into_iter().map(|(slot, file)| (slot, STANDARD.encode(file))).collect(),
            fields: game.hash(),
            last,
            ..second
        }
        .line()
    }
}

#[derive(Clone)]
pub struct Replay {
    header: ReplayHeader,
    seconds: Vec<RecordedSecond>,
    changes: Vec<InputChange>,
    playback: Playback,
    notes: Vec<Diagnostic>,
    fields_have_differed: bool,
}

impl Replay {
    /// Reads a recording. `name` is for messages, and `content` has every pack that was found.
    pub fn read(name: &str, bytes: &[u8], content: &Content) -> Result<Self> {
        let (header, mut seconds) = file::read(name, bytes)?;
        let changes = seconds.iter_mut().flat_map(|second| std::mem::take(&mut second.input)).collect();
        let interventions = seconds.iter_mut().flat_map(|second| std::mem::take(&mut second.interventions)).collect();
        let (playback, notes) = Playback::new(interventions, content);
        Ok(Self { header, seconds, changes, playback, notes, fields_have_differed: false })
    }

    pub fn ticks(&self) -> u64 {
        self.seconds.last().map_or(0, |second| second.until)
    }

    /// Says whether the recorded run ended in good order, and all of the file is there.
    pub fn is_whole(&self) -> bool {
        self.seconds.last().is_some_and(|second| second.last)
    }

    /// Returns the packs to start the game with.
    pub fn content(&self) -> Result<Content> {
        let loaded: Vec<_> = self.header.packs.iter().map(|(name, _)| name.as_str()).collect();
        self.playback
            .starting_content(&loaded, &self.header.off.iter().map(|name| name.as_str().into()).collect::<Vec<_>>())
    }

    /// Brings the game's files up to date. Call it when the player takes the controls.
    pub fn hand_over(self, game: &Game) {
        self.playback.hand_over(game);
    }

    pub fn opening(&self) -> Opening {
        Opening { scene: self.header.scene.clone(), load: self.header.load.clone() }
    }

    /// Goes on from a game that was saved as this replay played, as if that were the game's latest tick.
    pub fn resume_from(&self, game: &Game, slot: &str, file: &[u8]) -> Result<()> {
        game.load_saved_game(slot, file)?;
        game.set_ticks_run(game.world().clock.ticks);
        Ok(())
    }

    /// Returns `options` with the recording's seed, saved values and saved games.
    pub fn options(&self, options: Options) -> Options {
        let mut saved = BTreeMap::<String, SavedValues>::new();
        for (pack, values) in self.seconds.iter().flat_map(|second| second.saved.clone()) {
            saved.entry(pack).or_default().extend(values);
        }
        let games = self.seconds.iter().flat_map(|second| &second.games);
        let slots: SlotFiles =
            games.map(|(slot, file)| (slot.clone(), STANDARD.decode(file).unwrap_or_default().into())).collect();
        let host = Host { storage: Rc::new(saved), slots: Rc::new(slots), ..options.host };
        Options { seed: self.header.seed, host, ..options }
    }

    /// Returns a warning for each thing that may make the replay play differently now.
    pub fn warnings(&self, content: &Content) -> Vec<Diagnostic> {
        let (then, now) = (&self.header.packs, packs_of(content));
        let only_in = |these: &[(String, String)], others: &[(String, String)]| {
            let packs =
                these.iter().filter(|pack| !others.contains(pack)).map(|(name, version)| format!("{name} {version}"));
            Some(packs.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
        };
        let release = &self.header.release;
        let warnings = [
            (release != RELEASE).then(|| format!("was recorded by Orrery {release}, and this is {RELEASE}")),
            only_in(then, &now).map(|packs| format!("was recorded with {packs}, which is not loaded")),
            only_in(&now, then).map(|packs| format!("was recorded without {packs}")),
            (!self.is_whole()).then(|| format!("was cut short, and plays up to tick {}", self.ticks())),
        ];
        warnings
            .into_iter()
            .flatten()
            .map(|text| Diagnostic::new(Severity::Warning, format!("the replay {text}")))
            .chain(self.notes.clone())
            .collect()
    }

    /// Does what was done to the game before its next tick, and returns the input for that tick.
    pub fn prepare_tick(&self, game: &Game) -> Input {
        let set_replaying =
            |is_on| game.timeline.iter().for_each(|timeline| timeline.borrow_mut().is_replaying = is_on);
        game.leave_the_past();
        set_replaying(true);
        self.playback.play(game).unwrap_or_else(|error| game.play.report.borrow_mut().script_error(error));
        set_replaying(false);
        self.input_at(game.ticks_run() + 1)
    }

    pub fn input_at(&self, tick: u64) -> Input {
        let past = &self.changes[..self.changes.partition_point(|change| change.tick <= tick)];
        past.last().map_or_else(Input::default, InputChange::input)
    }

    /// Compares the tick that has just run with the recording. The first difference in fields alone is told as a note.
    pub fn check(&mut self, game: &Game) -> Result<()> {
        let tick = game.ticks_run();
        let Some(second) = self.seconds.get(self.seconds.partition_point(|second| second.until < tick)) else {
            return Ok(());
        };
        let end = second.transforms.len() - DIGITS * (second.until - tick) as usize;
        if second.transforms[end - DIGITS..end] != digits(hash_of_transforms(&game.world())) {
            let help = format!("to see the moment before, run it with --replay and --until {}", tick - 1);
            return Err(
                Diagnostic::error(format!("the replay diverged at tick {tick}: the transforms differ")).help(help)
            );
        }
        if tick == second.until && !self.fields_have_differed && second.fields != game.hash() {
            self.fields_have_differed = true;
            let note =
                format!("at tick {tick} the behaviours' fields differ from the replay's, though the transforms agree");
            game.play.machine.host.console.log(&Diagnostic::new(Severity::Note, note));
        }
        Ok(())
    }
}
