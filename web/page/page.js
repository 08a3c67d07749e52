// The page's own elements, and the words that it shows over the game.

/** How long a notice shows, in milliseconds. */
const NOTICE_TIME = 6000;

/**
 * Returns the element of index.html that has this id.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${id}.`);
  return found;
}

export const canvas = element("canvas", HTMLCanvasElement);
export const progressBar = element("progress", HTMLProgressElement);
const cover = element("cover", HTMLElement);
const notice = element("notice", HTMLElement);
let noticeTimer = 0;

/**
 * Covers the game with a message.
 * @param {string} message
 * @param {{ offersRestart?: boolean }} options
 */
export function showCover(message, { offersRestart = false } = {}) {
  const again = element("again", HTMLButtonElement);
  element("message", HTMLElement).textContent = message;
  again.hidden = !offersRestart;
  again.onclick = () => location.reload();
  progressBar.hidden = true;
  cover.hidden = false;
  document.exitPointerLock?.();
}

export function hideCover() {
  cover.hidden = true;
}

/**
 * Shows a line at the foot of the game for a few seconds, and writes it to the browser's console.
 * @param {string} message
 */
export function showNotice(message) {
  if (notice.hidden || notice.textContent !== message) console.info(message);
  notice.textContent = message;
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_TIME);
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function describe(error) {
  return error instanceof Error ? error.message : String(error);
}
