// Files that are dropped on the page. A mod's zip is loaded, and kept in IndexedDB for the next visit.

import { describe, showNotice } from "./page.js";

/** @typedef {import("./player.js").Player} Player */
/** @typedef {{ game: string, name: string, bytes: Uint8Array }} KeptMod */

/** The largest file that is taken, in MiB. A page holds all of it in memory. */
const MAX_FILE_MIB = 256;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<IDBObjectStore>} */
async function openKeptMods() {
  const opening = indexedDB.open(`orrery/${document.body.dataset.game}`, 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("mods", { keyPath: ["game", "name"] });
  return (await resultOf(opening)).transaction("mods", "readwrite").objectStore("mods");
}

/**
 * Gives the player the mods of earlier visits. There are none where the browser forbids storage.
 * @param {Player} player
 */
export async function addKeptMods(player) {
  /** @type {KeptMod[]} */
  const mods = await openKeptMods()
    .then((store) => resultOf(store.getAll()))
    .catch(() => []);
  for (const { game, name, bytes } of mods) player.request({ kind: "addMod", game, name }, bytes);
}

/**
 * @param {Player} player
 * @param {File} file
 * @param {boolean} hasTools
 * @returns {Promise<string>} what to tell the user
 */
async function takeFile(player, file, hasTools) {
  const { name, size } = file;
  const isReplay = hasTools && name.endsWith(".replay");
  if (!isReplay && !/\.zip$/i.test(name)) return `${name} is not a mod. Drop the mod's zip here.`;
  if (size > MAX_FILE_MIB * 2 ** 20) return `${name} is too large: a page takes up to ${MAX_FILE_MIB} MiB.`;
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (isReplay) return player.request({ kind: "checkReplay", name }, bytes);
  const game = player.request({ kind: "addMod", name }, bytes);
  return openKeptMods()
    .then((store) => resultOf(store.put({ game, name, bytes })))
    .then(
      () => `${name} is now among this game's mods.`,
      () => `${name} is among this game's mods until you leave: the browser would not keep it.`,
    );
}

/**
 * @param {Player} player
 * @param {boolean} hasTools
 */
export function takeDroppedFiles(player, hasTools) {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    for (const file of Array.from(event.dataTransfer?.files ?? [])) {
      showNotice(await takeFile(player, file, hasTools).catch(describe));
    }
  });
}
