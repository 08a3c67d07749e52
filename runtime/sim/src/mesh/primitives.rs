//! The built-in meshes. Each is centred on its origin and fits a 1 m cube.

use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};

use super::{Geometry, Mesh, Vertex};
use crate::math::trigonometry::sin_cos;

pub const NAMES: [&str; 10] =
    ["cube", "sphere", "cylinder", "cone", "icosahedron", "capsule", "torus", "quad", "plane", "grid"];

const RADIUS: f32 = 0.5;
/// How many segments a round mesh has about its Y axis.
const SEGMENTS: u32 = 48;
/// How many cells `grid` has along each side.
const CELLS: u32 = 128;

impl Mesh {
    pub fn built_in(name: &str) -> Option<Arc<Self>> {
        static MADE: [OnceLock<Arc<Mesh>>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
        Some(MADE[NAMES.iter().position(|known| *known == name)?].get_or_init(|| Self::new(make(name))).clone())
    }
}

fn make(name: &str) -> Geometry {
    let mut geometry = Geometry::default();
    let (foot, rim) = (Vec2::new(RADIUS, -RADIUS), Vec2::splat(RADIUS));
    let (bottom, top) = (Vec2::new(0.0, -RADIUS), Vec2::new(0.0, RADIUS));
    // So many 48ths of a circle in the profile's plane, anticlockwise from its bottom.
    let arc = |steps: std::ops::RangeInclusive<u32>, center: Vec2, radius: f32| {
        steps.map(move |step| -on_circle(step, SEGMENTS).perp()).map(move |normal| [center + normal * radius, normal])
    };
    let (quarter, half) = (SEGMENTS / 4, SEGMENTS / 2);
    match name {
        "sphere" => geometry.add_lathed(&arc(0..=half, Vec2::ZERO, RADIUS).collect::<Vec<_>>()),
        "cylinder" => geometry.add_straight_bands(&[bottom, foot, rim, top]),
        "cone" => geometry.add_straight_bands(&[bottom, foot, top]),
        "icosahedron" => geometry.add_icosahedron(),
        "capsule" => {
            geometry.add_lathed(
                &arc(0..=quarter, bottom / 2.0, 0.25).chain(arc(quarter..=half, top / 2.0, 0.25)).collect::<Vec<_>>(),
            );
        }
        "torus" => geometry.add_lathed(&arc(0..=SEGMENTS, Vec2::new(0.45, 0.0), 0.05).step_by(3).collect::<Vec<_>>()),
        "quad" => geometry.add_sheet(Vec3::ZERO, Vec3::X, Vec3::Y, 1),
        "plane" => geometry.add_sheet(Vec3::ZERO, Vec3::X, Vec3::NEG_Z, 1),
        "grid" => geometry.add_sheet(Vec3::ZERO, Vec3::X, Vec3::NEG_Z, CELLS),
        _ => {
            for out in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let up = if out.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * out.y };
                geometry.add_sheet(out * RADIUS, up.cross(out), up, 1);
            }
        }
    }
    geometry
}

pub(super) fn on_circle(step: u32, steps: u32) -> Vec2 {
    let (sin, cos) = sin_cos(360.0 * f64::from(step % steps) / f64::from(steps));
    Vec2::new(cos as f32, sin as f32)
}

impl Geometry {
    fn add_sheet(&mut self, center: Vec3, right: Vec3, up: Vec3, cells: u32) {
        self.add_lattice(cells, cells, |column, row| {
            let at = Vec2::new(column as f32, row as f32) / cells as f32;
            Vertex::new(center + right * (at.x - 0.5) + up * (at.y - 0.5), right.cross(up), Vec2::new(at.x, 1.0 - at.y))
        });
    }

    /// Adds a flat triangle of a convex mesh about the origin, with its corners in any order.
    fn add_face(&mut self, [a, b, c]: [Vec3; 3]) {
        let normal = (b - a).cross(c - a).normalize();
        let (corners, normal) = if normal.dot(a) > 0.0 { ([a, b, c], normal) } else { ([a, c, b], -normal) };
        for (corner, uv) in corners.into_iter().zip([Vec2::Y, Vec2::ONE, Vec2::new(0.5, 0.0)]) {
            self.indices.push(self.vertices.len() as u32);
            self.vertices.push(Vertex::new(corner, normal, uv));
        }
    }

    /// Adds an icosahedron, whose corners are those of three golden rectangles. Eight faces join all three, and twelve
    /// stand on a short side.
    fn add_icosahedron(&mut self) {
        let corner = Vec2::new(1.0, std::f32::consts::GOLDEN_RATIO).normalize() * RADIUS;
        let (short, long) = (corner.x, corner.y);
        for octant in 0..8 {
            let signs = Vec3::from_array([1, 2, 4].map(|bit| if octant & bit == 0 { 1.0 } else { -1.0 }));
            let corners = [Vec3::new(0.0, short, long), Vec3::new(long, 0.0, short), Vec3::new(short, long, 0.0)];
            self.add_face(corners.map(|corner| corner * signs));
        }
        for axis in 0..3 {
            let [x, y, z] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
            for (x, z) in [(x, z), (-x, z), (x, -z), (-x, -z)] {
                self.add_face([z * long + y * short, z * long - y * short, x * long + z * short]);
            }
        }
    }

    /// Lathes an outline with a crease at each of its points. A level band has a texture laid on it from above.
    fn add_straight_bands(&mut self, outline: &[Vec2]) {
        for ends in outline.windows(2) {
            let (normal, first) = (-(ends[1] - ends[0]).perp().normalize(), self.vertices.len());
            self.add_lathed(&[[ends[0], normal], [ends[1], normal]]);
            for vertex in self.vertices[first..].iter_mut().filter(|_| normal.x == 0.0) {
                vertex.uv = Vec2::new(vertex.point.x, vertex.point.z) + 0.5;
            }
        }
    }

    /// Turns a profile about Y. Each entry is a point and its normal, as distance from the axis and height.
    fn add_lathed(&mut self, profile: &[[Vec2; 2]]) {
        let bands = profile.len() as u32 - 1;
        self.add_lattice(SEGMENTS, bands, |segment, ring| {
            let around = on_circle(segment, SEGMENTS);
            let [point, normal] = profile[ring as usize].map(|v| Vec3::new(v.x * around.x, v.y, -v.x * around.y));
            Vertex::new(point, normal, Vec2::new(segment as f32 / SEGMENTS as f32, 1.0 - ring as f32 / bands as f32))
        });
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    /// Only a closed surface that faces outward encloses the right volume.
    #[test]
    fn meshes_are_closed_face_outward_and_fit_their_bounds() {
        let volumes = [1.0, PI / 6.0, PI / 4.0, PI / 12.0, 0.317, 0.1636, 0.0217, 0.0, 0.0, 0.0];
        for (name, expected) in NAMES.into_iter().zip(volumes) {
            let (mesh, mut volume) = (Mesh::built_in(name).unwrap(), 0.0);
            for triangle in mesh.geometry.triangles() {
                let corners = triangle.map(|index| mesh.geometry.vertices[index as usize]);
                let [a, b, c] = corners.map(|corner| corner.point);
                volume += a.dot(b.cross(c)) / 6.0;
                assert!((b - a).cross(c - a).dot(corners[0].normal) > -1e-9, "{name}");
            }
            assert!((volume - expected).abs() <= 0.01 * expected, "{name}: {volume}");
            let scale = Vec3::new(1.0, 2.0, 3.0);
            assert!(
                mesh.geometry
                    .points()
                    .iter()
                    .all(|point| (point * scale).length() < mesh.bounding_radius(scale) + 1e-5)
            );
        }
    }
}
