#!/usr/bin/env python3
"""Writes the icons of the bundled games and mods, and std's, which a game with none gets. Needs pillow."""

import math
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw

SCRIPTS = Path(__file__).resolve().parents[2] / "scripts"
SIDE, MOD_SIDE = 256, 128
# Each is drawn on a square of 1,000 and then scaled down, which smooths its edges.
CANVAS = 1000
NIGHT, INK, GOLD, SKY = "#0f1426", "#f2f7ff", "#ffc566", "#59ccff"

Pen = ImageDraw.ImageDraw


def disc(pen: Pen, x: int, y: int, radius: int, color: str) -> None:
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), fill=color)


def ring(pen: Pen, x: int, y: int, radius: int, color: str, width: int = 28) -> None:
    pen.ellipse((x - radius, y - radius, x + radius, y + radius), outline=color, width=width)


def std(pen: Pen) -> None:
    ring(pen, 500, 500, 390, GOLD)
    ring(pen, 500, 500, 255, GOLD)
    disc(pen, 500, 500, 125, GOLD)
    disc(pen, 766, 234, 80, SKY)
    disc(pen, 291, 620, 62, INK)


def orbits(pen: Pen) -> None:
    ring(pen, 500, 500, 370, SKY)
    disc(pen, 500, 500, 190, "#ff9a3c")
    pen.polygon([(640, 110), (900, 390), (700, 330), (620, 360)], fill=INK)


def bastion(pen: Pen) -> None:
    ring(pen, 500, 560, 350, SKY, 36)
    disc(pen, 500, 560, 250, "#3fae7c")
    pen.polygon([(500, 70), (630, 330), (500, 270), (370, 330)], fill=INK)


def tube(pen: Pen) -> None:
    for step, color in enumerate(["#ff4fa3", "#c45cff", "#7a7dff", SKY]):
        ring(pen, 500 + 28 * step, 500 - 22 * step, 410 - 92 * step, color, 52 - 8 * step)


def skyway(pen: Pen) -> None:
    disc(pen, 690, 290, 160, GOLD)
    pen.polygon([(130, 880), (440, 420), (560, 420), (870, 880)], fill=SKY)
    pen.polygon([(470, 880), (494, 420), (506, 420), (530, 880)], fill=INK)


def grapple(pen: Pen) -> None:
    ring(pen, 500, 190, 90, GOLD, 44)
    pen.line([(500, 270), (500, 850)], fill=INK, width=70)
    pen.arc((190, 330, 810, 880), 0, 180, fill=INK, width=70)
    for x in (225, 775):
        pen.polygon([(x - 85, 630), (x, 450), (x + 85, 630)], fill=INK)


def polar(radius: float, degrees: float) -> tuple[int, int]:
    angle = math.radians(degrees)
    return round(500 + radius * math.cos(angle)), round(500 + radius * math.sin(angle))


def bastion_comet(pen: Pen) -> None:
    pen.polygon([(880, 120), (250, 500), (500, 750)], fill="#ff6a3c")
    pen.polygon([(740, 260), (290, 560), (440, 710)], fill=GOLD)
    disc(pen, 350, 650, 182, GOLD)
    disc(pen, 350, 650, 125, INK)


def bastion_nova(pen: Pen) -> None:
    for angle in range(0, 360, 30):
        pen.polygon([polar(190, angle), polar(330, angle - 7), polar(420, angle), polar(330, angle + 7)], fill="#ff7ad9")
    pen.polygon([(500, 370), (600, 600), (500, 550), (400, 600)], fill=INK)


def bastion_shield(pen: Pen) -> None:
    disc(pen, 500, 500, 380, "#1c4668")
    ring(pen, 500, 500, 380, SKY, 44)
    pen.polygon([(500, 260), (670, 680), (500, 590), (330, 680)], fill=INK)


def tube_spiral(pen: Pen) -> None:
    for angle in range(760):
        color = ["#ff4fa3", "#c45cff", "#7a7dff", SKY][angle // 190]
        disc(pen, *polar(380 - 0.44 * angle, angle - 120), 48 - angle // 32, color)


def skyway_rings(pen: Pen) -> None:
    for x, y, radius, color in [(720, 290, 140, "#ff60c0"), (590, 420, 220, GOLD), (410, 590, 300, SKY)]:
        ring(pen, x, y, radius, color, radius // 5)


def skyway_clouds(pen: Pen) -> None:
    disc(pen, 690, 330, 170, GOLD)
    for x, y, radius in [(270, 590, 140), (470, 490, 200), (700, 590, 140)]:
        disc(pen, x, y, radius, INK)
    pen.rectangle((270, 590, 700, 730), fill=INK)
    pen.rounded_rectangle((200, 790, 800, 840), radius=25, fill=SKY)


def write(draw: Callable[[Pen], None], side: int) -> None:
    picture = Image.new("RGBA", (CANVAS, CANVAS))
    pen = ImageDraw.Draw(picture)
    pen.rounded_rectangle((0, 0, CANVAS - 1, CANVAS - 1), radius=190, fill=NIGHT)
    draw(pen)
    path = SCRIPTS / draw.__name__.replace("_", "-") / "assets/icon.png"
    path.parent.mkdir(exist_ok=True)
    picture.resize((side, side), Image.Resampling.LANCZOS).quantize(128).save(path, optimize=True)


if __name__ == "__main__":
    for icon in (std, orbits, bastion, tube, skyway, grapple):
        write(icon, SIDE)
    for icon in (bastion_comet, bastion_nova, bastion_shield, tube_spiral, skyway_rings, skyway_clouds):
        write(icon, MOD_SIDE)
