// Checks that the browser can run the game, and downloads it.

import { canvas, progressBar } from "./page.js";

/** A module whose one function is an empty `try`, which only a browser with WebAssembly's exceptions takes. */
const EXCEPTIONS_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 8, 1, 6, 0, 6, 64, 25, 11, 11,
];

/** The game draws into buffers of its own, so the canvas needs nothing but colours. */
export const CONTEXT_OPTIONS = { alpha: false, depth: false, antialias: false, majorVersion: 2 };

/** Throws an error that says what the browser lacks, if it lacks anything. */
export function checkBrowser() {
  if (typeof WebAssembly !== "object") {
    throw new Error("This game needs WebAssembly, which this browser lacks or has switched off.");
  }
  if (!WebAssembly.validate(new Uint8Array(EXCEPTIONS_PROBE))) {
    throw new Error("This browser's WebAssembly is too old for this game. Update the browser, or try another.");
  }
  if (!canvas.getContext("webgl2", CONTEXT_OPTIONS)) {
    throw new Error("This game needs WebGL 2, which this browser lacks or has switched off.");
  }
}

let bytesLoaded = 0;

/**
 * Downloads one of the game's files, and moves the progress bar as it comes.
 * @param {string} name
 * @returns {Promise<{ bytes: Uint8Array, headers: Headers }>}
 */
export async function download(name) {
  try {
    // The browser asks whether its copy is still good, so that an updated game never mixes old files with new.
    const response = await fetch(name, { cache: "no-cache" });
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const reader = response.body.getReader();
    const parts = [];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      bytesLoaded += part.value.length;
      progressBar.value = bytesLoaded / Number(document.body.dataset.bytes);
    }
    return { bytes: new Uint8Array(await new Blob(parts).arrayBuffer()), headers: response.headers };
  } catch (cause) {
    throw new Error(`The game's file ${name} could not be loaded. Check the connection, and try again.`, { cause });
  }
}
