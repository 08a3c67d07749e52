// Games in temporary folders, a plain web server, and Chromium. `tools/test-web` sets ORRERY to the program.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

/** Only a hang is this slow, in milliseconds. */
const PATIENCE = 60_000;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "orrery-web-"));
const server = http.createServer((request, response) => {
  const file = path.join(scratch, request.url.replace(/\/$/, "/index.html"));
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "Content-Type": TYPES[path.extname(file)] ?? "text/plain" }).end(fs.readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(async () => {
  await browser.close();
  server.close();
  fs.rmSync(scratch, { recursive: true });
});

export function newFolder() {
  return fs.mkdtempSync(path.join(scratch, "it-"));
}

export function orrery(...words) {
  return execFileSync(process.env.ORRERY, words, { encoding: "utf8" });
}

export function write(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  return folder;
}

/** Writes a game with a red box against a blue sky. The box has the behaviour `main`. */
export function game(script, manifest = "") {
  return write(newFolder(), {
    "pack.toml": `name = "game"\n${manifest}`,
    "scenes/main.toml": `sky.color = "#0000ff"
      objects.eye = { translation = [0, 0, 5], camera = {} }
      objects.box = { shape = { mesh = "cube", material = "paint" }, behaviours.main = {} }`,
    "materials/paint.toml": 'color = "#ff0000"\nunlit = true',
    "behaviours/main.lua": script,
  });
}

export function exportForWeb(pack, ...flags) {
  const folder = path.join(newFolder(), "site");
  orrery("export", pack, "--target", "web", "-o", folder, ...flags);
  return { folder, url: `http://127.0.0.1:${server.address().port}/${path.relative(scratch, folder)}/` };
}

export async function waitUntil(isSo, describe = () => "it never came about") {
  for (const started = Date.now(); !(await isSo()); await sleep(30)) {
    if (Date.now() - started > PATIENCE) throw new Error(describe());
  }
}

/** Opens a page, which is closed with the test. `before` runs in the page before its own scripts do. */
export async function visit(test, url, { before, ...device } = {}) {
  const context = await browser.newContext({ viewport: { width: 320, height: 240 }, ...device });
  test.after(() => context.close());
  const page = await context.newPage();
  const lines = [];
  let read = 0;
  page.on("console", (message) => lines.push(message.text()));
  page.on("pageerror", (error) => lines.push(`page error: ${error}`));
  if (before) await page.addInitScript(before);
  await page.goto(url);
  return {
    page,
    lines,
    started: () => page.waitForSelector("#cover", { state: "hidden", timeout: PATIENCE }),
    /** Returns the console's next line that holds a phrase. */
    async waitFor(phrase) {
      const find = () => lines.findIndex((line, index) => index >= read && line.includes(phrase));
      await waitUntil(
        () => find() >= 0,
        () => `never saw "${phrase}" in:\n${lines.slice(-20).join("\n")}`,
      );
      read = find() + 1;
      return lines[read - 1];
    },
    /** Waits until the game has taken in all input so far, however slowly it draws. */
    waitForFrames: () =>
      page.evaluate(async () => {
        for (let frame = 0; frame < 10; frame++) await new Promise(requestAnimationFrame);
      }),
    waitForPixel: (x, y, isRight) =>
      waitUntil(async () => {
        const { data, width } = PNG.sync.read(await page.screenshot());
        return isRight([...data.subarray(4 * (y * width + x)).subarray(0, 3)]);
      }),
    drop: (file) =>
      page.evaluate(
        ([name, bytes]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        },
        [path.basename(file), [...fs.readFileSync(file)]],
      ),
  };
}

export const isRed = (pixel) => pixel.join() === "255,0,0";
