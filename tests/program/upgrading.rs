//! `onUpgrade`, for saved values and for a game that is running.

use crate::mods::zip;
use crate::support::{Folder, Running};

const KEEPER: &str = "return {
  onUpgrade = function(self, old) print('upgrade', old) FAULT storage.set('coins', storage.get('coins', 0) * 10) end,
  onInit = function() print('init', storage.get('coins')) storage.set('coins', storage.get('coins', 1)) end,
}";

fn run_version(folder: &Folder, version: &str, fault: &str, flags: &str) -> String {
    folder.write("pack.toml", format!("name = 'game'\nversion = '{version}'\nautoload = ['keeper']"));
    folder.write("prefabs/keeper.toml", "behaviours.keeper = {}");
    folder.write("behaviours/keeper.lua", KEEPER.replace("FAULT", fault));
    let ran =
        folder.orrery(&format!("run game --headless --ticks 1 {flags}")).ends_with((!fault.is_empty()).into(), &[]);
    ran.out.trim().replace(['\t', '\n'], " ")
}

#[test]
fn it_runs_once_for_each_newer_version_and_again_if_it_fails() {
    let folder = Folder::with(&[]);
    let run = |version, fault| run_version(&folder, version, fault, "--data data");
    assert_eq!([run("1.0.0", ""), run("1.0.0", "")], ["init nil", "init 1"]);
    assert_eq!(run("1.2.0", "storage.set('other', 1) error('no')"), "upgrade 1.0.0");
    assert_eq!([run("1.10.0", ""), run("1.10.0", "")], ["upgrade 1.0.0 init 10", "init 10"]);
    assert_eq!([run("1.0.0", ""), run("1.10.0", "")], ["init 10", "init 10"]);
}

#[test]
fn values_from_before_versions_were_kept_are_of_0_0_0_in_a_replay_too() {
    let folder = Folder::with(&[("../data/game/storage.json", r#"{ "format": 1, "values": { "coins": 4 } }"#)]);
    let said = "upgrade 0.0.0 init 40";
    assert_eq!(run_version(&folder, "0.2.0", "", "--data data --record first.replay"), said);
    assert_eq!(run_version(&folder, "0.2.0", "", "--replay first.replay"), said);
    assert_eq!(run_version(&folder, "0.2.0", "", "--data data --record second.replay"), "init 40");
    assert_eq!(run_version(&folder, "0.2.0", "", "--replay second.replay"), "init 40");
}

#[test]
fn a_newer_version_that_is_dropped_in_keeps_self_and_starts_again() {
    let version = |version: &str, script: &str| {
        let manifest = format!("name = 'a'\nversion = '{version}'\nautoload = ['it']");
        zip(&[
            ("pack.toml", manifest.as_bytes()),
            ("prefabs/it.toml", b"behaviours.it = {}"),
            ("behaviours/it.lua", script.as_bytes()),
        ])
    };
    let old = "return { onInit = function(self) self.count = 7 timer.every(self, 0.01, 'onBeat') print('old') end,
        onBeat = function() end }";
    let new = "return { onUpgrade = function(self, old) print('upgrade', old, self.count) end,
        onInit = function(self) self.list = { 'new' } end, onReload = function() error('reloaded') end,
        onEnterFrame = function(self) print(self.list[1]) end }";
    let folder = Folder::with(&[]);
    folder.write("mods/a-1.zip", version("1.0.0", old));
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("old");
    folder.write("mods/a-2.zip", version("2.0.0", new));
    assert_eq!(game.wait_for("upgrade"), "upgrade\t1.0.0\t7");
    (0..5).for_each(|_| drop(game.wait_for("new")));
    assert_eq!(game.interrupt(), 0, "{:#?}", game.seen);
    assert_eq!(game.seen.iter().filter(|line| line.starts_with("upgrade")).count(), 1);
}
