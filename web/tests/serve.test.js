import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { game, isRed, visit, write } from "./support.js";

const counter = (word) => `return { onEnterFrame = function(self)
  if input.wasPressed("std:jump") then self.jumps = (self.jumps or 0) + 1 print("${word}", self.jumps) end
end }`;

async function serve(t, pack) {
  const server = spawn(process.env.ORRERY, ["serve", pack, "--port", "0"]);
  t.after(() => server.kill());
  return String(await once(server.stdout, "data")).match(/http:\S+/)[0];
}

test("a save arrives with the state kept, and a typo is shown until it is mended", async (t) => {
  const pack = game(counter("old"));
  const tab = await visit(t, await serve(t, pack));
  await tab.started();
  await tab.page.keyboard.press("Space");
  await tab.waitFor("old\t1");

  write(pack, { "behaviours/main.lua": "return {{{" });
  await tab.waitForPixel(2, 2, ([red, , blue]) => red > 20 && blue < 60);
  write(pack, { "behaviours/main.lua": counter("new") });
  await tab.waitForPixel(2, 2, (pixel) => pixel.join() === "0,0,255");
  await tab.page.keyboard.press("Space");
  await tab.waitFor("new\t2");
});

test("a mod that is put into the pack's folder comes and goes", async (t) => {
  const pack = game("return {}");
  const tab = await visit(t, await serve(t, pack));
  await tab.waitForPixel(160, 120, isRed);
  const mod = write(path.join(pack, "mods/green"), {
    "patches/game/materials/paint.toml": 'color = "#00ff00"',
    "pack.toml": 'name = "green"\ndepends.game = "*"',
  });
  await tab.waitForPixel(160, 120, (pixel) => pixel.join() === "0,255,0");
  fs.rmSync(mod, { recursive: true });
  await tab.waitForPixel(160, 120, isRed);
  assert.ok(!tab.lines.some((line) => line.includes("error")), tab.lines.join("\n"));
});

test("a game that cannot start says why, and starts once it is mended", async (t) => {
  const pack = game("return {}");
  const scene = fs.readFileSync(path.join(pack, "scenes/main.toml"));
  write(pack, { "scenes/main.toml": "objects = [" });
  const tab = await visit(t, await serve(t, pack));
  await tab.page.getByText("scenes/main.toml:1").waitFor();
  write(pack, { "scenes/main.toml": scene });
  await tab.waitForPixel(160, 120, isRed);
});
