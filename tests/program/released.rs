//! What a release has promised: every public name, and a sample of every stored format.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use orrery_api::host::Host;
use orrery_api::preview::Preview;
use orrery_content::keys::{self, Key, ValueType};
use orrery_content::{AssetKind, FileKind, LoadRequest};

use crate::support::{Folder, Ran, command};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Each function with its first signature, and each constant.
fn api() -> Vec<String> {
    let files = orrery_api::reference::files();
    let (_, definitions) = files.iter().find(|(name, _)| name.ends_with(".d.luau")).unwrap();
    let (mut table, mut lines) = ("", Vec::new());
    for line in definitions.lines().filter(|line| !line.trim_start().starts_with(['-', '&', '}']) && !line.is_empty()) {
        match line.strip_prefix("  ") {
            // A signature is in brackets of its own if others follow it.
            Some(member) if member.contains(": ((") && member.ends_with(')') => {
                lines.push(format!("api {table}.{}", member[..member.len() - 1].replacen(": ((", ": (", 1)));
            }
            Some(member) => lines.push(format!("api {table}.{}", member.trim_end_matches(','))),
            None if line.ends_with('{') => {
                table = line.split([':', '=']).next().unwrap().split_whitespace().last().unwrap()
            }
            None => lines.push(format!("api {line}")),
        }
    }
    lines
}

fn flags() -> Vec<String> {
    let help = |of: &str| Ran::from(command(root(), &format!("{of} -h"))).succeeds().out;
    let overview = help("");
    let commands = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let flags = |name: &str| {
        let help = help(name);
        let listed = help
            .lines()
            .map(str::trim)
            .filter(|line| line.starts_with(['-', '<', '[']))
            .map(|line| line.split("  ").next().unwrap());
        listed.map(|flag| format!("command {name} {flag}")).collect::<Vec<_>>()
    };
    commands.filter(|name| *name != "help").flat_map(flags).collect()
}

fn add_keys(path: &str, form: ValueType, lines: &mut Vec<String>) {
    match form {
        ValueType::Table(keys) => {
            keys.iter().for_each(|key| add_keys(&format!("{path}.{}", key.name), key.form, lines))
        }
        ValueType::List(item) => add_keys(&format!("{path}[]"), *item, lines),
        ValueType::Map(item) => add_keys(&format!("{path}.*"), *item, lines),
        ValueType::Either(forms) => forms.iter().for_each(|form| add_keys(path, *form, lines)),
        ValueType::Choice(choices) => lines.extend(choices.iter().map(|choice| format!("key {path} = {choice}"))),
        _ => lines.push(format!("key {path}")),
    }
}

/// Its files, assets and actions, its behaviours' properties and its modules' members.
fn std() -> Vec<String> {
    let content = LoadRequest { pack: root().join("scripts/std"), ..LoadRequest::default() }.open().unwrap();
    let (preview, mut lines) = (Preview::start(&content, &Host::native()).unwrap(), Vec::new());
    for kind in [FileKind::Behaviour, FileKind::Prefab, FileKind::Material, FileKind::Sky] {
        lines.extend(content.names_of(kind).iter().map(|name| format!("std {}", kind.path_of(name))));
    }
    for name in content.names_of(FileKind::Behaviour) {
        let line = |it: &orrery_content::Property| format!("std property {}.{}: {:?}", name.bare(), it.name, it.kind);
        lines.extend(
            preview.read_properties(&name, |schema| schema.properties.iter().map(line).collect::<Vec<_>>()).unwrap(),
        );
    }
    let manual: String = fs::read_dir(root().join("docs/std"))
        .unwrap()
        .map(|page| fs::read_to_string(page.unwrap().path()).unwrap())
        .collect();
    for name in content
        .names_of(FileKind::Module)
        .iter()
        .map(|it| it.bare())
        .filter(|name| manual.contains(&format!("@std/{name}")))
    {
        let members = preview.game.evaluate(&format!("for key in require('{name}') do print(key) end")).unwrap();
        lines.extend(members.lines().map(|member| format!("std module {name}.{member}")));
    }
    let assets = [AssetKind::Texture, AssetKind::Sound, AssetKind::Shader]
        .into_iter()
        .flat_map(|asset_kind| content.assets_of(asset_kind));
    lines.extend(assets.map(|name| name.replacen(':', " ", 1)));
    lines.extend(content.actions().names().map(|name| name.replacen(':', " action ", 1)));
    lines
}

#[test]
fn every_released_name_is_still_there_and_every_new_one_is_listed() {
    let mut now = [api(), flags(), std()].concat();
    let files: [(&str, &'static [Key]); 5] = [
        ("pack", keys::MANIFEST),
        ("scene", keys::SCENE),
        ("object", keys::OBJECT),
        ("material", keys::MATERIAL),
        ("sky", keys::SKY),
    ];
    files.into_iter().for_each(|(name, keys)| add_keys(name, ValueType::Table(keys), &mut now));
    now.extend(orrery_api::settings::names().map(|name| format!("setting {name}")));
    let (now, path): (BTreeSet<_>, _) = (now.into_iter().collect(), root().join("tests/released/surface.txt"));
    let mut listed: BTreeSet<_> = fs::read_to_string(&path).unwrap().lines().map(String::from).collect();
    if std::env::var_os("ORRERY_UPDATE_DOCS").is_some() {
        listed.extend(now.clone());
        fs::write(&path, listed.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    }
    assert!(listed.is_subset(&now), "users rely on these: {:#?}", &listed - &now);
    assert!(now.is_subset(&listed), "list these, with ORRERY_UPDATE_DOCS=1: {:#?}", &now - &listed);
}

/// A copy, since runs write to the data folder.
fn samples(folder: &Folder) -> PathBuf {
    let (from, to) = (root().join("tests/released/format-1"), folder.path("../samples"));
    for file in walkdir::WalkDir::new(&from).into_iter().flatten().filter(|file| file.path().is_file()) {
        folder.write(
            &format!("../samples/{}", file.path().strip_prefix(&from).unwrap().display()),
            fs::read(file.path()).unwrap(),
        );
    }
    to
}

#[test]
fn a_pack_a_mod_saved_values_and_settings_of_format_1_open_whole() {
    let folder = Folder::with(&[]);
    let run = |line: &str| Ran::from(command(&samples(&folder), line)).succeeds();
    assert_eq!(run("check sample --mod faster.zip").out, "no problems found\n");
    let ran = run("run sample --mod faster.zip --data data --headless --ticks 1");
    assert_eq!((&*ran.out, &*ran.err), ("8\t41\té\t1, 2, 3\ttrue\tlow\t0.25\n", ""));
}

#[test]
fn a_replay_of_format_1_plays_as_it_was_recorded() {
    let folder = Folder::with(&[]);
    let ran = Ran::from(command(&samples(&folder), "run sample --headless --replay played.replay")).succeeds();
    assert!(ran.out.starts_with("4\t41\té") && ran.out.ends_with("jumped\n"), "{ran:?}");
}

/// What the game `workshop` prints of its saved values, settings, bindings, language, data and patches.
const WORKSHOP: &str = "7\t5\tp pad:south\n2 Werkzeuge\t12.5\t40\ttrue\n3\ttrue\n";

#[test]
fn a_game_with_an_id_and_its_mod_s_values_and_settings_open_whole() {
    let folder = Folder::with(&[]);
    let ran =
        Ran::from(command(&samples(&folder), "run workshop --data workshop-data --headless --ticks 1")).succeeds();
    assert_eq!((&*ran.out, &*ran.err), (WORKSHOP, ""));
}

#[test]
fn a_replay_with_typing_and_a_saved_script_plays_as_it_was_recorded() {
    let folder = Folder::with(&[]);
    let ran = Ran::from(command(&samples(&folder), "run workshop --headless --replay worked.replay")).succeeds();
    assert_eq!(ran.out, format!("{WORKSHOP}pushed\thip\nshoved\thipp\n"));
}

#[test]
fn a_saved_game_of_format_1_goes_on_as_if_it_had_never_stopped() {
    let folder = Folder::with(&[]);
    let hash_after = |flags: &str| {
        let samples = samples(&folder);
        let ran = Ran::from(command(&samples, &format!("run vault --headless --data data --stats stats.json {flags}")));
        assert_eq!(ran.succeeds().err, "");
        serde_json::from_slice::<serde_json::Value>(&fs::read(samples.join("stats.json")).unwrap()).unwrap()["hash"]
            .clone()
    };
    assert_eq!(hash_after("--load sample --ticks 120"), hash_after("--ticks 220"));
}

#[test]
fn unsaved_work_of_format_1_is_brought_back() {
    let folder = Folder::with(&[]);
    let samples = samples(&folder);
    let mut editor = orrery_editor::Editor::open(
        LoadRequest { pack: samples.join("sample"), mods: vec![root().join("scripts/std")], ..LoadRequest::default() },
        None,
        orrery_api::host::Host::native(),
    )
    .unwrap();
    let drafts = orrery_editor::Drafts::claim(&samples.join("data"), &editor).unwrap();
    let lock = fs::read_dir(samples.join("data/sample/drafts")).unwrap().next().unwrap().unwrap().path();
    fs::copy(samples.join("draft.json"), lock.with_extension("json")).unwrap();
    assert!(drafts.recover(&mut editor).unwrap());
    assert_eq!((editor.scene().bare(), editor.objects().join(" ")), ("second", "box".to_owned()));
}
