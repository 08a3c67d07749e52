//! The world and its maths. It has no GPU, files, clock or scripts.
//!
//! Right-handed, +Y up, metres and seconds. Angles are degrees unless a name says otherwise.

pub mod animation;
mod camera;
mod clock;
pub mod curve;
pub mod easing;
pub mod effects;
mod error;
mod followers;
mod frame;
mod hierarchy;
pub mod hud;
mod input;
mod labels;
mod looks;
pub mod material;
pub mod mesh;
mod nodes;
pub mod noise;
mod object;
pub mod orbit;
pub mod physics;
mod prefetch;
mod random;
pub mod rotation;
mod shifting;
pub mod sounds;
mod spaces;
mod sphere;
mod transform;
mod trigonometry;
mod world;

pub use camera::Camera;
pub use clock::{Clock, TICK_SECONDS, TICKS_PER_SECOND, ticks_in};
pub use error::{Error, Result};
pub use followers::Center;
pub use frame::Frame;
pub use input::{Input, InputState};
pub use looks::{Drawn, Fog, Light, Picture, Post, Shape, Sky};
pub use material::{Blending, Material, MaterialId, Materials, Shader};
pub use mesh::{Geometry, Mesh};
pub use object::Object;
pub use random::Random;
pub use spaces::Space;
pub use transform::{MAX_MAGNITUDE, Transform, is_within};
pub use world::{DEFAULT_GRAVITY, MAX_OBJECTS, World};
