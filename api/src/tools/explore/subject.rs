//! The game that is being explored: playing it, going back in it, and seeing its faults.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use mlua::Function;
use orrery_content::{Content, Diagnostic, Result, Source};
use orrery_sim::physics::Filter;
use orrery_sim::{Input, MAX_MAGNITUDE, TICKS_PER_SECOND};

use crate::game::timeline::Moment;
use crate::game::{Game, Opening, Options};
use crate::host::Host;
use crate::machine::settings;
use crate::scripts::hooks::{Hooks, is_test_path};
use crate::tools::error_collector::ErrorCollector;
use crate::tools::testing::Coverage;
use crate::vm::Execution;

/// A player is lost after falling for so many seconds, each of so many metres or more, with nothing beneath them.
const FALL_SECONDS: u32 = 10;
const FALL_METRES: f32 = 5.0;
const FALL: &str = "the player has fallen out of the world";

/// Input that is held for a while.
#[derive(Clone, PartialEq)]
pub(super) struct Step {
    pub ticks: u64,
    pub input: Input,
}

impl Step {
    /// Returns the input of each tick. Text is typed only in the first.
    pub fn inputs(&self) -> impl Iterator<Item = Input> {
        (0..self.ticks).map(|tick| {
            if tick == 0 { self.input.clone() } else { Input { text: String::new(), ..self.input.clone() } }
        })
    }
}

pub(super) fn length_of(steps: &[Step]) -> u64 {
    steps.iter().map(|step| step.ticks).sum()
}

/// See [`super::Sighting`].
pub(super) struct Fault {
    pub name: String,
    pub report: String,
    /// Whether the game cannot play on as it should. It can if only an asset is missing or broken.
    pub spoils_play: bool,
}

fn fault_of(error: &Diagnostic, spoils_play: bool) -> Fault {
    let unnumbered = || error.message.replace(|letter: char| letter.is_ascii_digit(), "");
    let name = error.location.as_ref().map_or_else(unnumbered, ToString::to_string);
    Fault { name, report: error.to_string(), spoils_play }
}

/// Returns the options of a game that prints nothing, and keeps nothing.
pub(super) fn options(host: &Host) -> Options {
    Options { execution: Execution::Native, ..Options::new(host.isolated()) }
}

#[derive(Default)]
struct CompiledFiles(RefCell<Vec<(Rc<Source>, Function)>>);

impl Hooks for CompiledFiles {
    fn on_compiled(&self, source: &Rc<Source>, function: &Function) {
        self.0.borrow_mut().push((source.clone(), function.clone()));
    }
}

/// Where the player was a second ago, and for how many seconds they have been falling.
#[derive(Clone, Copy, Default)]
struct Fall {
    from: Vec3,
    seconds: u32,
}

/// A moment that can be gone back to.
pub(super) struct Checkpoint {
    moment: Moment,
    fall: Fall,
}

impl Checkpoint {
    pub fn bytes(&self) -> usize {
        self.moment.bytes()
    }
}

pub(super) struct Subject {
    pub game: Game,
    pub seed: u64,
    errors: Rc<ErrorCollector>,
    files: Rc<CompiledFiles>,
    fall: Fall,
}

impl Subject {
    pub fn start(content: &Content, host: &Host, seed: u64, counts_lines: bool) -> Result<Self> {
        let (mut options, files) = (Options { seed, counts_lines, ..options(host) }, Rc::new(CompiledFiles::default()));
        let errors = ErrorCollector::install(&mut options);
        let game = Game::empty(&content.with_own_problems(), options)?;
        game.play.scripts.set_hooks(files.clone());
        game.open(&Opening::default())?;
        Ok(Self { game, seed, errors, files, fall: Fall::default() })
    }

    pub fn checkpoint(&self) -> Result<Checkpoint> {
        Ok(Checkpoint { moment: self.game.moment()?, fall: self.fall })
    }

    pub fn go_back_to(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        self.fall = checkpoint.fall;
        self.game.go_back_to(&checkpoint.moment)
    }

    /// Says whether the game has asked for something that would end this run of it.
    pub fn is_over(&self) -> bool {
        self.game.wants_to_quit() || self.game.launched().is_some() || self.game.wants_reopening()
    }

    /// Returns the errors since the last call.
    pub fn take_faults(&self) -> Vec<Fault> {
        self.game.play.report_asset_errors();
        let (errors, report) = (self.errors.take(&self.game), self.game.play.report.borrow());
        errors.iter().map(|error| fault_of(error, !report.is_of_an_asset(error))).collect()
    }

    /// Runs a tick, and returns the faults that it showed.
    pub fn tick(&mut self, input: Input) -> Vec<Fault> {
        self.game.tick(input);
        let mut faults = self.take_faults();
        if self.game.ticks_run().is_multiple_of(TICKS_PER_SECOND.into()) && self.has_fallen_out() {
            let error =
                Diagnostic::error(FALL).help("catch them with a collider, or put them back when they are too low");
            faults.push(fault_of(&Diagnostic { tick: Some(self.game.ticks_run()), ..error }, true));
        }
        faults
    }

    /// Returns where the first object with the tag `player` is, or else the camera.
    pub fn player_place(&self) -> Option<Vec3> {
        let world = &mut *self.game.play.state.world.borrow_mut();
        let object = world.objects.tagged("player").next().or(world.active_camera())?;
        Some(world.objects.global(object).translation)
    }

    /// Returns the names of the player's settings that are not as they start.
    pub fn changed_settings(&self) -> impl Iterator<Item = &'static str> {
        settings::names().filter(|name| self.game.play.machine.settings().is_changed(name))
    }

    /// Says whether the player is falling with nothing beneath, though not yet for long enough to count.
    pub fn is_falling(&self) -> bool {
        (1..FALL_SECONDS).contains(&self.fall.seconds) && !self.game.world().clock.paused
    }

    /// It is asked once a second, and says yes once in each fall.
    fn has_fallen_out(&mut self) -> bool {
        let world = &mut *self.game.play.state.world.borrow_mut();
        if world.clock.paused {
            return false;
        }
        let Some(player) = world.objects.tagged("player").next() else {
            self.fall = Fall::default();
            return false;
        };
        let place = world.objects.global(player).translation;
        let down = world.physics.gravity_at(&mut world.objects, place).normalize_or_zero();
        let filter = Filter { ignore: [player].into_iter().collect(), ..Filter::default() };
        let is_falling = (place - self.fall.from).dot(down) >= FALL_METRES
            && world.physics.raycast(&mut world.objects, place, down, MAX_MAGNITUDE, &filter).is_none();
        self.fall = Fall { from: place, seconds: if is_falling { self.fall.seconds + 1 } else { 0 } };
        self.fall.seconds == FALL_SECONDS
    }

    /// Returns how many lines have ever run. Going back does not lower it.
    pub fn lines_reached(&self) -> usize {
        let mut count = 0;
        for (_, function) in &*self.files.0.borrow() {
            function.coverage(|part| count += part.hits.iter().filter(|&&hits| hits > 0).count());
        }
        count
    }

    pub fn coverage(&self) -> Coverage {
        let (content, mut coverage) = (self.game.content(), Coverage::default());
        for pack in content.packs() {
            let sources = pack.paths().filter(|path| !is_test_path(path)).filter_map(|path| pack.source(path)?.ok());
            // Compiling a file lists its lines, though it has never run.
            sources
                .filter(|source| source.is_script())
                .for_each(|source| drop(self.game.play.scripts.function_of(&source)));
        }
        self.files.0.borrow().iter().for_each(|(source, function)| coverage.count(source, function));
        coverage
    }
}
