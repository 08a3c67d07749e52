//! Mods: where they are found, how their patches stack, and what becomes of a broken one.

use std::fs;
use std::io::Write;
use std::path::Path;

use crate::support::{Folder, Ran, Running, command};

const SHIP: &str = "local Ship = { properties = { speed = 1, word = '' }, state = { frames = 0 } }
function Ship:describe() return require('greeting').text end
function Ship:onEnterFrame()
  self.frames += 1
  assert(self.frames == application.getTick())
  print(self:describe(), self.speed, self.word, #scene.findTagged('extra'))
end
return Ship";
const PLAIN: &str = "hi\t1\t\t0\n";

pub fn game() -> Folder {
    Folder::with(&[
        ("pack.toml", "name = \"game\"\nversion = \"1.2.0\"\ninput.fire = [\"space\"]"),
        ("behaviours/ship.lua", SHIP),
        ("lib/greeting.lua", "return { text = 'hi' }"),
        ("prefabs/ship.toml", "behaviours.ship = {}\nchildren.flag = {}"),
        ("scenes/main.toml", "objects.ship.prefab = \"ship\"\nobjects.eye.orbit.center = \"flag\""),
    ])
}

/// `place` is from the game's folder. Its last part is the mod's name.
pub fn add_mod(folder: &Folder, place: &str, manifest: &str, files: &[(&str, &str)]) {
    folder
        .write(&format!("{place}/pack.toml"), format!("name = \"{}\"\n{manifest}", place.rsplit('/').next().unwrap()));
    files.iter().for_each(|(path, text)| folder.write(&format!("{place}/{path}"), text));
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn wrapping(word: &str) -> String {
    format!(
        "return function(Ship) local old = Ship.describe function Ship:describe() return old(self) .. '{word}' end end"
    )
}

#[test]
fn patches_stack_in_load_order() {
    let folder = game();
    for (place, manifest, speed) in [("mods/a", "depends.z = \"*\"", 2), ("../m", "", 3), ("mods/z", "", 4)] {
        let word = &place[place.len() - 1..];
        let data = format!("behaviours.ship.speed = {speed}\ntags = [\"{word}\"]\nchildren.{word}.tags = [\"extra\"]");
        let module = format!("return function(greeting) greeting.text ..= '{}' end", word.to_uppercase());
        let files = [
            ("patches/game/prefabs/ship.toml", &*data),
            ("patches/game/behaviours/ship.luau", &wrapping(word)),
            ("patches/game/lib/greeting.lua", &module),
        ];
        add_mod(&folder, place, manifest, &files);
    }
    assert_eq!(folder.orrery("run game --mod m --headless --ticks 1").succeeds().out, "hiMZAmza\t2\t\t3\n");
    let listing = folder.orrery("packs game --mod m").succeeds().out;
    let order: Vec<_> = listing.lines().skip(1).take(5).map(|line| line.split_whitespace().nth(1).unwrap()).collect();
    assert_eq!(order, ["std", "game", "m", "z", "a"]);
    assert!(listing.contains("speed = 4  (z, overridden)\n  behaviours.game:ship.speed = 2  (a)\n"), "{listing}");
}

#[test]
fn a_patch_names_the_game_s_things_bare_and_may_remove_and_skip() {
    let folder = game();
    let files = [
        (
            "patches/game/scenes/main.toml",
            "objects.remove = [\"eye\"]\nobjects.rock.prefab = \"a:rock\"\nobjects.ship.behaviours.ship.word = \"w\"",
        ),
        ("patches/game/prefabs/ship.toml", "children.remove = [\"flag\"]"),
        ("patches/absent/prefabs/any.toml", "nonsense = 1"),
        ("prefabs/rock.toml", "tags = [\"extra\"]"),
        (
            "patches/game/behaviours/ship.lua",
            "return function(Ship)
            Ship.properties.load = { type = 'prefab', default = 'rock' }
            function Ship:describe() return self.load end end",
        ),
    ];
    add_mod(&folder, "../a", "[depends]\ngame = \"^1.2\"\nabsent = { optional = true }", &files);
    assert_eq!(folder.orrery("run a --headless --ticks 1").succeeds().out, "a:rock\t1\tw\t1\n");
}

#[test]
fn a_broken_mod_is_left_out_with_those_that_need_it_and_the_game_plays_on() {
    let cases: [(&str, (&str, &str), &[&str]); 11] = [
        ("format = 9", ("readme", ""), &["bad/pack.toml:2", "newer Orrery"]),
        ("depends.game = \"^2\"", ("readme", ""), &["^2", "1.2.0"]),
        ("depends.needy = \"*\"", ("readme", ""), &["needy -> bad -> needy"]),
        ("input.\"game:fier\" = [\"j\"]", ("readme", ""), &["did you mean `fire`?"]),
        ("autoload = [\"gone\"]", ("readme", ""), &["bad/pack.toml:2", "prefabs/gone.toml"]),
        (
            "",
            ("patches/game/prefabs/ship.toml", "\nbehaviours.ship.sped = 2"),
            &["bad/patches/game/prefabs/ship.toml:2", "`speed`"],
        ),
        ("", ("patches/game/prefabs/Ship.toml", "scale = 2"), &["did you mean `ship`?"]),
        ("", ("patches/game/prefabs/ship.toml", "remove = [\"children\"]"), &["game/scenes/main.toml:2", "`flag`"]),
        ("", ("patches/game/behaviours/ship.lua", "return {}"), &["must return a function"]),
        (
            "",
            ("patches/game/lib/greeting.lua", "return function(it)\n it.text = 'spoilt' error('no') end"),
            &["greeting.lua:2"],
        ),
        ("", ("Behaviours/x.lua", "return {}"), &["wrong case", "`behaviours/x.lua`"]),
    ];
    for (manifest, file, phrases) in cases {
        let folder = game();
        add_mod(&folder, "mods/bad", manifest, &[file]);
        add_mod(
            &folder,
            "mods/needy",
            "depends.bad = \"*\"",
            &[("patches/game/prefabs/ship.toml", "behaviours.ship.speed = 9")],
        );
        add_mod(&folder, "mods/well", "", &[("patches/game/behaviours/ship.lua", &wrapping("!"))]);
        let ran = folder.play(1).ends_with(1, phrases).ends_with(1, &["`bad` was left out", "`needy` was left out"]);
        assert_eq!(ran.out, "hi!\t1\t\t0\n");
        folder.orrery("check game").ends_with(1, phrases);
    }
}

#[test]
fn two_packs_of_one_name_are_both_named() {
    let folder = game();
    add_mod(&folder, "mods/a", "", &[]);
    folder.write("mods/copy.zip", zip(&[("pack.toml", b"name = \"a\"")]));
    assert_eq!(folder.play(1).ends_with(1, &["two packs are named `a`", "mods/a", "copy.zip"]).out, PLAIN);
}

#[test]
fn zips_load_as_people_make_them() {
    for (name, top, slash) in [("a.zip", "", "/"), ("Mod (1).ZIP", "Mön Mod/", "/"), ("b.zip", "top\\", "\\")] {
        let folder = game();
        let (manifest, patch) =
            (format!("{top}pack.toml"), format!("{top}{}", "patches/game/prefabs/ship.toml".replace('/', slash)));
        let entries: [(&str, &[u8]); 4] = [
            (&manifest, b"\xef\xbb\xbfname = \"a\"\r\n"),
            (&patch, b"behaviours.ship.speed = 30"),
            ("__MACOSX/._pack.toml", b"\0\x05"),
            ("README.txt", b"\xff"),
        ];
        folder.write(&format!("mods/{name}"), zip(&entries));
        folder.write("mods/readme.txt", "put mods here");
        assert_eq!(folder.play(1).succeeds().out, "hi\t30\t\t0\n", "{name}");
    }
}

#[test]
fn a_zip_that_is_made_anew_still_gives_the_file_that_is_asked_for() {
    let folder = game();
    let (manifest, wanted): ((_, &[u8]), (_, &[u8])) = (("pack.toml", b"name = 'a'"), ("assets/z.bin", b"wanted"));
    folder.write("a.zip", zip(&[manifest, wanted]));
    let request = orrery_content::LoadRequest { pack: folder.path("a.zip"), ..Default::default() };
    let content = request.open().unwrap();
    folder.write("a.zip", zip(&[manifest, ("assets/a.bin", b"another"), wanted]));
    assert_eq!(*content.main().bytes("assets/z.bin").unwrap(), *b"wanted");
}

#[test]
fn a_zip_that_is_cut_off_escapes_or_swells_is_refused() {
    let manifest: (&str, &[u8]) = ("pack.toml", b"name = \"a\"");
    let whole = zip(&[manifest]);
    let cases = [
        (whole[..whole.len() - 9].to_vec(), "cut off"),
        (zip(&[manifest, ("lib/../../x.lua", b"")]), "leads out of it"),
        (zip(&[manifest, ("lib/x.lua", &vec![b' '; 65 << 20])]), "larger than 64 MiB"),
        (zip(&[("a/b/pack.toml", b"")]), "has no pack.toml"),
    ];
    for (bytes, phrase) in cases {
        let folder = game();
        folder.write("mods/a.zip", bytes);
        assert_eq!(folder.play(1).ends_with(1, &[phrase]).out, PLAIN);
    }
}

#[test]
fn the_data_folder_s_mods_load_and_tests_take_only_those_that_are_named() {
    let folder = game();
    add_mod(&folder, "../data/game/mods/a", "", &[("patches/game/behaviours/ship.lua", &wrapping("a"))]);
    assert_eq!(folder.play(1).succeeds().out, PLAIN);
    assert_eq!(folder.orrery("run game --data data --headless --ticks 1").succeeds().out, "hia\t1\t\t0\n");
    add_mod(&folder, "mods/b", "", &[]);
    folder.write("tests/a_test.lua", "it('is alone', function() expect(script.hasPack('b')).toBe(false) end)");
    folder.orrery("test game").succeeds();
    folder.orrery("test game --mod game/mods/b").ends_with(1, &[]);
    folder.orrery("run orbits --data data --headless --ticks 0").ends_with(0, &["mods go in data/orbits/mods"]);
}

#[test]
fn check_names_conflicting_keys_assets_and_buttons() {
    let folder = game();
    folder.write("assets/x.bin", "the game's");
    for (name, key, speed) in [("a", "ship", 2), ("b", "\"game:ship\"", 3)] {
        let data = format!("behaviours.{key} = {{ speed = {speed}, word = \"same\" }}\ntags = [\"{name}\"]");
        add_mod(
            &folder,
            &format!("mods/{name}"),
            "input.own = [\"k\"]",
            &[("patches/game/prefabs/ship.toml", &data), ("patches/game/assets/x.bin", name)],
        );
    }
    let phrases = [
        "`behaviours.game:ship.speed` of game/prefabs/ship.toml is set to 2 by `a`, and to 3 by `b`",
        "game/assets/x.bin",
        "the button `k`",
    ];
    assert_eq!(folder.orrery("check game").ends_with(1, &phrases).out, "3 problems found\n");
    assert_eq!(folder.play(1).succeeds().out, "hi\t3\tsame\t0\n");
}

#[test]
fn a_removal_conflicts_with_a_setting_under_it_and_two_spellings_of_a_name_do_not() {
    let folder = game();
    folder.write("materials/red#1.toml", "color = \"#ff0000\"");
    let patch = "patches/game/prefabs/ship.toml";
    add_mod(
        &folder,
        "mods/a",
        "",
        &[(patch, "shape = { mesh = 'cube', material = 'red#1' }\nchildren.flag.scale = 2")],
    );
    add_mod(&folder, "mods/b", "", &[(patch, "shape.material = 'game:red#1'\nbehaviours.ship.word = \"a\\\"\\n\"")]);
    folder.write("mods/b/patches/game/assets/Thumbs.db", "stray");
    folder.orrery("check game").succeeds();
    assert!(folder.orrery("packs game").out.contains(r#"word = "a\"\n""#));
    add_mod(&folder, "mods/c", "", &[(patch, "children.flag.remove = ['scale', 'light']")]);
    let phrase = "`children.flag.scale` of game/prefabs/ship.toml is removed by `c`, and `a` sets";
    assert!(folder.orrery("check game").ends_with(1, &[phrase]).out.starts_with("1 problem"));
}

#[test]
fn a_game_starts_without_an_optional_mod_of_a_wrong_version_and_with_its_own_std() {
    let folder = game();
    folder.write("pack.toml", "name = 'game'\ndepends.extras = { version = '^2', optional = true }");
    add_mod(&folder, "mods/extras", "version = '1.0.0'", &[("patches/game/behaviours/ship.lua", &wrapping("x"))]);
    add_mod(&folder, "mods/std", "", &[]);
    let phrases = ["`extras` was left out: `game` needs `extras` ^2", "`std` was left out"];
    assert_eq!(folder.play(1).ends_with(1, &phrases).out, PLAIN);
}

#[test]
fn the_newer_of_two_copies_of_a_mod_is_loaded() {
    let folder = game();
    for version in ["0.10.0", "0.9.0", "0.11.0"] {
        let (manifest, patch) = (format!("name = 'a'\nversion = '{version}'"), wrapping(version));
        let files = [("pack.toml", manifest.as_bytes()), ("patches/game/behaviours/ship.lua", patch.as_bytes())];
        folder.write(&format!("mods/a-{version}.zip"), zip(&files));
    }
    let ran = folder.play(1).succeeds();
    assert!(ran.out.starts_with("hi0.11.0") && ran.err.is_empty(), "{ran:?}");
    assert!(folder.orrery("packs game").succeeds().out.contains("passed over for another version: a 0.9.0"));
}

#[test]
fn mods_come_and_stay_while_manifests_have_bad_saves() {
    let folder = game();
    add_mod(&folder, "mods/a", "", &[("patches/game/behaviours/ship.lua", &wrapping("a"))]);
    add_mod(&folder, "../b", "", &[("patches/game/behaviours/ship.lua", &wrapping("b"))]);
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("hia\t");
    for (path, label) in [("mods/a/pack.toml", "a/pack.toml:1"), ("pack.toml", "game/pack.toml:1")] {
        folder.write(path, "name = ");
        game.wait_for(label);
    }
    fs::rename(folder.path("../b"), folder.path("mods/b")).unwrap();
    game.wait_for("hiab\t");
    assert!(!game.has_said("unloaded"));
}

#[test]
fn check_reports_every_mistake_at_once_and_bundle_refuses_them() {
    let folder = game();
    assert_eq!(folder.orrery("check game").succeeds().out, "no problems found\n");
    folder.write("prefabs/unused.toml", "scael = 2");
    folder.write("lib/unused.lua", "return {");
    folder.orrery("check game").ends_with(1, &["prefabs/unused.toml:1", "lib/unused.lua:1"]);
    folder.orrery("bundle game").ends_with(1, &["scael"]);
    assert!(!folder.path("../game-1.2.0.zip").exists());
}

#[test]
fn a_new_game_and_a_new_mod_pass_their_tests_and_play_from_their_zips() {
    let folder = Folder::with(&[]);
    folder.orrery("new game").ends_with(2, &["not an empty folder"]);
    for line in
        ["new Fresh", "new extra --mod-of Fresh", "test Fresh extra", "bundle Fresh", "bundle extra -o extra.zip"]
    {
        folder.orrery(line).succeeds();
    }
    let ran = folder.orrery("run fresh-0.1.0.zip --mod extra.zip --headless --ticks 5").succeeds();
    assert_eq!(ran.out, "extra is loaded in fresh:main\n");
}

#[test]
fn a_mod_is_dropped_in_edited_mended_and_taken_out_while_the_game_runs() {
    let folder = game();
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("hi\t1");
    let files =
        [("patches/game/prefabs/ship.toml", "behaviours.ship.sped = 2"), ("prefabs/own.toml", "tags = [\"extra\"]")];
    add_mod(&folder, "../a", "autoload = [\"own\"]", &files);
    fs::create_dir(folder.path("mods")).unwrap();
    fs::rename(folder.path("../a"), folder.path("mods/a")).unwrap();
    game.wait_for("`a` was left out");
    folder.write("mods/a/patches/game/prefabs/ship.toml", "behaviours.ship.speed = 2");
    game.wait_for("hi\t2\t\t1");
    folder.write("mods/a/patches/game/behaviours/ship.lua", wrapping("a"));
    game.wait_for("hia\t2");
    folder.write(
        "mods/b.zip",
        zip(&[("pack.toml", b"name = \"b\""), ("patches/game/behaviours/ship.lua", wrapping("b").as_bytes())]),
    );
    game.wait_for("hiab\t2");
    folder.write("behaviours/ship.lua", SHIP.replace("word = ''", "word = 'new'"));
    game.wait_for("hiab\t2\tnew");
    fs::remove_dir_all(folder.path("mods/a")).unwrap();
    game.wait_for("hib\t1\tnew\t0");
    assert_eq!(game.interrupt(), 0, "{:#?}", game.seen.iter().filter(|line| !line.contains('\t')).collect::<Vec<_>>());
}

#[test]
fn the_bundled_packs_pass_check_and_bastion_s_example_mods_work_together() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let packs =
        fs::read_dir(root.join("scripts")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mods: Vec<_> = packs.filter(|name| name.starts_with("bastion-")).map(|name| format!("--mod {name}")).collect();
    assert_eq!(mods.len(), 3);
    let mods = mods.join(" ");
    for pack in ["grapple", "menu", "orbits", "skyway", "tube"] {
        Ran::from(command(root, &format!("check {pack}"))).succeeds();
    }
    assert_eq!(Ran::from(command(root, &format!("check bastion {mods}"))).succeeds().out, "no problems found\n");
    Ran::from(command(root, &format!("run bastion {mods} --scene main --headless --ticks 3600"))).succeeds();
}
