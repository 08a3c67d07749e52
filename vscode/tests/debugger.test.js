const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const path = require("node:path");
const { test } = require("node:test");
const { setTimeout: sleep } = require("node:timers/promises");
const { Editor } = require("./support.js");

const MAIN = `local STEP = 2
local total, Main = 0, { state = { count = 0, cargo = { ore = 3 } } }

local function add(amount)
  total += amount
  return total
end

function Main:onInit()
  self.home = self.object
end

function Main:onEnterFrame(dt)
  self.count += 1
  local sum = add(self.count * STEP)

  print("sum", sum)
end

return Main
`;

const edit = (t, files = {}) => new Editor(t, { "behaviours/main.lua": MAIN, ...files });
const valuesOf = (rows) => Object.fromEntries(Object.entries(rows).map(([name, row]) => [name, row.value]));

test("a breakpoint shows the stack, locals, upvalues, self and objects", async (t) => {
  const editor = edit(t);
  const placed = await editor.prepare({ ticks: 3 }, [5, 16, 99]);
  assert.deepEqual(
    placed.map(({ verified, line }) => [verified, line]),
    [
      [true, 5],
      [true, 17],
      [false, undefined],
    ],
  );
  assert.equal(await editor.go("configurationDone"), "breakpoint main.lua:5");
  assert.deepEqual(
    editor.frames.map((frame) => `${frame.name}:${frame.line}`),
    ["add:5", "onEnterFrame:15"],
  );
  assert.equal(editor.frames[0].source.path, path.join(editor.folder, "behaviours/main.lua"));
  assert.deepEqual(valuesOf(await editor.rows(await editor.scope("Locals"))), { amount: "2" });
  assert.deepEqual(valuesOf(await editor.rows(await editor.scope("Upvalues"))), { total: "0" });

  const self = await editor.rows(await editor.scope("self", 1));
  assert.deepEqual([self.count.value, self.cargo.value, self.home.value], ["1", "{ ore = 3 }", "Object ship #1"]);
  const ship = await editor.rows(self.home.variablesReference);
  assert.equal(ship.translation.value, "(0, 0, 0)");
  assert.equal((await editor.rows(ship["game:main"].variablesReference)).count.value, "1");

  assert.equal(await editor.go("continue"), "breakpoint main.lua:17");
  await editor.breakAt([]);
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.output, "sum\t2\nsum\t6\nsum\t12\n");
  await editor.disconnectRequest();
  assert.equal(await editor.ended, 0);
});

test("conditions pick a tick, and log points show values without stopping", async (t) => {
  const editor = edit(t);
  await editor.prepare({ ticks: 4 }, [
    { line: 15, condition: "self.count == 3" },
    { line: 6, logMessage: "now {total} of {amount}" },
  ]);
  assert.equal(await editor.go("configurationDone"), "breakpoint main.lua:15");
  assert.equal(await editor.value("application.getTick()"), "3");
  assert.equal(editor.output, "now 2 of 2\nsum\t2\nnow 6 of 4\nsum\t6\n");
  assert.equal(await editor.finish(), 0);
});

test("stepping goes into, over and out of calls, and on to the next tick", async (t) => {
  const editor = edit(t);
  await editor.prepare({}, [14]);
  await editor.go("configurationDone");
  await editor.breakAt([]);
  const steps = { next: 15, stepIn: 5, stepOut: 17 };
  for (const [command, line] of [...Object.entries(steps), ["next", 18], ["next", 14], ["next", 15], ["next", 17]]) {
    assert.equal(await editor.go(command), `step main.lua:${line}`);
  }
});

test("stepping over a wait stays in the task", async (t) => {
  const script = `return { onEnterFrame = function() end, onInit = function(self) task.spawn(self, function()
    local before = application.getTick()
    task.wait(0.5)
    print(before)
  end) end }`;
  const editor = edit(t, { "behaviours/main.lua": script });
  await editor.prepare({ ticks: 60 }, [3]);
  await editor.go("configurationDone");
  assert.equal(await editor.go("next"), "step main.lua:4");
  assert.equal(await editor.value("application.getTick() - before"), "30");
  assert.equal(await editor.go("stepBack"), "step main.lua:3");
  assert.equal(await editor.value("application.getTick()"), "0");
});

test("expressions see the frame, and variables can be set", async (t) => {
  const editor = edit(t);
  await editor.prepare({ ticks: 2 }, [5]);
  await editor.go("configurationDone");
  assert.equal(await editor.value("amount * STEP + total"), "4");
  assert.equal(await editor.value("self.cargo.ore", 1), "3");
  await assert.rejects(editor.value("self.cargo"), /attempt to index nil/);
  await assert.rejects(editor.value("(function() while true do end end)()"), /was stopped/);

  await editor.setVariableRequest({ variablesReference: await editor.scope("Locals"), name: "amount", value: "100" });
  await editor.setVariableRequest({ variablesReference: await editor.scope("self", 1), name: "count", value: "9" });
  await editor.value("total = 1000", 0, "repl");
  await editor.breakAt([]);
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.output, "sum\t1100\nsum\t1120\n");
});

test("it steps back, through calls and ticks, to the very start", async (t) => {
  const editor = edit(t);
  await editor.prepare({ ticks: 3 }, [{ line: 17, condition: "self.count == 2" }]);
  await editor.go("configurationDone");
  for (const [line, count] of [
    [15, 2],
    [14, 1],
    [18, 1],
    [17, 1],
    [15, 1],
    [14, 0],
    [11, 0],
    [10, 0],
  ]) {
    assert.deepEqual(
      [await editor.go("stepBack"), await editor.value("self.count")],
      [`step main.lua:${line}`, `${count}`],
    );
  }
  assert.equal(await editor.go("reverseContinue"), "entry main.lua:1");
  assert.equal(editor.output, "sum\t2\n");
  await editor.breakAt([]);
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.output, "sum\t2\nsum\t2\nsum\t6\nsum\t12\n");
});

test("reverse continue finds the last breakpoint that held, and an edit lasts until it is gone back over", async (t) => {
  const editor = edit(t);
  await editor.prepare({ ticks: 9000 }, [{ line: 14, condition: "self.count == 10" }]);
  await editor.go("configurationDone");
  await editor.value("self.cargo.ore = 50", 0, "repl");
  await editor.breakAt([{ line: 14, condition: "self.count == 8000" }]);
  await editor.go("continue");
  await editor.breakAt([{ line: 17, condition: "self.count == 5 or self.count % 3000 == 11" }]);
  for (const expected of ["6011 50", "3011 50", "11 50", "5 3"]) {
    assert.equal(await editor.go("reverseContinue"), "breakpoint main.lua:17");
    assert.equal(await editor.value("`{self.count} {self.cargo.ore}`"), `"${expected}"`);
  }
  await editor.go("continue");
  assert.equal(await editor.value("self.cargo.ore"), "3");
});

test("it stops at an error that nothing catches, and goes back from there", async (t) => {
  const script = `return { onEnterFrame = function(self)
    pcall(error, "caught")
    local ship = if application.getTick() < 30 then self else nil
    return ship.speed
  end }`;
  const editor = edit(t, { "behaviours/main.lua": script });
  await editor.prepare({ ticks: 40 });
  assert.equal(await editor.go("configurationDone"), "exception main.lua:4");
  assert.match(
    (await editor.exceptionInfoRequest({ threadId: 1 })).body.description,
    /attempt to index nil with 'speed'/,
  );
  assert.equal(await editor.value("ship"), "nil");
  assert.equal(await editor.go("stepBack"), "step main.lua:4");
  assert.equal(await editor.go("stepBack"), "step main.lua:3");
  await editor.setExceptionBreakpointsRequest({ filters: [] });
  assert.equal(await editor.finish(), 1);
  assert.equal(editor.output.match(/attempt to index nil/g).length, 1);
});

test("a breakpoint survives a reload, and a running game can be paused", async (t) => {
  const editor = edit(t);
  await editor.prepare({}, [{ line: 17, condition: "sum < 0" }]);
  await editor.configurationDoneRequest();
  assert.match(await editor.go("pause"), /^pause main.lua/);
  editor.write({ "behaviours/main.lua": MAIN.replace("STEP = 2", "STEP = -2") });
  assert.equal(await editor.go("continue"), "breakpoint main.lua:17");
  assert.equal(await editor.value("STEP"), "-2");
  assert.equal(await editor.finish("terminate"), 0);
});

test("one test is debugged, backwards too, and its time limit waits", async (t) => {
  const tests = `it("idles", function() print("idle") end)
    it("counts", function()
      sim.load("main")
      sim.step(2)
      expect(object.getBehaviour(scene.find("ship"), "main").count).toBe(3)
    end, 0.2)`;
  const editor = edit(t, { "tests/a_test.lua": tests });
  await editor.prepare({ test: "counts" }, [4], "tests/a_test.lua");
  assert.equal(await editor.go("configurationDone"), "breakpoint a_test.lua:4");
  await editor.value("for _ = 1, 3e7 do end");
  assert.equal(await editor.go("continue"), "exception a_test.lua:5");
  await editor.breakAt([17]);
  assert.deepEqual([await editor.go("reverseContinue"), await editor.value("sum")], ["breakpoint main.lua:17", "6"]);
  await editor.value("self.count = 3", 0, "repl");
  assert.equal(await editor.finish(), 0);
  assert.equal(editor.output, "sum\t2\nsum\t6\nsum\t6\nok   game/tests/a_test.lua: counts\n");
});

test("a replay is debugged, and a bundled script's text is given", async (t) => {
  const editor = edit(t, { "scenes/main.toml": 'objects.ship.behaviours = { main = {}, "std:spinner" = {} }' });
  const replay = path.join(editor.folder, "a.replay");
  execFileSync(process.env.ORRERY, ["run", editor.folder, "--headless", "--ticks", "90", "--record", replay]);
  await editor.prepare({ replay }, [{ line: 18, condition: "self.count == 80" }]);
  await editor.go("configurationDone");
  assert.equal(await editor.go("stepBack"), "step main.lua:17");
  while (!(await editor.go("stepIn")).includes("spinner"));
  const { source } = editor.frames[0];
  assert.match(
    (await editor.sourceRequest({ source, sourceReference: source.sourceReference })).body.content,
    /onEnterFrame/,
  );
  await editor.breakAt([]);
  assert.equal(await editor.finish(), 0);
});

// The three colours of a magenta pixel, which no other window has.
const SKY = Buffer.from([255, 0, 255]);

test(
  "a window stays alive while the game is stopped, and its input is played again",
  { timeout: 60_000 },
  async (t) => {
    const script = `return { onEnterFrame = function()
    if input.wasPressed("fire") then
      print("fired")
    end
  end }`;
    const editor = edit(t, {
      "behaviours/main.lua": script,
      "pack.toml": 'name = "game"\ninput.fire = ["w"]',
      "scenes/main.toml": 'sky.color = "#ff00ff"\nobjects.ship = { camera = {}, behaviours.main = {} }',
    });
    const xdotool = (...words) => execFileSync("xdotool", words, { encoding: "utf8" }).trim();
    await editor.prepare({ headless: false, data: path.join(editor.folder, ".data") }, [2]);
    await editor.go("configurationDone");
    xdotool("search", "--sync", "--name", "game - Orrery", "windowfocus", "--sync", "key", "w");
    await sleep(300);
    await editor.breakAt([3]);
    assert.equal(await editor.go("continue"), "breakpoint main.lua:3");
    const tick = await editor.value("application.getTick()");
    assert.match(await editor.go("reverseContinue"), /^entry/);
    assert.deepEqual(
      [await editor.go("continue"), await editor.value("application.getTick()")],
      ["breakpoint main.lua:3", tick],
    );

    // A window that has been hidden loses its picture, and only one that is being served draws it again.
    const isShown = () => execFileSync("xwd", ["-root", "-silent"], { maxBuffer: 1 << 26 }).includes(SKY);
    xdotool("search", "--name", "game - Orrery", "windowunmap", "--sync");
    assert.ok(!isShown());
    xdotool("search", "--name", "game - Orrery", "windowmap", "--sync");
    while (!isShown()) await sleep(50);
  },
);

test("a launch that cannot work says why", async (t) => {
  const editor = edit(t);
  await editor.initializeRequest();
  await assert.rejects(editor.launchRequest({}), /missing field `pack`/);
  await assert.rejects(editor.launchRequest({ pack: path.join(editor.folder, "none"), headless: true }), /none/);
});
