//! From a drawn frame to a finished one: bloom, the outline, packs' own effects, then blur or anti-aliasing.

use glam::Vec4;

use crate::gpu::Gpu;
use crate::gpu::device::{Clearing, Device, Framebuffer, PipelineState, Texture, TextureFormat};
use crate::gpu::layout::ImageSlot;
use crate::gpu::programs::ProgramKind;
use crate::gpu::target::RenderTarget;
use crate::request::FrameRequest;

/// How many images the bloom is blurred through, each half as high as the last. The first is 360 pixels high whatever
/// the frame, so that a glow keeps its size.
const BLOOM_LEVELS: usize = 6;
const BLOOM_HEIGHT: u32 = 360;

#[derive(Clone, Copy)]
pub(crate) struct PostPass {
    bloom: [RenderTarget; BLOOM_LEVELS],
    /// Two targets, of which each step reads one and writes the other.
    ping_pong: [RenderTarget; 2],
}

/// Runs the part of `post.frag` that is called `name`, from a texture into a target.
pub(crate) fn step(gpu: &mut Gpu, name: &str, from: Texture, to: Framebuffer) {
    gpu.bind(ImageSlot::Frame, from);
    let pipeline = gpu.pipeline(
        ProgramKind::Post,
        &format!("#define {name}\n"),
        None,
        PipelineState { blends: name == "SPREAD", ..PipelineState::default() },
    );
    if let Some(pipeline) = pipeline {
        gpu.pass(to, Clearing::Nothing, |gpu| gpu.draw_fullscreen(pipeline));
    }
}

impl PostPass {
    pub fn new(device: &mut Device) -> Self {
        Self {
            bloom: [(); BLOOM_LEVELS].map(|()| RenderTarget::new(device, Some(TextureFormat::Bright), false)),
            ping_pong: [(); 2].map(|()| RenderTarget::new(device, Some(TextureFormat::Rgba), false)),
        }
    }

    pub fn finish(&self, gpu: &mut Gpu, frame: &FrameRequest, scene: Texture, target: Framebuffer) {
        let (world, allowed, [mut done, mut next]) = (frame.world.world, frame.effects, self.ping_pong);
        let [bloom, outline, blur] =
            [(world.post.bloom, allowed.bloom), (world.post.outline, allowed.outline), (world.hud.blur, allowed.blur)]
                .map(|(amount, is_on)| amount * f32::from(is_on));
        if bloom > 0.0 {
            self.draw_bloom(gpu, frame, scene);
        }
        done.resize(&mut gpu.device, frame.size);
        gpu.uniforms.draw[0] = Vec4::new(bloom, outline, 0.0, 0.0);
        step(gpu, "COMPOSE", scene, done.framebuffer);

        for shader in world.post.shaders.iter().filter(|_| allowed.post_shaders) {
            if let Some(pipeline) = gpu.pipeline(
                ProgramKind::Post,
                "#define SEES_FRAME\n",
                Some((frame.content, shader)),
                PipelineState::default(),
            ) {
                next.resize(&mut gpu.device, frame.size);
                gpu.bind(ImageSlot::Frame, done.image);
                gpu.pass(next.framebuffer, Clearing::Nothing, |gpu| gpu.draw_fullscreen(pipeline));
                (done, next) = (next, done);
            }
        }

        if blur > 0.0 {
            gpu.device.make_mipmaps(done.image);
            gpu.uniforms.draw[0].x = blur;
            step(gpu, "BLUR", done.image, target);
            gpu.device.ignore_mipmaps(done.image);
        } else {
            step(gpu, if allowed.antialias { "ANTIALIAS" } else { "COPY" }, done.image, target);
        }
    }

    fn draw_bloom(&self, gpu: &mut Gpu, frame: &FrameRequest, scene: Texture) {
        let (width, mut from) = ((BLOOM_HEIGHT * frame.size.0 / frame.size.1).min(8 * BLOOM_HEIGHT), scene);
        for (index, level) in self.bloom.iter().enumerate() {
            level.resize(&mut gpu.device, ((width >> index).max(1), BLOOM_HEIGHT >> index));
            step(gpu, if index == 0 { "THRESHOLD" } else { "SHRINK" }, from, level.framebuffer);
            from = level.image;
        }
        self.bloom.windows(2).rev().for_each(|pair| step(gpu, "SPREAD", pair[1].image, pair[0].framebuffer));
        gpu.bind(ImageSlot::Layer(0), self.bloom[0].image);
    }
}
