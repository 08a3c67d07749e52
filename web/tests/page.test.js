import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { exportForWeb, game, isRed, newFolder, orrery, visit, waitUntil, write } from "./support.js";

const INPUT = `[input]
fire = ["w", "mouse:left", "mouse:wheelUp", "pad:west"]
lean = { axis = "pad:leftY" }
`;
const everyTick = (code) => `return { onEnterFrame = function(self) ${code} end }`;
const onFire = (code) => everyTick(`if input.wasPressed("fire") then ${code} end`);

async function play(t, script, { manifest = INPUT, flags = [], ...options } = {}) {
  const tab = await visit(t, exportForWeb(game(script, manifest), ...flags).url, options);
  await tab.started();
  return tab;
}

test("a new game is under 4 MB gzipped, and its title stays text", async (t) => {
  const pack = path.join(newFolder(), "small");
  orrery("new", pack);
  const title = "</title><b>$& {{bytes}}";
  write(pack, { "pack.toml": `title = "${title}"\n${fs.readFileSync(path.join(pack, "pack.toml"))}` });
  const { folder, url } = exportForWeb(pack);
  const files = fs.globSync(path.join(folder, "**/*.*"));
  const size = files.reduce((sum, file) => sum + gzipSync(fs.readFileSync(file)).length, 0);
  assert.ok(size < 4_000_000, `${size} bytes`);
  const tab = await visit(t, url);
  await tab.started();
  assert.equal(await tab.page.title(), title);
  assert.ok(!tab.lines.some((line) => line.includes("error")), tab.lines.join("\n"));
});

test("keys, the mouse, its wheel and a pad reach the game, in a view that follows the page's size", async (t) => {
  const script = everyTick(`if input.wasPressed("fire") then print("fire", input.getPointer()) print(hud.getSize()) end
    if input.wasPressed("lean") then print("lean", input.getAxis("lean")) end`);
  const tab = await play(t, script);
  await tab.waitForPixel(160, 120, isRed);
  await tab.page.mouse.click(240, 60);
  assert.equal(await tab.waitFor("fire"), "fire\t0.5\t0.5");
  await tab.waitForFrames();
  await tab.page.mouse.wheel(0, -100);
  await tab.waitFor("fire");
  await tab.page.setViewportSize({ width: 480, height: 240 });
  await tab.waitForPixel(240, 120, isRed);
  await tab.page.keyboard.press("w");
  await tab.waitFor("1440\t720");
  // A press of the pad is a new one only after a tick without the key.
  await tab.waitForFrames();
  await tab.page.evaluate(() => {
    navigator.getGamepads = () => [{ index: 0, axes: [0, -1], buttons: [0, 0, 1].map((value) => ({ value })) }];
  });
  await tab.waitFor("fire");
  assert.equal(await tab.waitFor("lean"), "lean\t1");
});

test("several fingers work a stick and a button, and drag to look, at once", async (t) => {
  const manifest = `[touch]
    move = { stick = ["std:moveX", "std:moveY"] }
    jump = { button = "std:jump" }`;
  const script = everyTick(`if input.getPointerMotion() > 0 then
    print("all", #input.getTouches(), input.getAxis("std:moveY"), input.isDown("std:jump")) end`);
  const tab = await play(t, script, { manifest, hasTouch: true, isMobile: true });
  const devtools = await tab.page.context().newCDPSession(tab.page);
  const touch = (type, x) => {
    const touchPoints = [
      { id: 0, x: 52, y: 150 },
      { id: 1, x: 286, y: 206 },
      { id: 2, x, y: 60 },
    ];
    return devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  };
  await touch("touchStart", 100);
  await touch("touchMove", 200);
  assert.equal(await tab.waitFor("all"), "all\t3\t1\ttrue");
});

test("saved values and settings outlive a reload, and an id inherits them", async (t) => {
  const script = `return { onInit = function() print("best", storage.get("best"), settings.get("volume")) end,
    onEnterFrame = function() if input.wasPressed("fire") then
      storage.set("best", 7) settings.set("volume", 0.25) print("set") end end }`;
  const tab = await play(t, script);
  await tab.page.keyboard.press("w");
  await tab.waitFor("set");
  await tab.page.reload();
  assert.equal(await tab.waitFor("best"), "best\t7\t0.25");
  await tab.page.goto(exportForWeb(game(script, `id = "a1"\n${INPUT}`)).url);
  assert.equal(await tab.waitFor("best"), "best\t7\t0.25");
  await tab.page.goto(exportForWeb(write(game(script), { "pack.toml": `name = "other"\n${INPUT}` })).url);
  assert.equal(await tab.waitFor("best"), "best\tnil\t0.25");
});

test("a saved game outlives a reload", async (t) => {
  const script = `return { onLoad = function(self) print("loaded", self.word) end,
    onInit = function() for _, save in application.getSaves() do application.load(save.slot) end end,
    onEnterFrame = function(self) if input.wasPressed("fire") then
      self.word = "kept" application.save("quick") print("saved") end end }`;
  const tab = await play(t, script);
  await tab.page.keyboard.press("w");
  await tab.waitFor("saved");
  await tab.page.reload();
  assert.equal(await tab.waitFor("loaded"), "loaded\tkept");
});

for (const [what, code, message] of [
  ["an endless loop", "while true do pcall(function() while true do end end) end", "main.lua:1"],
  ["endless recursion", "local function f() return string.gsub('a', 'a', f) end f()", "overflow"],
  // It grows over many ticks, so that a slow machine does not meet the limit on time first.
  [
    "a hoard",
    "task.spawn(self, function() local all = {} while true do table.insert(all, buffer.create(3e7)) task.wait() end end)",
    "memory",
  ],
]) {
  test(`${what} is stopped and shown, and the game plays on`, async (t) => {
    const pack = write(game(onFire(code), INPUT), { "behaviours/other.lua": onFire("print('plays on')") });
    fs.appendFileSync(path.join(pack, "scenes/main.toml"), "\nobjects.other.behaviours.other = {}");
    const tab = await visit(t, exportForWeb(pack).url);
    await tab.started();
    await tab.page.keyboard.press("w");
    await tab.waitFor(message);
    await tab.waitForPixel(2, 2, ([red, , blue]) => red > 20 && blue < 60);
    await tab.page.keyboard.press("w");
    await tab.waitFor("plays on");
  });
}

test("a mod's zip that is dropped on the page loads, and is there at the next visit", async (t) => {
  const pack = game("return {}");
  const mod = write(newFolder(), {
    "pack.toml": 'name = "green"\ndepends.game = "*"',
    "patches/game/materials/paint.toml": 'color = "#00ff00"',
  });
  orrery("bundle", mod, "--mod", pack, "-o", `${mod}.zip`);
  const tab = await visit(t, exportForWeb(pack).url);
  await tab.waitForPixel(160, 120, isRed);
  await tab.drop(`${mod}.zip`);
  await tab.waitFor("among this game's mods");
  await tab.waitForPixel(160, 120, (pixel) => pixel.join() === "0,255,0");
  await tab.page.reload();
  await tab.waitForPixel(160, 120, (pixel) => pixel.join() === "0,255,0");
});

test("the game draws again when a lost context comes back", async (t) => {
  const tab = await play(t, "return {}");
  await tab.page.evaluate(() => {
    window.loser = document.getElementById("canvas").getContext("webgl2").getExtension("WEBGL_lose_context");
    window.loser.loseContext();
  });
  await tab.waitFor("The picture was lost");
  await tab.waitForPixel(160, 120, (pixel) => !isRed(pixel));
  await tab.page.evaluate(() => window.loser.restoreContext());
  await tab.waitForPixel(160, 120, isRed);
});

test("a page that was hidden comes back without the focus for a tick", async (t) => {
  const tab = await play(t, everyTick(`if not input.hasFocus() then print("turned away") end`));
  await tab.page.evaluate(() => {
    for (const value of [true, false]) {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }
  });
  await tab.waitFor("turned away");
});

test("a press starts the sound, captures the mouse and goes to full screen", async (t) => {
  const before = () => {
    const start = AudioBufferSourceNode.prototype.start;
    AudioBufferSourceNode.prototype.start = function (when) {
      window.loudest = Math.max(window.loudest ?? 0, ...this.buffer.getChannelData(0));
      start.call(this, when);
    };
  };
  const code = `sound.play("std:sounds/win") input.setPointerCaptured(true) settings.set("fullscreen", true)`;
  const { page } = await play(t, onFire(code), { before });
  await page.mouse.click(100, 100);
  await page.waitForFunction(() => window.loudest > 0.05 && document.pointerLockElement && document.fullscreenElement);
  await page.evaluate(() => document.exitFullscreen());
  await waitUntil(() => page.evaluate(() => localStorage["orrery/.settings/fullscreen"] === "false"));
});

test("F12 opens a console only in a game that was exported with --debug", async (t) => {
  const shipped = await play(t, "return {}");
  await shipped.page.keyboard.press("F12");
  assert.ok(await shipped.page.isHidden("#console"));
  const { page } = await play(t, "return {}", { flags: ["--debug"] });
  await page.keyboard.press("F12");
  await page.keyboard.type("'<b>' .. object.getName(scene.find('box'))\n");
  assert.match(await page.textContent("#lines"), /\n.?<b>box.?$/);
});

test("F8 shows the objects, and a click on the game picks one", async (t) => {
  const { page } = await play(t, "return { onInit = function(self) self.lives = 3 end }", { flags: ["--debug"] });
  await page.setViewportSize({ width: 900, height: 700 });
  await page.keyboard.press("F12");
  await page.keyboard.press("F8");
  assert.match(await page.textContent("#tree"), /eye.*box|box.*eye/);
  await page.dispatchEvent("canvas", "mousedown", { clientX: 450, clientY: 350 });
  assert.match(await page.textContent("#details"), /^box[^]*lives = 3/);
});

test("keys and an input method type into a field, and work no action meanwhile", async (t) => {
  const script = everyTick(`local name, isEntered = hud.field("name", self.name or "", { anchor = "center" })
    self.name = name
    if isEntered or input.wasPressed("fire") then print("name", name, isEntered) end`);
  const tab = await play(t, script, { manifest: 'input.fire = ["w"]' });
  await tab.page.mouse.click(160, 120);
  await tab.page.waitForSelector("#typing:focus", { state: "attached" });
  await tab.page.keyboard.type("wAx");
  await tab.page.keyboard.press("Backspace");
  await tab.page.keyboard.insertText("ë日本");
  await tab.page.keyboard.press("Enter");
  assert.equal(await tab.waitFor("name\tw"), "name\twAë日本\ttrue");
});

test("a browser with no WebGL 2 is told so", async (t) => {
  const before = () => (HTMLCanvasElement.prototype.getContext = () => null);
  const { page } = await visit(t, exportForWeb(game("return {}")).url, { before });
  await page.getByText("This game needs WebGL 2").waitFor();
});

test("the menu launches a bundled game, which quits back to it", async (t) => {
  const tab = await visit(t, exportForWeb("menu").url);
  await tab.started();
  await tab.page.keyboard.press("Enter");
  await waitUntil(() => tab.page.evaluate(() => localStorage["orrery/menu/menu/last"] === '"orbits"'));
  for (const key of ["ArrowUp", "Enter"]) {
    await tab.waitForFrames();
    await tab.page.keyboard.press(key);
  }
  await tab.waitForFrames();
  // Only the menu's own Quit ends the page.
  await tab.page.mouse.click(279, 225);
  await tab.page.getByText("Thanks for playing").waitFor();
  assert.ok(!tab.lines.some((line) => line.includes("error")), tab.lines.join("\n"));
});
