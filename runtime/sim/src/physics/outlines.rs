//! Lines that show what cannot be seen: colliders, sensors, attractors and orbits.

use glam::{Quat, Vec3};
use rapier3d::parry::shape::TypedShape;

use super::Attractor;
use super::index::Volume;
use crate::effects::MAX_LINES;
use crate::orbit::Orbiting;
use crate::{Center, Drawn, Object, World};

const COLLIDER: Vec3 = Vec3::new(0.3, 1.0, 0.4);
const SENSOR: Vec3 = Vec3::new(1.0, 0.85, 0.2);
const ATTRACTOR: Vec3 = Vec3::new(1.0, 0.4, 1.0);
const ORBIT: Vec3 = Vec3::new(0.3, 0.75, 1.0);
/// Of a circle or an orbit.
const STEPS: usize = 48;

/// Three circles.
pub fn sphere_lines(center: Vec3, radius: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let turns = [
        Quat::IDENTITY,
        Quat::from_rotation_x(std::f32::consts::FRAC_PI_2),
        Quat::from_rotation_y(std::f32::consts::FRAC_PI_2),
    ];
    turns.into_iter().flat_map(move |turn| {
        closed(move |angle| center + turn * glam::Vec2::from_angle(angle.to_radians()).extend(0.0) * radius)
    })
}

/// `point` is given degrees.
fn closed(point: impl Fn(f32) -> Vec3) -> impl Iterator<Item = [Vec3; 2]> {
    (0..STEPS).map(move |step| [step, step + 1].map(|step| point(360.0 * step as f32 / STEPS as f32)))
}

fn edges(volume: &Volume) -> Vec<[Vec3; 2]> {
    let joined = |(points, pairs): (Vec<Vec3>, Vec<[u32; 2]>)| {
        pairs.iter().map(|pair| pair.map(|at| points[at as usize])).collect()
    };
    match volume.shape.as_typed_shape() {
        TypedShape::Ball(ball) => sphere_lines(Vec3::ZERO, ball.radius).collect(),
        TypedShape::Cuboid(cuboid) => joined(cuboid.to_outline()),
        TypedShape::Capsule(capsule) => joined(capsule.to_outline(12)),
        TypedShape::ConvexPolyhedron(hull) => {
            hull.edges().iter().map(|edge| [0, 1].map(|end| hull.points()[edge.vertices[end] as usize])).collect()
        }
        TypedShape::TriMesh(mesh) => {
            mesh.triangles().flat_map(|it| [[it.a, it.b], [it.b, it.c], [it.c, it.a]]).take(MAX_LINES / 10).collect()
        }
        _ => Vec::new(),
    }
}

impl World {
    /// Lays out the orbits that have yet to start, so that their paths can be drawn before play.
    pub fn prepare_outlines(&mut self) {
        self.measure_orbits();
        self.sync_physics();
    }
}

impl Drawn<'_> {
    /// Each line's ends, and its colour.
    pub fn outlines(&self) -> Vec<([Vec3; 2], Vec3)> {
        let (world, mut lines) = (self.world, Vec::new());
        let mut add = |more: &mut dyn Iterator<Item = [Vec3; 2]>, color| {
            lines.extend(more.take(MAX_LINES - lines.len()).map(|ends| (ends, color)))
        };
        let colliders = (!world.effects.hides_colliders).then_some((&world.physics.colliders, COLLIDER));
        for (index, color) in [(&world.physics.sensors, SENSOR)].into_iter().chain(colliders) {
            for volume in index.all().iter().take(MAX_LINES / 12) {
                let at = self.transform(volume.object);
                add(
                    &mut edges(volume).into_iter().map(|ends| ends.map(|end| at.translation + at.rotation * end)),
                    color,
                );
            }
        }
        for (entity, attractor) in &mut world.entities.query::<(hecs::Entity, &Attractor)>() {
            let at = self.transform(Object::of(entity));
            add(
                &mut sphere_lines(
                    at.translation,
                    if attractor.range.is_finite() { attractor.range } else { at.scale.max_element() },
                ),
                ATTRACTOR,
            );
        }
        for orbiting in &mut world.entities.query::<&Orbiting>() {
            let center = match orbiting.center {
                Center::Point(point) => point,
                Center::Object(object) => self.transform(object).translation,
            };
            add(&mut closed(|angle| center + orbiting.offset_at(angle.into()).as_vec3()), ORBIT);
        }
        lines
    }
}
