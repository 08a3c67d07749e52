//! Runs the program on small packs.

use std::{fs, process::Command};

const DEFINITIONS: &str = r#"
declare extern type Object with end
export type Space = "global" | "parent" | "local"
export type Behaviour<Methods, Fields = {}> = Methods & Fields & { object: Object }
declare object: {
  translate: ((object: Object, x: number, y: number, z: number, space: Space?) -> ())
    & ((object: Object, offset: vector, space: Space?) -> ()),
  kGlobalSpace: Space,
}
declare math: typeof(math) & { kPi: number }
"#;

/// The exit status, and all that was printed.
fn typecheck(files: &[(&str, &str)], arguments: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in [("api.d.luau", DEFINITIONS)].iter().chain(files) {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_typecheck")).args(arguments).current_dir(&folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn check(files: &[(&str, &str)]) -> (i32, String) {
    typecheck(files, &["api.d.luau", "."])
}

/// Checks a behaviour with `statement` on its line 4.
fn check_statement(statement: &str) -> (i32, String) {
    let source = format!(
        r#"local Mover = {{ properties = {{ speed = 30, target = {{ type = "object" }} }} }}
type Self = Behaviour<typeof(Mover), {{ speed: number, target: Object? }}>
function Mover.onEnterFrame(self: Self, dt: number)
  {statement}
end
function Mover.slow(self: Self, factor: number)
  self.speed *= factor
end
return Mover"#
    );
    check(&[("mover.lua", &source)])
}

#[test]
fn accepts_correct_code() {
    for statement in [
        "object.translate(self.object, self.speed * dt, 0, 0, object.kGlobalSpace)",
        "if self.target then object.translate(self.target, vector.one * dt, 'local') end",
        "self:slow(math.sin(math.kPi))",
    ] {
        assert_eq!(check_statement(statement), (0, String::new()), "{statement}");
    }
}

#[test]
fn reports_mistakes_on_their_line() {
    for (statement, expected) in [
        ("object.translate(self.speed, vector.one)", "'Object'"),
        ("object.translate(self.target, vector.one)", "'Object?'"),
        ("if self.target then object.translate(self.speed, vector.one) end", "'Object'"),
        ("object.translate(self.object, vector.one, 'globe')", "globe"),
        ("object.transalte(self.object, vector.one)", "transalte"),
        ("print(self.sped)", "sped"),
        ("print(math.kPie)", "kPie"),
        ("self:slow('much')", "'number'"),
        ("local = 1", "Expected identifier"),
    ] {
        let (status, output) = check_statement(statement);
        assert!(
            status == 1 && output.starts_with("mover.lua:4: ") && output.contains(expected),
            "{statement}: {output}"
        );
    }
}

#[test]
fn follows_each_form_of_require() {
    let module = "export type Turn = number\nreturn { turn = function(angle: Turn) end }";
    for request in ["ai/steer", "ai.steer", "./near", "../lib/ai/steer", "@std/steer"] {
        let user = format!("local steer = require('{request}')\nlocal _: steer.Turn = 1\nsteer.turn('left')");
        let (status, output) = check(&[
            ("game/pack.toml", ""),
            ("game/behaviours/user.lua", &user),
            ("game/behaviours/near.luau", module),
            ("game/lib/ai/steer.lua", module),
            ("std/pack.toml", ""),
            ("std/lib/steer.lua", module),
        ]);
        assert!(status == 1 && output.starts_with("game/behaviours/user.lua:3: "), "{request}: {output}");
        assert_eq!(output.lines().count(), 1, "{request}: {output}");
    }
}

#[test]
fn reports_a_missing_module() {
    let (status, output) = check(&[("a.lua", "local _ = require('@std/absent')")]);
    assert_eq!((status, output.as_str()), (1, "a.lua:1: Unknown require: @std/absent\n"));
}

#[test]
fn reports_a_required_module_once() {
    let (status, output) = check(&[("a.lua", "require('./b')"), ("b.lua", "local _: number = ''\nreturn {}")]);
    assert_eq!((status, output.lines().count()), (1, 1), "{output}");
}

#[test]
fn skips_tests_and_byte_order_marks() {
    assert_eq!(check(&[("a.lua", "\u{feff}return 1"), ("tests/a_test.lua", "unknown()")]), (0, String::new()));
}

#[test]
fn refuses_to_pass_without_checking() {
    let files = [("a.lua", "return 1"), ("bad.d.luau", "declare x: Unknown"), ("empty/notes.txt", "")];
    for arguments in [
        &["api.d.luau"][..],
        &["api.d.luau", "empty"],
        &["api.d.luau", "a.lua", "absent"],
        &["absent.d.luau", "a.lua"],
        &["bad.d.luau", "a.lua"],
    ] {
        assert_eq!(typecheck(&files, arguments).0, 2, "{arguments:?}");
    }
}
