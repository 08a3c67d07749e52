//! `--stats`.

use std::collections::BTreeMap;

use orrery_api::Game;
use orrery_content::{Diagnostic, Result};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Stats {
    seed: u64,
    ticks: u64,
    objects: usize,
    hash: String,
    tick_ms: TickTimes,
    #[serde(skip_serializing_if = "Option::is_none")]
    draw_calls: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prepare_ms: Option<f64>,
    /// The bytes that each pack's scripts hold.
    script_memory: BTreeMap<String, usize>,
}

#[derive(Serialize)]
struct TickTimes {
    median: f64,
    p99: f64,
    max: f64,
}

/// Returns the figures of a run. `drawing` has the last frame's draw calls and the time that frames took to prepare.
pub fn to_json(game: &Game, tick_times: &mut [f64], drawing: Option<(usize, std::time::Duration)>) -> Result<String> {
    tick_times.sort_unstable_by(f64::total_cmp);
    let percentile = |percent: usize| {
        tick_times.get((tick_times.len() * percent).div_ceil(100).saturating_sub(1)).copied().unwrap_or(0.0)
    };
    let stats = Stats {
        seed: game.seed(),
        ticks: game.world().clock.ticks,
        objects: game.world().objects.count(),
        hash: game.hash(),
        tick_ms: TickTimes { median: percentile(50), p99: percentile(99), max: percentile(100) },
        draw_calls: drawing.map(|(calls, _)| calls),
        prepare_ms: drawing.map(|(_, time)| time.as_secs_f64() * 1000.0),
        script_memory: game.script_memory().into_iter().map(|(pack, bytes)| (pack.to_string(), bytes)).collect(),
    };
    let json = serde_json::to_string_pretty(&stats).map_err(|error| Diagnostic::error(error.to_string()))?;
    Ok(json + "\n")
}
