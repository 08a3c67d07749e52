//! `storage`, and its files in the data folder.

use crate::support::{Folder, Running};

const FILE: &str = "../data/game/storage.json";
const RUN: &str = "run game --headless --ticks 1 --data data";

fn counter() -> Folder {
    Folder::with_script(
        "return { onInit = function() print(storage.get('runs')) end, onQuit = function() storage.set('runs', storage.get('runs', 0) + 1) end }",
    )
}

#[test]
fn values_last_only_with_a_data_folder() {
    let folder = counter();
    let outs = [RUN, RUN, "run game --headless --ticks 1", RUN].map(|line| folder.orrery(line).succeeds().out);
    assert_eq!(outs, ["nil\n", "1\n", "nil\n", "2\n"]);
    assert_eq!(folder.read(FILE), "{\"format\":1,\"values\":{\"runs\":3}}\n");
}

#[test]
fn a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone() {
    let folder = counter();
    for (number, damaged) in [(1, "{\"format\":1,\"val"), (2, "[]")] {
        folder.write(FILE, damaged);
        assert_eq!(folder.orrery(RUN).ends_with(0, &["set aside"]).out, "nil\n");
        assert_eq!(folder.read(&format!("../data/game/storage.damaged-{number}.json")), damaged);
    }
    folder.write(FILE, "{\"format\":2}");
    folder.orrery(RUN).ends_with(0, &["newer Orrery"]);
    assert_eq!(folder.read(FILE), "{\"format\":2}");
}

#[test]
fn values_are_written_while_the_game_runs() {
    let folder = Folder::with_script(
        "return { onEnterFrame = function() storage.set('tick', application.getTick()) print('tick', application.getTick()) end }",
    );
    let mut game = Running::start(folder.command("run game --headless --data data"));
    while !folder.path(FILE).exists() {
        assert_ne!(game.wait_for("tick"), "tick\t3600");
    }
    drop(game);
    assert!(
        serde_json::from_str::<serde_json::Value>(&folder.read(FILE)).unwrap()["values"]["tick"].as_u64() >= Some(30)
    );
}
