//! Runs repeat: in another process, natively or interpreted, and under `test`.

use crate::support::{Folder, Ran};

/// Walks sets of every kind of key, while garbage comes and goes, and prints a digest in each tick.
const SETS: &str = "local set, weak, made = {}, setmetatable({}, { __mode = 'k' }), 0
local MAKERS = {
  function() return {} end,
  function(n) return function() return n end end,
  function() return coroutine.create(print) end,
  function() return buffer.create(1) end,
  function() return scene.spawn {} end,
  function(n) return vector.create(n, 0.5, -n) end,
  function(n) return `key {n}` end,
}
return { onEnterFrame = function(self)
  for _ = 1, 30 do
    made += 1
    local key = MAKERS[math.random(#MAKERS)](made)
    set[key], weak[{}] = made, made
    self.litter = table.create(2000, key)
  end
  local digest = 0
  for key, number in set do
    digest = (digest * 31 + number) % 1000003
    if digest % 5 == 0 then set[key] = nil end
  end
  for _, number in weak do digest = (digest * 31 + number) % 1000003 end
  object.setTranslation(self.object, digest, 0, 0)
  print(digest, {}, print)
end }";

#[test]
fn sets_weak_tables_and_tostring_are_the_same_in_every_run() {
    let folder = Folder::with_script(SETS);
    let first = folder.orrery("run game --headless --ticks 400 --record game/tests/a.replay").succeeds().out;
    for flags in ["", "--interpret", "--profile game/p.json"] {
        assert!(folder.orrery(&format!("run game --headless --ticks 400 {flags}")).succeeds().out == first, "{flags}");
    }
    folder.write("tests/a_test.lua", "for _ = 1, 2 do it('plays', function() sim.replay('tests/a.replay') end) end");
    folder.orrery("test game").succeeds();
    folder.orrery("test game --coverage game/c.lcov").succeeds();
}

#[test]
fn a_weak_table_lets_go_of_its_garbage() {
    let folder = Folder::with_script(
        "local weak, kept = setmetatable({}, { __mode = 'v' }), {}
        weak.kept, weak.garbage = kept, {}
        return { onQuit = function() print(weak.kept == kept, weak.garbage) end }",
    );
    assert_eq!(folder.play(301).out, "true\tnil\n");
}

/// Each expression is a function of its own, of values that the compiler cannot know, and prints exact bits.
#[test]
fn native_code_gives_the_interpreter_s_results() {
    const OF_NUMBERS: &str = "a + b; a - b; a * b; a / b; a // b; a % b; a ^ b; a ^ 2; a ^ 0.5; a ^ 3; 2 ^ a; -a; a / 3; \
        a * b + c; math.min(a, b); math.max(a, b, c); math.floor(a); math.ceil(a); math.round(a); math.sign(a); \
        math.abs(a); math.sqrt(a); math.fmod(a, b); math.modf(a); math.frexp(a); math.ldexp(a, b); math.lerp(a, b, c); \
        math.clamp(a, b, c); math.map(a, b, c, 1, 2); math.log(a); math.log(a, 2); math.log(a, b); math.log10(a); \
        math.exp(a); math.sin(a); math.tan(a); math.atan2(a, b); math.rad(a); math.deg(a); math.noise(a, b, c); \
        bit32.band(a, b); bit32.lshift(a, b); bit32.arshift(a, b); bit32.lrotate(a, b); bit32.bnot(a); \
        bit32.extract(a, b); a < b; a == b; string.byte('abc', a); ({ 1, 2, 3 })[a]";
    const OF_VECTORS: &str = "u + v; u * v; u / v; u // v; u * c; c / u; u // c; -u; u * c * a; vector.dot(u, v); \
        vector.cross(u, v); vector.magnitude(u); vector.normalize(u); vector.angle(u, v); vector.floor(u); \
        vector.sign(u); vector.abs(u); vector.min(u, v); vector.max(u, v); vector.clamp(u, v, v + vector.one); \
        vector.lerp(u, v, c); u == v; u.x * c";
    let function = |expression: &str| {
        format!(
            "{{ [[{expression} ]], function(a: number, b: number, c: number, u: vector, v: vector) return {expression} end }},\n"
        )
    };
    let functions: String = OF_NUMBERS.split("; ").chain(OF_VECTORS.split("; ")).map(function).collect();
    let folder = Folder::with_script(&format!(
        "local CASES = {{ {functions} }}
        local ODD = {{ 0, -0, 1, -1, 0.5, -2.5, 2, 3, 31, 32, 2^31, -2^31, 2^32, 2^53, 1e19, 1e300, 1e-320, 1/0, -1/0, 0/0 }}
        local function any() return if math.random() < 0.4 then ODD[math.random(#ODD)] else math.randomRange(-9, 9) end
        local function exact(value)
          if type(value) == 'vector' then return `{{exact(value.x)}} {{exact(value.y)}} {{exact(value.z)}}` end
          return if type(value) == 'number' then string.format('%.17g', value) else tostring(value)
        end
        return {{ onInit = function()
          for _ = 1, 300 do
            local a, b, c = any(), any(), any()
            local u, v = vector.create(a, b, any()), vector.create(any(), c, any())
            for _, case in CASES do
              local _, result = pcall(case[2], a, b, c, u, v)
              print(case[1], a, b, c, u, v, exact(result))
            end
          end
        end }}"
    ));
    let [native, interpreted] =
        ["", "--interpret"].map(|flag| folder.orrery(&format!("run game --headless --ticks 1 {flag}")).succeeds().out);
    assert!(native.lines().count() > 20_000);
    assert_eq!(native.lines().zip(interpreted.lines()).find(|(a, b)| a != b), None);
}

/// These bits come from the `libm` crate. The C libraries of Linux, Windows and the web each round some otherwise.
#[test]
fn powers_are_the_same_on_every_system() {
    let folder = Folder::with_script(
        "return { onInit = function() for n = 1, 2000 do print(string.format('%.17g', (n / 7) ^ (1.5 + n / 1e3))) end end }",
    );
    let out = folder.play(1).out;
    let expected = (1..=2000).map(|n| libm::pow(f64::from(n) / 7.0, 1.5 + f64::from(n) / 1e3));
    assert!(out.lines().map(|line| line.parse::<f64>().unwrap()).eq(expected));
}

/// Enough animated nodes, orbiters, bodies and triangles for other cores to be woken. A script and a second animation move some nodes too.
const DANCERS: &str = "return { onInit = function(self)
  local children, walk, run = {}, {}, {}
  for index = 1, 40 do
    children[`n{index}`] = { translation = { index, 0, 0 } }
    walk[`n{index}`] = { rotation = { { index, 0, 0 }, { 0, 30, 0 } } }
    run[`n{index}`] = { translation = { { 0, 1, 0 }, { 0, 0, index } } }
  end
  self.dancers = {}
  for index = 1, 300 do
    local dancer, partner = scene.spawn { children = children }, scene.spawn {}
    object.setAnimation(dancer, 'walk', { duration = 0.1 + index / 100, parts = walk })
    object.setAnimation(dancer, 'run', { duration = 0.3, parts = run })
    object.playAnimation(dancer, 'walk')
    if index % 7 == 0 then
      object.setAnimation(partner, 'swell', { duration = 1, parts = { n3 = { scale = { { 1, 1, 1 }, { 2, 2, 2 } } } } }, dancer)
      object.playAnimation(partner, 'swell')
    end
    self.dancers[index] = dancer
  end
  -- A swarm round a moving centre, with gaps, with moons, and with some that go round a point.
  self.swarm = {}
  for index = 1, 9000 do
    local center = if index % 50 == 2 then self.swarm[index - 1] elseif index % 7 == 0 then vector.one else self.object
    self.swarm[index] = scene.spawn { translation = { index, 3, 0 }, orbit = { center = center, speed = index % 90 } }
  end
  -- A pile on a floor that is built meanwhile.
  scene.spawn { collider = { mesh = mesh.merge { { mesh = 'grid', scale = 60 } } } }
  for index = 0, 499 do
    local at = vector.create(index % 10 + index / 900, 0.6 + index // 100, index // 10 % 10) * 1.05
    scene.spawn { translation = at, collider = { box = vector.one }, body = {} }
  end
end, onEnterFrame = function(self)
  object.translate(self.object, 0.1, 0, 0)
  scene.destroy(table.remove(self.swarm, math.random(#self.swarm)))
  object.translate(object.findChild(self.dancers[math.random(300)], 'n5'), 0, 1, 0)
  object.playAnimation(self.dancers[math.random(300)], 'run', { fade = 0.1, loop = false })
end }";

#[test]
fn the_hash_is_the_same_on_any_number_of_cores() {
    let folder = Folder::with_script(DANCERS);
    let hash_with = |cores: &str, ticks: u32| {
        let mut command = folder.command(&format!("run game --headless --stats game/stats.json --ticks {ticks}"));
        command.env("RAYON_NUM_THREADS", cores);
        Ran::from(command).succeeds();
        serde_json::from_str::<serde_json::Value>(&folder.read("stats.json")).unwrap()["hash"].clone()
    };
    let alone = hash_with("1", 50);
    assert_eq!(["2", "5"].map(|cores| hash_with(cores, 50)), [alone.clone(), alone.clone()]);
    assert_ne!(hash_with("2", 49), alone);
}

#[test]
fn a_function_is_compiled_rightly_by_whatever_first_calls_it() {
    let folder = Folder::with_script(
        "local function plain(a, b) return a + b end
        local function spread(...) return select('#', ...) end
        local function deep(n) return if n == 0 then 0 else 1 + deep(n - 1) end
        local odd = setmetatable({}, { __index = function(_, key) return key .. '!' end, __add = function() return 7 end })
        print(plain(1, 2))
        return { onInit = function()
          local list = { 1, 3, 2 }
          table.sort(list, function(a, b) return a > b end)
          local next = coroutine.wrap(function(a) return coroutine.yield(a + 1) * 2 end)
          print(spread(1, nil, 3), deep(100), odd.key, odd + 1, list[1], next(1), next(4))
          print(select(2, pcall(function(text) error(text, 0) end, 'caught')), (string.gsub('ab', '.', function(it) return it .. it end)))
        end }",
    );
    assert_eq!(folder.play(1).out, "3\n3\t100\tkey!\t7\t3\t2\t8\ncaught\taabb\n");
}
