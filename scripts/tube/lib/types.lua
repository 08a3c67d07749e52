-- The fields that the game's behaviours read of each other.

local track = require("@std/track")
local trackPiece = require("@std/trackPiece")
local trackRows = require("@std/trackRows")

export type Piece = trackPiece.Piece

export type Course = track.Rules & {
  car: Object,
  seed: number,
  radius: number,
  detailBehind: number,
  colors: { vector },
  colorLength: number,
  shiftAt: number,
  runSeed: number,
  track: track.Track,
  stretches: { { piece: Piece, holder: Object, detail: Object } }, -- one for each of the track's pieces
}

export type Car = trackRows.Limits & {
  course: Object,
  autopilot: boolean,
  outside: boolean, -- the wall that it is on, or is jumping to
  startSpeed: number,
  topSpeed: number,
  rampLength: number,
  mouseTravel: number,
  distance: number, -- metres along the track
  speed: number,
  pace: number, -- what power-ups make of the speed
  roll: number, -- degrees from the track's up to its own
  turning: number, -- from -1, full left, to 1
  height: number, -- metres along its own up from the centre line: negative on the inside
  jumpLeft: number, -- seconds
  wrecked: boolean,
}

export type Hull = { shields: number, maxShields: number, graceTime: number, safeLeft: number, hits: number }

export type Obstacle = { row: trackRows.Row, object: Object }

return {}
