//! `orrery export`, `serve` and `completions`. `web/tests` has what needs a browser.

use std::fs;
use std::process::Command;

use crate::support::{Folder, Ran, Running};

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

/// Makes a folder of players. That for the web has only the two files which `export` reads.
fn with_players(folder: &Folder, line: &str) -> Command {
    folder.write("../players/web/index.html", "<title>{{title}}</title>");
    folder.write("../players/web/orrery.wasm", "wasm");
    folder.write("../players/macos/orrery", "a program");
    let mut command = folder.command(line);
    command.env("ORRERY_PLAYERS", "players");
    command
}

fn names_in(zip: impl AsRef<std::path::Path>) -> Vec<String> {
    let mut archive = zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap();
    (0..archive.len()).map(|index| archive.by_index(index).unwrap().name().unwrap().to_string()).collect()
}

#[test]
fn a_web_export_has_its_page_at_the_top_and_only_the_assets_of_std_that_it_reaches() {
    let folder = Folder::with_script("return { onInit = function(self) sound.play('std:music/' .. self.tune) end }");
    folder.write("pack.toml", "name = 'game'\ntitle = 'Tom & <Jerry>'");
    folder.write("prefabs/pool.toml", "shape = { mesh = 'cube', material = 'std:lava' }");
    Ran::from(with_players(&folder, "export game --target web -o out")).succeeds();
    assert_eq!(folder.read("../out/index.html"), "<title>Tom &amp; &lt;Jerry&gt;</title>");
    assert!(names_in(folder.path("../out.zip")).contains(&"index.html".to_owned()));
    let packs = names_in(folder.path("../out/game.zip"));
    let assets: Vec<_> = packs.iter().filter_map(|name| name.strip_prefix("bundled/std/assets/")).collect();
    let music = ["music/drift.ogg", "music/pulse.ogg", "music/voyage.ogg"];
    assert_eq!(assets, [&["icon.png"], &music[..], &["textures/lavaA.jpg", "textures/lavaB.jpg"]].concat());
    assert!(packs.iter().all(|name| name.starts_with("packs/") || name.starts_with("bundled/std/")));
}

/// A game that fails for want of an asset would do so only on the web, so the choice is tried on every real game.
#[test]
fn each_bundled_game_plays_its_replay_on_what_its_web_export_keeps_of_std() {
    for game in ["bastion", "grapple", "orbits", "skyway", "tube"] {
        let folder = Folder::with(&[]);
        Ran::from(with_players(&folder, &format!("export {game} --target web -o out"))).succeeds();
        let mut packs = zip::ZipArchive::new(fs::File::open(folder.path("../out/game.zip")).unwrap()).unwrap();
        packs.extract(folder.path("")).unwrap();
        fs::rename(folder.path("bundled/std"), folder.path("packs/std")).unwrap();
        let tests = fs::read_dir(format!("{}/scripts/{game}/tests", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let replay = tests.map(|it| it.unwrap().path()).find(|it| it.extension().is_some_and(|it| it == "replay"));
        let mut command = folder.command(&format!("run game/packs/{game} --headless --replay"));
        command.arg(replay.unwrap());
        Ran::from(command).succeeds();
    }
}

#[test]
fn a_missing_player_is_named_with_the_way_to_get_it() {
    let (folder, other) = (Folder::with_script("return {}"), if cfg!(windows) { "linux" } else { "windows" });
    Ran::from(with_players(&folder, &format!("export game --target {other} -o out")))
        .ends_with(2, &[&format!("no player for {other}"), &format!("tools/players {other}")]);
    assert!(!folder.path("../out").exists());
}

#[test]
fn an_export_s_zip_marks_its_program_and_replaces_only_an_earlier_export() {
    let folder = Folder::with_script("return {}");
    let export = || Ran::from(with_players(&folder, "export game --target macos -o out"));
    folder.orrery("bundle game -o out.zip").succeeds();
    export().ends_with(2, &["is not an earlier export"]);
    fs::remove_file(folder.path("../out.zip")).unwrap();
    for _ in 0..2 {
        export().succeeds();
        fs::remove_dir_all(folder.path("../out")).unwrap();
    }
    let mut zip = zip::ZipArchive::new(fs::File::open(folder.path("../out.zip")).unwrap()).unwrap();
    assert_eq!(zip.by_name("game-0.0.0-macos/game").unwrap().unix_mode().unwrap() & 0o777, 0o755);
}

#[test]
fn serve_sends_the_pack_and_the_player_and_nothing_else() {
    use std::io::{Read, Write};

    let folder = Folder::with_script("return {}");
    folder.write("../secret.txt", "secret");
    let mut server = Running::start(with_players(&folder, "serve game --port 0"));
    let line = server.wait_for("http://127.0.0.1:");
    let address = line.split('/').nth(2).unwrap();
    let status = |request: &str, host: &str| {
        let (mut stream, mut answer) = (std::net::TcpStream::connect(address).unwrap(), Vec::new());
        write!(stream, "{request} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n").unwrap();
        stream.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer[9..12]).into_owned()
    };
    assert_eq!(["GET /", "GET /game.zip", "GET /orrery.wasm?x"].map(|it| status(it, address)), ["200"; 3]);
    let others = ["GET /../secret.txt", "GET /%2e%2e/secret.txt", "GET /secret.txt", "GET /pack.toml"];
    assert_eq!(others.map(|it| status(it, address)), ["404"; 4]);
    assert_eq!([status("PUT /game.zip", address), status("GET /game.zip", "elsewhere.example")], ["405", "403"]);
    assert_eq!(server.interrupt(), 0);
}

#[test]
fn a_game_with_a_mistake_is_not_exported() {
    let folder = Folder::with_script("return {");
    folder.orrery("export game -o out").ends_with(1, &["main.lua:1"]);
    assert!(!folder.path("../out").exists());
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_flags() {
    let script = Folder::with(&[]).orrery("completions bash").succeeds().out;
    let ask = "COMP_WORDS=(orrery run --head); COMP_CWORD=2; _orrery orrery --head run; echo ${COMPREPLY[@]}";
    let mut bash = Command::new("bash");
    bash.args(["-c", &format!("{script}\n{ask}")]);
    assert_eq!(Ran::from(bash).succeeds().out, "--headless\n");
}
