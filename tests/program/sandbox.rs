//! What a hostile mod cannot do. Each run has a cap on its processor time and its memory.
#![cfg(target_os = "linux")]

use orrery_sim::Random;

use crate::mods::{add_mod, game, zip};
use crate::support::{Folder, Ran, Running};

/// In each tick the game allocates, spawns, sends and sets a timer, and so would be the next to hit any shared limit.
const BUSY: &str = "return { order = 1, onPing = function() end, onEnterFrame = function(self)
  self.scratch = buffer.create(2 ^ 25)
  scene.destroy(scene.spawn {})
  object.sendEvent(self.object, '*', 'onPing')
  timer.after(self, 0, 'onPing')
  print('tick', application.getTick())
end }";

fn capped(folder: &Folder, line: &str) -> Ran {
    folder.orrery_after("ulimit -t 30; ulimit -v 6000000", line)
}

/// `script` is a behaviour on a thousand objects. It must be told of once, and the game must play all its ticks.
#[track_caller]
fn is_stopped(script: &str, ticks: u32, phrase: &str) {
    let folder = Folder::with_script(BUSY);
    let crowd: String = (0..1000).map(|index| format!("children.c{index}.behaviours.evil = {{}}\n")).collect();
    add_mod(
        &folder,
        "mods/evil",
        "autoload = [\"crowd\"]",
        &[("prefabs/crowd.toml", &crowd), ("behaviours/evil.lua", script)],
    );
    let ran = capped(&folder, &format!("run game --headless --ticks {ticks}"))
        .ends_with(1, &[phrase, "--> evil/behaviours/evil.lua:1"]);
    assert_eq!((ran.err.matches("error: ").count(), ran.out.lines().count()), (1, ticks as usize), "{}", ran.err);
}

fn each_frame(body: &str) -> String {
    format!("return {{ onEnterFrame = function(self) {body} end }}")
}

macro_rules! runs_out_of_time {
    ($($name:ident: $body:literal,)*) => {$(
        #[test]
        fn $name() {
            is_stopped(&each_frame($body), 2, "ran for over 2 s");
        }
    )*};
}

runs_out_of_time! {
    a_loop_in_a_task_a_coroutine_and_pcall: "task.spawn(self, coroutine.wrap(function() while true do pcall(function() while true do end end) end end))",
    a_slow_pattern: "string.find(string.rep('a', 100), string.rep('a-', 30) .. 'b')",
    a_slow_search: "string.find(string.rep('a', 4e7), string.rep('a', 1e7) .. 'b', 1, true)",
    a_slow_split: "string.split(string.rep('a', 4e7), string.rep('a', 1e7) .. 'ba')",
    a_slow_sort: "local long = string.rep('a', 5e7) local list = table.create(1e5, long .. 'a') local b = long .. 'b' for i = 1, 1e5, 2 do list[i] = b end table.sort(list)",
    a_loop_in_loaded_text: "pcall(loadstring('while true do pcall(loadstring([[while true do end]])) end'))",
    endless_compiling: "local text = string.rep('x = x + 1 ', 1e5) while true do loadstring(text) end",
    a_slow_list: "local root = scene.spawn {} for _ = 1, 2e4 do object.setParent(scene.spawn {}, root) end object.teleport(table.create(1e6, root), 0, 1, 0)",
    a_slow_move: "table.move({}, 1, 2e9, 2)",
}

#[test]
fn a_loop_at_load() {
    is_stopped("while true do end", 2, "ran for over 2 s");
}

#[test]
fn endless_recursion() {
    is_stopped(&each_frame("local function down() return 1 + down() end down()"), 2, "stack overflow");
}

/// The hoard stops just short of the limit, so that the game's own allocations are the first to pass it.
#[test]
fn a_hoard_is_the_hoarder_s_fault() {
    let script = "local hoard, last = {}, 0 return { onEnterFrame = function() local tick = application.getTick() \
        if tick > last and (tick < 64 or tick > 65) then last = tick hoard[tick] = buffer.create(2 ^ 24) end end }";
    is_stopped(script, 68, "filled the script memory");
}

#[test]
fn an_event_storm() {
    is_stopped(&each_frame("while true do object.sendEvent(self.object, '*', 'onNothing') end"), 2, "100,000 events");
}

#[test]
fn endless_timers() {
    let script = "local Evil = {} function Evil:onEnterFrame() for _ = 1, 100 do timer.after(self, 99, 'onEnterFrame') end end return Evil";
    is_stopped(script, 5, "too many timers");
}

#[test]
fn endless_spawning() {
    is_stopped(&each_frame("for _ = 1, 20 do scene.spawn {} end"), 24, "too many objects");
}

#[test]
fn a_table_that_contains_itself() {
    is_stopped(&each_frame("local it = {} it.children = { it = it } scene.spawn(it)"), 2, "contains itself");
}

#[test]
fn there_is_no_way_out_and_no_way_into_another_pack_s_api() {
    let folder = Folder::with_script("return { onEnterFrame = function() print(leaked, math.kPi, ('a'):rep(2)) end }");
    folder.write("../secret.lua", "print('leaked') return 1");
    let script = "leaked = 1
        for _, attempt in {
          function() return require('../../../../secret') end, function() return require('@game/../../secret') end,
          function() return require('/etc/passwd') end, function() return require('out/secret') end,
          function() return io.open end, function() return os.clock end, function() return getfenv(1) end,
          function() math.kPi = 3 end, function() string.rep = nil end, function() getmetatable('').__index = {} end,
          function() rawset(object, 'x', 1) end, function() setmetatable(math, {}) end, function() table.clear(scene) end,
        } do assert(not pcall(attempt)) end
        return { onInit = function() log.error('\\27[2J\\7') error('\\27]0;title\\7\\u{9b}') end }";
    add_mod(
        &folder,
        "mods/evil",
        "autoload = [\"it\"]",
        &[("prefabs/it.toml", "behaviours.evil = {}"), ("behaviours/evil.lua", script), ("lib/x.lua", "return 1")],
    );
    std::os::unix::fs::symlink(folder.path(".."), folder.path("mods/evil/lib/out")).unwrap();
    let ran = capped(&folder, "run game --headless --ticks 1").ends_with(1, &["title"]);
    assert_eq!(ran.out, "nil\t3.141592653589793\taa\n");
    assert!(!ran.err.contains(['\x1b', '\x07', '\u{9b}']) && !ran.err.contains("left out"), "{}", ran.err);
}

#[test]
fn loaded_text_has_its_own_pack_s_globals_and_no_more() {
    let folder = Folder::with_script("return { onEnterFrame = function() print(require('tools').secret()) end }");
    let tools = "hidden = 'kept' return { apply = function(f, text) local made = f(text) return made() end,
        secret = function() return hidden end }";
    folder.write("lib/tools.lua", tools);
    let script = r#"own = 1
        local tools = require('@game/tools')
        assert(tools.apply(loadstring, 'return own') == 1 and tools.apply(loadstring, 'hidden = 2 return _G') == _G)
        assert(tools.apply(coroutine.wrap(loadstring), 'return hidden') == nil)
        for _, text in {
          'settings.set("volume", 0)', 'return io.open', 'return getfenv(1)', 'math.kPi = 3', '_G.string.rep = nil',
          'getmetatable(_G).__index.print = nil', 'getmetatable(_G).__index = {}', 'return sim.step',
        } do assert(not pcall(tools.apply, loadstring, text), text) end
        for _, bytes in { '\27Lua\81\0', '\6\3\0\0\1\1', '\6\3\1\1', string.rep(' ', 2 ^ 20 + 1), string.rep('(', 1e5) } do
          local made, problem = loadstring(bytes)
          assert(made == nil and problem:find('evil/behaviours/evil.lua (loadstring)', 1, true), problem)
        end
        return { onInit = function() print('tried') end }"#;
    let files = [("prefabs/it.toml", "behaviours.evil = {}"), ("behaviours/evil.lua", script)];
    add_mod(&folder, "mods/evil", "autoload = [\"it\"]", &files);
    assert_eq!(capped(&folder, "run game --headless --ticks 1").succeeds().out, "tried\nkept\n");
}

/// It grows a little in each tick, since some machines take longer than the time limit to hand out so much memory.
#[test]
fn a_hoard_in_loaded_text() {
    let script = "local grow = loadstring('local all = {} return function(at) all[at] = all[at] or buffer.create(2 ^ 24) end')() \
        return { onEnterFrame = function() grow(application.getTick()) end }";
    is_stopped(script, 68, "filled the script memory");
}

#[test]
fn damaged_files_never_stop_the_game() {
    let files: [(&str, &[u8]); 5] = [
        ("pack.toml", b"name = \"a\"\nversion = \"1.0.0\"\nautoload = [\"rock\"]\n[depends]\ngame = \"^1.2\"\n[input]\nx = { negative = [\"a\"], positive = [\"d\"] }"),
        ("prefabs/rock.toml", b"scale = [1, 2e1, 3]\ncollider = { capsule = [0.5, 2] }\nbody.mass = 10\norbit = { speed = 5, eccentricity = 0.5 }\nbehaviours.own.n = 1"),
        ("behaviours/own.lua", b"return { properties = { n = { type = 'number', min = 0 } }, onEnterFrame = function(self) object.translate(self.object, self.n, 1, 0) end }"),
        ("patches/game/scenes/main.toml", b"gravity = [0, -9.8, 0]\nsky.color = \"#102030\"\n[objects.b]\nprefab = \"a:rock\"\nsphereLock = { center = \"ship\", radius = 5 }"),
        ("patches/game/lib/greeting.lua", b"return function(greeting) greeting.extra = 1 end"),
    ];
    let mut random = Random::new(1, "damage");
    let mut damage = |bytes: &[u8]| {
        let (mut bytes, at) = (bytes.to_vec(), random.integer(0, bytes.len() as i64 - 1) as usize);
        let scraps: [&[u8]; 8] = [b"-", b"e99", b"\xff", b"\0", b"[[", b"\"", b"nan", b"\n"];
        match random.integer(0, 9) as usize {
            8 => bytes.truncate(at),
            9 => bytes[at] = random.integer(0, 255) as u8,
            scrap => drop(bytes.splice(at..at, scraps[scrap].iter().copied())),
        }
        bytes
    };
    let mut survivors = 0;
    for round in 0..120 {
        let folder = game();
        let (mut entries, spoilt) = (files.to_vec(), damage(files[round % files.len()].1));
        if round % 6 != 5 {
            entries[round % files.len()].1 = &spoilt;
        }
        folder.write("mods/a.zip", if round % 6 == 5 { damage(&zip(&entries)) } else { zip(&entries) });
        let ran = capped(&folder, "run game --headless --ticks 3");
        assert!(
            ran.status <= 1 && ran.out.lines().count() == 3 && !ran.err.contains("Orrery failed"),
            "round {round}: {ran:?}"
        );
        survivors += usize::from(ran.status == 0);
    }
    assert!((5..100).contains(&survivors), "{survivors} were harmless");
}

#[test]
fn the_limit_counts_processor_time_so_a_suspended_game_goes_on() {
    let folder =
        Folder::with_script(&each_frame("print('begun') for i = 1, 3e7 do self.sum = i % 7 end print('done')"));
    let mut game = Running::start(folder.command("run game --headless --interpret"));
    game.wait_for("begun");
    game.signal("STOP");
    std::thread::sleep(std::time::Duration::from_millis(2500));
    game.signal("CONT");
    (0..2).for_each(|_| drop(game.wait_for("done")));
    assert_eq!(game.interrupt(), 0);
}

#[test]
fn loading_has_a_limit_of_its_own_which_the_manifest_sets() {
    let folder = Folder::with_script("return { onInit = function() while true do end end }");
    folder.write("pack.toml", "name = \"game\"\nloadSeconds = 3");
    folder.write("tests/a_test.lua", "it('loads', function() sim.load('main') end)");
    capped(&folder, "run game --headless --ticks 1").ends_with(1, &["ran for over 3 s as it loaded", "`loadSeconds`"]);
    assert!(capped(&folder, "test game").ends_with(1, &[]).out.contains("ran for over 3 s as it loaded"));
}
