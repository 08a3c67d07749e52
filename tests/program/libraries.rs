//! What `check` and `bundle` make of Lua libraries that are written for other engines too.

use crate::mods::add_mod;
use crate::support::Folder;

const KIT: [(&str, &str); 4] = [
    ("lib/kit/init.lua", "local path = ... return { text = require(path .. '.text'), name = path }"),
    (
        "lib/kit/text.lua",
        "local unpack = table.unpack or unpack
        local setfenv = setfenv
        return { dump = function(path) return io.open(path) end, clock = function() return require('socket') end }",
    ),
    ("lib/kit/camera.lua", "return { width = love.graphics.getWidth() }"),
    ("behaviours/main.lua", "local kit = require('kit') return { onInit = function() print(kit.name) end }"),
];

#[test]
fn what_a_library_may_never_run_is_a_warning_that_stops_nothing() {
    let folder = Folder::with_script("");
    KIT.iter().for_each(|(path, text)| folder.write(path, text));
    let said = ["warning: unknown global `io`", "warning: unknown global `love`", "unknown module `game:socket`"];
    assert!(!folder.orrery("bundle game").ends_with(0, &said).err.contains("error"));
    assert_eq!(folder.orrery("run game-0.0.0.zip --headless --ticks 1").succeeds().out, "kit\n");

    folder.write("behaviours/main.lua", "require('kit.camera') return {}");
    folder.orrery("check game").ends_with(1, &["error: require: attempt to index nil with 'graphics'", "camera.lua:1"]);
}

#[test]
fn a_mod_with_such_a_library_is_loaded() {
    let folder = Folder::with(&[]);
    let files: Vec<_> = KIT.into_iter().chain([("prefabs/it.toml", "behaviours.main = {}")]).collect();
    add_mod(&folder, "mods/a", "autoload = ['it']", &files);
    assert_eq!(folder.play(1).succeeds().out, "kit\n");
}

#[test]
fn a_name_in_any_spelling_reaches_the_module_and_outlives_a_reload() {
    let folder = Folder::with(&[
        ("lib/kit/part.lua", "return { name = ... }"),
        (
            "tests/name_test.lua",
            "it('keeps its name', function()
              expect(require('kit/part').name).toBe('kit/part')
              sim.save('lib/kit/part.lua', 'return { name = ... .. 2 }') sim.step()
              expect(require('kit.part').name).toBe('kit/part2')
            end)",
        ),
    ]);
    folder.orrery("test game").succeeds();
}

#[test]
fn a_global_that_a_behaviour_tests_for_is_a_warning_and_any_other_an_error() {
    for (line, status) in [
        ("if jit then jit.off() end", 0),
        ("local draw = love and love.graphics", 0),
        ("local compile = loadstring or load", 0),
        ("local wipe = table.wipe or table.clear", 0),
        ("print(type(ffi) == 'table', bit ~= nil, not socket)", 0),
        ("jit.off()", 1),
        ("if scene then scene.spwan {} end", 1),
        ("local own = {} print(own or missing)", 1),
    ] {
        let folder = Folder::with_script(&format!("return {{ onInit = function() {line} end }}"));
        folder.orrery("check game").ends_with(status, &[if status == 0 { "warning: " } else { "error: " }]);
    }
}

#[test]
fn type_functions_and_globals_set_through_g_are_understood() {
    let script = "type function Keys(of) return types.unionof(types.string, of) end
        export type function Same(of) return types.copy(of) end
        _G.shared = 1
        return { onInit = function() print(shared) end }";
    assert_eq!(Folder::with_script(script).orrery("check game").succeeds().out, "no problems found\n");
}

#[test]
fn a_library_tells_the_games_time_by_os() {
    let folder = Folder::with_script(
        "local kit = require('kit') return { onEnterFrame = function() print(kit.now() * 60, os) end }",
    );
    folder.write("lib/kit/init.lua", "return { now = os.clock, today = os.time }");
    assert_eq!(folder.play(2).succeeds().out, "1\tnil\n2\tnil\n");
}

#[test]
fn a_broken_file_of_a_library_is_a_warning_until_a_script_names_it() {
    let folder = Folder::with(&[("lib/kit/init.lua", "return {}"), ("lib/kit/leftover.lua", "local function (")]);
    folder.orrery("bundle game").ends_with(0, &["warning: ", "leftover.lua:1"]);
    folder.write("lib/kit/init.lua", "return { later = function() return require('kit.leftover') end }");
    folder.orrery("bundle game").ends_with(1, &["error: ", "leftover.lua:1"]);
}
