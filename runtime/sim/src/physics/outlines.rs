//! The edges of colliders and sensors, for drawing them as lines.

use glam::{Quat, Vec3};
use rapier3d::parry::shape::TypedShape;

use super::PhysicsWorld;
use super::index::{Volume, VolumeIndex};
use crate::hierarchy::handle::Object;

/// How many lines a circle or an orbit is drawn with.
const STEPS: usize = 48;
/// The most edges that are drawn of one triangle mesh.
const MAX_MESH_EDGES: usize = 10_000;

/// Returns the lines of three circles that outline a sphere.
pub fn sphere_lines(center: Vec3, radius: f32) -> impl Iterator<Item = [Vec3; 2]> {
    let turns = [
        Quat::IDENTITY,
        Quat::from_rotation_x(std::f32::consts::FRAC_PI_2),
        Quat::from_rotation_y(std::f32::consts::FRAC_PI_2),
    ];
    turns.into_iter().flat_map(move |turn| {
        loop_lines(move |angle| center + turn * glam::Vec2::from_angle(angle.to_radians()).extend(0.0) * radius)
    })
}

/// Returns the lines of a closed curve. `point` is given an angle in degrees.
pub(crate) fn loop_lines(point: impl Fn(f32) -> Vec3) -> impl Iterator<Item = [Vec3; 2]> {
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
            mesh.triangles().flat_map(|it| [[it.a, it.b], [it.b, it.c], [it.c, it.a]]).take(MAX_MESH_EDGES).collect()
        }
        _ => Vec::new(),
    }
}

impl PhysicsWorld {
    /// Returns each sensor's object, with the edges of its shape, which are scaled but not yet turned or placed.
    pub(crate) fn sensor_edges(&self) -> impl Iterator<Item = (Object, Vec<[Vec3; 2]>)> {
        edges_in(&self.sensors)
    }

    /// Returns each collider's object with its edges, as [`Self::sensor_edges`] does.
    pub(crate) fn collider_edges(&self) -> impl Iterator<Item = (Object, Vec<[Vec3; 2]>)> {
        edges_in(&self.colliders)
    }
}

fn edges_in(index: &VolumeIndex) -> impl Iterator<Item = (Object, Vec<[Vec3; 2]>)> {
    index.all().iter().map(|volume| (volume.object, edges(volume)))
}
