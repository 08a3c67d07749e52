"""Writes the models and the sky of the game bastion. It needs numpy and pillow."""

from pathlib import Path

import globes
from hulls import Y, Z, Node, Paint, Part, Turn, around, barrel, both, flipped, paired, ring, slab, write

ASSETS = Path(__file__).resolve().parents[2] / "scripts/bastion/assets"
STEEL, BONE, EYE = Paint("#3a4054", metalness=0.4), Paint("#ffe6c0"), Paint("#ffd860", glow=4)
WHOLE_TURN = [0.0, 90, 180, 270, 360]


def ship() -> None:
    white, blue, ion = Paint("#f2f6ff"), Paint("#1c9cf0"), Paint("#60e0ff", glow=4)
    wing: list[Part] = [
        (white, [(0, 0.1, -0.6), (0, -0.08, -0.6), (0, 0.14, 0.55), (0, -0.1, 0.55), (0.95, 0, 0.15), (0.95, 0, 0.7)]),
        (blue, slab([(0.5, -0.18), (0.72, 0), (0.72, 0.67), (0.5, 0.64)], -0.04, 0.09)),
        (STEEL, barrel(0.98, 0, [(-0.65, 0.03), (0, 0.12), (0.8, 0.1)])),
        (ion, barrel(0.98, 0, [(0.8, 0.08), (0.95, 0.03)])),
    ]
    fuselage: list[Part] = [
        (
            white,
            both([(0.05, 0, -1.5), (0.36, 0, -0.1), (0.18, 0.26, 0), (0.2, -0.2, 0), (0.3, 0, 0.9), (0.12, 0.2, 0.9)]),
        ),
        (
            Paint("#ffa030", glow=1.5),
            both([(0, 0.14, -0.85), (0.16, 0.24, -0.2), (0.08, 0.38, -0.15), (0.1, 0.26, 0.2)]),
        ),
        *paired(
            [
                (STEEL, barrel(0.27, 0.04, [(0.1, 0.12), (0.5, 0.21), (1.05, 0.19)])),
                (ion, barrel(0.27, 0.04, [(1.05, 0.16), (1.22, 0.08)])),
                (blue, [(0.25, 0.2, 0.3), (0.2, 0.2, 0.95), (0.32, 0.2, 0.95), (0.5, 0.7, 1.15)]),
                (blue, [(0.12, 0.05, -1), (0.2, 0.06, -0.55), (0.2, -0.05, -0.55), (0.6, 0, -0.5)]),
            ]
        ),
    ]
    wings = [Node("rightWing", wing, (0.3, 0, 0.1)), Node("leftWing", flipped(wing), (-0.3, 0, 0.1))]

    def sweep(seconds: float, angles: list[float]) -> list[Turn]:
        return [Turn("rightWing", Y, seconds, [-a for a in angles]), Turn("leftWing", Y, seconds, angles)]

    write(
        ASSETS / "ship.glb",
        Node("fuselage", fuselage, children=wings),
        fold=sweep(0.2, [0, 28, 38]),
        spread=sweep(0.4, [38, 4, -9, -3, 0]),
    )


def drone() -> None:
    red = Paint("#ff3448")
    wing: list[Part] = [
        (red, [(0, 0.14, -0.1), (0, -0.1, 0), (0, 0, 0.55), (0.7, 0, 0.45), (0.8, 0.08, 0), (0.55, 0, -1)]),
        (Paint("#ff6040", glow=4), slab([(0.7, 0.42), (0.8, 0), (0.92, 0.8)], -0.03, 0.07)),
    ]
    core: list[Part] = [
        (red, both([(0, 0, -0.75), (0.36, 0, 0.1), (0.14, 0.32, 0.15), (0, -0.25, 0.1), (0, 0, 1)])),
        (EYE, both([(0, 0.17, -0.48), (0.17, 0.24, -0.05), (0, 0.42, -0.05), (0, 0.32, 0.25)])),
    ]
    wings = [Node("rightWing", wing, (0.18, 0, 0)), Node("leftWing", flipped(wing), (-0.18, 0, 0))]
    flap = [Turn("rightWing", Z, 0.5, [-20, 25, -20]), Turn("leftWing", Z, 0.5, [20, -25, 20])]
    write(ASSETS / "drone.glb", Node("core", core, children=wings), move=flap)


def wisp() -> None:
    blade: list[Part] = [
        (Paint("#f040d8"), [(0, 0.16, -0.2), (0, -0.1, -0.2), (0.35, 0, -0.1), (0.3, 0.06, -0.85), (-0.5, 0, -1.15)]),
        (Paint("#ff70f0", glow=4), slab([(0.36, -0.8), (0.3, -0.98), (-0.65, -1.2)], -0.03, 0.08)),
    ]
    hub: Part = (EYE, ring(6, 0.27, 0.1) + ring(6, 0.12, 0.32))
    write(ASSETS / "wisp.glb", Node("rotor", [hub, *around(3, blade)]), move=[Turn("rotor", Y, 0.8, WHOLE_TURN)])


def gunner() -> None:
    orange = Paint("#ff9420")
    turret: list[Part] = [
        (orange, ring(6, 0.85, 0) + ring(6, 0.55, 0.45) + ring(6, 0.5, -0.25)),
        (EYE, ring(6, 0.3, 0.45) + ring(6, 0.15, 0.65)),
        *paired(
            [
                (BONE, barrel(0.24, 0.2, [(-1.5, 0.1), (-0.4, 0.16)])),
                (EYE, barrel(0.24, 0.2, [(-1.7, 0.07), (-1.5, 0.12)])),
            ]
        ),
    ]
    guard: Part = (orange, [*slab([(-0.4, -0.98), (0.4, -0.98)], -0.25, 0.05), (-0.3, -0.2, -1.3), (0.3, -0.2, -1.3)])
    root = Node("mount", turret, children=[Node("guards", around(4, [guard]))])
    write(ASSETS / "gunner.glb", root, move=[Turn("guards", Y, 3, WHOLE_TURN)])


def brute() -> None:
    """A mite is the same, smaller."""
    plate: list[Part] = [
        (
            Paint("#9858ff"),
            both([(0.1, 1.1, -0.45), (0.55, 0.65, -1.15), (0.7, -0.1, -1.4), (0.3, -0.7, -0.8), (0.1, 0, -0.4)]),
        ),
        (BONE, both([(0.24, 0.25, -1.25), (0, 0.65, -1.1), (0, 0, -1.3), (0, 0.55, -2.05)])),
    ]
    heart: Part = (Paint("#f080ff", glow=4), ring(6, 1.05, 0.1) + ring(6, 0.4, 0.95) + ring(6, 0.4, -0.6))
    write(ASSETS / "brute.glb", Node("shell", [heart, *around(6, plate)]), move=[Turn("shell", Y, 6, WHOLE_TURN)])


def worm() -> None:
    red, fire = Paint("#e8402c", roughness=0.35), Paint("#ff9030", glow=4)
    jaw: list[Part] = [
        (BONE, [(-0.3, 0, 0), (0.3, 0, 0.2), (0, 0.35, 0), (0.65, 0, -0.9), (0.3, 0.2, -1), (0.15, -0.1, -1)]),
        (BONE, [(0.65, 0, -0.9), (0.3, 0.2, -1), (0.15, -0.1, -0.8), (-0.45, 0, -2)]),
    ]
    skull: list[Part] = [
        (
            red,
            both(
                [(0.5, 0.2, -1.6), (1.25, 0, -0.4), (0.55, 0.9, -0.2), (1.5, 0.2, 1), (0.5, 1.1, 1.2), (0.7, -0.6, 0)]
            ),
        ),
        (fire, both([(0.1, 0.7, -0.5), (0.16, 1, 0.2), (0, 1.5, 1.1), (0.1, 1, 1.3)])),
        *paired(
            [
                (EYE, [(0.25, 0.5, -1.2), (0.95, 0.45, -0.4), (0.45, 0.98, -0.3), (0.6, 0.75, -0.85)]),
                (BONE, [(1, 0.5, 0.1), (0.8, 0.8, 0.8), (1.4, 0.2, 0.7), (2, 1, 2)]),
            ]
        ),
    ]
    jaws = [Node("rightJaw", jaw, (0.8, 0, -1)), Node("leftJaw", flipped(jaw), (-0.8, 0, -1))]
    bite = [Turn("rightJaw", Y, 0.7, [8, -15, -28, 8]), Turn("leftJaw", Y, 0.7, [-8, 15, 28, -8])]
    write(ASSETS / "wormHead.glb", Node("skull", skull, children=jaws), move=bite)

    armour: list[Part] = [
        (
            red,
            both([(0.6, 0, -0.8), (0.3, 0.5, -0.7), (1.05, 0, 0.45), (0.45, 0.8, 0.5), (0, 0.8, 0.8), (0.5, -0.5, 0)]),
        ),
        (fire, barrel(0, 0.1, [(0.3, 0.6), (1.1, 0.5)])),
        (BONE, both([(0.18, 0.55, -0.2), (0.16, 0.75, 0.4), (0, 0.5, -0.5), (0, 1.4, 0.7)])),
    ]
    legs = paired([(BONE, [(0.6, 0, -0.35), (0.8, 0, 0.15), (0.7, 0.25, 0), (1.75, -0.3, 0.4)])])
    root = Node("armour", armour, children=[Node("legs", legs)])
    write(ASSETS / "wormSegment.glb", root, move=[Turn("legs", Y, 0.5, [-16, 16, -16])])


def nebula() -> None:
    """Clouds on every side, since the camera goes right round the planet."""
    toward = globes.directions(1536)
    swirl = globes.swirled(toward * 1.8, 3, 0.9)
    density = globes.noise(swirl, 11, 7, 0.58)
    cold = globes.ramp(density, {-0.5: "#03040c", -0.05: "#081230", 0.25: "#123868", 0.6: "#2c86a8", 0.9: "#a0e0e8"})
    warm = globes.ramp(density, {-0.5: "#03040c", -0.05: "#160c2c", 0.25: "#46185c", 0.6: "#a03c78", 0.9: "#ffb0a0"})
    dust = globes.step(0.05, 0.45, globes.noise(swirl * 2, 12, 6, 0.6))
    image = globes.mix(cold, warm, globes.step(-0.2, 0.2, globes.noise(toward * 1.7, 13, 2)))
    globes.save(ASSETS / "nebula.jpg", globes.mix(image, globes.rgb("#04040c"), dust * 0.7), 90)


if __name__ == "__main__":
    for make in (ship, drone, wisp, gunner, brute, worm, nebula):
        make()
