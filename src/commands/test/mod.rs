//! `orrery test`.

mod junit;
mod lcov;
mod report;
mod showing;
mod workers;

use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use orrery_api::testing::{TestFile, TestMode};
use orrery_content::{Content, Diagnostic, FileWatcher, Result, Severity};
use orrery_player::{ModArgs, Platform};

pub(super) use self::lcov::coverage_row;
use self::report::TestReport;
use self::workers::{TestJob, TestRunner};
use crate::bundles::BUNDLES;
use crate::desktop::{Desktop, output};

#[derive(clap::Args)]
pub struct TestArgs {
    /// Packs' folders or zips, or names of bundled packs
    #[arg(required = true, value_name = "PACK")]
    packs: Vec<PathBuf>,
    #[command(flatten)]
    mods: ModArgs,
    /// Run only the tests with this text in their full name or their file's path
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    filter: Option<String>,
    /// Write the results as JUnit XML too
    #[arg(long, value_name = "F.xml")]
    junit: Option<PathBuf>,
    /// Write the packs' line coverage as LCOV, and print a summary
    #[arg(long, value_name = "F.lcov")]
    coverage: Option<PathBuf>,
    /// Run this many tests at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Run only every Nth test, starting from the Ith
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<(usize, usize)>,
    /// Run the tests again after each save, until Ctrl-C
    #[arg(long)]
    watch: bool,
    /// The seed of all random numbers
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Play the one test that --filter chooses in a window, and stop where it ends
    #[arg(long, conflicts_with_all = ["watch", "shard", "junit", "coverage", "update", "jobs"])]
    show: bool,
    /// Write the screenshots, snapshots and replays that differ, and do not fail on them
    #[arg(long)]
    update: bool,
    /// Stop a test that runs for longer, unless it sets its own limit
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = parse_seconds)]
    timeout: Duration,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    shard.filter(|&(index, count)| (1..=count).contains(&index)).ok_or("write it as 2/4, counting from 1")
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("give a number above 0")
}

impl TestArgs {
    fn open(&self) -> Result<Vec<Rc<Content>>> {
        self.packs
            .iter()
            .map(|pack| Desktop::new().open_packs(&self.mods.request(pack, BUNDLES)).map(Rc::new))
            .collect()
    }
}

/// Returns the exit status.
pub fn run(args: &TestArgs) -> Result<u8> {
    let mut packs = args.open()?;
    if !args.watch {
        return run_once(args, packs);
    }
    loop {
        let watchers: Vec<_> = packs.iter().map(|content| FileWatcher::start(content)).collect();
        run_once(args, packs).inspect_err(output::log).ok();
        packs = loop {
            output::log(&Diagnostic::new(Severity::Note, "waiting for a save"));
            while watchers.iter().flat_map(FileWatcher::take).count() == 0 {
                std::thread::sleep(Duration::from_millis(20));
            }
            if let Ok(packs) = args.open().inspect_err(output::log) {
                break packs;
            }
        };
    }
}

fn run_once(args: &TestArgs, packs: Vec<Rc<Content>>) -> Result<u8> {
    let left_out: Vec<_> = packs.iter().flat_map(|content| content.left_out()).collect();
    left_out.iter().for_each(output::log);
    let runner = TestRunner::new(args, packs);
    let (mut jobs, has_files) = list(args, &runner);
    let has_forgotten_only = apply_only(&mut jobs);
    let found = jobs.len();
    let is_spoilt = has_forgotten_only || !left_out.is_empty();
    if args.show && found > 0 {
        return showing::show(args, &runner, &jobs).map(|status| status.max(is_spoilt.into()));
    }
    if let Some((index, count)) = args.shard {
        jobs = jobs.into_iter().skip(index - 1).step_by(count).collect();
    }

    let mut report = TestReport::default();
    let coverage = workers::run(args, &runner, &jobs, |job, outcome| report.add(job, outcome));
    report.finish(args);
    if let Some(path) = &args.junit {
        junit::write(path, &report.results)?;
    }
    if let Some(path) = &args.coverage {
        lcov::write(path, &runner, &coverage)?;
    }
    if found == 0 {
        output::log(&match &args.filter {
            Some(filter) if has_files => Diagnostic::error(format!("no test matches `{filter}`"))
                .help("a filter is plain text, and its case counts"),
            _ => Diagnostic::error("no test was found")
                .help("tests are calls of `it`, in files named tests/NAME_test.lua"),
        });
    }
    Ok((is_spoilt || found == 0 || report.failed().next().is_some()).into())
}

/// Says whether this is a run in CI. CI services set the variable, and some people set it to "false" or "0".
fn is_ci() -> bool {
    std::env::var_os("CI").is_some_and(|value| !["", "0", "false"].iter().any(|no| value.eq_ignore_ascii_case(no)))
}

/// Skips the tests that are not marked `only`, if any is. In CI they all run, and the mark is an error: then it returns
/// true.
fn apply_only(jobs: &mut [TestJob]) -> bool {
    let Some(marked) = jobs.iter().find(|job| job.mode == TestMode::Only) else { return false };
    if is_ci() {
        let error = Diagnostic::error(format!("`{}` is marked `only`, which CI does not allow", marked.full_name()));
        output::log(&error.help("take out `.only`, or choose tests with --filter"));
        return true;
    }
    output::log(&Diagnostic::new(Severity::Warning, "a test is marked `only`, so the others are skipped"));
    for job in jobs.iter_mut().filter(|job| job.mode == TestMode::Run && job.total > 0) {
        job.mode = TestMode::Skip;
    }
    false
}

/// Returns the tests that match, and whether there are any test files. A file that cannot be run fails whatever the
/// filter, since it may hold a test that would match.
fn list(args: &TestArgs, runner: &TestRunner) -> (Vec<TestJob>, bool) {
    let (filter, mut jobs, mut has_files) = (args.filter.as_deref().unwrap_or_default(), Vec::new(), false);
    for (pack, content) in runner.packs.iter().enumerate() {
        for file in TestFile::labels_in(content) {
            has_files = true;
            let job = |index, total, name, mode| TestJob { pack, file: file.clone(), index, total, name, mode };
            match (TestFile { content, setup: &runner.setup, label: &file }).tests() {
                Ok(tests) => {
                    let total = tests.len();
                    let all = tests.into_iter().enumerate().map(|(index, (name, mode))| job(index, total, name, mode));
                    jobs.extend(all.filter(|job| job.full_name().contains(filter)));
                }
                Err(_) => jobs.push(job(0, 0, "(loading the file)".to_owned(), TestMode::Run)),
            }
        }
    }
    (jobs, has_files)
}
