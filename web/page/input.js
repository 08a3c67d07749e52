// Gathers what the player does, as the events of web/src/messages.rs.

import { readPads } from "./pads.js";
import { canvas } from "./page.js";
import { textField, Typing } from "./typing.js";

const MOUSE_BUTTONS = ["mouse:left", "mouse:middle", "mouse:right"];
/** The points in each of a wheel's units: pixels, lines and pages. A notch is three lines, or 100 points. */
const WHEEL_UNITS = [1, 100 / 3 + 0.001, 100];
/** The keys that stay the browser's, as do all that are pressed with Ctrl or Command. */
const BROWSER_KEYS = ["F5", "F11", "F12"];

export class Input {
  /** @type {object[]} */
  #events = [];
  /** Whether the last thing to press the canvas was a finger. */
  usesTouch = false;
  typing = new Typing((event) => this.#events.push(event));

  constructor() {
    this.#followKeys();
    this.#followMouse();
    this.#followFingers();
    addEventListener("blur", () => this.setFocus(false));
    addEventListener("focus", () => this.setFocus(true));
  }

  /** @param {boolean} focus */
  setFocus(focus) {
    this.#events.push({ focus });
  }

  /** @returns {object[]} the events since the last call */
  takeEvents() {
    return [...this.#events.splice(0), ...readPads()];
  }

  #followKeys() {
    /** @param {KeyboardEvent} event */
    const press = (event) => {
      const isTyped = this.typing.handleKey(event);
      if (!isTyped && !event.ctrlKey && !event.metaKey && !BROWSER_KEYS.includes(event.code)) event.preventDefault();
      // macOS never reports the release of a key that was pressed with Command.
      if (!event.repeat && !event.metaKey) this.#events.push({ key: [event.code, true] });
    };
    canvas.addEventListener("keydown", press);
    textField.addEventListener("keydown", press);
    addEventListener("keyup", (event) => this.#events.push({ key: [event.code, false] }));
  }

  #followMouse() {
    /** @type {(event: MouseEvent, isDown: boolean) => void} */
    const press = (event, isDown) => {
      if (!document.pointerLockElement) this.#events.push({ pointer: placeOf(event) });
      if (event.button in MOUSE_BUTTONS) this.#events.push({ mouse: [MOUSE_BUTTONS[event.button], isDown] });
    };
    canvas.addEventListener("mousedown", (event) => {
      event.preventDefault();
      press(event, true);
    });
    addEventListener("mouseup", (event) => press(event, false));
    addEventListener("mousemove", (event) => {
      if (!document.pointerLockElement) this.#events.push({ pointer: placeOf(event) });
      this.#events.push({ motion: [event.movementX, event.movementY] });
    });
    /** @param {WheelEvent} event */
    const turn = (event) => {
      event.preventDefault();
      this.#events.push({ wheel: -WHEEL_UNITS[event.deltaMode] * event.deltaY });
    };
    canvas.addEventListener("wheel", turn, { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  #followFingers() {
    canvas.addEventListener("pointerdown", (event) => {
      this.usesTouch = event.pointerType === "touch";
      if (document.activeElement !== textField) canvas.focus();
      this.setFocus(true);
    });
    for (const type of /** @type {const} */ (["touchstart", "touchmove", "touchend", "touchcancel"])) {
      const isDown = type === "touchstart" || type === "touchmove";
      /** @param {TouchEvent} event */
      const touch = (event) => {
        // Otherwise the browser would zoom on a double tap, and follow each tap with a click of the mouse.
        if (event.cancelable) event.preventDefault();
        for (const finger of event.changedTouches) {
          this.#events.push({ touch: [finger.identifier >>> 0, isDown ? placeOf(finger) : null] });
        }
      };
      canvas.addEventListener(type, touch, { passive: false });
    }
  }
}

/**
 * @param {{ clientX: number, clientY: number }} point
 * @returns {[number, number]} where it is, in points from the canvas's top left
 */
function placeOf({ clientX, clientY }) {
  const { left, top } = canvas.getBoundingClientRect();
  return [clientX - left, clientY - top];
}
