//! Finding a way that a character can walk, over the colliders as they are.
//!
//! Nothing is baked. A `lattice` of upright lines is laid over the level or round the planet. The `survey` finds where
//! the walker can stand on a line, and whether it can get from there to the next. A `graph` remembers the answers until
//! a collider near them changes, and the `search` asks it only for those that it needs. So what is remembered changes
//! how long a search takes, and never what it finds.

mod graph;
mod lattice;
mod search;
mod survey;

use glam::Vec3;
use rapier3d::parry::bounding_volume::Aabb;

use self::graph::Graph;
use self::lattice::Lattice;
use self::search::Search;
use self::survey::Survey;
use super::index::Volume;
use super::{CharacterSettings, Layers, PhysicsWorld};
use crate::hierarchy::Objects;

/// The distance between the lattice's lines, as a multiple of the walker's radius. The walker cannot fall through a gap
/// that lies between two.
const SPACING: f32 = 1.25;
/// The most graphs that are remembered, and the most places in all of them. A place takes about 150 bytes.
const MAX_GRAPHS: usize = 16;
const MAX_PLACES: usize = 500_000;
/// After so many changes with no search, all is forgotten, and colliders are no longer watched.
const MAX_CHANGES: usize = 20_000;

/// Who is to walk a path: an upright capsule.
#[derive(Clone, Debug, PartialEq)]
pub struct Walker {
    pub radius: f32,
    /// The whole height, which is at least twice the radius.
    pub height: f32,
    pub gait: CharacterSettings,
    pub layers: Layers,
}

#[derive(Default)]
pub(super) struct PathCache {
    /// A graph for each kind of walker and each gravity. The one that was last used comes last.
    graphs: Vec<Graph>,
    /// The bounds of what has changed since the last search.
    changes: Vec<Aabb>,
}

impl PathCache {
    #[inline]
    pub fn is_in_use(&self) -> bool {
        !self.graphs.is_empty()
    }

    /// Notes that a collider has come to where it is, or is about to leave.
    #[inline]
    pub fn note_change(&mut self, collider: Option<&Volume>) {
        if let Some(collider) = collider.filter(|it| self.is_in_use() && !it.is_character) {
            self.changes.push(collider.bounds);
            if self.changes.len() > MAX_CHANGES {
                *self = Self::default();
            }
        }
    }

    fn graph_for(&mut self, walker: &Walker, lattice: Lattice) -> &mut Graph {
        for graph in &mut self.graphs {
            graph.forget_near(&self.changes);
        }
        self.changes.clear();
        let known = self.graphs.iter().position(|graph| graph.lattice == lattice && graph.walker == *walker);
        let graph = known.map_or_else(|| Graph::new(walker.clone(), lattice), |index| self.graphs.remove(index));
        self.graphs.push(graph);
        while self.graphs.len() > MAX_GRAPHS || self.graphs.iter().map(Graph::size).sum::<usize>() > MAX_PLACES {
            self.graphs.remove(0);
        }
        if self.graphs.is_empty() {
            self.graphs.push(Graph::new(walker.clone(), lattice));
        }
        self.graphs.last_mut().expect("one has just been added")
    }
}

impl PhysicsWorld {
    /// Returns points on the ground that lead from near `start` to near `goal`, or None if there is no way. Up is
    /// against gravity, and both must be under the same attractor, or under none.
    pub fn find_path(&mut self, objects: &mut Objects, start: Vec3, goal: Vec3, walker: &Walker) -> Option<Vec<Vec3>> {
        self.sync(objects);
        let spacing = walker.radius * SPACING;
        let attractor = Some(self.attractor_at(start)).filter(|own| *own == self.attractor_at(goal))?;
        let lattice = match attractor {
            Some((center, attractor)) => Lattice::round(center, start.distance(center), attractor.strength, spacing),
            None => Lattice::flat((-self.gravity).normalize_or(Vec3::Y), spacing),
        };
        let survey = Survey::new(&self.colliders, objects, walker, lattice);
        Search { graph: self.paths.graph_for(walker, lattice), survey: &survey }.path(start, goal)
    }
}
