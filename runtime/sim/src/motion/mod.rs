//! What moves objects without physics: scripts' translations, orbits, sphere locks and models' animations.
//!
//! This folder may use `hierarchy`, `clock` and `math`.

pub mod animation;
mod followers;
pub mod orbit;
pub(crate) mod sphere;
mod translation;
