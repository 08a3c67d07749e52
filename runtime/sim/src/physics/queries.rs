//! Rays, shape casts and searches. Each sees the world as it is at that moment.

use std::cell::Cell;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::query::{Ray, RayCast};

use super::PhysicsWorld;
use super::convex::Convex;
use super::index::{Volume, VolumeIndex, swept_bounds};
use super::shapes::CollisionShape;
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;

/// A ray that starts no deeper than this many metres in a collider starts on its surface.
const SURFACE: f32 = 1e-3;
/// A cast stops this many metres short, where there is still a gap to give a normal.
const TOUCHING: f64 = 1e-6;

/// What a query may find.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Objects that are passed over, with their descendants.
    pub ignore: Vec<Object>,
    /// The only layers that may be found, if given.
    pub layers: Option<Vec<Arc<str>>>,
    /// The tag that found objects must have, if given.
    pub tag: Option<Arc<str>>,
    /// Sensors as well as colliders.
    pub sensors: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub object: Object,
    /// How far the ray or the shape went, in metres.
    pub distance: f32,
    pub point: Vec3,
    /// Out of the surface that was hit.
    pub normal: Vec3,
}

/// Keeps the nearest hit, and of equals the oldest object's.
fn nearest(hits: impl Iterator<Item = (Hit, u64)>) -> Option<(Hit, u64)> {
    let sane = hits.filter(|(hit, _)| hit.distance.is_finite() && hit.point.is_finite());
    sane.min_by(|(a, older), (b, newer)| a.distance.total_cmp(&b.distance).then(older.cmp(newer)))
}

/// Casts a shape at one volume. A shape that starts within a volume hits it at once.
fn cast_shape_at(volume: &Volume, shape: &Convex, bounds: &Aabb, direction: Vec3, length: f32) -> Option<(Hit, u64)> {
    let pieces = Convex::pieces(volume, bounds);
    let hits = pieces.iter().filter_map(|piece| {
        let (distance, point, normal) = match shape.gap(DVec3::ZERO, piece) {
            None => (0.0, shape.position, -direction.as_dvec3()),
            Some(gap) if gap.width < -f64::from(SURFACE) => (0.0, gap.point, gap.normal),
            Some(_) => shape
                .cast(direction.as_dvec3(), length.into(), TOUCHING, piece)
                .map(|(distance, gap)| (distance, gap.point, gap.normal))?,
        };
        Some((
            Hit { object: volume.object, distance: distance as f32, point: point.as_vec3(), normal: normal.as_vec3() },
            volume.serial,
        ))
    });
    nearest(hits)
}

pub(super) fn cast_ray_at(volume: &Volume, ray: &Ray, length: f32) -> Option<Hit> {
    let cast = |from: f32, length| {
        volume.shape.cast_ray_and_get_normal(&volume.pose, &Ray::new(ray.point_at(from), ray.dir), length, true)
    };
    // From near by, or a small shape far away is lost in rounding.
    let entry = volume.bounds.cast_local_ray(ray, length, true).unwrap_or(0.0);
    let skipped = (entry * 0.999 - 1.0).max(0.0);
    let mut hit = cast(skipped, length - skipped)?;
    if hit.time_of_impact <= 0.0 && skipped == 0.0 {
        hit = cast(-SURFACE, 2.0 * SURFACE).filter(|hit| hit.time_of_impact > 0.0)?;
        hit.time_of_impact = 0.0;
    }
    let (distance, normal) = (skipped + hit.time_of_impact, hit.normal.normalize_or(-ray.dir));
    Some(Hit { object: volume.object, distance, point: ray.point_at(distance), normal })
}

impl Objects {
    fn passes(&self, volume: &Volume, filter: &Filter) -> bool {
        filter.layers.as_ref().is_none_or(|layers| layers.contains(&volume.layers.layer))
            && filter.tag.as_ref().is_none_or(|tag| self.has_tag(volume.object, tag))
            && (filter.ignore.is_empty() || !self.ancestry(volume.object).any(|object| filter.ignore.contains(&object)))
    }
}

impl PhysicsWorld {
    /// Returns the first thing that a ray hits. `direction` is of unit length. A ray passes out of what it starts
    /// inside.
    pub fn raycast(
        &mut self,
        objects: &mut Objects,
        origin: Vec3,
        direction: Vec3,
        length: f32,
        filter: &Filter,
    ) -> Option<Hit> {
        self.sync(objects);
        self.sensors.update_tree();
        // A hit shortens the search, with some slack so that rounding cannot decide between equals.
        let with_slack = |distance: f32| distance * 1.001 + SURFACE;
        let (ray, reach, best) = (Ray::new(origin, direction), Cell::new(with_slack(length)), Cell::new(None));
        let try_volume = |volume: &Volume| {
            if let Some(hit) = objects.passes(volume, filter).then(|| cast_ray_at(volume, &ray, length)).flatten() {
                best.set(nearest(best.get().into_iter().chain([(hit, volume.serial)])));
                reach.set(with_slack(best.get().map_or(length, |(hit, _)| hit.distance)));
            }
        };
        self.indexes(filter).for_each(|index| index.along_ray(&ray, &reach, try_volume));
        best.get().map(|(hit, _)| hit)
    }

    /// Casts a shape as [`Self::raycast`] casts a ray, but what the shape starts in is hit at distance 0.
    pub fn shapecast(
        &mut self,
        objects: &mut Objects,
        (collision_shape, rotation): (&CollisionShape, Quat),
        origin: Vec3,
        direction: Vec3,
        length: f32,
        filter: &Filter,
    ) -> Option<Hit> {
        self.sync(objects);
        self.sensors.update_tree();
        let (shape, pose) = (collision_shape.scaled(Vec3::ONE), Pose::from_parts(origin, rotation));
        let bounds = swept_bounds(shape.compute_aabb(&pose), direction * length);
        let volumes = self
            .indexes(filter)
            .flat_map(|index| index.touching(bounds))
            .filter(|volume| objects.passes(volume, filter));
        let convex = Convex::of(&*shape, &pose)?;
        nearest(volumes.filter_map(|volume| cast_shape_at(volume, &convex, &bounds, direction, length)))
            .map(|(hit, _)| hit)
    }

    /// Returns the objects with a volume that reaches into the sphere, oldest first.
    pub fn find_in_sphere(&mut self, objects: &mut Objects, center: Vec3, radius: f32, filter: &Filter) -> Vec<Object> {
        self.sync(objects);
        self.sensors.update_tree();
        let bounds = Aabb::from_half_extents(center, Vec3::splat(radius));
        let near = self
            .indexes(filter)
            .flat_map(|index| index.touching(bounds))
            .filter(|volume| objects.passes(volume, filter));
        let inside = near.filter(|volume| volume.shape.distance_to_point(&volume.pose, center, true) <= radius);
        let mut found: Vec<_> = inside.map(|volume| (volume.serial, volume.object)).collect();
        found.sort_unstable_by_key(|&(serial, _)| serial);
        found.dedup();
        found.into_iter().map(|(_, object)| object).collect()
    }

    fn indexes(&self, filter: &Filter) -> impl Iterator<Item = &VolumeIndex> {
        [Some(&self.colliders), filter.sensors.then_some(&self.sensors)].into_iter().flatten()
    }
}
