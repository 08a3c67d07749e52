//! What `orrery test` prints.

use std::path::Path;

use orrery_api::Console;
use orrery_api::testing::Choice;

use super::Args;
use super::workers::{Job, Line, Outcome};
use crate::output::{self, Terminal, say};

#[derive(Default)]
pub struct Report<'a> {
    pub results: Vec<(&'a Job, Outcome)>,
}

impl<'a> Report<'a> {
    /// A failed test's output is kept for the end, beside its failure.
    pub fn add(&mut self, job: &'a Job, outcome: Outcome) {
        if self.results.last().is_none_or(|(last, _)| (last.pack, &last.file) != (job.pack, &job.file)) {
            say(&job.file);
        }
        for line in outcome.output.iter().filter(|_| outcome.failures.is_empty()) {
            match line {
                Line::Printed(bytes) => Terminal.print(bytes),
                Line::Told(text) => output::tell(text),
            }
        }
        let verdict = match (job.choice, outcome.failures.is_empty()) {
            (Choice::Skip, _) => "skip",
            (_, true) => "ok  ",
            (_, false) => "FAIL",
        };
        say(&format!("  {verdict} {}", job.name));
        self.results.push((job, outcome));
    }

    pub fn failed(&self) -> impl Iterator<Item = &(&'a Job, Outcome)> {
        self.results.iter().filter(|(_, outcome)| !outcome.failures.is_empty())
    }

    pub fn finish(&self, args: &Args) {
        for (job, outcome) in self.failed() {
            say(&format!("\nFAILED {}", job.full_name()));
            outcome.failures.iter().for_each(|(_, report)| say(report));
            if !outcome.output.is_empty() {
                say(&format!("output:\n  {}", outcome.text().replace('\n', "\n  ")));
            }
            let path = |path: &Path| output::for_shell(&path.to_string_lossy());
            let mods: String = args.mods.mods.iter().map(|it| format!(" --mod {}", path(it))).collect();
            // Up to a control code, which would be shown spelt out.
            let name = if job.total == 0 { job.file.clone() } else { job.full_name() };
            let filter = output::for_shell(name.split(char::is_control).next().unwrap_or_default());
            say(&format!("repeat it: orrery test {}{mods} --filter {filter}", path(&args.packs[job.pack])));
        }
        let (failed, skipped) =
            (self.failed().count(), self.results.iter().filter(|(job, _)| job.choice == Choice::Skip).count());
        let rest = if skipped > 0 { format!(", {skipped} skipped") } else { String::new() };
        say(&format!("\n{} passed, {failed} failed{rest}", self.results.len() - failed - skipped));
    }
}

impl Outcome {
    /// All its output.
    pub fn text(&self) -> String {
        let lines = self.output.iter().map(|line| match line {
            Line::Printed(bytes) => String::from_utf8_lossy(bytes),
            Line::Told(text) => text.into(),
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}
