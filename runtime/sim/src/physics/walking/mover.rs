//! The geometry of one move. It reads the world, and changes only its own pose.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::parry::query::{self, Ray, ShapeCastOptions};
use smallvec::SmallVec;

use super::Gait;
use crate::physics::Hit;
use crate::physics::index::{Volume, swept_bounds};
use crate::physics::queries::{cast, cast_ray_at};
use crate::{Object, World, rotation};

/// In metres, the gap kept from what it touches. Casts stop at half of it, so that a move along a surface is free.
const SKIN: f32 = 0.01;
/// Of surfaces met in one move, and of pushes out of them.
const MAX_SLIDES: usize = 5;
/// In metres. Less motion than this is rounding.
const NEGLIGIBLE: f32 = 1e-6;

#[derive(Clone)]
pub(super) struct Mover<'a> {
    world: &'a World,
    own: &'a Volume,
    except: Option<Object>,
    pose: Pose,
    up: Vec3,
    /// The least `normal · up` of a floor.
    min_floor: f32,
    step_height: f32,
}

impl<'a> Mover<'a> {
    /// None unless the object has a convex collider. `except` is no obstacle.
    pub fn new(world: &'a World, object: Object, except: Option<Object>, up: Vec3, gait: Gait) -> Option<Self> {
        let own = world.physics.colliders.get(object).filter(|volume| volume.form.is_convex())?;
        let min_floor = (rotation::sin_cos(gait.max_slope.into()).1 as f32 - 1e-3).max(0.01);
        Some(Self { world, own, except, pose: own.pose, up, min_floor, step_height: gait.step_height })
    }

    /// How far it has got.
    pub fn offset(&self) -> Vec3 {
        self.pose.translation - self.own.pose.translation
    }

    /// Returns the velocity left, and the floor that it ends on.
    pub fn walk(&mut self, mut velocity: Vec3, seconds: f32, was_standing: bool) -> (Vec3, Option<Hit>) {
        self.get_clear();
        let (mut way, mut is_standing, mut walls) = (velocity * seconds, was_standing, SmallVec::<[Vec3; 4]>::new());
        // A heading that lags behind the curve of a planet rises a little, and is no jump.
        let is_rising = velocity.dot(self.up) > 0.05 * velocity.length();
        for _ in 0..MAX_SLIDES {
            let Some(hit) = self.advance(&mut way) else { break };
            let level = self.level(way);
            let is_into_it = level.dot(hit.normal) < -NEGLIGIBLE;
            if self.is_floor(&hit) {
                // The fall ends and the rest follows the slope, so that standing on one is not sliding down it.
                let lift = -level.dot(hit.normal) / self.up.dot(hit.normal);
                way = level + self.up * lift;
                velocity -= self.up * velocity.dot(self.up).min(0.0);
                is_standing = true;
            } else if is_standing && is_into_it && !is_rising && self.step_up(level) {
                velocity = self.level(velocity);
                break;
            } else if !is_into_it && way.dot(self.up) < 0.0 && self.is_ledge(&hit) {
                (way, velocity, is_standing) = (level, self.level(velocity), true);
            } else {
                // On its feet it may not climb a steep slope, which stops it as an upright wall would.
                let upright = self
                    .level(hit.normal)
                    .try_normalize()
                    .filter(|_| is_standing && is_into_it && hit.normal.dot(self.up) > 0.0);
                walls.extend(
                    upright
                        .into_iter()
                        .chain([hit.normal])
                        .filter(|wall| !walls.iter().any(|known| known.dot(*wall) > 0.9999))
                        .collect::<Vec<_>>(),
                );
                (way, velocity) = (along(way, &walls), along(velocity, &walls));
            }
        }
        let floor = if is_rising { None } else { self.land(if was_standing { self.step_height } else { 0.0 }) };
        (if floor.is_some() { self.level(velocity) } else { velocity }, floor)
    }

    /// Goes as much of `way` as the surfaces allow, with no notion of floors.
    pub fn slide(&mut self, mut way: Vec3) {
        let mut walls = SmallVec::<[Vec3; 4]>::new();
        while let Some(hit) = self.advance(&mut way).filter(|_| walls.len() < MAX_SLIDES) {
            walls.push(hit.normal);
            way = along(way, &walls);
        }
    }

    fn level(&self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.up)
    }

    fn is_floor(&self, hit: &Hit) -> bool {
        hit.normal.dot(self.up) >= self.min_floor
    }

    /// A round foot on the edge of a floor meets it at a slant; a ray just past the edge finds the floor itself.
    fn is_ledge(&self, hit: &Hit) -> bool {
        let probe =
            Ray::new(hit.point - self.level(hit.normal).normalize_or_zero() * SKIN + self.up * 3.0 * SKIN, -self.up);
        let top =
            self.world.physics.colliders.get(hit.object).and_then(|volume| cast_ray_at(volume, &probe, 6.0 * SKIN));
        hit.normal.dot(self.up) > 0.05
            && self.height_of(hit.point) <= self.step_height + SKIN
            && top.is_some_and(|top| self.is_floor(&top))
    }

    /// Above its lowest point.
    fn height_of(&self, point: Vec3) -> f32 {
        let foot = self
            .own
            .shape
            .as_support_map()
            .map_or(self.pose.translation, |shape| shape.support_point(&self.pose, -self.up));
        (point - foot).dot(self.up)
    }

    fn obstacles(&self, way: Vec3) -> impl Iterator<Item = &'a Volume> + use<'a> {
        let (world, own, except) = (self.world, self.own, self.except);
        let near =
            world.physics.colliders.touching(swept_bounds(own.shape.compute_aabb(&self.pose).loosened(SKIN), way));
        near.filter(move |volume| {
            Some(volume.object) != except
                && volume.layers.meets(&own.layers)
                && world.lineage(volume.object).all(|it| it != own.object)
        })
    }

    /// Goes along `way` to the first surface, and leaves in `way` what is left of it.
    fn advance(&mut self, way: &mut Vec3) -> Option<Hit> {
        let (direction, length) = Some(way.normalize_and_length()).filter(|&(_, length)| length > NEGLIGIBLE)?;
        let options = ShapeCastOptions {
            max_time_of_impact: length,
            target_distance: SKIN / 2.0,
            stop_at_penetration: false,
            compute_impact_geometry_on_penetration: true,
        };
        let hit = cast(self.obstacles(*way), (&*self.own.shape, &self.pose), direction, options);
        let gone = hit.map_or(length, |hit| hit.distance);
        self.pose.translation += direction * gone;
        *way = direction * (length - gone);
        let mut hit = hit?;
        // A cast's normal is rough where the gap is this small.
        let exact = self.world.physics.colliders.get(hit.object).and_then(|volume| self.contact(volume, 2.0 * SKIN));
        let mut gap = SKIN / 2.0;
        if let Some(exact) = exact.filter(|exact| exact.normal2.dot(hit.normal) > 0.9) {
            (hit.normal, hit.point, gap) = (exact.normal2, exact.point2, exact.dist);
        }
        self.back_off(hit.normal, SKIN - gap);
        Some(hit)
    }

    fn contact(&self, other: &Volume, within: f32) -> Option<query::Contact> {
        let contact = query::contact(&self.pose, &*self.own.shape, &other.pose, &*other.shape, within).ok()??;
        (contact.dist.is_finite() && contact.normal2.is_normalized()).then_some(contact)
    }

    /// From a floor it goes straight up, or each touch would edge it downhill.
    fn back_off(&mut self, normal: Vec3, distance: f32) {
        let rise = normal.dot(self.up);
        self.pose.translation +=
            if rise >= self.min_floor.max(0.2) { self.up * distance / rise } else { normal * distance };
    }

    /// Pushes it out of what it is in, deepest first.
    fn get_clear(&mut self) {
        for _ in 0..MAX_SLIDES {
            let contacts = self
                .obstacles(Vec3::ZERO)
                .filter_map(|volume| Some((self.contact(volume, SKIN / 2.0)?, volume.serial)));
            let Some((deepest, _)) =
                contacts.min_by(|(a, older), (b, newer)| a.dist.total_cmp(&b.dist).then(older.cmp(newer)))
            else {
                return;
            };
            self.back_off(deepest.normal2, SKIN - deepest.dist);
        }
    }

    /// Tries up, along and down again. Returns whether that put it on a floor no more than a step higher.
    fn step_up(&mut self, level: Vec3) -> bool {
        let mut trial = self.clone();
        trial.advance(&mut (self.up * (self.step_height + SKIN)));
        // At least far enough to get a foot over the edge.
        trial.advance(&mut level.clamp_length_min(3.0 * SKIN));
        let has_got_on =
            self.level(trial.pose.translation - self.pose.translation).dot(level.normalize_or_zero()) > 2.0 * SKIN;
        let floor = trial
            .land(self.step_height + SKIN)
            .filter(|floor| has_got_on && self.height_of(floor.point) <= self.step_height + SKIN);
        floor.inspect(|_| self.pose = trial.pose).is_some()
    }

    /// Goes down to a floor within `drop`, if there is one.
    fn land(&mut self, drop: f32) -> Option<Hit> {
        let mut trial = self.clone();
        let hit = trial
            .advance(&mut (-self.up * (drop + 2.0 * SKIN)))
            .filter(|hit| trial.is_floor(hit) || trial.is_ledge(hit))?;
        // Within the skin it stays as it is, so that one who stands still is still.
        if trial.pose.translation.distance(self.pose.translation) > SKIN / 4.0 {
            self.pose.translation += self.up * (trial.pose.translation - self.pose.translation).dot(self.up);
        }
        Some(hit)
    }
}

/// What is left of a vector that goes into none of the walls: along one, along the crease of two, or nothing.
fn along(vector: Vec3, walls: &[Vec3]) -> Vec3 {
    let is_free = |candidate: &Vec3| walls.iter().all(|wall| candidate.dot(*wall) >= -1e-4 * vector.length());
    let on_walls =
        walls.iter().filter(|wall| vector.dot(**wall) < 0.0).map(|wall| vector.reject_from_normalized(*wall));
    let creases = walls
        .iter()
        .enumerate()
        .flat_map(|(index, a)| walls[..index].iter().filter_map(|b| a.cross(*b).try_normalize()));
    let candidates =
        [vector].into_iter().chain(on_walls).chain(creases.map(|crease| vector.project_onto_normalized(crease)));
    candidates.filter(is_free).max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}
