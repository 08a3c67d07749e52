use orrery_editor::ValueFate;

use crate::support::{Pack, name, problems, select, value};

const SCENE: &str = r##"objects.planet = {}

[objects.rock]
prefab = "asteroid"
translation = [9, 0, 0]
tags = ["goal"]
orbit = { center = "planet", speed = 6 }
collider.bounce = 1
behaviours.spinner = { speed = 90, glow = "#ff0000", axis = [1, 0, 0], wobble = 2.5 }
behaviours."std:tracker" = { target = "planet" }
children.flag.scale = 2
children.lamp.light = {}
"##;

#[test]
fn an_asteroid_with_a_spin_and_an_orbit_becomes_a_warp_gate() {
    let mut editor = Pack::with(SCENE).open();
    select(&mut editor, &["rock"]);
    let plan = editor.plan_retype(&name("gate")).unwrap();
    let list = |fate| plan.iter().filter(|it| it.fate == fate).map(ToString::to_string).collect::<Vec<_>>();
    let kept = [
        r#"orbit = { center = "planet", speed = 6 }"#,
        r#"std:tracker = { target = "planet" }"#,
        r##"game:spinner.glow = "#ff0000" -> game:gate.glow = "#ff0000""##,
    ];
    assert_eq!(list(ValueFate::Kept), kept);
    assert_eq!(
        list(ValueFate::Translated),
        ["game:spinner.speed = 90 -> game:gate.swirl = 15", "game:spinner.wobble = 2.5 -> game:gate.flicker = 1.25"]
    );
    assert_eq!(
        list(ValueFate::Dropped),
        ["collider = { bounce = 1 }", "children.flag = { scale = 2 }", "game:spinner.axis = [1, 0, 0]"]
    );

    editor.retype(&name("gate")).unwrap();
    let gate = r##"objects.planet = {}

[objects.rock]
prefab = "gate"
translation = [9, 0, 0]
tags = ["goal"]
orbit = { center = "planet", speed = 6 }
behaviours."std:tracker" = { target = "planet" }
behaviours.gate.glow = "#ff0000"
behaviours.gate.swirl = 15
behaviours.gate.flicker = 1.25
children.lamp.light = {}
scale = 4
"##;
    assert_eq!((editor.text(), problems(&editor)), (gate.to_owned(), vec![]));
}

#[test]
fn a_mixed_selection_is_retyped_in_one_step_within_the_new_range() {
    let scene = SCENE.replace("speed = 90", "speed = -90");
    let mut editor = Pack::with(&scene).open();
    select(&mut editor, &["planet", "rock"]);
    editor.retype(&name("gate")).unwrap();
    assert_eq!(["planet", "rock"].map(|it| value(&editor, it, "behaviours.game:gate.swirl")), ["5", "0"]);
    editor.undo().unwrap();
    assert_eq!(editor.text(), scene);
}

#[test]
fn in_a_patch_the_values_of_the_scene_beneath_are_carried_over_or_removed() {
    let pack = Pack::with(SCENE);
    pack.write("../extra/pack.toml", "name = \"extra\"\ndepends.game = \"*\"");
    let mut editor = pack.open_as("../extra", None);
    select(&mut editor, &["rock"]);
    editor.retype(&name("gate")).unwrap();
    let held = ["behaviours.game:gate.swirl", "orbit.speed", "collider"].map(|keys| value(&editor, "rock", keys));
    assert_eq!((held, problems(&editor)), (["15", "6", "none"].map(String::from), vec![]));
    assert!(!value(&editor, "rock", "behaviours").contains("spinner"));
}
