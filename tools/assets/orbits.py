"""Writes the planets' maps, the sky and the models of the game orbits. It needs numpy and pillow."""

from pathlib import Path

import numpy as np

from globes import directions, mix, noise, ramp, rgb, save, step, swirled
from hulls import Y, Node, Paint, Part, Turn, around, barrel, both, flipped, paired, ring, slab, write

ASSETS = Path(__file__).resolve().parents[2] / "scripts/orbits/assets"
STEEL = Paint("#40465c", metalness=0.4)


def relief(height: np.ndarray, strength: float) -> np.ndarray:
    """A factor that lights slopes from the north-west."""
    slope = height - np.roll(height, 1, axis=1) + np.gradient(height, axis=0)
    return np.clip(1 + slope * strength, 0.6, 1.4)[..., None]


def home() -> None:
    up = directions(2048)
    height = noise(swirled(up * 2.1, 20, 0.5), 24, 8, 0.54) - 0.02
    ground = height + step(0.08, 0.35, height) * (0.18 - np.abs(noise(up * 7, 25, 6))) * 0.8
    lush = ramp(
        ground, {0: "#e8d8a0", 0.015: "#6cb04c", 0.16: "#2c7838", 0.34: "#6c7048", 0.5: "#8c8078", 0.6: "#ffffff"}
    )
    dry = ramp(ground, {0: "#e8d8a0", 0.1: "#d0b068", 0.34: "#a87048", 0.5: "#8c8078", 0.6: "#ffffff"})
    land = mix(lush, dry, step(0.05, 0.3, noise(up * 2.6, 26, 6))) * relief(ground, 11)
    sea = ramp(height, {-0.4: "#0c3078", -0.12: "#1454a8", -0.03: "#2090c8", 0: "#68d8e0"})
    ice = step(0.93, 0.94, np.abs(up[..., 1]) + 0.1 * noise(up * 5, 27, 6) + 0.06 * height)
    save(ASSETS / "home.jpg", mix(mix(sea, land, step(-0.002, 0.002, height)), rgb("#e8f2fc") * relief(ground, 4), ice))

    towns = step(0, 0.35, noise(up * 9, 28, 3)) * step(0.002, 0.01, height) * step(0.25, 0.05, height) * (1 - ice)
    save(ASSETS / "towns.jpg", towns * step(0.1, 0.5, noise(up * 110, 29, 2)), 70)

    wind = swirled(directions(1536) * np.float32([2.6, 4.5, 2.6]), 30, 0.9)
    save(ASSETS / "clouds.jpg", step(0.08, 0.55, noise(wind, 34, 6, 0.62)), 75)


def giant() -> None:
    up = directions(1024)
    storm = np.linalg.norm((up - np.float32([0.66, 0.3, 0.69])) * [1, 2, 1], axis=-1)
    latitude = up[..., 1] + 0.05 * noise(swirled(up * np.float32([4, 9, 4]), 40, 1), 44) + 0.08 * step(0.4, 0.1, storm)
    bands = noise(np.dstack([latitude * 5, latitude * 0, latitude * 0]), 45, 4, 0.7)
    image = ramp(bands, {-0.5: "#8c4830", -0.2: "#d08448", 0.05: "#e8c088", 0.35: "#fff0d0"})
    save(ASSETS / "giant.jpg", mix(image, rgb("#c04828"), step(0.2, 0.12, storm)))


def small_worlds() -> None:
    up = directions(512)
    cracks = np.abs(noise(swirled(up * 2.5, 50, 0.6), 54))
    save(ASSETS / "cinder.jpg", ramp(cracks, {0: "#ffd060", 0.025: "#f05010", 0.07: "#401008", 0.15: "#000000"}))
    winds = noise(swirled(up * np.float32([1.2, 5, 1.2]), 60, 0.8), 64)
    save(ASSETS / "jade.jpg", ramp(winds, {-0.5: "#0c6070", 0: "#30b8a0", 0.3: "#88e8c8", 0.55: "#f0fff8"}))

    height, random = 0.05 * noise(up * 5, 70), np.random.RandomState(71)
    for _ in range(220):
        middle, radius = random.normal(size=3), 0.035 + 0.22 * random.uniform() ** 5
        out = np.linalg.norm(up - middle / np.linalg.norm(middle), axis=-1) / radius
        height = height + radius * (0.3 * np.exp(-(((out - 1) * 4) ** 2)) - 0.6 * step(1, 0.4, out))
    save(ASSETS / "moon.jpg", ramp(noise(up * 2, 72), {-0.3: "#787880", 0.1: "#d0ccc8"}) * relief(height, 16))


def galaxy() -> None:
    toward = directions(2048)
    swirl = swirled(toward * 2.5, 80, 0.6)
    off_plane = toward @ np.float32([0.5, 0.83, -0.25])
    density = np.exp(-((off_plane / 0.3) ** 2)) * (0.6 + 0.6 * noise(swirl, 84, 7, 0.62)) + 0.2 * noise(swirl, 85) + 0.1
    dust = np.exp(-((off_plane / 0.14) ** 2)) * step(-0.15, 0.35, noise(swirl * 2, 86, 6, 0.62))
    image = ramp(density, {0: "#020309", 0.25: "#060a1c", 0.55: "#101636", 0.85: "#26244e", 1.2: "#58446c"})
    save(ASSETS / "galaxy.jpg", mix(image, rgb("#06050e"), dust * 0.85), 92)


def ship() -> None:
    white, orange, ion = Paint("#f6f6fa"), Paint("#ff7a1a"), Paint("#70e0ff", glow=4)
    parts: list[Part] = [
        (
            white,
            both([(0.1, 0, -1.9), (0.5, 0, -0.3), (0.25, 0.36, -0.2), (0.3, -0.3, 0), (0.45, 0, 1.3), (0.2, 0.3, 1.3)]),
        ),
        (
            Paint("#184880", roughness=0.15),
            both([(0, 0.18, -1.3), (0.24, 0.3, -0.5), (0.12, 0.55, -0.4), (0.12, 0.35, 0.3)]),
        ),
        (orange, both([(0.06, 0.3, 0.3), (0.06, 0.3, 1.3), (0.02, 1.05, 1.6), (0.02, 1.05, 1.3)])),
        (ion, barrel(0, 0.05, [(1.3, 0.3), (1.6, 0.15)])),
        *paired(
            [
                (
                    white,
                    [
                        (0.4, 0.1, -0.6),
                        (0.4, -0.1, -0.6),
                        (0.4, 0.14, 1.1),
                        (0.4, -0.1, 1.1),
                        (1.5, 0, 0.6),
                        (1.5, 0, 1.2),
                    ],
                ),
                (orange, slab([(1.35, 0.35), (1.95, 1.1), (1.95, 1.5), (1.35, 1.2)], -0.04, 0.07)),
                (STEEL, barrel(0.85, 0.08, [(0, 0.12), (0.4, 0.23), (1.3, 0.2)])),
                (ion, barrel(0.85, 0.08, [(1.3, 0.16), (1.5, 0.07)])),
            ]
        ),
    ]
    write(ASSETS / "ship.glb", Node("fuselage", parts))


def hunter() -> None:
    red, fire = Paint("#d82040"), Paint("#ff4030", glow=5)
    claw: list[Part] = [
        (red, [(-0.2, 0, 0.5), (-0.2, 0.3, 0), (-0.3, -0.1, -0.2), (0.9, 0, 0.5), (0.95, 0.15, -0.5), (0.3, 0, -2.1)]),
        (fire, slab([(0.9, 0.5), (0.95, -0.5), (1.3, 1.1)], -0.05, 0.12)),
    ]
    body: list[Part] = [
        (STEEL, ring(6, 1, 0) + ring(6, 0.6, 0.5) + ring(6, 0.5, -0.4)),
        (fire, ring(6, 0.42, 0.5) + ring(6, 0.2, 0.75)),
        (red, both([(0.45, 0, 0.6), (0, 0.5, 0.6), (0, -0.2, 0.6), (0, 0.3, 2)])),
    ]
    claws = [Node("rightClaw", claw, (0.8, 0, 0)), Node("leftClaw", flipped(claw), (-0.8, 0, 0))]
    snap = [Turn("rightClaw", Y, 0.8, [18, -4, -14, 18]), Turn("leftClaw", Y, 0.8, [-18, 4, 14, -18])]
    write(ASSETS / "hunter.glb", Node("carapace", body, children=claws), snap=snap)


def beacon() -> None:
    gem: Part = (Paint("#ffc030", glow=1.2), ring(4, 0.55, 0) + [(0, 1.1, 0), (0, -1.1, 0)])
    guard: Part = (Paint("#fff4d8", glow=2.5), slab([(-0.45, -1.05), (0.45, -1.05), (0, -1.4)], -0.08, 0.08))
    root = Node("crystal", [gem], children=[Node("guards", around(4, [guard]))])
    write(ASSETS / "beacon.glb", root, turn=[Turn("guards", Y, 4, [0, 90, 180, 270, 360])])


if __name__ == "__main__":
    for make in (home, giant, small_worlds, galaxy, ship, hunter, beacon):
        make()
