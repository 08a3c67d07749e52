// The canvas's size, the pointer's lock and full screen.

import { canvas } from "./page.js";

/** More pixels in a point than this cost a phone much, and gain little. */
const MAX_DENSITY = 2;
/** The most pixels along a side. Few devices can draw into more. */
const MAX_SIDE = 4096;

export class GameScreen {
  #wantsPointer = false;
  #wantsFullscreen = false;
  #resolution = 1;
  #input;

  /**
   * @param {import("./player.js").Player} player
   * @param {import("./input.js").Input} input
   */
  constructor(player, input) {
    this.#input = input;
    // A browser grants these only just after the player has done something.
    for (const type of ["mousedown", "touchend", "keydown"]) {
      canvas.addEventListener(type, (event) => {
        if (!(event instanceof KeyboardEvent && event.code === "Escape")) this.#ask();
      });
    }
    document.addEventListener("pointerlockchange", () => {
      // The browser keeps to itself the Escape that frees the pointer, so that counts as turning away for a moment.
      if (document.pointerLockElement || !this.#wantsPointer) return;
      input.setFocus(false);
      input.setFocus(document.hasFocus());
    });
    document.addEventListener("fullscreenchange", () => {
      if (!document.fullscreenElement && this.#wantsFullscreen) player.request({ kind: "leaveFullscreen" });
    });
  }

  /**
   * Gives the canvas as many pixels as it should now have.
   * @returns {{ points: number[], size: number[], density: number }}
   */
  fit() {
    const points = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    const density = Math.min(devicePixelRatio, MAX_DENSITY, MAX_SIDE / Math.max(...points)) * this.#resolution;
    const size = points.map((length) => Math.max(1, Math.round(length * density)));
    if (canvas.width !== size[0] || canvas.height !== size[1]) [canvas.width, canvas.height] = size;
    return { points, size, density };
  }

  /** @param {{ wantsPointer: boolean, wantsFullscreen: boolean, resolution: number }} wishes */
  follow({ wantsPointer, wantsFullscreen, resolution }) {
    this.#resolution = resolution;
    if (wantsPointer === this.#wantsPointer && wantsFullscreen === this.#wantsFullscreen) return;
    this.#wantsPointer = wantsPointer;
    this.#wantsFullscreen = wantsFullscreen;
    if (!wantsPointer && document.pointerLockElement) document.exitPointerLock();
    if (!wantsFullscreen && document.fullscreenElement) document.exitFullscreen();
    this.#ask();
  }

  /** A request that is refused is made again at the player's next press. An iPhone has neither function. */
  #ask() {
    if (this.#wantsPointer && !document.pointerLockElement && !this.#input.usesTouch) {
      canvas.requestPointerLock?.()?.catch(() => {});
    }
    if (this.#wantsFullscreen && !document.fullscreenElement) {
      document.documentElement.requestFullscreen?.().catch(() => {});
    }
  }
}
