//! Making geometry: tubes, blocks, normals and merging.

use glam::{Quat, Vec2, Vec3};

use super::primitives::on_circle;
use super::{Geometry, Vertex};
use crate::math::transform::Transform;

/// A place along a tube, which runs along its -Z there.
#[derive(Clone, Copy)]
pub struct Ring {
    pub center: Vec3,
    pub rotation: Quat,
    pub radius: f32,
    pub color: Vec3,
}

impl Geometry {
    /// Quads between vertices, whose columns run to the right and whose rows run up, seen from outside.
    pub(super) fn add_lattice(&mut self, columns: u32, rows: u32, vertex: impl Fn(u32, u32) -> Vertex) {
        let (first, stride) = (self.vertices.len() as u32, columns + 1);
        self.vertices.extend(
            (0..=rows).flat_map(|row| (0..=columns).map(move |column| (column, row))).map(|(x, y)| vertex(x, y)),
        );
        for a in (0..rows).flat_map(|row| (0..columns).map(move |column| first + row * stride + column)) {
            self.indices.extend([a, a + 1, a + 1 + stride, a, a + 1 + stride, a + stride]);
        }
    }

    /// Makes a tube with open ends through at least two rings. U runs once round from the top, and V counts metres
    /// along.
    pub fn tube(rings: &[Ring], sides: u32) -> Self {
        let mut along = vec![0.0];
        rings.windows(2).for_each(|pair| along.push(along[along.len() - 1] + pair[0].center.distance(pair[1].center)));
        let mut tube = Self::default();
        tube.add_lattice(sides, rings.len() as u32 - 1, |side, row| {
            let (ring, around) = (rings[row as usize], on_circle(side, sides));
            let normal = ring.rotation * Vec3::new(around.y, around.x, 0.0);
            let uv = Vec2::new(side as f32 / sides as f32, along[row as usize]);
            Vertex { point: ring.center + normal * ring.radius, normal, uv, color: ring.color }
        });
        tube
    }

    /// Makes an upright prism on an outline in X and Z. The outline may run either way, and all of it must be visible
    /// from its middle. It has no underside. UVs count metres.
    pub fn block(outline: &[Vec2], bottom: f32, top: f32, top_color: Vec3, side_color: Vec3) -> Self {
        let mut corners = outline.to_vec();
        let middle = corners.iter().sum::<Vec2>() / corners.len() as f32;
        let edges = |corners: &[Vec2]| {
            (0..corners.len()).map(|at| (corners[at], corners[(at + 1) % corners.len()])).collect::<Vec<_>>()
        };
        if edges(&corners).iter().map(|&(a, b)| (a - middle).perp_dot(b - middle)).sum::<f32>() > 0.0 {
            corners.reverse();
        }
        let (mut block, count) = (Self::default(), corners.len() as u32);
        let on_top =
            |at: &Vec2| Vertex { point: Vec3::new(at.x, top, at.y), normal: Vec3::Y, uv: *at, color: top_color };
        block.vertices.extend(corners.iter().chain([&middle]).map(on_top));
        block.indices.extend((0..count).flat_map(|at| [count, at, (at + 1) % count]));
        for (a, b) in edges(&corners) {
            let out = (b - a).perp().normalize_or_zero();
            block.add_lattice(1, 1, |column, row| {
                let (at, height) = ([a, b][column as usize], [bottom, top][row as usize]);
                let uv = Vec2::new(column as f32 * a.distance(b), -height);
                Vertex {
                    point: Vec3::new(at.x, height, at.y),
                    normal: Vec3::new(out.x, 0.0, out.y),
                    uv,
                    color: side_color,
                }
            });
        }
        block
    }

    /// Adds another's triangles, placed and tinted.
    pub fn append(&mut self, other: &Self, at: &Transform, tint: Vec3) {
        let (first, mirrors) = (self.vertices.len() as u32, at.scale.element_product() < 0.0);
        self.vertices.extend(other.vertices.iter().map(|vertex| Vertex {
            point: at.point_out(vertex.point),
            normal: at.rotation * (vertex.normal / at.scale).normalize_or(vertex.normal),
            uv: vertex.uv,
            color: vertex.color * tint,
        }));
        let triangles = other.triangles().iter().flat_map(|&[a, b, c]| if mirrors { [a, c, b] } else { [a, b, c] });
        self.indices.extend(triangles.map(|index| first + index));
    }

    pub fn turn_inside_out(&mut self) {
        self.vertices.iter_mut().for_each(|vertex| vertex.normal = -vertex.normal);
        self.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }

    /// Gives each vertex the mean normal of its triangles. If `flat`, each triangle first gets vertices of its own.
    pub fn compute_normals(&mut self, flat: bool) {
        if flat {
            self.vertices = self.indices.iter().map(|&index| self.vertices[index as usize]).collect();
            self.indices = (0..self.vertices.len() as u32).collect();
        }
        let mut sums = vec![glam::DVec3::ZERO; self.vertices.len()];
        for triangle in self.triangles() {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize].point.as_dvec3());
            triangle.iter().for_each(|&index| sums[index as usize] += (b - a).cross(c - a));
        }
        self.vertices
            .iter_mut()
            .zip(sums)
            .for_each(|(vertex, sum)| vertex.normal = sum.normalize_or(glam::DVec3::Y).as_vec3());
    }
}
