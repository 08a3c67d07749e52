//! Finding the shape that is drawn along a ray, for tools.

use glam::Vec3;

use super::drawn::DrawnWorld;
use crate::hierarchy::handle::Object;
use crate::math::transform::Transform;
use crate::mesh::Mesh;

impl DrawnWorld<'_> {
    /// Returns the first of the wanted shapes that a ray meets, how far along, and its normal on the ray's side.
    /// `direction` is of unit length. A skinned mesh counts as it is at rest.
    pub fn pick(
        &self,
        origin: Vec3,
        direction: Vec3,
        is_wanted: impl Fn(Object) -> bool,
    ) -> Option<(Object, f32, Vec3)> {
        let mut nearest = None::<(Object, f32, Vec3)>;
        self.shapes(|object, shape, _, at| {
            let (offset, radius) = (at.translation - origin, shape.mesh.bounding_radius(at.scale));
            if offset.reject_from_normalized(direction).length() <= radius
                && is_wanted(object)
                && let Some((distance, normal)) = first_hit(&shape.mesh, &at, origin, direction)
                && nearest.is_none_or(|(_, least, _)| distance < least)
            {
                nearest = Some((object, distance, normal));
            }
        });
        nearest
    }
}

/// Returns the distance and normal of a ray's first hit on a mesh, from either side of a triangle.
fn first_hit(mesh: &Mesh, at: &Transform, origin: Vec3, direction: Vec3) -> Option<(f32, Vec3)> {
    let hit = |triangle: &[u32; 3]| {
        let [a, b, c] =
            triangle.map(|index| (at.point_out(mesh.geometry.vertices[index as usize].point) - origin).as_dvec3());
        let (direction, normal) = (direction.as_dvec3(), (b - a).cross(c - a));
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction));
        let distance = (a.dot(normal) / direction.dot(normal)) as f32;
        let is_within = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        let facing = || (normal * -direction.dot(normal)).normalize().as_vec3();
        (is_within && distance > 0.0 && distance.is_finite()).then(|| (distance, facing()))
    };
    mesh.geometry.triangles().iter().filter_map(hit).min_by(|a, b| a.0.total_cmp(&b.0))
}
