#!/usr/bin/env python3
"""Writes the sprites of std's effects and menus: white, with their shape in alpha. Needs numpy and pillow."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float64]

FOLDER = Path(__file__).resolve().parents[2] / "scripts/std/assets/sprites"
SIZE = 128
X, Y = np.meshgrid(*[(np.arange(SIZE) + 0.5) / SIZE * 2 - 1] * 2)
RADIUS = np.hypot(X, Y)


def smoothstep(low: float, high: float, x: Field) -> Field:
    t = np.clip((x - low) / (high - low), 0, 1)
    return t * t * (3 - 2 * t)


def puff() -> Field:
    """A ragged cloud, for fire and smoke."""
    cycles = np.fft.fftfreq(SIZE, 1 / SIZE)
    weight = np.maximum(np.hypot(cycles[None, :], cycles[:, None]), 3) ** -2.0
    noise = np.fft.ifft2(np.fft.fft2(np.random.RandomState(4).normal(size=(SIZE, SIZE))) * weight).real
    noise = (noise - noise.mean()) / noise.std()
    return smoothstep(0.85, 0.25, RADIUS + 0.11 * noise) * smoothstep(1, 0.8, RADIUS) * (0.78 - 0.13 * noise)


def ring() -> Field:
    """A shock wave: a sharp front with a wake inside it."""
    return smoothstep(0.97, 0.92, RADIUS) * np.exp(-np.maximum(0.92 - RADIUS, 0) * 14)


def star() -> Field:
    """A glint with four rays."""
    rays = np.exp(-np.abs(X * Y) * 110) * smoothstep(1, 0, RADIUS)
    return rays + np.exp(-RADIUS * RADIUS * 30)


def shade() -> Field:
    """Solid in the middle and clear at both sides, so that no seam shows where it repeats."""
    return np.tile(smoothstep(0.98, 0.2, np.abs(np.linspace(-1, 1, 256))), (4, 1))


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    for paint in (puff, ring, star, shade):
        alpha = np.rint(np.clip(paint(), 0, 1) * 255).astype(np.uint8)
        Image.fromarray(np.dstack([np.full_like(alpha, 255)] * 3 + [alpha])).save(
            FOLDER / f"{paint.__name__}.png", optimize=True
        )


if __name__ == "__main__":
    main()
