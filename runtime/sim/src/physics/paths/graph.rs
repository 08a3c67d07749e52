//! The places where one kind of walker can stand, and the steps between them, as far as they have been asked for.

use std::ops::Range;

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Walker;
use super::lattice::{Cell, Lattice, NEIGHBOURS};
use super::survey::{Spot, Survey};

/// A place's index in its graph. It depends on what has been asked before, so it must never decide between two ways.
pub(super) type PlaceId = u32;
/// The places that can be reached in one step, at most one in each direction.
pub(super) type Links = SmallVec<[PlaceId; NEIGHBOURS.len()]>;

/// What a search reads of a place. It is kept small, and apart from the rest.
pub(super) struct Place {
    pub ground: Vec3,
    links: Option<Links>,
    /// Whether a collider near it has changed, so that its line must be surveyed again.
    is_stale: bool,
    pub visit: Visit,
}

/// The best way to a place that a search has found.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    /// The number of the search.
    pub search: u32,
    pub cost: f32,
    pub from: PlaceId,
    pub is_closed: bool,
}

pub(super) struct Graph {
    pub walker: Walker,
    pub lattice: Lattice,
    pub places: Vec<Place>,
    /// The cell and the spot of each place.
    spots: Vec<(Cell, Spot)>,
    lines: FxHashMap<Cell, Range<PlaceId>>,
    /// How many searches there have been.
    pub searches: u32,
}

impl Graph {
    pub fn new(walker: Walker, lattice: Lattice) -> Self {
        Self { walker, lattice, places: Vec::new(), spots: Vec::new(), lines: FxHashMap::default(), searches: 0 }
    }

    pub fn size(&self) -> usize {
        self.places.len().max(self.lines.len())
    }

    pub fn spot(&self, place: PlaceId) -> &Spot {
        &self.spots[place as usize].1
    }

    /// Forgets all that the colliders within these bounds can have had a part in.
    pub fn forget_near(&mut self, changes: &[Aabb]) {
        // A line is concerned if a step from it, between spots that were both moved aside, can touch the collider.
        let margin = 4.0 * self.lattice.spacing + self.walker.radius;
        let (lattice, mut effort) = (self.lattice, 4 * self.lines.len());
        for bounds in changes {
            let Some(cells) = lattice.cells_near(bounds.center(), bounds.half_extents().length(), margin, effort)
            else {
                // It is less work to start again.
                *self = Self::new(self.walker.clone(), lattice);
                return;
            };
            for cell in cells {
                effort = effort.saturating_sub(1);
                self.lines
                    .remove(&cell)
                    .into_iter()
                    .flatten()
                    .for_each(|place| self.places[place as usize].is_stale = true);
            }
        }
    }

    /// Returns the places on a cell's line.
    pub fn places_in(&mut self, survey: &Survey, cell: Cell) -> Range<PlaceId> {
        let survey_line = || {
            let first = self.places.len() as PlaceId;
            for spot in survey.spots(self.lattice.point_of(cell)) {
                self.places.push(Place { ground: spot.ground, links: None, is_stale: false, visit: Visit::default() });
                self.spots.push((cell, spot));
            }
            first..self.places.len() as PlaceId
        };
        self.lines.entry(cell).or_insert_with(survey_line).clone()
    }

    #[inline]
    pub fn links(&mut self, survey: &Survey, place: PlaceId) -> Links {
        match &self.places[place as usize].links {
            Some(links) if links.iter().all(|&next| !self.places[next as usize].is_stale) => Links::from_slice(links),
            _ => self.find_links(survey, place),
        }
    }

    fn find_links(&mut self, survey: &Survey, place: PlaceId) -> Links {
        let (cell, spot) = self.spots[place as usize];
        let link = |step| {
            let mut places = self.places_in(survey, self.lattice.neighbour(cell, step));
            places.find(|&next| survey.connects(&spot, self.spot(next)))
        };
        let links: Links = NEIGHBOURS.into_iter().filter_map(link).collect();
        self.places[place as usize].links.insert(links).clone()
    }
}
