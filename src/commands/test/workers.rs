//! Running tests on several threads, each with its own copy of the packs.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

use orrery_api::Options;
use orrery_api::host::{Console, Host};
use orrery_api::testing::{Coverage, TestFile, TestMode, TestSetup, TestWorker};
use orrery_content::{Content, Diagnostic};

use super::TestArgs;
use crate::commands::threads::Jobs;
use crate::desktop::screenshots::screenshot_taker;

/// The most output that is kept of one test. What it writes after that is dropped.
const MAX_OUTPUT_BYTES: usize = 1 << 20;

pub struct TestJob {
    /// The index of the test's pack among those that were named.
    pub pack: usize,
    pub file: String,
    /// The test's index among the `total` tests of its file.
    pub index: usize,
    pub total: usize,
    pub name: String,
    pub mode: TestMode,
}

impl TestJob {
    pub fn full_name(&self) -> String {
        format!("{}: {}", self.file, self.name)
    }
}

pub enum OutputLine {
    Printed(Vec<u8>),
    Logged(String),
}

#[derive(Default)]
pub struct TestOutcome {
    /// Each failure's message, with its whole report.
    pub failures: Vec<(String, String)>,
    pub output: Vec<OutputLine>,
    pub time: Duration,
}

#[derive(Default)]
struct CapturedOutput {
    lines: RefCell<Vec<OutputLine>>,
    bytes: Cell<usize>,
}

impl CapturedOutput {
    fn add(&self, bytes: usize, line: impl FnOnce() -> OutputLine) {
        let before = self.bytes.replace(self.bytes.get() + bytes + 1);
        if self.bytes.get() <= MAX_OUTPUT_BYTES {
            self.lines.borrow_mut().push(line());
        } else if before <= MAX_OUTPUT_BYTES {
            self.lines
                .borrow_mut()
                .push(OutputLine::Logged("note: the test's output past 1 MiB is not shown".to_owned()));
        }
    }

    fn take(&self) -> Vec<OutputLine> {
        self.bytes.set(0);
        self.lines.take()
    }
}

impl Console for CapturedOutput {
    fn print(&self, line: &[u8]) {
        self.add(line.len(), || OutputLine::Printed(line.to_vec()));
    }

    fn log(&self, diagnostic: &Diagnostic) {
        self.add(diagnostic.message.len(), || OutputLine::Logged(diagnostic.to_string()));
    }
}

/// What one thread runs tests with.
#[derive(Clone)]
pub struct TestRunner {
    pub packs: Vec<Rc<Content>>,
    pub setup: Rc<TestSetup>,
    capture: Rc<CapturedOutput>,
}

impl TestRunner {
    pub fn new(args: &TestArgs, packs: Vec<Rc<Content>>) -> Self {
        let capture = Rc::new(CapturedOutput::default());
        let options = Options {
            seed: args.seed,
            counts_lines: args.coverage.is_some(),
            ..Options::new(Host { console: capture.clone(), ..Host::native() })
        };
        let setup =
            TestSetup { options, take_screenshot: screenshot_taker(), updates: args.update, time_limit: args.timeout };
        Self { packs, setup: Rc::new(setup), capture }
    }

    pub fn run(&self, job: &TestJob, worker: &mut TestWorker) -> TestOutcome {
        if !job.mode.runs() {
            return TestOutcome::default();
        }
        let (started, restart) = (Instant::now(), || drop(self.capture.take()));
        restart();
        let file = TestFile { content: &self.packs[job.pack], setup: &self.setup, label: &job.file };
        let failures = file.run((job.index, job.total), worker, restart);
        let failures = failures.into_iter().map(|failure| (failure.message.clone(), failure.to_string())).collect();
        TestOutcome { failures, output: self.capture.take(), time: started.elapsed() }
    }
}

/// Runs the jobs on several threads. `report` gets the outcomes in the order of `jobs`, each as soon as this thread is
/// between tests.
pub fn run<'a>(
    args: &TestArgs,
    runner: &TestRunner,
    jobs: &'a [TestJob],
    mut report: impl FnMut(&'a TestJob, TestOutcome),
) -> Coverage {
    let own = (runner.clone(), TestWorker::default());
    let open = || Some((TestRunner::new(args, args.open().ok()?), TestWorker::default()));
    let coverages = Jobs { count: jobs.len(), threads: args.jobs }.run(
        (own, open),
        |(runner, worker), index| runner.run(&jobs[index], worker),
        |index, outcome| report(&jobs[index], outcome),
        |(_, worker)| worker.coverage,
    );
    let mut whole = Coverage::default();
    coverages.into_iter().for_each(|coverage| whole.add(coverage));
    whole
}
