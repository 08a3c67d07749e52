"""Paints maps of a whole sphere, for planets and skies, from noise in three dimensions: so they have no seam."""

from pathlib import Path

import numpy as np
from PIL import Image


def directions(width: int) -> np.ndarray:
    """The unit vector of each pixel of a map that is half as high as it is wide."""
    height = width // 2
    around, down = np.meshgrid((np.arange(width) + 0.5) / height * np.pi, (np.arange(height) + 0.5) / height * np.pi)
    return np.dstack([-np.sin(around) * np.sin(down), np.cos(down), np.cos(around) * np.sin(down)]).astype(np.float32)


def noise(points: np.ndarray, seed: int, octaves: int = 5, gain: float = 0.5) -> np.ndarray:
    """About 0, mostly within ±0.5, with its largest features one unit across."""
    random = np.random.RandomState(seed)
    table = random.uniform(-1, 1, 33**3).astype(np.float32)
    wrapped = np.pad(table.reshape(33, 33, 33)[:32, :32, :32], (0, 1), "wrap").ravel()
    total = np.zeros(points.shape[:-1], np.float32)
    for octave in range(octaves):
        turn = np.linalg.qr(random.normal(size=(3, 3)))[0]  # hides the lattice
        at = points @ (turn * 2**octave).astype(np.float32) + np.float32(7.3)
        cell = np.floor(at)
        x, y, z = np.moveaxis((at - cell) ** 2 * (3 - 2 * (at - cell)), -1, 0)
        first = (cell.astype(np.int32) & 31) @ np.array([33 * 33, 33, 1], np.int32)
        rows = [wrapped[first + step] * (1 - z) + wrapped[first + step + 1] * z for step in (0, 33, 1089, 1122)]
        total += gain**octave * ((rows[0] * (1 - y) + rows[1] * y) * (1 - x) + (rows[2] * (1 - y) + rows[3] * y) * x)
    return total * 0.6


def swirled(points: np.ndarray, seed: int, amount: float) -> np.ndarray:
    return points + amount * np.dstack([noise(points, seed + axis, 3) for axis in range(3)])


def step(low: float, high: float, values: np.ndarray) -> np.ndarray:
    """Eases from 0 at `low` to 1 at `high`."""
    part = np.clip((values - low) / (high - low), 0, 1)
    return part * part * (3 - 2 * part)


def rgb(color: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(color[1:]))) / 255


def ramp(values: np.ndarray, stops: dict[float, str]) -> np.ndarray:
    colors = np.array([rgb(color) for color in stops.values()])
    return np.dstack([np.interp(values, list(stops), channel) for channel in colors.T])


def mix(below: np.ndarray, above: np.ndarray, part: np.ndarray) -> np.ndarray:
    return below + (above - below) * part[..., None]


def save(path: Path, image: np.ndarray, quality: int = 85) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.round(np.clip(image, 0, 1) * 255).astype(np.uint8)).save(path, quality=quality, optimize=True)
