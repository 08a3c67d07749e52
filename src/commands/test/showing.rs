//! `--show`.

use orrery_api::testing::TestWorker;
use orrery_content::{Diagnostic, Result};
use orrery_player::{RunArgs, Session};

use super::TestArgs;
use super::report::TestReport;
use super::workers::{TestJob, TestRunner};
use crate::desktop::{Desktop, interrupts};
use crate::window::{self, WindowedGame};

/// The most tests that an error lists.
const MAX_NAMED: usize = 5;

/// Runs a test, and then plays what happened in it in a window. Of several tests, it shows the first that fails.
pub fn show(args: &TestArgs, runner: &TestRunner, jobs: &[TestJob]) -> Result<u8> {
    let mut runnable = jobs.iter().filter(|job| job.mode.runs());
    let job = match runnable.clone().collect::<Vec<_>>()[..] {
        [job] => Some(job),
        _ => runnable.find(|job| !runner.run(job, &mut TestWorker::default()).failures.is_empty()),
    };
    let job = job.ok_or_else(|| {
        let names: Vec<_> = jobs.iter().take(MAX_NAMED).map(|job| format!("`{}`", job.name)).collect();
        Diagnostic::error("--show needs one test to run, or one that fails")
            .help(format!("choose one with --filter, such as {}", names.join(", ")))
    })?;
    let content = &runner.packs[job.pack];
    let (mut worker, mut report) = (TestWorker::keeping_history(), TestReport::default());
    report.add(job, runner.run(job, &mut worker));
    report.finish(args);
    let status = u8::from(report.failed().next().is_some());
    let Some(game) = worker.game else { return Ok(status) };

    interrupts::catch_interrupts();
    let run_args = RunArgs::default();
    let options = window::options_for(content, &run_args);
    window::open(options, move || {
        Ok(WindowedGame::playing_back(Session::watching(Desktop::new(), game, run_args, status != 0)))
    })
}
