//! Sensors, colliders, rigid bodies and gravity.
//!
//! Overlaps and queries run on indexes of our own, which are brought up to date on demand, so they see every change
//! at once. Rapier only moves the bodies, and exists only while there are some.

mod bodies;
mod convex;
mod crowds;
mod form;
mod gravity;
mod impacts;
mod index;
mod mirror;
mod outlines;
mod overlaps;
mod queries;
mod seams;
mod tree;
mod tunnelling;
mod walking;

use std::sync::Arc;

pub use self::bodies::Body;
pub use self::crowds::{Crowd, Overcrowded};
pub use self::form::{Form, Solid};
pub use self::gravity::Attractor;
pub use self::impacts::Impact;
use self::index::Index;
use self::mirror::Mirror;
pub use self::outlines::sphere_lines;
use self::overlaps::Overlaps;
pub use self::overlaps::{Contact, Touch};
pub use self::queries::{Filter, Hit};
pub use self::walking::Gait;
use crate::{Object, World};

/// Two things meet unless either ignores the other's layer.
#[derive(Clone, Debug, PartialEq)]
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
    pub form: Form,
    pub layers: Layers,
    /// It also tests the way that it came since the last tick.
    pub swept: bool,
}

/// Solid: fixed or moved by scripts, unless the object has a [`Body`].
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    pub form: Form,
    pub layers: Layers,
    /// Of two that touch, the lower friction counts, and the higher bounce.
    pub friction: f32,
    pub bounce: f32,
    /// It is no part of the nearest body above it.
    pub separate: bool,
}

#[derive(Default)]
pub(crate) struct Physics {
    sensors: Index,
    colliders: Index,
    attractors: gravity::Attractors,
    overlaps: Overlaps,
    mirror: Option<Box<Mirror>>,
    /// Those of the last step, until they are handed out.
    impacts: Vec<Impact>,
}

impl World {
    pub fn set_sensor(&mut self, object: Object, sensor: Option<Sensor>) {
        let parts = sensor.filter(|_| self.nodes[object].alive).map(|it| (it.form, it.layers, it.swept));
        self.physics.sensors.set(object, parts, &mut self.nodes);
        self.physics.overlaps.note_new(object);
    }

    /// A body's collider must be convex.
    pub fn set_collider(&mut self, object: Object, collider: Option<Collider>) -> crate::Result<()> {
        let collider = collider.filter(|_| self.nodes[object].alive);
        if collider.as_ref().is_some_and(|collider| !collider.form.is_convex()) && self.body(object).is_some() {
            return Err(crate::Error::HollowBody);
        }
        self.set_component(
            object,
            collider.as_ref().map(|it| mirror::Surface {
                friction: it.friction,
                bounce: it.bounce,
                separate: it.separate,
            }),
        );
        self.physics.colliders.set(object, collider.map(|it| (it.form, it.layers, false)), &mut self.nodes);
        self.physics.overlaps.note_new(object);
        let origin = self.nodes.global(object).translation;
        self.physics.attractors.place(object, origin, self.physics.colliders.get(object));
        self.physics.mirror.iter_mut().for_each(|mirror| mirror.note(object));
        self.note_compound_change(object);
        Ok(())
    }

    pub fn has_sensor(&self, object: Object) -> bool {
        self.physics.sensors.get(object).is_some()
    }

    /// A destroyed object still says what it had.
    pub fn has_collider(&self, object: Object) -> bool {
        self.component::<mirror::Surface>(object).is_some()
    }

    /// Brings the indexes up to date with what has moved, but for the tree of sensors, which is seldom needed.
    fn sync_physics(&mut self) {
        while let Some((object, global)) = self.nodes.next_disturbed() {
            let physics = &mut self.physics;
            physics.sensors.place(object, &global);
            physics.colliders.place(object, &global);
            physics.attractors.place(object, global.translation, physics.colliders.get(object));
            physics.overlaps.note(object);
            physics.mirror.iter_mut().for_each(|mirror| mirror.note(object));
        }
        self.physics.colliders.catch_up();
    }

    /// Keeps a jump of the object and its descendants from sweeping, pushing or being carried.
    pub(crate) fn note_jump(&mut self, root: Object) {
        for object in self.subtree(root).filter(|&object| self.nodes[object].physical).collect::<Vec<_>>() {
            self.sync_physics();
            self.physics.sensors.restart_sweep(object);
            self.physics.mirror.iter_mut().for_each(|mirror| mirror.note_jump(object));
            self.leave_ground(object);
            self.shake_off_walkers(object);
        }
    }

    pub(crate) fn shift_physics(&mut self, objects: &[Object], offset: glam::Vec3) {
        for &object in objects.iter().filter(|&&object| self.nodes[object].physical) {
            self.physics.sensors.shift_sweep(object, offset);
            self.physics.mirror.iter_mut().for_each(|mirror| mirror.note_jump(object));
        }
        self.shift_walkers(offset);
        self.sync_physics();
    }

    /// For a destroyed object. Its body stays until its removal, so that its velocity can still be read.
    pub(crate) fn drop_volumes(&mut self, object: Object) {
        if self.nodes[object].physical {
            self.physics.attractors.remove(object);
            self.physics.sensors.set(object, None, &mut self.nodes);
            self.physics.colliders.set(object, None, &mut self.nodes);
            self.physics.mirror.iter_mut().for_each(|mirror| mirror.note(object));
        }
    }

    pub(crate) fn drop_physics(&mut self, object: Object) {
        if self.nodes[object].physical {
            self.physics.overlaps.forget(object);
            self.physics.mirror.iter_mut().for_each(|mirror| mirror.remove(object));
        }
    }

    /// One tick of all that the runtime moves: orbits, bodies and sphere locks.
    pub fn step(&mut self) -> Result<(), Overcrowded> {
        self.start_sweeps();
        self.animate();
        self.measure_orbits();
        self.move_followers(true);
        let stepped = self.step_bodies();
        if let Ok(true) = stepped {
            self.move_followers(false);
        }
        self.carry_walkers();
        stepped.map(drop)
    }
}
