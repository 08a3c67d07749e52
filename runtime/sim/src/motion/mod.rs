//! What moves objects without physics: scripts' translations, orbits and sphere locks.
//!
//! This folder may use `hierarchy`, `clock` and `math`.

mod batches;
mod followers;
pub mod orbit;
pub(crate) mod sphere;
mod swarms;
mod translation;
