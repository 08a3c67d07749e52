//! Rays, shape casts and searches. Each sees the world as it is at that moment.

use std::cell::Cell;
use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::query::{self, Ray, ShapeCastOptions};
use rapier3d::parry::shape::Shape;

use super::Form;
use super::index::{Volume, swept_bounds};
use crate::{Object, World};

/// In metres. A ray that starts no deeper than this in a collider starts on its surface.
const SURFACE: f32 = 1e-3;

/// What a query may find.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// These, and their descendants, are passed over.
    pub ignore: Vec<Object>,
    /// Only these layers, if given.
    pub layers: Option<Vec<Arc<str>>>,
    /// Only objects with this tag, if given.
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
fn nearest(hits: impl Iterator<Item = (Hit, u64)>) -> Option<Hit> {
    let sane = hits.filter(|(hit, _)| hit.distance.is_finite() && hit.point.is_finite());
    sane.min_by(|(a, older), (b, newer)| a.distance.total_cmp(&b.distance).then(older.cmp(newer))).map(|(hit, _)| hit)
}

/// Moves `shape` along a unit direction until it is `gap` from one of `volumes`.
pub(super) fn cast<'a>(
    volumes: impl Iterator<Item = &'a Volume>,
    (shape, pose): (&dyn Shape, &Pose),
    direction: Vec3,
    options: ShapeCastOptions,
) -> Option<Hit> {
    nearest(volumes.filter_map(|volume| {
        let hit =
            query::cast_shapes(pose, direction, shape, &volume.pose, Vec3::ZERO, &*volume.shape, options).ok()??;
        let normal = (volume.pose.rotation * hit.normal2).normalize_or(-direction);
        Some((
            Hit { object: volume.object, distance: hit.time_of_impact, point: volume.pose * hit.witness2, normal },
            volume.serial,
        ))
    }))
}

pub(super) fn cast_ray_at(volume: &Volume, ray: &Ray, length: f32) -> Option<Hit> {
    let cast = |ray: &Ray, length| volume.shape.cast_ray_and_get_normal(&volume.pose, ray, length, true);
    let mut hit = cast(ray, length)?;
    if hit.time_of_impact <= 0.0 {
        hit = cast(&Ray::new(ray.point_at(-SURFACE), ray.dir), 2.0 * SURFACE).filter(|hit| hit.time_of_impact > 0.0)?;
        hit.time_of_impact = 0.0;
    }
    let (distance, normal) = (hit.time_of_impact, hit.normal.normalize_or(-ray.dir));
    Some(Hit { object: volume.object, distance, point: ray.point_at(distance), normal })
}

impl World {
    /// `direction` is of unit length. A ray passes out of what it starts inside.
    pub fn raycast(&mut self, origin: Vec3, direction: Vec3, length: f32, filter: &Filter) -> Option<Hit> {
        self.sync_physics();
        let (ray, reach) = (Ray::new(origin, direction), Cell::new(length));
        // A hit shortens the search, with some slack so that rounding cannot decide between equals.
        let is_on_the_way = |node: &rapier3d::parry::partitioning::BvhNode| {
            node.cast_ray(&ray, reach.get() * 1.001 + SURFACE) < f32::MAX
        };
        let volumes = self
            .indexes(filter)
            .flat_map(|index| index.search(is_on_the_way))
            .filter(|volume| self.passes(volume, filter));
        let hits = volumes.filter_map(|volume| Some((cast_ray_at(volume, &ray, length)?, volume.serial)));
        nearest(hits.inspect(|(hit, _)| reach.set(reach.get().min(hit.distance))))
    }

    /// As [`World::raycast`], but what the shape starts in is hit at distance 0.
    pub fn shapecast(
        &mut self,
        (form, rotation): (&Form, Quat),
        origin: Vec3,
        direction: Vec3,
        length: f32,
        filter: &Filter,
    ) -> Option<Hit> {
        self.sync_physics();
        let (shape, pose) = (form.scaled(Vec3::ONE), Pose::from_parts(origin, rotation));
        let bounds = swept_bounds(shape.compute_aabb(&pose), direction * length);
        let volumes =
            self.indexes(filter).flat_map(|index| index.touching(bounds)).filter(|volume| self.passes(volume, filter));
        cast(volumes, (&*shape, &pose), direction, ShapeCastOptions::with_max_time_of_impact(length))
    }

    /// The objects with a volume that reaches into the sphere, oldest first.
    pub fn find_in_sphere(&mut self, center: Vec3, radius: f32, filter: &Filter) -> Vec<Object> {
        self.sync_physics();
        let bounds = rapier3d::parry::bounding_volume::Aabb::from_half_extents(center, Vec3::splat(radius));
        let near =
            self.indexes(filter).flat_map(|index| index.touching(bounds)).filter(|volume| self.passes(volume, filter));
        let inside = near.filter(|volume| volume.shape.distance_to_point(&volume.pose, center, true) <= radius);
        let mut found: Vec<_> = inside.map(|volume| (volume.serial, volume.object)).collect();
        found.sort_unstable_by_key(|&(serial, _)| serial);
        found.dedup();
        found.into_iter().map(|(_, object)| object).collect()
    }

    /// The object and its ancestors.
    pub(super) fn lineage(&self, object: Object) -> impl Iterator<Item = Object> {
        self.nodes.lineage(object)
    }

    fn indexes(&self, filter: &Filter) -> impl Iterator<Item = &super::Index> {
        [Some(&self.physics.colliders), filter.sensors.then_some(&self.physics.sensors)].into_iter().flatten()
    }

    fn passes(&self, volume: &Volume, filter: &Filter) -> bool {
        filter.layers.as_ref().is_none_or(|layers| layers.contains(&volume.layers.layer))
            && filter.tag.as_ref().is_none_or(|tag| self.has_tag(volume.object, tag))
            && (filter.ignore.is_empty() || !self.lineage(volume.object).any(|object| filter.ignore.contains(&object)))
    }
}
