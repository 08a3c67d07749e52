"""Writes faceted GLB models, each part of which is the convex hull of a few points. -Z is forward and +Y is up."""

import json
import math
import struct
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

Point = tuple[float, float, float]
X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
COMPONENTS = {"u1": 5121, "<u2": 5123, "<f4": 5126}


@dataclass(frozen=True)
class Paint:
    color: str
    glow: float = 0  # the strength of its own light, in linear terms
    roughness: float = 0.45
    metalness: float = 0.15


Part = tuple[Paint, list[Point]]


@dataclass
class Node:
    name: str
    parts: list[Part]
    at: Point = (0, 0, 0)
    children: list["Node"] = field(default_factory=list)


@dataclass
class Turn:
    """A node's rotation about an axis, through angles in degrees that are evenly spread over the seconds."""

    node: str
    axis: Point
    seconds: float
    angles: list[float]


def flip(points: list[Point]) -> list[Point]:
    return [(-x, y, z) for x, y, z in points]


def both(points: list[Point]) -> list[Point]:
    """The points and their mirror images, for one hull that spans the middle."""
    return points + flip(points)


def flipped(parts: list[Part]) -> list[Part]:
    return [(paint, flip(points)) for paint, points in parts]


def paired(parts: list[Part]) -> list[Part]:
    """A left part for each right one."""
    return parts + flipped(parts)


def slab(outline: list[tuple[float, float]], bottom: float, top: float) -> list[Point]:
    return [(x, y, z) for x, z in outline for y in (bottom, top)]


def ring(sides: int, radius: float, y: float) -> list[Point]:
    return turned_points([(0, y, -radius)], [360 * side / sides for side in range(sides)])


def barrel(x: float, y: float, stations: list[tuple[float, float]]) -> list[Point]:
    """Six-sided and along Z, with a (z, radius) for each station."""
    angles = [side * math.pi / 3 for side in range(6)]
    return [(x + radius * math.cos(a), y + radius * math.sin(a), z) for z, radius in stations for a in angles]


def turned_points(points: list[Point], yaws: list[float]) -> list[Point]:
    turns = [(math.cos(math.radians(yaw)), math.sin(math.radians(yaw))) for yaw in yaws]
    return [(x * cos + z * sin, y, z * cos - x * sin) for cos, sin in turns for x, y, z in points]


def around(count: int, parts: list[Part]) -> list[Part]:
    """So many copies, evenly round Y."""
    return [(paint, turned_points(points, [360 * n / count])) for n in range(count) for paint, points in parts]


def hull_faces(corners: list[Point]) -> list[tuple[np.ndarray, np.ndarray]]:
    """The corners of each face, anticlockwise from outside, and its normal."""
    points = np.unique(np.round(np.array(corners, float), 6) + 0.0, axis=0)
    faces: dict[tuple[int, ...], tuple[np.ndarray, np.ndarray]] = {}
    for a, b, c in combinations(points, 3):
        normal = np.cross(b - a, c - a)
        if np.linalg.norm(normal) < 1e-6:
            continue
        normal /= np.linalg.norm(normal)
        if normal @ (points.mean(axis=0) - a) > 0:
            normal = -normal
        heights = (points - a) @ normal
        if heights.max() < 1e-4:
            members = np.flatnonzero(heights > -1e-4)
            spokes = points[members] - points[members].mean(axis=0)
            order = np.argsort(np.arctan2(np.cross(b - a, spokes) @ normal, spokes @ (b - a)))
            faces.setdefault(tuple(members), (points[members[order]], normal))
    return list(faces.values())


def describe(paint: Paint) -> dict[str, Any]:
    linear = [round((byte / 255) ** 2.2, 4) for byte in bytes.fromhex(paint.color[1:])]
    surface = {"baseColorFactor": [*linear, 1], "roughnessFactor": paint.roughness, "metallicFactor": paint.metalness}
    if not paint.glow:
        return {"pbrMetallicRoughness": surface}
    return {
        "pbrMetallicRoughness": surface | {"baseColorFactor": [0, 0, 0, 1]},
        "emissiveFactor": linear,
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": paint.glow}},
    }


class Glb:
    def __init__(self) -> None:
        self.data = b""
        self.paints: list[Paint] = []
        self.lists: dict[str, list[dict[str, Any]]] = {}

    def add(self, kind: str, entry: dict[str, Any]) -> int:
        self.lists.setdefault(kind, []).append(entry)
        return len(self.lists[kind]) - 1

    def add_rows(self, values: Any, kind: str, number: str = "<f4") -> int:
        rows = (np.round(np.array(values, float), 5) + 0.0).astype(number).reshape(len(values), -1)
        view = self.add("bufferViews", {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes})
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        bounds = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        accessor = {"bufferView": view, "componentType": COMPONENTS[number], "count": len(rows), "type": kind}
        return self.add("accessors", accessor | bounds)

    def add_primitive(self, paint: Paint, hulls: list[list[Point]]) -> dict[str, Any]:
        if paint not in self.paints:
            self.paints.append(paint)
            self.add("materials", describe(paint))
        points, normals = [], []
        for corners, normal in (face for hull in hulls for face in hull_faces(hull)):
            for index in range(2, len(corners)):
                points += [corners[0], corners[index - 1], corners[index]]
                normals += [normal] * 3
        attributes = {"POSITION": self.add_rows(points, "VEC3"), "NORMAL": self.add_rows(normals, "VEC3")}
        return {"attributes": attributes, "material": self.paints.index(paint)}

    def add_node(self, node: Node) -> int:
        hulls: dict[Paint, list[list[Point]]] = {}
        for paint, points in node.parts:
            hulls.setdefault(paint, []).append(points)
        mesh = self.add("meshes", {"primitives": [self.add_primitive(*entry) for entry in hulls.items()]})
        children = {"children": [self.add_node(child) for child in node.children]} if node.children else {}
        return self.add("nodes", {"name": node.name, "translation": node.at, "mesh": mesh} | children)

    def add_animation(self, name: str, turns: list[Turn]) -> None:
        names = [node["name"] for node in self.lists["nodes"]]
        samplers, channels = [], []
        for index, turn in enumerate(turns):
            halves = np.radians(turn.angles) / 2
            rotations = np.column_stack([np.outer(np.sin(halves), turn.axis), np.cos(halves)])
            times = np.linspace(0, turn.seconds, len(halves))
            samplers.append({"input": self.add_rows(times, "SCALAR"), "output": self.add_rows(rotations, "VEC4")})
            channels.append({"sampler": index, "target": {"node": names.index(turn.node), "path": "rotation"}})
        self.add("animations", {"name": name, "samplers": samplers, "channels": channels})


def write(path: Path, root: Node, **animations: list[Turn]) -> None:
    glb = Glb()
    glb.add("scenes", {"nodes": [glb.add_node(root)]})
    for name, turns in animations.items():
        glb.add_animation(name, turns)
    save(path, glb)


def save(path: Path, glb: Glb) -> None:
    glb.add("buffers", {"byteLength": len(glb.data)})
    head = {"asset": {"version": "2.0"}, "extensionsUsed": ["KHR_materials_emissive_strength"], "scene": 0}
    text = json.dumps(head | glb.lists, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(glb.data), b"BIN\0") + glb.data
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
