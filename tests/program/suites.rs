//! The Lua suites: those of the API in `tests/`, and those of the bundled packs.

use std::path::Path;

use crate::support::{Folder, Ran, command};

fn passes(pack: &str) {
    let ran = Ran::from(command(Path::new(env!("CARGO_MANIFEST_DIR")), &format!("test {pack}")));
    let report: Vec<_> = ran.out.lines().filter(|line| !line.starts_with("  ok")).collect();
    assert!(ran.status == 0, "{}\n{}", report.join("\n"), ran.err);
}

#[test]
fn api() {
    passes("tests/api");
}

#[test]
fn looks() {
    passes("tests/looks");
}

#[test]
fn bastion_and_its_mods_stacked() {
    let mods = ["bastion-comet", "bastion-nova", "bastion-shield"];
    passes(&format!("bastion {} --mod {}", mods.join(" "), mods.join(" --mod ")));
}

#[test]
fn physics() {
    passes("tests/physics");
}

#[test]
fn reload() {
    passes("tests/reload");
}

/// By name, and so from the copies that are built into the program.
#[test]
fn bundled_packs() {
    for pack in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts")).unwrap() {
        passes(pack.unwrap().file_name().to_str().unwrap());
    }
}

#[test]
fn the_adventure_template_is_sound_and_is_played_to_its_end() {
    let folder = Folder::with(&[]);
    folder.orrery("new quest --template adventure").succeeds();
    let checked = folder.orrery("check quest").succeeds();
    assert!(!checked.err.contains("warning"), "{}", checked.err);
    folder.orrery("test quest").succeeds();
}

#[test]
fn std_s_tests_run_nine_tenths_of_its_lines() {
    let out = Folder::with(&[]).orrery("test std --coverage std.lcov").succeeds().out;
    let share: f64 = out.lines().last().unwrap().split('%').next().unwrap().trim().parse().unwrap();
    assert!(share >= 90.0, "{out}");
}

#[test]
fn bastion_plays_the_same_from_a_seed_in_any_process() {
    let hash = |seed| {
        let folder = Folder::with(&[]);
        folder
            .orrery(&format!("run bastion --scene main --headless --ticks 1800 --seed {seed} --stats game/stats.json"))
            .succeeds();
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(folder.path("stats.json")).unwrap()).unwrap()["hash"]
            .clone()
    };
    assert_eq!(hash(1), hash(1));
    assert_ne!(hash(1), hash(2));
}

/// The packs' own tests are interpreted, and players get native code.
#[test]
fn the_games_replays_play_as_native_code_too() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = walkdir::WalkDir::new(root.join("scripts")).into_iter().map(|entry| entry.unwrap().into_path());
    let replays: Vec<_> = files.filter(|path| path.extension().is_some_and(|ending| ending == "replay")).collect();
    assert!(!replays.is_empty());
    for replay in replays {
        let (pack, name) = (replay.ancestors().nth(2).unwrap(), replay.file_name().unwrap().display());
        Ran::from(command(pack, &format!("run . --headless --replay tests/{name}"))).succeeds();
    }
}
