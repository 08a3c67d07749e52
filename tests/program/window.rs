//! A real window, under Xvfb, driven by xdotool.
#![cfg(target_os = "linux")]

use crate::display::Display;
use crate::pictures::Shot;
use crate::support::Folder;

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
    let (display, folder) = (Display::start(320, 240), game());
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
    let (display, folder) = (Display::start(320, 240), game());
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
    let (display, folder) = (Display::start(320, 240), game());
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

#[test]
fn the_overlay_runs_lua_on_the_world_and_pauses_and_steps_it() {
    let (display, folder) = (Display::start(640, 480), game());
    let mut game = display.play(&folder, "");
    display.wait_for_pixel((320, 240), |pixel| pixel == [255, 0, 0]);
    display.output("xdotool", "mousemove 630 470 key F12");
    display.wait_for_pixel((40, 50), |pixel| pixel != [0, 0, 255]);
    display.output("xdotool", "key F9");
    display.enter("box=scene.find'box';first=application.getTick();object.setTranslation(box,0,-4.5,0)");
    display.wait_for_pixel((320, 430), |pixel| pixel == [255, 0, 0]);
    display.output("xdotool", "key F10 key F10");
    display.enter("log.message('stepped',application.getTick()-first)");
    assert!(game.wait_for("stepped").ends_with('2'));
    assert!(!game.has_said("let go"), "what was typed reached the game");
}

#[test]
fn a_captured_mouse_moves_by_true_pixels_and_f3_shows_colliders() {
    let (display, folder) = (Display::start(320, 240), game());
    let script = "return { onInit = function(self) input.setPointerCaptured(true) dynamics.setCollider(self.object, { sphere = 4 }) end,
      onEnterFrame = function() local x, y = input.getPointerMotion() if x ~= 0 then print('moved', x, y) end end }";
    folder.write("behaviours/main.lua", script);
    let mut game = display.play(&folder, "");
    display.wait_for_pixel((160, 120), |pixel| pixel == [255, 0, 0]);
    display.output("xdotool", "mousemove_relative 30 7");
    assert_eq!(game.wait_for("moved"), "moved\t30\t-7");
    display.output("xdotool", "key F3");
    display.wait_for_pixel((200, 120), |[_, green, _]| green > 200);
}

#[test]
fn a_game_that_is_launched_comes_back_to_the_one_that_launched_it() {
    let (display, folder) = (Display::start(320, 240), game());
    let script = "return { onInit = function() print('at home') end,
      onEnterFrame = function() if input.wasPressed('move') then application.launch('bastion') end end }";
    folder.write("behaviours/main.lua", script);
    folder.write("../bastion/pack.toml", "not the bundled game");
    let mut game = display.play(&folder, "--record game/a.replay");
    game.wait_for("at home");
    display.wait_for_pixel((160, 120), |pixel| pixel == [255, 0, 0]);
    display.output("xdotool", "mousemove 2 2 key a");
    display.wait_for_pixel((2, 2), |pixel| pixel != [0, 0, 255]);
    // The last of the title's buttons is Quit.
    let recorded = folder.read("a.replay");
    display.output("xdotool", "key Up sleep 0.3 key Return");
    game.wait_for("at home");
    assert_eq!((game.interrupt(), folder.read("a.replay")), (0, recorded));
}

#[test]
fn a_binding_is_a_place_on_the_keyboard_whatever_the_layout() {
    for layout in ["fr", "ru"] {
        let (display, folder) = (Display::start(320, 240), game());
        // The first key that is sent resets the layout.
        display.output("xdotool", "key shift");
        display.output("setxkbmap", layout);
        let _game = display.play(&folder, "");
        display.wait_for_pixel((160, 120), |pixel| pixel == [255, 0, 0]);
        // This is the code of the key that is A on a US keyboard.
        display.output("xdotool", "key 38");
        display.wait_for_pixel((77, 120), |pixel| pixel == [255, 0, 0]);
    }
}

#[test]
fn a_captured_mouse_loses_no_motion_and_its_wheel_adds_none() {
    let (display, folder) = (Display::start(320, 240), game());
    let script = "return { state = { x = 0 }, onInit = function() input.setPointerCaptured(true) end,
      onEnterFrame = function(self) self.x += input.getPointerMotion()
        if input.wasPressed('move') then print('moved', self.x) end end }";
    folder.write("behaviours/main.lua", script);
    let mut game = display.play(&folder, "");
    display.wait_for_pixel((160, 120), |pixel| pixel == [255, 0, 0]);
    display.output("xdotool", "mousemove_relative 2 0 mousemove_relative 2 0 mousemove_relative 2 0 click 4 key a");
    assert_eq!(game.wait_for("moved"), "moved\t6");
}

#[test]
fn the_overlay_is_twice_the_size_on_a_dense_screen() {
    let (display, folder) = (Display::start(640, 480), game());
    let mut command = folder.command("run game");
    command.env("WINIT_X11_SCALE_FACTOR", "2");
    let mut game = display.show(&folder, command);
    display.wait_for_pixel((320, 240), |pixel| pixel == [255, 0, 0]);
    display.output("xdotool", "key F12");
    // At single density it ends before this.
    display.wait_for_pixel((560, 110), |pixel| pixel != [0, 0, 255]);
    display.enter("log.message('typed',1+1)");
    assert!(game.wait_for("typed").ends_with('2'));
}

#[test]
fn an_exported_game_has_its_own_title_hides_the_tools_and_tells_of_the_focus() {
    let (display, folder) = (Display::start(320, 240), game());
    folder.write("pack.toml", "name = 'game'\ntitle = 'Sol'\ninput.help = ['f12']");
    let script = "return { onEnterFrame = function()
      if input.wasPressed('help') then print('help') end if not input.hasFocus() then print('turned away') end end }";
    folder.write("behaviours/main.lua", script);
    folder.orrery("export game -o out").succeeds();
    let mut game = display.show(&folder, std::process::Command::new(folder.path("../out/game")));
    display.wait_for_pixel((160, 120), |pixel| pixel == [255, 0, 0]);
    assert_eq!(display.output("xdotool", "getwindowfocus -f getwindowname"), b"Sol\n");
    display.output("xdotool", "key F12");
    game.wait_for("help");
    let _other = display.play(&folder, "");
    display.output("xdotool", "search --sync --onlyvisible --name Orrery windowfocus");
    game.wait_for("turned away");
}

#[test]
fn a_shown_test_stops_at_its_failure_and_can_be_rewound_past_its_own_changes() {
    let (display, folder) = (Display::start(1280, 720), game());
    let test = "it('hides', function()
      sim.load('main') sim.step(70) object.setVisible(scene.find('box'), false) sim.step(5) error('hidden')
    end)";
    folder.write("tests/a_test.lua", test);
    let mut shown = display.start_program(&folder, folder.command("test game --show"));
    shown.wait_for("at tick 75");
    // The banner is dark red.
    display.wait_for_pixel((1270, 40), |[red, green, blue]| red > 30 && green < 40 && blue < 120);
    display.wait_for_pixel((640, 360), |pixel| pixel == [0, 0, 255]);
    display.output("xdotool", "mousemove 900 400 keydown shift key F6");
    display.wait_for_pixel((640, 360), |pixel| pixel == [255, 0, 0]);
    assert_eq!(shown.interrupt(), 1);
}
