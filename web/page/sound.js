// Plays the game's mixer through Web Audio.
//
// It queues short buffers end to end. A worklet would need HTTPS, which a phone does not get from `orrery serve`.

/** The mixer's frames a second. */
const RATE = 48000;
/** The least and the most sound that is queued ahead, in seconds. Slow frames need more. */
const MIN_LEAD = 0.06;
const MAX_LEAD = 0.4;

export class Sound {
  /** @type {AudioContext | undefined} */
  #context;
  /** The frame, by the context's clock, at which the queue ends. */
  #queuedUntil = 0;
  #lead = MIN_LEAD;
  #player;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.#player = player;
    // A browser lets sound start only when the player has done something.
    for (const type of ["mousedown", "touchend", "keydown"]) {
      addEventListener(type, () => {
        if (typeof AudioContext === "function") this.#context ??= new AudioContext({ sampleRate: RATE });
        this.#context?.resume();
      });
    }
  }

  /**
   * Fills up the queue. While no frame is drawn it runs out, so a hidden page falls silent.
   * @param {number} interval the seconds since the last frame
   */
  feed(interval) {
    const context = this.#context;
    if (context?.state !== "running") {
      // What cannot be heard must still pass, or it would all be heard later.
      this.#player.takeSamples(Math.round(Math.min(interval, MAX_LEAD) * RATE));
      return;
    }
    this.#lead = Math.min(Math.max(MIN_LEAD, 2.5 * interval, 0.99 * this.#lead), MAX_LEAD);
    const now = Math.ceil(context.currentTime * RATE);
    const start = this.#queuedUntil > now ? this.#queuedUntil : now + Math.round((MIN_LEAD / 3) * RATE);
    const frames = now + Math.round(this.#lead * RATE) - start;
    if (frames <= 0) return;

    const samples = this.#player.takeSamples(frames);
    const buffer = context.createBuffer(2, frames, RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let frame = 0; frame < frames; frame++) channel[frame] = samples[2 * frame + side];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(start / RATE);
    this.#queuedUntil = start + frames;
  }
}
