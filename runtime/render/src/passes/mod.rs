//! The passes of a frame: the sky, shapes with their shadows, particles, post effects and the HUD.
//!
//! This folder may use `gpu`, `view` and `request`.

mod batches;
mod culling;
pub(crate) mod glyphs;
pub(crate) mod hud;
mod materials;
mod poses;
pub(crate) mod post;
pub(crate) mod quads;
pub(crate) mod sky;
pub(crate) mod sprites;
pub(crate) mod surfaces;
