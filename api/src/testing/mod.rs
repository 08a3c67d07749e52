//! Script tests. A file is run anew, in a game of its own, to list its tests and for each of them.

mod coverage;
mod declaring;
mod driving;
mod pictures;

use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::Function;
use orrery_content::{Content, Diagnostic, Result, Source};
use orrery_sim::{Input, Picture};

pub use self::coverage::Coverage;
pub use self::declaring::Choice;
pub(crate) use self::declaring::Hook;
use self::declaring::{Group, Test};
pub(crate) use self::pictures::Screenshot;
use crate::replay::Replay;
use crate::vm::{Verdict, errors};
use crate::{Game, Options};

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
        let game = self.open(None, None)?;
        Ok(game.bench.borrow().tests.iter().map(|test| (test.name.clone(), test.choice)).collect())
    }

    /// Runs the test at an index of the `total` [`TestFile::tests`], and returns what failed it. One that plays a
    /// replay is started again with the replay's seed and saved values, after a call of `restart`.
    pub fn run(&self, index: usize, total: usize, coverage: &mut Coverage, restart: impl Fn()) -> Vec<Diagnostic> {
        let mut replay = None;
        loop {
            let game = match self.open(Some((index, total)), replay) {
                Ok(game) => game,
                Err(error) => return vec![error],
            };
            let failures = game.run_test();
            replay = game.bench.borrow_mut().wanted_replay.take();
            if replay.is_none() {
                coverage.gather(&game, self.content);
                return failures;
            }
            restart();
        }
    }

    fn open(&self, wanted: Option<(usize, usize)>, replay: Option<Replay>) -> Result<Rc<Game>> {
        let options = self.lab.options.clone();
        let options = replay.iter().fold(options, |options, replay| replay.options(options));
        let game = Game::empty(self.content.clone(), options, true)?;
        game.bench.replace(Bench { lab: Some(self.lab.clone()), wanted, replay, ..Bench::default() });
        if let Some(source) = self.content.labelled(self.label) {
            game.load(&source?)?;
        }
        game.bench.borrow_mut().declared = true;
        Ok(game)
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
    globals: Option<mlua::Table>,
    /// The index of the one test to declare, and how many the file has.
    wanted: Option<(usize, usize)>,
    tests: Vec<Test>,
    hooks: Vec<(Hook, Vec<usize>, Function)>,
    open_groups: Vec<Group>,
    groups: usize,
    /// The file has been run to its end.
    declared: bool,
    /// A tick or a scene change is under way.
    driving: bool,
    /// When the test began, and how long it may take.
    clock: Option<(Instant, Duration)>,
    /// What the game was set up for, until it is played; and what it should have been set up for.
    replay: Option<Replay>,
    wanted_replay: Option<Replay>,
    /// The files that have been run, while lines are counted.
    chunks: Vec<(Rc<Source>, Function)>,
}

impl Game {
    fn lab(&self) -> Result<Rc<Lab>> {
        self.bench.borrow().lab.clone().ok_or_else(|| Diagnostic::error("only a test can do that"))
    }

    fn run_test(&self) -> Vec<Diagnostic> {
        let (Some(test), Ok(lab)) = (self.bench.borrow().tests.first().cloned(), self.lab()) else {
            return vec![Diagnostic::error("the file declared other tests when it was run again")];
        };
        let hooks = |kind| {
            let bench = self.bench.borrow();
            let mut hooks: Vec<_> =
                bench.hooks.iter().filter(|hook| hook.0 == kind && test.groups.starts_with(&hook.1)).cloned().collect();
            hooks.sort_by_key(
                |(_, groups, _)| if kind == Hook::Before { groups.len() } else { usize::MAX - groups.len() },
            );
            hooks.into_iter().map(|(.., body)| body)
        };
        self.bench.borrow_mut().clock =
            Some((Instant::now(), test.seconds.map_or(lab.time_limit, Duration::from_secs_f64)));
        let mut failures = Vec::new();
        failures.extend(hooks(Hook::Before).chain([test.body.clone()]).find_map(|body| self.run_part(&body).err()));
        failures.extend(hooks(Hook::After).filter_map(|body| self.run_part(&body).err()));
        // Script errors come first: a failed expectation is often only their result.
        self.report_problems();
        let script_errors = self.report.borrow_mut().take_errors();
        script_errors.into_iter().chain(failures).map(|failure| failure.at(test.location.clone())).collect()
    }

    fn run_part(&self, body: &Function) -> Result<()> {
        let (result, verdict) = self.vm.guarded(self.pack_id(&self.content().main().name), || body.call(()));
        let result = result.map_err(|error| self.vm.diagnose(&self.content(), &error));
        if let Some(Verdict::Culprit(overrun)) = verdict { Err(errors::overran(overrun, result.err())) } else { result }
    }
}
