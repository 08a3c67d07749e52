//! `orrery explore`.

use crate::support::Folder;

/// One fault is behind two menus, one needs two actions at once, and one comes after a minute and a half.
const GAME: &str = r#"local Main = { state = { page = "title", time = 0 } }
function Main:onEnterFrame(dt)
  if self.page == "title" then
    if hud.button("Play", { y = -80 }) then self.page = "play" end
    if hud.button("Options") then self.page = "options" end
    if hud.button("Quit", { y = 80 }) then application.quit() end
  elseif self.page == "options" then
    if hud.button("Back") then self.page = "title" end
    if hud.button("Reset", { y = 80 }) then error("behind the menus") end
  else
    self.time += dt
    assert(not (input.isDown("jump") and input.getAxis("steer") < 0 and self.time < 3), "both at once")
    assert(self.time < 90, "late in the game")
  end
end
return Main"#;
const INPUT: &str =
    "name = 'game'\n[input]\njump = ['space']\nfire = ['f']\nsteer = { positive = ['d'], negative = ['a'] }";

fn game() -> Folder {
    let folder = Folder::with_script(GAME);
    folder.write("pack.toml", INPUT);
    folder
}

#[test]
fn faults_are_found_once_each_and_shrunk_to_replays_that_show_them() {
    let folder = game();
    let ran = folder.orrery("explore game -o game/tests --ticks 30000 --runs 2").ends_with(1, &[]);
    assert!(ran.out.contains("100.0%") && ran.out.ends_with("3 found in 60000 ticks\n"), "{ran:?}");
    for (message, most_ticks, most_changes) in
        [("behind the menus", 12, 6), ("both at once", 12, 5), ("late in the game", 5410, 3)]
    {
        let (_, after) = ran.out.split_once(message).unwrap();
        let name =
            after.split_once("replay: ").unwrap().1.split(" (").next().unwrap().rsplit(['/', '\\']).next().unwrap();
        let text = folder.read(&format!("tests/{name}"));
        let seconds: Vec<serde_json::Value> =
            text.lines().skip(1).map(|it| serde_json::from_str::<serde_json::Value>(it).unwrap()[1].clone()).collect();
        let changes: usize = seconds.iter().map(|second| second["input"].as_array().map_or(0, Vec::len)).sum();
        assert!(
            seconds.last().unwrap()["until"].as_u64().unwrap() <= most_ticks && changes <= most_changes,
            "{message}: {text}"
        );
        let test = format!(
            "it('shows it', function() sim.replay('{name}') expect(sim.takeErrors()[1]).toContain('{message}') end)"
        );
        folder.write("tests/found_test.lua", test);
        folder.orrery("test game").succeeds();
    }
}

#[test]
fn a_missing_sound_does_not_hide_what_comes_later() {
    let folder = game();
    folder.write("behaviours/main.lua", GAME.replace("self.time += dt", "self.time += dt sound.play('gone')"));
    let ran = folder.orrery("explore game -o out --ticks 30000 --runs 2").ends_with(1, &[]);
    assert!(ran.out.contains("gone.wav") && ran.out.contains("error: late in the game"), "{ran:?}");
}

#[test]
fn a_slider_is_clicked_off_its_middle_and_the_game_is_played_with_what_that_set() {
    let folder = Folder::with_script(
        r#"return { state = { time = 0 }, onEnterFrame = function(self, dt)
  if self.isPlaying then
    self.time += dt
    assert(self.time < 2 or settings.get("volume") == 1, "too quiet")
  else
    self.isPlaying = hud.button("Play", { anchor = "center", y = -80 })
    local isSlid = hud.button("Volume", { anchor = "center", width = 800 }) and input.getPointer() > 0.3
    settings.set("volume", if isSlid then 0.5 else settings.get("volume"))
  end
end }"#,
    );
    let ran = folder.orrery("explore game -o out --ticks 10000 --runs 2").ends_with(1, &[]);
    assert!(ran.out.contains("too quiet"), "{ran:?}");
}

#[test]
fn a_seed_gives_the_same_findings_on_any_number_of_cores() {
    let folder = game();
    let explore = |flags: &str| {
        (
            folder.orrery(&format!("explore game -o game/out --ticks 2000 --runs 3 {flags}")).out,
            folder.read("out/finding-1.replay"),
        )
    };
    assert_eq!(explore("--seed 7 --jobs 1"), explore("--seed 7 --jobs 3"));
    assert_ne!(explore("--seed 7").1, explore("--seed 70").1);
}

#[test]
fn a_sound_game_passes_until_a_mod_lets_its_player_fall() {
    let scene = "objects.main = { tags = ['player'], translation = [0, 2, 0], collider = { sphere = 0.5 }, body = {} }\n\
                 objects.floor.collider.box = [9, 1, 9]";
    let folder = Folder::with(&[("scenes/main.toml", scene)]);
    folder.orrery("explore game -o out --ticks 5000 --runs 1").succeeds();
    folder.write("../hole/pack.toml", "name = 'hole'\ndepends.game = '*'");
    folder.write("../hole/patches/game/scenes/main.toml", "objects.floor.translation = [20, 0, 0]");
    let ran = folder.orrery("explore game -o out --ticks 5000 --runs 1 --mod hole").ends_with(1, &[]);
    assert!(ran.out.contains("the player has fallen out of the world") && ran.out.contains("(660 ticks)"), "{ran:?}");
}
