//! The order of a frame's passes, and the targets that they share.

use miniquad::{PassAction, RenderPass, RenderingBackend, TextureFormat};
use orrery_content::Result;
use orrery_sim::Picture;

use crate::gpu::Gpu;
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

/// Draws frames with one OpenGL context.
pub struct Renderer {
    gpu: Gpu,
    /// The world, in sRGB that may pass 1; and the same colours with no depth, which can then be read.
    scene: RenderTarget,
    over_scene: RenderPass,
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
    pub fn new(gl: Box<dyn RenderingBackend>) -> Result<Self> {
        let mut gpu = Gpu::new(gl)?;
        let scene = RenderTarget::new(&mut *gpu.gl, Some(TextureFormat::RGBA16F), true);
        Ok(Self {
            over_scene: gpu.gl.new_render_pass(scene.image, None),
            scene,
            behind: RenderTarget::new(&mut *gpu.gl, Some(TextureFormat::RGBA16F), false),
            captured: RenderTarget::new(&mut *gpu.gl, Some(TextureFormat::RGBA8), false),
            surfaces: SurfacePass::new(&mut gpu),
            sky: SkyPass::new(&mut gpu),
            quads: Quads::default(),
            glyphs: Glyphs::new(&mut *gpu.gl),
            post: PostPass::new(&mut *gpu.gl),
            gpu,
            draw_calls: None,
        })
    }

    pub fn draw_to_window(&mut self, frame: &FrameRequest) {
        self.draw(frame, None);
    }

    /// Draws a frame into memory, and returns its pixels.
    pub fn capture(&mut self, frame: &FrameRequest) -> Picture {
        let (width, height) = frame.size;
        self.captured.resize(&mut *self.gpu.gl, frame.size);
        self.draw(frame, Some(self.captured.pass));

        let row = 4 * width as usize;
        let mut bottom_up = vec![0; row * height as usize];
        self.gpu.gl.texture_read_pixels(self.captured.image, &mut bottom_up);
        Picture { width, height, rgba: bottom_up.rchunks(row).flatten().copied().collect() }
    }

    /// Returns the OpenGL context, for drawing an interface over the frame.
    pub fn backend(&mut self) -> &mut dyn RenderingBackend {
        &mut *self.gpu.gl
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

    fn draw(&mut self, frame: &FrameRequest, target: Option<RenderPass>) {
        let (gpu, view, color) = (&mut self.gpu, FrameView::of(frame), frame.world.world.sky.color);
        gpu.begin_frame(&view);
        self.scene.resize(&mut *gpu.gl, frame.size);
        self.sky.bake(gpu, frame);
        gpu.calls = 0;
        self.surfaces.prepare(gpu, frame, &view);

        gpu.pass(Some(self.scene.pass), PassAction::clear_color(color.x, color.y, color.z, 1.0), |gpu| {
            self.surfaces.draw_opaque(gpu, frame);
            sky::draw(gpu, frame);
        });
        if let Some(depth) = self.scene.depth {
            gpu.bind(ImageSlot::Depth, depth);
        }
        if self.surfaces.reads_scene(frame) {
            self.behind.resize(&mut *gpu.gl, frame.size);
            post::step(gpu, "COPY", self.scene.image, Some(self.behind.pass));
            gpu.bind(ImageSlot::Frame, self.behind.image);
        }
        gpu.pass(Some(self.over_scene), PassAction::Nothing, |gpu| {
            self.surfaces.draw_transparent(gpu, frame);
            sprites::add(&mut self.quads, gpu, frame, &view);
            self.quads.draw(gpu, "");
        });

        self.post.finish(gpu, frame, self.scene.image, target);
        gpu.pass(target, PassAction::Nothing, |gpu| {
            HudPainter { quads: &mut self.quads, glyphs: &mut self.glyphs, gpu }.add(frame);
            gpu.bind(ImageSlot::Layer(1), self.glyphs.atlas);
            self.quads.draw(gpu, "#define HUD\n");
        });
        self.draw_calls = Some(gpu.calls);
        gpu.end_frame();
    }
}
