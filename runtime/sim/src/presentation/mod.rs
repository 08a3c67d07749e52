//! What is seen and heard, as plain data: cameras, shapes, materials, effects, the HUD and sounds.
//!
//! The renderer and the mixer read it, and nothing comes back from them. This folder may use `animation`,
//! `hierarchy`, `mesh`, `clock` and `math`.

pub(crate) mod camera;
pub mod effects;
pub mod hud;
pub(crate) mod looks;
pub mod material;
pub mod sounds;
