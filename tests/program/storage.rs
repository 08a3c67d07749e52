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

/// A game whose own script and whose library `kit` each count their runs.
fn with_library(manifest: &str) -> Folder {
    const COUNT: &str = "storage.set('runs', storage.get('runs', 0) + 1)";
    let folder = Folder::with_script(&format!(
        "{COUNT} return {{ onInit = function() print(storage.get('runs'), require('@kit/runs')) end }}"
    ));
    folder.write("pack.toml", format!("{manifest}\ndepends.kit = \"*\""));
    folder.write("../kit/pack.toml", "name = \"kit\"");
    folder.write("../kit/lib/runs.lua", format!("{COUNT} return storage.get('runs')"));
    folder
}

#[test]
fn games_keep_their_own_and_their_libraries_values_apart() {
    let data = tempfile::tempdir().unwrap();
    let manifests = ["name = 'one'", "name = 'two'", "name = 'my-game'\nid = 'a'", "name = 'my-game'\nid = 'b'"];
    let games = manifests.map(with_library);
    for expected in ["1\t1\n", "2\t2\n"] {
        for game in &games {
            assert_eq!(
                game.orrery(&format!("run game --headless --ticks 1 --data {}", data.path().display())).out,
                expected
            );
        }
    }
}

#[test]
fn the_first_release_s_files_are_taken_up_and_left_as_they_were() {
    let folder = with_library("name = 'game'");
    let old = |runs| format!("{{\"format\":1,\"values\":{{\"runs\":{runs}}}}}\n");
    folder.write(FILE, old(10));
    folder.write("../data/kit/storage.json", old(20));
    assert_eq!([RUN, RUN].map(|line| folder.orrery(line).succeeds().out), ["11\t21\n", "12\t22\n"]);
    folder.write("pack.toml", "name = 'game'\nid = 'new'\ndepends.kit = '*'");
    assert_eq!([RUN, RUN].map(|line| folder.orrery(line).succeeds().out), ["13\t23\n", "14\t24\n"]);
    assert_eq!([folder.read(FILE), folder.read("../data/kit/storage.json")], [old(12), old(20)]);
}

#[test]
fn each_new_game_has_an_id_of_its_own() {
    let folder = Folder::with(&[]);
    let ids = ["a", "b"].map(|place| {
        folder.orrery(&format!("new {place}/my-game")).succeeds();
        folder
            .read(&format!("../{place}/my-game/pack.toml"))
            .lines()
            .find(|line| line.starts_with("id = "))
            .unwrap()
            .to_owned()
    });
    assert_ne!(ids[0], ids[1]);
}

#[test]
fn two_running_copies_keep_each_other_s_keys() {
    let folder = Folder::with_script(
        "local key = `k{math.random(1e9)}`
        return { onEnterFrame = function() storage.set(key, application.getTick()) print('tick') end }",
    );
    let mut copies =
        [1, 2].map(|seed| Running::start(folder.command(&format!("run game --headless --data data --seed {seed}"))));
    copies.iter_mut().for_each(|copy| drop(copy.wait_for("tick")));
    assert_eq!(copies.each_mut().map(Running::interrupt), [0, 0]);
    assert_eq!(folder.read(FILE).matches("\"k").count(), 2);
}

#[cfg(unix)]
#[test]
fn a_failed_write_is_tried_again_and_fails_the_run_if_it_never_works() {
    let folder = Folder::with_script("return { onInit = function() storage.set('long', string.rep('x', 2000)) end }");
    let before = "{\"format\":1,\"values\":{\"old\":1}}\n";
    folder.write(FILE, before);
    folder.orrery_on_a_full_disk(RUN).ends_with(2, &["could not be written"]);
    assert_eq!(folder.read(FILE), before);

    folder.write("../other/game", "a file where the folder should be");
    let mut game = Running::start(folder.command("run game --headless --data other"));
    game.wait_for("tried again");
    std::fs::remove_file(folder.path("../other/game")).unwrap();
    crate::support::wait_until(|| folder.path("../other/game/storage.json").exists());
    assert_eq!(game.interrupt(), 0);
}
