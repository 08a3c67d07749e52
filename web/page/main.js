// Loads the game, and runs it a frame at a time.

import { DeveloperConsole } from "./console.js";
import { addKeptMods, takeDroppedFiles } from "./dropping.js";
import { Input } from "./input.js";
import { followSaves } from "./live.js";
import { checkBrowser, download } from "./loading.js";
import { canvas, describe, hideCover, showCover, showNotice } from "./page.js";
import { Player, Refusal } from "./player.js";
import { GameScreen } from "./screen.js";
import { Sound } from "./sound.js";
import { readSaved } from "./storage.js";

const isServed = document.body.dataset.served === "true";
let isRunning = false;

/** @param {unknown} error */
function stopWith(error) {
  isRunning = false;
  console.error(error);
  showCover(describe(error), { offersRestart: true });
}

async function start() {
  checkBrowser();
  const [program, packs] = await Promise.all([download("orrery.wasm"), download("game.zip")]);
  const player = await Player.load(program.bytes);
  player.request({ kind: "unpack" }, packs.bytes);
  if (isServed) {
    // A save may be what mends a game that could not start.
    const version = packs.headers.get("Orrery-Version");
    followSaves(version, (zip) => (isRunning ? player.request({ kind: "unpack" }, zip) : location.reload()));
  }
  await addKeptMods(player);
  const isHandheld = matchMedia("(pointer: coarse)").matches;
  const { hasTools } = player.request({ kind: "start", stored: readSaved(), isServed, isHandheld });
  takeDroppedFiles(player, hasTools);
  play(player, hasTools ? new DeveloperConsole(player) : null);
}

/**
 * @param {Player} player
 * @param {DeveloperConsole | null} tools
 */
function play(player, tools) {
  const input = new Input();
  const screen = new GameScreen(player, input);
  const sound = new Sound(player);
  const context = canvas.getContext("webgl2");
  let hasContext = false;
  let lastTime = performance.now();

  const suspend = () => isRunning && player.request({ kind: "suspend" });
  addEventListener("pagehide", suspend);
  document.addEventListener("visibilitychange", () => {
    input.setFocus(!document.hidden);
    suspend();
  });
  canvas.addEventListener("webglcontextlost", (event) => {
    // Otherwise the browser would never give the context back.
    event.preventDefault();
    hasContext = false;
    showNotice("The picture was lost. The game is waiting for it to come back.");
  });

  /** @param {number} interval in milliseconds */
  function runFrame(interval) {
    if (!hasContext) player.useContext();
    hasContext = true;
    const events = input.takeEvents();
    const frame = player.request({ kind: "frame", events, interval, steps: tools?.steps, ...screen.fit() });
    if (frame.isOver) {
      isRunning = false;
      showCover("Thanks for playing.", { offersRestart: true });
      return;
    }
    if (tools) tools.steps = frame.steps;
    screen.follow({ ...frame, wantsPointer: frame.wantsPointer && !tools?.isOpen });
    input.typing.follow(frame.wantsText);
    sound.feed(interval / 1000);
    hideCover();
  }

  /** @param {number} time */
  function onFrame(time) {
    try {
      if (!document.hidden && !context?.isContextLost()) runFrame(Math.max(time - lastTime, 0));
    } catch (error) {
      // A frame fails if the context is lost in the middle of it.
      if (!(error instanceof Refusal && context?.isContextLost())) stopWith(error);
    }
    lastTime = time;
    if (isRunning) requestAnimationFrame(onFrame);
  }

  isRunning = true;
  canvas.focus();
  requestAnimationFrame(onFrame);
}

start().catch(stopWith);
