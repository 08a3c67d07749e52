//! The keys of materials, skies and effects.

use super::ValueType::{self, Boolean, Choice, Color, Either, List, Map, Name, Number, Table, Vector};
use super::{Key, WHITE, ZERO, key};

const NUMBERS: ValueType = Either(&[Number(1.0), List(&Number(1.0))]);
const BLENDINGS: ValueType = Choice(&["mix", "add"]);
const SHADER: Key = key("shader", Name("shader"), "A GLSL file in assets.");
const PARAMETERS: Key =
    key("parameters", Map(&Either(&[Number(0.0), WHITE])), "Numbers, colours and vectors for the shader.");

pub const SHAPE: &[Key] = &[
    key("mesh", Choice(&orrery_sim::mesh::NAMES), "A built-in mesh."),
    key("material", Name("material"), "The material that it is drawn with."),
];

pub const MODEL: &[Key] = &[
    key("file", Name("model"), "A .glb or .gltf file in assets."),
    key("animation", ValueType::Text, "One of its animations, to play."),
    key("speed", Number(1.0), "How fast the animation plays; 1 is as it was made."),
    key("loop", Boolean(true), "Whether the animation repeats."),
    key("animations", Either(&[List(&Name("model")), Name("model")]), "More files, whose animations it can play too."),
    key("translation", ZERO, "Moves the model within its object, in metres."),
    key("rotation", ZERO, "Turns the model within its object. glTF faces +Z, so [0, 180, 0] faces it forward."),
    key("scale", Either(&[Number(1.0), Vector([1.0; 3])]), "Scales the model within its object."),
];

pub const MATERIAL: &[Key] = &[
    key("color", Color([0.8; 3]), "Its colour."),
    key("unlit", Boolean(false), "Drawn in exactly its colour."),
    key("emission", Color([0.0; 3]), "The light that it gives off."),
    key("glow", Number(1.0), "Multiplies its emission or, if it is unlit, its colour. Above 1 it blooms."),
    key("roughness", Number(0.9), "How rough it is, from 0 for a mirror to 1."),
    key("metalness", Number(0.0), "How metallic it is, from 0 to 1."),
    key("opacity", Number(1.0), "How opaque it is, from 0 to 1."),
    key("cutout", Number(0.0), "Where its layers' alpha is lower, it is not drawn."),
    key("blend", BLENDINGS, "Makes it transparent: mixed with, or added to, what is behind."),
    key("doubleSided", Boolean(false), "Its back faces are drawn too."),
    key(
        "castsShadow",
        Boolean(true),
        "Whether it casts shadows. By default it does, unless it is unlit or transparent.",
    ),
    key("mapping", Choice(&["mesh", "box"]), "The mesh's own UVs, or a tile to a metre from six sides."),
    key("layers", Map(&Table(LAYER)), "Textures by name: up to four from the bottom up, and one map of each kind."),
    SHADER,
    PARAMETERS,
];

const WAVES: ValueType = Either(&[Table(WAVE), List(&Table(WAVE))]);
const WRAPS: ValueType = Choice(&["repeat", "clamp", "mirror"]);

pub const LAYER: &[Key] = &[
    key("texture", Name("texture"), "A picture in assets."),
    key("blend", Choice(&["multiply", "add", "screen", "mix"]), "How it is blended with the layers below."),
    key(
        "into",
        Choice(&["both", "color", "emission", "bump", "normal", "roughness", "metalness", "occlusion"]),
        "What it changes.",
    ),
    key("strength", Number(1.0), "How much it counts. For a bump, its height in centimetres."),
    key("tiling", NUMBERS, "Tiles to a unit: one number, or [u, v]."),
    key("offset", List(&Number(0.0)), "How far the texture is shifted, in tiles: [u, v]."),
    key("rotation", Number(0.0), "How far the texture is turned, in degrees."),
    key("uv", Number(1.0), "Which of a model's sets of UVs it is laid on by: 1 or 2."),
    key("filter", Choice(&["linear", "nearest"]), "Whether its pixels are smoothed, or drawn as sharp squares."),
    key("wrap", Either(&[WRAPS, List(&WRAPS)]), "What lies beyond its edges: one way, or [u, v]."),
    key("scrollU", WAVES, "A wave that moves it in U, or a list of them."),
    key("scrollV", WAVES, "A wave that moves it in V, or a list of them."),
];

pub const WAVE: &[Key] = &[
    key("wave", Choice(&["sine", "sawtooth"]), "A sine swings to and fro, and a sawtooth goes steadily on."),
    key("amplitude", Number(1.0), "How far a sine swings, or how far a sawtooth goes in a period, in tiles."),
    key("period", Number(1.0), "How long one cycle takes, in seconds."),
    key("phase", Number(0.0), "Where in its cycle it starts, in periods."),
];

pub const SKY: &[Key] = &[
    key("from", Name("sky"), "A file in skies; the keys here are merged over it."),
    key("color", Color([0.05, 0.06, 0.09]), "The colour of the background."),
    key(
        "images",
        Either(&[Name("texture"), List(&Name("texture"))]),
        "One panorama, or six faces: +X, -X, +Y, -Y, +Z, -Z.",
    ),
    SHADER,
    PARAMETERS,
    key("ambient", Color([0.35; 3]), "The light from all sides."),
    key("light", Number(1.0), "How much its shader or its images light the scene."),
    key("sun", Table(SUN), "The light from one side."),
    key("fog", Table(FOG), "Hides what is far away."),
];

pub const SUN: &[Key] = &[
    key("color", Color([0.95; 3]), "Its colour."),
    key("intensity", Number(1.0), "Multiplies its light."),
    key("direction", Vector([0.36, 0.8, 0.48]), "The direction toward the sun."),
    key("shadowRange", Number(100.0), "How far from the camera it casts shadows, in metres."),
];

pub const FOG: &[Key] = &[
    key("color", WHITE, "The fog's colour; by default, that of the sky behind it."),
    key("near", Number(0.0), "Where it starts, in metres."),
    key("far", Number(500.0), "Where it hides all, in metres."),
];

pub const POST: &[Key] = &[
    key("bloom", Number(0.0), "How much bright things glow; 1 is usual."),
    key("outline", Number(0.0), "How dark the lines at edges are; 1 is usual."),
    key("shaders", Map(&Table(POST_SHADER)), "Effects of the pack's own, by name."),
];

pub const POST_SHADER: &[Key] = &[SHADER, PARAMETERS];

const SIZE: Key = key("size", NUMBERS, "The size in metres: one number, or a list to pass through.");
const COLORS: Key = key("color", Either(&[WHITE, List(&WHITE)]), "One colour, or a list to pass through.");
const OPACITY: Key = key("opacity", NUMBERS, "The opacity: one number, or a list to pass through; by default [1, 0].");
const GLOW: Key = key("glow", Number(1.0), "Multiplies the colour. Above 1 it blooms.");
const BLEND: Key = key("blend", Choice(&["add", "mix"]), "Added to, or mixed with, what is behind.");
const TEXTURE: Key = key("texture", Name("texture"), "The texture to draw; by default, a soft spot.");

pub const EMITTER: &[Key] = &[
    key("rate", Number(0.0), "Particles a second."),
    key("burst", Number(0.0), "Particles at once, as the object appears."),
    key("life", NUMBERS, "How long a particle lasts, in seconds: one number, or [least, most]."),
    key("speed", NUMBERS, "How fast a particle leaves, in m/s: one number, or [least, most]."),
    key("spin", NUMBERS, "How fast a particle spins, in degrees a second: one number, or [least, most]."),
    key("direction", Vector([0.0, 1.0, 0.0]), "The way that particles leave, in the object's frame."),
    key("spread", Number(180.0), "How many degrees off the direction they may leave."),
    key("radius", Number(0.0), "The radius of the ball that particles start in."),
    key("gravity", ZERO, "The acceleration of gravity, in m/s²."),
    key("drag", Number(0.0), "How quickly particles slow down."),
    key("stretch", Number(0.0), "Stretches each particle by so many seconds of its motion."),
    key("attached", Boolean(false), "True makes the particles move with the object."),
    SIZE,
    COLORS,
    OPACITY,
    GLOW,
    BLEND,
    TEXTURE,
];

pub const TRAIL: &[Key] = &[
    key("life", Number(1.0), "How long each point of the trail lasts, in seconds."),
    SIZE,
    COLORS,
    OPACITY,
    GLOW,
    BLEND,
    TEXTURE,
];
