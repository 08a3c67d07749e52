//! Spherical worlds: objects held on a sphere with +Y outward, which steer in their own frame.

use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

use crate::error::{Result, WorldError};
use crate::hierarchy::Objects;
use crate::hierarchy::center::Center;
use crate::hierarchy::handle::Object;
use crate::hierarchy::spaces::{Space, move_to_global};
use crate::math::rotation::{self, PARALLEL};
use crate::math::transform::in_range;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct SphereLock {
    pub center: Center,
    radius: f64,
    /// Where the centre was when the object was last held. Measuring from here carries the object along with
    /// a centre that moves. It is in parent space, so that a child of the centre is not carried twice.
    pub anchor: DVec3,
}

/// A locked object's place on its sphere, in global space.
struct SpherePose {
    center: DVec3,
    radius: f64,
    /// The object's rotation, whose +Y is the way out from the centre.
    rotation: DQuat,
}

impl SpherePose {
    fn up(&self) -> DVec3 {
        self.rotation * DVec3::Y
    }
}

impl Objects {
    /// Holds the object `radius` from `center`, now and in every step. The radius must be positive.
    pub fn lock(&mut self, object: Object, center: Center, radius: f64) -> Result<()> {
        let middle = center.position(&mut self.nodes);
        let outward = (self.position(object) - middle).normalize_or(DVec3::Y);
        if !in_range((middle + outward * radius).as_vec3()) {
            return Err(WorldError::OutOfRange);
        }
        self.follow(object, center)?;
        self.set_component(object, Some(SphereLock { center, radius, anchor: DVec3::ZERO }));
        self.reanchor_lock(object);
        self.snap_to_sphere(object);
        Ok(())
    }

    /// Returns the centre that an object is locked to, if it is locked. A centre that was removed has become a point.
    pub fn lock_center(&self, object: Object) -> Option<Center> {
        self.component::<SphereLock>(object).map(|lock| lock.center)
    }

    pub fn unlock(&mut self, object: Object) {
        self.set_component::<SphereLock>(object, None);
    }

    /// Covers exactly that many metres of the great circle, carrying the heading along.
    pub fn move_on_sphere(&mut self, object: Object, right: f64, forward: f64) -> Result<()> {
        let mut sphere_pose = self.sphere_pose(object).ok_or(WorldError::NotLocked)?;
        let stride = DVec3::new(right, 0.0, -forward);
        if let Some(axis) = DVec3::Y.cross(stride).try_normalize() {
            sphere_pose.rotation *= rotation::about_unit(axis, (stride.length() / sphere_pose.radius).to_degrees());
        }
        self.stand(object, &sphere_pose);
        Ok(())
    }

    /// Turns about its own up, the shortest way. Toward the same spot or the antipode every heading is as
    /// good as another, so it does not turn.
    pub fn turn_toward(&mut self, object: Object, other: Object, max_degrees: f64) -> Result<()> {
        let mut sphere_pose = self.sphere_pose(object).ok_or(WorldError::NotLocked)?;
        let target = sphere_pose.rotation.conjugate() * self.offset_from(sphere_pose.center, other);
        // Positions are rounded more coarsely far from the origin.
        let noise = PARALLEL * target.length() + f64::from(f32::EPSILON) * sphere_pose.center.length();
        if libm::hypot(target.x, target.z) > noise {
            let degrees = libm::atan2(-target.x, -target.z).to_degrees();
            sphere_pose.rotation *= rotation::about_unit(DVec3::Y, degrees.min(max_degrees).max(-max_degrees));
        }
        self.stand(object, &sphere_pose);
        Ok(())
    }

    /// Returns the arc between the two, at the radius of `object`.
    pub fn arc_distance(&mut self, object: Object, other: Object) -> Result<f64> {
        let sphere_pose = self.sphere_pose(object).ok_or(WorldError::NotLocked)?;
        let (up, target) = (sphere_pose.up(), self.offset_from(sphere_pose.center, other));
        Ok(sphere_pose.radius * libm::atan2(up.cross(target).length(), up.dot(target)))
    }

    /// Puts a locked object back on its sphere.
    pub(crate) fn snap_to_sphere(&mut self, object: Object) {
        if let Some(sphere_pose) = self.sphere_pose(object) {
            self.stand(object, &sphere_pose);
        }
    }

    /// Takes a locked object's present position as given relative to where its centre is now.
    pub(crate) fn reanchor_lock(&mut self, object: Object) {
        if let Some(lock) = self.component::<SphereLock>(object) {
            let center = lock.center.position(&mut self.nodes);
            let offset = self.position(object) - center;
            self.set_anchor(object, offset);
        }
    }

    /// Returns the offset from `center` to an object, as it will be once the object has been carried along by its own
    /// centre.
    fn offset_from(&mut self, center: DVec3, object: Object) -> DVec3 {
        match self.component::<SphereLock>(object) {
            Some(lock) => lock.center.position(&mut self.nodes) - center + self.anchored_offset(object, &lock),
            None => self.position(object) - center,
        }
    }

    fn anchored_offset(&mut self, object: Object, lock: &SphereLock) -> DVec3 {
        let offset = self.nodes[object].local.translation.as_dvec3() - lock.anchor;
        self.nodes.parent_frame(object).map_or(offset, |frame| frame.vector_out(offset.as_vec3()).as_dvec3())
    }

    /// Sets a lock's anchor, which takes up the rounding of the position. That would otherwise add up to a drift.
    fn set_anchor(&mut self, object: Object, offset: DVec3) {
        let offset =
            self.nodes.parent_frame(object).map_or(offset, |frame| frame.vector_in(offset.as_vec3()).as_dvec3());
        let anchor = self.nodes[object].local.translation.as_dvec3() - offset;
        if let Some(lock) = self.component_mut::<SphereLock>(object) {
            lock.anchor = anchor;
        }
    }

    fn sphere_pose(&mut self, object: Object) -> Option<SpherePose> {
        let lock = self.component::<SphereLock>(object)?;
        let rotation = self.rotation(object, Space::Global).as_dquat().normalize();
        // At the very centre there is no way out, and its own up serves.
        let upright = rotation::from_to(rotation * DVec3::Y, self.anchored_offset(object, &lock));
        Some(SpherePose {
            center: lock.center.position(&mut self.nodes),
            radius: lock.radius,
            rotation: upright * rotation,
        })
    }

    fn stand(&mut self, object: Object, sphere_pose: &SpherePose) {
        let offset = sphere_pose.up() * sphere_pose.radius;
        move_to_global(&mut self.nodes, object, sphere_pose.center + offset);
        self.set_anchor(object, offset);
        // Turns within rounding are left out, so that an object at rest keeps its exact heading.
        let rotation = sphere_pose.rotation.as_quat();
        if !rotation.abs_diff_eq(self.rotation(object, Space::Global), 2.0 * f32::EPSILON) {
            self.set_rotation(object, rotation, Space::Global);
        }
    }
}
