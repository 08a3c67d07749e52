//! Script tests. Each starts in an empty game, as if its file had just been run.

mod coverage;
mod declaring;
mod driving;
mod pictures;
mod template;

use std::rc::Rc;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use mlua::Function;
use orrery_content::{Content, Diagnostic, Location, Result, Source};
use orrery_sim::{Input, Picture};

pub use self::coverage::Coverage;
pub use self::declaring::Choice;
pub(crate) use self::declaring::Hook;
use self::declaring::{Group, Test};
pub(crate) use self::pictures::Screenshot;
use self::template::Template;
use crate::replay::Replay;
use crate::vm::{Account, AccountKind, Failure, errors};
use crate::{Execution, Game, Options};

/// The chunk name of the runtime's own Lua for tests.
const TESTING_CHUNK: &str = "[orrery] testing";

pub(crate) fn is_test_file(path: &str) -> bool {
    crate::scripts::is_test_path(path) && (path.ends_with("_test.lua") || path.ends_with("_test.luau"))
}

/// Returns the picture, of a width and a height, and the draw calls that it took.
pub type Photographer = Box<dyn Fn(&Game, (u32, u32)) -> Result<(Picture, usize)>>;

/// What tests are run with.
pub struct Lab {
    pub options: Options,
    pub photographer: Photographer,
    /// Pictures and replays that differ are written anew, and do not fail.
    pub updates: bool,
    /// Of a test that sets none.
    pub time_limit: Duration,
}

/// A test file of the main pack.
pub struct TestFile<'a> {
    pub content: &'a Rc<Content>,
    pub lab: &'a Rc<Lab>,
    /// As `sol/tests/ship_test.lua`.
    pub label: &'a str,
}

impl TestFile<'_> {
    /// Sorted.
    pub fn labels_in(content: &Content) -> Vec<String> {
        let pack = content.main();
        pack.paths().filter(|path| is_test_file(path)).map(|path| format!("{}/{path}", pack.name)).collect()
    }

    /// The full names of its tests, in file order.
    pub fn tests(&self) -> Result<Vec<(String, Choice)>> {
        let (game, loaded) = self.open(None, None, Execution::Tentative)?;
        let (game, loaded) =
            if game.vm.needs_native_code() { self.open(None, None, Execution::Native)? } else { (game, loaded) };
        loaded.map(|()| game.bench.borrow().tests.iter().map(|test| (test.name.clone(), test.choice)).collect())
    }

    /// Runs the test at an index of the `total` [`TestFile::tests`], and returns what failed it.
    ///
    /// A test is started again, after a call of `restart`, if it turns out to need a replay's seed and saved values, or
    /// to be slow enough to need native code.
    pub fn run(&self, (index, total): (usize, usize), worker: &mut Worker, restart: impl Fn()) -> Vec<Diagnostic> {
        let (mut replay, mut execution) = (None, Execution::Tentative);
        let mut copied = self.copy_test(index, total, worker);
        loop {
            let attempt = copied.take().map(|(game, plan)| (game, Ok(plan))).map_or_else(
                || {
                    restart();
                    let (game, loaded) = self.open(Some((index, total)), replay.clone(), execution)?;
                    let plan = loaded.and_then(|()| game.plan_of(0));
                    Ok((game, plan))
                },
                Ok,
            );
            let (game, failures) = match attempt {
                Ok((game, Ok(plan))) => (game.clone(), game.run_test(&plan)),
                Ok((game, Err(error))) => (game, vec![error]),
                Err(error) => return vec![error],
            };
            let wanted_replay = game.bench.borrow_mut().wanted_replay.take();
            if wanted_replay.is_some() {
                replay = wanted_replay;
            } else if game.vm.needs_native_code() {
                execution = Execution::Native;
            } else {
                worker.coverage.gather(&game, self.content);
                return failures;
            }
        }
    }

    /// The test in the game that the worker keeps for this file, if the file allows that; see [`Template`].
    fn copy_test(&self, index: usize, total: usize, worker: &mut Worker) -> Option<(Rc<Game>, Plan)> {
        let is_current = |(label, content, template): &(String, Rc<Content>, Option<Template>)| {
            label == self.label
                && Rc::ptr_eq(content, self.content)
                && template.as_ref().is_none_or(Template::is_reusable)
        };
        if !worker.file.as_ref().is_some_and(is_current) {
            worker.file = None;
            let opened = (total > 1).then(|| self.open(None, None, Execution::Tentative).ok()).flatten();
            let whole = opened.filter(|(game, loaded)| loaded.is_ok() && game.bench.borrow().tests.len() == total);
            let template = whole.and_then(|(game, _)| Template::of(&game, self.content).ok()?);
            worker.file = Some((self.label.to_owned(), self.content.clone(), template));
        }
        let template = worker.file.as_ref()?.2.as_ref()?;
        Some((template.game.clone(), template.restore(template.game.plan_of(index).ok()?).ok()??))
    }

    /// A new game, and the outcome of running the file in it.
    fn open(
        &self,
        wanted: Option<(usize, usize)>,
        replay: Option<Replay>,
        execution: Execution,
    ) -> Result<(Rc<Game>, Result<()>)> {
        let options = Options { execution, ..self.lab.options.clone() };
        let options = replay.iter().fold(options, |options, replay| replay.options(options));
        let content =
            replay.as_ref().map_or_else(|| Ok(self.content.clone()), |replay| replay.content().map(Rc::new))?;
        let game = Game::empty(content, options, true)?;
        game.bench.replace(Bench { lab: Some(self.lab.clone()), wanted, replay, ..Bench::default() });
        let loaded = self.content.labelled(self.label).map_or(Ok(()), |source| game.load(&source?).map(drop));
        game.bench.borrow_mut().declared = true;
        let loaded = loaded.and_then(|()| game.check_expectations_ended());
        Ok((game, loaded))
    }
}

/// What one thread keeps from test to test.
#[derive(Default)]
pub struct Worker {
    pub coverage: Coverage,
    /// The label and the packs of the last test's file, and its template if it can have one.
    file: Option<(String, Rc<Content>, Option<Template>)>,
}

/// A test, with the hooks to run round it.
struct Plan {
    test: Test,
    before: Vec<Function>,
    after: Vec<Function>,
}

/// A test's limit is on processor time, so that a busy machine does not fail it.
struct TestClock {
    started: (Instant, ThreadTime),
    limit: Duration,
}

impl TestClock {
    fn limit_if_passed(&self) -> Option<Duration> {
        // The wall clock is far quicker to read, and is never behind.
        Some(self.limit).filter(|&limit| self.started.0.elapsed() > limit && self.started.1.elapsed() > limit)
    }
}

/// What a game under test has beside one in play.
#[derive(Default)]
pub(crate) struct Bench {
    /// For the ticks to come.
    pub input: Input,
    pub next_choice: Choice,
    /// Those started and not yet taken.
    pub sounds: Vec<orrery_content::Text>,
    lab: Option<Rc<Lab>>,
    /// The globals of each file under `tests/` that has been run.
    globals: Vec<mlua::Table>,
    /// Returns the file and the line of an `expect` that has had no matcher.
    take_unfinished: Option<Function>,
    /// The index of the one test to declare, and how many the file has.
    wanted: Option<(usize, usize)>,
    tests: Vec<Test>,
    /// By the number of the group that they are in, or 0.
    hooks: rustc_hash::FxHashMap<usize, Vec<(Hook, Function)>>,
    open_groups: Vec<Group>,
    groups: usize,
    /// The file has been run to its end.
    declared: bool,
    /// A tick or a scene change is under way.
    driving: bool,
    clock: Option<TestClock>,
    /// What the game was set up for, until it is played; and what it should have been set up for.
    replay: Option<Replay>,
    wanted_replay: Option<Replay>,
    /// The files that have been run, while lines are counted.
    chunks: Vec<(Rc<Source>, Function)>,
}

impl Bench {
    /// Forgets what a test has done, and keeps what its file has declared.
    fn clear(&mut self) {
        (self.input, self.sounds, self.clock, self.wanted_replay) = Default::default();
    }
}

impl Game {
    fn lab(&self) -> Result<Rc<Lab>> {
        self.bench.borrow().lab.clone().ok_or_else(|| Diagnostic::error("only a test can do that"))
    }

    /// `index` counts among the tests that were declared.
    fn plan_of(&self, index: usize) -> Result<Plan> {
        let bench = self.bench.borrow();
        let test = bench.tests.get(index).cloned();
        let test = test.ok_or_else(|| Diagnostic::error("the file declared other tests when it was run again"))?;
        let groups = || [&0].into_iter().chain(&test.groups).filter_map(|group| bench.hooks.get(group));
        let bodies = |hooks: &mut dyn Iterator<Item = &(Hook, Function)>, kind| {
            hooks.filter(|(hook, _)| *hook == kind).map(|(_, body)| body.clone()).collect()
        };
        let (before, after) =
            (bodies(&mut groups().flatten(), Hook::Before), bodies(&mut groups().rev().flatten(), Hook::After));
        Ok(Plan { test, before, after })
    }

    fn run_test(&self, Plan { test, before, after }: &Plan) -> Vec<Diagnostic> {
        let limit = test.seconds.map(Duration::from_secs_f64).or(self.lab().ok().map(|lab| lab.time_limit));
        self.bench.borrow_mut().clock =
            limit.map(|limit| TestClock { started: (Instant::now(), ThreadTime::now()), limit });
        let mut failures = Vec::new();
        failures.extend(before.iter().chain([&test.body]).find_map(|body| self.run_part(body).err()));
        failures.extend(after.iter().filter_map(|body| self.run_part(body).err()));
        let unfinished = self.check_expectations_ended().err();
        failures.extend(unfinished.filter(|_| failures.is_empty()));
        // Script errors come first: a failed expectation is often only their result.
        self.report_overruns();
        self.report_problems();
        let script_errors = self.report.borrow_mut().take_errors();
        script_errors.into_iter().chain(failures).map(|failure| failure.at(test.location.clone())).collect()
    }

    fn run_part(&self, body: &Function) -> Result<()> {
        let account = Account::new(self.pack_id(&self.content().main().name), AccountKind::Behaviour);
        match (self.vm.guarded(&account, || body.call(())), account.overrun()) {
            (_, Some(overrun)) => Err(errors::overran(&self.content(), &overrun, false)),
            (Err(Failure::Error(error)), _) => Err(self.vm.diagnose(&self.content(), &error)),
            (Err(Failure::Stopped), _) => Err(Diagnostic::error(errors::STOPPED)),
            (Ok(()), _) => Ok(()),
        }
    }

    /// An `expect` with no matcher checks nothing, and so fails.
    fn check_expectations_ended(&self) -> Result<()> {
        let Some(take) = self.bench.borrow().take_unfinished.clone() else { return Ok(()) };
        let (Some(file), line) = take.call::<(Option<String>, Option<u32>)>(()).map_err(errors::internal)? else {
            return Ok(());
        };
        let place = self.content().labelled(&file).and_then(Result::ok).map(|source| Location::new(&source, line));
        let error = Diagnostic::error("`expect` has no matcher, and so checks nothing").at(place);
        Err(error.help("end it with a call such as .toBe(true), or write assert(...)"))
    }
}
