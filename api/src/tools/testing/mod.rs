//! Script tests. Each starts in an empty game, as if its file had just been run.

mod coverage;
mod declaring;
mod driving;
mod pictures;
mod sim;
mod snapshot;
mod spies;
mod stored_values;
mod suite;
pub(super) mod test_game;

use std::rc::Rc;
use std::time::Duration;

use orrery_content::{Content, Diagnostic, Result};
use orrery_sim::Picture;

pub use self::coverage::Coverage;
pub use self::declaring::TestMode;
use self::snapshot::FileSnapshot;
use self::test_game::{TestGame, TestPlan, TestState};
use crate::game::replay::Replay;
use crate::game::{Game, Options};
use crate::glue::ApiTable;
use crate::scripts::hooks::is_test_path;
use crate::vm::Execution;

/// The chunk name of the runtime's own Lua for tests.
const TESTING_CHUNK: &str = "[orrery] testing";

/// The tables that the files under `tests/` have beside the ordinary API.
pub(super) const TEST_TABLES: &[&ApiTable<TestGame>] = &[&suite::TABLE, &sim::TABLE];

fn is_test_file(path: &str) -> bool {
    is_test_path(path) && (path.ends_with("_test.lua") || path.ends_with("_test.luau"))
}

/// Returns the picture, of a width and a height, and the draw calls that it took.
pub type ScreenshotTaker = Box<dyn Fn(&Game, (u32, u32)) -> Result<(Picture, usize)>>;

/// What tests are run with.
pub struct TestSetup {
    pub options: Options,
    pub take_screenshot: ScreenshotTaker,
    /// Pictures and replays that differ are written anew, and do not fail.
    pub updates: bool,
    /// The time limit of a test that sets none.
    pub time_limit: Duration,
}

/// A test file of the main pack.
pub struct TestFile<'a> {
    pub content: &'a Rc<Content>,
    pub setup: &'a Rc<TestSetup>,
    /// The file's label, such as `sol/tests/ship_test.lua`.
    pub label: &'a str,
}

impl TestFile<'_> {
    /// Returns the labels of the main pack's test files, sorted.
    pub fn labels_in(content: &Content) -> Vec<String> {
        let pack = content.main();
        pack.paths().filter(|path| is_test_file(path)).map(|path| format!("{}/{path}", pack.name)).collect()
    }

    /// Returns the full names of its tests, in file order.
    pub fn tests(&self) -> Result<Vec<(String, TestMode)>> {
        let (game, loaded) = self.open(None, None, (Execution::Tentative, false))?;
        let (game, loaded) = if game.play.vm.needs_native_code() {
            self.open(None, None, (Execution::Native, false))?
        } else {
            (game, loaded)
        };
        loaded.map(|()| game.state.borrow().tests.iter().map(|test| (test.name.clone(), test.mode)).collect())
    }

    /// Runs the test at an index of the `total` [`TestFile::tests`], and returns what failed it.
    ///
    /// A test is started again, after a call of `restart`, if it turns out to need a replay's seed and saved values, or
    /// to be slow enough to need native code.
    pub fn run(&self, (index, total): (usize, usize), worker: &mut TestWorker, restart: impl Fn()) -> Vec<Diagnostic> {
        let keeps_history = worker.keeps_history;
        let (mut replay, mut execution) = (None, if keeps_history { Execution::Native } else { Execution::Tentative });
        let mut copied = self.copy_test(index, total, worker);
        loop {
            let attempt = copied.take().map(|(game, plan)| (game, Ok(plan))).map_or_else(
                || {
                    restart();
                    let (game, loaded) = self.open(Some((index, total)), replay.clone(), (execution, keeps_history))?;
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
            let wanted_replay = game.state.borrow_mut().wanted_replay.take();
            if wanted_replay.is_some() {
                replay = wanted_replay;
            } else if game.play.vm.needs_native_code() {
                execution = Execution::Native;
            } else {
                worker.coverage.gather(&game, self.content);
                if keeps_history {
                    failures.iter().for_each(|failure| game.play.report.borrow_mut().notice(failure.clone()));
                    game.game.keep_moment();
                    worker.game = Some(game.game.clone());
                }
                return failures;
            }
        }
    }

    /// Copies a test from the snapshot that the worker keeps of this file, if the file allows one; see
    /// [`FileSnapshot`].
    fn copy_test(&self, index: usize, total: usize, worker: &mut TestWorker) -> Option<(Rc<TestGame>, TestPlan)> {
        let is_current = |(label, content, snapshot): &(String, Rc<Content>, Option<FileSnapshot>)| {
            label == self.label
                && Rc::ptr_eq(content, self.content)
                && snapshot.as_ref().is_none_or(FileSnapshot::is_reusable)
        };
        // A debugger must see the test's file run.
        (self.setup.options.observer.is_none() && !worker.keeps_history).then_some(())?;
        if !worker.file.as_ref().is_some_and(is_current) {
            worker.file = None;
            let opened = (total > 1).then(|| self.open(None, None, (Execution::Tentative, false)).ok()).flatten();
            let whole = opened.filter(|(game, loaded)| loaded.is_ok() && game.state.borrow().tests.len() == total);
            let snapshot = whole
                .filter(|_| !self.setup.options.counts_lines)
                .and_then(|(game, _)| FileSnapshot::of(&game, self.content).ok()?);
            worker.file = Some((self.label.to_owned(), self.content.clone(), snapshot));
        }
        let snapshot = worker.file.as_ref()?.2.as_ref()?;
        Some((snapshot.game.clone(), snapshot.restore(snapshot.game.plan_of(index).ok()?).ok()??))
    }

    /// Returns a new game, and the outcome of running the file in it.
    fn open(
        &self,
        wanted: Option<(usize, usize)>,
        replay: Option<Replay>,
        (execution, keeps_history): (Execution, bool),
    ) -> Result<(Rc<TestGame>, Result<()>)> {
        let options = Options { execution, keeps_history, ..self.setup.options.clone() };
        let (options, content) = match &replay {
            Some(replay) => (replay.options(options), Rc::new(replay.content()?)),
            None => (options, self.content.clone()),
        };
        let game = TestGame::new(&content, options)?;
        if spies::are_mentioned(self.content, self.label) {
            game.play.vm.allow_api_changes();
        }
        game.state.replace(TestState { setup: Some(self.setup.clone()), wanted, replay, ..TestState::default() });
        let loaded = self
            .content
            .source_by_label(self.label)
            .map_or(Ok(()), |source| game.play.scripts.load(&source?).map(drop));
        game.state.borrow_mut().declared = true;
        let loaded = loaded.and_then(|()| game.check_expectations_ended());
        Ok((game, loaded))
    }
}

/// What one thread keeps from test to test.
#[derive(Default)]
pub struct TestWorker {
    pub coverage: Coverage,
    keeps_history: bool,
    /// The game of the last test, with its failures showing, if a history is kept.
    pub game: Option<Rc<Game>>,
    /// The label and the packs of the last test's file, and its snapshot if it can have one.
    file: Option<(String, Rc<Content>, Option<FileSnapshot>)>,
}

impl TestWorker {
    /// Returns a worker whose tests can be played back.
    pub fn keeping_history() -> Self {
        Self { keeps_history: true, ..Self::default() }
    }
}
