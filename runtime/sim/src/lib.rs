//! The world and its maths. It has no GPU, files, clock or scripts.
//!
//! Right-handed, +Y up, metres and seconds. Angles are degrees unless a name says otherwise.

mod camera;
mod clock;
pub mod curve;
pub mod easing;
mod error;
mod followers;
mod hierarchy;
mod input;
mod labels;
mod looks;
mod mesh;
mod nodes;
pub mod noise;
pub mod orbit;
pub mod physics;
mod random;
pub mod rotation;
mod spaces;
mod sphere;
mod transform;
mod world;

pub use camera::Camera;
pub use clock::{Clock, TICK_SECONDS, TICKS_PER_SECOND, ticks_in};
pub use error::{Error, Result};
pub use followers::Center;
pub use input::{Input, InputState};
pub use looks::{Drawn, Light, Material, MaterialId, Materials, Picture, Shape, Sky};
pub use mesh::{Geometry, Mesh};
pub use random::Random;
pub use spaces::Space;
pub use transform::{MAX_MAGNITUDE, Transform};
pub use world::{DEFAULT_GRAVITY, MAX_OBJECTS, Object, World};
