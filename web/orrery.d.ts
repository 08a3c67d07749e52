// What the page uses of orrery.js, which emscripten writes. web/build.rs lists these exports.

interface Options {
  wasmBinary: Uint8Array;
  print(line: string): void;
  printErr(line: string): void;
}

export default function createModule(options: Options): Promise<{
  GL: { createContext(canvas: HTMLCanvasElement, options: object): number; makeContextCurrent(handle: number): void };
  HEAPU8: Uint8Array;
  HEAPF32: Float32Array;
  UTF8ToString(address: number): string;
  _orrery_inbox(length: number): number;
  _orrery_request(jsonLength: number): number;
  _orrery_samples(frames: number): number;
}>;
