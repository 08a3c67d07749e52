//! Draws a world into a target that it is given. It never changes the world.

mod batches;
mod capture;
mod glyphs;
mod gpu;
mod headless;
mod hud;
mod names;
mod post;
mod programs;
mod quads;
mod sky;
mod sprites;
mod surfaces;
mod uploads;
mod view;

use miniquad::{PassAction, RenderPass, RenderingBackend, TextureFormat};
use orrery_content::{Content, Result};
use orrery_sim::{Camera, Drawn, Transform};

use self::gpu::{Gpu, Image, Target};
pub use self::headless::Headless;
use self::view::View;

/// What to draw.
pub struct Frame<'a> {
    pub world: Drawn<'a>,
    /// For the assets. Those that cannot be used are noted there.
    pub content: &'a Content,
    /// In place of the world's active camera.
    pub eye: Option<(Camera, Transform)>,
    pub effects: Effects,
    /// Shown over the world, unless it is empty.
    pub errors: &'a str,
    /// In pixels.
    pub size: (u32, u32),
    /// Pixels to a point, which sizes the errors' text.
    pub density: f32,
}

/// Those that the player allows.
#[derive(Clone, Copy)]
pub struct Effects {
    pub particles: bool,
    pub reflections: bool,
    pub shadows: bool,
    pub antialias: bool,
    pub blur: bool,
    pub bloom: bool,
    pub outline: bool,
    pub post_shaders: bool,
}

impl Effects {
    /// `is_on` is given each one's name as a setting.
    pub fn chosen(is_on: impl Fn(&str) -> bool) -> Self {
        let names = ["particles", "reflections", "shadows", "antialias", "blur", "bloom", "outline", "postShaders"];
        let [particles, reflections, shadows, antialias, blur, bloom, outline, post_shaders] = names.map(is_on);
        Self { particles, reflections, shadows, antialias, blur, bloom, outline, post_shaders }
    }
}

pub struct Renderer {
    gpu: Gpu,
    /// The world, in sRGB that may pass 1; and the same colours with no depth, which can then be read.
    scene: Target,
    over_scene: RenderPass,
    /// What is opaque, for packs' shaders to read.
    behind: Target,
    captured: Target,
    surfaces: surfaces::Surfaces,
    sky: sky::SkyPass,
    quads: quads::Quads,
    glyphs: glyphs::Glyphs,
    post: post::PostPass,
    draw_calls: Option<usize>,
}

impl Renderer {
    /// The context must stay current for as long as the renderer is used.
    pub fn new(gl: Box<dyn RenderingBackend>) -> Result<Self> {
        let mut gpu = Gpu::new(gl)?;
        let scene = Target::new(&mut *gpu.gl, Some(TextureFormat::RGBA16F), true);
        Ok(Self {
            over_scene: gpu.gl.new_render_pass(scene.image, None),
            scene,
            behind: Target::new(&mut *gpu.gl, Some(TextureFormat::RGBA16F), false),
            captured: Target::new(&mut *gpu.gl, Some(TextureFormat::RGBA8), false),
            surfaces: surfaces::Surfaces::new(&mut gpu),
            sky: sky::SkyPass::new(&mut gpu),
            quads: quads::Quads::default(),
            glyphs: glyphs::Glyphs::new(&mut *gpu.gl),
            post: post::PostPass::new(&mut *gpu.gl),
            gpu,
            draw_calls: None,
        })
    }

    pub fn draw_to_window(&mut self, frame: &Frame) {
        self.draw(frame, None);
    }

    /// For drawing an interface over the frame.
    pub fn backend(&mut self) -> &mut dyn RenderingBackend {
        &mut *self.gpu.gl
    }

    /// Those of the last frame, if there was one.
    pub fn draw_calls(&self) -> Option<usize> {
        self.draw_calls
    }

    /// The median time that the last frames took to cull and sort their shapes.
    pub fn preparation_time(&self) -> std::time::Duration {
        let mut times: Vec<_> = self.surfaces.preparation_times.iter().copied().collect();
        times.sort_unstable();
        times.get(times.len() / 2).copied().unwrap_or_default()
    }

    fn draw(&mut self, frame: &Frame, target: Option<RenderPass>) {
        let (gpu, view, color) = (&mut self.gpu, View::of(frame), frame.world.world.sky.color);
        gpu.begin_frame(&view);
        self.scene.resize(&mut *gpu.gl, frame.size);
        self.sky.bake(gpu, frame);
        gpu.calls = 0;
        self.surfaces.prepare(gpu, frame, &view);

        gpu.pass(Some(self.scene.pass), PassAction::clear_color(color.x, color.y, color.z, 1.0), |gpu| {
            self.surfaces.draw_opaque(gpu, frame);
            sky::draw(gpu, frame);
        });
        self.scene.depth.into_iter().for_each(|depth| gpu.bind(Image::Depth, depth));
        if self.surfaces.reads_scene(frame) {
            self.behind.resize(&mut *gpu.gl, frame.size);
            post::step(gpu, "COPY", self.scene.image, Some(self.behind.pass));
            gpu.bind(Image::Frame, self.behind.image);
        }
        gpu.pass(Some(self.over_scene), PassAction::Nothing, |gpu| {
            self.surfaces.draw_transparent(gpu, frame);
            sprites::add(&mut self.quads, gpu, frame, &view);
            self.quads.draw(gpu, "");
        });

        self.post.finish(gpu, frame, self.scene.image, target);
        gpu.pass(target, PassAction::Nothing, |gpu| {
            hud::Painter { quads: &mut self.quads, glyphs: &mut self.glyphs, gpu }.add(frame);
            gpu.bind(Image::Layer(1), self.glyphs.atlas);
            self.quads.draw(gpu, "#define HUD\n");
        });
        self.draw_calls = Some(gpu.calls);
        gpu.end_frame();
    }
}
