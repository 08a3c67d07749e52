//! Colliders that are laid side by side make one surface.
//!
//! A body that slides over a join also meets the side of the next collider, which is hidden within the floor, and
//! would trip on it. Such a contact is known by its point lying against a neighbour that reaches on past it.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::parry::query::details::cast_shapes_support_map_support_map;
use rapier3d::parry::shape::SupportMap;

use super::index::{Volume, VolumeIndex};

/// Colliders within this many metres of each other count as joined.
const JOINED: f32 = 0.005;
/// How far out from a contact the neighbour's surface is looked for, in metres.
const PROBE: f32 = 0.1;
/// The size of a body's core, as a part of its own.
const CORE: f32 = 0.95;
/// A body that turns by less than this many radians in a step is taken to move in a straight line.
const SLIGHT_TURN: f32 = 0.03;

/// Returns whether all of a contact's points on `wall` are on a face or an edge that the colliders beside it cover.
/// `normal` points out of the wall, and `can_cover` picks the colliders that would hold the body up instead.
pub(super) fn is_hidden(
    colliders: &VolumeIndex,
    wall: &Volume,
    mut points: impl Iterator<Item = Vec3>,
    normal: Vec3,
    can_cover: impl Fn(&Volume) -> bool,
) -> bool {
    points.all(|point| {
        let rounding = 2e-5 + 4.0 * f32::EPSILON * point.abs().max_element();
        let near = colliders.touching(Aabb::from_half_extents(point, Vec3::splat(JOINED)));
        near.filter(|other| other.object != wall.object && can_cover(other)).any(|other| {
            let nearest_to = |point| other.shape.project_point(&other.pose, point, true).point;
            let against = nearest_to(point);
            against.distance(point) <= JOINED && (nearest_to(point + normal * PROBE) - against).dot(normal) > rounding
        })
    })
}

/// Returns whether no more than the skin of a body's part meets `wall` on its way to the pose `to`. Rapier's sweep of
/// fast bodies would stop it there for the rest of the step, at each join that it slides over.
pub(super) fn only_grazes(part: &Volume, to: &Pose, wall: &Volume) -> bool {
    let (Some(shape), Some(wall_shape)) = (part.shape.as_support_map(), wall.shape.as_support_map()) else {
        return false;
    };
    if (part.pose.rotation.conjugate() * to.rotation).xyz().length() > SLIGHT_TURN / 2.0 {
        return false;
    }
    let core = ShrunkShape { shape, middle: part.shape.compute_local_aabb().center() };
    let way = wall.pose.rotation.conjugate() * (to.translation - part.pose.translation);
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    cast_shapes_support_map_support_map(&wall.pose.inv_mul(&part.pose), way, wall_shape, &core, options).is_none()
}

/// A convex shape, shrunk toward its middle.
struct ShrunkShape<'a> {
    shape: &'a dyn SupportMap,
    middle: Vec3,
}

impl SupportMap for ShrunkShape<'_> {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        self.middle.lerp(self.shape.local_support_point(direction), CORE)
    }
}
