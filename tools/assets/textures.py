#!/usr/bin/env python3
"""Writes the textures of std. They are all seamless. Needs numpy and pillow."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float64]

FOLDER = Path(__file__).resolve().parents[2] / "scripts/std/assets/textures"


def coordinates(size: int) -> tuple[Field, Field]:
    """U and V, from 0 to 1, at the middle of each pixel."""
    line = (np.arange(size) + 0.5) / size
    u, v = np.meshgrid(line, line)
    return u, v


def smoothstep(low: float, high: float, x: Field) -> Field:
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def clouds(size: int, seed: int, lowest: float, falloff: float, stretch: float = 1) -> Field:
    """Noise with a mean of 0 and a deviation of 1, from `lowest` cycles a tile up. A Fourier series always tiles."""
    white = np.random.RandomState(seed).normal(size=(size, size))
    cycles = np.fft.fftfreq(size, 1 / size)
    frequency = np.hypot(cycles[None, :] * stretch, cycles[:, None])
    weight = smoothstep(0, lowest, frequency) * np.maximum(frequency, lowest) ** -falloff
    field = np.fft.ifft2(np.fft.fft2(white) * weight).real
    return field / field.std()


def cells(size: int, seed: int, count: int, warp: float) -> tuple[Field, Field]:
    """Warped Voronoi cells, `count` a side: the distance to a border in cells, and a value from 0 to 1 for each."""
    u, v = coordinates(size)
    u, v = u + warp * clouds(size, seed + 1, 4, 2.1), v + warp * clouds(size, seed + 2, 4, 2.1)
    random = np.random.RandomState(seed)
    sites = (np.indices((count, count)).reshape(2, -1).T + random.uniform(0, 1, (count * count, 2))) / count
    distances = np.array([np.hypot((u - x + 0.5) % 1 - 0.5, (v - y + 0.5) % 1 - 0.5) for x, y in sites])
    nearest, second = np.sort(distances, axis=0)[:2]
    return (second - nearest) * count, random.uniform(size=len(sites))[distances.argmin(axis=0)]


def ramp(x: Field, stops: dict[float, str]) -> Field:
    colors = np.array([list(bytes.fromhex(color)) for color in stops.values()]) / 255
    return np.stack([np.interp(x, list(stops), channel) for channel in colors.T], axis=-1)


def lava_a() -> Field:
    """Plates of crust, with white heat in the cracks."""
    border, shade = cells(512, 10, 6, 0.012)
    fine, _ = cells(512, 20, 15, 0.008)
    heat = 0.72 * np.exp(-border * (4 + 4 * shade)) + 0.16 * np.exp(-fine * 9) + 0.2 * (1 - shade)
    heat += 0.045 * clouds(512, 13, 8, 1.2)
    return ramp(heat, {0: "2a0806", 0.2: "6a1206", 0.4: "c83406", 0.62: "ff7410", 0.82: "ffb030", 1: "ffe480"})


def lava_b() -> Field:
    """Broad hot and cool currents."""
    heat = clouds(256, 30, 2, 2.2) + 0.4 * np.sin(4 * clouds(256, 31, 2, 2.6))
    return ramp(heat, {-2: "48201c", -0.9: "985040", 0: "e0a080", 0.9: "fff0d0", 1.6: "ffffff"})


def rock() -> Field:
    border, shade = cells(512, 40, 4, 0.016)
    _, chips = cells(512, 50, 11, 0.012)
    cracks = np.exp(-border * 22) * smoothstep(-1.2, 0.6, clouds(512, 43, 3, 2))
    grain = 0.05 * clouds(512, 44, 3, 1.25) + 0.03 * clouds(512, 45, 4, 1.7, stretch=4)
    return 0.66 + 0.14 * shade + 0.1 * chips + 0.08 * smoothstep(0, 0.4, border) + grain - 0.3 * cracks


def metal() -> Field:
    """Four brushed plates, each with a bevel and a bolt in every corner."""
    u, v = coordinates(512)
    x, y = 0.25 - abs(u % 0.5 - 0.25), 0.25 - abs(v % 0.5 - 0.25)
    edge = np.minimum(np.minimum(x, y), (x + y - 0.022) / np.sqrt(2))
    bolt = np.hypot(x - 0.055, y - 0.055)
    brushing = clouds(512, 60, 20, 0.6, stretch=25)
    plate = np.where((u < 0.5) == (v < 0.5), 0.9 + 0.012 * brushing, 0.83 + 0.012 * brushing.T)
    plate += 0.012 * clouds(512, 61, 2, 2) + 0.08 * smoothstep(0.02, 0.012, edge)
    plate *= 0.3 + 0.7 * smoothstep(0.001, 0.009, edge)
    return plate - 0.4 * smoothstep(0.023, 0.017, bolt) + 0.52 * smoothstep(0.016, 0.009, bolt)


def glass() -> Field:
    """A blue pane with slanting streaks, and a white, frosted edge."""
    u, v = coordinates(256)
    slant, edge = (u + v) % 1, 0.5 - np.maximum(abs(u - 0.5), abs(v - 0.5))
    streaks = smoothstep(0.1, 0.085, abs(slant - 0.62)) + smoothstep(0.028, 0.016, abs(slant - 0.8))
    frost = 0.75 * smoothstep(0.018, 0.01, edge) + 0.25 * smoothstep(0.14, 0, edge)
    color = ramp(frost + 0.25 * streaks, {0: "a0d8f0", 0.6: "ffffff"})
    return np.dstack([color, 0.33 + 0.09 * streaks + 0.6 * frost])


def grating() -> Field:
    """Diagonal bars in a frame. They cover over half, so that far off, in the last mipmaps, it is solid."""
    u, v = coordinates(256)
    bars = np.minimum(abs((u + v) * 4 % 1 - 0.5), abs((u - v) * 4 % 1 - 0.5)) / 4 / np.sqrt(2) - 0.024
    frame = np.minimum(np.minimum(u, 1 - u), np.minimum(v, 1 - v))
    outside = np.minimum(bars, frame - 0.045)
    grey = 0.55 + 0.4 * smoothstep(0, -0.02, outside) - 0.4 * smoothstep(0.008, 0, frame)
    return np.stack([grey, smoothstep(0.005, -0.005, outside)], axis=-1)


def noise() -> Field:
    return 0.5 + 0.17 * clouds(256, 70, 3, 1.7)


def galactic_plane() -> Field:
    """A panorama of the Milky Way and its nebulae, without stars. Noise is a sum of waves in space: it has no poles."""
    around, down = np.meshgrid((np.arange(1024) + 0.5) / 512 * np.pi - np.pi, (np.arange(512) + 0.5) / 512 * np.pi)
    direction = np.stack([np.sin(around) * np.sin(down), np.cos(down), -np.cos(around) * np.sin(down)], axis=-1)

    def mist(seed: int, lowest: float, highest: float) -> Field:
        random, field = np.random.RandomState(seed), np.zeros(around.shape)
        for frequency in np.geomspace(lowest, highest, 160):
            axis = random.normal(size=3)
            phase = direction @ (axis / np.linalg.norm(axis)) * frequency + random.uniform(0, 2 * np.pi)
            field += np.sin(phase) * frequency**-0.65
        return field / field.std()

    latitude = direction @ np.array([-0.5, 0.85, 0.16]) + 0.025 * mist(1, 3, 30)
    core = 0.6 + 0.4 * smoothstep(-0.5, 1, -direction[..., 2])
    band = np.exp(-((latitude / 0.17) ** 2)) * core * np.exp(0.22 * mist(2, 6, 220))
    dust = smoothstep(-0.7, 1.5, mist(3, 7, 160)) * np.exp(-((latitude / 0.1) ** 2))
    halo = np.exp(-((latitude / 0.45) ** 2))
    color = ramp(band, {0: "03040b", 0.3: "121630", 0.7: "34304c", 1.1: "6a5660", 1.6: "a08a80"})
    color += (smoothstep(0, 2.8, mist(4, 2.5, 90)) * halo)[..., None] * np.array([0.17, 0.035, 0.15])
    color += (smoothstep(0, 2.8, mist(5, 2.5, 90)) * halo)[..., None] * np.array([0.01, 0.11, 0.17])
    return color * (1 - dust[..., None] * np.array([0.68, 0.76, 0.76]))


def main() -> None:
    textures = {
        "lavaA.jpg": lava_a,
        "lavaB.jpg": lava_b,
        "rock.jpg": rock,
        "metal.png": metal,
        "glass.png": glass,
        "grating.png": grating,
        "noise.png": noise,
        "milkyWay.jpg": galactic_plane,
    }
    for name, paint in textures.items():
        image = Image.fromarray(np.rint(np.clip(paint(), 0, 1) * 255).astype(np.uint8))
        image.save(FOLDER / name, optimize=True, quality=93, subsampling=0)


if __name__ == "__main__":
    main()
