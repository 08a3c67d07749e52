//! `--record`, `--replay`, `sim.replay` and `--profile`.

use crate::mods::add_mod;
use crate::support::{Folder, Running};

const SCRIPT: &str = "local seed = math.random()
return { onEnterFrame = function(self)
  local tick = application.getTick()
  self.count = tick
  object.translate(self.object, math.sin(tick) * math.random() + seed, math.lerp(0.1, 0.7, 1 / tick), storage.get('speed', 0))
  storage.set('speed', storage.get('speed', 0) + 0.01)
  print('tick', tick)
end }";

fn recorded() -> Folder {
    let folder = Folder::with_script(SCRIPT);
    folder.orrery("run game --headless --ticks 9 --data data").succeeds();
    folder.stats("--ticks 150 --seed 7 --data data --record game/tests/a.replay");
    folder.write(
        "tests/a_test.lua",
        "it('plays', function() sim.replay('tests/a.replay') expect(application.getTick()).toBe(150) end)",
    );
    folder
}

const REPLAY: &str = "run game --headless --replay game/tests/a.replay";

#[test]
fn a_recording_plays_the_same_in_any_folder_natively_interpreted_and_counted() {
    let folder = recorded();
    let (stats, saved) = (folder.read("stats.json"), folder.read("../data/game/storage.json"));
    for flags in ["--data data", "--interpret"] {
        let hash = &folder.stats(&format!("--replay game/tests/a.replay {flags}"))["hash"];
        assert!(stats.contains(hash.as_str().unwrap()));
    }
    assert_eq!(folder.read("../data/game/storage.json"), saved);
    std::fs::rename(folder.path(""), folder.path("").with_file_name("elsewhere")).unwrap();
    for line in ["test elsewhere", "test elsewhere --coverage c.lcov", "bundle elsewhere -o a.zip", "test a.zip"] {
        assert_eq!(folder.orrery(line).succeeds().err, "");
    }
}

#[test]
fn the_first_tick_that_differs_is_named_and_fields_alone_are_a_note() {
    let folder = recorded();
    folder.write("behaviours/main.lua", SCRIPT.replace("self.count = tick", "self.count = math.min(tick, 70)"));
    folder.orrery(REPLAY).ends_with(0, &["note: at tick 120"]);
    folder.write("behaviours/main.lua", SCRIPT.replace("+ seed", "+ seed + (if tick >= 77 then 0.01 else 0)"));
    folder.orrery(REPLAY).ends_with(1, &["diverged at tick 77"]);
    assert!(folder.orrery("test game").ends_with(1, &[]).out.contains("diverged at tick 77"));
    folder.orrery("test game --update").ends_with(0, &["updated"]);
    folder.orrery(REPLAY).succeeds();
}

#[test]
fn an_older_or_cut_replay_plays_and_a_newer_or_damaged_one_is_refused() {
    let folder = recorded();
    let whole = folder.read("tests/a.replay");
    let cases = [
        (whole.replace(env!("CARGO_PKG_VERSION"), "0.0.1").replace('\n', "\r\n"), 0, "recorded by Orrery 0.0.1"),
        (whole[..whole.len() - 40].to_owned(), 0, "plays up to tick 120"),
        (whole.replace("\"replay\":1", "\"replay\":2"), 2, "newer Orrery"),
        (whole.replace("\"until\":120", "\"until\":121"), 2, "damaged at line 3"),
        (
            whole.lines().enumerate().filter(|(at, _)| *at != 1).map(|(_, line)| format!("{line}\n")).collect(),
            2,
            "damaged at line 2",
        ),
        ("[1, 2]".to_owned(), 2, "not a replay"),
    ];
    for (text, status, phrase) in cases {
        folder.write("tests/a.replay", text);
        folder.orrery(REPLAY).ends_with(status, &[phrase]);
    }
}

#[test]
fn a_recording_survives_a_crash() {
    let folder = Folder::with_script(SCRIPT);
    let mut game = Running::start(folder.command("run game --headless --record game/tests/a.replay"));
    game.wait_for("tick\t61");
    drop(game);
    assert!(folder.orrery(REPLAY).ends_with(0, &["cut short"]).out.contains("tick\t60\n"));
}

#[test]
fn until_hands_over_to_a_game_that_reloads() {
    let folder = recorded();
    let mut game = Running::start(folder.command(&format!("{REPLAY} --until 140")));
    game.wait_for("tick\t155");
    folder.write("behaviours/main.lua", "return { onEnterFrame = function() print('changed') end }");
    game.wait_for("changed");
    assert_eq!(game.interrupt(), 0);
    folder.orrery(&format!("{REPLAY} --until 151")).ends_with(2, &["last tick is 150"]);
}

#[test]
fn a_profile_names_packs_and_behaviours_and_its_spans_nest() {
    let folder =
        Folder::with_script("return { onEnterFrame = function(self) self.scratch = buffer.create(102400) end }");
    let ran = folder
        .orrery("run game --headless --ticks 10 --profile game/p.json")
        .ends_with(0, &["KiB  game\n", "(runtime)"]);
    let row: Vec<_> = ran.err.lines().find(|line| line.ends_with("game:main")).unwrap().split_whitespace().collect();
    assert_eq!((row[1].parse::<f64>().unwrap().round(), row[2]), (100.0, "1"));
    let trace: serde_json::Value = serde_json::from_str(&folder.read("p.json")).unwrap();
    let spans = |name: &str| -> Vec<_> {
        let events = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["name"] == name);
        events.map(|event| (event["ts"].as_f64().unwrap(), event["dur"].as_f64().unwrap())).collect()
    };
    assert_eq!(spans("game:main").len(), 10);
    assert!(
        spans("tick")
            .iter()
            .zip(spans("game:main"))
            .all(|(outer, inner)| outer.0 <= inner.0 && inner.0 + inner.1 <= outer.0 + outer.1)
    );
    assert_eq!(folder.stats("--ticks 10 --profile game/p.json")["hash"], folder.stats("--ticks 10")["hash"]);
}

#[test]
fn a_replay_fails_if_the_game_quits_before_its_end() {
    let folder = recorded();
    folder.write(
        "behaviours/main.lua",
        SCRIPT.replace("self.count = tick", "self.count = tick if tick == 5 then application.quit() end"),
    );
    for flags in ["", "--until 100"] {
        let ran = folder
            .orrery(format!("{REPLAY} {flags}").trim())
            .ends_with(1, &["stopped at tick 5 of 150: the game quit"]);
        assert!(!ran.err.contains("controls"));
    }
    folder.orrery(&format!("{REPLAY} --ticks 4")).succeeds();
}

#[test]
fn a_run_that_cannot_start_leaves_an_older_recording_whole() {
    let folder = recorded();
    let before = folder.read("tests/a.replay");
    let ran = folder.orrery("run game --headless --ticks 9 --record game/tests/a.replay --stats game/tests");
    assert_eq!(ran.ends_with(2, &["cannot write `game/tests`"]).out, "");
    assert_eq!(folder.read("tests/a.replay"), before);
}

#[test]
fn flooring_a_vector_gives_the_same_natively_and_interpreted() {
    for expression in ["v // 0.1", "1 // (v / 10)", "v // (v / 10)"] {
        let script = format!(
            "local function floor(v: vector) return {expression} end
            return {{ onInit = function() for _ = 1, 2 do print(floor(vector.one)) end end }}"
        );
        let folder = Folder::with_script(&script);
        for flags in ["", " --interpret"] {
            assert_eq!(folder.orrery(&format!("run game --headless --ticks 1{flags}")).out, "9, 9, 9\n".repeat(2));
        }
    }
}

#[test]
fn a_number_property_that_comes_to_hold_something_else_still_multiplies_natively() {
    let folder = Folder::with_script(
        "return { properties = { speed = 2 }, onEnterFrame = function(self, dt)
          print(vector.create(1, 2, 3) * self.speed * dt * 60)
          self.speed = if type(self.speed) == 'number' then vector.create(3, 2, 1) else nil
        end }",
    );
    let ran = folder.play(3).ends_with(1, &["main.lua:2", "arithmetic (mul) on vector and nil"]);
    assert_eq!(ran.out, folder.orrery("run game --headless --ticks 3 --interpret").out);
    assert_eq!(ran.out.lines().map(|line| &line[..1]).collect::<Vec<_>>(), ["2", "3"]);
}

#[test]
fn the_hash_does_not_tell_the_sign_of_a_zero() {
    let folder = Folder::with_script(
        "return { onEnterFrame = function(self)
          self.along = vector.dot(vector.create(0, -application.getTick(), 0), vector.create(-3, 0, -4))
          object.setTranslation(self.object, self.along, 0, 0)
        end }",
    );
    assert_eq!(folder.stats("--ticks 2")["hash"], folder.stats("--ticks 2 --interpret")["hash"]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_a_replay_whole_and_a_cut_one_fails_its_test() {
    let folder = recorded();
    let whole = folder.read("tests/a.replay");
    assert!(whole.len() > 512);
    folder.write("behaviours/main.lua", SCRIPT.replace("+ seed", "- seed"));
    assert!(folder.orrery_on_a_full_disk("test game --update").ends_with(1, &[]).out.contains("cannot write"));
    folder
        .orrery_on_a_full_disk("run game --headless --ticks 9000 --record game/b.replay")
        .ends_with(2, &["cannot write"]);
    assert_eq!(folder.read("tests/a.replay"), whole);
    assert_eq!(std::fs::read_dir(folder.path("tests")).unwrap().count(), 2);

    folder.write("behaviours/main.lua", SCRIPT);
    folder.write("tests/a_test.lua", "it('plays', function() sim.replay('tests/a.replay') end)");
    for end in [whole.len() - 40, whole.trim_end().rfind('\n').unwrap() + 1] {
        folder.write("tests/a.replay", &whole[..end]);
        assert!(folder.orrery("test game").ends_with(1, &[]).out.contains("is cut off"));
    }
}

#[test]
fn files_that_are_saved_and_mods_that_come_while_recording_are_in_the_recording() {
    let folder = Folder::with_script(SCRIPT);
    let mut game = Running::start(folder.command("run game --headless --record a.replay --stats game/stats.json"));
    game.wait_for("tick\t5");
    folder.write("behaviours/main.lua", SCRIPT.replace("+ seed", "- seed").replace("'tick'", "'tock'"));
    game.wait_for("tock");
    let patch = (
        "patches/game/scenes/main.toml",
        "objects.extra.orbit = { center = \"thing\", speed = 9 }\nobjects.extra.translation = [2, 0, 0]",
    );
    add_mod(&folder, "../extra", "", &[patch]);
    std::fs::create_dir(folder.path("mods")).unwrap();
    std::fs::rename(folder.path("../extra"), folder.path("mods/extra")).unwrap();
    game.wait_for("loaded the mod");
    (0..5).for_each(|_| drop(game.wait_for("tock")));
    assert_eq!(game.interrupt(), 0);
    let stats = folder.read("stats.json");
    // The files are now as they were saved, and the recording knows how they began.
    assert!(stats.contains(folder.stats("--replay a.replay")["hash"].as_str().unwrap()));
}
