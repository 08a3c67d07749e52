//! Which sensors overlap what, and the contacts of a tick in their order.

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::query::{self, ShapeCastOptions};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::PhysicsWorld;
use super::crowds::{Crowd, Overcrowded, SENSOR_BUDGET, WHOLE_PAIR, sensor_pair_cost};
use super::impacts::Impact;
use super::index::{Volume, VolumeIndex};
use crate::error::Result;
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ContactKind {
    Begin,
    End,
    Impact(Impact),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The two objects, the older first.
    pub pair: [Object; 2],
    pub kind: ContactKind,
}

/// A pair that overlaps now, or did on the way.
struct FoundPair {
    serials: [u64; 2],
    pair: [Object; 2],
    /// When in the tick the overlap began, from 0 to 1. Only a sweep can tell a time before 1.
    time: f32,
}

/// What is known of the object in one slot.
#[derive(Default, Serialize, Deserialize)]
struct OverlapState {
    /// The objects that this one has begun to overlap, each with whether the search under way has found that it still
    /// does. They are sorted by their bits, since a large sensor may have thousands.
    partners: SmallVec<[(Object, bool); 1]>,
    /// The object, if it is listed in `Overlaps::changed`.
    changed: Option<Object>,
}

impl OverlapState {
    /// Returns where an object is among the partners, or else where it would go.
    fn place_of(&self, partner: Object) -> Result<usize, usize> {
        self.partners.binary_search_by_key(&partner.to_bits(), |(other, _)| other.to_bits())
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Overlaps {
    states: Vec<OverlapState>,
    /// Moved or changed since the last search. No other pair can have begun or ended.
    changed: Vec<Object>,
    /// The objects whose sweep has no start yet.
    new: Vec<Object>,
    /// The length of all the lists of partners together, which is twice the number of pairs.
    partner_count: usize,
}

impl Overlaps {
    #[inline]
    fn state(&mut self, object: Object) -> &mut OverlapState {
        if object.index() >= self.states.len() {
            self.states.resize_with(object.index() + 1, OverlapState::default);
        }
        &mut self.states[object.index()]
    }

    fn partners(&self, object: Object) -> impl Iterator<Item = Object> {
        self.states.get(object.index()).into_iter().flat_map(|state| &state.partners).map(|(partner, _)| *partner)
    }

    #[inline]
    pub fn note(&mut self, object: Object) {
        if self.state(object).changed.replace(object) != Some(object) {
            self.changed.push(object);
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
        self.states.get(a.index()).is_some_and(|state| state.place_of(b).is_ok())
    }

    fn part(&mut self, object: Object, partner: Object) {
        let state = self.state(object);
        if let Ok(place) = state.place_of(partner) {
            state.partners.remove(place);
            self.partner_count -= 1;
        }
    }

    fn join(&mut self, object: Object, partner: Object) {
        let state = self.state(object);
        if let Err(place) = state.place_of(partner) {
            state.partners.insert(place, (partner, false));
            self.partner_count += 1;
        }
    }

    /// Notes that a pair still overlaps, on each side that is changed. False if it has yet to begin.
    fn confirm(&mut self, [a, b]: [Object; 2]) -> bool {
        [(a, b), (b, a)].into_iter().all(|(object, partner)| {
            let state = self.state(object);
            state.place_of(partner).map(|place| state.partners[place].1 = state.changed == Some(object)).is_ok()
        })
    }

    /// Tests whether two volumes overlap. They must be of two objects, on layers that meet.
    fn test(&self, a: &Volume, b: &Volume) -> Option<FoundPair> {
        let (a, b) = if a.serial < b.serial { (a, b) } else { (b, a) };
        let pair = [a.object, b.object];
        // A pair that has begun is not swept, or leaving would count as one more overlap.
        let is_sweeping = (a.sweep() != Vec3::ZERO || b.sweep() != Vec3::ZERO) && !self.holds(pair);
        let start = |volume: &Volume| Pose::from_parts(volume.pose.translation - volume.sweep(), volume.pose.rotation);
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let swept = is_sweeping
            .then(|| query::cast_shapes(&start(a), a.sweep(), &**a.shape, &start(b), b.sweep(), &**b.shape, options));
        let time = swept.and_then(|hit| Some(hit.ok()??.time_of_impact)).or_else(|| {
            match a.radius.zip(b.radius) {
                Some((one, other)) => {
                    a.pose.translation.distance_squared(b.pose.translation) <= (one + other) * (one + other)
                }
                None => query::intersection_test(&a.pose, &**a.shape, &b.pose, &**b.shape)
                    .is_ok_and(|test| test.intersecting),
            }
            .then_some(1.0)
        })?;
        Some(FoundPair { serials: [a.serial, b.serial], pair, time })
    }
}

impl PhysicsWorld {
    /// This tick's contacts: overlaps that end, then those that begin, then impacts. Within each, older objects go
    /// first, but a swept sensor meets things in the order of its path. Pass each to [`Self::commit_contact`] in its turn.
    pub fn contacts(&mut self, objects: &mut Objects) -> Result<Vec<Contact>, Overcrowded> {
        self.sync(objects);
        // A heap can also grow a few at a time.
        if self.overlaps.partner_count * WHOLE_PAIR > 2 * SENSOR_BUDGET && !self.fits(objects, Crowd::Sensors, |_| true)
        {
            return Err(Overcrowded);
        }
        let mut found = self.search()?;
        let changed = std::mem::take(&mut self.overlaps.changed);
        let PhysicsWorld { sensors, overlaps, .. } = self;
        found.retain(|found| !overlaps.confirm(found.pair));
        found.sort_unstable_by(|a, b| a.serials.cmp(&b.serials).then(a.time.total_cmp(&b.time)));
        found.dedup_by_key(|found| found.serials);
        found.sort_by(|a, b| a.time.total_cmp(&b.time));

        let mut ended = Vec::new();
        for &object in &changed {
            let state = overlaps.state(object);
            if state.changed.take_if(|listed| *listed == object).is_none() {
                continue;
            }
            for (partner, is_confirmed) in &mut state.partners {
                if !std::mem::take(is_confirmed) {
                    let [a, b] = [object, *partner].map(|side| (objects.nodes[side].serial, side));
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

        let ends = ended.into_iter().map(|(_, pair)| Contact { pair, kind: ContactKind::End });
        let begins = found.into_iter().map(|found| Contact { pair: found.pair, kind: ContactKind::Begin });
        let impacts =
            self.impacts.drain(..).map(|impact| Contact { pair: impact.pair, kind: ContactKind::Impact(impact) });
        Ok(ends.chain(begins).chain(impacts).collect())
    }

    /// Makes a contact count, unless a side has been destroyed before its turn.
    pub fn commit_contact(&mut self, objects: &Objects, contact: &Contact) -> bool {
        let [a, b] = contact.pair;
        let counts = objects.is_alive(a) && objects.is_alive(b);
        for (object, partner) in [(a, b), (b, a)].into_iter().filter(|_| counts) {
            match contact.kind {
                ContactKind::Begin => self.overlaps.join(object, partner),
                ContactKind::End => self.overlaps.part(object, partner),
                ContactKind::Impact(_) => {}
            }
        }
        counts
    }

    /// Ends the overlaps of a destroyed object, and returns the others, oldest first.
    pub fn end_overlaps(&mut self, objects: &Objects, object: Object) -> Vec<Object> {
        let mut partners = self.overlaps.forget(object);
        partners.sort_unstable_by_key(|&partner| objects.nodes[partner].serial);
        partners
    }

    /// Returns the living objects that it has begun to overlap, oldest first.
    pub fn overlapping(&self, objects: &Objects, object: Object) -> Vec<Object> {
        let partners = self.overlaps.partners(object);
        let mut living: Vec<_> = partners.filter(|&partner| objects.nodes[partner].alive).collect();
        living.sort_unstable_by_key(|&partner| objects.nodes[partner].serial);
        living
    }

    /// Starts the new sensors' sweeps, so that their moves from here on are swept.
    pub(crate) fn start_sweeps(&mut self, objects: &mut Objects) {
        if !self.overlaps.new.is_empty() {
            self.sync(objects);
        }
        for object in std::mem::take(&mut self.overlaps.new) {
            if self.sensors.get(object).is_some_and(|volume| volume.from.is_none()) {
                self.sensors.restart_sweep(object);
            }
        }
    }

    /// Finds at least every overlapping pair in which a side has changed.
    fn search(&mut self) -> Result<Vec<FoundPair>, Overcrowded> {
        let PhysicsWorld { sensors, colliders, overlaps, .. } = self;
        let mut search = Search { overlaps, found: Vec::new(), cost: 0 };
        // When many have moved, going through all of them beats a search for each.
        if overlaps.changed.len() > sensors.all().len() / 4 {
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
        sensors.update_tree();
        let has_changed =
            |object: Object| overlaps.states.get(object.index()).is_some_and(|it| it.changed == Some(object));
        let mut search_among = |own: Option<&Volume>, among: &VolumeIndex| {
            let Some(own) = own else { return true };
            // A pair of two that are changed is left to the older.
            let is_its_turn = |other: &&Volume| own.serial < other.serial || !has_changed(other.object);
            among.touching(own.bounds).filter(is_its_turn).all(|other| search.test(own, other))
        };
        let has_finished = overlaps.changed.iter().all(|&object| {
            search_among(sensors.get(object), sensors)
                && search_among(sensors.get(object), colliders)
                && search_among(colliders.get(object), sensors)
        });
        if has_finished { Ok(search.found) } else { Err(Overcrowded) }
    }
}

struct Search<'a> {
    overlaps: &'a Overlaps,
    found: Vec<FoundPair>,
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
