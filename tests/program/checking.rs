//! What `orrery check` finds in scripts and data, and what `new` and `setup` give editors.

use crate::support::Folder;

fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let folder = Folder::with(files);
    let report: serde_json::Value = serde_json::from_str(&folder.orrery("check game --json").out).unwrap();
    let line = |it: &serde_json::Value| {
        format!("{} {} ({})", it["line"], it["message"].as_str().unwrap(), it["help"].as_str().unwrap_or(""))
    };
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
fn each_holds(found: &[String], wanted: &[&str]) {
    assert!(
        found.len() == wanted.len() && found.iter().zip(wanted).all(|(found, wanted)| found.contains(wanted)),
        "{found:#?}"
    );
}

#[test]
fn every_slip_in_a_script_is_found_with_no_run() {
    let script = "local Thing = {}
function Thing:onEnterFrme()
  do local inner = 1 end print(inner)
  object.rotat(self.object, math.sine(1))
  scene.spawn('rock') scene.load 'menu'
  print(input.isDown('fire'), require('gone'), os.time())
  scene.broadcast('onScored')
end
function Thing.onScore() return self end
function Thing:onUpdate() end
return Thing";
    let wanted = [
        "2 nothing calls `onEnterFrme` (did you mean `onEnterFrame`?)",
        "3 unknown global `inner`",
        "4 `object` has no `rotat` (did you mean `rotate`?)",
        "4 `math` has no `sine`",
        "5 scene.spawn: unknown prefab `game:rock`",
        "5 scene.load: unknown scene",
        "6 input.isDown: unknown action",
        "6 require: unknown module",
        "6 unknown global `os` (scripts have no `os`",
        "9 unknown global `self`",
        "9 nothing calls `onScore` (did you mean `onScored`?)",
        "10 nothing calls `onUpdate`",
    ];
    each_holds(&findings(&[("behaviours/thing.lua", script)]), &wanted);
}

#[test]
fn sound_scripts_have_no_findings() {
    let script = "local Thing = {}
function helper(...) return shared, ... end
shared = 1
local function down(n: number): number return if n > 0 then down(n - 1) else n end
function Thing:onHit(other)
  local object = { own = 1 }
  for index, item in { object.own } do print(index, item, `{other}`, helper(), down(1), self) end
  for step = 1, 2 do repeat local done = step until done end
  if script.hasPack('extra') then scene.spawn('extra:thing') end
end
return Thing";
    each_holds(
        &findings(&[
            ("behaviours/thing.lua", script),
            ("tests/a_test.lua", "it.skip('a', function() sim.step() expect(1) end)"),
        ]),
        &[],
    );
}

#[test]
fn every_slip_in_a_data_file_is_found_at_once() {
    let scene = "[objects.a]\nscael = 2\nshape = { mesh = \"cub\" }\n[objects.b]\norbit.center = \"a\"\nsensor.sphere = -1\nbehaviours.nothing = {}";
    let mut found = findings(&[("scenes/main.toml", scene)]);
    found.sort();
    each_holds(
        &found,
        &["2 unknown key `scael`", "3 unknown mesh", "6 `sphere` must be above 0", "7 unknown behaviour"],
    );
}

#[test]
fn a_new_pack_is_set_up_for_editors_and_setup_keeps_the_user_s_settings() {
    let folder = Folder::with(&[]);
    folder.orrery("new fresh").succeeds();
    let named = folder.read("../fresh/.taplo.toml")
        + &folder.read("../fresh/.vscode/settings.json")
        + &folder.read("../fresh/.luaurc");
    let paths: Vec<_> = named.split('"').filter(|word| word.contains(".orrery/")).collect();
    assert!(paths.len() >= 6 && paths.iter().all(|path| folder.path("../fresh").join(path).exists()), "{paths:?}");
    folder.write(".luaurc", "{}");
    assert!(folder.orrery("setup game").succeeds().out.contains("kept your .luaurc"));
    assert_eq!(folder.read(".luaurc"), "{}");
}

#[test]
fn a_description_s_prefab_a_timer_s_method_and_a_nul_are_checked() {
    let script = "local M = { propertes = {} }\nfunction M:expire() end\nfunction M:onInit()\nscene.spawn { prefab = 'shp' }\ntimer.after(self, 1, 'expier')\nend\nreturn M";
    let folder = Folder::with_script(script);
    folder.write("lib/cut.lua", "return 1 --\n\0 error()");
    folder.orrery("check game").ends_with(1, &["main.lua:4", "game:shp", "did you mean `expire`?", "cut.lua:2", "NUL"]);
    folder.play(0).ends_with(1, &["did you mean `properties`?"]);
}

#[test]
fn a_file_may_need_an_optional_dependency_that_is_absent() {
    let folder = Folder::with(&[
        ("prefabs/bonus.toml", "prefab = 'extras:gem'"),
        ("lib/bonus.lua", "return require('@extras/gems')"),
    ]);
    folder.orrery("check game").ends_with(1, &["no pack `extras`"]);
    folder.write("pack.toml", "name = 'game'\ndepends.extras = { version = '*', optional = true }");
    folder.orrery("check game").succeeds();
}

#[test]
fn slips_in_folders_names_and_behaviours_given_twice_are_found() {
    let folder = Folder::with_script("local Main = {}\nfunction Main.onInit()\n  print(self)\nend\nreturn Main");
    folder.write("patch/std/lib/stats.lua", "");
    folder.write("scripts/notes.txt", "");
    folder.write("prefabs/twice.toml", "behaviours.main = {}\nbehaviours.'game:main' = {}");
    let phrases =
        ["the folder game/patch", "did you mean `patches`?", "twice.toml:2", "given twice", "function Main:onInit"];
    assert_eq!(folder.orrery("check game").ends_with(1, &phrases).out, "3 problems found\n");
    folder.orrery("bundle game -o game/pack.toml").ends_with(2, &["ends in .zip"]);
}

#[test]
fn errors_about_self_say_what_would_work() {
    for (method, help) in [
        ("Main:onEnterFrame(self, dt)\nprint(self.object)", "a colon gives `self` already"),
        ("Main.onEnterFrame()\nprint(self.object)", "write function Main:onEnterFrame"),
        ("Main:onEnterFrame(dt)\nprint(self.sped * dt)", "did you mean `self.speed`?"),
    ] {
        let script = format!("local Main = {{ properties = {{ speed = 1 }} }}\nfunction {method}\nend\nreturn Main");
        Folder::with_script(&script).play(1).ends_with(1, &["main.lua:3", help]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_another_system_cannot_hold_or_tell_apart_are_refused() {
    let cases = [
        (&["lib/aux.lua"][..], "is that of a device"),
        (&["lib/COM1.old/a.lua"], "is that of a device"),
        (&["lib/a?b.lua"], "has `?` in it"),
        (&["lib/old./a.lua"], "ends with a full stop"),
        (&["lib/Foo.lua", "lib/foo.lua"], "differ only by case"),
        (&["lib/AI/a.lua", "lib/ai/b.lua"], "`lib/ai` and `lib/AI`"),
        (&["lib/\u{e9}.lua", "lib/e\u{301}.lua"], "how an accent is written"),
    ];
    for (paths, phrase) in cases {
        let folder = Folder::with(&paths.iter().map(|path| (*path, "return 1")).collect::<Vec<_>>());
        folder.orrery("check game").ends_with(1, &[phrase]);
        folder.orrery("bundle game").ends_with(1, &[phrase]);
    }
    Folder::with(&[("lib/auxiliary.lua", "return 1"), ("lib/com10.lua", "return 1")]).orrery("check game").succeeds();
}

#[test]
fn mistakes_in_touch_controls_a_title_and_an_icon_are_named() {
    let cases = [
        ("touch.a.button = 'std:jmp'", "did you mean `jump`?"),
        ("touch.a = { button = 'std:jump', ancor = 'left' }", "did you mean `anchor`?"),
        ("touch.a = { button = 'std:jump', stick = 'std:moveX' }", "either `stick` or `button`"),
        ("touch.a.stick = ['std:moveX', 'std:moveY', 'std:jump']", "one action or two"),
        ("touch.a = { stick = 'std:moveX', value = 1 }", "a stick has no `value`"),
        ("title = \"two\\nlines\"", "one line"),
        ("icon = 'face.png'", "no file game/assets/face.png"),
    ];
    for (line, phrase) in cases {
        let ran = Folder::with(&[("pack.toml", &format!("name = 'game'\n{line}"))]).orrery("check game");
        assert!(ran.status != 0 && ran.err.contains(phrase) && ran.err.contains("pack.toml:2"), "{}", ran.err);
    }
}

#[test]
fn what_a_model_loses_is_a_warning_that_stops_nothing() {
    let model = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "camera": 0 }],
        "materials": [{ "extensions": { "KHR_materials_transmission": {} } }] }"#;
    let files = [("assets/jar.gltf", model)];
    each_holds(
        &findings(&files),
        &["KHR_materials_transmission, and is drawn without it (in Blender", "cameras are left out"],
    );
    let folder = Folder::with(&files);
    let checked = folder.orrery("check game");
    assert_eq!((checked.status, checked.out.trim()), (0, "2 warnings"));
    folder.orrery("bundle game -o game.zip").succeeds();
}
