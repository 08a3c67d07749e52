//! Lines that show what cannot be seen: colliders, sensors, joints, attractors and orbits.

use glam::{Quat, Vec3};

use super::World;
use super::drawn::DrawnWorld;
use crate::hierarchy::center::Center;
use crate::hierarchy::handle::Object;
use crate::motion::orbit::OrbitState;
use crate::physics::outlines::loop_lines;
use crate::physics::{Attractor, Joint, JointKind, sphere_lines};
use crate::presentation::effects::MAX_LINES;

const COLLIDER: Vec3 = Vec3::new(0.3, 1.0, 0.4);
const SENSOR: Vec3 = Vec3::new(1.0, 0.85, 0.2);
const ATTRACTOR: Vec3 = Vec3::new(1.0, 0.4, 1.0);
const ORBIT: Vec3 = Vec3::new(0.3, 0.75, 1.0);
const JOINT: Vec3 = Vec3::new(1.0, 0.55, 0.15);
/// How large a joint is drawn, in metres.
const JOINT_SIZE: f32 = 0.5;

/// Returns the lines of a joint, given the place and the frame of its other end and of its own.
fn joint_lines(joint: &Joint, [(there, frame), (here, own_frame)]: [(Vec3, Quat); 2]) -> Vec<[Vec3; 2]> {
    let mut lines: Vec<_> = sphere_lines(here, JOINT_SIZE / 6.0).chain([[here, there]]).collect();
    let along = |metres: f32| there + frame * Vec3::X * metres;
    let round = |degrees: f32| there + frame * Quat::from_rotation_x(degrees.to_radians()) * Vec3::Y * JOINT_SIZE;
    match joint.kind {
        JointKind::Hinge => {
            let [least, most] = joint.limits.unwrap_or([-180.0, 180.0]);
            let arc: Vec<_> = (0..=24).map(|step| round(least + (most - least) * step as f32 / 24.0)).collect();
            lines.extend(arc.windows(2).map(|pair| [pair[0], pair[1]]));
            lines.extend([[along(-JOINT_SIZE), along(JOINT_SIZE)], [here, here + own_frame * Vec3::Y * JOINT_SIZE]]);
        }
        JointKind::Slider => lines.push(joint.limits.unwrap_or([-JOINT_SIZE, JOINT_SIZE]).map(along)),
        _ => lines.extend(sphere_lines(there, JOINT_SIZE / 6.0)),
    }
    lines
}

impl World {
    /// Lays out the orbits that have yet to start, so that their paths can be drawn before play.
    pub fn prepare_outlines(&mut self) {
        self.objects.measure_orbits();
        self.physics.sync(&mut self.objects);
        self.physics.drop_dead_joints(&self.objects);
    }
}

impl DrawnWorld<'_> {
    /// Returns the ends and the colour of each line.
    pub fn outlines(&self) -> Vec<([Vec3; 2], Vec3)> {
        let (world, mut lines) = (self.world, Vec::new());
        let mut add = |more: &mut dyn Iterator<Item = [Vec3; 2]>, color| {
            lines.extend(more.take(MAX_LINES - lines.len()).map(|ends| (ends, color)))
        };
        // A box has twelve edges, so no more shapes than this can be drawn.
        let most = MAX_LINES / 12;
        let sensors = world.physics.sensor_edges().take(most).map(|shape| (shape, SENSOR));
        let colliders = world.physics.collider_edges().take(if world.effects.hides_colliders { 0 } else { most });
        for ((object, edges), color) in sensors.chain(colliders.map(|shape| (shape, COLLIDER))) {
            let at = self.transform(object);
            add(&mut edges.into_iter().map(|ends| ends.map(|end| at.translation + at.rotation * end)), color);
        }
        for (joint, ends) in world.physics.joint_ends(&world.objects).take(most) {
            let ends = ends.map(|end| {
                let at = end.object.map(|object| self.transform(object)).unwrap_or_default();
                (at.translation + at.rotation * end.frame.translation, at.rotation * end.frame.rotation)
            });
            add(&mut joint_lines(&joint, ends).into_iter(), JOINT);
        }
        for (entity, attractor) in &mut world.objects.entities.query::<(hecs::Entity, &Attractor)>() {
            let at = self.transform(Object::of(entity));
            let radius = if attractor.range.is_finite() { attractor.range } else { at.scale.max_element() };
            add(&mut sphere_lines(at.translation, radius), ATTRACTOR);
        }
        for orbit in &mut world.objects.entities.query::<&OrbitState>() {
            let center = match orbit.center {
                Center::Point(point) => point,
                Center::Object(object) => self.transform(object).translation,
            };
            add(&mut loop_lines(|angle| center + orbit.offset_at(angle.into()).as_vec3()), ORBIT);
        }
        lines
    }
}
