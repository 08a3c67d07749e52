//! `orrery explore`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use orrery_api::explore::{Sighting, explore};
use orrery_api::host::Host;
use orrery_api::testing::Coverage;
use orrery_content::{Content, Diagnostic, Result, Severity, printable, writing};
use orrery_player::{ModArgs, Platform};

use super::test::coverage_row;
use super::threads::Jobs;
use crate::bundles::BUNDLES;
use crate::desktop::Desktop;
use crate::desktop::output::{self, print_line};

const BETWEEN_REPORTS: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct ExploreArgs {
    /// A pack's folder or zip, or the name of a bundled pack
    pack: PathBuf,
    #[command(flatten)]
    mods: ModArgs,
    /// The folder for a replay of each finding
    #[arg(long, short, value_name = "DIR")]
    output: PathBuf,
    /// How many ticks each run plays in all
    #[arg(long, value_name = "N", default_value = "50000", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    ticks: u64,
    /// How many runs there are, each with its own seed
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    runs: u32,
    /// The seed of the first run
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// Do this many runs at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

impl ExploreArgs {
    fn open(&self) -> Result<Content> {
        Desktop::new().open_packs(&self.mods.request(&self.pack, BUNDLES))
    }

    /// Does `work` for each number below `count`, on several threads that each have their own copy of the packs.
    /// Returns the results in order.
    fn share_out<T: Send>(&self, count: usize, work: impl Fn(&Content, usize) -> Result<T> + Sync) -> Result<Vec<T>> {
        let (content, mut results) = (self.open()?, Vec::new());
        Jobs { count, threads: self.jobs }.run(
            (content.clone(), || self.open().ok()),
            |content, index| work(content, index).ok(),
            |index, result| results.push((index, result)),
            drop,
        );
        // An error cannot leave its thread, so the work that failed is done again here.
        results.into_iter().map(|(index, result)| result.map_or_else(|| work(&content, index), Ok)).collect()
    }
}

/// Returns the exit status, which is 1 if anything was found.
pub fn run(args: &ExploreArgs) -> Result<u8> {
    let (content, note) = (args.open()?, |text: String| output::log(&Diagnostic::new(Severity::Note, text)));
    let left_out = content.left_out();
    left_out.iter().for_each(output::log);
    std::fs::create_dir_all(&args.output).map_err(|error| writing::cannot_write(&args.output, &error))?;

    let (total, played) = (args.ticks * u64::from(args.runs), AtomicU64::new(0));
    let progress = Mutex::new((Instant::now(), BTreeSet::new()));
    let on_progress = |ticks: u64, fault: Option<&str>| {
        let (played, (reported, faults)) =
            (played.fetch_add(ticks, Ordering::Relaxed), &mut *progress.lock().expect("no thread has panicked"));
        faults.extend(fault.map(String::from));
        if reported.elapsed() >= BETWEEN_REPORTS {
            *reported = Instant::now();
            note(format!("{}%: {played} ticks played, {} found", (100 * played / total).min(100), faults.len()));
        }
    };
    let run = |content: &Content, index| {
        explore(content, &Host::native(), (args.seed.wrapping_add(index as u64), args.ticks), &on_progress)
    };
    let (mut coverage, mut quickest) = (Coverage::default(), BTreeMap::<String, Sighting>::new());
    for exploration in args.share_out(args.runs as usize, run)? {
        coverage.add(exploration.coverage);
        for sighting in exploration.sightings {
            if quickest.get(&sighting.fault).is_none_or(|known| known.ticks() > sighting.ticks()) {
                quickest.insert(sighting.fault.clone(), sighting);
            }
        }
    }

    let sightings: Vec<_> = quickest.into_values().collect();
    if !sightings.is_empty() {
        note(format!("shortening {} found", sightings.len()));
    }
    let shrink = |content: &Content, index: usize| {
        let sighting = sightings[index].shrunk(content, &Host::native())?;
        Ok((sighting.replay(content, &Host::native())?, sighting))
    };
    for (number, (replay, sighting)) in (1..).zip(args.share_out(sightings.len(), shrink)?) {
        let path = args.output.join(format!("finding-{number}.replay"));
        writing::write_file(&path, replay.as_bytes())?;
        let place = printable(&path.to_string_lossy()).into_owned();
        print_line(&format!("{}\nreplay: {place} ({} ticks)\n", sighting.report, sighting.ticks()));
    }

    print_line("line coverage:");
    for pack in content.packs() {
        let lines = coverage
            .0
            .iter()
            .filter(|(label, _)| label.split('/').next() == Some(&pack.name))
            .flat_map(|(_, lines)| lines.values());
        print_line(&coverage_row((lines.clone().filter(|&&hits| hits > 0).count(), lines.count()), &pack.name));
    }
    print_line(&format!("\n{} found in {total} ticks", sightings.len()));
    Ok((!sightings.is_empty() || !left_out.is_empty()).into())
}
