//! Distances and casts between convex pieces, in 64 bits.
//!
//! In 32 bits, a character on a 200 m floor sinks by centimetres and finds normals that are a third of a degree off.
//! Round shapes are a point or a segment with a radius, which makes the search exact in a few steps.

use std::borrow::Cow;

use glam::{DQuat, DVec3, Vec3};
use parry3d_f64::math::Pose as DPose;
use parry3d_f64::query::details::closest_points_support_map_support_map_with_params;
use parry3d_f64::query::gjk::{GJKResult, VoronoiSimplex};
use parry3d_f64::shape::SupportMap;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::{Shape, TypedShape};
use smallvec::SmallVec;

use super::index::Volume;

/// The most steps of a cast. Newton's method takes only a handful.
const MAX_ADVANCES: usize = 32;

#[derive(Clone)]
enum Core<'a> {
    /// A box, given by half its sides.
    Box(Vec3),
    Points(Cow<'a, [Vec3]>),
}

/// All that is within `radius` of a convex core.
#[derive(Clone)]
pub(super) struct Convex<'a> {
    core: Core<'a>,
    radius: f64,
    rotation: DQuat,
    pub position: DVec3,
    /// Whether its gaps to boxes are found by [`Self::nearest_to_box`]. They then differ in their last bits, which a
    /// recorded character's must not.
    pub takes_shortcut: bool,
}

/// The separation between two convex pieces.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    /// The distance between the pieces, which is negative where they overlap.
    pub width: f64,
    /// The normal, pointing out of the other piece.
    pub normal: DVec3,
    /// The nearest point on the other piece.
    pub point: DVec3,
}

/// The core alone, turned but at the origin.
impl SupportMap for Convex<'_> {
    fn local_support_point(&self, direction: DVec3) -> DVec3 {
        let direction = self.rotation.conjugate() * direction;
        let farthest = match &self.core {
            Core::Box(half) => half.as_dvec3().copysign(direction),
            Core::Points(points) => {
                let points = points.iter().map(|point| point.as_dvec3());
                points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
            }
        };
        self.rotation * farthest
    }
}

impl<'a> Convex<'a> {
    /// Returns a shape as a convex piece, or None for a triangle mesh.
    pub fn of(shape: &'a dyn Shape, pose: &Pose) -> Option<Self> {
        let (core, radius) = match shape.as_typed_shape() {
            TypedShape::Ball(ball) => (Core::Box(Vec3::ZERO), ball.radius),
            TypedShape::Capsule(capsule) => (Core::Box(Vec3::Y * capsule.half_height()), capsule.radius),
            TypedShape::Cuboid(cuboid) => (Core::Box(cuboid.half_extents), 0.0),
            TypedShape::ConvexPolyhedron(hull) => (Core::Points(hull.points().into()), 0.0),
            _ => return None,
        };
        Some(Self::new(core, radius, pose))
    }

    /// Returns the whole of a convex volume, or those triangles of a mesh that reach into `bounds`, in the mesh's
    /// order.
    pub fn pieces(volume: &'a Volume, bounds: &Aabb) -> SmallVec<[Self; 1]> {
        let Some(mesh) = volume.shape.as_trimesh() else {
            return Self::of(&**volume.shape, &volume.pose).into_iter().collect();
        };
        let mut near: Vec<_> = mesh.bvh().intersect_aabb(&bounds.transform_by(&volume.pose.inverse())).collect();
        near.sort_unstable();
        near.into_iter()
            .map(|index| Self::new(Core::Points(mesh.triangle(index).vertices().to_vec().into()), 0.0, &volume.pose))
            .collect()
    }

    pub fn point(position: DVec3) -> Self {
        Self { core: Core::Box(Vec3::ZERO), radius: 0.0, rotation: DQuat::IDENTITY, position, takes_shortcut: false }
    }

    fn new(core: Core<'a>, radius: f32, pose: &Pose) -> Self {
        Self {
            core,
            radius: radius.into(),
            rotation: pose.rotation.as_dquat().normalize(),
            position: pose.translation.as_dvec3(),
            takes_shortcut: false,
        }
    }

    /// Returns how far the piece reaches along a unit direction, from the world's origin.
    pub fn reach(&self, direction: DVec3) -> f64 {
        (self.position + self.local_support_point(direction)).dot(direction) + self.radius
    }

    /// Returns the gap to another piece, with this one moved by `shift`. None where even the cores overlap.
    pub fn gap(&self, shift: DVec3, other: &Self) -> Option<Gap> {
        let position = self.position + shift;
        let apart = other.position - position;
        let search = || {
            let (apart, mut simplex) = (DPose::from_translation(apart), VoronoiSimplex::new());
            match closest_points_support_map_support_map_with_params(&apart, self, other, f64::MAX, &mut simplex, None)
            {
                GJKResult::ClosestPoints(own, others, _) => Some((own, others)),
                _ => None,
            }
        };
        let (own, others) = self.takes_shortcut.then(|| self.nearest_to_box(apart, other)).flatten().or_else(search)?;
        let (normal, length) = Some((own - others).normalize_and_length()).filter(|&(_, length)| length > 1e-9)?;
        Some(Gap {
            width: length - self.radius - other.radius,
            normal,
            point: position + others + normal * other.radius,
        })
    }

    /// Returns the nearest points of a capsule's core and a box that is `apart` from it, from the capsule's middle.
    /// Each is taken to the nearest point of the other in turn. For a level floor or an upright wall that comes to rest
    /// at once, which is many times quicker than a search. Returns None if it does not.
    fn nearest_to_box(&self, apart: DVec3, other: &Self) -> Option<(DVec3, DVec3)> {
        let (Core::Box(own @ Vec3 { x: 0.0, z: 0.0, .. }), Core::Box(half)) = (&self.core, &other.core) else {
            return None;
        };
        let into_box = other.rotation.conjugate();
        let (middle, axis, reach) = (into_box * -apart, into_box * (self.rotation * DVec3::Y), f64::from(own.y));
        let mut along = -reach;
        for _ in 0..3 {
            let on_box = (middle + axis * along).clamp(-half.as_dvec3(), half.as_dvec3());
            let last = std::mem::replace(&mut along, (on_box - middle).dot(axis).clamp(-reach, reach));
            if (along - last).abs() < 1e-6 {
                return Some((apart + other.rotation * (middle + axis * along), apart + other.rotation * on_box));
            }
        }
        None
    }

    /// Returns how far the piece goes along a unit direction, up to `end`, until it is `margin` from `other` and still
    /// closing. The gap is a convex function of the distance, so Newton's method never steps past that.
    pub fn cast(&self, direction: DVec3, end: f64, margin: f64, other: &Self) -> Option<(f64, Gap)> {
        let (mut distance, mut gap) = (0.0, self.gap(DVec3::ZERO, other)?);
        for _ in 0..MAX_ADVANCES {
            let closing = Some(-direction.dot(gap.normal)).filter(|&closing| closing > 1e-9)?;
            if gap.width - margin < 1e-7 {
                break;
            }
            distance = Some(distance + (gap.width - margin) / closing).filter(|&distance| distance <= end)?;
            // With no margin and no radius the cores end up touching, and the last normal stands.
            let Some(next) = self.gap(direction * distance, other) else { break };
            gap = next;
        }
        Some((distance, gap))
    }
}
