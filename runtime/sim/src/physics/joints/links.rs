//! Rapier's copies of the joints.

use glam::Vec3;
use rapier3d::prelude::{
    GenericJoint, ImpulseJointHandle, JointAxesMask, JointAxis, Pose, RigidBodyBuilder, RigidBodyHandle, RigidBodyType,
    RopeJoint, SpringJoint,
};
use serde::{Deserialize, Serialize};

use super::{JointKind, PlacedJoint};
use crate::hierarchy::Objects;
use crate::physics::PhysicsWorld;
use crate::physics::index::pose_of;
use crate::physics::rigid_bodies::{MAX_STRIDE, RigidBodies};

/// The substeps that jointed bodies get beyond the others'. With fewer, light links give way under a heavy load.
pub(in crate::physics) const EXTRA_SUBSTEPS: usize = 12;
/// How hard a motor makes up a difference in speed, in 1/s. It is so high that only the motor's force holds it back.
const MOTOR_GAIN: f32 = 1e5;

#[derive(Serialize, Deserialize)]
pub(in crate::physics) struct JointLink {
    pub(super) handle: ImpulseJointHandle,
    pub(super) bodies: [RigidBodyHandle; 2],
    /// The stand-in for an end that is on no body.
    anchor: Option<RigidBodyHandle>,
    /// What Rapier was last given.
    given: GenericJoint,
}

impl PlacedJoint {
    /// Returns the joint for Rapier, between these frames on two bodies.
    fn for_rapier(&self, [other, own]: [Pose; 2]) -> GenericJoint {
        let mut data = match self.joint.kind {
            JointKind::Fixed => GenericJoint::new(JointAxesMask::LOCKED_FIXED_AXES),
            JointKind::Hinge => GenericJoint::new(JointAxesMask::LOCKED_REVOLUTE_AXES),
            JointKind::Slider => GenericJoint::new(JointAxesMask::LOCKED_PRISMATIC_AXES),
            JointKind::Ball => GenericJoint::new(JointAxesMask::LOCKED_SPHERICAL_AXES),
            JointKind::Rope => RopeJoint::new(self.length).data,
            JointKind::Spring { stiffness, damping } => SpringJoint::new(self.length, stiffness, damping).data,
        };
        data.set_local_frame1(other).set_local_frame2(own).set_contacts_enabled(self.joint.collides);
        let is_hinge = self.joint.kind == JointKind::Hinge;
        let (axis, unit) = if is_hinge { (JointAxis::AngX, 1f32.to_radians()) } else { (JointAxis::LinX, 1.0) };
        if let Some(limits) = self.joint.limits {
            data.set_limits(axis, limits.map(|limit| limit * unit));
        }
        if let Some(motor) = self.joint.motor {
            data.set_motor_velocity(axis, motor.speed * unit, MOTOR_GAIN).set_motor_max_force(axis, motor.force);
        }
        data
    }
}

impl RigidBodies {
    fn unlink(&mut self, link: JointLink) {
        self.rapier.remove_impulse_joint(link.handle);
        link.anchor.into_iter().for_each(|anchor| drop(self.rapier.remove_body(anchor)));
    }

    /// Moves a stand-in, and returns whether it has moved.
    fn move_anchor(&mut self, anchor: RigidBodyHandle, pose: Pose) -> bool {
        let rigid = &mut self.rapier.bodies[anchor];
        let has_moved = *rigid.position() != pose;
        if has_moved && rigid.translation().distance(pose.translation) > MAX_STRIDE {
            rigid.set_position(pose, true);
        } else if has_moved {
            rigid.set_body_type(RigidBodyType::KinematicPositionBased, true);
            rigid.set_next_kinematic_position(pose);
        }
        has_moved
    }

    pub(super) fn shift_anchors(&mut self, offset: Vec3) {
        for anchor in self.joints.values().filter_map(|link| link.anchor) {
            let rigid = &mut self.rapier.bodies[anchor];
            rigid.set_translation(rigid.translation() + offset, false);
        }
    }

    /// Brings a joint's link up to date, or makes it. Returns None if the joint has no body to act on just now.
    fn link(&mut self, objects: &mut Objects, placed: &PlacedJoint, old: Option<JointLink>) -> Option<JointLink> {
        let holders = placed.ends.map(|end| objects.body_holding(end.object?));
        let handles = holders.map(|holder| Some(self.links.get(&holder?)?.handle));
        let is_current = |link: &JointLink| {
            link.bodies.map(|body| Some(body).filter(|_| link.anchor != Some(body))) == handles
                && self.rapier.impulse_joints.contains(link.handle)
        };
        let (kept, outdated) = if old.as_ref().is_some_and(is_current) { (old, None) } else { (None, old) };
        outdated.into_iter().for_each(|link| self.unlink(link));
        if handles[0] == handles[1] {
            return None;
        }

        let globals = placed.ends.map(|end| end.global(objects));
        let given = placed.for_rapier([0, 1].map(|end| match holders[end] {
            holder if holder.is_some() && holder == placed.ends[end].object => placed.ends[end].frame,
            Some(holder) => pose_of(&objects.global(holder)).inv_mul(&globals[end]),
            None => Pose::IDENTITY,
        }));
        let anchor_pose = globals[usize::from(handles[0].is_some())];
        let mut link = kept.unwrap_or_else(|| {
            let mut anchor = None;
            let mut stand_in = || *anchor.insert(self.rapier.insert_body(RigidBodyBuilder::fixed().pose(anchor_pose)));
            let bodies = handles.map(|handle| handle.unwrap_or_else(&mut stand_in));
            for body in handles.into_iter().flatten() {
                self.rapier.bodies[body].set_additional_solver_iterations(EXTRA_SUBSTEPS);
            }
            JointLink { handle: self.rapier.insert_impulse_joint(bodies[0], bodies[1], given), bodies, anchor, given }
        });
        if std::mem::replace(&mut link.given, given) != given {
            self.rapier.impulse_joints.get_mut(link.handle, true)?.data = given;
        }
        let has_moved = link.anchor.is_some_and(|anchor| self.move_anchor(anchor, anchor_pose));
        if has_moved || placed.joint.motor.is_some_and(|motor| motor.speed != 0.0) {
            handles.into_iter().flatten().for_each(|body| self.rapier.wake_up(body, true));
        }
        if let (false, Some(other), Some(own)) =
            (placed.joint.collides, holders[0].or(placed.ends[0].object), holders[1].or(placed.ends[1].object))
        {
            self.joined.extend([[other, own], [own, other]]);
        }
        Some(link)
    }
}

impl PhysicsWorld {
    /// Brings Rapier's joints up to date. Its bodies must be so already.
    pub(in crate::physics) fn link_joints(&mut self, objects: &mut Objects) {
        let Some(rigid_bodies) = &mut self.rigid_bodies else { return };
        let mut old = std::mem::take(&mut rigid_bodies.joints);
        rigid_bodies.joined.clear();
        for placed in self.joints.placed.values() {
            let link = rigid_bodies.link(objects, placed, old.remove(&placed.number));
            rigid_bodies.joints.extend(link.map(|link| (placed.number, link)));
        }
        old.into_values().for_each(|link| rigid_bodies.unlink(link));
    }
}
