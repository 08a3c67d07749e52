// Typed text. While one of the game's fields has the focus, so does an unseen field of the page. That brings up a
// phone's keyboard, and lets dead keys, input methods and pasting work.

import { canvas, element } from "./page.js";

export const textField = element("typing", HTMLInputElement);

const EDITING_KEYS = ["Backspace", "Enter", "Delete", "ArrowLeft", "ArrowRight", "Home", "End"];
/** What the page's field holds at rest. A phone's Backspace is noticed only if it has something to delete. */
const FILLER = " ".repeat(64);

export class Typing {
  #isWanted = false;
  /** The characters of the page's field that the game knows of. */
  #known = [...FILLER];
  #send;

  /** @param {(event: object) => void} send */
  constructor(send) {
    this.#send = send;
    textField.addEventListener("input", (event) => this.#sendChange(event instanceof InputEvent && event.isComposing));
    textField.addEventListener("compositionend", () => this.#sendChange(false));
    // A phone shows its keyboard only for a field that gets the focus as the player touches the page.
    canvas.addEventListener("touchend", () => this.#isWanted && this.#takeFocus());
  }

  /** @param {boolean} isWanted whether one of the game's fields has the focus */
  follow(isWanted) {
    this.#isWanted = isWanted;
    if (isWanted && document.activeElement === canvas) this.#takeFocus();
    if (!isWanted && document.activeElement === textField) canvas.focus();
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the browser must go on to handle the key, so that it reaches the page's field
   */
  handleKey(event) {
    const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
    if (event.isComposing) return true;
    if (EDITING_KEYS.includes(event.key)) {
      this.#send({ editing: event.key });
      return false;
    }
    const isCharacter = [...event.key].length === 1;
    if (event.target === textField) return isCharacter || ["Dead", "Process", "Unidentified"].includes(event.key);
    if (isCharacter && !isShortcut) this.#send({ typed: event.key });
    return false;
  }

  #takeFocus() {
    textField.blur();
    textField.focus({ preventScroll: true });
    this.#refill();
  }

  #refill() {
    textField.value = FILLER;
    this.#known = [...FILLER];
  }

  /**
   * Sends what has changed in the page's field, as deletions and then as characters.
   * @param {boolean} isComposing
   */
  #sendChange(isComposing) {
    const now = [...textField.value];
    const differs = this.#known.findIndex((character, index) => character !== now[index]);
    const kept = differs < 0 ? this.#known.length : differs;
    this.#known.slice(kept).forEach(() => this.#send({ editing: "Backspace" }));
    now.slice(kept).forEach((typed) => this.#send({ typed }));
    this.#known = now;
    if (!isComposing) this.#refill();
  }
}
