use glam::Vec3;
use orrery_editor::values::path;
use orrery_editor::{Drafts, Editor, TransformEdit};

use crate::support::{Pack, SCENE, name, problems, select, value};

const MAIN: &str = "scenes/main.toml";

fn nudge(editor: &mut Editor) -> String {
    select(editor, &["moon"]);
    editor.apply(TransformEdit::Move(Vec3::X)).unwrap();
    editor.text()
}

#[test]
fn a_failed_save_says_so_and_keeps_the_work() {
    let pack = Pack::with(SCENE);
    let mut editor = pack.open_as("", Some("deep/new"));
    pack.write("scenes/deep", "a file where the folder would be");
    assert!(editor.save().is_err());
    assert_eq!(editor.unsaved().collect::<Vec<_>>(), ["scenes/deep/new.toml"]);
    std::fs::remove_file(pack.path("scenes/deep")).unwrap();
    editor.save().unwrap();
    assert_eq!((pack.read("scenes/deep/new.toml"), editor.unsaved().count()), (editor.text(), 0));
}

#[test]
fn an_edit_from_outside_is_taken_in_or_asked_about() {
    let pack = Pack::with(SCENE);
    let (mut editor, theirs) = (pack.open(), SCENE.replace("speed = 6", "speed = 7"));
    pack.save_outside(&mut editor, MAIN, &theirs).unwrap();
    assert_eq!((value(&editor, "moon", "orbit.speed"), editor.unsaved().count()), ("7".to_owned(), 0));

    let mine = nudge(&mut editor);
    pack.save_outside(&mut editor, MAIN, SCENE).unwrap();
    assert_eq!((editor.conflict(), editor.text()), (Some(MAIN), mine.clone()));
    editor.load_stored(MAIN).unwrap();
    assert_eq!((editor.conflict(), editor.text()), (None, SCENE.to_owned()));
    editor.undo().unwrap();
    assert_eq!(editor.text(), mine);
}

#[test]
fn a_save_never_replaces_what_the_designer_has_not_seen() {
    let pack = Pack::with(SCENE);
    let mut editor = pack.open();
    assert!(pack.save_outside(&mut editor, MAIN, "[half typed").unwrap_err().message.contains("not valid TOML"));
    let mine = nudge(&mut editor);
    assert!(editor.save().unwrap_err().message.contains("changed outside"));
    assert_eq!((pack.read(MAIN), editor.conflict()), ("[half typed".to_owned(), Some(MAIN)));
    editor.keep_own(MAIN).unwrap();
    editor.save().unwrap();
    assert_eq!((pack.read(MAIN), pack.read("scenes/main.toml.theirs1")), (mine, "[half typed".to_owned()));
}

#[test]
fn a_scene_that_is_deleted_outside_comes_back_only_if_it_is_shown() {
    let pack = Pack::with(SCENE);
    pack.write("scenes/other.toml", SCENE);
    let mut editor = pack.open();
    editor.open_scene(&name("other")).unwrap();
    [MAIN, "scenes/other.toml"].iter().for_each(|path| std::fs::remove_file(pack.path(path)).unwrap());
    pack.save_outside(&mut editor, "scenes/renamed.toml", SCENE).unwrap();
    assert_eq!(editor.unsaved().collect::<Vec<_>>(), ["scenes/other.toml"]);
}

#[test]
fn unsaved_work_outlives_the_editor_and_two_editors_keep_theirs_apart() {
    let pack = Pack::with(SCENE);
    let claim = |editor: &Editor| Drafts::claim(&pack.path("../data"), editor).unwrap();
    let (mut first, mut second) = (pack.open(), pack.open());
    let (mut kept, mut other) = (claim(&first), claim(&second));
    let mine = nudge(&mut first);
    kept.keep(&first).unwrap();
    other.keep(&second).unwrap();
    assert!(!other.recover(&mut second).unwrap());
    drop((first, kept));

    let mut editor = pack.open();
    let mut drafts = claim(&editor);
    assert!(drafts.recover(&mut editor).unwrap());
    assert_eq!((editor.text(), pack.read(MAIN)), (mine, SCENE.to_owned()));
    editor.save().unwrap();
    drafts.keep(&editor).unwrap();
    assert!(!drafts.recover(&mut editor).unwrap());
}

#[test]
fn undo_goes_back_to_the_scene_that_a_step_was_made_in() {
    let mut editor = Pack::with(SCENE).open();
    nudge(&mut editor);
    editor.open_scene(&name("second")).unwrap();
    assert_eq!(editor.unsaved().count(), 2);
    (0..2).for_each(|_| editor.undo().unwrap());
    assert_eq!((editor.scene(), editor.text(), editor.unsaved().count()), (&name("main"), SCENE.to_owned(), 0));
    assert!(editor.open_scene(&name("../out")).unwrap_err().message.contains("cannot name a file"));
}

#[test]
fn a_mod_edits_its_game_s_scene_as_a_patch() {
    let pack = Pack::with(SCENE);
    pack.write("../extra/pack.toml", "name = \"extra\"\ndepends.game = \"*\"");
    let mut editor = pack.open_as("../extra", None);
    nudge(&mut editor);
    select(&mut editor, &["hunter"]);
    editor.delete().unwrap();
    editor.place_prefab(&name("gate"), Vec3::ZERO, None).unwrap();
    editor
        .set(
            &select(&mut pack.open(), &["gate"]),
            &path("behaviours.game:gate.exit"),
            &orrery_editor::values::text("moon"),
        )
        .unwrap();
    editor.save_as_prefab("portal").unwrap();
    editor.save().unwrap();
    assert_eq!(
        pack.read("../extra/prefabs/portal.toml"),
        "prefab = \"game:gate\"\nbehaviours.\"game:gate\".exit = \"moon\"\n"
    );

    let editor = pack.open_as("../extra", None);
    assert_eq!(editor.objects().join(" "), "eye sun far star planet moon gate");
    assert_eq!(
        (value(&editor, "moon", "translation"), pack.read(MAIN), problems(&editor)),
        ("[21, 0, 0]".to_owned(), SCENE.to_owned(), vec![])
    );
}

#[test]
fn a_zip_is_saved_as_a_copy() {
    let pack = Pack::with(SCENE);
    let zip = pack.open().stored().main().zip().unwrap();
    std::fs::write(pack.path("../game.zip"), zip).unwrap();
    let mut editor = pack.open_as("../game.zip", None);
    let mine = nudge(&mut editor);
    assert!(editor.save().unwrap_err().help.unwrap().contains("copy"));
    assert!(editor.save_copy(&pack.path("")).unwrap_err().message.contains("not an empty folder"));
    editor.save_copy(&pack.path("../copy")).unwrap();
    assert_eq!(pack.open_as("../copy", None).text(), mine);
}

const MODEL: &str = r#"{ "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "name": "lid" }],
    "buffers": [{ "uri": "the%20data.bin", "byteLength": 4 }] }"#;

#[test]
fn a_dropped_model_is_copied_with_its_files_and_becomes_a_prefab() {
    let pack = Pack::with(SCENE);
    pack.write("../art/Old Chest (1).gltf", MODEL);
    pack.write("../art/the data.bin", "data");
    let mut editor = pack.open();
    for wanted in ["Old-Chest-1", "Old-Chest-12"] {
        let prefab = editor.import_model(&pack.path("../art/Old Chest (1).gltf")).unwrap();
        editor.place_prefab(&prefab, Vec3::ZERO, None).unwrap();
        editor.save().unwrap();
        assert!(editor.entry(&[wanted.into(), "lid".into()]).is_some() && problems(&editor).is_empty());
        assert_eq!(
            pack.read(&format!("prefabs/{wanted}.toml")).trim(),
            format!("model = \"models/{wanted}/{wanted}.gltf\"")
        );
        assert_eq!(pack.read(&format!("assets/models/{wanted}/the data.bin")), "data");
    }
}

#[test]
fn a_dropped_model_is_not_copied_if_it_is_broken_or_is_an_asset_already() {
    let pack = Pack::with(SCENE);
    for (path, text) in
        [("../broken.glb", "words"), ("../ship.fbx", ""), ("assets/box.gltf", MODEL), ("assets/the data.bin", "data")]
    {
        pack.write(path, text);
    }
    let mut editor = pack.open();
    assert!(editor.import_model(&pack.path("../broken.glb")).unwrap_err().message.contains("damaged"));
    assert!(editor.import_model(&pack.path("../ship.fbx")).unwrap_err().message.contains("not a glTF"));
    editor.import_model(&pack.path("assets/box.gltf")).unwrap();
    editor.save().unwrap();
    assert!(pack.read("prefabs/box.toml").contains("\"box.gltf\"") && !pack.path("assets/models").exists());
}
