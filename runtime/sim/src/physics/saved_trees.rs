//! Checking a bounding-volume tree that was read from a saved game.
//!
//! Parry trusts its trees, and a forged one with a circle in it would hang the game or overflow the stack. Its fields
//! are private, so they are read from its serialised form, which the types here mirror.

use rapier3d::parry::partitioning::Bvh;
use serde::Deserialize;

/// Parry recurses once for each level. A real tree has a few dozen.
const MAX_DEPTH: usize = 2048;

/// A node's place: twice the index of its pair, and one more if it is the right one of the two.
type Place = usize;

#[derive(Deserialize)]
struct Node {
    mins: [f32; 3],
    /// A leaf's number, or else the index of the pair of children.
    children: u32,
    maxs: [f32; 3],
    /// The number of leaves under it, with two flags above that.
    data: u32,
}

impl Node {
    fn leaf_count(&self) -> usize {
        (self.data & (u32::MAX >> 2)) as usize
    }
}

#[derive(Deserialize)]
struct Tree {
    /// The first pair are the root's children.
    pairs: Vec<[Node; 2]>,
    parents: Vec<Place>,
    leaf_count: usize,
    leaves: Vec<Option<Place>>,
    _optimiser: [u32; 2],
    free_pairs: Vec<u32>,
}

/// Says whether it is a tree whose links and counts all agree.
pub(super) fn is_sound(tree: &Bvh) -> bool {
    let bytes = postcard::to_extend(tree, Vec::new());
    bytes.and_then(|bytes| postcard::from_bytes::<Tree>(&bytes)).is_ok_and(|tree| tree.check().is_some())
}

impl Tree {
    fn check(&self) -> Option<()> {
        let (mut is_used, mut leaves_found) = (vec![false; self.pairs.len()], 0);
        let mut claim = |pair: usize| (!std::mem::replace(is_used.get_mut(pair)?, true)).then_some(());
        let mut pending = Vec::from_iter((!self.pairs.is_empty()).then_some((0, 0)));
        while let Some((pair, depth)) = pending.pop() {
            claim(pair).filter(|()| depth < MAX_DEPTH)?;
            // A tree of one leaf has nothing on its right.
            let sides = if self.leaf_count == 1 { 1 } else { 2 };
            for (place, node) in (2 * pair..).zip(&self.pairs[pair][..sides]) {
                let below = node.children as usize;
                let is_linked = if node.leaf_count() == 1 {
                    leaves_found += 1;
                    *self.leaves.get(below)? == Some(place)
                } else {
                    pending.push((below, depth + 1));
                    *self.parents.get(below)? == place
                        && self.pairs.get(below)?.iter().map(Node::leaf_count).sum::<usize>() == node.leaf_count()
                };
                let has_box = node.mins.iter().zip(&node.maxs).all(|(min, max)| (max - min).is_finite() && min <= max);
                (is_linked && has_box).then_some(())?;
            }
        }
        self.free_pairs.iter().try_for_each(|&pair| claim(pair as usize))?;
        // Parry reads the whole list of pairs as it builds a tree anew.
        let unused = self.free_pairs.iter().flat_map(|&pair| &self.pairs[pair as usize]);
        let lone_side = self.pairs.first().filter(|_| self.leaf_count == 1).map(|[_, right]| right);
        let is_sound = unused.chain(lone_side).all(|node| node.leaf_count() == 0)
            && is_used.iter().all(|&is_used| is_used)
            && self.parents.len() == self.pairs.len()
            && [leaves_found, self.leaves.iter().flatten().count()] == [self.leaf_count; 2];
        is_sound.then_some(())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use rapier3d::parry::bounding_volume::Aabb;
    use rapier3d::parry::partitioning::{BvhBuildStrategy, BvhWorkspace};

    use super::*;
    use crate::math::random::Random;

    fn somewhere(random: &mut Random) -> Aabb {
        Aabb::from_half_extents(Vec3::from_array([(); 3].map(|()| random.integer(-20, 20) as f32)), Vec3::ONE)
    }

    #[test]
    fn every_tree_that_parry_makes_is_sound() {
        let (mut random, mut workspace) = (Random::new(1, "trees"), BvhWorkspace::default());
        for most in [1, 2, 3, 5, 60] {
            let boxes: Vec<_> = (0..most).map(|_| somewhere(&mut random)).collect();
            let mut tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
            for step in 0..2000 {
                assert!(is_sound(&tree), "at step {step} with up to {most} leaves");
                let leaf = random.integer(0, most - 1) as u32;
                match random.integer(0, 20) {
                    0 => tree.refit(&mut workspace),
                    1 => {
                        tree.refit(&mut workspace);
                        tree.optimize_incremental(&mut workspace);
                        tree.refit(&mut workspace);
                    }
                    2..8 => tree.remove(leaf),
                    8..12 => _ = tree.reinsert_or_update_with_change_detection(somewhere(&mut random), leaf, 0.1),
                    _ => tree.insert(somewhere(&mut random), leaf),
                }
            }
        }
    }

    #[test]
    fn a_change_to_any_link_is_found() {
        let mut random = Random::new(2, "trees");
        let boxes: Vec<_> = (0..9).map(|_| somewhere(&mut random)).collect();
        let bytes = postcard::to_extend(&Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes), Vec::new()).unwrap();
        let fresh = || postcard::from_bytes::<Tree>(&bytes).unwrap();
        assert!(fresh().check().is_some());
        for (pair, value) in (0..fresh().pairs.len()).flat_map(|pair| (0..20).map(move |value| (pair, value))) {
            let mut tree = fresh();
            let old = std::mem::replace(&mut tree.pairs[pair][1].children, value);
            assert_eq!(tree.check().is_some(), old == value);
            let mut tree = fresh();
            let old = std::mem::replace(&mut tree.parents[pair], value as usize);
            assert_eq!(tree.check().is_some(), old == value as usize || pair == 0);
        }
    }
}
