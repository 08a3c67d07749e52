//! Maths that knows nothing of the world: transforms, rotations, curves, noise and random numbers.
//!
//! Every result has the same bits on every system. This folder uses no other.

pub mod curve;
pub mod easing;
pub(crate) mod frame;
pub mod noise;
pub(crate) mod prefetch;
pub(crate) mod random;
pub mod rotation;
pub(crate) mod rotation_batches;
pub(crate) mod rows;
pub(crate) mod transform;
pub(crate) mod trigonometry;

/// How many objects have their arithmetic done together, in loops that the compiler turns into vector instructions.
pub const BATCH: usize = 32;
