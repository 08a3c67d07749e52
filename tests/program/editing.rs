//! The editor's real window, under Xvfb, driven by xdotool.
#![cfg(target_os = "linux")]

use crate::display::Display;
use crate::support::{Folder, Running, wait_until};

const SCENE: &str = "# A level.\nsky.color = \"#0000ff\"  # blue\n";
const GATE: &str = "return { properties = { swirl = { default = 1, unit = 'rpm', meaning = 'turnRate' } },
  onInit = function(self) print('swirls at', self.swirl, object.getTranslation(self.object)) end }";
/// In a window of 960 by 600: the middle of the view, and the fields of the inspector.
const MIDDLE: (usize, usize) = (480, 300);
const HEIGHT_FIELD: &str = "798 83";
const FIRST_PROPERTY: &str = "768 211";

fn game() -> Folder {
    Folder::with(&[
        ("scenes/main.toml", SCENE),
        ("materials/red.toml", "color = \"#ff0000\"\nunlit = true"),
        ("materials/green.toml", "color = \"#00ff00\"\nunlit = true"),
        ("prefabs/rock.toml", "scale = 12\nshape = { mesh = \"cube\", material = \"red\" }\nbehaviours.rock = {}"),
        ("prefabs/gate.toml", "shape = { mesh = \"cube\", material = \"green\" }\nbehaviours.gate = {}"),
        (
            "behaviours/rock.lua",
            "return { properties = { spin = { default = 0, unit = 'deg/s', meaning = 'turnRate' } } }",
        ),
        ("behaviours/gate.lua", GATE),
    ])
}

fn edit(display: &Display, folder: &Folder) -> Running {
    let editor = display.open(folder, "edit game");
    display.wait_for_pixel((300, 30), |[red, _, blue]| red < 60 && blue > 200);
    display.output("xdotool", &format!("mousemove {} {}", MIDDLE.0, MIDDLE.1));
    editor
}

fn place_a_rock(display: &Display) {
    display.output("xdotool", "key ctrl+p");
    display.enter("rock");
    display.output("xdotool", "click 1");
    display.wait_for_pixel((MIDDLE.0 - 20, MIDDLE.1 - 20), |[red, green, _]| red > 200 && green < 60);
}

#[test]
fn a_designer_places_edits_retypes_saves_and_plays() {
    let (display, folder) = (Display::start(960, 600), game());
    let mut editor = edit(&display, &folder);
    place_a_rock(&display);
    for (field, typed) in [(HEIGHT_FIELD, "2.5"), (FIRST_PROPERTY, "90")] {
        display.output("xdotool", &format!("mousemove {field} click 1"));
        display.enter(typed);
    }
    display.output("xdotool", "key ctrl+t");
    display.enter("gate");
    display.wait_for_pixel((MIDDLE.0 - 20, MIDDLE.1 - 30), |[red, green, _]| red < 60 && green > 200);
    display.output("xdotool", "key ctrl+s");
    editor.wait_for("Saved scenes/main.toml");
    let gate = "[objects.rock]\nprefab = \"gate\"\ntranslation = [0, 2.5, 0]\nbehaviours.gate.swirl = 15\nscale = 12\n";
    assert_eq!(folder.read("scenes/main.toml"), format!("{SCENE}\n{gate}"));

    display.output("xdotool", "key F5");
    assert_eq!(editor.wait_for("swirls"), "swirls at\t15\t0\t2.5\t0");
    folder.write(
        "behaviours/gate.lua",
        GATE.replace("onInit", "onReload = function(self) scene.destroy(self.object) print('gone') end, onInit"),
    );
    editor.wait_for("gone");
    display.output("xdotool", "key F5");
    display.wait_for_pixel((MIDDLE.0 - 20, MIDDLE.1 - 30), |[red, green, _]| red < 60 && green > 200);
    display.output("xdotool", "key ctrl+s");
    editor.wait_for("Nothing has changed");

    display.output("xdotool", &format!("mousemove {HEIGHT_FIELD} click 1 key 7 ctrl+s"));
    editor.wait_for("Saved");
    assert!(folder.read("scenes/main.toml").contains("[0, 7, 0]"), "what was being typed is saved too");
}

#[test]
fn a_dragged_handle_moves_by_whole_steps_and_unsaved_work_outlives_a_crash() {
    let (display, folder) = (Display::start(960, 600), game());
    let editor = edit(&display, &folder);
    place_a_rock(&display);
    display.output("xdotool", "mousemove 550 300 mousedown 1 mousemove 570 310 mousemove 600 320 mouseup 1");
    let drafts = || {
        walkdir::WalkDir::new(folder.path("../data"))
            .into_iter()
            .flatten()
            .filter(|file| file.path().extension() == Some("json".as_ref()))
    };
    wait_until(|| {
        drafts().any(|file| std::fs::read_to_string(file.path()).is_ok_and(|text| text.contains("[5, 0, 0]")))
    });
    drop(editor);
    assert_eq!(folder.read("scenes/main.toml"), SCENE);

    let mut editor = edit(&display, &folder);
    editor.wait_for("brought back");
    display.output("xdotool", "key ctrl+q");
    display.wait_for_pixel((300, 30), |[_, _, blue]| blue < 200);
    display.output("xdotool", "key Return");
    assert!(editor.child.wait().unwrap().success());
    let rock = "[objects.rock]\nprefab = \"rock\"\ntranslation = [5, 0, 0]\n";
    assert_eq!(folder.read("scenes/main.toml"), format!("{SCENE}\n{rock}"), "{:?}", editor.seen);
}
