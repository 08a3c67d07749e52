//! Which sensors overlap what, and the contacts of a tick in their order.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Impact;
use super::index::Volume;
use crate::{Object, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Touch {
    Begin,
    End,
    Impact(Impact),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The older first.
    pub pair: [Object; 2],
    pub touch: Touch,
}

/// A pair that overlaps now, or did on the way.
struct Found {
    serials: [u64; 2],
    pair: [Object; 2],
    /// When in the tick, from 0 to 1. Only a sweep can tell a time before 1.
    time: f32,
}

#[derive(Default)]
pub(super) struct Overlaps {
    /// Of each object, those that it has begun to overlap.
    partners: FxHashMap<Object, SmallVec<[Object; 2]>>,
    /// Moved or changed since the last search. No other pair can have begun or ended.
    stirred: FxHashSet<Object>,
    /// Those whose sweep has no start yet.
    new: Vec<Object>,
}

impl Overlaps {
    pub fn note(&mut self, object: Object) {
        self.stirred.insert(object);
    }

    pub fn note_new(&mut self, object: Object) {
        self.note(object);
        self.new.push(object);
    }

    /// Returns those that it overlapped.
    pub fn forget(&mut self, object: Object) -> SmallVec<[Object; 2]> {
        let partners = self.partners.remove(&object).unwrap_or_default();
        partners.iter().for_each(|&partner| self.part(partner, object));
        partners
    }

    fn holds(&self, [a, b]: [Object; 2]) -> bool {
        self.partners.get(&a).is_some_and(|partners| partners.contains(&b))
    }

    fn part(&mut self, object: Object, partner: Object) {
        if let Some(partners) = self.partners.get_mut(&object) {
            partners.retain(|other| *other != partner);
            if partners.is_empty() {
                self.partners.remove(&object);
            }
        }
    }

    fn test(&self, a: &Volume, b: &Volume) -> Option<Found> {
        if a.object == b.object || !a.layers.meets(&b.layers) {
            return None;
        }
        let (a, b) = if a.serial < b.serial { (a, b) } else { (b, a) };
        let pair = [a.object, b.object];
        // A pair that has begun is not swept, or leaving would count as one more overlap.
        let is_sweeping = (a.sweep() != Vec3::ZERO || b.sweep() != Vec3::ZERO) && !self.holds(pair);
        let start = |volume: &Volume| Pose::from_parts(volume.pose.translation - volume.sweep(), volume.pose.rotation);
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let swept = is_sweeping
            .then(|| query::cast_shapes(&start(a), a.sweep(), &*a.shape, &start(b), b.sweep(), &*b.shape, options));
        let time = swept.and_then(|hit| Some(hit.ok()??.time_of_impact)).or_else(|| {
            query::intersection_test(&a.pose, &*a.shape, &b.pose, &*b.shape)
                .is_ok_and(|test| test.intersecting)
                .then_some(1.0)
        })?;
        Some(Found { serials: [a.serial, b.serial], pair, time })
    }
}

impl World {
    /// This tick's contacts: overlaps that end, then those that begin, then impacts. Within each, older objects go
    /// first, but a swept sensor meets things in the order of its path. Pass each to [`World::take_up`] in its turn.
    pub fn contacts(&mut self) -> Vec<Contact> {
        self.sync_physics();
        let stirred = std::mem::take(&mut self.physics.overlaps.stirred);
        let mut found = self.search(&stirred);
        found.sort_unstable_by(|a, b| a.serials.cmp(&b.serials).then(a.time.total_cmp(&b.time)));
        found.dedup_by_key(|found| found.serials);

        let overlaps = &self.physics.overlaps;
        let serials = |pair: [Object; 2]| pair.map(|object| self.nodes[object].serial);
        let begun = overlaps.partners.iter().flat_map(|(&a, partners)| partners.iter().map(move |&b| [a, b]));
        let mut ended: Vec<_> = begun
            .take(if stirred.is_empty() { 0 } else { usize::MAX })
            .filter(|&pair| serials(pair).is_sorted() && pair.iter().any(|side| stirred.contains(side)))
            .filter(|&pair| found.binary_search_by_key(&serials(pair), |found| found.serials).is_err())
            .collect();
        ended.sort_unstable_by_key(|&pair| serials(pair));
        found.retain(|found| !overlaps.holds(found.pair));
        found.sort_by(|a, b| a.time.total_cmp(&b.time));

        for &object in &stirred {
            // What it passed through must be tested once more, to end.
            if self.physics.sensors.get(object).is_some_and(|volume| volume.sweep() != Vec3::ZERO) {
                self.physics.overlaps.note(object);
            }
        }
        let mut swept: Vec<_> = self.physics.overlaps.stirred.iter().copied().collect();
        swept.sort_unstable_by_key(|&object| self.nodes[object].serial);
        swept.into_iter().for_each(|object| self.physics.sensors.restart_sweep(object));

        let ends = ended.into_iter().map(|pair| Contact { pair, touch: Touch::End });
        let begins = found.into_iter().map(|found| Contact { pair: found.pair, touch: Touch::Begin });
        let impacts =
            self.physics.impacts.drain(..).map(|impact| Contact { pair: impact.pair, touch: Touch::Impact(impact) });
        ends.chain(begins).chain(impacts).collect()
    }

    /// Makes a contact count, unless a side has been destroyed before its turn.
    pub fn take_up(&mut self, contact: &Contact) -> bool {
        let [a, b] = contact.pair;
        let counts = self.is_alive(a) && self.is_alive(b);
        for (object, partner) in [(a, b), (b, a)].into_iter().filter(|_| counts) {
            match contact.touch {
                Touch::Begin => self.physics.overlaps.partners.entry(object).or_default().push(partner),
                Touch::End => self.physics.overlaps.part(object, partner),
                Touch::Impact(_) => {}
            }
        }
        counts
    }

    /// Ends the overlaps of a destroyed object, and returns the others, oldest first.
    pub fn end_overlaps(&mut self, object: Object) -> Vec<Object> {
        let mut partners = self.physics.overlaps.forget(object).into_vec();
        partners.sort_unstable_by_key(|&partner| self.nodes[partner].serial);
        partners
    }

    /// The living objects that it has begun to overlap, oldest first.
    pub fn overlapping(&self, object: Object) -> Vec<Object> {
        let partners = self.physics.overlaps.partners.get(&object).into_iter().flatten().copied();
        let mut living: Vec<_> = partners.filter(|&partner| self.nodes[partner].alive).collect();
        living.sort_unstable_by_key(|&partner| self.nodes[partner].serial);
        living
    }

    /// From here on, the new sensors' moves are swept.
    pub(crate) fn start_sweeps(&mut self) {
        if !self.physics.overlaps.new.is_empty() {
            self.sync_physics();
        }
        for object in std::mem::take(&mut self.physics.overlaps.new) {
            if self.physics.sensors.get(object).is_some_and(|volume| volume.from.is_none()) {
                self.physics.sensors.restart_sweep(object);
            }
        }
    }

    /// At least every overlapping pair that has a stirred side, some more than once.
    fn search(&mut self, stirred: &FxHashSet<Object>) -> Vec<Found> {
        let super::Physics { sensors, colliders, overlaps, .. } = &mut self.physics;
        sensors.tidy();
        colliders.tidy();
        let mut found = Vec::new();
        if sensors.is_empty() {
            return found;
        }
        // When many have moved, one walk of the tree against itself beats a search for each.
        let is_busy = stirred.len() > sensors.len() / 4;
        if is_busy {
            sensors.pairs(|a, b| found.extend(overlaps.test(a, b)));
        }
        for &object in stirred.iter().filter(|_| !is_busy || !colliders.is_empty()) {
            let searches = [
                (sensors.get(object).filter(|_| !is_busy), &*sensors),
                (sensors.get(object), colliders),
                (colliders.get(object), sensors),
            ];
            for (volume, among) in searches.into_iter().filter_map(|(volume, among)| Some((volume?, among))) {
                found.extend(among.touching(volume.bounds).filter_map(|other| overlaps.test(volume, other)));
            }
        }
        found
    }
}
