//! The order of a frame's passes, and the targets that they share.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};
use orrery_content::Result;
use orrery_sim::{Picture, Viewport};

use crate::gpu::Gpu;
use crate::gpu::device::{Clearing, Device, Framebuffer, TextureFormat};
use crate::gpu::layout::ImageSlot;
use crate::gpu::target::RenderTarget;
use crate::passes::glyphs::Glyphs;
use crate::passes::hud::HudPainter;
use crate::passes::post::{self, PostPass};
use crate::passes::quads::Quads;
use crate::passes::sky::{self, SkyPass};
use crate::passes::sprites::SpritePass;
use crate::passes::surfaces::SurfacePass;
use crate::request::FrameRequest;
use crate::view::FrameView;

const FRAMES_TIMED: usize = 60;
const SPLASH_COLOR: Vec3 = Vec3::new(0.06, 0.08, 0.15);

/// The targets that one camera is drawn through. Each camera has its own, so that none is resized in every frame.
#[derive(Clone, Copy)]
struct ViewTargets {
    /// The world, in sRGB that may pass 1; and the same colours with no depth, which can then be read.
    scene: RenderTarget,
    over_scene: Framebuffer,
    /// What is opaque, for packs' shaders to read.
    behind: RenderTarget,
    post: PostPass,
    /// The picture of a camera that has only a part of the window.
    finished: RenderTarget,
}

impl ViewTargets {
    fn new(device: &mut Device) -> Self {
        let scene = RenderTarget::new(device, Some(TextureFormat::Bright), true);
        Self {
            over_scene: device.new_framebuffer(Some(scene.image), None),
            scene,
            behind: RenderTarget::new(device, Some(TextureFormat::Bright), false),
            post: PostPass::new(device),
            finished: RenderTarget::new(device, Some(TextureFormat::Rgba), false),
        }
    }
}

/// Draws frames with one OpenGL context.
pub struct Renderer {
    gpu: Gpu,
    views: Vec<ViewTargets>,
    captured: RenderTarget,
    surfaces: SurfacePass,
    sprites: SpritePass,
    sky: SkyPass,
    quads: Quads,
    glyphs: Glyphs,
    draw_calls: Option<usize>,
    /// How long culling and sorting took in each of the last frames.
    preparation_times: VecDeque<Duration>,
    /// How many materials the world had in the last frame.
    material_count: usize,
}

impl Renderer {
    /// Makes a renderer. The context must stay current for as long as the renderer is used.
    pub fn new(gl: Arc<glow::Context>) -> Result<Self> {
        let mut gpu = Gpu::new(gl)?;
        Ok(Self {
            views: Vec::new(),
            captured: RenderTarget::new(&mut gpu.device, Some(TextureFormat::Rgba), false),
            surfaces: SurfacePass::new(&mut gpu),
            sprites: SpritePass::default(),
            sky: SkyPass::new(&mut gpu),
            quads: Quads::default(),
            glyphs: Glyphs::new(&mut gpu.device),
            gpu,
            draw_calls: None,
            preparation_times: VecDeque::new(),
            material_count: 0,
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
            HudPainter::new(&mut self.quads, &mut self.glyphs, gpu).add_title(title, view);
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

    /// Returns the median time that the last frames took to cull and sort their shapes and particles.
    pub fn preparation_time(&self) -> Duration {
        let mut times: Vec<_> = self.preparation_times.iter().copied().collect();
        times.sort_unstable();
        times.get(times.len() / 2).copied().unwrap_or_default()
    }

    fn draw(&mut self, frame: &FrameRequest, target: Framebuffer) {
        let (world, window) = (frame.world.world, Vec2::new(frame.size.0 as f32, frame.size.1 as f32));
        // A new scene brings many textures at once.
        let materials = world.materials.all();
        if std::mem::replace(&mut self.material_count, materials.len()) != materials.len() {
            let layers = materials.flat_map(|material| &material.layers);
            frame.content.decode_textures(layers.map(|layer| &layer.texture).chain(&world.sky.images));
        }
        let cameras = world.shown_cameras().into_iter().filter(|_| frame.eye.is_none());
        let mut eyes: Vec<_> =
            cameras.map(|it| world.objects.camera(it).zip(Some(frame.world.transform(it)))).collect();
        eyes.extend(eyes.is_empty().then_some(frame.eye));
        let (mut pictures, mut clearing) = (Vec::new(), Clearing::ColorAndDepth(Vec3::ZERO));
        self.gpu.calls = 0;
        for (index, eye) in eyes.into_iter().enumerate() {
            if index == self.views.len() {
                self.views.push(ViewTargets::new(&mut self.gpu.device));
            }
            let targets = self.views[index];
            let Some(Viewport { corner, size }) = eye.and_then(|(camera, _)| camera.view) else {
                self.draw_view(&FrameRequest { eye, ..*frame }, targets, target);
                clearing = Clearing::Nothing;
                continue;
            };
            let [corner, end] = [corner, corner + size].map(|part| (part * window).round());
            let extent = (end - corner).max(Vec2::ONE);
            let size = (extent.x as u32, extent.y as u32);
            targets.finished.resize(&mut self.gpu.device, size);
            self.draw_view(&FrameRequest { eye, size, ..*frame }, targets, targets.finished.framebuffer);
            pictures.push((targets.finished.image, corner, extent));
        }

        self.gpu.uniforms.frame = FrameView::data_for_hud(window);
        self.gpu.pass(target, clearing, |gpu| {
            let mut painter = HudPainter::new(&mut self.quads, &mut self.glyphs, gpu);
            pictures.into_iter().for_each(|(picture, corner, extent)| painter.add_view(picture, corner, extent));
            painter.add(frame);
            gpu.bind(ImageSlot::Layer(1), self.glyphs.atlas);
            self.quads.draw(gpu, "#define HUD\n");
        });
        self.draw_calls = Some(self.gpu.calls);
        self.gpu.end_frame();
    }

    /// Draws the world as one camera sees it.
    fn draw_view(&mut self, frame: &FrameRequest, targets: ViewTargets, target: Framebuffer) {
        let (gpu, view, color) = (&mut self.gpu, FrameView::of(frame), frame.world.world.sky.color);
        gpu.begin_frame(view.data);
        targets.scene.resize(&mut gpu.device, frame.size);
        // The sky is baked only when it changes, so that does not count among a frame's calls.
        let calls = gpu.calls;
        self.sky.bake(gpu, frame);
        gpu.calls = calls;
        let started = Instant::now();
        self.surfaces.gather(gpu, frame, &view);
        self.sprites.gather(&mut self.quads, gpu, frame, &view);
        self.preparation_times.truncate(FRAMES_TIMED - 1);
        self.preparation_times.push_front(started.elapsed());

        self.surfaces.draw_shadows(gpu, frame, &view);
        gpu.pass(targets.scene.framebuffer, Clearing::ColorAndDepth(color), |gpu| {
            self.surfaces.draw_opaque(gpu, frame);
            sky::draw(gpu, frame);
        });
        if let Some(depth) = targets.scene.depth {
            gpu.bind(ImageSlot::Depth, depth);
        }
        if self.surfaces.reads_scene(frame) {
            targets.behind.resize(&mut gpu.device, frame.size);
            post::step(gpu, "COPY", targets.scene.image, targets.behind.framebuffer);
            gpu.bind(ImageSlot::Frame, targets.behind.image);
        }
        gpu.pass(targets.over_scene, Clearing::Nothing, |gpu| {
            self.surfaces.draw_transparent(gpu, frame);
            self.quads.draw(gpu, "");
        });

        targets.post.finish(gpu, frame, targets.scene.image, target);
    }
}

impl Renderer {
    /// Compiles a pack's shader in its plainest form. What is wrong with it is noted among the content's problems.
    pub fn check_shader(
        &mut self,
        content: &orrery_content::Content,
        used_for: orrery_content::ShaderUse,
        shader: &orrery_sim::Shader,
    ) {
        self.gpu.check_shader(content, used_for, shader);
    }
}
