//! A game under test, and running one test in it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use mlua::{Buffer, Function, Table};
use orrery_content::{Content, Diagnostic, Location, Result, Source, Text};
use orrery_sim::{Input, Mesh, World};

use super::declaring::{DeclaredTest, Hook, TestGroup, TestMode};
use super::{TestSetup, is_test_file};
use crate::game::replay::Replay;
use crate::game::{Game, Options};
use crate::glue::Context;
use crate::host::Clock;
use crate::play::Gameplay;
use crate::scripts::PackApi;
use crate::scripts::hooks::{Hooks, is_test_path};
use crate::tools::error_collector::ErrorCollector;
use crate::vm::{Account, AccountKind, CallFailure, Vm, errors};

/// A test, with the hooks to run round it.
pub(super) struct TestPlan {
    pub test: DeclaredTest,
    pub before: Vec<Function>,
    pub after: Vec<Function>,
}

/// A test's limit is on processor time, so that a busy machine does not fail it.
pub(super) struct TestClock {
    /// The wall time and the processor time at which the test began.
    started: (Duration, Duration),
    limit: Duration,
}

impl TestClock {
    pub fn limit_if_passed(&self, clock: &dyn Clock) -> Option<Duration> {
        // The wall clock is far quicker to read, and is never behind.
        Some(self.limit).filter(|&limit| {
            clock.wall_time() - self.started.0 > limit && clock.processor_time() - self.started.1 > limit
        })
    }
}

/// What a game under test has beside one in play.
#[derive(Default)]
pub(super) struct TestState {
    /// The input for the ticks to come.
    pub input: Input,
    /// The marks of the next group or test.
    pub next_mode: TestMode,
    pub is_next_failing: bool,
    /// Whether a spy has taken the place of a function, which may be one of the API's.
    pub has_spies: bool,
    /// The names of the sounds that have been started, and that the test has yet to take.
    pub sounds: Vec<orrery_content::Text>,
    pub setup: Option<Rc<TestSetup>>,
    /// The globals of each file under `tests/` that has been run.
    pub globals: Vec<mlua::Table>,
    /// Returns the file and the line of an `expect` that has had no matcher.
    pub take_unfinished: Option<Function>,
    /// The index of the one test to declare, and how many the file has.
    pub wanted: Option<(usize, usize)>,
    pub tests: Vec<DeclaredTest>,
    /// The bodies of `beforeEach` and `afterEach`, by the number of their group, or 0 outside any.
    pub hooks: rustc_hash::FxHashMap<usize, Vec<(Hook, Function)>>,
    pub open_groups: Vec<TestGroup>,
    pub groups: usize,
    /// The file has been run to its end.
    pub declared: bool,
    /// A tick or a scene change is under way.
    pub driving: bool,
    pub clock: Option<TestClock>,
    /// The bytes of the snapshots that have yet to be collected.
    pub snapshot_bytes: Rc<std::cell::Cell<usize>>,
    /// What the game was set up for, until it is played; and what it should have been set up for.
    pub replay: Option<Replay>,
    pub wanted_replay: Option<Replay>,
    /// The files that have been run, while lines are counted.
    pub chunks: Vec<(Rc<Source>, Function)>,
}

impl TestState {
    /// Forgets what a test has done, and keeps what its file has declared.
    pub fn clear(&mut self) {
        (self.input, self.sounds, self.clock, self.wanted_replay) = Default::default();
    }
}

/// A game, with the test API attached to it. It is the context of the bindings that only tests have.
pub(crate) struct TestGame {
    pub game: Rc<Game>,
    pub play: Rc<Gameplay>,
    pub(super) state: RefCell<TestState>,
    pub(super) this: Weak<Self>,
    errors: Rc<ErrorCollector>,
}

/// Takes part in the game on a test's behalf. The game holds it, so it must not keep the game alive.
struct TestHooks {
    test: Weak<TestGame>,
    counts_lines: bool,
}

impl Hooks for TestHooks {
    fn globals_for(&self, source: &Source, api: &PackApi) -> mlua::Result<Table> {
        match self.test.upgrade().filter(|_| is_test_path(source.path())) {
            Some(test) => test.test_globals(&api.globals, &api.caller),
            None => Ok(api.globals.clone()),
        }
    }

    fn takes_save(&self, _: &str) -> bool {
        true
    }

    /// A test that is running is not run again.
    fn may_rerun(&self, path: &str) -> bool {
        !is_test_file(path)
    }

    fn on_compiled(&self, source: &Rc<Source>, function: &Function) {
        if let Some(test) = self.test.upgrade().filter(|_| self.counts_lines && !is_test_path(source.path()))
            && source.pack == test.game.content().main().name
        {
            test.state.borrow_mut().chunks.push((source.clone(), function.clone()));
        }
    }

    fn on_sound_started(&self, name: &Text) {
        if let Some(test) = self.test.upgrade() {
            test.state.borrow_mut().sounds.push(name.clone());
        }
    }
}

impl Context for TestGame {
    fn vm(&self) -> &Vm {
        self.play.vm()
    }

    fn world(&self) -> &RefCell<World> {
        self.play.world()
    }

    fn mesh_of(&self, buffer: &Buffer) -> Result<Arc<Mesh>> {
        self.play.mesh_of(buffer)
    }
}

impl TestGame {
    /// Makes an empty game that keeps its errors for [`TestGame::take_errors`].
    pub fn new(content: &Content, mut options: Options) -> Result<Rc<Self>> {
        let (errors, counts_lines) = (ErrorCollector::install(&mut options), options.counts_lines);
        let (keeps_history, mut game) = (options.keeps_history, Game::empty(content, options)?);
        if keeps_history {
            game.keep_history_of_test();
        }
        // A test may call the game's code for as long as loading may take, but a loop of its own is stopped sooner.
        game.play.vm.hold_to_tick_limit(is_test_path);
        Ok(Rc::new_cyclic(|this| {
            game.play.scripts.set_hooks(Rc::new(TestHooks { test: this.clone(), counts_lines }));
            Self { play: game.play.clone(), game: Rc::new(game), state: RefCell::default(), this: this.clone(), errors }
        }))
    }

    /// Returns the errors of scripts, saves and assets since the last call.
    pub fn take_errors(&self) -> Vec<Diagnostic> {
        self.play.report_asset_errors();
        self.errors.take(&self.game)
    }

    pub(super) fn setup(&self) -> Result<Rc<TestSetup>> {
        self.state.borrow().setup.clone().ok_or_else(|| Diagnostic::error("only a test can do that"))
    }

    /// Returns a test with its hooks. `index` counts among the tests that were declared.
    pub(super) fn plan_of(&self, index: usize) -> Result<TestPlan> {
        let state = self.state.borrow();
        let test = state.tests.get(index).cloned();
        let test = test.ok_or_else(|| Diagnostic::error("the file declared other tests when it was run again"))?;
        let groups = || [&0].into_iter().chain(&test.groups).filter_map(|group| state.hooks.get(group));
        let bodies = |hooks: &mut dyn Iterator<Item = &(Hook, Function)>, kind| {
            hooks.filter(|(hook, _)| *hook == kind).map(|(_, body)| body.clone()).collect()
        };
        let (before, after) =
            (bodies(&mut groups().flatten(), Hook::Before), bodies(&mut groups().rev().flatten(), Hook::After));
        Ok(TestPlan { test, before, after })
    }

    pub(super) fn run_test(&self, TestPlan { test, before, after }: &TestPlan) -> Vec<Diagnostic> {
        let clock = &self.play.machine.host.clock;
        let limit = test.seconds.map(Duration::from_secs_f64).or(self.setup().ok().map(|setup| setup.time_limit));
        self.state.borrow_mut().clock =
            limit.map(|limit| TestClock { started: (clock.wall_time(), clock.processor_time()), limit });
        let mut failures = Vec::new();
        failures.extend(before.iter().chain([&test.body]).find_map(|body| self.run_part(body).err()));
        failures.extend(after.iter().filter_map(|body| self.run_part(body).err()));
        let unfinished = self.check_expectations_ended().err();
        failures.extend(unfinished.filter(|_| failures.is_empty()));
        // Script errors come first: a failed expectation is often only their result.
        self.play.blame.report_overruns();
        let script_errors = self.take_errors();
        let mut failures: Vec<_> = script_errors.into_iter().chain(failures).collect();
        if test.is_failing {
            let passed =
                Diagnostic::error("the test is marked `failing`, but it passed").help("change `it.failing` to `it`");
            failures = failures.is_empty().then_some(passed).into_iter().collect();
        }
        let tick = Some(self.game.ticks_run());
        failures.into_iter().map(|it| Diagnostic { tick: it.tick.or(tick), ..it.at(test.location.clone()) }).collect()
    }

    fn run_part(&self, body: &Function) -> Result<()> {
        let account =
            Account::new(self.play.packs.id_of(&self.play.packs.content().main().name), AccountKind::Behaviour);
        match (self.play.vm.guarded(&account, || body.call(())), account.overrun()) {
            (_, Some(overrun)) => Err(errors::overran(&self.play.packs.content(), &overrun, false)),
            (Err(CallFailure::Error(error)), _) => Err(self.play.vm.diagnose(&error)),
            (Err(CallFailure::Stopped), _) => Err(Diagnostic::error(errors::STOPPED)),
            (Ok(()), _) => Ok(()),
        }
    }

    /// Fails if an `expect` has had no matcher, since that checks nothing.
    pub fn check_expectations_ended(&self) -> Result<()> {
        let Some(take) = self.state.borrow().take_unfinished.clone() else { return Ok(()) };
        let (Some(file), line) = take.call::<(Option<String>, Option<u32>)>(()).map_err(errors::internal)? else {
            return Ok(());
        };
        let place = self
            .play
            .packs
            .content()
            .source_by_label(&file)
            .and_then(Result::ok)
            .map(|source| Location::new(&source, line));
        let error = Diagnostic::error("`expect` has no matcher, and so checks nothing").at(place);
        Err(error.help("end it with a call such as .toBe(true), or write assert(...)"))
    }
}
