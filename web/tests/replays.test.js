import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { exportForWeb, newFolder, orrery, visit } from "./support.js";

const scripts = path.join(import.meta.dirname, "../../scripts");

for (const name of ["bastion", "grapple", "orbits", "skyway", "tube"]) {
  test(`${name}'s replay ends with the same hash as on this system`, async (t) => {
    const [replay] = fs.globSync(path.join(scripts, name, "tests/*.replay"));
    const stats = path.join(newFolder(), "stats.json");
    orrery("run", name, "--headless", "--replay", replay, "--stats", stats);
    const { ticks, hash } = JSON.parse(fs.readFileSync(stats));

    const tab = await visit(t, exportForWeb(name, "--debug").url);
    await tab.started();
    await tab.drop(replay);
    const verdict = await tab.waitFor("the hash is");
    assert.equal(verdict, `${path.basename(replay)} held: after ${ticks} ticks the hash is ${hash}`);
    assert.deepEqual(
      tab.lines.filter((line) => /error|INVALID/.test(line)),
      [],
    );
  });
}
