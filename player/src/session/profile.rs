//! `--profile`.

use orrery_api::Game;
use orrery_api::profile::{Cost, Profile};
use orrery_content::printable;
use serde_json::json;

/// Returns a row for each pack and then each of its behaviours, and one for each of the runtime's steps; dearest first.
pub fn table(game: &Game, profile: &Profile) -> String {
    let ticks = profile.costs.get("tick").map_or(1, |tick| tick.calls) as f64;
    let row = |name: &str, cost: Cost, held: String| {
        let (time, allocated) = (cost.time.as_secs_f64() * 1000.0 / ticks, cost.allocated as f64 / 1024.0 / ticks);
        format!("{time:9.3} {allocated:11.2} {held:>16}  {name}\n")
    };
    let group = |pack: Option<&str>| {
        let costs = profile.costs.iter().filter(|(name, _)| name.split_once(':').map(|(pack, _)| pack) == pack);
        let mut costs: Vec<_> = costs.collect();
        costs.sort_by_key(|(_, cost)| std::cmp::Reverse(cost.time));
        let (time, allocated) =
            (costs.iter().map(|(_, it)| it.time).sum(), costs.iter().map(|(_, it)| it.allocated).sum());
        (Cost { time, allocated, calls: 0 }, costs)
    };
    let packs = game
        .script_memory()
        .into_iter()
        .map(|(pack, bytes)| (group(Some(&pack)), pack, format!("{} KiB", bytes / 1024)));
    let mut groups: Vec<_> = packs.chain([(group(None), "(runtime)".into(), String::new())]).collect();
    groups.sort_by_key(|((total, _), ..)| std::cmp::Reverse(total.time));

    let (mut table, counts) = (format!("{:>9} {:>11} {:>16}\n", "ms/tick", "KiB/tick", "held"), game.instance_counts());
    for ((total, parts), name, held) in groups {
        table += &row(&name, total, held);
        for (name, cost) in parts {
            table += &row(
                &format!("  {name}"),
                *cost,
                counts
                    .get(name)
                    .map(|count| format!("{count} instance{}", if *count == 1 { "" } else { "s" }))
                    .unwrap_or_default(),
            );
        }
    }
    printable(&table).into_owned()
}

/// Returns the spans in the Trace Event format, whose times are in microseconds.
pub fn trace(mut profile: Profile) -> String {
    profile.spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.length)));
    let micro = |time: std::time::Duration| time.as_nanos() as f64 / 1000.0;
    let events = profile.spans.iter().map(|span| {
        let (start, length) = (micro(span.start), micro(span.length));
        json!({ "name": *span.name, "ph": "X", "ts": start, "dur": length, "pid": 1, "tid": 1 }).to_string()
    });
    format!("{{\"traceEvents\":[\n{}\n]}}\n", events.collect::<Vec<_>>().join(",\n"))
}
