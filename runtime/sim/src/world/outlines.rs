//! Lines that show what cannot be seen: colliders, sensors, attractors and orbits.

use glam::Vec3;

use super::World;
use super::drawn::DrawnWorld;
use crate::hierarchy::center::Center;
use crate::hierarchy::handle::Object;
use crate::motion::orbit::OrbitState;
use crate::physics::outlines::loop_lines;
use crate::physics::{Attractor, sphere_lines};
use crate::presentation::effects::MAX_LINES;

const COLLIDER: Vec3 = Vec3::new(0.3, 1.0, 0.4);
const SENSOR: Vec3 = Vec3::new(1.0, 0.85, 0.2);
const ATTRACTOR: Vec3 = Vec3::new(1.0, 0.4, 1.0);
const ORBIT: Vec3 = Vec3::new(0.3, 0.75, 1.0);

impl World {
    /// Lays out the orbits that have yet to start, so that their paths can be drawn before play.
    pub fn prepare_outlines(&mut self) {
        self.objects.measure_orbits();
        self.physics.sync(&mut self.objects);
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
