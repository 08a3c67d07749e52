//! Rapier's copy of the bodies and colliders, kept in step with the world.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{
    ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, MassProperties, PhysicsWorld,
    Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType, SharedShape,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::impacts::Pressing;
use super::index::{Volume, pose_of};
use super::{Body, Form};
use crate::{Object, TICK_SECONDS, World};

/// In m/s.
pub(super) const MAX_SPEED: f32 = 100_000.0;
/// In metres. A collider that a script moves farther in one tick has jumped, and flings nothing.
const MAX_STRIDE: f32 = 10.0;
/// A body with no collider turns as this would.
const STAND_IN: Form = Form::Sphere(0.5);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Surface {
    pub friction: f32,
    pub bounce: f32,
}

pub(super) struct Link {
    pub handle: RigidBodyHandle,
    serial: u64,
    /// The object's, when the two last agreed.
    pub pose: Pose,
    collider: Option<(ColliderHandle, SharedShape)>,
    /// What its mass was last worked out from.
    body: Option<Body>,
    jumped: bool,
}

pub(super) struct Mirror {
    pub rapier: PhysicsWorld,
    pub links: FxHashMap<Object, Link>,
    /// Oldest first.
    pub bodies: BTreeMap<u64, Object>,
    pub pressing: Pressing,
    /// Those that may have changed on the world's side.
    outdated: FxHashSet<Object>,
}

impl Mirror {
    fn new(colliders: impl Iterator<Item = Object>) -> Self {
        let mut rapier = PhysicsWorld::new();
        // Each body is given its own, as a force.
        rapier.gravity = Vec3::ZERO;
        rapier.integration_parameters.dt = TICK_SECONDS as f32;
        rapier.integration_parameters.normalized_max_linear_velocity = MAX_SPEED;
        Self {
            rapier,
            links: FxHashMap::default(),
            bodies: BTreeMap::new(),
            pressing: Pressing::default(),
            outdated: colliders.collect(),
        }
    }

    pub fn note(&mut self, object: Object) {
        self.outdated.insert(object);
    }

    pub fn note_jump(&mut self, object: Object) {
        self.links.get_mut(&object).into_iter().for_each(|link| link.jumped = true);
    }

    pub fn remove(&mut self, object: Object) {
        self.outdated.remove(&object);
        if let Some(link) = self.links.remove(&object) {
            self.rapier.remove_body(link.handle);
            self.bodies.remove(&link.serial);
        }
    }

    fn update(
        &mut self,
        object: Object,
        serial: u64,
        pose: Pose,
        body: Option<Body>,
        collider: Option<(&Volume, Surface)>,
    ) {
        if body.is_none() && collider.is_none() {
            return self.remove(object);
        }
        let rapier = &mut self.rapier;
        let link = self.links.entry(object).or_insert_with(|| {
            let handle = rapier.insert_body(RigidBodyBuilder::fixed().pose(pose).user_data(object.to_bits().into()));
            Link { handle, serial, pose, collider: None, body: None, jumped: false }
        });
        let reshaped = link.set_collider(rapier, object, collider);
        let rigid = &mut rapier.bodies[link.handle];
        if link.body != body || (reshaped && body.is_some()) {
            link.body = body;
            configure(
                rigid,
                body,
                link.collider.as_ref().map_or(STAND_IN.scaled(Vec3::ONE), |(_, shape)| shape.clone()),
            );
            rigid.recompute_mass_properties_from_colliders(&rapier.colliders);
            if body.is_some() {
                self.bodies.insert(serial, object)
            } else {
                self.bodies.remove(&serial)
            };
        }
        let jumped = std::mem::take(&mut link.jumped) || link.pose.translation.distance(pose.translation) > MAX_STRIDE;
        if std::mem::replace(&mut link.pose, pose) == pose {
            return;
        }
        if body.is_some() || jumped {
            rigid.set_position(pose, true);
        } else {
            rigid.set_body_type(RigidBodyType::KinematicPositionBased, true);
            rigid.set_next_kinematic_position(pose);
        }
    }
}

impl Link {
    /// Returns whether the shape changed.
    fn set_collider(
        &mut self,
        rapier: &mut PhysicsWorld,
        object: Object,
        collider: Option<(&Volume, Surface)>,
    ) -> bool {
        let is_same =
            |(_, shape): &(_, SharedShape)| collider.is_some_and(|(volume, _)| Arc::ptr_eq(&shape.0, &volume.shape.0));
        if self.collider.as_ref().map_or(collider.is_none(), is_same) {
            return false;
        }
        self.collider.take().inspect(|(handle, _)| drop(rapier.remove_collider(*handle)));
        self.collider = collider.map(|(volume, surface)| {
            let builder = ColliderBuilder::new(volume.shape.clone())
                .density(0.0)
                .friction(surface.friction)
                .friction_combine_rule(CoefficientCombineRule::Min)
                .restitution(surface.bounce)
                .restitution_combine_rule(CoefficientCombineRule::Max)
                .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS)
                .active_events(ActiveEvents::CONTACT_FORCE_EVENTS)
                .contact_force_event_threshold(0.0)
                .user_data(object.to_bits().into());
            (rapier.insert_collider(builder, Some(self.handle)), volume.shape.clone())
        });
        true
    }
}

fn configure(rigid: &mut RigidBody, body: Option<Body>, shape: SharedShape) {
    let Some(body) = body else { return rigid.set_body_type(RigidBodyType::Fixed, true) };
    // Volumes and inertias of very small and very large shapes leave the range of a float.
    let is_sane = |mass: &MassProperties| {
        mass.mass().is_normal() && mass.principal_inertia().to_array().iter().all(|it| it.is_normal())
    };
    let of_mass = |shape: SharedShape| {
        let mut properties = Some(shape.mass_properties(1.0)).filter(is_sane)?;
        properties.set_mass(body.mass, true);
        Some(properties).filter(is_sane)
    };
    let properties = of_mass(shape).or_else(|| of_mass(STAND_IN.scaled(Vec3::ONE))).unwrap_or_default();
    rigid.set_body_type(RigidBodyType::Dynamic, true);
    rigid.set_additional_mass_properties(properties, true);
    rigid.set_linear_damping(body.drag);
    rigid.set_angular_damping(body.spin_drag);
    rigid.lock_rotations(!body.turns, true);
    rigid.set_allow_fast_rotation(true);
}

impl World {
    /// Makes the mirror, with every collider, if there is none.
    pub(super) fn start_mirror(&mut self) -> &mut Mirror {
        let colliders = self.physics.colliders.all().iter().map(|volume| volume.object);
        self.physics.mirror.get_or_insert_with(|| Box::new(Mirror::new(colliders)))
    }

    /// Brings every link up to date, oldest first.
    pub(super) fn update_mirror(&mut self) {
        self.sync_physics();
        let mut outdated: Vec<_> = self.physics.mirror.iter_mut().flat_map(|mirror| mirror.outdated.drain()).collect();
        outdated.sort_unstable_by_key(|&object| self.nodes[object].serial);
        outdated.into_iter().for_each(|object| self.update_link(object));
    }

    /// The indexes must be up to date.
    pub(super) fn update_link(&mut self, object: Object) {
        let (pose, body, surface) = (pose_of(&self.global(object)), self.body(object), self.component(object));
        if let Some(mirror) = &mut self.physics.mirror {
            mirror.update(
                object,
                self.nodes[object].serial,
                pose,
                body,
                self.physics.colliders.get(object).zip(surface),
            );
        }
    }
}
