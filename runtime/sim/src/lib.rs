//! The world and its maths. This crate has no GPU, files, real clock or scripts.
//!
//! Coordinates are right-handed with +Y up, in metres and seconds. Angles are degrees unless a name says otherwise.
//!
//! Each module may use only those below it in this list.
//!
//! | module | what it holds |
//! |---|---|
//! | `world` | [`World`], and the operations that concern several of its parts |
//! | `physics`, `presentation` | Sensors, colliders, bodies, joints, gravity and paths; and what is seen and heard |
//! | `animation` | Models' nodes and skins, clips and their layers, morph targets and inverse kinematics |
//! | `motion` | Translations, orbits and sphere locks |
//! | `hierarchy`, `mesh` | [`Objects`], with their names, parents and transforms; and triangle meshes |
//! | `clock`, `error`, `input` | Ticks, the changes that a world refuses, and one tick's input |
//! | `math`, `snapshot`, `cores` | Transforms, rotations, curves, noise and random numbers; turning state into bytes; and sharing work among cores |

pub mod animation;
mod clock;
pub mod cores;
mod error;
mod hierarchy;
mod input;
mod math;
pub mod mesh;
mod motion;
pub mod physics;
mod presentation;
pub mod snapshot;
mod world;

pub use clock::{PARTS_PER_TICK, TICK_SECONDS, TICKS_PER_SECOND, WorldClock, ticks_in};
pub use error::{MAX_OBJECTS, Result, WorldError};
pub use hierarchy::Objects;
pub use hierarchy::center::Center;
pub use hierarchy::handle::Object;
pub use hierarchy::spaces::Space;
pub use input::{ActionValues, Device, Input, InputSource, InputState, MAX_PLAYERS, MAX_TOUCHES, Touch};
pub use math::frame::Frame;
pub use math::random::Random;
pub use math::rows::Rows;
pub use math::transform::{MAX_MAGNITUDE, Transform, is_within};
pub use math::{BATCH, curve, easing, noise, rotation};
pub use mesh::{Geometry, Mesh};
pub use motion::orbit;
pub use physics::DEFAULT_GRAVITY;
pub use presentation::camera::{Camera, Viewport};
pub use presentation::looks::{Fog, Light, LightKind, Picture, Post, Shape, Sky};
pub use presentation::material::{Blending, Material, MaterialId, Materials, Shader};
pub use presentation::{effects, hud, material, sounds};
pub use world::World;
pub use world::drawn::{DrawnWorld, ShapeRun, SkinPose};
pub use world::saving::{RestoredWorld, SavedWorld};
