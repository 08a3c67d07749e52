//! The uniforms and images that every shader shares. They must match `assets/shaders/common.glsl`.

use glam::Vec4;

use crate::view::FRAME_DATA;

/// How many vectors of uniforms each draw call has.
pub(crate) const DRAW_DATA: usize = 24;
pub(crate) const FIRST_PARAMETER: usize = 8;
pub(crate) const IMAGES: [&str; 11] = [
    "layer0",
    "layer1",
    "layer2",
    "layer3",
    "layer4",
    "layer5",
    "nearShadows",
    "farShadows",
    "environment",
    "frameImage",
    "depthImage",
];

#[derive(Clone, Copy)]
pub(crate) enum ImageSlot {
    Layer(usize),
    Shadows(usize),
    Environment,
    Frame,
    Depth,
}

#[repr(C)]
pub(crate) struct Uniforms {
    pub frame: [Vec4; FRAME_DATA],
    pub draw: [Vec4; DRAW_DATA],
}
