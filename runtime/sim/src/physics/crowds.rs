//! Limits on how many sensors and bodies may touch. A heap of them has a pair for each two, and so would soon take all
//! of the time and the memory that there is.

use rapier3d::parry::bounding_volume::Aabb;

use super::PhysicsWorld;
use super::index::{Volume, swept_bounds};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;

const MAX_SENSOR_PAIRS: usize = 1_000_000;
/// Bodies may have so many pairs, so many more for each body, and so many at most.
const BODY_PAIRS: (usize, usize, usize) = (50_000, 16, 500_000);
/// Pairs are counted in these parts, since those whose layers ignore each other cost less than a whole.
pub(super) const WHOLE_PAIR: usize = 32;
pub(super) const SENSOR_BUDGET: usize = MAX_SENSOR_PAIRS * WHOLE_PAIR;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crowd {
    /// The pairs of a sensor and another sensor or a collider.
    Sensors,
    /// The pairs of a body's collider and another collider.
    Bodies,
}

/// The bounds of too many things touch, so their part of the tick was left out.
#[derive(Debug)]
pub struct Overcrowded;

pub(super) fn sensor_pair_cost(a: &Volume, b: &Volume) -> usize {
    if a.layers.meets(&b.layers) { WHOLE_PAIR } else { 1 }
}

/// Returns what a pair of colliders costs. Every eight triangles of a mesh that are near the body count as a pair.
fn body_pair_cost(own: &Volume, bounds: &Aabb, other: &Volume) -> usize {
    match other.shape.as_trimesh() {
        _ if !own.layers.meets(&other.layers) => WHOLE_PAIR / 8,
        Some(mesh) => {
            let near = bounds.transform_by(&other.pose.inverse());
            mesh.bvh().intersect_aabb(&near).count() * (WHOLE_PAIR / 8)
        }
        None => WHOLE_PAIR,
    }
}

impl PhysicsWorld {
    /// Returns how many pairs of the crowd may touch.
    pub fn pair_limit(&self, crowd: Crowd) -> usize {
        let (base, each, most) = BODY_PAIRS;
        match crowd {
            Crowd::Sensors => MAX_SENSOR_PAIRS,
            Crowd::Bodies => {
                most.min(base + each * self.rigid_bodies.as_ref().map_or(0, |rigid_bodies| rigid_bodies.bodies.len()))
            }
        }
    }

    /// Returns whether the crowd would be within its limit if it had only the objects that `counts` picks.
    pub fn fits(&mut self, objects: &mut Objects, crowd: Crowd, counts: impl Fn(Object) -> bool) -> bool {
        self.prepare_to_count(objects, crowd);
        let mut left = 2 * WHOLE_PAIR * self.pair_limit(crowd);
        self.members(crowd).filter(|(member, _)| counts(*member)).all(|(_, volume)| {
            let mut costs = self.costs(objects, crowd, volume).filter(|(other, _)| counts(*other));
            costs.all(|(_, cost)| left.checked_sub(cost).map(|rest| left = rest).is_some())
        })
    }

    /// Returns how much of the crowd's pairs each object in them bears. A member's count stops at twice its even share.
    pub fn neighbour_counts(&mut self, objects: &mut Objects, crowd: Crowd) -> Vec<(Object, usize)> {
        self.prepare_to_count(objects, crowd);
        let (most, mut counts) = (2 * self.even_share(crowd), Vec::new());
        let mut bystanders = std::collections::BTreeMap::<u64, (Object, usize)>::new();
        for (member, volume) in self.members(crowd) {
            let mut count = 0;
            for (other, cost) in self.costs(objects, crowd, volume) {
                if !self.is_member(crowd, other) {
                    bystanders.entry(objects.serial(other)).or_insert((other, 0)).1 += cost;
                }
                count += cost;
                if count > most {
                    break;
                }
            }
            counts.push((member, count));
        }
        counts.extend(bystanders.into_values());
        counts.into_iter().map(|(object, count)| (object, count.div_ceil(2 * WHOLE_PAIR))).collect()
    }

    /// Takes the sensor or the body from each object that has more than an even share of the limit, and returns them.
    pub fn thin_out(&mut self, objects: &mut Objects, crowd: Crowd) -> Vec<Object> {
        self.prepare_to_count(objects, crowd);
        let share = self.even_share(crowd);
        let is_heaped = |volume: &Volume| {
            self.costs(objects, crowd, volume)
                .try_fold(share, |left: usize, (_, cost)| left.checked_sub(cost))
                .is_none()
        };
        let mut heaped: Vec<_> =
            self.members(crowd).filter(|(_, volume)| is_heaped(volume)).map(|(it, _)| it).collect();
        heaped.sort_unstable_by_key(|&object| objects.serial(object));
        heaped.dedup();
        for &object in &heaped {
            match crowd {
                Crowd::Sensors => self.set_sensor(objects, object, None),
                Crowd::Bodies => drop(self.set_body(objects, object, None)),
            }
        }
        heaped
    }

    fn prepare_to_count(&mut self, objects: &mut Objects, crowd: Crowd) {
        self.sync(objects);
        if crowd == Crowd::Sensors {
            self.sensors.update_tree();
        }
    }

    fn even_share(&self, crowd: Crowd) -> usize {
        2 * WHOLE_PAIR * self.pair_limit(crowd) / self.members(crowd).count().max(1)
    }

    /// Returns each sensor, or each collider of a body with the object that has the body.
    fn members(&self, crowd: Crowd) -> Box<dyn Iterator<Item = (Object, &Volume)> + '_> {
        if crowd == Crowd::Sensors {
            return Box::new(self.sensors.all().iter().map(|volume| (volume.object, volume)));
        }
        let bodies = self
            .rigid_bodies
            .iter()
            .flat_map(|rigid_bodies| rigid_bodies.bodies.values().map(|body| (*body, &rigid_bodies.links[body])));
        Box::new(
            bodies.flat_map(move |(body, link)| {
                link.parts().filter_map(move |part| Some((body, self.colliders.get(part)?)))
            }),
        )
    }

    fn is_member(&self, crowd: Crowd, object: Object) -> bool {
        match crowd {
            Crowd::Sensors => self.has_sensor(object),
            Crowd::Bodies => {
                self.rigid_bodies.as_ref().is_some_and(|rigid_bodies| rigid_bodies.body_of(object).is_some())
            }
        }
    }

    /// Returns what each neighbour of a member costs, in halves: a pair of two members is met once from each side.
    fn costs<'a>(
        &'a self,
        objects: &'a Objects,
        crowd: Crowd,
        own: &'a Volume,
    ) -> Box<dyn Iterator<Item = (Object, usize)> + 'a> {
        if crowd == Crowd::Sensors {
            let with = move |times: usize| move |other: &Volume| (other.object, times * sensor_pair_cost(own, other));
            let sensors = self.sensors.touching(own.bounds).map(with(1));
            let colliders = self.colliders.touching(own.bounds).map(with(2));
            return Box::new(sensors.chain(colliders).filter(|(other, _)| *other != own.object));
        }
        let body_of = |object| self.rigid_bodies.as_ref().and_then(|rigid_bodies| rigid_bodies.body_of(object));
        let body = body_of(own.object);
        let stride =
            body.map(|body| self.linear_velocity(objects, body) * self.clock.step_seconds() as f32).unwrap_or_default();
        let bounds = swept_bounds(own.bounds, stride);
        Box::new(self.colliders.touching(bounds).filter_map(move |other| {
            let others_body = body_of(other.object);
            let times = if others_body.is_some() { 1 } else { 2 };
            (others_body != body)
                .then(|| (others_body.unwrap_or(other.object), times * body_pair_cost(own, &bounds, other)))
        }))
    }
}
