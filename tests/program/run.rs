//! `orrery run`: its flags, its output and its exit status.

use crate::support::{Folder, Ran, Running};

const WANDERER: &str = "
local Main = { state = { path = {}, stream = math.newRandom(5) } }
function Main:onInit()
  self.path.back, self.byTable = self, { [{}] = 1, [{}] = 2, [print] = 3 }
  timer.every(self, 0.1, 'breed')
end
function Main:breed()
  local child = scene.spawn { translation = { math.random(), 1, 2 }, orbit = { center = self.object, bank = 10 } }
  self.path[child] = tostring({}) .. `{print}` .. tostring(child) .. self.stream:random(100)
end
function Main:onEnterFrame(dt)
  local step = vector.normalize(vector.create(math.sin(math.random()), math.exp(dt), math.lerp(0.1, 0.7, dt)))
  object.translate(self.object, step * vector.dot(step, vector.lerp(step, vector.one, 0.3)))
  for key in self.path do object.rotate(self.object, 0, #tostring(key), 1) end
end
return Main";

#[test]
fn print_goes_to_stdout_as_it_is_and_the_log_to_stderr() {
    let ran = Folder::with_script("print('a\\27[1m', 2, nil) log.warning('b\\27[1m', 3) return {}").play(0).succeeds();
    assert_eq!(ran.out, "a\x1b[1m\t2\tnil\n");
    assert_eq!(ran.err, "warning: game/behaviours/main.lua:1: b\\u{1b}[1m\t3\n");
}

#[test]
fn on_quit_runs_last_with_the_world_whole() {
    let script = "return { onQuit = function(self) print(application.getTick(), object.getName(self.object)) end }";
    assert_eq!(Folder::with_script(script).play(7).succeeds().out, "7\tthing\n");
}

#[test]
fn a_script_ends_the_run_with_its_own_status() {
    let script = "return { onEnterFrame = function() print('tick') application.quit(7) end }";
    assert_eq!(Folder::with_script(script).orrery("run game --headless").ends_with(7, &[]).out, "tick\n");
}

#[test]
fn ctrl_c_ends_a_run_in_good_order() {
    let folder =
        Folder::with_script("return { onInit = function() print('ready') end, onQuit = function() print('bye') end }");
    let mut game = Running::start(folder.command("run game --headless"));
    game.wait_for("ready");
    assert_eq!(game.interrupt(), 0);
    assert!(game.has_said("bye"));
}

#[test]
fn an_error_is_told_once_with_its_line_and_counted() {
    let folder = Folder::with_script(
        "local Main = {}\nfunction Main:onEnterFrame()\n  object.rotateAxisAngle(self.object, 0, 1, 0, self.sped)\nend\nreturn Main",
    );
    folder.write(
        "scenes/main.toml",
        "objects = { a.behaviours.main = {}, b.behaviours.main = {}, c.behaviours.main = {} }",
    );
    let told = "\
error: object.rotateAxisAngle: angle (argument 5) must be a number, not nil
  --> game/behaviours/main.lua:3
   |
 3 |   object.rotateAxisAngle(self.object, 0, 1, 0, self.sped)
help: it takes (object, x, y, z, angle, space)
traceback:
  game/behaviours/main.lua:3 in onEnterFrame
at tick 1
note: the error at game/behaviours/main.lua:3 happened 3 times
";
    assert_eq!(folder.play(10).ends_with(1, &[]).err, told);
}

/// A run has native code, which tests do not.
#[test]
fn an_endless_loop_in_native_code_is_stopped_and_the_game_plays_on() {
    let folder = Folder::with_script(
        "return { onEnterFrame = function()\n  while true do pcall(function() while true do end end) end\nend }",
    );
    folder.write("scenes/main.toml", "objects = { a.behaviours.main = {}, b.behaviours.witness = {} }");
    folder.write("behaviours/witness.lua", "return { onEnterFrame = function() print(application.getTick()) end }");
    assert_eq!(folder.play(3).ends_with(1, &["ran for over 2 s", "game/behaviours/main.lua:2"]).out, "1\n2\n3\n");
}

#[test]
fn stats_hold_the_run_s_figures() {
    let stats = Folder::with_script(WANDERER).stats("--ticks 30");
    assert_eq!((&stats["ticks"], &stats["objects"], &stats["seed"]), (&30.into(), &6.into(), &0.into()));
    let times = ["median", "p99", "max"].map(|key| stats["tickMs"][key].as_f64().unwrap());
    assert!(times[0] > 0.0 && times.is_sorted(), "{times:?}");
    assert!(stats["scriptMemory"]["game"].as_u64().unwrap() > 0 && stats.get("drawCalls").is_none());
}

#[test]
fn the_hash_depends_on_the_seed_and_not_on_the_process_or_the_folder() {
    let hash = |flags| Folder::with_script(WANDERER).stats(flags)["hash"].clone();
    assert_eq!(hash("--ticks 200"), hash("--ticks 200 --seed 0"));
    assert_eq!(hash("--ticks 200"), hash("--ticks 200 --screenshot game/frame.png --size 8x8"));
    assert_ne!(hash("--ticks 200"), hash("--ticks 200 --seed 1"));
}

#[test]
fn the_hash_covers_fields_at_any_depth_but_not_functions_or_their_order() {
    let hash = |body: &str| {
        Folder::with_script(&format!("return {{ onInit = function(self) {body} end }}")).stats("--ticks 1")["hash"]
            .clone()
    };
    let plain = hash("self.a = 1 self.b = { { 2 } }");
    assert_eq!(plain, hash("self.f = print self.b = { { 2 } } self.a = 1"));
    assert_ne!(plain, hash("self.a = 1 self.b = { { 3 } }"));
    assert_ne!(plain, hash("self.a = 1 self.b = { { 2 } } object.rotate(self.object, 0, 0.01, 0)"));
}

#[test]
fn a_run_and_a_test_play_the_same_game() {
    let folder = Folder::with_script(
        &WANDERER
            .replace("return Main", "function Main:onQuit() print(object.getTranslation(self.object)) end return Main"),
    );
    folder.write(
        "tests/a_test.lua",
        "it('plays', function() sim.load('main') sim.step(300) print(object.getTranslation(scene.find('thing'))) end)",
    );
    let (run, test) = (folder.play(300).succeeds().out, folder.orrery("test game").succeeds().out);
    assert!(run.len() > 20 && test.contains(&run), "{run}{test}");
}

#[test]
fn the_scene_flag_chooses_the_start() {
    let folder = Folder::with_script("return { onSceneLoaded = function(_, name) print(name) end }");
    folder.write("scenes/cave.toml", "objects.bat.behaviours.main = {}");
    assert_eq!(folder.orrery("run game --headless --ticks 0 --scene cave").succeeds().out, "game:cave\n");
    folder.orrery("run game --headless --ticks 0 --scene cav").ends_with(2, &["did you mean `cave`?"]);
}

#[test]
fn with_no_display_it_suggests_headless() {
    let folder = Folder::with(&[]);
    folder.orrery("run game").ends_with(2, &["no display", "--headless"]);
    folder.orrery("").ends_with(2, &["no display", "--headless"]);
    let mut unanswered = folder.command("run game");
    unanswered.env("DISPLAY", "nonsense");
    assert!(!Ran::from(unanswered).ends_with(2, &["cannot open a window", "--headless"]).err.contains("panic"));
}

#[test]
fn wrong_usage_ends_with_2() {
    let folder = Folder::with(&[]);
    folder.orrery("run game --tick 3").ends_with(2, &["--ticks"]);
    folder.orrery("run game --headless --size 0x5").ends_with(2, &["1280x720"]);
    folder.orrery("run orbit --headless").ends_with(2, &["did you mean `orbits`?"]);
    folder.orrery("run . --headless").ends_with(2, &["has no pack.toml"]);
    folder.orrery("run game --headless --ticks 1 --stats game").ends_with(2, &["cannot write `game`"]);
}
