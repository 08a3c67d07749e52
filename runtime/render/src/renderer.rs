//! The order of a frame's passes, and the targets that they share.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use orrery_content::Result;
use orrery_sim::Picture;

use crate::gpu::Gpu;
use crate::gpu::device::{Clearing, Framebuffer, TextureFormat};
use crate::gpu::layout::ImageSlot;
use crate::gpu::target::RenderTarget;
use crate::passes::glyphs::Glyphs;
use crate::passes::hud::HudPainter;
use crate::passes::post::{self, PostPass};
use crate::passes::quads::Quads;
use crate::passes::sky::{self, SkyPass};
use crate::passes::sprites;
use crate::passes::surfaces::SurfacePass;
use crate::request::FrameRequest;
use crate::view::FrameView;

const SPLASH_COLOR: Vec3 = Vec3::new(0.06, 0.08, 0.15);

/// Draws frames with one OpenGL context.
pub struct Renderer {
    gpu: Gpu,
    /// The world, in sRGB that may pass 1; and the same colours with no depth, which can then be read.
    scene: RenderTarget,
    over_scene: Framebuffer,
    /// What is opaque, for packs' shaders to read.
    behind: RenderTarget,
    captured: RenderTarget,
    surfaces: SurfacePass,
    sky: SkyPass,
    quads: Quads,
    glyphs: Glyphs,
    post: PostPass,
    draw_calls: Option<usize>,
}

impl Renderer {
    /// Makes a renderer. The context must stay current for as long as the renderer is used.
    pub fn new(gl: Arc<glow::Context>) -> Result<Self> {
        let mut gpu = Gpu::new(gl)?;
        let scene = RenderTarget::new(&mut gpu.device, Some(TextureFormat::Bright), true);
        Ok(Self {
            over_scene: gpu.device.new_framebuffer(Some(scene.image), None),
            scene,
            behind: RenderTarget::new(&mut gpu.device, Some(TextureFormat::Bright), false),
            captured: RenderTarget::new(&mut gpu.device, Some(TextureFormat::Rgba), false),
            surfaces: SurfacePass::new(&mut gpu),
            sky: SkyPass::new(&mut gpu),
            quads: Quads::default(),
            glyphs: Glyphs::new(&mut gpu.device),
            post: PostPass::new(&mut gpu.device),
            gpu,
            draw_calls: None,
        })
    }

    pub fn draw_to_window(&mut self, frame: &FrameRequest) {
        self.draw(frame, Framebuffer::Window(frame.size));
    }

    /// Shows a title in the window. It is quick, so it can be shown while the first frame's shaders compile.
    pub fn draw_splash(&mut self, title: &str, (width, height): (u32, u32)) {
        let view = Vec2::new(width as f32, height as f32);
        self.gpu.begin_frame(FrameView::data_for_hud(view));
        self.gpu.pass(Framebuffer::Window((width, height)), Clearing::ColorAndDepth(SPLASH_COLOR), |gpu| {
            HudPainter { quads: &mut self.quads, glyphs: &mut self.glyphs, gpu }.add_title(title, view);
            gpu.bind(ImageSlot::Layer(1), self.glyphs.atlas);
            self.quads.draw(gpu, "#define HUD\n");
        });
    }

    /// Draws a frame into memory, and returns its pixels.
    pub fn capture(&mut self, frame: &FrameRequest) -> Picture {
        let (width, height) = frame.size;
        self.captured.resize(&mut self.gpu.device, frame.size);
        self.draw(frame, self.captured.framebuffer);
        let (bottom_up, row) = (self.gpu.device.read_pixels(self.captured.framebuffer), 4 * width as usize);
        Picture { width, height, rgba: bottom_up.rchunks(row).flatten().copied().collect(), ..Picture::default() }
    }

    /// Returns the number of draw calls in the last frame, if one has been drawn.
    pub fn draw_calls(&self) -> Option<usize> {
        self.draw_calls
    }

    /// Returns the median time that the last frames took to cull and sort their shapes.
    pub fn preparation_time(&self) -> std::time::Duration {
        let mut times: Vec<_> = self.surfaces.preparation_times.iter().copied().collect();
        times.sort_unstable();
        times.get(times.len() / 2).copied().unwrap_or_default()
    }

    fn draw(&mut self, frame: &FrameRequest, target: Framebuffer) {
        let (gpu, view, color) = (&mut self.gpu, FrameView::of(frame), frame.world.world.sky.color);
        gpu.begin_frame(view.data);
        self.scene.resize(&mut gpu.device, frame.size);
        self.sky.bake(gpu, frame);
        gpu.calls = 0;
        self.surfaces.prepare(gpu, frame, &view);

        gpu.pass(self.scene.framebuffer, Clearing::ColorAndDepth(color), |gpu| {
            self.surfaces.draw_opaque(gpu, frame);
            sky::draw(gpu, frame);
        });
        if let Some(depth) = self.scene.depth {
            gpu.bind(ImageSlot::Depth, depth);
        }
        if self.surfaces.reads_scene(frame) {
            self.behind.resize(&mut gpu.device, frame.size);
            post::step(gpu, "COPY", self.scene.image, self.behind.framebuffer);
            gpu.bind(ImageSlot::Frame, self.behind.image);
        }
        gpu.pass(self.over_scene, Clearing::Nothing, |gpu| {
            self.surfaces.draw_transparent(gpu, frame);
            sprites::add(&mut self.quads, gpu, frame, &view);
            self.quads.draw(gpu, "");
        });

        self.post.finish(gpu, frame, self.scene.image, target);
        gpu.pass(target, Clearing::Nothing, |gpu| {
            HudPainter { quads: &mut self.quads, glyphs: &mut self.glyphs, gpu }.add(frame);
            gpu.bind(ImageSlot::Layer(1), self.glyphs.atlas);
            self.quads.draw(gpu, "#define HUD\n");
        });
        self.draw_calls = Some(gpu.calls);
        gpu.end_frame();
    }
}
