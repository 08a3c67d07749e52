//! What `orrery test` prints.

use std::path::Path;

use orrery_api::host::Console;
use orrery_api::testing::TestMode;

use super::TestArgs;
use super::workers::{OutputLine, TestJob, TestOutcome};
use crate::desktop::output::{self, Terminal, print_line};

#[derive(Default)]
pub struct TestReport<'a> {
    pub results: Vec<(&'a TestJob, TestOutcome)>,
}

impl<'a> TestReport<'a> {
    /// Prints a test's result. A failed test's output is kept for the end, beside its failure.
    pub fn add(&mut self, job: &'a TestJob, outcome: TestOutcome) {
        if self.results.last().is_none_or(|(last, _)| (last.pack, &last.file) != (job.pack, &job.file)) {
            print_line(&job.file);
        }
        for line in outcome.output.iter().filter(|_| outcome.failures.is_empty()) {
            match line {
                OutputLine::Printed(bytes) => Terminal.print(bytes),
                OutputLine::Logged(text) => output::log(text),
            }
        }
        let verdict = match (job.mode, outcome.failures.is_empty()) {
            (TestMode::Skip, _) => "skip",
            (TestMode::Todo, _) => "todo",
            (_, true) => "ok  ",
            (_, false) => "FAIL",
        };
        print_line(&format!("  {verdict} {}", job.name));
        self.results.push((job, outcome));
    }

    pub fn failed(&self) -> impl Iterator<Item = &(&'a TestJob, TestOutcome)> {
        self.results.iter().filter(|(_, outcome)| !outcome.failures.is_empty())
    }

    pub fn finish(&self, args: &TestArgs) {
        for (job, outcome) in self.failed() {
            print_line(&format!("\nFAILED {}", job.full_name()));
            outcome.failures.iter().for_each(|(_, report)| print_line(report));
            if !outcome.output.is_empty() {
                print_line(&format!("output:\n  {}", outcome.text().replace('\n', "\n  ")));
            }
            let path = |path: &Path| output::for_shell(&path.to_string_lossy());
            let mods: String = args.mods.mods.iter().map(|it| format!(" --mod {}", path(it))).collect();
            // Up to a control code, which would be shown spelt out.
            let name = if job.total == 0 { job.file.clone() } else { job.full_name() };
            let filter = output::for_shell(name.split(char::is_control).next().unwrap_or_default());
            let seed = if args.seed == 0 { String::new() } else { format!(" --seed {}", args.seed) };
            print_line(&format!(
                "repeat it: orrery test {}{mods}{seed} --filter {filter}",
                path(&args.packs[job.pack])
            ));
        }
        let count = |mode| self.results.iter().filter(|(job, _)| job.mode == mode).count();
        let (failed, unrun) =
            (self.failed().count(), [(count(TestMode::Skip), "skipped"), (count(TestMode::Todo), "to do")]);
        let rest: String =
            unrun.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(", {count} {what}")).collect();
        print_line(&format!(
            "\n{} passed, {failed} failed{rest}",
            self.results.len() - failed - unrun[0].0 - unrun[1].0
        ));
    }
}

impl TestOutcome {
    /// Returns all that the test put out.
    pub fn text(&self) -> String {
        let lines = self.output.iter().map(|line| match line {
            OutputLine::Printed(bytes) => String::from_utf8_lossy(bytes),
            OutputLine::Logged(text) => text.into(),
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}
