--- A handle to an object.
declare extern type Object with end

--- What `sim.snapshot` returns.
declare extern type Snapshot with end

export type SavedGame = { slot: string, tick: number, scene: string? }

export type Space = "global" | "parent" | "local"

--- A player's number, from 1, or the name of a device.
export type Player = number | string

--- The type of `self`: `Behaviour<typeof(Spinner), { speed: number }>`.
export type Behaviour<Methods, Fields = {}> = Methods & Fields & { object: Object }

export type Matchers = {
  toBe: (expected: any) -> (),
  toEqual: (expected: any) -> (),
  toBeNear: (expected: any, tolerance: number?) -> (),
  toBeGreaterThan: (bound: number) -> (),
  toBeLessThan: (bound: number) -> (),
  toBeAtLeast: (bound: number) -> (),
  toBeAtMost: (bound: number) -> (),
  toMatchSnapshot: (name: string) -> (),
  toThrow: (text: string?) -> (),
  toContain: (part: any) -> (),
  toMatchScreenshot: (name: string, tolerance: { pixels: number?, channel: number? }?) -> (),
}

--- Only in tests.
declare expect: (actual: any, ...any) -> Matchers & { never: Matchers }

export type Declarer = (name: string, body: () -> (), seconds: number?) -> ()
export type Each = Declarer & { each: (cases: { any }) -> (name: string, body: (...any) -> (), seconds: number?) -> () }
declare describe: Each & { skip: Each, only: Each }
declare it: Each & { skip: Each, only: Each, failing: Each, todo: (name: string) -> () }

export type Picture = {
  width: number,
  height: number,
  drawCalls: number,
  rgba: buffer,
  getPixel: (self: Picture, x: number, y: number) -> (number, number, number),
}
