// Takes each save from `orrery serve`.

import { showNotice } from "./page.js";

/** The milliseconds between tries while the server does not answer. */
const RETRY_INTERVAL = 1000;
/** The server's answer when it has been started again since the page was loaded. */
const RESTARTED = 205;

/**
 * Waits for changes for as long as the page lasts.
 * @param {string | null} version that of the files which the page has
 * @param {(zip: Uint8Array) => void} takeChanges
 */
export async function followSaves(version, takeChanges) {
  for (;;) {
    try {
      const response = await fetch(`changes?since=${version}`);
      if (response.status === RESTARTED) return location.reload();
      if (!response.ok) throw new Error(response.statusText);
      const zip = new Uint8Array(await response.arrayBuffer());
      if (zip.length > 0) takeChanges(zip);
      version = response.headers.get("Orrery-Version");
    } catch {
      showNotice("Saves are not arriving. Is `orrery serve` still running?");
      await new Promise((resolve) => setTimeout(resolve, RETRY_INTERVAL));
    }
  }
}
