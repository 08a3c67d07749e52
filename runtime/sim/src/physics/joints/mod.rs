//! Joints: what holds a body to another object, or to the world.
//!
//! A joint belongs to an object, under a name. `links` keeps Rapier's copies in step, and `loads` measures what each
//! joint bears, and breaks it.

mod links;
mod loads;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{DVec3, Vec3};
use rapier3d::math::Pose;
use serde::{Deserialize, Serialize};

pub(super) use self::links::{EXTRA_SUBSTEPS, JointLink};
use super::PhysicsWorld;
use super::index::pose_of;
use crate::error::{Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::math::rotation;
use crate::math::transform::in_range;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum JointKind {
    Fixed,
    /// It turns about the axis.
    Hinge,
    /// It moves along the axis.
    Slider,
    Ball,
    Rope,
    /// The stiffness is in N/m, and the damping in N s/m.
    Spring {
        stiffness: f32,
        damping: f32,
    },
}

/// What drives a hinge or a slider.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motor {
    /// In degrees or metres a second.
    pub speed: f32,
    /// The most that it may use, in newton metres or newtons.
    pub force: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    pub kind: JointKind,
    /// The other end, or None for the world.
    pub to: Option<Object>,
    /// Where the joint is and, at unit length, its axis, in the local space of its own object.
    pub at: Vec3,
    pub axis: Vec3,
    /// Where a rope or a spring ends, in the local space of `to`. By default that is the origin of `to` or, in the
    /// world, where `at` is.
    pub to_at: Option<Vec3>,
    /// The length of a rope or a spring. By default it is how far apart the ends are.
    pub length: Option<f32>,
    /// The least and the most that a hinge turns or a slider moves, in degrees or metres from where it is made.
    pub limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
    /// The force in newtons that breaks it, which is infinite if none does.
    pub breaks_at: f32,
    /// Whether the two ends still collide with each other.
    pub collides: bool,
}

impl Joint {
    fn has_length(&self) -> bool {
        matches!(self.kind, JointKind::Rope | JointKind::Spring { .. })
    }

    fn has_same_ends(&self, other: &Self) -> bool {
        std::mem::discriminant(&self.kind) == std::mem::discriminant(&other.kind)
            && (self.to, self.at, self.axis, self.to_at) == (other.to, other.at, other.axis, other.to_at)
    }
}

/// One end of a joint: a frame whose X is the axis, on an object or in the world.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct JointEnd {
    pub object: Option<Object>,
    /// The frame is not scaled with the object.
    pub frame: Pose,
}

impl JointEnd {
    fn global(&self, objects: &mut Objects) -> Pose {
        self.object.map_or(self.frame, |object| pose_of(&objects.global(object)) * self.frame)
    }
}

#[derive(Serialize, Deserialize)]
struct PlacedJoint {
    /// A number that no other joint has had.
    number: u64,
    joint: Joint,
    /// The other end, and then that of its own object.
    ends: [JointEnd; 2],
    length: f32,
    /// What it bore in the last step, in newtons.
    force: f32,
}

impl PlacedJoint {
    fn is_alive(&self, objects: &Objects) -> bool {
        self.ends.iter().filter_map(|end| end.object).all(|object| objects.is_alive(object))
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Joints {
    /// The joints by their objects' serial numbers and their names.
    placed: BTreeMap<(u64, Arc<str>), PlacedJoint>,
    made: u64,
    /// The joints that broke in the last step, until they are handed out.
    broken: Vec<(Object, Arc<str>)>,
}

impl Objects {
    /// Returns the object itself if it has a body, or else the nearest ancestor that has.
    fn body_holding(&self, object: Object) -> Option<Object> {
        self.ancestry(object).find(|&it| self.body(it).is_some())
    }
}

impl PhysicsWorld {
    /// Gives an object a joint of this name, or takes it away. One that only gets another motor, limits, length or
    /// strength keeps its place. Any other is made as the objects now stand.
    pub fn set_joint(
        &mut self,
        objects: &mut Objects,
        object: Object,
        name: &Arc<str>,
        joint: Option<Joint>,
    ) -> Result<()> {
        let key = (objects.serial(object), name.clone());
        let Some(joint) = joint else {
            self.joints.placed.remove(&key);
            return Ok(());
        };
        let body = objects.body_holding(object).ok_or(WorldError::NotABody)?;
        if joint.to.and_then(|to| objects.body_holding(to)) == Some(body) {
            return Err(WorldError::JointToItself);
        }
        if let Some(placed) = self.joints.placed.get_mut(&key).filter(|old| old.joint.has_same_ends(&joint)) {
            (placed.joint, placed.length) = (joint, joint.length.unwrap_or(placed.length));
            return Ok(());
        }

        let own = objects.frame(object);
        let axis = own.transform.rotation * joint.axis;
        let here = Pose::from_parts(own.point_out(joint.at), rotation::from_to(DVec3::X, axis.as_dvec3()).as_quat());
        let there = match joint.to {
            _ if !joint.has_length() => here.translation,
            Some(to) => objects.frame(to).point_out(joint.to_at.unwrap_or_default()),
            None => joint.to_at.unwrap_or(here.translation),
        };
        if !(in_range(here.translation) && in_range(there)) {
            return Err(WorldError::OutOfRange);
        }
        let ends =
            [(joint.to, Pose::from_parts(there, here.rotation)), (Some(object), here)].map(|(object, global)| {
                JointEnd { object, frame: object.map_or(global, |it| pose_of(&objects.global(it)).inv_mul(&global)) }
            });
        self.joints.made += 1;
        let length = joint.length.unwrap_or(there.distance(here.translation));
        self.joints.placed.insert(key, PlacedJoint { number: self.joints.made, joint, ends, length, force: 0.0 });
        Ok(())
    }

    /// Returns how a joint stands, and the newtons that it bore in the last step. How it stands is a hinge's degrees,
    /// a slider's metres, and for any other the metres between its ends.
    pub fn joint_state(&self, objects: &mut Objects, object: Object, name: &str) -> Option<(f32, f32)> {
        let placed =
            self.joints.placed.get(&(objects.serial(object), name.into())).filter(|it| it.is_alive(objects))?;
        let [other, own] = placed.ends.map(|end| end.global(objects));
        let relative = other.inv_mul(&own);
        let position = match placed.joint.kind {
            JointKind::Hinge => {
                let turn = if relative.rotation.w < 0.0 { -relative.rotation } else { relative.rotation };
                2.0 * libm::atan2f(turn.x, turn.w).to_degrees()
            }
            JointKind::Slider => relative.translation.x,
            _ => relative.translation.length(),
        };
        Some((position, placed.force))
    }

    /// Returns the joints that broke in the last step, each with its object, oldest first.
    pub fn take_broken_joints(&mut self) -> Vec<(Object, Arc<str>)> {
        std::mem::take(&mut self.joints.broken)
    }

    /// Forgets the joints that have lost an end.
    pub(crate) fn drop_dead_joints(&mut self, objects: &Objects) {
        self.joints.placed.retain(|_, placed| placed.is_alive(objects));
    }

    /// Returns each joint with its two ends, of which the second is on its own object.
    pub(crate) fn joint_ends(&self, objects: &Objects) -> impl Iterator<Item = (Joint, [JointEnd; 2])> {
        self.joints.placed.values().filter(|it| it.is_alive(objects)).map(|it| (it.joint, it.ends))
    }

    pub(super) fn shift_joints(&mut self, offset: Vec3) {
        let ends = self.joints.placed.values_mut().flat_map(|placed| &mut placed.ends);
        ends.filter(|end| end.object.is_none()).for_each(|end| end.frame.translation += offset);
        if let Some(rigid_bodies) = &mut self.rigid_bodies {
            rigid_bodies.shift_anchors(offset);
        }
    }
}
