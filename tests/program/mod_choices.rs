//! What mods say of themselves, which of them are on, their settings, and unpacking a game to mod it.

use crate::mods::{add_mod, zip};
use crate::support::{Folder, Running};

/// It prints each mod's name and state, and runs the code of the file `orders` in its first tick.
const LISTING: &str = "return { onEnterFrame = function()
  if application.getTick() == 1 then require('orders') end
  local words = {}
  for _, mod in mods.list() do
    local state = if mod.loaded then 'on' elseif mod.needs then `needs {mod.needs}` elseif mod.error then 'out' else 'off'
    table.insert(words, `{mod.name} {state}`)
  end
  print(table.concat(words, ', '))
end }";

fn listing_game() -> Folder {
    let folder = Folder::with_script(LISTING);
    folder.write("lib/orders.lua", "return 0");
    folder
}

/// Gives orders in one run, and waits for their effect. Returns what the next run lists at its start.
fn after(folder: &Folder, orders: &str, effect: &str) -> String {
    folder.write("lib/orders.lua", format!("if application.getTick() > 0 then {orders} end"));
    let mut game = Running::start(folder.command("run game --headless --data data"));
    game.wait_for(effect);
    game.interrupt();
    folder.write("lib/orders.lua", "return 0");
    let ran = folder.orrery("run game --headless --ticks 1 --data data");
    format!("{} {}", ran.status, ran.out.trim())
}

#[test]
fn a_library_s_dependants_go_off_and_come_back_with_it() {
    let folder = listing_game();
    for (name, manifest) in [("lib", ""), ("a", "depends.lib = '*'"), ("b", "depends.a = '*'")] {
        add_mod(&folder, &format!("mods/{name}"), manifest, &[]);
    }
    add_mod(&folder, "mods/c", "depends.lib = { optional = true }", &[]);
    let off = "a needs lib, b needs a, c on, lib off";
    assert_eq!(after(&folder, "mods.setEnabled('lib', false)", off), format!("0 {off}"));
    let on = "a on, b on, c on, lib on";
    assert_eq!(after(&folder, "mods.setEnabled('b', true)", on), format!("0 {on}"));
}

#[test]
fn of_two_mods_that_conflict_the_later_waits_until_the_other_is_off() {
    for declarer in ["a", "b"] {
        let folder = listing_game();
        for (name, other) in [("a", "b"), ("b", "a")] {
            let manifest = if name == declarer { format!("conflicts = ['{other}', 'absent']") } else { String::new() };
            add_mod(&folder, &format!("mods/{name}"), &manifest, &[]);
        }
        let said = ["`b` was left out: `b` conflicts with `a`", &format!("{declarer}/pack.toml:2")];
        assert_eq!(folder.play(1).ends_with(1, &said).out, "a on, b out\n");
        assert_eq!(after(&folder, "mods.setEnabled('a', false)", "a off, b on"), "0 a off, b on");
    }
}

#[test]
fn a_mod_cannot_stop_a_game_by_conflicting_with_it() {
    let folder = listing_game();
    folder.write("pack.toml", "name = 'game'\ndepends.a = { optional = true }");
    add_mod(&folder, "mods/a", "conflicts = ['game']", &[]);
    assert_eq!(folder.play(1).ends_with(1, &["`a` conflicts with `game`"]).out, "a out\n");
}

#[test]
fn a_named_mod_finds_a_dependency_that_lies_beside_it() {
    let folder = listing_game();
    add_mod(&folder, "../elsewhere/a", "depends.lib = '*'", &[]);
    folder.write("../elsewhere/lib-1.0.0.zip", zip(&[("pack.toml", b"name = 'lib'")]));
    assert_eq!(folder.orrery("run game --mod elsewhere/a --headless --ticks 1").succeeds().out, "a on, lib on\n");
}

#[test]
fn a_mod_that_is_off_still_says_what_it_is() {
    let script = "return { onEnterFrame = function()
      local mod = mods.list()[1]
      hud.image(mod.icon)
      print(mod.title, mod.description, table.concat(mod.authors, '+'), mod.loaded)
    end }";
    let folder = Folder::with_script(script);
    add_mod(&folder, "mods/a", "title = 'A'\ndescription = 'More.'\nauthors = ['X', 'Y']\nicon = 'face'", &[]);
    folder.write("mods/a/assets/face.png", include_bytes!("../../scripts/std/assets/icon.png"));
    folder.write("../data/settings.json", r#"{ "format": 1, "values": { "modsOff.game": ["a"] } }"#);
    assert_eq!(folder.orrery("run game --headless --ticks 1 --data data").succeeds().out, "A\tMore.\tX+Y\tfalse\n");
}

#[test]
fn a_bundled_game_s_examples_are_off_until_they_are_chosen_and_a_replay_has_them() {
    let folder = Folder::with(&[]);
    let hash = |flags: &str| {
        folder.orrery(&format!("run bastion --headless --stats game/stats.json {flags}")).succeeds();
        serde_json::from_str::<serde_json::Value>(&folder.read("stats.json")).unwrap()["hash"].clone()
    };
    let run = "--scene main --ticks 30 --data data";
    let (plain, named) = (hash(run), hash(&format!("{run} --mod bastion-nova")));
    folder.write("../data/settings.json", r#"{ "format": 1, "values": { "modsOn.bastion": ["bastion-nova"] } }"#);
    assert_ne!(plain, named);
    assert_eq!(hash(&format!("{run} --record nova.replay")), named);
    assert_eq!(hash("--replay nova.replay"), named);
}

#[test]
fn declared_settings_are_kept_for_each_game_and_checked() {
    let folder = listing_game();
    let declared = "[settings]\nrate = { default = 1, min = 0.5, max = 4, doc = 'How fast' }\nvolume = 'loud'";
    let script = "return { onInit = function() print(settings.get('rate'), settings.get('volume')) end }";
    let files = [("prefabs/it.toml", "behaviours.it = {}"), ("behaviours/it.lua", script)];
    add_mod(&folder, "mods/a", &format!("autoload = ['it']\n{declared}"), &files);
    let orders = "assert(settings.get('volume') == 1 and #settings.list() == 0)
        local rate = settings.list('a')[1]
        assert(rate.name == 'a:rate' and rate.max == 4 and rate.doc == 'How fast' and settings.list('a')[2].min == nil)
        for _, wrong in { 5, 'two', { 1 } } do assert(not pcall(settings.set, 'a:rate', wrong)) end
        settings.set('a:rate', 3) print('set')";
    assert_eq!(after(&folder, orders, "set"), "0 3\tloud\na on");

    folder.write(
        "mods/a/pack.toml",
        format!("name = 'a'\nautoload = ['it']\n{}", declared.replace("max = 4", "max = 2")),
    );
    assert!(folder.orrery("run game --headless --ticks 1 --data data").succeeds().out.starts_with("1\tloud"));
    for (wrong, said) in
        [("rate = { type = 'prefab' }", "a number, a boolean or a string"), ("rate = { defalt = 1 }", "`type`")]
    {
        folder.write("mods/a/pack.toml", format!("name = 'a'\n[settings]\n{wrong}"));
        folder.play(1).ends_with(1, &["`a` was left out", "a/pack.toml:3", said]);
    }
}

#[test]
fn an_unpacked_game_passes_its_tests_and_nothing_is_written_over() {
    let folder =
        Folder::with(&[("tests/a_test.lua", "it('runs', function() expect(1).toBe(1) end)"), ("README.md", "Hi")]);
    folder.orrery("unpack tube-spiral spiral").succeeds();
    folder.orrery("test spiral").succeeds();
    folder.orrery("unpack tube game").ends_with(2, &["not an empty folder"]);
    folder.orrery("unpack tbue new").ends_with(2, &["did you mean `tube`?"]);
    folder.orrery("bundle game").succeeds();
    folder.orrery("unpack game-0.0.0.zip deep/copy").succeeds();
    assert_eq!(folder.read("../deep/copy/README.md"), "Hi");
    assert!(folder.orrery("test deep/copy").succeeds().out.contains("1 passed"));
}
