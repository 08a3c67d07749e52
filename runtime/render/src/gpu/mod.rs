//! The OpenGL context, with its shaders, buffers and textures.
//!
//! This folder may use `view`.

pub(crate) mod device;
pub(crate) mod layout;
mod names;
pub(crate) mod programs;
pub(crate) mod target;
pub(crate) mod uploads;

use std::sync::Arc;

use glam::Vec4;
use orrery_content::ShaderUse;
use orrery_content::{Content, Diagnostic, Result};
use orrery_sim::Shader;
use orrery_sim::material::{Parameter, Sampling};

use self::device::{BufferKind, Clearing, Device, DrawCall, Framebuffer, Pipeline, PipelineState};
use self::layout::{DRAW_DATA, FIRST_PARAMETER, IMAGES, ImageSlot, Uniforms};
use self::programs::{ProgramKind, Programs, ShaderVariant, try_driver};
use self::uploads::{Purpose, Uploads};
use crate::gpu::device::{Buffer, Texture};
use crate::view::FRAME_DATA;

pub(crate) struct Gpu {
    pub device: Device,
    pub uploads: Uploads,
    pub uniforms: Uniforms,
    /// The number of draw calls in this frame so far.
    pub calls: usize,
    programs: Programs,
    images: [(Texture, Sampling); IMAGES.len()],
    /// The corners and indices of a triangle over the whole target.
    screen: (Buffer, Buffer),
    /// A vertex buffer for each draw call of a frame, so that filling one never waits for the previous call.
    streams: Vec<Buffer>,
    streams_used: usize,
}

impl Gpu {
    pub fn new(gl: Arc<glow::Context>) -> Result<Self> {
        let too_old = |problem: String| {
            Diagnostic::error(format!("drawing needs OpenGL 3.3 or OpenGL ES 3.0, and this driver {problem}"))
                .help("update the graphics driver")
        };
        let mut device = Device::new(gl).map_err(|version| too_old(format!("has version {version}")))?;
        try_driver(&device).map_err(|log| too_old(format!("refused a shader: {log}")))?;
        let screen = (
            device.new_buffer(BufferKind::Vertices, &[[-1f32, -1.0], [3.0, -1.0], [-1.0, 3.0]]),
            device.new_buffer(BufferKind::Indices, &[0u32, 1, 2]),
        );
        let uploads = Uploads::new(&mut device);
        let uniforms = Uniforms { frame: [Vec4::ZERO; FRAME_DATA], draw: [Vec4::ZERO; DRAW_DATA] };
        let images = [(uploads.white, Sampling::default()); IMAGES.len()];
        Ok(Self {
            device,
            uploads,
            uniforms,
            calls: 0,
            programs: Programs::default(),
            images,
            screen,
            streams: Vec::new(),
            streams_used: 0,
        })
    }

    pub fn begin_frame(&mut self, data: [Vec4; FRAME_DATA]) {
        self.device.begin_frame();
        (self.uniforms.frame, self.streams_used) = (data, 0);
        self.images.fill((self.uploads.white, Sampling::default()));
    }

    pub fn end_frame(&mut self) {
        self.device.end_frame();
        self.uploads.drop_unused(&mut self.device);
    }

    pub fn pass(&mut self, target: Framebuffer, clearing: Clearing, draw: impl FnOnce(&mut Self)) {
        self.device.begin_pass(target, clearing);
        draw(self);
    }

    pub fn bind(&mut self, image: ImageSlot, texture: Texture) {
        self.bind_sampled(image, texture, Sampling::default());
    }

    /// Binds a texture, to be read in another way than its own unless `sampling` is the default.
    pub fn bind_sampled(&mut self, image: ImageSlot, texture: Texture, sampling: Sampling) {
        self.images[image.unit()] = (texture, sampling);
    }

    pub fn texture(&mut self, content: &Content, name: &str, purpose: Purpose) -> Texture {
        self.uploads.texture(&mut self.device, content, name, purpose)
    }

    /// Returns a pipeline, and sets the parameters of the pack's shader. None if that shader has never compiled.
    pub fn pipeline(
        &mut self,
        program: ProgramKind,
        defines: &str,
        pack: Option<(&Content, &Shader)>,
        state: PipelineState,
    ) -> Option<Pipeline> {
        let parameters = pack.iter().flat_map(|(_, shader)| &shader.parameters);
        for (slot, (_, parameter)) in self.uniforms.draw[FIRST_PARAMETER..].iter_mut().zip(parameters) {
            *slot = match *parameter {
                Parameter::Number(number) => Vec4::splat(number),
                Parameter::Vector(vector) => vector.extend(0.0),
            };
        }
        Some(Pipeline {
            program: self.programs.linked(&self.device, &ShaderVariant { program, defines, pack })?,
            state,
        })
    }

    pub fn check_shader(&mut self, content: &Content, used_for: ShaderUse, shader: &Shader) {
        let (program, defines) = match used_for {
            ShaderUse::Material => (ProgramKind::Surface, "#define LAYERS\n"),
            ShaderUse::Sky => (ProgramKind::Sky, "#define IMAGES 0\n"),
            ShaderUse::Post => (ProgramKind::Post, ""),
        };
        self.programs.linked(&self.device, &ShaderVariant { program, defines, pack: Some((content, shader)) });
    }

    pub fn draw(&mut self, pipeline: Pipeline, call: DrawCall) {
        self.device.draw(pipeline, call, &self.images, &self.uniforms);
        self.calls += 1;
    }

    pub fn draw_fullscreen(&mut self, pipeline: Pipeline) {
        let (corners, indices) = self.screen;
        self.draw(pipeline, DrawCall { vertices: &[corners], indices, index_range: 0..3, instances: 1 });
    }

    /// Returns a buffer that holds the items of all the `parts` until the next frame.
    pub fn stream<T>(&mut self, parts: &[&[T]]) -> Buffer {
        if self.streams_used == self.streams.len() {
            self.streams.push(self.device.new_buffer::<T>(BufferKind::Vertices, &[]));
        }
        let buffer = self.streams[self.streams_used];
        self.streams_used += 1;
        self.device.refill_buffer(buffer, parts);
        buffer
    }
}
