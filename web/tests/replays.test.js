import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { exportForWeb, newFolder, orrery, visit } from "./support.js";

const scripts = path.join(import.meta.dirname, "../../scripts");

for (const name of ["bastion", "grapple", "orbits", "skyway", "tube"]) {
  test(`${name}'s replay and a game saved in it end with the same hashes as on this system`, async (t) => {
    const [replay] = fs.globSync(path.join(scripts, name, "tests/*.replay"));
    const stats = path.join(newFolder(), "stats.json");
    orrery("run", name, "--headless", "--replay", replay, "--stats", stats);
    const { ticks, hash } = JSON.parse(fs.readFileSync(stats));

    const tab = await visit(t, exportForWeb(name, "--debug").url);
    await tab.started();
    await tab.drop(replay);
    const verdict = await tab.waitFor("the hash is");
    assert.equal(verdict, `${path.basename(replay)} held: after ${ticks} ticks the hash is ${hash}`);

    // A recording that starts from a saved game holds its file, which is thus loaded in the browser.
    const [data, onward] = [newFolder(), path.join(newFolder(), "onward.replay")];
    orrery("run", name, "--headless", "--replay", replay, "--ticks", "300", "--data", data, "--save", "here");
    orrery(
      "run",
      name,
      "--headless",
      "--data",
      data,
      "--load",
      "here",
      "--ticks",
      "180",
      "--record",
      onward,
      "--stats",
      stats,
    );
    await tab.drop(onward);
    const expected = `onward.replay held: after 480 ticks the hash is ${JSON.parse(fs.readFileSync(stats)).hash}`;
    assert.equal(await tab.waitFor("the hash is"), expected);
    assert.deepEqual(
      tab.lines.filter((line) => /error|warning|INVALID/.test(line)),
      [],
    );
  });
}
