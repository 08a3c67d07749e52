//! A real window, under Xvfb, driven by xdotool.
#![cfg(target_os = "linux")]

use std::process::Command;
use std::time::Instant;

use crate::pictures::Shot;
use crate::support::{Folder, PATIENCE, Running};

struct Display {
    name: String,
    _server: Running,
}

impl Display {
    fn start() -> Self {
        let mut xvfb = Command::new("sh");
        xvfb.args(["-c", "exec Xvfb -displayfd 1 -nolisten tcp -screen 0 320x240x24 2>/dev/null"]);
        let mut server = Running::start(xvfb);
        Self { name: format!(":{}", server.wait_for("")), _server: server }
    }

    fn play(&self, folder: &Folder, flags: &str) -> Running {
        let mut command = folder.command(&format!("run game --size 320x240 {flags}"));
        command.env("DISPLAY", &self.name).env("XDG_DATA_HOME", folder.path("../data"));
        Running::start(command)
    }

    fn output(&self, program: &str, arguments: &str) -> Vec<u8> {
        let output = Command::new(program).args(arguments.split(' ')).env("DISPLAY", &self.name).output().unwrap();
        assert!(output.status.success(), "{program} {arguments}");
        output.stdout
    }

    /// An X window dump ends with its pixels, as blue, green, red and a spare byte.
    fn wait_for_pixel(&self, (x, y): (usize, usize), is_right: impl Fn([u8; 3]) -> bool) {
        let started = Instant::now();
        loop {
            let dump = self.output("xwd", "-root -silent");
            let pixel = &dump[dump.len() - 4 * 320 * 240 + 4 * (y * 320 + x)..];
            if is_right([pixel[2], pixel[1], pixel[0]]) {
                return;
            }
            assert!(started.elapsed() < PATIENCE, "the pixel at {x}, {y} stays {:?}", &pixel[..3]);
        }
    }
}

const SCENE: &str = r##"sky.color = "#0000ff"
objects.eye = { translation = [0, 0, 10], camera = {} }
objects.box = { shape = { mesh = "cube", material = "paint" }, behaviours.main = {} }"##;

const SCRIPT: &str = "return { onEnterFrame = function(self)
  if input.wasPressed('fire') then print('fire at', string.format('%.1f %.1f', input.getPointer())) end
  if input.wasPressed('move') then object.translate(self.object, 4 * input.getAxis('move'), 0, 0) end
  if input.wasReleased('move') then print('let go') end
end }";

fn game() -> Folder {
    Folder::with(&[
        (
            "pack.toml",
            "name = \"game\"\n[input]\nfire = [\"mouse:left\"]\nmove = { negative = [\"a\"], positive = [\"right\"] }",
        ),
        ("scenes/main.toml", SCENE),
        ("materials/paint.toml", "color = \"#ff0000\"\nunlit = true"),
        ("behaviours/main.lua", SCRIPT),
    ])
}

#[test]
fn a_designer_plays_saves_makes_a_typo_and_mends_it() {
    let (display, folder) = (Display::start(), game());
    let mut game = display.play(&folder, "");
    display.wait_for_pixel((160, 120), |pixel| pixel == [255, 0, 0]);

    display.output("xdotool", "mousemove 240 60 click 1");
    assert_eq!(game.wait_for("fire at"), "fire at\t0.5 0.5");
    display.output("xdotool", "key a");
    game.wait_for("let go");
    display.wait_for_pixel((77, 120), |pixel| pixel == [255, 0, 0]);

    folder.write("materials/paint.toml", "color = \"#00ff00\"\nunlit = true");
    display.wait_for_pixel((77, 120), |pixel| pixel == [0, 255, 0]);

    folder.write("behaviours/main.lua", "return {{{");
    display.wait_for_pixel((2, 2), |[red, _, blue]| red > 20 && blue < 60);
    display.output("xdotool", "key Right");
    display.wait_for_pixel((160, 120), |pixel| pixel == [0, 255, 0]);

    folder.write("behaviours/main.lua", SCRIPT);
    display.wait_for_pixel((2, 2), |pixel| pixel == [0, 0, 255]);
    assert_eq!(game.interrupt(), 0);
}

#[test]
fn what_is_played_in_a_window_replays_with_none_and_in_another() {
    let (display, folder) = (Display::start(), game());
    let mut game = display.play(&folder, "--record a.replay");
    display.wait_for_pixel((160, 120), |pixel| pixel == [255, 0, 0]);
    display.output("xdotool", "mousemove 240 60 click 1 key a");
    game.wait_for("let go");
    assert_eq!(game.interrupt(), 0);
    assert_eq!(folder.orrery("run game --headless --replay a.replay").succeeds().out, "fire at\t0.5 0.5\nlet go\n");
    let mut again = display.play(&folder, "--replay a.replay");
    again.wait_for("let go");
    assert!(again.child.wait().unwrap().success());
}

#[test]
fn a_window_plays_the_same_game_as_no_window() {
    let (display, folder) = (Display::start(), game());
    folder.write(
        "behaviours/main.lua",
        "return { onEnterFrame = function(self) object.rotate(self.object, math.random(), 1, 0) end }",
    );
    let mut game = display.play(&folder, "--seed 3 --ticks 20 --stats game/window.json --screenshot game/shot.png");
    assert!(game.child.wait().unwrap().success());
    let stats: serde_json::Value = serde_json::from_slice(&std::fs::read(folder.path("window.json")).unwrap()).unwrap();
    assert_eq!(stats["hash"], folder.stats("--seed 3 --ticks 20")["hash"]);
    assert_eq!(Shot::read(&folder).at(160, 120), [255, 0, 0]);
}
