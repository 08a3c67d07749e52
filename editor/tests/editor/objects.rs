use glam::{Quat, Vec3};
use orrery_editor::TransformEdit;
use orrery_editor::values::path;

use crate::support::{Pack, SCENE, difference, name, problems, select, value};

#[test]
fn renaming_follows_every_reference_even_a_prefab_s() {
    let mut editor = Pack::with(SCENE).open();
    editor.rename(&path("planet"), "home").unwrap();
    assert_eq!(value(&editor, "moon", "orbit.center"), "\"home\"");
    assert_eq!(value(&editor, "moon", "behaviours.std:tracker.route"), r#"["sun", "home", "lamp"]"#);
    assert_eq!(value(&editor, "hunter", "behaviours.std:tracker.target"), "\"home\"");
    assert!(
        editor.text().contains("# It is big.\n[objects.home]")
            && editor.text().contains("[objects.home.children.lamp] # out")
    );
    assert_eq!(problems(&editor), []);
    assert!(editor.rename(&path("home"), "lamp").unwrap_err().message.contains("already"));
    assert!(editor.rename(&path("home.flag"), "mast").unwrap_err().message.contains("comes from a prefab"));
}

#[test]
fn deleting_leaves_an_orbit_its_centre_and_takes_other_references_out() {
    let mut editor = Pack::with(SCENE).open();
    select(&mut editor, &["planet", "moon.flag"]);
    editor.delete().unwrap();
    assert_eq!(value(&editor, "moon", "orbit.center"), "[1.5, 2, 3]");
    assert_eq!(value(&editor, "moon", "behaviours.std:tracker"), r#"{ route = ["sun"] }"#);
    assert_eq!(value(&editor, "hunter", "behaviours.std:tracker.target"), "none");
    assert!(editor.entry(&path("moon.flag")).is_none());
    assert_eq!(problems(&editor), []);
}

#[test]
fn copies_name_each_other_and_the_originals_are_left_alone() {
    let mut editor = Pack::with(SCENE).open();
    select(&mut editor, &["planet", "moon"]);
    editor.duplicate().unwrap();
    assert_eq!(editor.selection, [path("planet2"), path("moon2")]);
    assert_eq!(value(&editor, "moon2", "behaviours.std:tracker.route"), r#"["sun", "planet2", "lamp2"]"#);
    assert_eq!(value(&editor, "moon2", "orbit.center"), "\"planet2\"");
    assert!(editor.text().starts_with(SCENE));
}

#[test]
fn a_new_parent_leaves_an_object_where_it_is() {
    let mut editor = Pack::with(SCENE).open();
    select(&mut editor, &["eye", "sun"]);
    editor.set_parent(&path("planet.lamp")).unwrap();
    assert!(editor.global(&path("planet.lamp.sun")).translation.abs_diff_eq(Vec3::X * 16.0, 1e-3));
    assert!(editor.text().contains("# the view") && editor.text().contains("5e2"));
    editor.set_parent(&[]).unwrap();
    assert!(editor.global(&path("eye")).translation.abs_diff_eq(Vec3::Z * 10.0, 1e-3));
    select(&mut editor, &["planet"]);
    assert!(editor.set_parent(&path("planet.lamp")).unwrap_err().message.contains("under itself"));
    assert_eq!(problems(&editor), []);
}

#[test]
fn a_parent_that_is_given_and_taken_away_leaves_no_trace() {
    let scene = "[objects.deck]\ntranslation = [3, -19.6, -250.6]\nscale = [14, 1, 80]\n\n[objects.rock]\nprefab = \"asteroid\"\ntranslation = [0, -16.6, -265.6]\n";
    let mut editor = Pack::with(scene).open();
    select(&mut editor, &["rock"]);
    editor.set_parent(&path("deck")).unwrap();
    editor.set_parent(&[]).unwrap();
    assert_eq!(editor.text(), scene);
}

#[test]
fn handles_write_only_what_they_change() {
    let mut editor = Pack::with(SCENE).open();
    select(&mut editor, &["sun"]);
    editor.apply(TransformEdit::Move(Vec3::Y * 0.1)).unwrap();
    editor.apply(TransformEdit::Turn(Quat::from_rotation_y(0.5f32.atan2(0.0)), Vec3::new(16.0, 0.1, 0.0))).unwrap();
    editor.apply(TransformEdit::Scale(Vec3::splat(3.0))).unwrap();
    let lines = ["+sun.translation = [0x10, 0.1, 0]", "+sun.rotation = [0, 90, 0]", "+sun.scale = 3"];
    assert_eq!(difference(SCENE, &editor.text())[1..], lines);
}

#[test]
fn a_group_takes_the_centre_of_an_orbit_along_and_a_body_alone_does_not() {
    let mut editor =
        Pack::with("objects.a = {}\nobjects.b = { translation = [9, 0, 0], orbit.center = [0, 5, 0] }\n").open();
    for selection in [&["b"][..], &["a", "b"]] {
        select(&mut editor, selection);
        editor.apply(TransformEdit::Move(Vec3::X)).unwrap();
    }
    assert_eq!(["translation", "orbit.center"].map(|keys| value(&editor, "b", keys)), ["[11, 0, 0]", "[1, 5, 0]"]);
}

#[test]
fn what_is_placed_rests_on_the_surface_and_can_be_pointed_at() {
    let mut editor = Pack::with(SCENE).open();
    editor.place_prefab(&name("asteroid"), Vec3::new(100.0, 1.0, 0.0), Some(Vec3::Y)).unwrap();
    assert_eq!(
        editor.text(),
        format!("{SCENE}\n[objects.asteroid]\nprefab = \"asteroid\"\ntranslation = [100, 3, 0]\n")
    );
    let (hit, distance, _) = editor.scene_view.hit(Vec3::new(100.0, 3.0, 50.0), Vec3::NEG_Z).unwrap();
    assert!(hit == path("asteroid") && (distance - 48.0).abs() < 0.05, "{distance}");
}

#[test]
fn what_an_object_s_script_makes_comes_and_goes_with_it() {
    let mut editor = Pack::with("objects.a.behaviours.grower = {}\n").open();
    assert_eq!(editor.scene_view.hit(Vec3::ZERO, Vec3::Y).unwrap().0, path("a"));
    select(&mut editor, &["a"]);
    editor.apply(TransformEdit::Move(Vec3::X)).unwrap();
    assert_eq!(editor.scene_view.preview.game.world().objects.count(), 2);
    editor.delete().unwrap();
    assert_eq!(editor.scene_view.preview.game.world().objects.count(), 0);
}

#[test]
fn a_selection_becomes_a_prefab_that_is_saved_with_the_scene() {
    let pack = Pack::with(SCENE);
    let mut editor = pack.open();
    select(&mut editor, &["planet", "moon"]);
    assert!(editor.save_as_prefab("gate").unwrap_err().message.contains("already"));
    assert_eq!(editor.text(), SCENE);
    editor.save_as_prefab("system").unwrap();
    editor.save().unwrap();
    assert!(pack.read("prefabs/system.toml").contains("# It is big.\n[children.planet]"));
    let reopened = pack.open();
    assert!(reopened.is_part(&path("system.moon")));
    assert_eq!((reopened.global(&path("system.moon")).translation, problems(&reopened)), (Vec3::X * 20.0, vec![]));

    editor.undo().unwrap();
    editor.save().unwrap();
    assert!(!pack.path("prefabs/system.toml").exists() && !editor.choices("prefab").contains(&"game:system".into()));
}

#[test]
fn playing_from_a_point_moves_the_player_in_that_game_alone() {
    let mut editor = Pack::with(SCENE).open();
    let content = editor.playable(Some((Vec3::X * 7.0, Quat::IDENTITY))).unwrap();
    assert_eq!(
        content.scene(&name("main")).unwrap().objects[0].blueprint.transform.translation,
        Vec3::new(7.0, 1.5, 0.0)
    );
    assert_eq!((editor.text(), editor.unsaved().count(), editor.next_steps()), (SCENE.to_owned(), 0, [None; 2]));
}
