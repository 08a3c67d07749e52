//! Draws a world into a target that it is given. It never changes the world.

mod batches;
mod capture;
mod headless;
mod meshes;
mod overlay;
mod panel;
mod view;

use miniquad::{PassAction, RenderPass, RenderingBackend, ShaderError, ShaderId, ShaderMeta, ShaderSource};
use orrery_content::{Diagnostic, Result};
use orrery_sim::Drawn;

pub use self::headless::Headless;
use self::meshes::MeshPass;
use self::overlay::Overlay;

/// What to draw.
pub struct Frame<'a> {
    pub world: Drawn<'a>,
    /// Shown over the world, unless it is empty.
    pub errors: &'a str,
    /// In pixels.
    pub size: (u32, u32),
    /// Pixels to a point, which sizes text.
    pub density: f32,
}

pub struct Renderer {
    gl: Box<dyn RenderingBackend>,
    meshes: MeshPass,
    overlay: Overlay,
    draw_calls: Option<usize>,
}

impl Renderer {
    /// The context must stay current for as long as the renderer is used.
    pub fn new(mut gl: Box<dyn RenderingBackend>) -> Result<Self> {
        Ok(Self { meshes: MeshPass::new(&mut *gl)?, overlay: Overlay::new(&mut *gl)?, gl, draw_calls: None })
    }

    pub fn draw_to_window(&mut self, frame: &Frame) {
        self.draw(frame, None);
        self.gl.commit_frame();
    }

    /// Those of the last frame, if there was one.
    pub fn draw_calls(&self) -> Option<usize> {
        self.draw_calls
    }

    fn draw(&mut self, frame: &Frame, target: Option<RenderPass>) {
        let (gl, sky) = (&mut *self.gl, frame.world.world.sky.color);
        gl.begin_pass(target, PassAction::clear_color(sky.x, sky.y, sky.z, 1.0));
        self.draw_calls = Some(self.meshes.draw(gl, frame) + self.overlay.draw(gl, frame));
        gl.end_render_pass();
    }
}

/// miniquad asks for less than OpenGL 3.3, so a driver that is too old first shows here.
fn compile(gl: &mut dyn RenderingBackend, vertex: &str, fragment: &str, meta: ShaderMeta) -> Result<ShaderId> {
    let version = gl.info().gl_version_string;
    gl.new_shader(ShaderSource::Glsl { vertex, fragment }, meta).map_err(|error: ShaderError| {
        Diagnostic::error(format!("drawing needs OpenGL 3.3, and this driver ({version}) refused a shader: {error}"))
            .help("update the graphics driver, or run with --headless")
    })
}
