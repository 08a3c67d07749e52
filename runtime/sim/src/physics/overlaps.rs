//! Which sensors overlap what, and the contacts of a tick in their order.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::{self, ShapeCastOptions};
use smallvec::SmallVec;

use super::Impact;
use super::index::{Index, Volume};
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

/// What is known of the object in one slot.
#[derive(Default)]
struct Entry {
    /// Those that it has begun to overlap, each with whether the search under way has found that it still does.
    /// Sorted by their bits, since a large sensor may have thousands.
    partners: SmallVec<[(Object, bool); 1]>,
    /// It is listed in `Overlaps::stirred`.
    stirred: Option<Object>,
}

impl Entry {
    /// Where it is among the partners, or else where it would go.
    fn place_of(&self, partner: Object) -> Result<usize, usize> {
        self.partners.binary_search_by_key(&partner.to_bits(), |(other, _)| other.to_bits())
    }
}

#[derive(Default)]
pub(super) struct Overlaps {
    entries: Vec<Entry>,
    /// Moved or changed since the last search. No other pair can have begun or ended.
    stirred: Vec<Object>,
    /// Those whose sweep has no start yet.
    new: Vec<Object>,
}

impl Overlaps {
    #[inline]
    fn entry(&mut self, object: Object) -> &mut Entry {
        if object.index() >= self.entries.len() {
            self.entries.resize_with(object.index() + 1, Entry::default);
        }
        &mut self.entries[object.index()]
    }

    fn partners(&self, object: Object) -> impl Iterator<Item = Object> {
        self.entries.get(object.index()).into_iter().flat_map(|entry| &entry.partners).map(|(partner, _)| *partner)
    }

    #[inline]
    pub fn note(&mut self, object: Object) {
        if self.entry(object).stirred.replace(object) != Some(object) {
            self.stirred.push(object);
        }
    }

    pub fn note_new(&mut self, object: Object) {
        self.note(object);
        self.new.push(object);
    }

    /// Returns those that it overlapped.
    pub fn forget(&mut self, object: Object) -> Vec<Object> {
        let partners: Vec<_> = self.partners(object).collect();
        for &partner in partners.iter().rev() {
            self.part(partner, object);
            self.part(object, partner);
        }
        partners
    }

    fn holds(&self, [a, b]: [Object; 2]) -> bool {
        self.entries.get(a.index()).is_some_and(|entry| entry.place_of(b).is_ok())
    }

    fn part(&mut self, object: Object, partner: Object) {
        let entry = self.entry(object);
        if let Ok(place) = entry.place_of(partner) {
            entry.partners.remove(place);
        }
    }

    fn join(&mut self, object: Object, partner: Object) {
        let entry = self.entry(object);
        if let Err(place) = entry.place_of(partner) {
            entry.partners.insert(place, (partner, false));
        }
    }

    /// Notes that a pair still overlaps, on each side that is stirred. False if it has yet to begin.
    fn confirm(&mut self, [a, b]: [Object; 2]) -> bool {
        [(a, b), (b, a)].into_iter().all(|(object, partner)| {
            let entry = self.entry(object);
            entry.place_of(partner).map(|place| entry.partners[place].1 = entry.stirred == Some(object)).is_ok()
        })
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
            match a.radius.zip(b.radius) {
                Some((one, other)) => {
                    a.pose.translation.distance_squared(b.pose.translation) <= (one + other) * (one + other)
                }
                None => {
                    query::intersection_test(&a.pose, &*a.shape, &b.pose, &*b.shape).is_ok_and(|test| test.intersecting)
                }
            }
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
        let super::Physics { sensors, overlaps, .. } = &mut self.physics;
        found.retain(|found| !overlaps.confirm(found.pair));
        found.sort_unstable_by(|a, b| a.serials.cmp(&b.serials).then(a.time.total_cmp(&b.time)));
        found.dedup_by_key(|found| found.serials);
        found.sort_by(|a, b| a.time.total_cmp(&b.time));

        let mut ended = Vec::new();
        for &object in &stirred {
            let entry = overlaps.entry(object);
            if entry.stirred.take_if(|listed| *listed == object).is_none() {
                continue;
            }
            for (partner, is_confirmed) in &mut entry.partners {
                if !std::mem::take(is_confirmed) {
                    let [a, b] = [object, *partner].map(|side| (self.nodes[side].serial, side));
                    ended.push(if a.0 < b.0 { ([a.0, b.0], [a.1, b.1]) } else { ([b.0, a.0], [b.1, a.1]) });
                }
            }
            // What it passed through must be tested once more, to end.
            if sensors.get(object).is_some_and(|volume| volume.sweep() != Vec3::ZERO) {
                overlaps.note(object);
                sensors.restart_sweep(object);
            }
        }
        ended.sort_unstable_by_key(|(serials, _)| *serials);
        ended.dedup();

        let ends = ended.into_iter().map(|(_, pair)| Contact { pair, touch: Touch::End });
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
                Touch::Begin => self.physics.overlaps.join(object, partner),
                Touch::End => self.physics.overlaps.part(object, partner),
                Touch::Impact(_) => {}
            }
        }
        counts
    }

    /// Ends the overlaps of a destroyed object, and returns the others, oldest first.
    pub fn end_overlaps(&mut self, object: Object) -> Vec<Object> {
        let mut partners = self.physics.overlaps.forget(object);
        partners.sort_unstable_by_key(|&partner| self.nodes[partner].serial);
        partners
    }

    /// The living objects that it has begun to overlap, oldest first.
    pub fn overlapping(&self, object: Object) -> Vec<Object> {
        let partners = self.physics.overlaps.partners(object);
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
    fn search(&mut self, stirred: &[Object]) -> Vec<Found> {
        let super::Physics { sensors, colliders, overlaps, .. } = &mut self.physics;
        let mut found = Vec::new();
        let mut search = |volume: &Volume, among: &Index| {
            found.extend(among.touching(volume.bounds).filter_map(|other| overlaps.test(volume, other)));
        };
        // When many have moved, going through all of them beats a search for each.
        if stirred.len() > sensors.all().len() / 4 {
            sensors.all().iter().filter(|_| !colliders.all().is_empty()).for_each(|sensor| search(sensor, colliders));
            sensors.pairs(|a, b| found.extend(overlaps.test(a, b)));
            return found;
        }
        sensors.catch_up();
        for &object in stirred {
            sensors
                .get(object)
                .inspect(|sensor| [&*sensors, colliders].into_iter().for_each(|among| search(sensor, among)));
            colliders.get(object).inspect(|collider| search(collider, sensors));
        }
        found
    }
}
