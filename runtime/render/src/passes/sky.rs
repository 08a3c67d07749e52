//! The background, and a small panorama of it for light, reflections and fog.

use std::rc::Rc;

use orrery_content::Glsl;
use orrery_sim::Sky;

use crate::gpu::Gpu;
use crate::gpu::device::{Clearing, PipelineState, Texture, TextureFormat};
use crate::gpu::layout::ImageSlot;
use crate::gpu::programs::ProgramKind;
use crate::gpu::target::RenderTarget;
use crate::gpu::uploads::Purpose;
use crate::request::FrameRequest;

const PANORAMA: (u32, u32) = (256, 128);

pub(crate) struct SkyPass {
    panorama: RenderTarget,
    baked_from: Option<(Sky, Option<Rc<Glsl>>, Vec<Texture>)>,
}

impl SkyPass {
    pub fn new(gpu: &mut Gpu) -> Self {
        let panorama = RenderTarget::new(&mut gpu.device, Some(TextureFormat::Bright), false);
        panorama.resize(&mut gpu.device, PANORAMA);
        gpu.device.set_repeating(panorama.image, [true, false]);
        Self { panorama, baked_from: None }
    }

    /// Draws the sky's panorama again, if the sky or one of its files has changed.
    pub fn bake(&mut self, gpu: &mut Gpu, frame: &FrameRequest) {
        let sky = &frame.world.world.sky;
        let (glsl, images) =
            (sky.shader.as_ref().and_then(|shader| frame.content.shader(&shader.file)), bind_images(gpu, frame));
        let is_same = |(old, old_glsl, old_images): &(Sky, Option<Rc<Glsl>>, Vec<Texture>)| {
            old == sky && old_glsl.as_ref().map(Rc::as_ptr) == glsl.as_ref().map(Rc::as_ptr) && *old_images == images
        };
        if !self.baked_from.as_ref().is_some_and(is_same) {
            gpu.pass(self.panorama.framebuffer, Clearing::Nothing, |gpu| {
                paint(gpu, frame, "#define BAKING\n", PipelineState::default())
            });
            gpu.device.make_mipmaps(self.panorama.image);
            self.baked_from = Some((sky.clone(), glsl, images));
        }
        gpu.bind(ImageSlot::Environment, self.panorama.image);
    }
}

/// Draws the sky behind all that has been drawn. A plain colour needs no drawing, since the frame is cleared to it.
pub(crate) fn draw(gpu: &mut Gpu, frame: &FrameRequest) {
    if !bind_images(gpu, frame).is_empty() || frame.world.world.sky.shader.is_some() {
        paint(gpu, frame, "", PipelineState { depth: true, ..PipelineState::default() });
    }
}

fn bind_images(gpu: &mut Gpu, frame: &FrameRequest) -> Vec<Texture> {
    let images: Vec<_> =
        frame.world.world.sky.images.iter().map(|name| gpu.texture(frame.content, name, Purpose::Sky)).collect();
    images.iter().enumerate().for_each(|(index, &image)| gpu.bind(ImageSlot::Layer(index), image));
    images
}

fn paint(gpu: &mut Gpu, frame: &FrameRequest, defines: &str, state: PipelineState) {
    let sky = &frame.world.world.sky;
    let (defines, pack) = (
        format!("{defines}#define IMAGES {}\n", sky.images.len()),
        sky.shader.as_ref().map(|shader| (frame.content, shader)),
    );
    if let Some(pipeline) = gpu
        .pipeline(ProgramKind::Sky, &defines, pack, state)
        .or_else(|| gpu.pipeline(ProgramKind::Sky, &defines, None, state))
    {
        gpu.draw_fullscreen(pipeline);
    }
}
