//! The uniforms and images that every shader shares. They must match `assets/shaders/common.glsl`.

use glam::Vec4;
use orrery_sim::material::{MAX_LAYERS, MAX_PARAMETERS};

use crate::view::FRAME_DATA;

/// How many vectors of uniforms each draw call has.
pub(crate) const DRAW_DATA: usize = FIRST_PARAMETER + MAX_PARAMETERS;
/// Each of a material's layers has two vectors, from this one on.
pub(crate) const FIRST_LAYER: usize = 3;
pub(crate) const FIRST_PARAMETER: usize = FIRST_LAYER + 2 * MAX_LAYERS;
/// The width of a texture of floats, in texels. Every device takes this many, and as many rows.
pub(crate) const DATA_WIDTH: usize = 2048;
pub(crate) const IMAGES: [&str; MAX_LAYERS + 7] = [
    "layer0",
    "layer1",
    "layer2",
    "layer3",
    "layer4",
    "layer5",
    "layer6",
    "layer7",
    "nearShadows",
    "farShadows",
    "environment",
    "frameImage",
    "depthImage",
    "poseData",
    "morphData",
];

#[derive(Clone, Copy)]
pub(crate) enum ImageSlot {
    Layer(usize),
    Shadows(usize),
    Environment,
    Frame,
    Depth,
    Poses,
    Morphs,
}

impl ImageSlot {
    /// Returns its index in [`IMAGES`].
    pub fn unit(self) -> usize {
        match self {
            Self::Layer(layer) => layer,
            Self::Shadows(cascade) => MAX_LAYERS + cascade,
            Self::Environment => MAX_LAYERS + 2,
            Self::Frame => MAX_LAYERS + 3,
            Self::Depth => MAX_LAYERS + 4,
            Self::Poses => MAX_LAYERS + 5,
            Self::Morphs => MAX_LAYERS + 6,
        }
    }
}

#[repr(C)]
pub(crate) struct Uniforms {
    pub frame: [Vec4; FRAME_DATA],
    pub draw: [Vec4; DRAW_DATA],
}
