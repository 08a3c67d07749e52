//! Kinds of test, stored values, seeds, and what a failure tells.

use crate::support::Folder;

fn with_tests(text: &str) -> Folder {
    Folder::with(&[("tests/a_test.lua", text)])
}

#[test]
fn each_todo_and_failing_are_counted_and_named() {
    let folder = with_tests(
        r#"it.each({ { 1, 2, 3 }, { 2, 2, 4 } })("%d and %d", function(a, b, sum) expect(a + b).toBe(sum) end)
        it.each({ { who = "ann" } })("greets $who", function(case) expect(case.who).toBe("ann") end)
        describe.each({ "x", "y" })("group", function(name) it(name, function() end) end)
        it.todo("later")
        it.failing("known", function() error("still broken") end)
        it.failing("mended", function() end)"#,
    );
    let lines = "  ok   1 and 2\n  ok   2 and 2\n  ok   greets ann\n  ok   group (1) x\n  ok   group (2) y\n  todo later\n  ok   known\n  FAIL mended\n";
    let ran = folder.orrery("test game").ends_with(1, &[]);
    for phrase in [lines, "marked `failing`, but it passed", "a_test.lua:6", "6 passed, 1 failed, 1 to do"] {
        assert!(ran.out.contains(phrase), "{phrase}: {ran:?}");
    }
}

#[test]
fn a_failure_gives_its_message_tick_and_seed() {
    let folder = with_tests(
        r#"it("counts", function() sim.step(7) expect(application.getSeed(), "the seed").toBeLessThan(5) end)"#,
    );
    folder.orrery("test game --seed 4").succeeds();
    let ran = folder.orrery("test game --seed 5").ends_with(1, &[]);
    for phrase in ["the seed: expected 5 to be less than 5", "at tick 7", "orrery test game --seed 5 --filter"] {
        assert!(ran.out.contains(phrase), "{phrase}: {ran:?}");
    }
}

#[test]
fn an_error_in_a_nested_group_names_only_the_tests_own_line() {
    let ran =
        with_tests("describe('a', function()\ndescribe('b', function()\nerror('boom')\nend)\nend)").orrery("test game");
    assert!(
        ran.out.contains("error: boom\n") && ran.out.contains("a_test.lua:3") && !ran.out.contains("[orrery]"),
        "{ran:?}"
    );
}

#[test]
fn a_snapshot_is_written_by_update_and_then_compared() {
    let test = |speed: u32| {
        format!(
            "it('a', function() local t = {{ speed = {speed}, 'x\\n', ['a b'] = {{}} }} t.me = t expect(t).toMatchSnapshot('ship') end)"
        )
    };
    let folder = with_tests(&test(3));
    assert!(folder.orrery("test game").ends_with(1, &[]).out.contains("--update"));
    folder.orrery("test game --update").succeeds();
    let stored = folder.read("tests/snapshots/ship.snap");
    assert_eq!(stored, "value[1] = \"x\\n\"\nvalue[\"a b\"] = {}\nvalue.me = value\nvalue.speed = 3\n");
    folder.write("tests/snapshots/ship.snap", format!("\u{feff}{}", stored.replace('\n', "\r\n")));
    folder.orrery("test game").succeeds();
    folder.write("tests/a_test.lua", test(4));
    assert!(folder.orrery("test game").ends_with(1, &[]).out.contains("\n  - value.speed = 3\n  + value.speed = 4\n"));
}

#[test]
fn spies_see_the_api_and_handlers_for_one_test() {
    let folder =
        Folder::with_script("return { onEnterFrame = function(self) object.setVisible(self.object, false) end }");
    folder.write(
        "tests/a_test.lua",
        r#"local function spawn() return scene.spawn { behaviours = { main = {} } } end
        it("api", function()
          local h = spawn()
          sim.step()
          local spy = sim.spy(object, "setVisible")
          sim.step(2)
          expect(spy.calls).toEqual { { h, false }, { h, false } }
          expect(object.isVisible(h)).toBe(false)
        end)
        it("is gone", function() expect(debug.info(object.setVisible, "s")).toBe("[C]") end)
        it("one self", function()
          local self = object.getBehaviour(spawn(), "main")
          spawn()
          local spy = sim.spy(self, "onEnterFrame")
          sim.step()
          expect(spy.calls).toBeNear { { self, 1 / 60 } }
          expect(function() sim.spy(object, "setVisble") end).toThrow("no function `setVisble`")
        end)"#,
    );
    folder.orrery("test game --jobs 1").succeeds();
}

#[test]
fn check_reads_calls_against_their_declarations() {
    let wrong = [
        ("object.setVisible(5)", "object (argument 1) must be an object, not a number"),
        ("object.setVisible(h)", "too few arguments: visible (argument 2)"),
        ("object.setVisible(h, true, 1)", "too many arguments: it takes 2, and is given 3"),
        ("object.setTranslation(h, 1, 2)", "too few arguments"),
        ("object.setTranslation(h, 1, '2', 3)", "(argument 3) must be a vector or three numbers, not a string"),
        ("object.setTranslation(h, { 1, 2, 3 })", "(argument 2) must be a vector or three numbers, not a table"),
        ("object.setTranslation(h, { x = 1 })", "(argument 2) must be a vector or three numbers, not a table"),
        ("object.setVisible({ h }, true)", "must be an object, not a table"),
        ("object.getTranslations(5)", "must be a list of objects, not a number"),
        ("hud.panel(5)", "must be a table, not a number"),
        ("hud.text('hi', { sise = 3 })", "unknown key `sise`"),
        ("scene.spawn { translaton = h }", "unknown key `translaton`"),
        ("scene.raycast(h, h, 5, { ignor = h })", "unknown key `ignor`"),
        ("dynamics.setBody(h, { mas = 1 })", "unknown key `mas`"),
    ];
    let script = |call: &str| format!("return {{ onInit = function(self, h, ...)\n{call}\nend }}");
    for (call, message) in wrong {
        Folder::with_script(&script(call)).orrery("check game").ends_with(1, &[message, "main.lua:2"]);
    }
    let right = "object.setTranslation(h, object.getTranslation(h)) object.setTranslation(h, h, 'local') object.setTranslation(...) \
                 object.translate(h, -1, h, 2, nil) print(math.sin('1'), math.random(), storage.get('a')) storage.set('a', { any = 1 }) \
                 object.rotateAxisAngle({ h, h }, { h, h }, { 1, 2 }, { 'local', 'global' }) object.getTranslations({ h }, {}) \
                 hud.text(`{h}`, { size = h, [h] = 1 }) local object = h object.setVisible(5)";
    assert_eq!(Folder::with_script(&script(right)).orrery("check game").succeeds().out, "no problems found\n");
}

#[cfg(target_os = "linux")]
#[test]
fn check_compiles_shaders() {
    let shader = |value: &str| format!("void surface(inout Surface s) {{\n  s.color *= {value};\n}}");
    let folder = Folder::with(&[
        ("materials/m.toml", "shader = 'a.glsl'\nparameters.dim = 0.5"),
        ("assets/a.glsl", &shader("dim")),
    ]);
    folder.orrery("check game").succeeds();
    folder.write("assets/a.glsl", shader("dimm"));
    folder.orrery("check game").ends_with(1, &["the shader does not compile", "a.glsl:2"]);
}
