//! Running tests on several threads, each with its own copy of the packs.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};

use orrery_api::testing::{Choice, Coverage, Lab, Photographer, TestFile, Worker};
use orrery_api::{Console, Options};
use orrery_content::{Content, Diagnostic};
use orrery_render::{Frame, Headless};

use super::Args;

/// Of one test. What it writes after that is dropped.
const MAX_OUTPUT_BYTES: usize = 1 << 20;
/// No less than a main thread has, for Lua and Rust calling each other.
const STACK_BYTES: usize = 16 << 20;

pub struct Job {
    /// Its index among those that were named.
    pub pack: usize,
    pub file: String,
    /// Among the `total` tests of its file.
    pub index: usize,
    pub total: usize,
    pub name: String,
    pub choice: Choice,
}

impl Job {
    pub fn full_name(&self) -> String {
        format!("{}: {}", self.file, self.name)
    }
}

pub enum Line {
    Printed(Vec<u8>),
    Told(String),
}

#[derive(Default)]
pub struct Outcome {
    /// Each is a message, and the whole report.
    pub failures: Vec<(String, String)>,
    pub output: Vec<Line>,
    pub time: Duration,
}

#[derive(Default)]
struct Capture {
    lines: RefCell<Vec<Line>>,
    bytes: Cell<usize>,
}

impl Capture {
    fn add(&self, bytes: usize, line: impl FnOnce() -> Line) {
        let before = self.bytes.replace(self.bytes.get() + bytes + 1);
        if self.bytes.get() <= MAX_OUTPUT_BYTES {
            self.lines.borrow_mut().push(line());
        } else if before <= MAX_OUTPUT_BYTES {
            self.lines.borrow_mut().push(Line::Told("note: the test's output past 1 MiB is not shown".to_owned()));
        }
    }

    fn take(&self) -> Vec<Line> {
        self.bytes.set(0);
        self.lines.take()
    }
}

impl Console for Capture {
    fn print(&self, line: &[u8]) {
        self.add(line.len(), || Line::Printed(line.to_vec()));
    }

    fn tell(&self, diagnostic: &Diagnostic) {
        self.add(diagnostic.message.len(), || Line::Told(diagnostic.to_string()));
    }
}

/// What one thread runs tests with.
pub struct Bench {
    pub packs: Vec<Rc<Content>>,
    pub lab: Rc<Lab>,
    capture: Rc<Capture>,
}

impl Bench {
    pub fn new(args: &Args, packs: Vec<Rc<Content>>) -> Self {
        let capture = Rc::new(Capture::default());
        let options = Options { counts_lines: args.coverage.is_some(), ..Options::plain(capture.clone()) };
        let lab = Lab { options, photographer: photographer(), updates: args.update, time_limit: args.timeout };
        Self { packs, lab: Rc::new(lab), capture }
    }

    fn run(&self, job: &Job, worker: &mut Worker) -> Outcome {
        if job.choice == Choice::Skip {
            return Outcome::default();
        }
        let (started, restart) = (Instant::now(), || drop(self.capture.take()));
        restart();
        let file = TestFile { content: &self.packs[job.pack], lab: &self.lab, label: &job.file };
        let failures = file.run((job.index, job.total), worker, restart);
        let failures = failures.into_iter().map(|failure| (failure.message.clone(), failure.to_string())).collect();
        Outcome { failures, output: self.capture.take(), time: started.elapsed() }
    }
}

/// The driver is loaded for the first picture.
fn photographer() -> Photographer {
    /// miniquad keeps OpenGL's functions in globals, which each new context writes.
    static DRAWING: Mutex<()> = Mutex::new(());
    let driver = RefCell::new(None);
    Box::new(move |game, size| {
        let _turn = DRAWING.lock().unwrap_or_else(PoisonError::into_inner);
        let mut driver = driver.borrow_mut();
        let renderer = &mut driver.get_or_insert_with(Headless::new).as_mut().map_err(|error| error.clone())?.renderer;
        let picture =
            crate::presenting::with_frame(game, 1.0, size, |frame| renderer.capture(&Frame { errors: "", ..frame }));
        Ok((picture, renderer.draw_calls().unwrap_or(0)))
    })
}

/// `report` gets the outcomes in the order of `jobs`, each as soon as this thread is between tests.
pub fn run<'a>(args: &Args, bench: &Bench, jobs: &'a [Job], mut report: impl FnMut(&'a Job, Outcome)) -> Coverage {
    let threads = args.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from);
    let (next, (sender, outcomes)) = (AtomicUsize::new(0), mpsc::channel());
    let work = |bench: &Bench, done: &mut dyn FnMut(usize, Outcome)| {
        let mut worker = Worker::default();
        for index in
            std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < jobs.len())
        {
            done(index, bench.run(&jobs[index], &mut worker));
        }
        worker.coverage
    };
    let (mut waiting, mut reported) = (BTreeMap::new(), 0);
    let mut take = |index, outcome| {
        waiting.insert(index, outcome);
        while let Some(outcome) = waiting.remove(&reported) {
            report(&jobs[reported], outcome);
            reported += 1;
        }
    };
    std::thread::scope(|scope| {
        // A thread that cannot start, or cannot open the packs, leaves its share to the others.
        let spawn = |sender: mpsc::Sender<_>| {
            let help = move || {
                Some(work(&Bench::new(args, args.open().ok()?), &mut |index, it| drop(sender.send((index, it)))))
            };
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help).ok()
        };
        let helpers: Vec<_> =
            std::iter::repeat_n(sender, threads.min(jobs.len()).saturating_sub(1)).filter_map(spawn).collect();
        let mut coverage = work(bench, &mut |index, outcome| {
            outcomes.try_iter().chain([(index, outcome)]).for_each(|(index, outcome)| take(index, outcome));
        });
        outcomes.iter().for_each(|(index, outcome)| take(index, outcome));
        for helper in helpers {
            coverage.add(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).unwrap_or_default());
        }
        coverage
    })
}
