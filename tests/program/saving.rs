//! Hot reload from real files, saved in the ways that editors and git save them.

use std::fs;

use crate::support::{Folder, Running};

const SCRIPT: &str = "behaviours/main.lua";

/// Prints its version in every tick, and checks that no tick was lost to it.
fn version(word: &str) -> String {
    format!(
        "local Main = {{ properties = {{ speed = 1 }}, state = {{ frames = 0 }} }}
        function Main:onEnterFrame()
          self.frames += 1
          assert(self.frames == application.getTick())
          print('{word}', self.speed)
        end
        return Main"
    )
}

fn start() -> (Folder, Running) {
    let folder = Folder::with_script(&version("first"));
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("first");
    (folder, game)
}

/// Lets the game's own ticks pass, so that a slow machine is given longer.
fn wait_ticks(game: &mut Running, word: &str, ticks: usize) {
    (0..ticks).for_each(|_| drop(game.wait_for(word)));
}

fn ends_cleanly(mut game: Running) {
    assert_eq!(game.interrupt(), 0);
    assert!(!game.has_said("error"), "{:#?}", game.seen.iter().filter(|line| !line.contains('\t')).collect::<Vec<_>>());
}

#[test]
fn in_place_by_rename_and_by_way_of_a_backup() {
    let (folder, mut game) = start();
    folder.write(SCRIPT, version("again"));
    game.wait_for("again");

    folder.write("behaviours/main.lua.tmp", version("renamed"));
    fs::rename(folder.path("behaviours/main.lua.tmp"), folder.path(SCRIPT)).unwrap();
    game.wait_for("renamed");

    fs::rename(folder.path(SCRIPT), folder.path("behaviours/main.lua~")).unwrap();
    folder.write(SCRIPT, version("backed up"));
    game.wait_for("backed up");
    ends_cleanly(game);
}

/// The first piece is a valid scene without the object, which would lose its state.
#[cfg(target_os = "linux")]
#[test]
fn in_slow_pieces() {
    use std::io::Write;

    let (folder, mut game) = start();
    let mut file = fs::File::create(folder.path("scenes/main.toml")).unwrap();
    for piece in ["sky.color = \"#000000\"\n", "[objects.thing]\nbehaviours.main = { sp", "eed = 25 }\n"] {
        wait_ticks(&mut game, "first\t1", 8);
        file.write_all(piece.as_bytes()).unwrap();
    }
    drop(file);
    game.wait_for("first\t25");
    ends_cleanly(game);
}

#[test]
fn with_a_folder_or_the_whole_pack_replaced() {
    let (folder, mut game) = start();
    fs::remove_dir_all(folder.path("behaviours")).unwrap();
    folder.write(SCRIPT, version("checked out"));
    game.wait_for("checked out");
    folder.write(SCRIPT, version("edited after"));
    game.wait_for("edited after");

    for path in ["pack.toml", "scenes/main.toml"] {
        folder.write(&format!("../next/{path}"), fs::read(folder.path(path)).unwrap());
    }
    folder.write(&format!("../next/{SCRIPT}"), version("swapped"));
    let (root, parent) = (folder.path("").canonicalize().unwrap(), folder.path("..").canonicalize().unwrap());
    fs::remove_dir_all(&root).unwrap();
    fs::rename(parent.join("next"), &root).unwrap();
    game.wait_for("swapped");
    folder.write(SCRIPT, version("edited at last"));
    game.wait_for("edited at last");
    ends_cleanly(game);
}

#[test]
fn the_last_good_version_plays_on_through_bad_saves() {
    let (folder, mut game) = start();
    let bad_saves: [(&[u8], &str); 3] =
        [(b"local x = = 1", "main.lua:1"), (b" \n", "is blank"), (b"\xff\xfer\0", "UTF-16")];
    for (bytes, complaint) in bad_saves {
        folder.write(SCRIPT, bytes);
        game.wait_for(complaint);
        wait_ticks(&mut game, "first", 3);
    }
    fs::remove_file(folder.path(SCRIPT)).unwrap();
    game.wait_for("is missing");
    wait_ticks(&mut game, "first", 3);
    folder.write(SCRIPT, version("mended"));
    game.wait_for("mended");
    assert_eq!(game.interrupt(), 0, "bad saves that were mended are no failure");
}

#[test]
fn a_bad_save_that_stands_fails_the_run() {
    let (folder, mut game) = start();
    folder.write("scenes/main.toml", "[objects.thing]\nscael = 2");
    game.wait_for("did you mean `scale`?");
    assert_eq!(game.interrupt(), 1);
}

#[test]
fn a_dependency_s_module_reloads_those_that_require_it_and_a_note_names_old_tasks() {
    let script = "local word = require('@base/word')\nlocal function nap() task.wait(1000) end
        return { onInit = function(self) task.spawn(self, nap) end, onEnterFrame = function() print(word) end }";
    let folder = Folder::with_script(script);
    folder.write("pack.toml", "name = \"game\"\ndepends.base = \"*\"");
    folder.write("../base/pack.toml", "name = \"base\"");
    folder.write("../base/lib/word.lua", "return 'old'");
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("old");
    folder.write("../base/lib/word.lua", "return 'brand new'");
    game.wait_for("brand new");
    assert_eq!(game.interrupt(), 0);
    assert!(
        game.has_said("note: a waiting task of `game:main` (`nap`)") && game.has_said("game/behaviours/main.lua:2")
    );
}

#[test]
fn a_file_that_nothing_uses_may_be_renamed_or_deleted() {
    let folder = Folder::with_script(&version("first"));
    let unused = [
        ("lib/a.lua", "return 1"),
        ("behaviours/a.lua", "return {}"),
        ("prefabs/a.toml", "scale = 2"),
        ("materials/a.toml", "color = \"#ff0000\""),
    ];
    unused.iter().for_each(|(path, text)| folder.write(path, text));
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("first");
    for (path, _) in unused {
        fs::rename(folder.path(path), folder.path(&path.replace("/a.", "/b."))).unwrap();
    }
    wait_ticks(&mut game, "first", 90);
    ends_cleanly(game);
}

#[test]
fn a_checkout_may_delete_a_module_together_with_its_use() {
    let folder = Folder::with_script(&format!("require('helper') {}", version("first")));
    folder.write("lib/helper.lua", "return 1");
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("first");
    fs::remove_dir_all(folder.path("lib")).unwrap();
    folder.write(SCRIPT, version("other"));
    wait_ticks(&mut game, "other", 90);
    assert_eq!(game.interrupt(), 0);
}
