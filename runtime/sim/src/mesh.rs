//! The built-in meshes. Each is centred on its origin and fits a 1 m cube.

use glam::{Vec2, Vec3};

use crate::rotation::sin_cos;

const RADIUS: f32 = 0.5;
/// Of a round mesh, about its Y axis.
const SEGMENTS: u32 = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mesh {
    Cube,
    Sphere,
    /// Along Y.
    Cylinder,
    /// Its tip is at +Y.
    Cone,
    /// Twenty flat faces: a cheap stand-in for a sphere.
    Icosahedron,
}

/// Triangles, anticlockwise from outside.
#[derive(Debug, Default)]
pub struct Geometry {
    /// Each is a position and a unit normal.
    pub vertices: Vec<[Vec3; 2]>,
    pub indices: Vec<u32>,
}

impl Mesh {
    pub const NAMED: [(&str, Self); 5] = [
        ("cube", Self::Cube),
        ("sphere", Self::Sphere),
        ("cylinder", Self::Cylinder),
        ("cone", Self::Cone),
        ("icosahedron", Self::Icosahedron),
    ];

    /// Of a sphere about the origin that holds the scaled mesh.
    pub fn bounding_radius(self, scale: Vec3) -> f32 {
        let half = scale.abs() * RADIUS;
        match self {
            Self::Cube => half.length(),
            Self::Sphere | Self::Icosahedron => half.max_element(),
            Self::Cylinder | Self::Cone => Vec2::new(half.x.max(half.z), half.y).length(),
        }
    }

    pub fn geometry(self) -> Geometry {
        let mut geometry = Geometry::default();
        let (foot, rim) = (Vec2::new(RADIUS, -RADIUS), Vec2::splat(RADIUS));
        let (bottom, top) = (Vec2::new(0.0, -RADIUS), Vec2::new(0.0, RADIUS));
        match self {
            Self::Cube => geometry.add_cube(),
            Self::Icosahedron => geometry.add_icosahedron(),
            Self::Cylinder => geometry.add_straight_bands(&[bottom, foot, rim, top]),
            Self::Cone => geometry.add_straight_bands(&[bottom, foot, top]),
            Self::Sphere => {
                let rings = SEGMENTS / 2;
                let normals = (0..=rings).map(|ring| on_circle(ring, SEGMENTS)).map(|p| Vec2::new(p.y, -p.x));
                geometry.add_lathed(&normals.map(|normal| [normal * RADIUS, normal]).collect::<Vec<_>>());
            }
        }
        geometry
    }
}

fn on_circle(step: u32, steps: u32) -> Vec2 {
    let (sin, cos) = sin_cos(360.0 * f64::from(step) / f64::from(steps));
    Vec2::new(cos as f32, sin as f32)
}

impl Geometry {
    /// A flat triangle of a convex mesh about the origin, with its corners in any order.
    fn add_face(&mut self, [a, b, c]: [Vec3; 3]) {
        let normal = (b - a).cross(c - a).normalize();
        let (corners, normal) = if normal.dot(a) > 0.0 { ([a, b, c], normal) } else { ([a, c, b], -normal) };
        for corner in corners {
            self.indices.push(self.vertices.len() as u32);
            self.vertices.push([corner, normal]);
        }
    }

    fn add_cube(&mut self) {
        for axis in 0..3 {
            let [out, u, v] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3] * RADIUS);
            for middle in [out, -out] {
                self.add_face([middle - u - v, middle + u - v, middle + u + v]);
                self.add_face([middle - u - v, middle + u + v, middle - u + v]);
            }
        }
    }

    /// Its corners are those of three golden rectangles. Eight faces join all three, and twelve stand on a short side.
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

    /// Lathes an outline with a crease at each of its points.
    fn add_straight_bands(&mut self, outline: &[Vec2]) {
        for ends in outline.windows(2) {
            let normal = -(ends[1] - ends[0]).perp().normalize();
            self.add_lathed(&[[ends[0], normal], [ends[1], normal]]);
        }
    }

    /// Turns a profile about Y. Each entry is a point and its normal, as distance from the axis and height.
    fn add_lathed(&mut self, profile: &[[Vec2; 2]]) {
        let first = self.vertices.len() as u32;
        for entry in profile {
            for around in (0..SEGMENTS).map(|segment| on_circle(segment, SEGMENTS)) {
                self.vertices.push(entry.map(|v| Vec3::new(v.x * around.x, v.y, -v.x * around.y)));
            }
        }
        for ring in 0..profile.len() as u32 - 1 {
            for segment in 0..SEGMENTS {
                let [a, b] = [segment, (segment + 1) % SEGMENTS].map(|column| first + ring * SEGMENTS + column);
                self.indices.extend([a, b, b + SEGMENTS, a, b + SEGMENTS, a + SEGMENTS]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use super::*;

    /// Only a closed surface that faces outward encloses the right volume.
    #[test]
    fn meshes_are_closed_face_outward_and_fit_their_bounds() {
        let volumes = [1.0, PI / 6.0, PI / 4.0, PI / 12.0, 0.317];
        for ((name, mesh), expected) in Mesh::NAMED.into_iter().zip(volumes) {
            let Geometry { vertices, indices } = mesh.geometry();
            let mut volume = 0.0;
            for triangle in indices.chunks(3) {
                let [[a, normal], [b, _], [c, _]] = [0, 1, 2].map(|corner| vertices[triangle[corner] as usize]);
                volume += a.dot(b.cross(c)) / 6.0;
                assert!((b - a).cross(c - a).dot(normal) > -1e-9, "{name}");
            }
            assert!((volume / expected - 1.0).abs() < 0.01, "{name}: {volume}");
            let scale = Vec3::new(1.0, 2.0, 3.0);
            assert!(vertices.iter().all(|[point, _]| (point * scale).length() < mesh.bounding_radius(scale) + 1e-5));
        }
    }
}
