//! `--junit`.

use std::path::Path;

use orrery_content::{Diagnostic, Result, printable};
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::output;
use crate::test::Outcome;

/// One suite for each file.
pub fn write(path: &Path, results: &[(&str, Vec<Outcome>)]) -> Result<()> {
    let mut report = Report::new("orrery");
    for (file, outcomes) in results {
        let mut suite = TestSuite::new(text(file));
        suite.add_test_cases(outcomes.iter().map(|outcome| case(file, outcome)));
        report.add_test_suite(suite);
    }
    let xml = report.to_string().map_err(|error| Diagnostic::error(error.to_string()))?;
    output::write_file(path, xml.as_bytes())
}

fn case(file: &str, outcome: &Outcome) -> TestCase {
    let status = outcome.failures.first().map_or_else(TestCaseStatus::success, |first| {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        let all: Vec<_> = outcome.failures.iter().map(ToString::to_string).collect();
        status.set_message(text(&first.message)).set_description(text(&all.join("\n")));
        status
    });
    let mut case = TestCase::new(text(&outcome.name), status);
    case.set_classname(text(file)).set_time(outcome.time);
    case
}

/// XML cannot hold control codes, nor these two code points, even escaped.
fn text(raw: &str) -> String {
    printable(raw).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
