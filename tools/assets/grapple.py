#!/usr/bin/env python3
"""Writes the hero of the game grapple: a skinned model with its clips. It needs numpy.

The origin is the middle of the body, 0.9 m above the soles. -Z is forward, and no bone is turned at rest.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from hulls import Glb, Point, save

ROOT = Path(__file__).resolve().parents[2]
FILES = [ROOT / "scripts/grapple/assets/hero.glb", ROOT / "assets/templates/adventure/assets/hero.glb"]
SIDES = 12
THIGH, SHIN = 0.36, 0.34
HIP_HEIGHT = 0.7  # above the ankles
KEYS = 24

# Each has a colour, an emission, and how rough it is.
MATERIALS = {
    "suit": ("#ff7a28", "#381400", 0.7),
    "armor": ("#f4f0e8", "#202020", 0.5),
    "steel": ("#3c4868", "#0c1018", 0.45),
    "lamp": ("#000000", "#40d8ff", 1.0),
}

# Each bone's parent, and where it is in the model.
BONES: dict[str, tuple[str | None, Point]] = {
    "hips": (None, (0, -0.05, 0)),
    "spine": ("hips", (0, 0.1, 0)),
    "chest": ("spine", (0, 0.3, 0)),
    "neck": ("chest", (0, 0.52, 0)),
}
for side, x in (("left", -1), ("right", 1)):
    BONES |= {
        f"{side}Arm": ("chest", (0.28 * x, 0.41, 0)),
        f"{side}Forearm": (f"{side}Arm", (0.33 * x, 0.14, 0.02)),
        f"{side}Hand": (f"{side}Forearm", (0.35 * x, -0.12, 0)),
        f"{side}Thigh": ("hips", (0.12 * x, -0.1, 0)),
        f"{side}Shin": (f"{side}Thigh", (0.12 * x, -0.1 - THIGH, 0)),
        f"{side}Foot": (f"{side}Shin", (0.12 * x, -0.1 - THIGH - SHIN, 0)),
    }


@dataclass
class Ring:
    """A level ellipse of a part. It follows `bone`, and `other` by `share`."""

    center: Point
    width: float
    depth: float
    bone: str
    other: str | None = None
    share: float = 0.5


Part = tuple[str, list[Ring]]
# Euler angles in degrees for each bone, and under "rise" how far the hips are moved.
Pose = dict[str, Point]


def ball(bone: str, center: Point, radii: Point, squareness: float = 1) -> list[Ring]:
    """Rings from the bottom up. Under 1, `squareness` flattens the ends."""
    angles = np.linspace(-math.pi / 2, math.pi / 2, 9)
    (x, y, z), (width, height, depth) = center, radii
    girths = [abs(math.cos(angle)) ** squareness for angle in angles]
    return [Ring((x, y + height * math.sin(a), z), width * g, depth * g, bone) for a, g in zip(angles, girths)]


def limb(bones: list[str], radii: list[float]) -> list[Ring]:
    """A tube from the first bone to the third, which bends smoothly at the second."""
    top, joint, end = (np.array(BONES[bone][1]) for bone in bones)
    places = [end, joint + (end - joint) * 0.25, joint, joint + (top - joint) * 0.25, top, top + (0, 0.05, 0)]
    shares = [1, 0.92, 0.5, 0.08, 0, 0]
    return [Ring(tuple(at), r, r, bones[0], bones[1], share) for at, r, share in zip(places, radii + [0], shares)]


def body() -> list[Part]:
    torso = [
        Ring((0, -0.2, 0), 0, 0, "hips"),
        Ring((0, -0.16, 0), 0.17, 0.13, "hips"),
        Ring((0, -0.06, 0), 0.215, 0.16, "hips"),
        Ring((0, 0.06, 0), 0.2, 0.15, "hips", "spine"),
        Ring((0, 0.19, 0), 0.235, 0.18, "spine", "chest"),
        Ring((0, 0.33, 0), 0.27, 0.2, "chest"),
        Ring((0, 0.46, 0), 0.22, 0.16, "chest"),
        Ring((0, 0.54, 0), 0.09, 0.09, "chest", "neck"),
    ]
    parts: list[Part] = [
        ("suit", torso),
        ("steel", ball("hips", (0, -0.02, 0), (0.228, 0.06, 0.175), 0.2)),
        ("armor", ball("neck", (0, 0.7, 0), (0.23, 0.23, 0.23))),
        ("steel", ball("neck", (0, 0.7, -0.1), (0.185, 0.13, 0.165))),
        ("suit", ball("neck", (0, 0.755, 0.03), (0.05, 0.215, 0.235))),
        ("steel", ball("chest", (0, 0.27, 0.2), (0.2, 0.2, 0.11), 0.25)),
    ]
    for side, x in (("left", -1), ("right", 1)):
        arm, forearm, hand, thigh, shin, foot = (
            side + it for it in ("Arm", "Forearm", "Hand", "Thigh", "Shin", "Foot")
        )
        parts += [
            ("armor", ball("chest", (0.11 * x, 0.25, 0.32), (0.08, 0.22, 0.08), 0.4)),
            ("lamp", ball("chest", (0.11 * x, 0.25, 0.32), (0.087, 0.035, 0.087), 0.2)),
            ("armor", ball(arm, (0.285 * x, 0.41, 0), (0.12, 0.115, 0.12))),
            ("suit", limb([arm, forearm, hand], [0.06, 0.07, 0.07, 0.078, 0.08])),
            ("steel", ball(forearm, (0.345 * x, -0.04, 0.005), (0.082, 0.1, 0.082), 0.4)),
            ("steel", ball(hand, (0.352 * x, -0.17, 0), (0.065, 0.08, 0.07))),
            ("suit", limb([thigh, shin, foot], [0.065, 0.085, 0.09, 0.105, 0.115])),
            ("armor", ball(shin, (0.12 * x, -0.66, -0.005), (0.095, 0.15, 0.1), 0.4)),
            ("steel", ball(foot, (0.12 * x, -0.83, -0.05), (0.1, 0.07, 0.17), 0.45)),
        ]
    return parts


def add_primitive(glb: Glb, material: int, parts: list[list[Ring]]) -> dict[str, Any]:
    points, joints, weights, triangles = [], [], [], []
    names = list(BONES)
    for rings in parts:
        for number, ring in enumerate(rings):
            first, share = len(points), ring.share if ring.other else 0
            pulls = [(names.index(bone), w) for bone, w in ((ring.bone, 1 - share), (ring.other, share)) if bone and w]
            pulls += [(0, 0)] * (4 - len(pulls))
            for corner in range(SIDES):
                angle, after = 2 * math.pi * corner / SIDES, first + (corner + 1) % SIDES
                points.append(np.array(ring.center) + (ring.width * math.sin(angle), 0, ring.depth * math.cos(angle)))
                joints.append([bone for bone, _ in pulls])
                weights.append([weight for _, weight in pulls])
                if number > 0:
                    here = first + corner
                    triangles += [(here - SIDES, after - SIDES, after), (here - SIDES, after, here)]
    normals = np.zeros((len(points), 3))
    for a, b, c in triangles:
        normals[[a, b, c]] += np.cross(points[b] - points[a], points[c] - points[a])
    attributes = {
        "POSITION": glb.add_rows(points, "VEC3"),
        "NORMAL": glb.add_rows(normals / np.linalg.norm(normals, axis=1, keepdims=True), "VEC3"),
        "JOINTS_0": glb.add_rows(joints, "VEC4", "u1"),
        "WEIGHTS_0": glb.add_rows(weights, "VEC4"),
    }
    return {
        "attributes": attributes,
        "indices": glb.add_rows(np.ravel(triangles), "SCALAR", "<u2"),
        "material": material,
    }


def leg(side: str, ahead: float, below: float, toe: float = 0) -> Pose:
    """Bends a leg so that its ankle is so far ahead of its hip and below it, with the foot pitched by `toe`."""
    span = min(math.hypot(ahead, below), THIGH + SHIN - 0.002)
    knee = 180 - math.degrees(math.acos((THIGH**2 + SHIN**2 - span**2) / (2 * THIGH * SHIN)))
    thigh = math.degrees(math.atan2(ahead, below) + math.acos((THIGH**2 + span**2 - SHIN**2) / (2 * THIGH * span)))
    return {f"{side}Thigh": (thigh, 0, 0), f"{side}Shin": (-knee, 0, 0), f"{side}Foot": (knee - thigh + toe, 0, 0)}


def gait(stride: float, duty: float, lift: float, lean: float, arms: float) -> Callable[[float], Pose]:
    """Each foot goes back by `stride` on the ground for the part `duty` of the cycle, and forward through the air."""

    def pose(phase: float) -> Pose:
        sway = math.cos(2 * math.pi * phase)
        rise = -0.075 - 0.022 * math.cos(4 * math.pi * (phase - (duty / 2 if duty < 0.5 else 0.03)))
        made: Pose = {"rise": (0, rise, 0), "spine": (-lean / 2, arms / 8 * sway, 0), "chest": (-lean / 2, 0, 0)}
        made["neck"] = (lean * 0.7, -arms / 8 * sway, 0)
        for side, own, sign in (("left", phase, 1), ("right", (phase + 0.5) % 1, -1)):
            swing = max(own - duty, 0) / (1 - duty)
            ahead = 0.5 - own / duty if own < duty else -0.5 * math.cos(math.pi * swing)
            raised = lift * math.sin(math.pi * swing**0.75)
            made |= leg(side, ahead * stride - raised * (1 - swing) * 0.6, HIP_HEIGHT + rise - raised, -130 * raised)
            made |= {f"{side}Arm": (-arms * sway * sign, 0, -6 * sign), f"{side}Forearm": (12 + arms * 1.3, 0, 0)}
        return made

    return pose


def idle(phase: float) -> Pose:
    breath = math.sin(2 * math.pi * phase)
    rise = -0.025 + 0.006 * breath
    arms: Pose = {"leftArm": (-4, 0, -7 - breath), "leftForearm": (18, 0, 0), "rightForearm": (18, 0, 0)}
    legs = leg("left", 0.08, HIP_HEIGHT + rise) | leg("right", -0.08, HIP_HEIGHT + rise)
    return {"rise": (0, rise, 0), "chest": (1.5 * breath, 0, 0)} | arms | legs


def fly(phase: float) -> Pose:
    drift = 0.04 * math.sin(2 * math.pi * phase)
    arms: Pose = {"leftArm": (10, 0, -50 + 100 * drift), "leftForearm": (35, 0, 0), "spine": (-6, 0, 0)}
    return arms | leg("left", 0.14 + drift, 0.5, -25) | leg("right", -0.3 - drift, 0.55, -55)


def swing(phase: float) -> Pose:
    drift = 0.07 * math.sin(2 * math.pi * phase)
    arms: Pose = {"leftArm": (140, 0, -8), "leftForearm": (12, 0, 0), "spine": (8, -10, 0), "neck": (8, 10, 0)}
    return arms | leg("left", -0.25 + drift, 0.62, -55) | leg("right", -0.38 - drift, 0.48, -75)


def swim(phase: float) -> Pose:
    kick, pull = 0.16 * math.sin(2 * math.pi * phase), 0.5 - 0.5 * math.cos(2 * math.pi * phase)
    arms: Pose = {"leftArm": (110 - 90 * pull, 0, -70 * pull), "leftForearm": (20, 0, 0), "spine": (-10, 0, 0)}
    return arms | leg("left", -0.3 + kick, 0.56, -70) | leg("right", -0.3 - kick, 0.56, -70)


def shoot(phase: float) -> Pose:
    kick = min(phase * 8, 1) * (1 - phase) ** 2
    return {"chest": (16 * kick, -22 * kick, 0), "neck": (-9 * kick, 18 * kick, 0)}


# Each has its length in seconds. A gait's stride, over the time that a foot is down, is its speed in the blend.
CLIPS: dict[str, tuple[float, Callable[[float], Pose]]] = {
    "idle": (3, idle),
    "walk": (0.62, gait(0.68, 0.55, 0.1, 4, 22)),
    "run": (0.54, gait(0.76, 0.2, 0.3, 12, 45)),
    "sprint": (0.42, gait(0.8, 0.16, 0.38, 24, 58)),
    "fly": (0.9, fly),
    "swing": (1.2, swing),
    "swim": (0.7, swim),
    "shoot": (0.5, shoot),
}


def quaternion(angles: Point) -> list[float]:
    """Turns about Z, then X, then Y."""
    (sx, sy, sz), (cx, cy, cz) = np.sin(np.radians(angles) / 2), np.cos(np.radians(angles) / 2)
    return [
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    ]


def add_clip(glb: Glb, name: str, seconds: float, pose: Callable[[float], Pose]) -> None:
    poses = [pose(key / KEYS if name == "shoot" else key / KEYS % 1) for key in range(KEYS + 1)]
    times, samplers, channels = glb.add_rows(np.linspace(0, seconds, KEYS + 1), "SCALAR"), [], []
    for part in poses[0]:
        if part == "rise":
            node, path, values = (
                0,
                "translation",
                glb.add_rows([np.add(it[part], BONES["hips"][1]) for it in poses], "VEC3"),
            )
        else:
            node, path, values = (
                list(BONES).index(part),
                "rotation",
                glb.add_rows([quaternion(it[part]) for it in poses], "VEC4"),
            )
        channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": times, "output": values})
    glb.add("animations", {"name": name, "samplers": samplers, "channels": channels})


def add_material(glb: Glb, name: str) -> int:
    color, emission = ([round((byte / 255) ** 2.2, 4) for byte in bytes.fromhex(it[1:])] for it in MATERIALS[name][:2])
    surface = {"baseColorFactor": [*color, 1], "roughnessFactor": MATERIALS[name][2], "metallicFactor": 0}
    glow = {"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2.8}}} if name == "lamp" else {}
    return glb.add("materials", {"name": name, "pbrMetallicRoughness": surface, "emissiveFactor": emission} | glow)


def main() -> None:
    glb, names, parts, inverse_binds = Glb(), list(BONES), body(), []
    for name, (parent, at) in BONES.items():
        children = [names.index(child) for child, (above, _) in BONES.items() if above == name]
        offset = np.round(np.subtract(at, BONES[parent][1] if parent else 0), 5).tolist()
        glb.add("nodes", {"name": name, "translation": offset} | ({"children": children} if children else {}))
        inverse_binds.append([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -at[0], -at[1], -at[2], 1])
    glb.add("skins", {"joints": list(range(len(names))), "inverseBindMatrices": glb.add_rows(inverse_binds, "MAT4")})
    primitives = [
        add_primitive(glb, add_material(glb, name), [rings for material, rings in parts if material == name])
        for name in MATERIALS
    ]
    skinned = glb.add("nodes", {"name": "suit", "mesh": glb.add("meshes", {"primitives": primitives}), "skin": 0})
    glb.add("scenes", {"nodes": [0, skinned]})
    for name, (seconds, pose) in CLIPS.items():
        add_clip(glb, name, seconds, pose)
    for file in FILES:
        save(file, glb)


if __name__ == "__main__":
    main()
