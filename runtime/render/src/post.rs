//! From a drawn frame to a finished one: bloom, the outline, packs' own effects, then blur or anti-aliasing.

use glam::Vec4;
use miniquad::{FilterMode, MipmapFilterMode, PassAction, RenderPass, RenderingBackend, TextureFormat, TextureId};

use crate::Frame;
use crate::gpu::{Gpu, Image, Target};
use crate::programs::{Program, State};
use crate::uploads::make_mipmaps;

/// Each is half as high as the last. The first is 360 pixels high whatever the frame, so that a glow keeps its size.
const BLOOM_LEVELS: usize = 6;
const BLOOM_HEIGHT: u32 = 360;

pub(crate) struct PostPass {
    bloom: [Target; BLOOM_LEVELS],
    /// Each step reads one and writes the other.
    turns: [Target; 2],
}

/// `name` is that of a part of `post.frag`.
pub(crate) fn step(gpu: &mut Gpu, name: &str, from: TextureId, to: Option<RenderPass>) {
    gpu.bind(Image::Frame, from);
    let pipeline = gpu.pipeline(
        Program::Post,
        &format!("#define {name}\n"),
        None,
        State { blends: name == "SPREAD", ..State::default() },
    );
    gpu.pass(to, PassAction::Nothing, |gpu| pipeline.into_iter().for_each(|pipeline| gpu.cover(pipeline)));
}

impl PostPass {
    pub fn new(gl: &mut dyn RenderingBackend) -> Self {
        Self {
            bloom: [(); BLOOM_LEVELS].map(|()| Target::new(gl, Some(TextureFormat::RGBA16F), false)),
            turns: [(); 2].map(|()| Target::new(gl, Some(TextureFormat::RGBA8), false)),
        }
    }

    pub fn finish(&self, gpu: &mut Gpu, frame: &Frame, scene: TextureId, target: Option<RenderPass>) {
        let (world, allowed, [mut done, mut next]) = (frame.world.world, frame.effects, self.turns);
        let [bloom, outline, blur] =
            [(world.post.bloom, allowed.bloom), (world.post.outline, allowed.outline), (world.hud.blur, allowed.blur)]
                .map(|(amount, is_on)| amount * f32::from(is_on));
        if bloom > 0.0 {
            self.spread_light(gpu, frame, scene);
        }
        done.resize(&mut *gpu.gl, frame.size);
        gpu.uniforms.draw[0] = Vec4::new(bloom, outline, 0.0, 0.0);
        step(gpu, "COMPOSE", scene, Some(done.pass));

        for shader in world.post.shaders.iter().filter(|_| allowed.post_shaders) {
            if let Some(pipeline) =
                gpu.pipeline(Program::Post, "#define SEES_FRAME\n", Some((frame.content, shader)), State::default())
            {
                next.resize(&mut *gpu.gl, frame.size);
                gpu.bind(Image::Frame, done.image);
                gpu.pass(Some(next.pass), PassAction::Nothing, |gpu| gpu.cover(pipeline));
                (done, next) = (next, done);
            }
        }

        if blur > 0.0 {
            make_mipmaps(&mut *gpu.gl, done.image);
            gpu.uniforms.draw[0].x = blur;
            step(gpu, "BLUR", done.image, target);
            gpu.gl.texture_set_min_filter(done.image, FilterMode::Linear, MipmapFilterMode::None);
        } else {
            step(gpu, if allowed.antialias { "ANTIALIAS" } else { "COPY" }, done.image, target);
        }
    }

    fn spread_light(&self, gpu: &mut Gpu, frame: &Frame, scene: TextureId) {
        let (width, mut from) = ((BLOOM_HEIGHT * frame.size.0 / frame.size.1).min(8 * BLOOM_HEIGHT), scene);
        for (index, level) in self.bloom.iter().enumerate() {
            level.resize(&mut *gpu.gl, ((width >> index).max(1), BLOOM_HEIGHT >> index));
            step(gpu, if index == 0 { "THRESHOLD" } else { "SHRINK" }, from, Some(level.pass));
            from = level.image;
        }
        self.bloom.windows(2).rev().for_each(|pair| step(gpu, "SPREAD", pair[1].image, Some(pair[0].pass)));
        gpu.bind(Image::Layer(0), self.bloom[0].image);
    }
}
