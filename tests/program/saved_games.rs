//! Saved games: going on the same in a new process, outliving updates, and refusing what cannot be loaded.

use std::fs;
use std::path::Path;

use orrery_sim::Random;

use crate::support::{Folder, Ran, command, vault};

const RUN: &str = "run game --headless --data data";

/// Runs the program in a folder, and returns the hash and the tick that the run ends with.
fn ending_of(folder: &Path, arguments: &[&str]) -> (String, u64) {
    let mut run = command(folder, "run --headless --data data --stats stats.json");
    run.args(arguments);
    let ran = Ran::from(run).succeeds();
    assert!(ran.err.lines().all(|line| line.contains("mods go in")), "{ran:?}");
    let stats: serde_json::Value = serde_json::from_slice(&fs::read(folder.join("stats.json")).unwrap()).unwrap();
    (stats["hash"].as_str().unwrap().to_owned(), stats["ticks"].as_u64().unwrap())
}

#[test]
fn each_bundled_game_that_is_saved_in_its_replay_reaches_the_same_end_in_a_new_process() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(1, "saves"));
    for game in ["bastion", "grapple", "orbits", "skyway", "tube"] {
        let tests =
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(game).join("tests")).unwrap();
        let replay = tests
            .map(|entry| entry.unwrap().path())
            .find(|it| it.extension().is_some_and(|it| it == "replay"))
            .unwrap();
        let play =
            |more: &[&str]| ending_of(folder.path(), &[&[game, "--replay", replay.to_str().unwrap()], more].concat());
        let whole = play(&[]);
        for _ in 0..2 {
            let tick = random.integer(1, whole.1 as i64 - 1).to_string();
            play(&["--ticks", &tick, "--save", "a"]);
            assert_eq!(play(&["--load", "a"]), whole, "{game}, saved at tick {tick}");
        }
    }
}

#[test]
fn every_kind_of_state_goes_on_the_same_through_save_after_save() {
    let (folder, pack, mut random) = (tempfile::tempdir().unwrap(), vault(), Random::new(2, "saves"));
    let play = |more: &[&str]| ending_of(folder.path(), &[&[pack.to_str().unwrap()], more].concat());
    let mut last = play(&["--ticks", "0", "--save", "a"]);
    for round in 0..20 {
        // Native code and the interpreter take turns.
        let (ticks, how) = (random.integer(1, 60).to_string(), &["--interpret"][..round % 2]);
        last = play(&[&["--load", "a", "--ticks", &ticks, "--save", "a"], how].concat());
    }
    assert_eq!(play(&["--ticks", &last.1.to_string()]), last);
}

const COUNTER: &str = "local Main = { state = { count = 0 } }
function Main:onInit() print('init') end
function Main:onLoad() print('loaded', application.getTick(), self.count) end
function Main:onEnterFrame()
  self.count += 1
  if self.count == 5 then application.save('quick') end
end
return Main";

#[test]
fn a_script_saves_and_another_run_starts_from_that() {
    let folder = Folder::with_script(COUNTER);
    folder.orrery(&format!("{RUN} --ticks 9")).succeeds();
    assert!(folder.path("../data/game/saves/quick.save").is_file());
    assert_eq!(folder.orrery(&format!("{RUN} --ticks 2 --load quick")).succeeds().out, "loaded\t5\t5\n");
    folder.orrery(&format!("{RUN} --ticks 2 --load slow")).ends_with(2, &["there is no saved game `slow`", "`quick`"]);
    folder.orrery("run game --headless --ticks 2 --load quick").ends_with(2, &["--data"]);
}

#[test]
fn a_replay_holds_the_saved_games_that_its_run_has_seen() {
    let folder = Folder::with_script(
        "return { onEnterFrame = function(self)
          object.translate(self.object, #application.getSaves() + 1, 0, 0)
          if application.getTick() == 70 and not storage.get('has') then storage.set('has', true) application.load('old') end
        end }",
    );
    folder.orrery(&format!("{RUN} --ticks 20 --save old")).succeeds();
    let recorded = folder.stats("--data data --ticks 150 --record a.replay");
    fs::remove_dir_all(folder.path("../data")).unwrap();
    assert_eq!((&recorded["ticks"], &recorded["hash"]), (&100.into(), &folder.stats("--replay a.replay")["hash"]));
}

#[test]
fn a_save_outlives_an_update_by_the_rules_of_a_reload() {
    let script = |version: &str| {
        format!(
            "local kept, Main = script.keep('kept', {{ n = 0 }}), {{ properties = {{ speed = 1, size = {version} }} }}
            function Main:onInit() self.say = self.say or function() return 'said' end end
            function Main:onUpgrade(old) print('upgrade from', old, kept.n) end
            function Main:onEnterFrame() kept.n += 1 print('v{version}', kept.n, self.speed, self.size, self.say(), object.getScale(self.object)) end
            return Main"
        )
    };
    let manifest = |version: &str| format!("name = 'game'\nversion = '{version}.0.0'\nautoload = ['main']");
    let folder = Folder::with(&[("pack.toml", &manifest("1")), ("behaviours/main.lua", &script("1"))]);
    folder.write("prefabs/main.toml", "behaviours.main.speed = 2");
    folder.orrery(&format!("{RUN} --ticks 3 --save a")).succeeds();
    let saved = fs::read(folder.path("../data/game/saves/a.save")).unwrap();

    folder.write("pack.toml", manifest("2"));
    folder.write("behaviours/main.lua", script("2"));
    folder.write("prefabs/main.toml", "scale = 3\nbehaviours.main.speed = 7");
    let ran = folder.orrery(&format!("{RUN} --ticks 1 --load a --save b")).succeeds();
    assert_eq!(ran.out, "upgrade from\t1.0.0\t3\nv2\t4\t7\t2\tsaid\t3\t3\t3\n");
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    assert_eq!(fs::read(folder.path("../data/game/saves/a.save")).unwrap(), saved);

    folder.write("pack.toml", manifest("1"));
    folder
        .orrery(&format!("{RUN} --ticks 1 --load b"))
        .ends_with(2, &["is from version 2.0.0 of `game`", "update the game"]);
}

#[test]
fn what_cannot_be_carried_over_is_named_and_the_rest_plays_on() {
    let script = |word: &str| {
        format!(
            "local Main = {{}}
            function Main:onInit()
              task.spawn(self, function() while true do task.wait(0) print('{word}') end end)
              task.spawn(self, function() while true do task.wait(0) print('same') end end)
              self.later = table.pack(function() return '{word}', {} end)
            end
            return Main",
            if word == "old" { "self" } else { "Main" }
        )
    };
    let folder = Folder::with_script(&script("old"));
    folder.write(
        "scenes/main.toml",
        "objects.thing.behaviours = { main = {}, extra = {} }\nobjects.rock.prefab = 'rock'",
    );
    folder.write("behaviours/extra.lua", "return { onEnterFrame = function() print('extra') end, onDestroy = print }");
    folder.write("prefabs/rock.toml", "shape.mesh = 'cube'");
    folder.write("mods/pets/pack.toml", "name = 'pets'\nversion = '1.2.0'\nautoload = ['pet']");
    folder.write("mods/pets/prefabs/pet.toml", "behaviours.pet = {}");
    folder.write(
        "mods/pets/behaviours/pet.lua",
        "return { onEnterFrame = function() print('pet') end, onDestroy = function() end }",
    );
    folder.orrery(&format!("{RUN} --ticks 3 --save a")).succeeds();

    folder.write("behaviours/main.lua", script("new"));
    folder.write("scenes/main.toml", "objects.thing.behaviours.main = {}");
    fs::remove_file(folder.path("behaviours/extra.lua")).unwrap();
    fs::remove_dir_all(folder.path("mods")).unwrap();
    let named = [
        "loaded without the mod `pets` 1.2.0",
        "loaded without the behaviour `game:extra`",
        "a task that was waiting in the function at game/behaviours/main.lua:3",
        "the function at game/behaviours/main.lua:5",
    ];
    assert_eq!(folder.orrery(&format!("{RUN} --ticks 2 --load a")).ends_with(0, &named).out, "same\nsame\n");
}

#[test]
fn a_file_that_cannot_be_loaded_is_refused_with_its_reason_and_left_as_it_was() {
    let folder = Folder::with_script(
        "return { onEnterFrame = function()
          if application.getTick() == 1 and #application.getSaves() > 0 then application.load('bad') end
          print(application.getTick())
        end }",
    );
    folder.orrery(&format!("{RUN} --ticks 30 --save good")).succeeds();
    let good = fs::read(folder.path("../data/game/saves/good.save")).unwrap();
    let header_with = |old: &str, new: &str| {
        let end = good.iter().position(|&byte| byte == b'\n').unwrap();
        [String::from_utf8_lossy(&good[..end]).replace(old, new).as_bytes(), &good[end..]].concat()
    };
    let other = Folder::with(&[("pack.toml", "name = 'other'")]);
    other.orrery(&format!("{RUN} --ticks 1 --save a")).succeeds();
    let cases = [
        (Vec::new(), "is damaged"),
        (good[..good.len() - 9].to_vec(), "is damaged"),
        ([&good[..], b"more"].concat(), "is damaged"),
        (header_with("\"tick\":30", "\"tick\":31"), "is damaged"),
        (header_with("\"savedGame\":1", "\"savedGame\":2"), "is in format 2, and this Orrery reads up to format 1"),
        (header_with("\"bytes\":", "\"bytes\":999999"), "is larger than any that Orrery writes"),
        ([&good[..], &vec![0; 65 << 20]].concat(), "is larger than any that Orrery writes"),
        (fs::read(other.path("../data/other/saves/a.save")).unwrap(), "is of another game, `other`"),
    ];
    for (bytes, reason) in cases {
        folder.write("../data/game/saves/bad.save", &bytes);
        assert_eq!(
            folder.orrery(&format!("{RUN} --ticks 3")).ends_with(1, &["the saved game `bad`", reason]).out,
            "1\n2\n3\n"
        );
        folder.orrery(&format!("{RUN} --ticks 3 --load bad")).ends_with(2, &[reason]);
        assert!(fs::read(folder.path("../data/game/saves/bad.save")).unwrap() == bytes);
    }
}

#[test]
#[cfg(unix)]
fn a_save_that_cannot_be_written_leaves_the_old_one_whole() {
    let folder = Folder::with_script(COUNTER);
    folder.orrery(&format!("{RUN} --ticks 9")).succeeds();
    let old = fs::read(folder.path("../data/game/saves/quick.save")).unwrap();
    folder.orrery_on_a_full_disk(&format!("{RUN} --ticks 9")).ends_with(1, &["the game was not saved as `quick`"]);
    assert_eq!(fs::read(folder.path("../data/game/saves/quick.save")).unwrap(), old);
}

#[test]
fn a_mod_may_save_but_can_change_no_saved_game_but_its_own() {
    let folder = Folder::with_script(COUNTER);
    folder.write("mods/a/pack.toml", "name = 'a'\nautoload = ['it']");
    folder.write("mods/a/prefabs/it.toml", "behaviours.it = {}");
    folder.write(
        "mods/a/behaviours/it.lua",
        "return { onEnterFrame = function() if application.getTick() > 5 then
          print(pcall(application.save, 'auto'), pcall(application.save, 'quick'), (pcall(application.deleteSave, 'quick')))
        end end }",
    );
    assert_eq!(
        folder.orrery(&format!("{RUN} --ticks 7")).succeeds().out,
        "init\ntrue\tfalse\tfalse\ntrue\tfalse\tfalse\n"
    );
}

#[test]
fn a_saved_game_holds_none_of_its_scripts_code() {
    let folder =
        Folder::with_script("return { onInit = function(self) self.f = function() return 'only in the code' end end }");
    folder.orrery(&format!("{RUN} --ticks 1 --save a")).succeeds();
    let (_, state) =
        orrery_api::save_file::unpack("a", &fs::read(folder.path("../data/game/saves/a.save")).unwrap()).unwrap();
    let state = String::from_utf8_lossy(&state);
    assert!(state.contains("game/behaviours/main.lua") && !state.contains("only in the code"));
}
