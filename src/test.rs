//! `orrery test`.

use std::path::PathBuf;
use std::rc::Rc;
use std::time::{Duration, Instant};

use orrery_api::Options;
use orrery_api::testing::TestFile;
use orrery_content::{Diagnostic, Result};

use crate::junit;
use crate::loading::{self, ModArgs};
use crate::output::{self, Terminal, say};

#[derive(clap::Args)]
pub struct Args {
    /// Packs' folders or zips, or names of bundled packs
    #[arg(required = true, value_name = "PACK")]
    packs: Vec<PathBuf>,
    #[command(flatten)]
    mods: ModArgs,
    /// Run only the tests with this text in their full name or their file's path
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write the results as JUnit XML too
    #[arg(long, value_name = "F.xml")]
    junit: Option<PathBuf>,
}

pub struct Outcome {
    pub name: String,
    /// Empty if it passed.
    pub failures: Vec<Diagnostic>,
    pub time: Duration,
}

/// Returns the exit status.
pub fn run(args: &Args) -> Result<u8> {
    let options = Options { seed: 0, console: Rc::new(Terminal) };
    let (mut files, mut lacks_a_mod) = (Vec::new(), false);
    for pack in &args.packs {
        let content = Rc::new(loading::open(&args.mods.request(pack))?);
        content.left_out().iter().for_each(output::tell);
        lacks_a_mod |= !content.left_out().is_empty();
        files.extend(TestFile::all_in(&content, &options));
    }
    let filter = args.filter.as_deref().unwrap_or_default();
    let mut results: Vec<_> = files.iter().map(|file| (file.label.as_str(), run_file(file, filter))).collect();
    results.retain(|(_, outcomes)| !outcomes.is_empty());

    let outcomes = || results.iter().flat_map(|(file, outcomes)| outcomes.iter().map(move |outcome| (file, outcome)));
    let failed: Vec<_> = outcomes().filter(|(_, outcome)| !outcome.failures.is_empty()).collect();
    for (file, outcome) in &failed {
        say(&format!("\nFAILED {file}: {}", outcome.name));
        outcome.failures.iter().for_each(|failure| say(&failure.to_string()));
    }
    say(&format!("\n{} passed, {} failed", outcomes().count() - failed.len(), failed.len()));
    if let Some(path) = &args.junit {
        junit::write(path, &results)?;
    }
    if results.is_empty() {
        output::tell(&match &args.filter {
            Some(filter) if !files.is_empty() => Diagnostic::error(format!("no test matches `{filter}`"))
                .help("a filter is plain text, and its case counts"),
            _ => Diagnostic::error("no test was found")
                .help("tests are calls of `it`, in files named tests/NAME_test.lua"),
        });
    }
    Ok((lacks_a_mod || results.is_empty() || !failed.is_empty()).into())
}

/// A file that cannot be run fails whatever the filter, since it may hold a test that would match.
fn run_file(file: &TestFile, filter: &str) -> Vec<Outcome> {
    let mut outcomes = Vec::new();
    let mut record = |name: String, run: &dyn Fn() -> Vec<Diagnostic>| {
        if outcomes.is_empty() {
            say(&file.label);
        }
        let started = Instant::now();
        let failures = run();
        say(&format!("  {} {name}", if failures.is_empty() { "ok  " } else { "FAIL" }));
        outcomes.push(Outcome { name, failures, time: started.elapsed() });
    };
    match file.names() {
        Ok(names) => {
            let chosen =
                names.into_iter().enumerate().filter(|(_, name)| name.contains(filter) || file.label.contains(filter));
            chosen.for_each(|(index, name)| record(name, &|| file.run(index)));
        }
        Err(error) => record("(loading the file)".to_owned(), &|| vec![error.clone()]),
    }
    outcomes
}
