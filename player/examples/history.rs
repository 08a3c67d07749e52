//! Measures the timeline and saved games in each bundled game. `tools/bench` runs it.
//!
//! A game plays its replay's input over and over, for so many minutes: by default ten. A second argument
//! names the one game to measure.

use std::time::{Duration, Instant};

use orrery_api::host::Host;
use orrery_api::replay::Replay;
use orrery_api::{Execution, Game, Options};
use orrery_content::{LoadRequest, Result};
use orrery_sim::{Random, TICKS_PER_SECOND};

/// The program has this allocator too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const MINUTE: u64 = 60 * TICKS_PER_SECOND as u64;

fn milliseconds<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let started = Instant::now();
    (work(), started.elapsed().as_secs_f64() * 1000.0)
}

fn measure(name: &str, ticks: u64) -> Result<()> {
    let pack = format!("{}/../scripts/{name}", env!("CARGO_MANIFEST_DIR"));
    let content = LoadRequest { pack: pack.clone().into(), ..LoadRequest::default() }.open()?;
    let mut files =
        std::fs::read_dir(format!("{pack}/tests")).into_iter().flatten().flatten().map(|entry| entry.path());
    let file = files.find(|path| path.extension().is_some_and(|ending| ending == "replay")).unwrap_or_default();
    let replay = Replay::read(name, &std::fs::read(file).unwrap_or_default(), &content)?;
    let start = |keeps_history| {
        let options = Options { keeps_history, execution: Execution::Native, ..Options::new(Host::native()) };
        Game::start(&content, replay.options(options), &replay.opening())
    };

    // The two games take turns, a second at a time, to share the noise.
    let (games, mut times, mut most_bytes) = ([start(false)?, start(true)?], [0.0; 2], 0);
    for second in (1..=ticks).step_by(TICKS_PER_SECOND as usize) {
        let inputs: Vec<_> =
            (second..second + 60).map(|tick| replay.input_at((tick - 1) % replay.ticks() + 1)).collect();
        for (game, time) in games.iter().zip(&mut times) {
            *time += milliseconds(|| inputs.iter().for_each(|input| game.tick(input.clone()))).1;
        }
        most_bytes = most_bytes.max(games[1].history_bytes());
    }

    let (game, mut random) = (&games[1], Random::new(1, name));
    let (file, saving) = milliseconds(|| game.to_saved_game(None));
    let (mut slowest, file) = (0f64, file?);
    for _ in 0..100 {
        let (reached, time) =
            milliseconds(|| game.seek(ticks - random.integer(1, MINUTE as i64) as u64, Duration::MAX));
        slowest = reached.map(|_| slowest.max(time))?;
    }
    let (loaded, loading) = milliseconds(|| games[0].load_saved_game(name, &file));
    loaded.map(|()| {
        println!(
            "{name}: history costs {:.1}% of the tick time and {} MiB; the slowest of 100 ticks of the last minute is reached in \
             {slowest:.0} ms; a save has {} KiB, and takes {saving:.0} ms to write and {loading:.0} ms to load",
            100.0 * (times[1] / times[0] - 1.0),
            most_bytes >> 20,
            file.len() >> 10
        );
    })
}

fn main() -> Result<()> {
    let minutes = std::env::args().nth(1).and_then(|minutes| minutes.parse().ok()).unwrap_or(10);
    let is_wanted = |name: &&str| std::env::args().nth(2).is_none_or(|wanted| wanted == *name);
    ["bastion", "grapple", "orbits", "skyway", "tube"]
        .into_iter()
        .filter(is_wanted)
        .try_for_each(|name| measure(name, minutes * MINUTE))
}
