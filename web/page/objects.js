// The overlay's tree of the living objects, with the keys and the behaviours of the one that is chosen.

import { canvas, element } from "./page.js";

/** @typedef {{ id: string, label: string, depth: number, hasChildren: boolean }} Row */

export class ObjectTree {
  #panel = element("objects", HTMLElement);
  #filter = element("filter", HTMLInputElement);
  /** The objects whose children show. @type {Set<string>} */
  #unfolded = new Set();
  /** @type {string | null} */
  #chosen = null;
  #player;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.#player = player;
    this.#filter.oninput = () => this.refresh();
    // This comes before the game's own listener, which then does not get the click.
    addEventListener("mousedown", (event) => this.#pick(event), { capture: true });
  }

  get isOpen() {
    return !this.#panel.hidden;
  }

  set isOpen(isOpen) {
    this.#panel.hidden = !isOpen;
    this.refresh();
  }

  /** @param {number[]} [pick] a point of the game, from -1 to 1, whose object is to be chosen */
  refresh(pick) {
    if (!this.isOpen) return;
    const wanted = { unfolded: [...this.#unfolded], filter: this.#filter.value, chosen: this.#chosen, pick };
    const { rows, unfolded, chosen, details } = this.#player.request({ kind: "objects", ...wanted });
    this.#unfolded = new Set(unfolded);
    this.#chosen = chosen;
    element("tree", HTMLElement).replaceChildren(...rows.map((/** @type {Row} */ row) => this.#lineFor(row)));
    element("details", HTMLElement).textContent = details ?? (chosen ? "It has been destroyed." : "");
    if (pick) this.#panel.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {Row} row */
  #lineFor({ id, label, depth, hasChildren }) {
    const line = document.createElement("div");
    const sign = this.#unfolded.has(id) ? "− " : "+ ";
    line.textContent = "  ".repeat(depth) + (hasChildren ? sign : "  ") + label;
    line.className = id === this.#chosen ? "chosen" : "";
    line.onmousedown = () => {
      // The first click chooses it and shows its children, and the next hides them again.
      if (id !== this.#chosen || !this.#unfolded.delete(id)) this.#unfolded.add(id);
      this.#chosen = id;
      this.refresh();
    };
    return line;
  }

  /** @param {MouseEvent} event */
  #pick(event) {
    if (!this.isOpen || event.target !== canvas || event.button !== 0) return;
    event.stopPropagation();
    const { left, top, width, height } = canvas.getBoundingClientRect();
    this.#filter.value = "";
    this.refresh([(2 * (event.clientX - left)) / width - 1, 1 - (2 * (event.clientY - top)) / height]);
  }
}
