use orrery_editor::Subject;
use orrery_editor::values::{path, text};

use crate::support::{Pack, SCENE, difference, name, number, problems, select, value};

#[test]
fn a_row_has_its_property_s_range_unit_and_doc_and_says_whether_it_overrides() {
    let mut editor = Pack::with(SCENE).open();
    let (subjects, speed) = (select(&mut editor, &["planet"]), path("behaviours.game:spinner.speed"));
    let inspector_rows = editor.inspector_rows(&subjects).unwrap();
    let row = inspector_rows.find(&speed).unwrap();
    assert_eq!((&*row.spec.unit, &*row.spec.doc, row.spec.range.clone()), ("deg/s", "How fast", -720.0..=720.0));
    assert_eq!((row.value.clone(), row.is_own), (Some(number(25.0)), false));

    editor.set(&subjects, &speed, &number(90.0)).unwrap();
    assert_eq!(difference(SCENE, &editor.text()), ["+behaviours.spinner.speed = 90"]);
    assert!(editor.inspector_rows(&subjects).unwrap().find(&speed).unwrap().is_own);
    editor.reset(&subjects, &speed).unwrap();
    assert_eq!(editor.text(), SCENE);
}

#[test]
fn a_mixed_selection_shows_what_all_share_and_is_edited_in_one_step() {
    let mut editor = Pack::with(SCENE).open();
    let subjects = select(&mut editor, &["moon", "hunter"]);
    let inspector_rows = editor.inspector_rows(&subjects).unwrap();
    assert!(
        inspector_rows.find(&path("behaviours.game:spinner")).is_none()
            && inspector_rows.find(&path("orbit")).is_none()
    );
    assert_eq!(inspector_rows.find(&path("behaviours.std:tracker.target")).unwrap().is_mixed, [false; 3]);
    assert_eq!(inspector_rows.find(&path("behaviours.std:tracker.route")).unwrap().is_mixed, [true; 3]);
    assert_eq!(inspector_rows.find(&path("translation")).unwrap().is_mixed, [true, false, false]);

    editor.set_gesture(true);
    (1..=5).for_each(|height| editor.set_axis(&subjects, &path("translation"), 1, height.into()).unwrap());
    editor.set_gesture(false);
    assert_eq!(["moon", "hunter"].map(|it| value(&editor, it, "translation")), ["[20, 5, 0]", "[0, 5, 0]"]);
    editor.undo().unwrap();
    assert_eq!(editor.text(), SCENE);

    editor.append(&subjects, &path("behaviours.std:tracker.route"), &text("eye")).unwrap();
    let routes = ["moon", "hunter"].map(|it| value(&editor, it, "behaviours.std:tracker.route"));
    assert_eq!(routes, [r#"["sun", "planet", "lamp", "eye"]"#, r#"["eye"]"#]);
}

#[test]
fn a_key_is_added_in_a_sound_form_and_an_inherited_one_is_removed_and_brought_back() {
    let mut editor = Pack::with(SCENE).open();
    let subjects = select(&mut editor, &["planet"]);
    for keys in ["sensor", "sphereLock", "behaviours.std:tracker"] {
        editor.add(&subjects, &path(keys)).unwrap();
    }
    editor.remove(&subjects, &path("behaviours.game:spinner")).unwrap();
    assert_eq!((value(&editor, "planet", "sensor"), problems(&editor)), ("{ sphere = 0.5 }".to_owned(), vec![]));
    assert_eq!(value(&editor, "planet", "behaviours"), "{ \"std:tracker\" = {} }");
    editor.add(&subjects, &path("behaviours.game:spinner")).unwrap();
    assert_eq!(value(&editor, "planet", "behaviours.game:spinner.speed"), "25");
}

#[test]
fn a_behaviour_that_is_saved_while_the_editor_is_open_appears_in_it() {
    let pack = Pack::with(SCENE);
    let mut editor = pack.open();
    pack.save_outside(&mut editor, "behaviours/bobber.lua", "return { properties = { height = 2 } }").unwrap();
    assert!(editor.choices("behaviour").contains(&"game:bobber".into()));
    let subjects = select(&mut editor, &["sun"]);
    editor.add(&subjects, &path("behaviours.game:bobber")).unwrap();
    assert_eq!(value(&editor, "sun", "behaviours.game:bobber.height"), "2");
}

#[test]
fn what_names_a_missing_prefab_or_behaviour_opens_is_marked_and_is_kept() {
    let scene = "[objects.a]\nprefab = \"gone\"\ntranslation = [5, 0, 0]\n\n[objects.b]\nbehaviours.lost = { x = 1 }\nbodyy = {}\n";
    let pack = Pack::with(scene);
    let mut editor = pack.open();
    assert!(matches!(&problems(&editor)[..], [(_, a), (_, b)] if a.contains("game:gone") && b.contains("bodyy")));
    assert_eq!(editor.scene_view.hit(glam::Vec3::ZERO, glam::Vec3::X).unwrap().0, path("a"));
    let subjects = select(&mut editor, &["b"]);
    editor
        .reset(&subjects, &editor.inspector_rows(&subjects).unwrap().find(&path("bodyy")).unwrap().keys.clone())
        .unwrap();
    assert!(problems(&editor)[1].1.contains("game:lost"));
    editor.save().unwrap();
    assert_eq!(difference(scene, &pack.read("scenes/main.toml")), ["-bodyy = {}"]);
}

#[test]
fn another_pack_s_material_is_edited_as_a_patch_or_copied_and_shows_at_once() {
    let pack = Pack::with("objects.pool.shape = { mesh = \"cube\", material = \"std:lava\" }\n");
    let (mut editor, lava) = (pack.open(), name("std:lava"));
    editor.set(&[Subject::Material(lava.clone())], &path("layers.crust.scrollU.period"), &number(9.0)).unwrap();
    editor.set(&[Subject::Material(lava.clone())], &path("color"), &text("#00ff00")).unwrap();
    let world = editor.scene_view.preview.game.world();
    let shown = world.materials.get(world.materials.id("std:lava").unwrap()).clone();
    assert_eq!((shown.color, shown.layers[0].scroll[0][0].period), (glam::Vec3::Y, 9.0));
    drop(world);

    select(&mut editor, &["pool"]);
    editor.new_material("slime", Some(&lava)).unwrap();
    editor.save().unwrap();
    assert_eq!(
        pack.read("patches/std/materials/lava.toml"),
        "color = \"#00ff00\"\n\n[layers.crust]\nscrollU.period = 9\n"
    );
    assert_eq!(
        pack.read("materials/slime.toml"),
        "color = \"#00ff00\"\n\n[layers.crust]\ntexture = \"std:crust\"\nscrollU = { period = 9 }\n"
    );
    assert!(pack.read("scenes/main.toml").contains("material = \"slime\""));
}
