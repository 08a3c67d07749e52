//! Finding the boxes that touch, by sorting them along one axis and comparing each with those that follow it.

use glam::{DVec3, Vec3};
use wide::f32x8;

/// How many boxes are compared at once.
const LANES: usize = 8;
/// A sweep gives up after so many comparisons.
const MAX_STEPS: usize = 100_000_000;

/// A box's least corner and its greatest.
type Bounds = [[f32; 3]; 2];

/// The four sides of several boxes that lie across the sweep, with a row for each side. NaN, which fills the
/// last block, touches nothing.
type Block = [[f32; LANES]; 4];

/// Visits once the indices of each pair that touches. It returns false if `visit` does, or the sweep is too long.
pub(super) fn touching_pairs(boxes: &[Bounds], visit: &mut dyn FnMut(usize, usize) -> bool) -> bool {
    let along = widest_axis(boxes);
    let (u, v) = ((along + 1) % 3, (along + 2) % 3);
    let mut order: Vec<(f32, u32)> = boxes.iter().map(|[mins, _]| mins[along]).zip(0..).collect();
    radsort::sort_by_key(&mut order, |(least, _)| *least);
    let index_at = |place: usize| order[place].1 as usize;
    let mut blocks: Vec<Block> = vec![[[f32::NAN; LANES]; 4]; order.len().div_ceil(LANES)];
    for place in 0..order.len() {
        let [mins, maxs] = &boxes[index_at(place)];
        for (row, side) in blocks[place / LANES].iter_mut().zip([mins[u], mins[v], -maxs[u], -maxs[v]]) {
            row[place % LANES] = side;
        }
    }
    let mut steps = 0;
    for first in 0..order.len() {
        let [mins, maxs] = &boxes[index_at(first)];
        let limits = [maxs[u], maxs[v], -mins[u], -mins[v]].map(f32x8::splat);
        // The box itself, and those before it, are in the first block alone.
        let (mut number, mut wanted) = (first / LANES, u32::MAX << (first % LANES + 1));
        let is_reached = |place: usize| order[place].0 <= maxs[along];
        while let Some(block) = blocks.get(number).filter(|_| is_reached(number * LANES)) {
            let mut touches = touching_lanes(block, &limits) & wanted;
            while touches != 0 {
                let second = number * LANES + touches.trailing_zeros() as usize;
                if is_reached(second) && !visit(index_at(first), index_at(second)) {
                    return false;
                }
                touches &= touches - 1;
            }
            (number, wanted, steps) = (number + 1, u32::MAX, steps + LANES);
        }
        if steps > MAX_STEPS {
            return false;
        }
    }
    true
}

/// Returns the axis on which the boxes are most spread out.
fn widest_axis(boxes: &[Bounds]) -> usize {
    let corners = || boxes.iter().map(|[mins, _]| Vec3::from(*mins).as_dvec3());
    let mean = corners().sum::<DVec3>() / boxes.len() as f64;
    corners().map(|corner| (corner - mean).abs()).sum::<DVec3>().max_position()
}

/// Returns a bit for each box of a block whose sides are all within their limits.
#[inline(always)]
fn touching_lanes(block: &Block, limits: &[f32x8; 4]) -> u32 {
    let within = |row: usize| f32x8::from_array(block[row]).simd_le(limits[row]);
    (within(0) & within(1) & within(2) & within(3)).to_bitmask()
}
