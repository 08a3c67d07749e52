// The developer's overlay, which F12 opens: time and memory, pause and single steps, a Lua console, and the
// tree of objects.

import { ObjectTree } from "./objects.js";
import { canvas, describe, element } from "./page.js";

/** The figures are the means over so many milliseconds. */
const PERIOD = 500;
const MAX_LINES = 200;

export class DeveloperConsole {
  /** How many ticks may yet run while the game is paused, or null while it is not. @type {number | null} */
  steps = null;
  #form = element("console", HTMLFormElement);
  #field = element("code", HTMLInputElement);
  /** @type {string[]} */
  #lines = [];
  /** @type {string[]} */
  #history = [];
  /** How far back in the history the arrows have gone. */
  #recalled = 0;
  #player;
  #tree;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.#player = player;
    this.#tree = new ObjectTree(player);
    const showTree = () => (this.#tree.isOpen = !this.#tree.isOpen);
    element("showObjects", HTMLButtonElement).onclick = showTree;
    const pause = () => (this.steps = this.steps === null ? 0 : null);
    const step = () => (this.steps = (this.steps ?? 0) + 1);
    element("pause", HTMLButtonElement).onclick = pause;
    element("step", HTMLButtonElement).onclick = step;
    addEventListener("keydown", (event) => {
      const recalls = { ArrowUp: () => this.#recall(1), ArrowDown: () => this.#recall(-1) };
      const whileOpen = { F8: showTree, F9: pause, F10: step, ...recalls };
      /** @type {Record<string, (() => unknown) | undefined>} */
      const commands = { F12: () => this.#toggle(), ...(this.isOpen && whileOpen) };
      if (!commands[event.code]) return;
      event.preventDefault();
      commands[event.code]?.();
    });
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#run(this.#field.value);
    };
    setInterval(() => this.isOpen && this.#measure(), PERIOD);
  }

  get isOpen() {
    return !this.#form.hidden;
  }

  #toggle() {
    this.#form.hidden = this.isOpen;
    this.steps = null;
    this.#tree.isOpen = false;
    this.#measure();
    (this.isOpen ? this.#field : canvas).focus();
  }

  #measure() {
    element("costs", HTMLElement).textContent = this.#player.request({ kind: "profile", isShowing: this.isOpen });
    this.#tree.refresh();
  }

  /** @param {number} back */
  #recall(back) {
    if (document.activeElement !== this.#field) return;
    this.#recalled = Math.min(Math.max(this.#recalled + back, 0), this.#history.length);
    this.#field.value = this.#history[this.#history.length - this.#recalled] ?? "";
  }

  /** @param {string} code */
  #run(code) {
    this.#lines.push(`> ${code}`);
    try {
      this.#lines.push(this.#player.request({ kind: "evaluate", code }));
    } catch (error) {
      this.#lines.push(describe(error));
    }
    this.#lines = this.#lines.filter((line) => line).slice(-MAX_LINES);
    this.#history.push(code);
    this.#recalled = 0;
    this.#field.value = "";
    const shown = element("lines", HTMLElement);
    shown.textContent = this.#lines.join("\n");
    shown.scrollTop = shown.scrollHeight;
  }
}
