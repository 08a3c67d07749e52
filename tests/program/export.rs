//! `orrery export`, and `completions`.

use std::fs;
use std::process::Command;

use crate::support::{Folder, Ran};

#[test]
fn an_exported_game_runs_by_its_one_program_from_anywhere_with_its_mods() {
    let folder =
        Folder::with_script("return { onInit = function() print(require('@base/word'), script.hasPack('extra')) end }");
    folder.write("pack.toml", "name = \"game\"\nversion = \"1.2.0\"\ndepends.base = \"*\"");
    folder.write("tests/a_test.lua", "it('is left behind', function() end)");
    folder.write("../base/pack.toml", "name = \"base\"");
    folder.write("../base/lib/word.lua", "return 'hello'");
    folder.write("../base/LICENSE", "base's");
    folder.write("../a.zip", crate::mods::zip(&[("a/pack.toml", b"name = 'a'"), ("a/Readme.md", b"a's")]));
    folder.orrery("export game --mod a.zip").succeeds();
    folder.orrery("export game").ends_with(2, &["not an empty folder"]);
    let elsewhere = tempfile::tempdir().unwrap();
    let exported = elsewhere.path().join("a game");
    fs::rename(folder.path("../game-1.2.0"), &exported).unwrap();
    drop(folder);

    let play = || {
        let mut command = Command::new(exported.join("game"));
        command.args(["--headless", "--ticks", "1"]).current_dir("/");
        Ran::from(command).succeeds().out
    };
    assert_eq!(play(), "hello\tfalse\n");
    fs::create_dir(exported.join("mods/extra")).unwrap();
    fs::write(exported.join("mods/extra/pack.toml"), "name = \"extra\"").unwrap();
    assert_eq!(play(), "hello\ttrue\n");
    let notices =
        ["packs/base/LICENSE", "mods/a/Readme.md"].map(|path| fs::read_to_string(exported.join(path)).unwrap());
    assert_eq!(notices, ["base's", "a's"]);
    assert!(!exported.join("packs/game/tests").exists() && exported.join("licences/fonts.txt").is_file());
}

#[test]
fn a_game_with_a_mistake_is_not_exported() {
    let folder = Folder::with_script("return {");
    folder.orrery("export game -o out").ends_with(1, &["main.lua:1"]);
    assert!(!folder.path("../out").exists());
}

#[test]
fn bash_completes_commands_and_flags() {
    let script = Folder::with(&[]).orrery("completions bash").succeeds().out;
    let ask = "COMP_WORDS=(orrery run --head); COMP_CWORD=2; _orrery orrery --head run; echo ${COMPREPLY[@]}";
    let mut bash = Command::new("bash");
    bash.args(["-c", &format!("{script}\n{ask}")]);
    assert_eq!(Ran::from(bash).succeeds().out, "--headless\n");
}
