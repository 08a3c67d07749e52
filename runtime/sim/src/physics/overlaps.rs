//! Which sensors overlap what, and the contacts of a tick in their order.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::{self, ShapeCastOptions};
use smallvec::SmallVec;

use super::crowds::{SENSOR_BUDGET, WHOLE_PAIR, sensor_pair_cost};
use super::index::{Index, Volume};
use super::{Crowd, Impact, Overcrowded};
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
    fn load_index(&self, partner: Object) -> Result<usize, usize> {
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
    /// The length of all the lists of partners together, which is twice the number of pairs.
    partner_count: usize,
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
        self.entries.get(a.index()).is_some_and(|entry| entry.load_index(b).is_ok())
    }

    fn part(&mut self, object: Object, partner: Object) {
        let entry = self.entry(object);
        if let Ok(place) = entry.load_index(partner) {
            entry.partners.remove(place);
            self.partner_count -= 1;
        }
    }

    fn join(&mut self, object: Object, partner: Object) {
        let entry = self.entry(object);
        if let Err(place) = entry.load_index(partner) {
            entry.partners.insert(place, (partner, false));
            self.partner_count += 1;
        }
    }

    /// Notes that a pair still overlaps, on each side that is stirred. False if it has yet to begin.
    fn confirm(&mut self, [a, b]: [Object; 2]) -> bool {
        [(a, b), (b, a)].into_iter().all(|(object, partner)| {
            let entry = self.entry(object);
            entry.load_index(partner).map(|place| entry.partners[place].1 = entry.stirred == Some(object)).is_ok()
        })
    }

    /// They must be of two objects, on layers that meet.
    fn test(&self, a: &Volume, b: &Volume) -> Option<Found> {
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
    pub fn contacts(&mut self) -> Result<Vec<Contact>, Overcrowded> {
        self.sync_physics();
        // A heap can also grow a few at a time.
        if self.physics.overlaps.partner_count * WHOLE_PAIR > 2 * SENSOR_BUDGET && !self.fits(Crowd::Sensors, |_| true)
        {
            return Err(Overcrowded);
        }
        let mut found = self.search()?;
        let stirred = std::mem::take(&mut self.physics.overlaps.stirred);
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
        Ok(ends.chain(begins).chain(impacts).collect())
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

    /// At least every overlapping pair that has a stirred side.
    fn search(&mut self) -> Result<Vec<Found>, Overcrowded> {
        let super::Physics { sensors, colliders, overlaps, .. } = &mut self.physics;
        let mut search = Search { overlaps, found: Vec::new(), cost: 0 };
        // When many have moved, going through all of them beats a search for each.
        if overlaps.stirred.len() > sensors.all().len() / 4 {
            let mut against_colliders = sensors.all().iter().filter(|_| !colliders.all().is_empty());
            if against_colliders.all(|sensor| colliders.touching(sensor.bounds).all(|other| search.test(sensor, other)))
                && sensors.pairs(|a, b| search.test(a, b))
            {
                return Ok(search.found);
            } else if search.cost > SENSOR_BUDGET {
                return Err(Overcrowded);
            }
            (search.found, search.cost) = (Vec::new(), 0);
        }
        sensors.catch_up();
        let is_stirred =
            |object: Object| overlaps.entries.get(object.index()).is_some_and(|it| it.stirred == Some(object));
        let mut search_among = |own: Option<&Volume>, among: &Index| {
            let Some(own) = own else { return true };
            // A pair of two that are stirred is left to the older.
            let is_its_turn = |other: &&Volume| own.serial < other.serial || !is_stirred(other.object);
            among.touching(own.bounds).filter(is_its_turn).all(|other| search.test(own, other))
        };
        let has_finished = overlaps.stirred.iter().all(|&object| {
            search_among(sensors.get(object), sensors)
                && search_among(sensors.get(object), colliders)
                && search_among(colliders.get(object), sensors)
        });
        if has_finished { Ok(search.found) } else { Err(Overcrowded) }
    }
}

struct Search<'a> {
    overlaps: &'a Overlaps,
    found: Vec<Found>,
    cost: usize,
}

impl Search<'_> {
    /// Tests a pair whose bounds touch. Returns false once there have been too many.
    #[inline]
    fn test(&mut self, a: &Volume, b: &Volume) -> bool {
        if a.object != b.object {
            let cost = sensor_pair_cost(a, b);
            self.cost += cost;
            if cost == WHOLE_PAIR {
                self.found.extend(self.overlaps.test(a, b));
            }
        }
        self.cost <= SENSOR_BUDGET
    }
}
