//! Sensors, colliders, rigid bodies, joints, gravity, characters and the paths that they can walk.
//!
//! Overlaps and queries run on indexes of our own, which are brought up to date on demand, so they see every change
//! at once. Rapier only moves the bodies, and exists only while there are some.
//!
//! This folder may use `motion`, `hierarchy`, `mesh`, `clock` and `math`.

mod bodies;
mod character;
mod convex;
mod crowds;
mod gravity;
mod impacts;
mod index;
mod joints;
pub(crate) mod outlines;
mod overlaps;
mod paths;
mod queries;
mod restoring;
mod rigid_bodies;
mod saved_trees;
mod seams;
mod shapes;
mod sweep;
mod tree;
mod tunnelling;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

pub use self::bodies::Body;
pub(crate) use self::bodies::LastGravity;
pub use self::character::CharacterSettings;
pub(crate) use self::character::{CharacterState, Teleports};
pub use self::crowds::{Crowd, Overcrowded};
pub use self::gravity::Attractor;
use self::gravity::Attractors;
pub(crate) use self::gravity::GravityScale;
pub use self::impacts::Impact;
use self::index::VolumeIndex;
use self::joints::Joints;
pub use self::joints::{Joint, JointKind, Motor};
pub use self::outlines::sphere_lines;
use self::overlaps::Overlaps;
pub use self::overlaps::{Contact, ContactKind};
use self::paths::PathCache;
pub use self::paths::Walker;
pub use self::queries::{Filter, Hit};
pub(crate) use self::rigid_bodies::ColliderSettings;
use self::rigid_bodies::RigidBodies;
pub use self::shapes::{CollisionShape, ShapeGeometry};
use crate::clock::WorldClock;
use crate::error::{Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;

/// The gravity of a scene that sets none, in m/s².
pub const DEFAULT_GRAVITY: Vec3 = Vec3::new(0.0, -9.8, 0.0);

/// A collision layer, and the layers that it ignores. Two things meet unless either ignores the other's layer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layers {
    pub layer: Arc<str>,
    pub ignores: Arc<[Arc<str>]>,
}

impl Default for Layers {
    fn default() -> Self {
        Self { layer: "default".into(), ignores: Arc::default() }
    }
}

impl Layers {
    fn meets(&self, other: &Self) -> bool {
        !self.ignores.contains(&other.layer) && !other.ignores.contains(&self.layer)
    }
}

/// Reports overlaps with sensors and colliders.
#[derive(Clone, Debug, PartialEq)]
pub struct Sensor {
    pub shape: CollisionShape,
    pub layers: Layers,
    /// Whether the sensor also tests the path that it took since the last tick.
    pub swept: bool,
}

/// Solid: fixed or moved by scripts, unless the object has a [`Body`].
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    pub shape: CollisionShape,
    pub layers: Layers,
    /// The friction and the bounce. Of two colliders that touch, the lower friction counts, and the higher bounce.
    pub friction: f32,
    pub bounce: f32,
    /// Whether the collider stays apart from the nearest body above it, rather than being a part of that body.
    pub separate: bool,
}

/// What physics keeps besides the objects' components. Its methods take the [`Objects`] that they read or move.
#[derive(Serialize, Deserialize)]
pub struct PhysicsWorld {
    /// The scene's gravity in m/s², which holds wherever no attractor is in range.
    pub gravity: Vec3,
    /// The world's clock, as this tick began.
    pub(crate) clock: WorldClock,
    sensors: VolumeIndex,
    colliders: VolumeIndex,
    attractors: Attractors,
    overlaps: Overlaps,
    joints: Joints,
    #[serde(skip)]
    paths: PathCache,
    rigid_bodies: Option<Box<RigidBodies>>,
    /// The impacts of the last step, until they are handed out.
    impacts: Vec<Impact>,
}

impl Default for PhysicsWorld {
    fn default() -> Self {
        Self {
            gravity: DEFAULT_GRAVITY,
            clock: WorldClock::default(),
            joints: Joints::default(),
            paths: PathCache::default(),
            sensors: VolumeIndex::default(),
            colliders: VolumeIndex::default(),
            attractors: Attractors::default(),
            overlaps: Overlaps::default(),
            rigid_bodies: None,
            impacts: Vec::new(),
        }
    }
}

impl Objects {
    /// Returns whether an object has a collider. A destroyed object still says what it had.
    pub fn has_collider(&self, object: Object) -> bool {
        self.component::<ColliderSettings>(object).is_some()
    }
}

impl PhysicsWorld {
    pub fn set_sensor(&mut self, objects: &mut Objects, object: Object, sensor: Option<Sensor>) {
        let parts = sensor.filter(|_| objects.nodes[object].alive).map(|it| (it.shape, it.layers, it.swept));
        self.sensors.set(object, parts, &mut objects.nodes);
        self.overlaps.note_new(object);
    }

    /// Gives an object a collider, or takes it away. A body's collider must be convex.
    pub fn set_collider(&mut self, objects: &mut Objects, object: Object, collider: Option<Collider>) -> Result<()> {
        let collider = collider.filter(|_| objects.nodes[object].alive);
        if collider.as_ref().is_some_and(|collider| !collider.shape.is_convex()) && objects.body(object).is_some() {
            return Err(WorldError::HollowBody);
        }
        objects.set_component(
            object,
            collider.as_ref().map(|it| ColliderSettings {
                friction: it.friction,
                bounce: it.bounce,
                separate: it.separate,
            }),
        );
        self.paths.note_change(self.colliders.get(object));
        self.colliders.set(object, collider.map(|it| (it.shape, it.layers, false)), &mut objects.nodes);
        self.paths.note_change(self.colliders.get(object));
        self.overlaps.note_new(object);
        let origin = objects.nodes.global(object).translation;
        self.attractors.place(object, origin, self.colliders.get(object));
        if let Some(rigid_bodies) = &mut self.rigid_bodies {
            rigid_bodies.note(object);
        }
        self.note_compound_change(objects, object);
        Ok(())
    }

    pub fn has_sensor(&self, object: Object) -> bool {
        self.sensors.get(object).is_some()
    }

    /// Brings the indexes up to date with what has moved, but for the tree of sensors, which is seldom needed.
    pub(crate) fn sync(&mut self, objects: &mut Objects) {
        while let Some((object, global)) = objects.nodes.next_moved() {
            self.sensors.place(object, &global);
            let watched = self.paths.is_in_use().then(|| self.colliders.get(object)).flatten();
            let is_news = watched.is_some_and(|volume| !volume.is_at(&global));
            self.paths.note_change(watched.filter(|_| is_news));
            self.colliders.place(object, &global);
            if is_news {
                self.paths.note_change(self.colliders.get(object));
            }
            self.attractors.place(object, global.translation, self.colliders.get(object));
            self.overlaps.note(object);
            if let Some(rigid_bodies) = &mut self.rigid_bodies {
                rigid_bodies.note(object);
            }
        }
        self.colliders.update_tree();
    }

    /// Keeps a jump of the object and its descendants from sweeping, pushing or being carried.
    pub(crate) fn note_jump(&mut self, objects: &mut Objects, root: Object) {
        for object in objects.subtree(root).filter(|&object| objects.nodes[object].is_watched()).collect::<Vec<_>>() {
            self.sync(objects);
            self.sensors.restart_sweep(object);
            if let Some(rigid_bodies) = &mut self.rigid_bodies {
                rigid_bodies.note_jump(object);
            }
            objects.leave_ground(object);
            objects.shake_off_characters(object);
        }
    }

    pub(crate) fn shift(&mut self, objects: &mut Objects, moved: &[Object], offset: Vec3) {
        for &object in moved.iter().filter(|&&object| objects.nodes[object].is_watched()) {
            self.sensors.shift_sweep(object, offset);
            if let Some(rigid_bodies) = &mut self.rigid_bodies {
                rigid_bodies.note_jump(object);
            }
        }
        objects.shift_characters(offset);
        self.shift_joints(offset);
        self.sync(objects);
    }

    /// Takes a destroyed object out of the queries. Its body stays until its removal, so that its velocity can still be
    /// read.
    pub(crate) fn drop_volumes(&mut self, objects: &mut Objects, object: Object) {
        if objects.nodes[object].is_watched() {
            self.attractors.remove(object);
            self.sensors.set(object, None, &mut objects.nodes);
            self.paths.note_change(self.colliders.get(object));
            self.colliders.set(object, None, &mut objects.nodes);
            if let Some(rigid_bodies) = &mut self.rigid_bodies {
                rigid_bodies.note(object);
            }
        }
    }

    pub(crate) fn remove(&mut self, objects: &Objects, object: Object) {
        if objects.nodes[object].is_watched() {
            self.overlaps.forget(object);
            if let Some(rigid_bodies) = &mut self.rigid_bodies {
                rigid_bodies.remove(object);
            }
        }
    }
}
