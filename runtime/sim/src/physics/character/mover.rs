//! The geometry of one move. It reads the world, and changes only its own position.

use glam::DVec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query;
use rapier3d::parry::shape::Shape;
use smallvec::SmallVec;

use super::CharacterSettings;
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::math::trigonometry::sin_cos;
use crate::physics::Layers;
use crate::physics::convex::{Convex, Gap};
use crate::physics::index::{Volume, VolumeIndex, swept_bounds};

/// The gap that a character keeps from what it touches, in metres.
pub(in crate::physics) const SKIN: f64 = 0.01;
/// A surface is in the way only if the move would come nearer to it than this, so seams and rounding snag nothing.
const INNER_SKIN: f64 = 0.009;
/// The most surfaces that are met in one move, and the most pushes out of them.
const MAX_SLIDES: usize = 6;
/// Less motion than this many metres is rounding.
const NEGLIGIBLE: f64 = 1e-7;
/// A character that rises faster than this many m/s leaves the ground.
const LIFT_OFF: f64 = 1e-3;

type Walls = SmallVec<[DVec3; 4]>;

/// A surface that the character has come up against.
#[derive(Clone, Copy)]
pub(in crate::physics) struct SweepHit<'a> {
    pub volume: &'a Volume,
    pub gap: Gap,
    /// How far the character went to get there.
    distance: f64,
}

/// What is moved, where it starts.
#[derive(Clone, Copy)]
pub(in crate::physics) struct MovedShape<'a> {
    /// The character, or None for a stand-in that tries out a way. That passes through characters.
    pub object: Option<Object>,
    pub shape: &'a dyn Shape,
    pub pose: Pose,
    pub layers: &'a Layers,
}

impl<'a> MovedShape<'a> {
    pub fn convex(&self) -> Option<Convex<'a>> {
        let mut convex = Convex::of(self.shape, &self.pose)?;
        convex.takes_shortcut = self.object.is_none();
        Some(convex)
    }
}

/// Returns the least `normal · up` of a floor.
pub(in crate::physics) fn min_floor(max_slope: f32) -> f64 {
    (sin_cos(max_slope.into()).1 - 1e-4).max(0.01)
}

#[derive(Clone)]
pub(in crate::physics) struct CharacterMover<'a> {
    colliders: &'a VolumeIndex,
    objects: &'a Objects,
    own: MovedShape<'a>,
    except: Option<Object>,
    shape: Convex<'a>,
    up: DVec3,
    /// The least `normal · up` of a floor.
    min_floor: f64,
    step_height: f64,
    /// The colliders that have stopped it.
    walls: Vec<(Object, Gap)>,
}

impl<'a> CharacterMover<'a> {
    /// Starts a move, or returns None unless the object has a convex collider. `except` is not treated as an obstacle.
    pub fn new(
        colliders: &'a VolumeIndex,
        objects: &'a Objects,
        object: Object,
        except: Option<Object>,
        up: DVec3,
        settings: CharacterSettings,
    ) -> Option<Self> {
        let own = colliders.get(object).filter(|volume| volume.collision_shape.is_convex())?;
        let own = MovedShape { object: Some(object), shape: &**own.shape, pose: own.pose, layers: &own.layers };
        Some(Self { except, ..Self::of_shape(colliders, objects, own, up, settings)? })
    }

    /// Starts a move, or returns None unless the shape is convex.
    pub fn of_shape(
        colliders: &'a VolumeIndex,
        objects: &'a Objects,
        own: MovedShape<'a>,
        up: DVec3,
        settings: CharacterSettings,
    ) -> Option<Self> {
        Some(Self {
            colliders,
            objects,
            own,
            except: None,
            shape: own.convex()?,
            up: up.normalize(),
            min_floor: min_floor(settings.max_slope),
            walls: Vec::new(),
            step_height: settings.step_height.into(),
        })
    }

    /// Returns how far the character has moved so far.
    pub fn offset(&self) -> DVec3 {
        self.shape.position - self.own.pose.translation.as_dvec3()
    }

    /// Returns the colliders that have stopped the character, and where.
    pub fn into_walls(self) -> Vec<(Object, Gap)> {
        self.walls
    }

    /// Returns the velocity left, and the floor that it ends on.
    pub fn walk(&mut self, velocity: DVec3, seconds: f64, was_standing: bool) -> (DVec3, Option<SweepHit<'a>>) {
        self.depenetrate();
        let is_rising = velocity.dot(self.up) > LIFT_OFF;
        let standing_on = (was_standing && !is_rising).then(|| self.land(self.step_height)).flatten();
        let (mut velocity, seconds, floor) =
            standing_on.map_or_else(|| self.fly(velocity, seconds), |floor| (velocity, seconds, Some(floor)));
        if let Some(floor) = floor {
            let rise = self.up * velocity.dot(self.up).max(0.0);
            velocity = self.run(self.level(velocity), seconds, floor) + rise;
        }
        let floor = if is_rising { None } else { self.land(if floor.is_some() { self.step_height } else { 0.0 }) };
        (if floor.is_some() { self.level(velocity) } else { velocity }, floor)
    }

    /// Goes as much of `way` as the surfaces allow, with no notion of floors.
    pub fn slide(&mut self, way: DVec3) {
        let (mut walls, mut left) = (Walls::new(), 1.0);
        while let Some(touched) = self.advance(along(way, &walls), &mut left).filter(|_| walls.len() < MAX_SLIDES) {
            walls.push(touched.gap.normal);
        }
    }

    /// Moves through the air, up to the first floor. Returns the velocity and the time that are left, and that floor.
    fn fly(&mut self, velocity: DVec3, mut seconds: f64) -> (DVec3, f64, Option<SweepHit<'a>>) {
        let (mut walls, mut floor) = (Walls::new(), None);
        while walls.len() < MAX_SLIDES
            && floor.is_none()
            && let Some(touched) = self.advance(along(velocity, &walls), &mut seconds)
        {
            let is_landing =
                self.is_floor(touched.gap.normal) || (velocity.dot(self.up) < 0.0 && self.is_ledge(&touched));
            if is_landing {
                floor = Some(touched);
            } else {
                walls.push(touched.gap.normal);
                self.note_wall(touched.volume, touched.gap);
            }
        }
        (along(velocity, &walls), seconds, floor)
    }

    /// Moves along the ground, at a level velocity that slopes do not slow. Returns what the walls leave of it.
    fn run(&mut self, velocity: DVec3, mut seconds: f64, floor: SweepHit) -> DVec3 {
        let (mut walls, mut floor) = (Walls::new(), floor.gap.normal);
        for _ in 0..MAX_SLIDES {
            let level = along(velocity, &walls);
            // On the edge of a ledge, the normal is not that of the floor.
            let lift = if self.is_floor(floor) { (-level.dot(floor) / self.up.dot(floor)).max(0.0) } else { 0.0 };
            let Some(SweepHit { gap, volume, .. }) = self.advance(level + self.up * lift, &mut seconds) else { break };
            if self.is_floor(gap.normal) {
                floor = gap.normal;
            } else if self.step_up(level * seconds) {
                break;
            } else {
                // On its feet it neither climbs a steep slope nor ducks under a ceiling: both stop it as walls do.
                walls.push(self.level(gap.normal).try_normalize().unwrap_or(-level.normalize_or_zero()));
                self.note_wall(volume, gap);
            }
        }
        along(velocity, &walls)
    }

    fn note_wall(&mut self, volume: &Volume, gap: Gap) {
        if self.walls.iter().all(|(known, _)| *known != volume.object) {
            self.walls.push((volume.object, gap));
        }
    }

    fn level(&self, vector: DVec3) -> DVec3 {
        vector.reject_from_normalized(self.up)
    }

    fn is_floor(&self, normal: DVec3) -> bool {
        normal.dot(self.up) >= self.min_floor
    }

    /// Returns whether a hit is on the edge of a floor. A round foot meets an edge at a slant, so a point is let down
    /// just past the edge to find the floor itself.
    fn is_ledge(&self, SweepHit { gap, volume, .. }: &SweepHit) -> bool {
        let above = gap.point - self.level(gap.normal).normalize_or_zero() * SKIN + self.up * 3.0 * SKIN;
        let (speck, bounds) =
            (Convex::point(above), Aabb::from_half_extents(above.as_vec3(), glam::Vec3::splat(8.0 * SKIN as f32)));
        let pieces = Convex::pieces(volume, &bounds);
        let top = pieces
            .iter()
            .filter_map(|piece| speck.cast(-self.up, 6.0 * SKIN, SKIN / 10.0, piece))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        gap.normal.dot(self.up) > 0.05
            && self.is_within_a_step(gap.point)
            && top.is_some_and(|(_, top)| self.is_floor(top.normal))
    }

    /// Returns whether a point is no more than a step above the ground, which lies a skin below the character's lowest
    /// point.
    fn is_within_a_step(&self, point: DVec3) -> bool {
        point.dot(self.up) + self.shape.reach(-self.up) + SKIN <= self.step_height + SKIN / 2.0
    }

    /// Returns the convex pieces that the character may come near along `way`. Their order must not affect the result.
    fn obstacles(&self, way: DVec3) -> impl Iterator<Item = (&'a Volume, Convex<'a>)> + use<'a> {
        let (colliders, objects, own, except) = (self.colliders, self.objects, self.own, self.except);
        let bounds = swept_bounds(own.shape.compute_aabb(&self.pose()).loosened(2.0 * SKIN as f32), way.as_vec3());
        let near = colliders.touching(bounds).filter(move |volume| {
            Some(volume.object) != except
                && volume.layers.meets(own.layers)
                && own.object.map_or(!volume.is_character, |own| objects.ancestry(volume.object).all(|it| it != own))
        });
        near.flat_map(move |volume| Convex::pieces(volume, &bounds).into_iter().map(move |piece| (volume, piece)))
    }

    fn pose(&self) -> Pose {
        Pose::from_parts(self.shape.position.as_vec3(), self.own.pose.rotation)
    }

    /// Returns all that is in the way, nearest first, and of equals the oldest.
    fn touches(&self, way: DVec3) -> SmallVec<[SweepHit<'a>; 4]> {
        let Some((direction, length)) = Some(way.normalize_and_length()).filter(|&(_, length)| length > NEGLIGIBLE)
        else {
            return SmallVec::new();
        };
        let touches = self.obstacles(way).filter_map(|(volume, piece)| {
            self.shape.cast(direction, length, INNER_SKIN, &piece)?;
            self.shape.cast(direction, length, SKIN, &piece).map(|(distance, gap)| SweepHit { volume, gap, distance })
        });
        let mut touches: SmallVec<[_; 4]> = touches.collect();
        touches.sort_by(|a, b| a.distance.total_cmp(&b.distance).then(a.volume.serial.cmp(&b.volume.serial)));
        touches
    }

    /// Moves at `velocity` up to the first surface, and takes the time that this took from `seconds`.
    fn advance(&mut self, velocity: DVec3, seconds: &mut f64) -> Option<SweepHit<'a>> {
        let first = self.touches(velocity * *seconds).first().copied();
        let taken = first.map_or(*seconds, |touched| touched.distance / velocity.length());
        self.shape.position += velocity * taken;
        *seconds -= taken;
        first
    }

    /// Pushes it out of what it is in, deepest first. From a floor it goes straight up, so as not to edge downhill.
    /// It is never pushed into anything else, so a lift that comes down on it cannot press it through the floor.
    fn depenetrate(&mut self) {
        for _ in 0..MAX_SLIDES {
            let gaps = self.obstacles(DVec3::ZERO).filter_map(|(volume, piece)| {
                let exact = self.shape.gap(DVec3::ZERO, &piece).map(|gap| (gap.width, gap.normal));
                Some((exact.or_else(|| self.depth_in(volume))?, volume))
            });
            let too_near = gaps.filter(|((width, _), _)| *width < SKIN / 2.0);
            let Some(((width, normal), pusher)) =
                too_near.min_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.1.serial.cmp(&b.1.serial)))
            else {
                return;
            };
            let rise = normal.dot(self.up);
            let except = self.except.replace(pusher.object);
            self.slide((SKIN - width) * if rise >= self.min_floor.max(0.2) { self.up / rise } else { normal });
            self.except = except;
        }
    }

    /// Returns the gap's width and normal for an overlap too deep for [`Convex::gap`]. They need not be exact.
    fn depth_in(&self, other: &Volume) -> Option<(f64, DVec3)> {
        let contact = query::contact(&self.pose(), self.own.shape, &other.pose, &**other.shape, SKIN as f32).ok()??;
        (contact.dist.is_finite() && contact.normal2.is_normalized())
            .then(|| (contact.dist.min(0.0).into(), contact.normal2.as_dvec3()))
    }

    /// Tries up, along and down again. Returns whether that put it on a floor no more than a step higher.
    fn step_up(&mut self, level: DVec3) -> bool {
        let Some(heading) = level.try_normalize().filter(|_| self.step_height > 0.0) else { return false };
        let mut trial = self.clone();
        trial.advance(self.up * (self.step_height + SKIN), &mut 1.0);
        // At least far enough to get a foot over the edge.
        trial.advance(heading * level.length().max(2.0 * SKIN), &mut 1.0);
        let has_got_on = (trial.shape.position - self.shape.position).dot(heading) > 1.5 * SKIN;
        let floor =
            trial.land(self.step_height + SKIN).filter(|floor| has_got_on && self.is_within_a_step(floor.gap.point));
        let is_higher = (trial.shape.position - self.shape.position).dot(self.up) > -SKIN;
        floor.filter(|_| is_higher).inspect(|_| self.shape.position = trial.shape.position).is_some()
    }

    /// Goes down to a floor within `drop`, if there is one. A wall that it leans on does not hide the floor.
    fn land(&mut self, drop: f64) -> Option<SweepHit<'a>> {
        let touches = self.touches(-self.up * (drop + SKIN));
        let nearest = touches.first()?.distance;
        let mut landed = self.clone();
        landed.shape.position -= self.up * nearest;
        let is_ground = |touched: &&SweepHit| self.is_floor(touched.gap.normal) || landed.is_ledge(touched);
        let Some(&floor) = touches.iter().take_while(|touched| touched.distance <= nearest + SKIN).find(is_ground)
        else {
            let (first, normal) = (touches[0], landed.wedge()?);
            self.shape.position = landed.shape.position;
            return Some(SweepHit { gap: Gap { normal, ..first.gap }, ..first });
        };
        // Within rounding it stays as it is, so that one who stands still is still.
        let sunk = (SKIN - floor.gap.width) / floor.gap.normal.dot(self.up).max(self.min_floor);
        if (sunk - nearest).abs() > SKIN / 100.0 {
            self.shape.position += self.up * (sunk - nearest);
        }
        Some(floor)
    }

    /// Returns the normal of the floor that several walls amount to, if they hold the character up together, as in a V.
    fn wedge(&self) -> Option<DVec3> {
        let gaps = self
            .obstacles(DVec3::ZERO)
            .filter_map(|(volume, piece)| Some((volume.serial, self.shape.gap(DVec3::ZERO, &piece)?)));
        let mut near: Vec<_> = gaps.filter(|(_, gap)| gap.width < 2.0 * SKIN).collect();
        near.sort_by(|a, b| a.1.width.total_cmp(&b.1.width).then(a.0.cmp(&b.0)));
        let walls: Walls = near.iter().take(2 * MAX_SLIDES).map(|(_, gap)| gap.normal).collect();
        (self.up + along(-self.up, &walls)).try_normalize().filter(|&normal| walls.len() > 1 && self.is_floor(normal))
    }
}

/// Returns what is left of a vector that goes into none of the walls: along one, along the crease of two, or nothing.
fn along(vector: DVec3, walls: &[DVec3]) -> DVec3 {
    let is_free = |candidate: &DVec3| walls.iter().all(|wall| candidate.dot(*wall) >= -1e-6 * vector.length());
    let on_walls =
        walls.iter().filter(|wall| vector.dot(**wall) < 0.0).map(|wall| vector.reject_from_normalized(*wall));
    let pairs = walls.iter().enumerate().flat_map(|(index, a)| walls[..index].iter().map(|b| a.cross(*b)));
    let creases = pairs.filter(|crease| crease.length() > 1e-4).map(|crease| vector.project_onto(crease));
    let candidates = [vector].into_iter().chain(on_walls).chain(creases);
    candidates.filter(is_free).max_by(|a, b| a.length_squared().total_cmp(&b.length_squared())).unwrap_or_default()
}
