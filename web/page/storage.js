// Saved values and settings, in localStorage.

import { showNotice } from "./page.js";

/** The milliseconds between tries at a write that has failed. */
const RETRY_INTERVAL = 2000;

/** @type {Map<string, string | null>} */
const unwritten = new Map();
let retryTimer = 0;
let hasWarned = false;

/** @returns {Record<string, string>} */
export function readSaved() {
  try {
    return Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.startsWith("orrery/")));
  } catch {
    // The browser forbids storage here. The player is told as soon as the game tries to save.
    return {};
  }
}

/**
 * Writes entries, and goes on trying those that fail.
 * @param {Record<string, string | null>} changes null removes an entry.
 */
export function writeSaved(changes) {
  const entries = Object.entries(changes);
  for (const [key, value] of entries) unwritten.set(key, value);
  if (entries.length > 0) flush();
}

function flush() {
  clearTimeout(retryTimer);
  for (const [key, value] of unwritten) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      unwritten.delete(key);
    } catch {
      if (!hasWarned) showNotice("Your progress cannot be saved: this browser's storage is full, or switched off.");
      hasWarned = true;
    }
  }
  if (unwritten.size > 0) retryTimer = setTimeout(flush, RETRY_INTERVAL);
}
