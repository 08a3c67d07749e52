//! `--junit`.

use std::path::Path;

use orrery_content::{Diagnostic, Result, printable, writing};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::workers::{TestJob, TestOutcome};

/// Writes the results, with one suite for each file.
pub fn write(path: &Path, results: &[(&TestJob, TestOutcome)]) -> Result<()> {
    let mut report = Report::new("orrery");
    for file in results.chunk_by(|(a, _), (b, _)| (a.pack, &a.file) == (b.pack, &b.file)) {
        let mut suite = TestSuite::new(text(&file[0].0.file));
        suite.add_test_cases(file.iter().map(|(job, outcome)| case(job, outcome)));
        report.add_test_suite(suite);
    }
    let xml = report.to_string().map_err(|error| Diagnostic::error(error.to_string()))?;
    writing::write_file(path, xml.as_bytes())
}

fn case(job: &TestJob, outcome: &TestOutcome) -> TestCase {
    let status = match outcome.failures.first() {
        None if !job.mode.runs() => TestCaseStatus::skipped(),
        None => TestCaseStatus::success(),
        Some((message, _)) => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            let all: Vec<_> = outcome.failures.iter().map(|(_, report)| report.as_str()).collect();
            status.set_message(text(message)).set_description(text(&all.join("\n")));
            status
        }
    };
    let mut case = TestCase::new(text(&job.name), status);
    case.set_classname(text(&job.file)).set_time(outcome.time);
    if !outcome.output.is_empty() {
        case.set_system_out(text(&outcome.text()));
    }
    case
}

/// Makes text fit for XML. XML cannot hold control codes, nor these two code points, even escaped. The writer would
/// drop tabs.
fn text(raw: &str) -> String {
    printable(raw).replace('\t', "  ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
