// Calls into the WebAssembly module. web/src/exports.rs is the other side, and web/src/messages.rs has the requests.

import { CONTEXT_OPTIONS } from "./loading.js";
import createModule from "./orrery.js";
import { canvas } from "./page.js";
import { writeSaved } from "./storage.js";

/** An error that the player has reported. After any other kind, its memory cannot be trusted. */
export class Refusal extends Error {}

export class Player {
  /** @param {Awaited<ReturnType<typeof createModule>>} module */
  constructor(module) {
    this.module = module;
  }

  /**
   * @param {Uint8Array} wasmBinary
   * @returns {Promise<Player>}
   */
  static async load(wasmBinary) {
    return new Player(await createModule({ wasmBinary, print: console.log, printErr: console.warn }));
  }

  /** Hands the canvas's context to the module. Call it again when a lost one has come back. */
  useContext() {
    this.module.GL.makeContextCurrent(this.module.GL.createContext(canvas, { ...CONTEXT_OPTIONS }));
    this.request({ kind: "resetGraphics" });
  }

  /**
   * Returns the reply to a request, or throws a Refusal.
   * @param {{ kind: string } & Record<string, unknown>} message
   * @param {Uint8Array} file
   * @returns {any}
   */
  request(message, file = new Uint8Array()) {
    const json = new TextEncoder().encode(JSON.stringify(message));
    // An address past 2 GiB comes as a negative number.
    const inbox = this.module._orrery_inbox(json.length + file.length) >>> 0;
    this.module.HEAPU8.set(json, inbox);
    this.module.HEAPU8.set(file, inbox + json.length);
    const reply = JSON.parse(this.module.UTF8ToString(this.module._orrery_request(json.length) >>> 0));
    writeSaved(reply.saved);
    if (reply.error) throw new Refusal(reply.error);
    return reply.value;
  }

  /**
   * Returns the next stereo frames, left and then right. They last until the next call into the module.
   * @param {number} frames
   * @returns {Float32Array}
   */
  takeSamples(frames) {
    const start = this.module._orrery_samples(frames) >>> 2;
    return this.module.HEAPF32.subarray(start, start + 2 * frames);
  }
}
