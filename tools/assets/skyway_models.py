"""Writes skyway's models: the flying car, and the ring of its gates. Run it from anywhere; it needs numpy."""

import json
import math
import struct
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ASSETS = Path(__file__).resolve().parents[2] / "scripts/skyway/assets"

Array = NDArray[np.float64]
Color = tuple[float, float, float]
# The colour of a face, from its middle.
Paint = Callable[[Array], Color]
# A section across Z: z, the x and y of its middle, its half width and its half height.
Section = tuple[float, float, float, float, float]

RED: Color = (0.9, 0.13, 0.1)
WHITE: Color = (0.96, 0.95, 0.92)
DARK: Color = (0.13, 0.14, 0.17)
STEEL: Color = (0.55, 0.58, 0.64)


def lamp(color: Color, strength: float) -> dict[str, Any]:
    return {
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0},
        "emissiveFactor": color,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": strength}},
    }


MATERIALS: dict[str, dict[str, Any]] = {
    "paint": {"pbrMetallicRoughness": {"metallicFactor": 0.1, "roughnessFactor": 0.35}},
    "glass": {"pbrMetallicRoughness": {"metallicFactor": 0.5, "roughnessFactor": 0.1}},
    "ion": lamp((0.15, 0.6, 1), 5),
    "tailLight": lamp((1, 0.08, 0.03), 5),
}


@dataclass
class Part:
    name: str
    corners: Array  # a row for each corner of each triangle: position, normal, colour
    material: str = "paint"
    parent: str | None = None


def plain(color: Color) -> Paint:
    return lambda _: color


def skin(grid: Array, paint: Paint, smooth: bool = True) -> Array:
    """Joins closed loops of points, each anticlockwise as seen from the next."""
    around = np.roll(grid, -1, axis=1) - np.roll(grid, 1, axis=1)
    normals = np.cross(around, np.gradient(grid, axis=0))
    rows = []
    for i in range(len(grid) - 1):
        for j in range(grid.shape[1]):
            k = (j + 1) % grid.shape[1]
            quad = [(i, j), (i, k), (i + 1, k), (i + 1, j)]
            points = np.array([grid[at] for at in quad])
            flat = np.cross(points[2] - points[0], points[3] - points[1])
            color = paint(points.mean(axis=0))
            rows += [[*points[n], *(normals[quad[n]] if smooth else flat), *color] for n in (0, 1, 2, 0, 2, 3)]
    return np.array(rows)


def loft(sections: list[Section], paint: Paint, squareness: float = 2.6, sides: int = 20) -> Array:
    """A closed body through superellipses, from front to back."""
    angles = np.arange(sides) * 2 * math.pi / sides
    u, v = (np.sign(wave) * np.abs(wave.round(9)) ** (2 / squareness) for wave in (np.cos(angles), np.sin(angles)))
    grid = np.array([np.stack([x + w * u, y + h * v, np.full(sides, z)], axis=1) for z, x, y, w, h in sections])
    front, back = (loop * 0.001 + loop.mean(axis=0) * 0.999 for loop in (grid[0], grid[-1]))
    caps = [skin(np.array(pair), plain(DARK), smooth=False) for pair in ([front, grid[0]], [grid[-1], back])]
    return np.concatenate([skin(grid, paint), *caps])


def blade(edges: list[tuple[float, float, float, float]], paint: Paint) -> Array:
    """A wing through stations that run to the right or upward: x, y, and the z of the leading and trailing edges."""
    span = np.subtract(edges[-1][:2], edges[0][:2])
    up = np.array([-span[1], span[0], 0]) / np.linalg.norm(span) * 0.05
    loops = []
    for x, y, lead, trail in edges:
        crest = np.array([x, y, lead * 0.65 + trail * 0.35])
        loops.append([[x, y, lead], crest + up, [x, y, trail], crest - up])
    grid = np.array(loops)
    tips = [loop * 0.001 + loop.mean(axis=0) * 0.999 for loop in (grid[0], grid[-1])]
    return skin(np.array([tips[0], *grid, tips[1]]), paint, smooth=False)


def strip(corners: Array, low: float, high: float) -> Array:
    """The triangles that lie wholly between two values of x."""
    inside = ((corners[:, 0] >= low) & (corners[:, 0] <= high)).reshape(-1, 3).all(axis=1)
    return corners[np.repeat(inside, 3)]


def pair(name: str, right: Array, material: str = "paint", parent: str | None = None) -> list[Part]:
    left = (right * [-1, 1, 1, -1, 1, 1, 1, 1, 1])[::-1]
    sides = (("Right", right), ("Left", left))
    return [Part(name + side, corners, material, parent and parent + side) for side, corners in sides]


def livery(at: Array) -> Color:
    return DARK if at[1] < -0.13 else WHITE if abs(at[0]) < 0.26 else RED


def car() -> list[Part]:
    """It is 4.3 m long and 3.7 m wide, and faces -Z."""
    waist: Section = (-0.8, 0, 0, 0.74, 0.28)
    hips: Section = (0.8, 0, 0.02, 0.78, 0.32)
    nose = [(-2.25, 0, -0.1, 0.34, 0.04), (-2.1, 0, -0.08, 0.5, 0.11), (-1.55, 0, -0.04, 0.66, 0.21), waist]
    tail = [hips, (1.4, 0, 0.03, 0.72, 0.27), (1.8, 0, 0.04, 0.62, 0.19)]
    bubble = [(-0.95, 0.1, 0.03), (-0.65, 0.38, 0.24), (-0.2, 0.5, 0.4), (0.3, 0.5, 0.42), (0.8, 0.4, 0.3), (1.3, 0.1, 0.06)]
    barrel = [(0.35, 0.24), (0.5, 0.32), (0.8, 0.36), (1.05, 0.36), (1.55, 0.34), (1.8, 0.3), (2.0, 0.27)]
    pod = [(-1.85, 0.05), (-1.7, 0.15), (-1.4, 0.21), (-1.0, 0.2), (-0.55, 0.08)]

    def round_body(x: float, y: float, radii: list[tuple[float, float]], paint: Paint) -> Array:
        return loft([(z, x, y, r, r) for z, r in radii], paint, 2, 14)

    def engine_paint(at: Array) -> Color:
        return STEEL if at[2] > 1.55 or at[2] < 0.5 else RED if 0.8 < at[2] < 1.05 else WHITE

    wing = [(0.7, -0.08, -0.6, 1.3), (1.6, -0.1, 0.65, 1.55), (1.88, -0.02, 1.15, 1.7)]
    fin = [(1.08, 0.3, 0.85, 1.7), (1.2, 0.68, 1.4, 1.92), (1.26, 0.88, 1.7, 2.05)]
    spoiler = [(x, 0.62, lead, 1.92) for x, lead in ((-1.18, 1.55), (-0.25, 1.42), (0.25, 1.42), (1.18, 1.55))]

    # The doors come off a narrow cabin, so that a graze amidships does not reach it.
    middle = loft([waist, (0, 0, 0.01, 0.78, 0.31), hips], livery, 3.2, 28)
    cabin, door = (
        np.concatenate([strip(middle, low, high), loft([(z, x, 0, w, h) for z in (-0.79, 0.79)], plain(DARK), 6, 12)])
        for low, high, x, w, h in ((-0.31, 0.31, 0, 0.3, 0.26), (0.28, 1, 0.47, 0.18, 0.2))
    )
    return [
        Part("cabin", cabin),
        *pair("door", door),
        Part("nose", loft(nose, livery, 3.2, 28)),
        Part("tail", loft(tail, livery, 3.2, 28)),
        Part("canopy", loft([(z, 0, 0.22, w, h) for z, w, h in bubble], plain((0.1, 0.22, 0.34)), 2.3), "glass"),
        Part("spoiler", blade(spoiler, livery)),
        Part("tailLight", loft([(z, 0, 0.08, 0.52, 0.04) for z in (1.78, 1.84)], plain(WHITE), 6, 12), "tailLight", "tail"),
        *pair("wing", blade(wing, lambda at: WHITE if at[0] > 1.6 else RED)),
        *pair("fin", blade(fin, lambda at: WHITE if at[1] > 0.68 else RED)),
        *pair("pod", round_body(0.85, -0.1, pod, lambda at: STEEL if at[2] < -1.7 else WHITE)),
        *pair("engine", round_body(1.05, 0.06, barrel, engine_paint)),
        *pair("nozzle", round_body(1.05, 0.06, [(1.98, 0.21), (2.04, 0.17)], plain(WHITE)), "ion", "engine"),
    ]


def arc(start: float, end: float, inner: float, outer: float, depth: float, color: Color) -> Array:
    """A closed, bevelled piece of a ring about Z, between two angles in degrees."""
    bevel = (outer - inner) / 4
    half = [(inner, depth - bevel), (inner + bevel, depth), (outer - bevel, depth), (outer, depth - bevel)]
    profile = half + [(r, -z) for r, z in reversed(half)]
    angles = np.radians(np.linspace(start, end, math.ceil((end - start) / 7.5) + 1))
    grid = np.array([[[r * math.cos(a), r * math.sin(a), z] for r, z in profile] for a in angles])
    ends = [loop * 0.001 + loop.mean(axis=0) * 0.999 for loop in (grid[0], grid[-1])]
    return skin(np.array([ends[0], *grid, ends[1]]), plain(color), smooth=False)


def ring() -> list[Part]:
    """Its opening is 1 m across, and faces Z."""
    turns = range(0, 360, 60)
    frame = [arc(0, 360, 0.505, 0.535, 0.014, DARK)] + [arc(a + 8, a + 52, 0.515, 0.565, 0.026, STEEL) for a in turns]
    lamps = [arc(a - 4, a + 4, 0.49, 0.58, 0.024, WHITE) for a in turns]
    return [Part("frame", np.concatenate(frame)), Part("lamps", np.concatenate(lamps), "ion")]


def write(name: str, parts: list[Part], boxed: bool) -> None:
    """With `boxed`, each mesh fills the unit cube and its node is scaled: std:breakup makes that cube the collider."""
    data = bytearray()
    gltf: dict[str, Any] = {key: [] for key in ("nodes", "meshes", "accessors", "bufferViews")}

    def store(values: NDArray[Any], kind: str, component: int, **extra: Any) -> int:
        gltf["bufferViews"].append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        data.extend(values.tobytes() + bytes(-values.nbytes % 4))
        view = len(gltf["accessors"])
        gltf["accessors"].append({"bufferView": view, "componentType": component, "count": len(values), "type": kind, **extra})
        return view

    boxes: dict[str | None, tuple[Array, Array]] = {None: (np.zeros(3), np.ones(3))}
    for index, part in enumerate(parts):
        points, normals, colors = np.hsplit(part.corners, 3)
        low, high = points.min(axis=0), points.max(axis=0)
        middle, size = boxes[part.name] = ((low + high) / 2, high - low) if boxed else boxes[None]
        normals = normals * size / np.linalg.norm(normals * size, axis=1, keepdims=True)
        rows = np.hstack([(points - middle) / size, normals, colors**2.2]).round(4) + 0.0
        vertices, indices = np.unique(rows.astype("<f4"), axis=0, return_inverse=True)
        points, normals, colors = np.hsplit(vertices, 3)
        attributes = {
            "POSITION": store(points, "VEC3", 5126, min=points.min(axis=0).tolist(), max=points.max(axis=0).tolist()),
            "NORMAL": store(normals, "VEC3", 5126),
            "COLOR_0": store(colors, "VEC3", 5126),
        }
        triangles = store(indices.ravel().astype("<u2"), "SCALAR", 5123)
        material = list(MATERIALS).index(part.material)
        gltf["meshes"].append({"primitives": [{"attributes": attributes, "indices": triangles, "material": material}]})
        origin, scale = boxes[part.parent]
        place = {"translation": ((middle - origin) / scale).round(4).tolist(), "scale": (size / scale).round(4).tolist()}
        gltf["nodes"].append({"name": part.name, "mesh": index, **place})
        if part.parent:
            next(node for node in gltf["nodes"] if node["name"] == part.parent)["children"] = [index]

    gltf |= {
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_emissive_strength"],
        "materials": [{"name": key, **material} for key, material in MATERIALS.items()],
        "buffers": [{"byteLength": len(data)}],
        "scene": 0,
        "scenes": [{"nodes": [index for index, part in enumerate(parts) if not part.parent]}],
    }
    text = json.dumps(gltf, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    (ASSETS / name).write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


if __name__ == "__main__":
    write("car.glb", car(), boxed=True)
    write("ring.glb", ring(), boxed=False)
