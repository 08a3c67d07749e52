--- A handle to an object.
declare extern type Object with end

export type Space = "global" | "parent" | "local"

--- The type of `self`: `Behaviour<typeof(Spinner), { speed: number }>`.
export type Behaviour<Methods, Fields = {}> = Methods & Fields & { object: Object }

export type Matchers = {
  toBe: (expected: any) -> (),
  toEqual: (expected: any) -> (),
  toBeNear: (expected: any, tolerance: number?) -> (),
  toThrow: (text: string?) -> (),
  toContain: (part: any) -> (),
}

--- Only in tests.
declare expect: (actual: any) -> Matchers & { never: Matchers }
