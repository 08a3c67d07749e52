//! Mods that add to lists and change every prefab of a kind, and what `check` says of mods that clash.

use crate::mods::{add_mod, game};
use crate::support::{Folder, Running};

const MENU: &str = "return { properties = {
    levels = { type = 'list', of = { type = 'prefab' } }, numbers = { type = 'list', of = 'number', default = { 1 } },
    size = 1 },
  onInit = function(self) print(table.concat(self.levels, ' '), table.concat(self.numbers, ' ')) end }";

fn menu_game() -> Folder {
    Folder::with(&[
        ("behaviours/menu.lua", MENU),
        ("prefabs/first.toml", "tags = []"),
        ("scenes/main.toml", "objects.menu.behaviours.menu.levels = ['first']"),
    ])
}

fn patch_menu(folder: &Folder, name: &str, keys: &str) {
    let patch = format!("[objects.menu.behaviours.menu]\n{keys}");
    let files = [("patches/game/scenes/main.toml", &*patch), ("prefabs/own.toml", "tags = []")];
    add_mod(folder, &format!("mods/{name}"), "", &files);
}

#[test]
fn two_mods_append_to_one_list_or_to_its_default() {
    let folder = menu_game();
    patch_menu(&folder, "a", "append.levels = ['a:own']\nappend.numbers = [2]");
    patch_menu(&folder, "b", "append.levels = ['b:own', 'first']\nappend.numbers = [3]");
    assert_eq!(folder.play(1).succeeds().out, "game:first a:own b:own game:first\t1 2 3\n");
    assert_eq!(folder.orrery("check game").succeeds().out, "no problems found\n");
    let listing = folder.orrery("packs game").succeeds().out;
    assert!(
        listing.contains("append.numbers = [2]  (a)\n") && listing.contains("append.numbers = [3]  (b)\n"),
        "{listing}"
    );

    patch_menu(&folder, "c", "numbers = [7]\nappend.numbers = [8]\nremove = ['levels']");
    assert_eq!(folder.play(1).succeeds().out, "\t7 8\n");
    folder
        .orrery("check game")
        .ends_with(1, &["`c` replaces `objects.menu.behaviours.game:menu.numbers`", "`a` appends to"]);
}

#[test]
fn a_mistake_in_append_is_named_with_its_line() {
    for (keys, said) in [
        ("append.levels = 'first'", "put the items in brackets"),
        ("append.size = [2]", "`size` is not a list"),
        ("append.levls = []", "did you mean `levels`?"),
        ("append.numbers = ['two']", "must be a number"),
        ("append.levels = ['nowhere']", "unknown prefab `game:nowhere`"),
    ] {
        let folder = menu_game();
        patch_menu(&folder, "a", keys);
        let ran = folder.play(1).ends_with(1, &["`a` was left out", said, "a/patches/game/scenes/main.toml:2"]);
        assert_eq!(ran.out, "game:first\t1\n");
    }
}

#[test]
fn append_reaches_tags_and_data_files() {
    let script = "return { onInit = function(self)
      print(object.hasTag(self.object, 'old'), object.hasTag(self.object, 'new'), table.concat(script.getData('loot').drops))
    end }";
    let folder = Folder::with_script(script);
    folder.write("scenes/main.toml", "objects.thing = { tags = ['old'], behaviours.main = {} }");
    folder.write("data/loot.json", r#"{ "drops": ["a"] }"#);
    let files = [
        ("patches/game/scenes/main.toml", "objects.thing.append.tags = ['new']"),
        ("patches/game/data/loot.toml", "append.drops = ['b']"),
    ];
    add_mod(&folder, "mods/a", "", &files);
    assert_eq!(folder.play(1).succeeds().out, "true\ttrue\tab\n");
}

const DOUBLING: &str = "return function(prefabs)
  for _, prefab in prefabs do
    if prefab.tags and table.find(prefab.tags, 'enemy') then
      prefab.behaviours['game:unit'].health *= settings.get('factor')
    end
  end
end";

fn army() -> Folder {
    let unit = "return { properties = { health = 1, shot = { type = 'prefab' } }, onEnterFrame = function(self)
      print(object.getName(self.object), self.health, object.hasTag(self.object, 'enemy'))
    end }";
    let folder = Folder::with(&[
        ("behaviours/unit.lua", unit),
        ("prefabs/friend.toml", "behaviours.unit = { health = 5, shot = 'grunt' }"),
        ("prefabs/grunt.toml", "tags = ['enemy']\nbehaviours.unit.health = 10\nchildren.flag.shape.mesh = 'cube'"),
        ("prefabs/boss.toml", "prefab = 'grunt'\nscale = 2"),
        ("scenes/main.toml", "objects = { friend.prefab = 'friend', grunt.prefab = 'grunt', boss.prefab = 'boss' }"),
    ]);
    add_mod(&folder, "mods/hard", "settings.factor = 2", &[("patches/game/prefabs.lua", DOUBLING)]);
    folder
}

#[test]
fn a_script_changes_each_prefab_once_and_after_every_toml_patch() {
    let folder = army();
    add_mod(&folder, "mods/later", "", &[("patches/game/prefabs/grunt.toml", "behaviours.unit.health = 11")]);
    let peace = "return function(prefabs)
      prefabs['game:grunt'].tags = {}
      prefabs.grunt.behaviours.unit.health += 1
      prefabs.friend.behaviours.unit = nil
    end";
    add_mod(&folder, "mods/peace", "", &[("patches/game/prefabs.luau", peace)]);
    assert_eq!(folder.play(1).succeeds().out, "grunt\t23\tfalse\nboss\t22\ttrue\n");
    folder.orrery("check game").succeeds();
    let (listing, key) = (folder.orrery("packs game").succeeds().out, "behaviours.game:unit.health");
    assert!(
        listing.contains(&format!("{key} = 11  (later, overridden)\n  {key} = 22  (hard)\n  {key} = 23  (peace)")),
        "{listing}"
    );
}

#[test]
fn a_script_with_a_mistake_leaves_its_mod_out() {
    for (script, said) in [
        ("return function(all)\nall.grunt.behaviours.unit.helth = 1 end", "prefabs.lua:2"),
        ("return function(all) all.nobody.scale = 1 end", "attempt to index nil"),
        ("return function(all) all.grnt = {} end", "did you mean `grunt`?"),
        ("return function(all) all.grunt = nil end", "must stay a table"),
        ("return function(all) all.grunt.scale = print end", "`scale` cannot be a function"),
        ("return function(all) all.grunt.children.flag.children = { loop = all.grunt } end", "contains itself"),
        ("return function() scene.spawn {} end", "cannot make objects"),
        ("return function() while true do end end", "ran for over 2 s"),
        ("return {}", "must return a function"),
    ] {
        let folder = army();
        folder.write("mods/hard/patches/game/prefabs.lua", script);
        assert!(folder.play(1).ends_with(1, &["`hard` was left out", said]).out.contains("grunt\t10"));
    }
}

#[test]
fn a_script_follows_saves_and_is_undone_when_its_mod_goes() {
    let folder = army();
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("boss\t20");
    folder.write("prefabs/grunt.toml", "tags = ['enemy']\nbehaviours.unit.health = 30");
    game.wait_for("boss\t60");
    folder.write("mods/hard/patches/game/prefabs.lua", DOUBLING.replace("*=", "+= nil +"));
    game.wait_for("prefabs.lua:4");
    game.wait_for("boss\t60");
    folder.write("mods/hard/patches/game/prefabs.lua", DOUBLING.replace("*=", "+="));
    game.wait_for("boss\t32");
    std::fs::remove_dir_all(folder.path("mods/hard")).unwrap();
    game.wait_for("boss\t30");
}

#[test]
fn scripts_list_read_and_spawn_prefabs_and_a_setting_changes_them() {
    let folder = army();
    let test = "it('reads', function()
      expect(scene.getPrefabs('enemy')).toEqual { 'game:boss', 'game:grunt' }
      expect(table.find(scene.getPrefabs(), 'std:bullet')).never.toBe(nil)
      expect(scene.getPrefab('game:friend')).toEqual { behaviours = { ['game:unit'] = { health = 5, shot = 'game:grunt' } } }
      local boss = scene.getPrefab('game:boss')
      expect({ boss.prefab, boss.scale, boss.children.flag.shape.mesh }).toEqual { nil, 2, 'cube' }
      expect(object.getBehaviour(scene.spawn(boss), 'game:unit').health).toBe(20)
      for _, name in scene.getPrefabs() do
        if name ~= 'std:wormSegment' then scene.destroy(scene.spawn(scene.getPrefab(name))) end
      end
      local grunt = object.getBehaviour(scene.spawn('game:grunt'), 'game:unit')
      settings.set('factor', 3)
      sim.step()
      expect(grunt.health).toBe(30)
    end)";
    folder.write("mods/hard/pack.toml", "name = 'hard'\ndepends.game = '*'\nsettings.factor = 2");
    folder.write("mods/hard/tests/reading_test.lua", test);
    folder.orrery("test game/mods/hard").succeeds();
}

#[test]
fn check_names_a_button_that_the_game_uses() {
    let folder = game();
    add_mod(&folder, "mods/a", "input.dash = ['space', 'escape', 'e', 'enter']", &[]);
    let said = "`a:dash` is on the button `space`, which the game uses for `game:fire`";
    assert_eq!(folder.orrery("check game").ends_with(0, &[said, "a/pack.toml:2"]).out, "1 warning\n");
    folder.write("prefabs/menu.toml", "behaviours.'std:pauseMenu' = {}");
    assert_eq!(
        folder.orrery("check game").ends_with(0, &["`escape`, which the game uses for `std:pause`"]).out,
        "2 warnings\n"
    );
}

#[test]
fn check_names_two_mods_that_replace_one_handler_unless_the_later_calls_the_old() {
    let replacing = "return function(Ship)\nfunction Ship:describe() return 'mine' end end";
    let assigning = "return function(It)\nIt.describe = function() return 'mine' end end";
    let calling =
        "return function(Ship) local old = Ship.describe Ship.describe = function(self) return old(self) end end";
    for (first, second, status) in [(replacing, assigning, 1), (calling, replacing, 1), (replacing, calling, 0)] {
        let folder = game();
        add_mod(&folder, "mods/a", "", &[("patches/game/behaviours/ship.lua", first)]);
        folder.orrery("check game").succeeds();
        add_mod(&folder, "mods/b", "", &[("patches/game/behaviours/ship.lua", second)]);
        let said =
            ["`a` and `b` both replace `describe` of game/behaviours/ship.lua", "b/patches/game/behaviours/ship.lua:2"];
        folder.orrery("check game").ends_with(status, &said[..2 * status as usize]);
    }
}
