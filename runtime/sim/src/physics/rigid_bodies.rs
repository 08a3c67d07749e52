//! Rapier's copy of the bodies and colliders, kept in step with the world.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use rapier3d::prelude::{
    ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle, MassProperties,
    PhysicsWorld as RapierWorld, Pose, RigidBody, RigidBodyBuilder, RigidBodyHandle, RigidBodyType, SharedShape,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::PhysicsWorld;
use super::bodies::Body;
use super::impacts::PressingPairs;
use super::index::{Volume, pose_of};
use super::joints::JointLink;
use super::shapes::{CollisionShape, stand_in_shape};
use crate::clock::{TICK_SECONDS, WorldClock};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;

/// The fastest that a body or a character may move, in m/s.
pub(super) const MAX_SPEED: f32 = 100_000.0;
/// A collider that a script moves farther than this many metres in one tick has jumped, and neither flings nor carries.
pub(super) const MAX_STRIDE: f32 = 10.0;
/// A body with no collider turns as this would.
const STAND_IN: CollisionShape = CollisionShape::Sphere(0.5);

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct ColliderSettings {
    pub friction: f32,
    pub bounce: f32,
    pub separate: bool,
}

/// One collider of a rigid body: its object's own, or a descendant's.
#[derive(Serialize, Deserialize)]
pub(super) struct BodyPart {
    pub object: Object,
    pub handle: ColliderHandle,
    #[serde(skip, default = "stand_in_shape")]
    pub shape: SharedShape,
    surface: ColliderSettings,
    /// Where the collider is on the body.
    offset: Pose,
}

#[derive(Serialize, Deserialize)]
pub(super) struct LinkedBody {
    pub handle: RigidBodyHandle,
    serial: u64,
    /// The object's, when the two last agreed.
    pub pose: Pose,
    /// Where the body was as the last step began, unless it jumped.
    pub previous: Pose,
    pub parts: Vec<BodyPart>,
    /// The settings that the mass was last worked out from.
    body: Option<Body>,
    jumped: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RigidBodies {
    #[serde(with = "super::restoring::rapier_world")]
    pub rapier: RapierWorld,
    pub links: FxHashMap<Object, LinkedBody>,
    /// The objects that have bodies, by serial number, and so oldest first.
    pub bodies: BTreeMap<u64, Object>,
    /// For each collider of a body, the object that has the body.
    pub owners: FxHashMap<Object, Object>,
    pub pressing: PressingPairs,
    /// Rapier's copy of each joint, by the joint's number.
    pub joints: BTreeMap<u64, JointLink>,
    /// The pairs that a joint keeps from colliding, each both ways round.
    pub joined: FxHashSet<[Object; 2]>,
    /// The objects that may have changed since Rapier last heard of them.
    outdated: FxHashSet<Object>,
    /// The colliders with no body that move in this step.
    moved_by_script: Vec<Object>,
}

impl RigidBodies {
    pub fn new(colliders: impl Iterator<Item = Object>) -> Self {
        let mut rapier = RapierWorld::new();
        // Each body is given its own, as a force.
        rapier.gravity = Vec3::ZERO;
        rapier.integration_parameters.dt = TICK_SECONDS as f32;
        // A chain of joints would otherwise stretch under a load.
        rapier.integration_parameters.warmstart_joints = true;
        rapier.integration_parameters.normalized_max_linear_velocity = MAX_SPEED;
        Self {
            rapier,
            links: FxHashMap::default(),
            bodies: BTreeMap::new(),
            owners: FxHashMap::default(),
            pressing: PressingPairs::default(),
            joints: BTreeMap::new(),
            joined: FxHashSet::default(),
            outdated: colliders.collect(),
            moved_by_script: Vec::new(),
        }
    }

    /// Returns the object whose body a collider belongs to, as of the last update.
    pub fn body_of(&self, collider: Object) -> Option<Object> {
        self.owners.get(&collider).copied()
    }

    pub fn note(&mut self, object: Object) {
        self.outdated.insert(object);
    }

    /// Sets the length of the next step. A long one is cut into more substeps, so that it is no coarser.
    pub fn set_step(&mut self, clock: &WorldClock) {
        let parameters = &mut self.rapier.integration_parameters;
        let last_substep = parameters.dt / parameters.num_solver_iterations as f32;
        (parameters.dt, parameters.num_solver_iterations) = (clock.step_seconds() as f32, substeps(clock));
        // The solver starts from the last substep's impulses, which would throw things about in a much shorter one.
        parameters.warmstart_coefficient = (parameters.dt / substeps(clock) as f32 / last_substep).min(1.0);
    }

    /// Notes where everything is, so that the next step begins where this one has ended.
    pub fn end_step(&mut self) {
        for object in self.moved_by_script.drain(..).chain(self.bodies.values().copied()) {
            if let Some(link) = self.links.get_mut(&object) {
                link.previous = link.pose;
            }
        }
    }

    pub fn note_jump(&mut self, object: Object) {
        if let Some(link) = self.links.get_mut(&object) {
            link.jumped = true;
        }
    }

    pub fn remove(&mut self, object: Object) {
        self.outdated.remove(&object);
        if let Some(link) = self.links.remove(&object) {
            self.rapier.remove_body(link.handle);
            self.bodies.remove(&link.serial);
            disown(&mut self.owners, object, &link);
        }
    }

    fn update(
        &mut self,
        object: Object,
        serial: u64,
        pose: Pose,
        body: Option<Body>,
        colliders: &[(&Volume, ColliderSettings)],
    ) {
        if body.is_none() && colliders.is_empty() {
            return self.remove(object);
        }
        let rapier = &mut self.rapier;
        let link = self.links.entry(object).or_insert_with(|| {
            let handle = rapier.insert_body(RigidBodyBuilder::fixed().pose(pose).user_data(object.to_bits().into()));
            LinkedBody { handle, serial, pose, previous: pose, parts: Vec::new(), body: None, jumped: false }
        });
        let reshaped = !link.has_parts(object, &pose, colliders);
        if reshaped || link.body.is_some() != body.is_some() {
            disown(&mut self.owners, object, link);
            self.owners.extend(colliders.iter().filter(|_| body.is_some()).map(|(volume, _)| (volume.object, object)));
        }
        if reshaped {
            link.set_parts(rapier, object, &pose, colliders);
        }
        let rigid = &mut rapier.bodies[link.handle];
        if link.body != body || (reshaped && body.is_some()) {
            link.body = body;
            configure(rigid, body, &link.parts);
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
            link.previous = pose;
            rigid.set_position(pose, true);
        } else {
            rigid.set_body_type(RigidBodyType::KinematicPositionBased, true);
            rigid.set_next_kinematic_position(pose);
            self.moved_by_script.push(object);
        }
    }
}

/// Returns how many substeps Rapier cuts this tick into.
pub(super) fn substeps(clock: &WorldClock) -> usize {
    4 * clock.scale.ceil() as usize
}

fn disown(owners: &mut FxHashMap<Object, Object>, object: Object, link: &LinkedBody) {
    for part in link.parts() {
        if owners.get(&part) == Some(&object) {
            owners.remove(&part);
        }
    }
}

/// Returns where a collider is on the body of `object`, which is at `pose`.
fn offset_of(volume: &Volume, object: Object, pose: &Pose) -> Pose {
    if volume.object == object { Pose::IDENTITY } else { pose.inv_mul(&volume.pose) }
}

impl LinkedBody {
    /// Returns the objects whose colliders it has.
    pub fn parts(&self) -> impl Iterator<Item = Object> + use<'_> {
        self.parts.iter().map(|part| part.object)
    }

    /// Returns half the width of its thinnest part.
    pub fn thickness(&self) -> f32 {
        self.parts
            .iter()
            .filter(|part| part.shape.is_convex())
            .map(|part| part.shape.ccd_thickness())
            .fold(f32::MAX, f32::min)
    }

    fn has_parts(&self, object: Object, pose: &Pose, colliders: &[(&Volume, ColliderSettings)]) -> bool {
        self.parts.len() == colliders.len()
            && self.parts.iter().zip(colliders).all(|(part, wanted)| part.is(wanted, offset_of(wanted.0, object, pose)))
    }

    fn set_parts(
        &mut self,
        rapier: &mut RapierWorld,
        object: Object,
        pose: &Pose,
        colliders: &[(&Volume, ColliderSettings)],
    ) {
        let mut old: FxHashMap<_, _> = self.parts.iter().enumerate().map(|(at, part)| (part.object, at)).collect();
        let mut kept = vec![None; colliders.len()];
        for (&(volume, surface), kept) in colliders.iter().zip(&mut kept) {
            let is_same = |&at: &usize| {
                Arc::ptr_eq(&self.parts[at].shape.0, &volume.shape.0) && self.parts[at].surface == surface
            };
            if old.get(&volume.object).is_some_and(is_same) {
                *kept = old.remove(&volume.object).map(|at| self.parts[at].handle);
            }
        }
        for part in self.parts.drain(..).filter(|part| old.contains_key(&part.object)) {
            rapier.remove_collider(part.handle);
        }
        for (&(volume, surface), kept) in colliders.iter().zip(kept) {
            let offset = offset_of(volume, object, pose);
            let handle = kept.unwrap_or_else(|| {
                rapier.insert_collider(builder(volume, surface).position(offset), Some(self.handle))
            });
            if kept.is_some() {
                rapier.colliders[handle].set_position_wrt_parent(offset);
            }
            self.parts.push(BodyPart { object: volume.object, handle, shape: volume.shape.clone(), surface, offset });
        }
    }
}

impl BodyPart {
    /// Returns whether the part is unchanged. An offset is worked out from places in the world, whose rounding must not
    /// count as a move.
    fn is(&self, &(volume, surface): &(&Volume, ColliderSettings), offset: Pose) -> bool {
        let rounding = 1e-5 + 1e-6 * (volume.pose.translation.length() + offset.translation.length());
        self.object == volume.object
            && self.surface == surface
            && Arc::ptr_eq(&self.shape.0, &volume.shape.0)
            && self.offset.translation.abs_diff_eq(offset.translation, rounding)
            && (self.offset.rotation.conjugate() * offset.rotation).xyz().length() < 1e-5
    }
}

fn builder(volume: &Volume, surface: ColliderSettings) -> ColliderBuilder {
    ColliderBuilder::new(volume.shape.clone())
        .density(0.0)
        .friction(surface.friction)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .restitution(surface.bounce)
        .restitution_combine_rule(CoefficientCombineRule::Max)
        .active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS | ActiveHooks::MODIFY_SOLVER_CONTACTS)
        .active_events(ActiveEvents::CONTACT_FORCE_EVENTS)
        .contact_force_event_threshold(0.0)
        .user_data(volume.object.to_bits().into())
}

/// Sets a rigid body's type, mass and drag. The mass is spread evenly through its parts, except meshes, which have no
/// inside.
fn configure(rigid: &mut RigidBody, body: Option<Body>, parts: &[BodyPart]) {
    let Some(body) = body else { return rigid.set_body_type(RigidBodyType::Fixed, true) };
    // Volumes and inertias of very small and very large shapes leave the range of a float.
    let is_sane = |mass: &MassProperties| {
        mass.mass().is_normal() && mass.principal_inertia().to_array().iter().all(|it| it.is_normal())
    };
    let of_mass = |properties: Option<MassProperties>| {
        let mut properties = properties.filter(is_sane)?;
        properties.set_mass(body.mass, true);
        Some(properties).filter(is_sane)
    };
    let solid = parts.iter().filter(|part| part.shape.is_convex());
    let whole = solid.map(|part| part.shape.mass_properties(1.0).transform_by(&part.offset)).reduce(|a, b| a + b);
    let properties =
        of_mass(whole).or_else(|| of_mass(Some(STAND_IN.scaled(Vec3::ONE).mass_properties(1.0)))).unwrap_or_default();
    rigid.set_body_type(RigidBodyType::Dynamic, true);
    rigid.set_additional_mass_properties(properties, true);
    rigid.set_linear_damping(body.drag);
    rigid.set_angular_damping(body.spin_drag);
    rigid.lock_rotations(!body.turns, true);
    rigid.set_allow_fast_rotation(true);
}

impl Objects {
    /// Returns whether the object has a collider that would be a part of a body above it.
    fn is_free_to_join(&self, object: Object) -> bool {
        self.parent(object).is_some()
            && self.component::<ColliderSettings>(object).is_some_and(|surface| !surface.separate)
            && self.body(object).is_none()
    }

    /// Returns the nearest ancestor with a body. `known` remembers the answers, or a deep hierarchy would be climbed
    /// again for each of its objects.
    fn body_above(&self, object: Object, known: &mut FxHashMap<Object, Option<Object>>) -> Option<Object> {
        let is_decisive = |ancestor: &Object| known.contains_key(ancestor) || self.body(*ancestor).is_some();
        let passed: Vec<_> = self.ancestry(object).skip(1).take_while(|ancestor| !is_decisive(ancestor)).collect();
        let decisive = self.parent(*passed.last().unwrap_or(&object));
        let body = decisive.and_then(|ancestor| known.get(&ancestor).copied().unwrap_or(Some(ancestor)));
        known.extend(passed.into_iter().map(|ancestor| (ancestor, body)));
        body
    }

    /// Returns the descendants that have no body and none above them but that of `root`, nearest first.
    pub(super) fn carried_by(&self, root: Object) -> Vec<Object> {
        let free_children = |parent| self.children(parent).filter(|&child| self.body(child).is_none());
        let (mut found, mut next): (Vec<_>, _) = (free_children(root).collect(), 0);
        while let Some(&object) = found.get(next) {
            found.extend(free_children(object));
            next += 1;
        }
        found
    }
}

impl PhysicsWorld {
    /// Makes Rapier's world, with every collider, if there is none.
    pub(super) fn start_rigid_bodies(&mut self) -> &mut RigidBodies {
        let colliders = self.colliders.all().iter().map(|volume| volume.object);
        self.rigid_bodies.get_or_insert_with(|| Box::new(RigidBodies::new(colliders)))
    }

    /// Brings every link up to date, oldest first.
    pub(super) fn update_rigid_bodies(&mut self, objects: &mut Objects) {
        self.sync(objects);
        let mut outdated: Vec<_> =
            self.rigid_bodies.iter_mut().flat_map(|rigid_bodies| rigid_bodies.outdated.drain()).collect();
        let mut bodies_above = FxHashMap::default();
        let mut parts = Vec::new();
        for object in &mut outdated {
            if let Some(body) =
                objects.is_free_to_join(*object).then(|| objects.body_above(*object, &mut bodies_above)).flatten()
            {
                parts.push(std::mem::replace(object, body));
            }
        }
        parts.sort_unstable_by_key(|&object| objects.nodes[object].serial);
        if let Some(rigid_bodies) = &mut self.rigid_bodies {
            parts.into_iter().for_each(|part| rigid_bodies.remove(part));
        }
        outdated.sort_unstable_by_key(|&object| objects.nodes[object].serial);
        outdated.dedup();
        outdated.into_iter().for_each(|object| self.update_link(objects, object));
    }

    /// Has the body above an object look again at which colliders are its parts.
    pub(crate) fn note_compound_change(&mut self, objects: &Objects, object: Object) {
        let node = &objects.nodes[object];
        if self.rigid_bodies.is_none() || !(node.is_watched() || node.has_children()) {
            return;
        }
        let above = objects.ancestry(object).skip(1).find(|&ancestor| objects.body(ancestor).is_some());
        if let Some(body) = above {
            self.start_rigid_bodies().note(body);
        }
    }

    /// Brings Rapier's copy of an object up to date. The indexes must be up to date, and the object must not be a part
    /// of a body above it.
    pub(super) fn update_link(&mut self, objects: &mut Objects, object: Object) {
        let (pose, body) = (pose_of(&objects.global(object)), objects.body(object));
        let Some(mut rigid_bodies) = self.rigid_bodies.take() else { return };
        let carried = if body.is_some() { objects.carried_by(object) } else { Vec::new() };
        let parts = [object].into_iter().chain(carried.into_iter().filter(|&part| objects.is_free_to_join(part)));
        let colliders: SmallVec<[_; 1]> =
            parts.filter_map(|part| self.colliders.get(part).zip(objects.component(part))).collect();
        rigid_bodies.update(object, objects.nodes[object].serial, pose, body, &colliders);
        drop(colliders);
        self.rigid_bodies = Some(rigid_bodies);
    }
}
