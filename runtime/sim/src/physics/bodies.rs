//! Rigid bodies: pushing them, and stepping them.

use glam::Vec3;
use rapier3d::prelude::RigidBody;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::PhysicsWorld;
use super::crowds::{Crowd, Overcrowded};
use super::impacts::ContactHooks;
use super::index::pose_of;
use super::rigid_bodies::{MAX_SPEED, substeps};
use crate::cores;
use crate::error::{Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::{Space, move_to_global};
use crate::math::rotation;
use crate::math::transform::{MAX_MAGNITUDE, in_range};
use crate::motion::sphere::SphereLock;

/// With fewer bodies awake, a step takes longer on two cores than on one.
const MIN_BODIES_TO_SHARE: usize = 300;
/// The fastest that a body may spin, in radians a second.
const MAX_SPIN: f32 = 1000.0;
/// A body may sleep below the speed that its gravity gives it in this many seconds, and so never while it drifts.
const SLEEP_SECONDS: f32 = 0.005;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// The mass in kg.
    pub mass: f32,
    /// Roughly the part of its speed, and of its spin, that the body loses in a second.
    pub drag: f32,
    pub spin_drag: f32,
    /// Whether contacts and torques may turn the body.
    pub turns: bool,
}

/// What a body was last given.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct LastGravity {
    gravity: Option<Vec3>,
    /// The body's up direction, if it is locked to a sphere.
    up: Option<Vec3>,
}

impl Objects {
    pub fn body(&self, object: Object) -> Option<Body> {
        self.component(object)
    }

    /// Returns how many ancestors an object has. `known` remembers the answers, or a deep hierarchy would be climbed
    /// again and again.
    fn depth(&self, object: Object, known: &mut FxHashMap<Object, usize>) -> usize {
        let Some(parent) = self.parent(object) else { return 0 };
        let unknown: Vec<_> = self.ancestry(parent).take_while(|ancestor| !known.contains_key(ancestor)).collect();
        for ancestor in unknown.into_iter().rev() {
            known.insert(ancestor, self.parent(ancestor).map_or(0, |above| known[&above] + 1));
        }
        known[&parent] + 1
    }
}

impl PhysicsWorld {
    /// Gives an object a body, or takes it away. A body that is replaced keeps its velocity.
    pub fn set_body(&mut self, objects: &mut Objects, object: Object, body: Option<Body>) -> Result<()> {
        if body.is_some() && self.colliders.get(object).is_some_and(|volume| !volume.collision_shape.is_convex()) {
            return Err(WorldError::HollowBody);
        }
        objects.set_component(object, body);
        objects.set_component(object, body.map(|_| LastGravity::default()));
        if body.is_some() {
            objects.nodes.watch(object);
            self.start_rigid_bodies();
        }
        self.sync(objects);
        self.note_compound_change(objects, object);
        let concerned =
            objects.carried_by(object).into_iter().chain([object]).filter(|&it| objects.nodes[it].is_watched());
        if let Some(rigid_bodies) = &mut self.rigid_bodies {
            concerned.for_each(|object| rigid_bodies.note(object));
        }
        self.update_link(objects, object);
        Ok(())
    }

    /// Returns a body's velocity in m/s. For another object it is what its last `move_and_slide` left, or else zero.
    pub fn linear_velocity(&self, objects: &Objects, object: Object) -> Vec3 {
        self.rigid(object).map_or_else(|| objects.character_velocity(object), RigidBody::linvel)
    }

    /// Returns a body's angular velocity in radians a second. It is zero for any other object.
    pub fn angular_velocity(&self, object: Object) -> Vec3 {
        self.rigid(object).map_or(Vec3::ZERO, RigidBody::angvel)
    }

    pub fn set_linear_velocity(&mut self, objects: &mut Objects, object: Object, velocity: Vec3) -> Result<()> {
        self.push(objects, object, |rigid| rigid.set_linvel(velocity, true))
    }

    pub fn set_angular_velocity(&mut self, objects: &mut Objects, object: Object, velocity: Vec3) -> Result<()> {
        self.push(objects, object, |rigid| rigid.set_angvel(velocity, true))
    }

    /// Adds a force in newtons and a torque in newton metres, for the next step alone.
    pub fn add_force(&mut self, objects: &mut Objects, object: Object, force: Vec3, torque: Vec3) -> Result<()> {
        self.push(objects, object, |rigid| {
            rigid.add_force(force, true);
            rigid.add_torque(torque, true);
        })
    }

    /// Applies an impulse in newton seconds, at a global point or else at the centre of mass.
    pub fn add_impulse(
        &mut self,
        objects: &mut Objects,
        object: Object,
        impulse: Vec3,
        point: Option<Vec3>,
    ) -> Result<()> {
        self.push(objects, object, |rigid| {
            rigid.apply_impulse_at_point(impulse, point.unwrap_or(rigid.center_of_mass()), true)
        })
    }

    pub fn add_angular_impulse(&mut self, objects: &mut Objects, object: Object, impulse: Vec3) -> Result<()> {
        self.push(objects, object, |rigid| rigid.apply_torque_impulse(impulse, true))
    }

    /// Returns whether a body moved that an orbit or a lock may depend on.
    pub(crate) fn step_bodies(&mut self, objects: &mut Objects) -> Result<bool, Overcrowded> {
        self.drop_dead_joints(objects);
        self.rigid_bodies.take_if(|rigid_bodies| rigid_bodies.bodies.is_empty());
        let bodies: Vec<_> =
            self.rigid_bodies.iter().flat_map(|rigid_bodies| rigid_bodies.bodies.values().copied()).collect();
        if bodies.is_empty() {
            return Ok(false);
        }
        self.update_rigid_bodies(objects);
        if !self.fits(objects, Crowd::Bodies, |_| true) {
            return Err(Overcrowded);
        }
        bodies.iter().for_each(|&object| self.apply_gravity(objects, object));
        self.link_joints(objects);
        let momenta = self.expected_momenta();
        let Some(rigid_bodies) = &mut self.rigid_bodies else { return Ok(false) };
        rigid_bodies.set_step(&self.clock);

        let handles: Vec<_> = bodies.iter().map(|object| rigid_bodies.links[object].handle).collect();
        let motion = |rigid: &RigidBody| [rigid.center_of_mass(), rigid.linvel(), rigid.angvel()];
        let motions = handles.iter().map(|&handle| (handle, motion(&rigid_bodies.rapier.bodies[handle]))).collect();
        let (nodes, colliders, owners) = (&objects.nodes, &self.colliders, &rigid_bodies.owners);
        let hooks = ContactHooks {
            nodes,
            colliders,
            owners,
            joined: &rigid_bodies.joined,
            motions,
            solved: Default::default(),
        };
        let rapier = &mut rigid_bodies.rapier;
        let is_large = rapier.islands.num_active_bodies() >= MIN_BODIES_TO_SHARE;
        cores::run_library(is_large, || rapier.step_with_events(&hooks, &hooks));
        self.impacts = hooks.impacts(&mut rigid_bodies.pressing);
        self.joints.measure(rigid_bodies, &momenta);

        let mut moved = Vec::new();
        for (object, handle) in bodies.into_iter().zip(handles) {
            let (rigid, before) = (&mut rigid_bodies.rapier.bodies[handle], rigid_bodies.links[&object].pose);
            rigid.reset_forces(false);
            rigid.reset_torques(false);
            limit(rigid);
            // A body stops at the edge of what the world can hold.
            if !in_range(rigid.translation()) || !rigid.rotation().is_finite() || !rigid.is_enabled() {
                rigid.set_enabled(true);
                rigid.set_vels(Default::default(), false);
                rigid.set_position(before, false);
            } else if *rigid.position() != before && (!rigid.is_sleeping() || objects.nodes[object].parent.is_some()) {
                moved.push((object, *rigid.position()));
            }
        }
        // Parents first, since moving one moves its children.
        let mut depths = FxHashMap::default();
        moved.sort_by_cached_key(|&(object, _)| objects.depth(object, &mut depths));
        for &(object, pose) in &moved {
            move_to_global(&mut objects.nodes, object, pose.translation.as_dvec3());
            objects.set_rotation(object, pose.rotation, Space::Global);
            let pose = pose_of(&objects.global(object));
            if let Some(link) = self.start_rigid_bodies().links.get_mut(&object) {
                link.pose = pose;
            }
        }
        for &(object, _) in &moved {
            self.undo_tunnelling(objects, object);
        }
        self.start_rigid_bodies().end_step();
        Ok(moved
            .iter()
            .map(|&(object, _)| &objects.nodes[object])
            .any(|node| node.following.follows || node.following.leads || node.has_children()))
    }

    /// Gives a body its gravity for one step. One that is locked to a sphere needs none: its velocity is carried round.
    fn apply_gravity(&mut self, objects: &mut Objects, object: Object) {
        let up = objects.component::<SphereLock>(object).map(|_| objects.rotation(object, Space::Global) * Vec3::Y);
        let stride = self.linear_velocity(objects, object) * self.clock.step_seconds() as f32;
        // With gravity taken this part of the stride ahead, an orbit keeps its energy.
        let lead = 0.5 - 0.5 / substeps(&self.clock) as f32;
        let gravity = if up.is_some() { Vec3::ZERO } else { self.gravity_ahead(objects, object, stride * lead) };
        let thickness = self.start_rigid_bodies().links[&object].thickness();
        let Some(last) = objects
            .component_mut(object)
            .map(|memory| std::mem::replace(memory, LastGravity { gravity: Some(gravity), up }))
        else {
            return;
        };
        let Some(rigid) = self.rigid_mut(object) else { return };
        if let Some(up) = up {
            let turn = rotation::from_to(last.up.unwrap_or(up).as_dvec3(), up.as_dvec3()).as_quat();
            rigid.set_linvel((turn * rigid.linvel()).reject_from_normalized(up), false);
        }
        // Rapier sweeps a body that is marked as fast against all but others so marked. Looking ahead covers those.
        let is_fast = stride.length() > thickness / 2.0;
        rigid.enable_ccd(is_fast);
        rigid.set_soft_ccd_prediction(if is_fast { 2.0 * stride.length() } else { 0.0 });
        let has_changed = last.gravity.is_none_or(|last| !gravity.abs_diff_eq(last, 1e-4 * gravity.length()));
        if has_changed {
            rigid.activation_mut().normalized_linear_threshold = (gravity.length() * SLEEP_SECONDS).min(0.05);
        }
        rigid.add_force(gravity * rigid.mass(), has_changed);
    }

    pub(super) fn push(
        &mut self,
        objects: &mut Objects,
        object: Object,
        push: impl FnOnce(&mut RigidBody),
    ) -> Result<()> {
        objects.body(object).ok_or(WorldError::NotABody)?;
        self.sync(objects);
        self.update_link(objects, object);
        let rigid = self.rigid_mut(object).ok_or(WorldError::NotABody)?;
        push(rigid);
        limit(rigid);
        Ok(())
    }

    fn rigid(&self, object: Object) -> Option<&RigidBody> {
        let rigid_bodies = self.rigid_bodies.as_ref()?;
        Some(&rigid_bodies.rapier.bodies[rigid_bodies.links.get(&object)?.handle]).filter(|rigid| rigid.is_dynamic())
    }

    pub(super) fn rigid_mut(&mut self, object: Object) -> Option<&mut RigidBody> {
        let rigid_bodies = self.rigid_bodies.as_mut()?;
        Some(&mut rigid_bodies.rapier.bodies[rigid_bodies.links.get(&object)?.handle])
            .filter(|rigid| rigid.is_dynamic())
    }
}

/// Keeps a huge push on a tiny mass from leaving the range of a float.
fn limit(rigid: &mut RigidBody) {
    let within = |v: Vec3, most: f32| {
        if v.is_finite() { v.as_dvec3().clamp_length_max(most.into()).as_vec3() } else { Vec3::ZERO }
    };
    let (linear, angular) = (within(rigid.linvel(), MAX_SPEED), within(rigid.angvel(), MAX_SPIN));
    if (linear, angular) != (rigid.linvel(), rigid.angvel()) {
        rigid.set_linvel(linear, false);
        rigid.set_angvel(angular, false);
    }
    if !in_range(rigid.user_force()) || !in_range(rigid.user_torque()) {
        let (force, torque) = (within(rigid.user_force(), MAX_MAGNITUDE), within(rigid.user_torque(), MAX_MAGNITUDE));
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        rigid.add_force(force, false);
        rigid.add_torque(torque, false);
    }
}
