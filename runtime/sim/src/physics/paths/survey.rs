//! Where a walker can stand, and whether it can get from one such spot to another close by.

use glam::{DVec3, Quat, Vec3};
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::Ray;
use rapier3d::parry::shape::SharedShape;
use smallvec::SmallVec;

use super::Walker;
use super::lattice::Lattice;
use crate::hierarchy::Objects;
use crate::math::rotation;
use crate::physics::CollisionShape;
use crate::physics::character::mover::{CharacterMover, MovedShape, SKIN, min_floor};
use crate::physics::convex::{Convex, Gap};
use crate::physics::index::{Volume, VolumeIndex};
use crate::physics::queries::cast_ray_at;

/// Floors that are within this many metres of each other on one line are one, and so is ground that is this uneven.
const UNEVENNESS: f32 = 0.03;
/// The most floors that one triangle mesh has on one line.
const MAX_STOREYS: usize = 64;
/// The most times that a walker is lifted or moved aside, to find where it fits.
const MAX_NUDGES: usize = 8;
/// The farthest that a spot is moved aside from its line, as a multiple of the lattice's spacing.
const MAX_ASIDE: f32 = 0.75;

/// A place where the walker can stand.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub ground: Vec3,
    normal: Vec3,
    /// The middle of the walker's capsule.
    pub center: Vec3,
    /// The gap to the nearest wall, up to the walker's radius.
    room: f32,
    /// Whether it rests on the ground under its middle, and not on the edge of a step.
    is_plain: bool,
}

pub(super) struct Survey<'a> {
    colliders: &'a VolumeIndex,
    objects: &'a Objects,
    pub walker: &'a Walker,
    lattice: Lattice,
    capsule: SharedShape,
    min_floor: f32,
}

/// Returns the lowest and the highest that a line is within a box, in metres from `point`.
#[inline]
fn crossing(bounds: &Aabb, point: Vec3, up: Vec3, [mut low, mut high]: [f32; 2]) -> Option<[f32; 2]> {
    for axis in 0..3 {
        let [from, to] = [bounds.mins[axis], bounds.maxs[axis]].map(|side| side - point[axis]);
        if up[axis] != 0.0 {
            let [from, to] = [from / up[axis], to / up[axis]];
            (low, high) = (low.max(from.min(to)), high.min(from.max(to)));
        } else if from > 0.0 || to < 0.0 {
            return None;
        }
    }
    (low <= high).then_some([low, high])
}

impl<'a> Survey<'a> {
    pub fn new(colliders: &'a VolumeIndex, objects: &'a Objects, walker: &'a Walker, lattice: Lattice) -> Self {
        let capsule = CollisionShape::Capsule { radius: walker.radius, height: walker.height }.scaled(Vec3::ONE);
        Self { colliders, objects, walker, lattice, capsule, min_floor: min_floor(walker.gait.max_slope) as f32 }
    }

    fn counts(&self, volume: &Volume) -> bool {
        !volume.is_character && volume.layers.meets(&self.walker.layers)
    }

    /// Returns the spots on the upright line through a point, or just beside it, from the highest down.
    pub fn spots(&self, point: Vec3) -> impl Iterator<Item = Spot> {
        let (up, heights) = (self.lattice.up_at(point), self.lattice.heights_at(point));
        // A line that just misses a floor is tried a little to each side, so that it does not fall between two planks.
        let (right, ahead) = up.any_orthonormal_pair();
        let aside = (right + ahead) * self.walker.radius / 4.0;
        let cross = |bounds: &Aabb| crossing(&bounds.loosened(self.walker.radius / 2.0), point, up, heights);
        let mut floors = SmallVec::<[(Vec3, Vec3, bool, u64); 4]>::new();
        for volume in self.colliders.search(|node| cross(&node.aabb()).is_some()).filter(|it| self.counts(it)) {
            let (Some(range), known) = (cross(&volume.bounds), floors.len()) else { continue };
            for (offset, is_aside) in [(Vec3::ZERO, false), (aside, true), (-aside, true)] {
                if floors.len() == known {
                    let found = surfaces(volume, point + offset, up, range);
                    floors.extend(found.map(|(ground, normal)| (ground, normal, is_aside, volume.serial)));
                }
            }
        }
        floors.retain(|(_, normal, ..)| normal.dot(up) >= self.min_floor);
        floors.sort_by_key(|&(.., is_aside, serial)| (is_aside, serial));
        let mut distinct = SmallVec::<[(f32, Vec3, Vec3); 4]>::new();
        for (ground, normal, ..) in floors {
            let height = (ground - point).dot(up);
            if distinct.iter().all(|(other, ..)| (other - height).abs() > UNEVENNESS) {
                distinct.push((height, ground, normal));
            }
        }
        distinct.sort_by(|a, b| b.0.total_cmp(&a.0));
        distinct.into_iter().filter_map(move |(_, ground, normal)| self.stand(ground, normal, up))
    }

    /// Returns the walker with its middle at a point.
    fn walker_at(&self, center: Vec3, up: Vec3) -> MovedShape<'_> {
        let turn = if up == Vec3::Y { Quat::IDENTITY } else { rotation::from_to(DVec3::Y, up.as_dvec3()).as_quat() };
        MovedShape {
            object: None,
            shape: &*self.capsule,
            pose: Pose::from_parts(center, turn),
            layers: &self.walker.layers,
        }
    }

    /// Returns the convex pieces within `reach` of the walker, oldest first.
    fn pieces_near(&self, pose: &Pose, reach: f32) -> SmallVec<[Convex<'a>; 4]> {
        let bounds = self.capsule.compute_aabb(pose).loosened(reach);
        let mut near: SmallVec<[_; 4]> = self.colliders.touching(bounds).filter(|it| self.counts(it)).collect();
        near.sort_unstable_by_key(|volume| volume.serial);
        near.into_iter().flat_map(|volume| Convex::pieces(volume, &bounds)).collect()
    }

    /// Stands the walker on a point of a floor. It is lifted onto steps and moved aside from walls until it fits.
    fn stand(&self, ground: Vec3, normal: Vec3, up: Vec3) -> Option<Spot> {
        let (Walker { radius, height, gait, .. }, skin) = (self.walker, SKIN as f32);
        let start = ground + up * (height / 2.0 - radius + (radius + skin) / normal.dot(up));
        let walker = self.walker_at(start, up);
        let (capsule, pieces) = (walker.convex()?, self.pieces_near(&walker.pose, 1.5 * radius));
        let (mut lift, mut aside) = (0.0, Vec3::ZERO);
        for _ in 0..MAX_NUDGES {
            let shift = up * lift + aside;
            let gaps = pieces.iter().map(|piece| capsule.gap(shift.as_dvec3(), piece));
            let gaps = gaps.collect::<Option<SmallVec<[Gap; 4]>>>()?;
            let rise = |gap: &Gap| gap.normal.as_vec3().dot(up);
            let feet = start + shift - up * (height / 2.0 + skin);
            let can_bear = |gap: &&Gap| {
                let is_step = rise(gap) > 0.05 && (gap.point.as_vec3() - feet).dot(up) <= gait.step_height + skin / 2.0;
                is_step || rise(gap) >= self.min_floor
            };
            let narrowest =
                |test: &dyn Fn(&&Gap) -> bool| gaps.iter().filter(test).min_by(|a, b| a.width.total_cmp(&b.width));
            let (support, wall) = (narrowest(&can_bear)?, narrowest(&|gap| rise(gap) < self.min_floor));
            if support.width < 0.0 {
                // This is how far a ball must rise to clear a point.
                let (distance, rise) = (radius + support.width as f32, rise(support));
                let level_squared = distance * distance * (1.0 - rise * rise);
                lift += ((radius + skin) * (radius + skin) - level_squared).sqrt() - distance * rise;
            } else if let Some(wall) = narrowest(&|gap| !can_bear(gap)).filter(|wall| wall.width < SKIN) {
                let level = wall.normal.as_vec3().reject_from_normalized(up);
                let way = level * (2.0 * skin - wall.width as f32) / level.length_squared().max(0.1);
                aside += way - up * way.dot(normal) / up.dot(normal);
            } else {
                let room = wall.map_or(*radius, |wall| radius.min(wall.width as f32));
                let is_plain = lift <= UNEVENNESS || rise(support) >= self.min_floor && room >= *radius / 2.0;
                let spot = Spot { ground: ground + aside, normal, center: start + shift, room, is_plain };
                return (support.width < 4.0 * SKIN).then_some(spot);
            }
            if lift > gait.step_height + radius || aside.length() > MAX_ASIDE * self.lattice.spacing {
                break;
            }
        }
        None
    }

    /// Says whether the walker can go straight from a spot to one close by.
    pub fn connects(&self, from: &Spot, to: &Spot) -> bool {
        let (Walker { radius, gait, .. }, up) = (self.walker, self.lattice.up_at(from.ground));
        let way = to.ground - from.ground;
        let steepest = (1.0 - self.min_floor * self.min_floor).sqrt() / self.min_floor;
        if way.dot(up).abs() > gait.step_height + UNEVENNESS + way.reject_from_normalized(up).length() * steepest {
            return false;
        }
        // Ground with no step in it rises by no more than one end's slope says, and no less than the other's.
        let [first, second] = [from.normal, to.normal].map(|normal| way.dot(normal));
        let is_smooth =
            from.is_plain && to.is_plain && first.min(second) <= UNEVENNESS && first.max(second) >= -UNEVENNESS;
        // This is the farthest that a corner can reach into the way, between two ends that are clear of it.
        let bulge = (radius * radius + way.length_squared() / 4.0).sqrt() - radius;
        let verdict =
            is_smooth.then(|| if from.room.min(to.room) >= bulge { Some(true) } else { self.is_clear(from, to, up) });
        verdict.flatten().unwrap_or_else(|| self.try_walking(from, to, up))
    }

    /// Says whether the walker meets no wall on the straight line between two spots. Returns None if it does, but there
    /// are several near: in a doorway it may have to slide along one, where a lone corner can be walked round.
    fn is_clear(&self, from: &Spot, to: &Spot, up: Vec3) -> Option<bool> {
        let (walker, (direction, length)) =
            (self.walker_at(from.center, up), (to.center - from.center).normalize_and_length());
        let (capsule, pieces) = (walker.convex()?, self.pieces_near(&walker.pose, length));
        let is_wall = |gap: &Gap| gap.normal.as_vec3().dot(up) < self.min_floor;
        let mut hits = pieces.iter().filter_map(|piece| capsule.cast(direction.as_dvec3(), length.into(), 0.0, piece));
        if !hits.any(|(_, gap)| is_wall(&gap)) {
            return Some(true);
        }
        let gaps = pieces.iter().filter_map(|piece| capsule.gap(DVec3::ZERO, piece));
        (gaps.filter(|gap| is_wall(gap) && gap.width < self.walker.radius.into()).count() < 2).then_some(false)
    }

    /// Has a character walk the way in short strides, as it would in play.
    fn try_walking(&self, from: &Spot, to: &Spot, up: Vec3) -> bool {
        let (Walker { radius, gait, .. }, own) = (self.walker, self.walker_at(from.center, up));
        let Some(mut mover) = CharacterMover::of_shape(self.colliders, self.objects, own, up.as_dvec3(), *gait) else {
            return false;
        };
        let (stride, mut last_distance) = (radius / 4.0, f32::MAX);
        loop {
            let left = to.center - from.center - mover.offset().as_vec3();
            let level = left.reject_from_normalized(up);
            if level.length() < stride / 2.0 {
                return left.dot(up).abs() < 0.5 * radius;
            }
            let is_stuck = std::mem::replace(&mut last_distance, level.length()) - level.length() < stride / 8.0;
            if is_stuck
                || !level.is_finite()
                || mover.walk(level.clamp_length_max(stride).as_dvec3(), 1.0, true).1.is_none()
            {
                return false;
            }
        }
    }

    /// Says whether nothing lies between two points. What the first is inside does not count.
    pub fn can_see(&self, from: Vec3, to: Vec3) -> bool {
        let (direction, length) = (to - from).normalize_and_length();
        let mut near = self.colliders.touching(Aabb::new(from.min(to), from.max(to))).filter(|it| self.counts(it));
        length == 0.0 || near.all(|volume| cast_ray_at(volume, &Ray::new(from, direction), length).is_none())
    }
}

/// Returns the point and the upward normal of each top surface of a volume on a line, between two heights.
fn surfaces(volume: &Volume, point: Vec3, up: Vec3, [low, mut high]: [f32; 2]) -> impl Iterator<Item = (Vec3, Vec3)> {
    let next = move || {
        let ray = Some(Ray::new(point + up * high, -up)).filter(|_| high > low)?;
        let hit = volume.shape.cast_ray_and_get_normal(&volume.pose, &ray, high - low, true)?;
        high -= hit.time_of_impact + UNEVENNESS;
        Some((ray.point_at(hit.time_of_impact), hit.normal.normalize_or_zero() * hit.normal.dot(up).signum()))
    };
    std::iter::from_fn(next).take(if volume.collision_shape.is_convex() { 1 } else { MAX_STOREYS })
}
