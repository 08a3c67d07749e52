//! The scene's gravity, attractors, and each object's share of them.

use std::cell::Cell;
use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::query::PointQuery;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::PhysicsWorld;
use super::index::{Volume, VolumeIndex};
use super::tree::BoundsTree;
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::math::transform::MAX_MAGNITUDE;

/// A source of gravity. Within its range, gravity points at the nearest attractor and replaces the scene's. The range
/// is measured from its origin, and its nearness from its collider if it has one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attractor {
    /// The pull in m/s², at any distance. A negative one pushes away.
    pub strength: f32,
    /// The range in metres, which is infinite for no limit.
    pub range: f32,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct GravityScale(f32);

#[derive(Serialize, Deserialize)]
struct PlacedAttractor {
    object: Object,
    serial: u64,
    attractor: Attractor,
    origin: Vec3,
}

/// Where the living attractors are.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Attractors {
    /// The attractors by their objects' slots, which are also their leaves' numbers.
    placed: FxHashMap<u32, PlacedAttractor>,
    /// A tree for each power of two of range, so that a search need not look at short-ranged attractors that are far
    /// off.
    #[serde(skip)]
    trees: BTreeMap<u32, BoundsTree>,
}

/// Returns the bits of the power of two above a range.
fn range_class(range: f32) -> u32 {
    ((range.to_bits() >> 23) + 1).min(255) << 23
}

impl Attractors {
    pub fn remove(&mut self, object: Object) {
        if let Some(old) = self.placed.remove(&(object.index() as u32)) {
            let class = range_class(old.attractor.range);
            self.trees.entry(class).or_default().bvh.remove(object.index() as u32);
        }
    }

    /// Updates where an attractor is. Call it when an object has moved, or its collider has changed.
    #[inline]
    pub fn place(&mut self, object: Object, origin: Vec3, collider: Option<&Volume>) {
        let Some(placed) = self.placed.get_mut(&(object.index() as u32)) else { return };
        placed.origin = origin;
        let bounds = collider.map_or(Aabb::new(origin, origin), |it| it.bounds.merged(&Aabb::new(origin, origin)));
        let tree = self.trees.entry(range_class(placed.attractor.range)).or_default();
        // The tree places a leaf by the volume that it adds, and bare points on a plane would all add none.
        tree.insert(bounds.loosened(0.25), object.index() as u32);
        tree.tidy();
    }

    /// Makes the trees for attractors that have been read. Returns None if they are not sound.
    pub fn restore(&mut self, objects: &Objects, colliders: &VolumeIndex) -> Option<()> {
        let mut all: Vec<_> = self.placed.iter().map(|(&slot, placed)| (slot, placed.object, placed.origin)).collect();
        all.sort_unstable_by_key(|(slot, ..)| *slot);
        all.into_iter().try_for_each(|(slot, object, origin)| {
            let is_sound = slot as usize == object.index() && objects.contains(object) && origin.is_finite();
            is_sound.then(|| self.place(object, origin, colliders.get(object)))
        })
    }

    /// Returns the nearest attractor in range of a point. Of two that are as near, the one with the nearer origin wins,
    /// and then the older.
    fn nearest(&self, point: Vec3, except: Option<Object>, colliders: &VolumeIndex) -> Option<&PlacedAttractor> {
        let best = Cell::new(None::<((f64, f64, u64), &PlacedAttractor)>);
        // Rounding must not keep the search from one that is as near as the best.
        let with_slack = |distance: f32| (distance * 1.0001 + point.abs().max_element() * 1e-6 + 1e-6).min(f32::MAX);
        let consider = |leaf: u32, _| {
            let placed = self.placed.get(&leaf).filter(|placed| Some(placed.object) != except)?;
            let to_origin = Some(placed.origin.as_dvec3().distance(point.as_dvec3()))
                .filter(|&it| it <= placed.attractor.range.into())?;
            let to_surface =
                colliders.get(placed.object).map(|it| it.shape.distance_to_point(&it.pose, point, true).into());
            let rank = (to_surface.unwrap_or(to_origin), to_origin, placed.serial);
            if best.get().is_none_or(|(known, _)| rank < known) {
                best.set(Some((rank, placed)));
            }
            Some(with_slack(rank.0 as f32))
        };
        for (&class, tree) in &self.trees {
            let reach = best.get().map_or(f32::INFINITY, |(rank, _)| rank.0 as f32).min(f32::from_bits(class));
            tree.bvh.find_best(with_slack(reach), |node, _| node.aabb().distance_to_local_point(point, true), consider);
        }
        best.get().map(|(_, placed)| placed)
    }
}

impl Objects {
    pub fn gravity_scale(&self, object: Object) -> f32 {
        self.component(object).map_or(1.0, |GravityScale(scale)| scale)
    }

    pub fn set_gravity_scale(&mut self, object: Object, scale: f32) {
        self.set_component(object, Some(GravityScale(scale)));
    }
}

impl PhysicsWorld {
    pub fn set_attractor(&mut self, objects: &mut Objects, object: Object, attractor: Option<Attractor>) {
        objects.set_component(object, attractor);
        self.attractors.remove(object);
        if let Some(attractor) = attractor.filter(|_| objects.nodes[object].alive) {
            let (origin, serial) = (objects.nodes.watch(object).translation, objects.serial(object));
            self.attractors.placed.insert(object.index() as u32, PlacedAttractor { object, serial, attractor, origin });
            self.attractors.place(object, origin, self.colliders.get(object));
        }
    }

    pub fn gravity_at(&mut self, objects: &mut Objects, point: Vec3) -> Vec3 {
        self.pull(objects, point, None)
    }

    /// Returns the gravity on an object, with its gravity scale and without its own attractor.
    pub fn gravity_on(&mut self, objects: &mut Objects, object: Object) -> Vec3 {
        self.gravity_ahead(objects, object, Vec3::ZERO)
    }

    pub(super) fn gravity_ahead(&mut self, objects: &mut Objects, object: Object, offset: Vec3) -> Vec3 {
        let point = objects.global(object).translation + offset;
        (self.pull(objects, point, Some(object)) * objects.gravity_scale(object)).clamp_length_max(MAX_MAGNITUDE)
    }

    /// Returns the attractor that holds at a point, with where it is. The indexes must be up to date.
    pub(super) fn attractor_at(&self, point: Vec3) -> Option<(Vec3, Attractor)> {
        self.attractors.nearest(point, None, &self.colliders).map(|nearest| (nearest.origin, nearest.attractor))
    }

    /// Returns the gravity at a point. At an attractor's very centre there is no pull.
    pub(super) fn pull(&mut self, objects: &mut Objects, point: Vec3, except: Option<Object>) -> Vec3 {
        if self.attractors.placed.is_empty() {
            return self.gravity;
        }
        self.sync(objects);
        self.attractors.nearest(point, except, &self.colliders).map_or(self.gravity, |nearest| {
            (nearest.origin.as_dvec3() - point.as_dvec3()).normalize_or_zero().as_vec3() * nearest.attractor.strength
        })
    }
}
