//! Rigid bodies: pushing them, and stepping them.

use glam::Vec3;
use rapier3d::prelude::RigidBody;
use rustc_hash::FxHashMap;

use super::impacts::Referee;
use super::index::pose_of;
use super::mirror::MAX_SPEED;
use super::{Crowd, Overcrowded};
use crate::followers::carry_to;
use crate::sphere::Lock;
use crate::transform::{MAX_MAGNITUDE, in_range};
use crate::{Error, Object, Result, Space, TICK_SECONDS, World, rotation};

/// In radians a second.
const MAX_SPIN: f32 = 1000.0;
/// A body may sleep below the speed that its gravity gives it in this many seconds, and so never while it drifts.
const SLEEP_SECONDS: f32 = 0.005;
/// The part of a tick's travel ahead at which gravity is taken. With Rapier's four substeps, an orbit then keeps its
/// energy.
const GRAVITY_LEAD: f32 = 3.0 / 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// In kg.
    pub mass: f32,
    /// The part of its speed, and of its spin, that it loses in a second, roughly.
    pub drag: f32,
    pub spin_drag: f32,
    /// False keeps contacts and torques from turning it.
    pub turns: bool,
}

/// What a body was last given.
#[derive(Clone, Copy, Default)]
struct Memory {
    gravity: Option<Vec3>,
    /// If it is locked to a sphere.
    up: Option<Vec3>,
}

impl World {
    pub fn body(&self, object: Object) -> Option<Body> {
        self.component(object)
    }

    /// A body that is changed keeps its velocity.
    pub fn set_body(&mut self, object: Object, body: Option<Body>) -> Result<()> {
        if body.is_some() && self.physics.colliders.get(object).is_some_and(|volume| !volume.form.is_convex()) {
            return Err(Error::HollowBody);
        }
        self.set_component(object, body);
        self.set_component(object, body.map(|_| Memory::default()));
        if body.is_some() {
            self.nodes.watch(object);
            self.start_mirror();
        }
        self.sync_physics();
        self.note_compound_change(object);
        let concerned = self.carried_by(object).into_iter().chain([object]).filter(|&it| self.nodes[it].physical);
        if let Some(mirror) = &mut self.physics.mirror {
            concerned.for_each(|object| mirror.note(object));
        }
        self.update_link(object);
        Ok(())
    }

    /// In m/s: a body's, or what the last `move_and_slide` left, or else zero.
    pub fn linear_velocity(&self, object: Object) -> Vec3 {
        self.rigid(object).map_or_else(|| self.walking_velocity(object), RigidBody::linvel)
    }

    /// In radians a second; zero unless it is a body.
    pub fn angular_velocity(&self, object: Object) -> Vec3 {
        self.rigid(object).map_or(Vec3::ZERO, RigidBody::angvel)
    }

    pub fn set_linear_velocity(&mut self, object: Object, velocity: Vec3) -> Result<()> {
        self.push(object, |rigid| rigid.set_linvel(velocity, true))
    }

    pub fn set_angular_velocity(&mut self, object: Object, velocity: Vec3) -> Result<()> {
        self.push(object, |rigid| rigid.set_angvel(velocity, true))
    }

    /// In newtons and newton metres, for the next step alone.
    pub fn add_force(&mut self, object: Object, force: Vec3, torque: Vec3) -> Result<()> {
        self.push(object, |rigid| {
            rigid.add_force(force, true);
            rigid.add_torque(torque, true);
        })
    }

    /// In newton seconds, at a global point or else at the centre of mass.
    pub fn add_impulse(&mut self, object: Object, impulse: Vec3, point: Option<Vec3>) -> Result<()> {
        self.push(object, |rigid| rigid.apply_impulse_at_point(impulse, point.unwrap_or(rigid.center_of_mass()), true))
    }

    pub fn add_angular_impulse(&mut self, object: Object, impulse: Vec3) -> Result<()> {
        self.push(object, |rigid| rigid.apply_torque_impulse(impulse, true))
    }

    /// Returns whether a body moved that an orbit or a lock may depend on.
    pub(super) fn step_bodies(&mut self) -> Result<bool, Overcrowded> {
        self.physics.mirror.take_if(|mirror| mirror.bodies.is_empty());
        let bodies: Vec<_> = self.physics.mirror.iter().flat_map(|mirror| mirror.bodies.values().copied()).collect();
        if bodies.is_empty() {
            return Ok(false);
        }
        self.update_mirror();
        if !self.fits(Crowd::Bodies, |_| true) {
            return Err(Overcrowded);
        }
        bodies.iter().for_each(|&object| self.weigh(object));
        let Some(mirror) = &mut self.physics.mirror else { return Ok(false) };

        let handles: Vec<_> = bodies.iter().map(|object| mirror.links[object].handle).collect();
        let motion = |rigid: &RigidBody| [rigid.center_of_mass(), rigid.linvel(), rigid.angvel()];
        let motions = handles.iter().map(|&handle| (handle, motion(&mirror.rapier.bodies[handle]))).collect();
        let (nodes, colliders, owners) = (&self.nodes, &self.physics.colliders, &mirror.owners);
        let referee = Referee { nodes, colliders, owners, motions, solved: Default::default() };
        mirror.rapier.step_with_events(&referee, &referee);
        self.physics.impacts = referee.impacts(&mut mirror.pressing);

        let mut moved = Vec::new();
        for (object, handle) in bodies.into_iter().zip(handles) {
            let (rigid, before) = (&mut mirror.rapier.bodies[handle], mirror.links[&object].pose);
            rigid.reset_forces(false);
            rigid.reset_torques(false);
            limit(rigid);
            // A body stops at the edge of what the world can hold.
            if !in_range(rigid.translation()) || !rigid.rotation().is_finite() || !rigid.is_enabled() {
                rigid.set_enabled(true);
                rigid.set_vels(Default::default(), false);
                rigid.set_position(before, false);
            } else if *rigid.position() != before && (!rigid.is_sleeping() || self.nodes[object].parent.is_some()) {
                moved.push((object, *rigid.position()));
            }
        }
        // Parents first, since moving one moves its children.
        let mut depths = FxHashMap::default();
        moved.sort_by_cached_key(|&(object, _)| self.depth(object, &mut depths));
        for &(object, pose) in &moved {
            carry_to(&mut self.nodes, object, pose.translation.as_dvec3());
            self.set_rotation(object, pose.rotation, Space::Global);
            let pose = pose_of(&self.global(object));
            if let Some(link) = self.start_mirror().links.get_mut(&object) {
                link.pose = pose;
            }
        }
        for &(object, _) in &moved {
            self.undo_tunnelling(object);
        }
        self.start_mirror().end_step();
        Ok(moved
            .iter()
            .map(|&(object, _)| &self.nodes[object])
            .any(|node| node.follows || node.leads || node.has_children()))
    }

    /// How many ancestors it has. `known` remembers the answers, or a deep hierarchy would be climbed again and again.
    fn depth(&self, object: Object, known: &mut FxHashMap<Object, usize>) -> usize {
        let Some(parent) = self.parent(object) else { return 0 };
        let unknown: Vec<_> = self.lineage(parent).take_while(|ancestor| !known.contains_key(ancestor)).collect();
        for ancestor in unknown.into_iter().rev() {
            known.insert(ancestor, self.parent(ancestor).map_or(0, |above| known[&above] + 1));
        }
        known[&parent] + 1
    }

    /// Gives a body its gravity for one step. One that is locked to a sphere needs none: its velocity is carried round.
    fn weigh(&mut self, object: Object) {
        let up = self.component::<Lock>(object).map(|_| self.rotation(object, Space::Global) * Vec3::Y);
        let stride = self.linear_velocity(object) * TICK_SECONDS as f32;
        let gravity = if up.is_some() { Vec3::ZERO } else { self.gravity_ahead(object, stride * GRAVITY_LEAD) };
        let thickness = self.start_mirror().links[&object].thickness();
        let Some(last) =
            self.component_mut(object).map(|memory| std::mem::replace(memory, Memory { gravity: Some(gravity), up }))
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

    fn push(&mut self, object: Object, push: impl FnOnce(&mut RigidBody)) -> Result<()> {
        self.body(object).ok_or(Error::NotABody)?;
        self.sync_physics();
        self.update_link(object);
        let rigid = self.rigid_mut(object).ok_or(Error::NotABody)?;
        push(rigid);
        limit(rigid);
        Ok(())
    }

    fn rigid(&self, object: Object) -> Option<&RigidBody> {
        let mirror = self.physics.mirror.as_ref()?;
        Some(&mirror.rapier.bodies[mirror.links.get(&object)?.handle]).filter(|rigid| rigid.is_dynamic())
    }

    pub(super) fn rigid_mut(&mut self, object: Object) -> Option<&mut RigidBody> {
        let mirror = self.physics.mirror.as_mut()?;
        Some(&mut mirror.rapier.bodies[mirror.links.get(&object)?.handle]).filter(|rigid| rigid.is_dynamic())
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
