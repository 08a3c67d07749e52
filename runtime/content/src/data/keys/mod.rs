//! The keys of every data file, declared once: for the readers' checks, the JSON Schemas and the editor.

mod looks;

use ValueType::{Boolean, Choice, Color, Either, List, Map, Name, Number, Table, Text, Vector};

pub use self::looks::*;
use super::merge;

/// What a key's value may be. Its reader checks the range.
#[derive(Clone, Copy)]
pub enum ValueType {
    /// A number, with its default.
    Number(f64),
    Boolean(bool),
    Text,
    Vector([f32; 3]),
    Color([f32; 3]),
    Choice(&'static [&'static str]),
    /// The name of such a thing: "prefab", "material", "object".
    Name(&'static str),
    List(&'static ValueType),
    /// A table whose keys are the user's own.
    Map(&'static ValueType),
    Table(&'static [Key]),
    Either(&'static [ValueType]),
    /// A table of [`OBJECT`].
    Object,
    Any,
}

#[derive(Clone, Copy)]
pub struct Key {
    pub name: &'static str,
    pub form: ValueType,
    pub doc: &'static str,
}

pub(crate) const fn key(name: &'static str, form: ValueType, doc: &'static str) -> Key {
    Key { name, form, doc }
}

const ZERO: ValueType = Vector([0.0; 3]);
const WHITE: ValueType = Color([1.0; 3]);
const TEXTS: ValueType = List(&Text);
const CENTER: Key = key("center", Either(&[Name("object"), ZERO]), "An object's name, or a point.");
pub(super) const APPEND: Key =
    key(merge::APPEND, Map(&List(&ValueType::Any)), "Items to add to the inherited lists of this table.");
const REMOVE: Key = key(merge::REMOVE, TEXTS, "Inherited keys of this table to delete first.");

pub const MANIFEST: &[Key] = &[
    key("name", Text, "The pack's name: lower-case letters, digits, - and _."),
    key("id", Text, "Keeps the game's saved values apart from those of other games of the same name."),
    key("title", Text, "What players see it called, as in the window's title; by default its name."),
    key("description", Text, "What it is, in a few sentences, for the list of mods."),
    key("authors", TEXTS, "Who made it, for the list of mods."),
    key(
        "icon",
        Name("texture"),
        "A square picture in assets, for the window, the program, the web page and the list of mods.",
    ),
    key("fonts", List(&Name("font")), "Fonts in assets for the HUD. Each character comes from the first that has it."),
    key("version", Text, "The pack's version, such as \"1.0.0\"."),
    key("loadSeconds", Number(20.0), "The processor time that a script may take as it loads or builds a scene."),
    key("format", Number(1.0), "The version of the format that the pack's files are in."),
    key("scene", Name("scene"), "Where the game starts; by default \"main\"."),
    key("autoload", List(&Name("prefab")), "Prefabs spawned before the first scene, which outlive scenes."),
    key(
        "depends",
        Map(&Either(&[Text, Table(DEPENDENCY)])),
        "The packs that it needs, each with a version requirement.",
    ),
    key("conflicts", TEXTS, "The names of the mods that it cannot be loaded with."),
    key("settings", Map(&ValueType::Any), "What the player can set in the menu, each declared as a property is."),
    key("input", Map(&Either(&[TEXTS, Table(ACTION)])), "Actions, each with its buttons."),
    key(
        "keyboardShares",
        List(&Map(&Either(&[TEXTS, Table(ACTION)]))),
        "For each player who shares the keyboard, their keys for the actions.",
    ),
    key("touch", Map(&Table(TOUCH_CONTROL)), "The sticks and buttons that are drawn on a touch screen, by name."),
];

const ANCHORS: ValueType =
    Choice(&["bottomRight", "bottomLeft", "bottom", "left", "center", "right", "topLeft", "top", "topRight"]);

pub const TOUCH_CONTROL: &[Key] = &[
    key(
        "stick",
        Either(&[List(&Name("action")), Name("action")]),
        "Makes it a stick: its actions to the right and up.",
    ),
    key("button", Name("action"), "Makes it a button that holds this action."),
    key("label", Text, "What is written on it; by default, a button's name."),
    key("value", Number(1.0), "What a button holds its action at, from -1 to 1."),
    key("invertY", Boolean(false), "True makes a stick's second action positive downward."),
    key("anchor", ANCHORS, "The point of the view that it is placed from."),
    key("pivot", ANCHORS, "Its own point that is placed; by default, as its anchor."),
    key("x", Number(0.0), "How far it is to the right of its anchor, in HUD units."),
    key("y", Number(0.0), "How far it is below its anchor, in HUD units."),
    key("width", Number(130.0), "Its width in HUD units; by default 130 for a button, and 240 for a stick."),
    key("height", Number(130.0), "Its height in HUD units; by default, as its width."),
    key("layer", Number(50.0), "Its layer of the HUD. A button of the HUD on a higher one hides it."),
    key("color", WHITE, "Its colour."),
    key("opacity", Number(1.0), "Multiplies how opaque it is, from 0 to 1."),
];

pub const DEPENDENCY: &[Key] = &[
    key("version", Text, "The versions that will do, such as \"^1.2\" or \"*\"."),
    key("optional", Boolean(false), "True lets this pack load without that one."),
];

pub const ACTION: &[Key] = &[
    key("negative", TEXTS, "Buttons that give -1."),
    key("positive", TEXTS, "Buttons that give 1."),
    key("axis", Text, "A pad's axis, such as \"pad:leftX\"."),
];

pub const SCENE: &[Key] = &[
    key("gravity", Vector([0.0, -9.8, 0.0]), "The acceleration of gravity, in m/s²."),
    key("sky", Either(&[Table(SKY), Name("sky")]), "The background, and the light that comes from it."),
    key("post", Table(POST), "What is done to the finished frame."),
    key("objects", Map(&ValueType::Object), "The scene's objects by name, in the order in which they are made."),
    REMOVE,
];

pub const OBJECT: &[Key] = &[
    key("prefab", Name("prefab"), "The prefab to start from. The keys here are merged over it."),
    key("name", Text, "The name of an object that is not named by its key."),
    key("translation", ZERO, "The position in metres, relative to the parent."),
    key("rotation", ZERO, "Pitch, yaw and roll in degrees."),
    key("scale", Either(&[Vector([1.0; 3]), Number(1.0)]), "The scale: one number, or one for each axis."),
    key("visible", Boolean(true), "False hides it and its children."),
    key("tags", TEXTS, "Labels to find the object by. They are added to the inherited ones."),
    key("shape", Table(SHAPE), "What is drawn."),
    key("model", Either(&[Table(MODEL), Name("model")]), "A glTF file, whose nodes become its children."),
    key("tint", WHITE, "Multiplies the colour of its shape, model, particles and trail."),
    key("particles", Map(&Table(EMITTER)), "Particle emitters, by name."),
    key("trail", Table(TRAIL), "A ribbon that it leaves behind."),
    key("camera", Table(CAMERA), "Makes it a camera. The first camera is the active one."),
    key("light", Table(LIGHT), "A light."),
    key("orbit", Table(ORBIT), "Moves it round a centre."),
    key("sphereLock", Table(SPHERE_LOCK), "Holds it on a sphere, +Y outward."),
    key("sensor", Table(SENSOR), "Reports overlaps with sensors and colliders."),
    key("collider", Table(COLLIDER), "Makes it solid."),
    key("body", Table(BODY), "Makes it a rigid body."),
    key("joints", Map(&Table(JOINT)), "What holds its body to other objects or to the world, by name."),
    key("attractor", Table(ATTRACTOR), "Makes gravity point at it, within a range."),
    key("gravityScale", Number(1.0), "Multiplies the gravity that it feels."),
    key("behaviours", Map(&Map(&ValueType::Any)), "Its scripts by name, each with its properties."),
    key("children", Map(&ValueType::Object), "Its child objects, by name."),
    REMOVE,
    APPEND,
];

pub const CAMERA: &[Key] = &[
    key("fov", Number(60.0), "The vertical field of view, in degrees."),
    key("near", Number(0.1), "The nearest that it draws, in metres."),
    key("far", Number(100_000.0), "The farthest that it draws, in metres."),
    key("view", List(&Number(0.5)), "Draws it in a part of the window too: x, y, width and height, each from 0 to 1."),
];

pub const LIGHT: &[Key] = &[
    key(
        "type",
        Choice(&["point", "spot", "directional"]),
        "A spot or a directional light shines along the object's -Z.",
    ),
    key("color", WHITE, "Its colour."),
    key("intensity", Number(1.0), "Multiplies its colour."),
    key("range", Number(100.0), "The distance at which the light has faded to nothing, in metres."),
    key(
        "falloff",
        Choice(&["smooth", "inverseSquare"]),
        "How it fades: gently over its range, or as a real lamp does.",
    ),
    key("angle", Number(45.0), "How many degrees from its middle a spot ends."),
    key("innerAngle", Number(33.75), "Where a spot starts to fade, in degrees; by default, three quarters of `angle`."),
];

pub const ORBIT: &[Key] = &[
    CENTER,
    key("speed", Number(10.0), "How fast it goes round, in degrees a second."),
    key("bank", Number(0.0), "The tilt of its plane, in degrees."),
    key("axis", Vector([0.0, 1.0, 0.0]), "What it turns about, in place of `bank`."),
    key("ratio", Number(1.0), "An ellipse's width over its length."),
    key("eccentricity", Number(0.0), "From 0 up to 1: a Kepler orbit, in place of `ratio`."),
];

pub const SPHERE_LOCK: &[Key] = &[CENTER, key("radius", Number(1.0), "The sphere's radius, in metres.")];

const SPHERE: Key = key("sphere", Number(0.5), "A sphere of this radius.");
const BOX: Key = key("box", Vector([1.0; 3]), "A box of this width, height and depth.");
const CAPSULE: Key = key("capsule", List(&Number(0.5)), "A capsule of this radius and whole height.");
const HULL: Key = key("hull", Either(&[Name("mesh"), List(&ZERO)]), "The convex hull of a mesh, a model or points.");
const COLLISION_LAYER: Key = key("layer", Text, "The collision layer that it is on; by default \"default\".");
const IGNORES: Key = key("ignores", TEXTS, "The layers that it passes through.");

pub const SENSOR: &[Key] = &[
    SPHERE,
    BOX,
    CAPSULE,
    HULL,
    key("swept", Boolean(false), "Also tests the path that it took since the last tick."),
    COLLISION_LAYER,
    IGNORES,
];

pub const COLLIDER: &[Key] = &[
    SPHERE,
    BOX,
    CAPSULE,
    HULL,
    key("mesh", Either(&[Name("mesh"), Table(TRIANGLES)]), "A surface with no inside: a mesh, a model or triangles."),
    key("friction", Number(0.5), "How much it grips. Of two colliders that touch, the lower counts."),
    key("bounce", Number(0.0), "How much it bounces, from 0 to 1. Of two that touch, the higher counts."),
    key("separate", Boolean(false), "True keeps it from being a part of the nearest body above it."),
    COLLISION_LAYER,
    IGNORES,
];

pub const TRIANGLES: &[Key] = &[
    key("vertices", List(&ZERO), "The corners of the triangles."),
    key("triangles", List(&ZERO), "Three vertices each, counted from 1."),
];

pub const BODY: &[Key] = &[
    key("mass", Number(1.0), "The mass, in kg."),
    key("velocity", ZERO, "The velocity that it starts with, in m/s."),
    key("spin", ZERO, "The spin that it starts with, in degrees a second."),
    key("drag", Number(0.0), "The part of its speed that it loses in a second."),
    key("spinDrag", Number(0.0), "The part of its spin that it loses in a second."),
    key("turns", Boolean(true), "False keeps contacts from turning it."),
];

pub const JOINT: &[Key] = &[
    key("type", Choice(&["fixed", "hinge", "slider", "ball", "rope", "spring"]), "How it lets the body move."),
    key("to", Name("object"), "The object at the other end; by default, the world."),
    key("at", ZERO, "Where it is, in the object's own space."),
    key(
        "axis",
        Vector([0.0, 1.0, 0.0]),
        "What a hinge turns about, or a slider moves along, in the object's own space.",
    ),
    key(
        "limits",
        List(&Number(0.0)),
        "The least and the most that a hinge turns or a slider moves, in degrees or metres.",
    ),
    key("motor", Table(MOTOR), "Drives a hinge or a slider."),
    key("toAt", ZERO, "Where a rope or a spring ends, in the space of `to`."),
    key("length", Number(1.0), "The length of a rope or a spring, in metres; by default, how far apart its ends are."),
    key("stiffness", Number(100.0), "How hard a spring pulls, in newtons for each metre."),
    key("damping", Number(1.0), "How much a spring resists moving, in newtons for each m/s."),
    key("breaksAt", Number(1000.0), "The newtons past which it breaks; by default it never does."),
    key("collides", Boolean(false), "Whether its two ends collide; by default, only those of a rope or a spring."),
];

pub const MOTOR: &[Key] = &[
    key("speed", Number(0.0), "How fast it goes, in degrees or metres a second. At 0 it is a brake."),
    key("force", Number(1000.0), "The most that it may use, in newton metres or newtons; by default, any."),
];

pub const ATTRACTOR: &[Key] = &[
    key("strength", Number(9.8), "The pull, in m/s²."),
    key("range", Number(100.0), "How far the pull reaches, in metres; by default, for ever."),
];
