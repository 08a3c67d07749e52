//! What a character does to the bodies that it walks into, and to the one that it stands on.

use glam::Vec3;
use rapier3d::prelude::RigidBody;
use serde::{Deserialize, Serialize};

use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::physics::PhysicsWorld;
use crate::physics::convex::Gap;

/// The hardest that a character pushes, in newtons for each kg of its mass. Its feet would slip beyond that.
const GRIP: f32 = 10.0;
/// The most that a character presses on its ground, as a multiple of its weight.
const MAX_LOAD: f32 = 3.0;

/// How a character pressed on a body in its last move.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Load {
    body: Object,
    /// The force in newtons.
    force: f32,
    /// The body's linear and angular velocity at the time.
    velocities: [Vec3; 2],
}

/// Returns the mass that resists when a character of `mass` and a point of a body press on each other.
fn reduced_mass(rigid: &RigidBody, point: Vec3, direction: Vec3, mass: f32) -> f32 {
    let arm = (point - rigid.center_of_mass()).cross(direction);
    let turning = arm.dot(rigid.mass_properties().effective_world_inv_inertia.mul_vec(arm));
    1.0 / (1.0 / mass + 1.0 / rigid.mass() + turning)
}

impl PhysicsWorld {
    fn body_with(&self, collider: Object) -> Option<Object> {
        self.rigid_bodies.as_ref()?.body_of(collider)
    }

    /// Pushes a wall, if it is a part of a body. Returns the velocity that is `left`, with as much of what was `wanted`
    /// as the body now gives way to.
    pub(super) fn push_aside(
        &mut self,
        objects: &mut Objects,
        (wall, gap): (Object, Gap),
        (wanted, left): (Vec3, Vec3),
        up: Vec3,
        mass: f32,
    ) -> Vec3 {
        let Some(body) = self.body_with(wall) else { return left };
        let (point, direction) =
            (gap.point.as_vec3(), (-gap.normal.as_vec3()).reject_from_normalized(up).normalize_or_zero());
        let (most, mut giving) = (GRIP * mass * self.clock.step_seconds() as f32, 0.0);
        let push = |rigid: &mut RigidBody| {
            let closing = (wanted - rigid.velocity_at_point(point)).dot(direction);
            let impulse = (closing * reduced_mass(rigid, point, direction, mass)).clamp(0.0, most);
            rigid.apply_impulse_at_point(direction * impulse, point, impulse > 0.0);
            giving = rigid.velocity_at_point(point).dot(direction).min(wanted.dot(direction));
        };
        self.push(objects, body, push).ok();
        left + direction * (giving - left.dot(direction)).max(0.0)
    }

    /// Presses on a floor, if it is a part of a body. A floor that sinks bears less than the whole weight, or a light
    /// one would be flung away, so the force is corrected in each tick until the two fall alike.
    pub(super) fn weigh_on(
        &mut self,
        objects: &mut Objects,
        (floor, gap): (Object, Gap),
        last: Option<Load>,
        gravity: Vec3,
        mass: f32,
    ) -> Option<Load> {
        let (body, down) = (self.body_with(floor)?, gravity.try_normalize()?);
        let (point, seconds, mut load) = (gap.point.as_vec3(), self.clock.step_seconds() as f32, None);
        let press = |rigid: &mut RigidBody| {
            let velocities = [rigid.linvel(), rigid.angvel()];
            let sinking =
                |[linear, angular]: [Vec3; 2]| (linear + angular.cross(point - rigid.center_of_mass())).dot(down);
            let last = last.filter(|last| last.body == body).unwrap_or(Load { body, force: 0.0, velocities });
            let acceleration = (sinking(velocities) - sinking(last.velocities)) / seconds;
            let lacking = gravity.length() - last.force / mass - acceleration;
            let force = last.force + lacking * reduced_mass(rigid, point, down, mass);
            let force = force.max(0.0).min(MAX_LOAD * mass * gravity.length());
            rigid.add_force_at_point(down * force, point, true);
            load = Some(Load { body, force, velocities });
        };
        self.push(objects, body, press).ok().and(load)
    }
}
