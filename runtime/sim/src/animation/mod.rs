//! Animation: a model's nodes and skins, clips and the layers that play them, morph targets and inverse kinematics.
//!
//! Bones are ordinary objects, so a pose is a part of the world. This folder may use `motion`, `hierarchy`, `clock` and
//! `math`.

mod clip;
mod layers;
pub(crate) mod model;
pub(crate) mod morphs;
mod playing;
mod pose;
pub(crate) mod reach;

pub use self::clip::{AnimatedProperty, Clip, Interpolation, Track};
pub use self::layers::{MAX_LAYERS, Playback};
pub use self::model::{LayoutNode, ModelLayout, PlacedModel, Skin};
pub use self::morphs::Morphs;
pub(crate) use self::playing::Animated;
pub use self::playing::{BlendPoint, MAX_OWN_CLIPS, PlayError};
pub use self::reach::Reach;
