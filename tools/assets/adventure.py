#!/usr/bin/env python3
"""Paints the adventure template's sheet: a frame, a ticket, an hourglass, a boot, a drop of dye and a coin."""

from pathlib import Path

from PIL import Image, ImageDraw

FILE = Path(__file__).resolve().parents[2] / "assets/templates/adventure/assets/sheet.png"
SIDE = 64
LARGE = 256  # Each part is painted at this size, and then shrunk to smooth its edges.
GOLD, BROWN, NIGHT = "#ffc83c", "#8a5a2b", "#141a2ef0"


def frame(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((4, 4, 251, 251), 60, fill=NIGHT, outline=GOLD, width=12)
    for x, y in ((48, 48), (208, 48), (48, 208), (208, 208)):
        pen.ellipse((x - 12, y - 12, x + 12, y + 12), fill=GOLD)


def ticket(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((20, 68, 236, 188), 14, fill="#b080ff")
    for x in (20, 236):
        pen.ellipse((x - 22, 106, x + 22, 150), fill=(0, 0, 0, 0))
    pen.rectangle((70, 100, 186, 156), outline="white", width=10)


def hourglass(pen: ImageDraw.ImageDraw) -> None:
    pen.polygon([(68, 40), (188, 40), (136, 128), (188, 216), (68, 216), (120, 128)], fill="#d8f0ff")
    pen.polygon([(128, 160), (176, 212), (80, 212)], fill=GOLD)
    for y in (22, 212):
        pen.rounded_rectangle((50, y, 206, y + 22), 8, fill=BROWN)


def boot(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((56, 30, 146, 200), 16, fill="#c08040")
    pen.rounded_rectangle((56, 136, 226, 210), 34, fill="#c08040")
    pen.rounded_rectangle((50, 196, 230, 226), 10, fill=BROWN)


def dye(pen: ImageDraw.ImageDraw) -> None:
    pen.ellipse((58, 92, 198, 232), fill="white")
    pen.polygon([(128, 20), (187, 124), (69, 124)], fill="white")


def coin(pen: ImageDraw.ImageDraw) -> None:
    pen.ellipse((20, 20, 236, 236), fill=GOLD, outline="#c08a10", width=18)
    pen.rounded_rectangle((112, 70, 144, 186), 12, fill="#c08a10")


def main() -> None:
    painters = (frame, ticket, hourglass, boot, dye, coin)
    sheet = Image.new("RGBA", (SIDE * len(painters), SIDE))
    for index, paint in enumerate(painters):
        part = Image.new("RGBA", (LARGE, LARGE))
        paint(ImageDraw.Draw(part))
        sheet.paste(part.resize((SIDE, SIDE), Image.Resampling.BOX), (index * SIDE, 0))
    sheet.save(FILE, optimize=True)


if __name__ == "__main__":
    main()
