//! A mod that fails or takes too much is named and taken out, and the game plays on.

use crate::mods::add_mod;
use crate::support::{Folder, Ran};

const DIRECTOR: &str = "local Director = { properties = { gap = 1 }, state = { frames = 0 } }
function Director:onEnterFrame()
  self.frames += 1
  assert(self.frames == application.getTick() and self:score() == 1 and self.gap > 0)
  if self.frames == 1 then
    for _ = 1, 300 do scene.spawn('enemy') end
  elseif self.frames == 5 then
    timer.after(self, 0, 'report')
  end
end
function Director:score() return require('rules').score() end
function Director:report() print('the game plays on', #scene.findTagged('enemy')) end
return Director";

fn with_mod(manifest: &str, files: &[(&str, &str)]) -> Ran {
    let folder = Folder::with(&[
        ("scenes/main.toml", "objects.director.behaviours.director = {}"),
        ("behaviours/director.lua", DIRECTOR),
        ("behaviours/enemy.lua", "return { onAlarm = function(self) self.alarmed = true end }"),
        ("prefabs/enemy.toml", "tags = [\"enemy\"]\nbehaviours.enemy = {}"),
        ("lib/rules.lua", "return { score = function() return 1 end }"),
    ]);
    add_mod(&folder, "mods/bad", manifest, files);
    folder.play(10)
}

#[track_caller]
fn plays_on(ran: Ran, phrase: &str) {
    let ran = ran.ends_with(1, &["`bad`", phrase]);
    assert_eq!((&*ran.out, ran.err.matches("error: ").count()), ("the game plays on\t300\n", 1), "{}", ran.err);
}

/// A patch of the director, in which `old` is the game's `onEnterFrame`.
fn patched(body: &str) -> Ran {
    let patch = format!(
        "return function(Director) local old = Director.onEnterFrame function Director:onEnterFrame(dt) {body} end end"
    );
    with_mod("", &[("patches/game/behaviours/director.lua", &patch)])
}

/// The mod's own behaviour, on an object of its own.
fn starting_with(body: &str) -> Ran {
    let script = format!(
        "local Main = {{}} function Main:onSceneLoaded() {body} end function Main:onSensorEnter() end
        function Main:onAlarm() scene.broadcast('onAlarm') end return Main"
    );
    with_mod(
        "autoload = [\"main\"]",
        &[("prefabs/main.toml", "behaviours.main = {}"), ("behaviours/main.lua", &script)],
    )
}

#[test]
fn a_typo_in_a_patch_switches_it_off_and_the_game_s_function_runs_once() {
    for body in ["old(self, dt) print(self.no.y)", "print(self.no.y) old(self, dt)", "old(nil, dt)"] {
        plays_on(patched(body), "switched off");
    }
    let patch = "return function(rules) function rules.score() return nothing.y end end";
    plays_on(with_mod("", &[("patches/game/lib/rules.lua", patch)]), "bad/patches/game/lib/rules.lua:1");
}

#[test]
fn a_patch_that_never_returns() {
    plays_on(patched("while true do end"), "ran for over 2 s");
}

#[test]
fn a_patch_s_timers_are_its_own_though_they_run_on_the_game_s_instance() {
    plays_on(patched("old(self, dt) for _ = 1, 1e6 do timer.after(self, 99, 'report') end"), "too many timers");
}

#[test]
fn a_slow_behaviour_that_a_mod_adds_to_the_game_s_prefab() {
    let files = [
        ("patches/game/prefabs/enemy.toml", "behaviours.\"bad:ponder\" = {}"),
        ("behaviours/ponder.lua", "return { onInit = function(self) for i = 1, 1e8 do self.sum = i % 7 end end }"),
    ];
    plays_on(with_mod("", &files), "bad/behaviours/ponder.lua:1");
}

#[test]
fn an_event_that_echoes() {
    plays_on(starting_with("timer.after(self, 0.04, 'onAlarm')"), "");
}

#[test]
fn a_heap_of_sensors() {
    let heap = "for _ = 1, 20000 do scene.spawn { sensor = { sphere = 1 }, behaviours = { main = {} } } end";
    plays_on(starting_with(heap), "sensors");
}

#[test]
fn a_heap_of_bodies() {
    plays_on(
        starting_with("for _ = 1, 3000 do scene.spawn { body = {}, collider = { box = { 1, 1, 1 } } } end"),
        "bodies",
    );
}

#[test]
fn a_mod_s_value_is_named_when_the_game_s_own_code_fails() {
    let patch = ("patches/game/scenes/main.toml", "\nobjects.director.behaviours.director.gap = 0");
    with_mod("", &[patch])
        .ends_with(1, &["the mod `bad` set `gap` of `game:director`, at bad/patches/game/scenes/main.toml:2"]);
}

#[test]
fn the_game_s_own_heap_is_an_error_and_no_hang() {
    let folder = Folder::with_script(
        "return { onQuit = function() print('ended') end, onInit = function()
          for _ = 1, 3000 do scene.spawn { body = {}, collider = { sphere = 1 } } end
        end }",
    );
    assert_eq!(folder.play(5).ends_with(1, &["bodies"]).out, "ended\n");
}
