//! A* over a graph, and straightening the way that it finds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec3;

use super::graph::{Graph, Links, PlaceId, Visit};
use super::lattice::NEIGHBOURS;
use super::survey::Survey;

/// The most places that one search looks at, which is about 50,000 m² for a person. With more to look at, it gives up.
const MAX_VISITS: usize = 200_000;
/// After so many places, a search makes sure that its goal is not shut in before it goes on.
const FIRST_VISITS: usize = 4_000;
/// What is left of a way is reckoned as this much longer than it can be. The search then looks at far fewer places, and
/// finds a way that is a little longer than the shortest.
const GREED: f32 = 1.25;
/// A step beside a wall or a drop costs this much more, so that a way keeps clear of them where it can.
const EDGE_COST: f32 = 1.5;
/// How many cells from an end of the way ground is looked for.
const END_REACH: usize = 3;
/// The least cosine of the angle by which up turns between two points of a way. It is that of 15°.
const MIN_TURN_COSINE: f32 = 0.966;

enum Outcome {
    Found(Vec<PlaceId>),
    NoWay,
    GaveUp,
}

pub(super) struct Search<'a> {
    pub graph: &'a mut Graph,
    pub survey: &'a Survey<'a>,
}

/// Says whether a walker can go every way from a place that has these links.
fn is_open(links: &Links) -> bool {
    links.len() == NEIGHBOURS.len()
}

impl Search<'_> {
    pub fn path(&mut self, start: Vec3, goal: Vec3) -> Option<Vec<Vec3>> {
        let (first, last) = (self.place_near(start)?, self.place_near(goal)?);
        let outcome = match self.explore(first, last, FIRST_VISITS) {
            Outcome::GaveUp if matches!(self.explore(last, first, FIRST_VISITS), Outcome::NoWay) => Outcome::NoWay,
            Outcome::GaveUp => self.explore(first, last, MAX_VISITS),
            outcome => outcome,
        };
        let Outcome::Found(places) = outcome else { return None };
        let mut points: Vec<_> = self.straightened(&places).into_iter().map(|place| self.ground(place)).collect();
        if points.len() == 1 {
            points.push(points[0]);
        }
        for (place, wanted) in [(last, goal), (first, start)] {
            if let Some(exact) = self.ground_under(wanted, place) {
                // In the open, the way need not go by the end's own place.
                points.truncate(points.len() - usize::from(is_open(&self.graph.links(self.survey, place))));
                points.push(exact);
            }
            points.reverse();
        }
        Some(points)
    }

    fn ground(&self, place: PlaceId) -> Vec3 {
        self.graph.places[place as usize].ground
    }

    /// Returns the nearest place at or below a point that can be seen from there.
    fn place_near(&mut self, point: Vec3) -> Option<PlaceId> {
        let (lattice, walker) = (self.graph.lattice, self.survey.walker);
        let (up, mut cells, mut inner) = (lattice.up_at(point), vec![lattice.cell_at(point)], 0);
        let mut best = None::<(f32, PlaceId)>;
        for ring in 0..=END_REACH {
            let outer = cells.len();
            for index in inner..outer {
                for place in self.graph.places_in(self.survey, cells[index]) {
                    let (spot, offset) = (self.graph.spot(place), point - self.ground(place));
                    let height = offset.dot(up);
                    // The middle of a character, or its head, is as near to the ground as its feet.
                    let above = (height - walker.height).max(-height).max(0.0) + height.abs() / 100.0;
                    let distance = offset.reject_from_normalized(up).length() + above;
                    if height >= -walker.height / 2.0
                        && best.is_none_or(|(least, _)| distance < least)
                        && self.survey.can_see(point + up * (walker.radius - height).max(0.0), spot.center)
                    {
                        best = Some((distance, place));
                    }
                }
                for next in NEIGHBOURS.map(|step| lattice.neighbour(cells[index], step)) {
                    cells.extend((!cells.contains(&next)).then_some(next));
                }
            }
            inner = outer;
            if best.is_some_and(|(distance, _)| distance < (ring as f32 + 0.75) * lattice.spacing) {
                break;
            }
        }
        best.map(|(_, place)| place)
    }

    /// Returns the ground under a point, if the walker can stand there and get to it from a place.
    fn ground_under(&self, point: Vec3, place: PlaceId) -> Option<Vec3> {
        let near = self.graph.spot(place);
        let is_close = |ground: Vec3| ground.distance(near.ground) < 2.0 * self.graph.lattice.spacing;
        let mut spots = self.survey.spots(point);
        spots.find(|spot| is_close(spot.ground) && self.survey.connects(near, spot)).map(|spot| spot.ground)
    }

    fn explore(&mut self, first: PlaceId, last: PlaceId, most_visits: usize) -> Outcome {
        self.graph.searches += 1;
        let (search, lattice, goal) = (self.graph.searches, self.graph.lattice, self.ground(last));
        self.graph.places[first as usize].visit = Visit { search, cost: 0.0, from: first, is_closed: false };
        // Each entry has the bits of its estimate, and then its turn in `queued`, which decides between equals.
        let (mut open, mut queued, mut visits) = (BinaryHeap::from([Reverse(0u64)]), vec![first], 0);
        while let Some(Reverse(entry)) = open.pop() {
            let place = queued[entry as u32 as usize];
            let visit = &mut self.graph.places[place as usize].visit;
            if std::mem::replace(&mut visit.is_closed, true) {
                continue;
            }
            let cost = visit.cost;
            visits += 1;
            if place == last {
                let back = |&place: &PlaceId| (place != first).then(|| self.graph.places[place as usize].visit.from);
                let mut places: Vec<_> = std::iter::successors(Some(last), back).collect();
                places.reverse();
                return Outcome::Found(places);
            } else if visits > most_visits {
                return Outcome::GaveUp;
            }
            let (links, here) = (self.graph.links(self.survey, place), self.ground(place));
            let rate = if is_open(&links) { 1.0 } else { EDGE_COST };
            for id in links {
                let next = &mut self.graph.places[id as usize];
                let cost = cost + rate * here.distance(next.ground);
                if next.visit.search != search || (!next.visit.is_closed && cost < next.visit.cost) {
                    next.visit = Visit { search, cost, from: place, is_closed: false };
                    let estimate = cost + GREED * lattice.distance(next.ground, goal);
                    open.push(Reverse(u64::from(estimate.to_bits()) << 32 | queued.len() as u64));
                    queued.push(id);
                }
            }
        }
        Outcome::NoWay
    }

    /// Leaves out the places that the walker can go straight past.
    fn straightened(&mut self, places: &[PlaceId]) -> Vec<PlaceId> {
        let (mut kept, mut from) = (vec![places[0]], 0);
        while from + 1 < places.len() {
            // It looks twice as far ahead each time, and then halves the difference.
            let (mut reached, mut stride, mut grows) = (from + 1, 2, true);
            while stride > 0 && reached + 1 < places.len() {
                let tried = (reached + stride).min(places.len() - 1);
                let is_straight = self.can_go_straight(places[from], places[tried]);
                (reached, grows) = (if is_straight { tried } else { reached }, grows && is_straight);
                stride = if grows { 2 * stride } else { stride / 2 };
            }
            kept.push(places[reached]);
            from = reached;
        }
        kept
    }

    /// Follows the straight line between two places from link to link. All the places between must be in the open.
    fn can_go_straight(&mut self, from: PlaceId, to: PlaceId) -> bool {
        let (lattice, start, end) = (self.graph.lattice, self.ground(from), self.ground(to));
        let up = lattice.up_at(start.midpoint(end));
        let ahead = (end - start).reject_from_normalized(up).normalize_or_zero();
        let (side, mut place) = (ahead.cross(up), from);
        if lattice.up_at(start).dot(lattice.up_at(end)) < MIN_TURN_COSINE {
            return false;
        }
        loop {
            let (links, here) = (self.graph.links(self.survey, place), self.ground(place));
            if place != from && !is_open(&links) {
                return false;
            } else if links.contains(&to) {
                return true;
            }
            let is_onward = |next: &PlaceId| {
                let step = self.ground(*next) - here;
                step.dot(ahead) > 0.6 * step.dot(side).abs() + 1e-3 && (end - self.ground(*next)).dot(ahead) > 0.0
            };
            let off_line = |next: &PlaceId| (self.ground(*next) - start).dot(side).abs();
            let nearest = links.into_iter().filter(is_onward).min_by(|a, b| off_line(a).total_cmp(&off_line(b)));
            let Some(next) = nearest.filter(|next| off_line(next) < 0.6 * lattice.spacing) else { return false };
            place = next;
        }
    }
}
