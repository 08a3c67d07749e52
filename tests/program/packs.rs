//! Opening packs: manifests, dependencies, and files as people save them.

use crate::support::Folder;

const GREETER: &str = "return {\n  properties = { word = '' },\n  onInit = function(self) print(self.word) end,\n}\n";

/// A pack beside `game`, whose autoload prints its name.
fn neighbour(folder: &Folder, place: &str, name: &str, more: &str) {
    folder.write(&format!("../{place}/pack.toml"), format!("name = \"{name}\"\nautoload = [\"hello\"]\n{more}"));
    folder.write(&format!("../{place}/prefabs/hello.toml"), format!("behaviours.greeter.word = \"{name}\""));
    folder.write(&format!("../{place}/behaviours/greeter.lua"), GREETER);
}

#[test]
fn dependencies_load_first_and_then_by_name() {
    let folder = Folder::with(&[]);
    neighbour(&folder, "game", "game", "[depends]\nzoo = \"^1.2\"\nbase = \"*\"\nextras = { optional = true }");
    neighbour(&folder, "base", "base", "depends.core = \"*\"");
    neighbour(&folder, "Zoo 1.3 (é)", "zoo", "version = \"1.3.0\"");
    neighbour(&folder, "core", "core", "");
    neighbour(&folder, "unused", "unused", "");
    assert_eq!(folder.play(0).succeeds().out, "core\nbase\nzoo\ngame\n");
}

#[test]
fn a_dependency_that_is_missing_wrong_or_circular_is_named() {
    let folder = Folder::with(&[("pack.toml", "name = \"game\"\n[depends]\nbase = \"^2\"")]);
    folder.play(0).ends_with(2, &["game/pack.toml:3", "`base`, which was not found"]);
    neighbour(&folder, "base", "base", "version = \"1.4.0\"");
    folder.play(0).ends_with(2, &["game/pack.toml:3", "^2", "1.4.0"]);
    neighbour(&folder, "base", "base", "version = \"2.0.0\"\ndepends.game = \"*\"");
    folder.play(0).ends_with(2, &["game -> base -> game"]);
}

#[test]
fn a_mistake_in_a_file_is_told_with_its_line_and_what_would_work() {
    let cases: [(&str, &[u8], &[&str]); 12] = [
        ("pack.toml", b"version = \"1.0.0\"", &["game/pack.toml:1", "needs `name`"]),
        ("pack.toml", b"name = \"My Game\"", &["game/pack.toml:1", "lower-case"]),
        ("pack.toml", b"name = \"game\"\nformat = 2\nnovelty = 1", &["game/pack.toml:2", "newer Orrery"]),
        ("pack.toml", b"name = \"game\"\nautolaod = []", &["game/pack.toml:2", "did you mean `autoload`?"]),
        ("pack.toml", b"name = \"game\"\n[input]\nfire = [\"Space\"]", &["game/pack.toml:3", "did you mean `space`?"]),
        ("pack.toml", b"name = \"game\"\nscene = \"mian\"", &["game/pack.toml:2", "did you mean `main`?"]),
        ("scenes/main.toml", b"[objects.a]\nscale = [1, 2", &["game/scenes/main.toml:2", "not valid TOML"]),
        ("scenes/main.toml", b"[objects.a]\n\ntranslation = [0, nan, 0]", &["game/scenes/main.toml:3", "NaN"]),
        (
            "scenes/main.toml",
            b"[objects.a]\nshape.mesh = \"cube\"\nshape.material = \"x\"",
            &["main.toml:3", "materials/x.toml"],
        ),
        ("scenes/main.toml", b"\xff\xfe[\0", &["game/scenes/main.toml", "UTF-16"]),
        ("behaviours/main.lua", b"return {}\n-- caf\xe9", &["game/behaviours/main.lua:2", "not UTF-8"]),
        (
            "behaviours/main.lua",
            b"local a = 1\nlocal b = a & 2\nreturn {}",
            &["game/behaviours/main.lua:2", "bit32.band"],
        ),
    ];
    for (path, bytes, phrases) in cases {
        let folder = Folder::with_script("return {}");
        folder.write(path, bytes);
        folder.play(1).ends_with(2, phrases);
    }
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    let folder = Folder::with(&[]);
    let scene = "[objects.a]\nbehaviours.main.word = \"\"\"two\nlines\"\"\"";
    for (path, text) in
        [("pack.toml", "name = \"game\"\n"), ("scenes/main.toml", scene), ("behaviours/main.lua", GREETER)]
    {
        folder.write(path, format!("\u{feff}{}", text.replace('\n', "\r\n")));
    }
    folder.write("behaviours/.main.lua.swp", [0xff, 0, 0xfe]);
    assert_eq!(folder.play(1).succeeds().out, "two\nlines\n");
}

#[cfg(unix)]
#[test]
fn a_link_may_not_leave_the_pack() {
    let folder = Folder::with_script("print(require('secret')) return {}");
    folder.write("../secret.lua", "return 'leaked'");
    std::fs::create_dir(folder.path("lib")).unwrap();
    std::os::unix::fs::symlink(folder.path("../secret.lua"), folder.path("lib/secret.lua")).unwrap();
    assert_eq!(folder.play(1).ends_with(2, &["leads out of its pack"]).out, "");
}
