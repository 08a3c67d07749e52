//! The OpenGL context, with its shaders, buffers and textures.
//!
//! This folder may use `view`.

pub(crate) mod layout;
mod names;
pub(crate) mod programs;
pub(crate) mod target;
pub(crate) mod uploads;

use glam::Vec4;
use miniquad::{
    BufferId, BufferSource, BufferType, BufferUsage, PassAction, Pipeline, RenderPass, RenderingBackend, TextureId,
    UniformsSource,
};
use orrery_content::{Content, Diagnostic, Result};
use orrery_sim::Shader;
use orrery_sim::material::Parameter;

use self::layout::{DRAW_DATA, FIRST_PARAMETER, IMAGES, ImageSlot, Uniforms};
use self::programs::{PipelineState, ProgramKind, Programs, ShaderVariant, try_driver};
use self::uploads::Uploads;
use crate::view::{FRAME_DATA, FrameView};

pub(crate) struct Gpu {
    pub gl: Box<dyn RenderingBackend>,
    pub uploads: Uploads,
    pub uniforms: Uniforms,
    /// The number of draw calls in this frame so far.
    pub calls: usize,
    programs: Programs,
    images: [TextureId; IMAGES.len()],
    /// The corners and indices of a triangle over the whole target.
    screen: (BufferId, BufferId),
    /// A vertex buffer for each draw call of a frame, so that filling one never waits for the previous call.
    streams: Vec<BufferId>,
    streams_used: usize,
}

impl Gpu {
    pub fn new(mut gl: Box<dyn RenderingBackend>) -> Result<Self> {
        // miniquad asks for less than OpenGL 3.3, so a driver that is too old first shows here.
        try_driver(&mut *gl).map_err(|log| {
            let version = gl.info().gl_version_string;
            Diagnostic::error(format!("drawing needs OpenGL 3.3, and this driver ({version}) refused a shader: {log}"))
                .help("update the graphics driver, or run with --headless")
        })?;
        let corners = [[-1f32, -1.0], [3.0, -1.0], [-1.0, 3.0]];
        let screen = (
            gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Immutable, BufferSource::slice(&corners)),
            gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, BufferSource::slice(&[0u32, 1, 2])),
        );
        let uploads = Uploads::new(&mut *gl);
        let uniforms = Uniforms { frame: [Vec4::ZERO; FRAME_DATA], draw: [Vec4::ZERO; DRAW_DATA] };
        let images = [uploads.white; IMAGES.len()];
        Ok(Self {
            gl,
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

    pub fn begin_frame(&mut self, view: &FrameView) {
        (self.uniforms.frame, self.streams_used) = (view.data, 0);
        self.images.fill(self.uploads.white);
    }

    pub fn end_frame(&mut self) {
        self.uploads.drop_unused(&mut *self.gl);
        self.gl.commit_frame();
    }

    pub fn pass(&mut self, target: Option<RenderPass>, action: PassAction, draw: impl FnOnce(&mut Self)) {
        self.gl.begin_pass(target, action);
        draw(self);
        self.gl.end_render_pass();
    }

    pub fn bind(&mut self, image: ImageSlot, texture: TextureId) {
        let index = match image {
            ImageSlot::Layer(layer) => layer,
            ImageSlot::Shadows(cascade) => 6 + cascade,
            ImageSlot::Environment => 8,
            ImageSlot::Frame => 9,
            ImageSlot::Depth => 10,
        };
        self.images[index] = texture;
    }

    pub fn texture(&mut self, content: &Content, name: &str) -> TextureId {
        self.uploads.texture(&mut *self.gl, content, name)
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
        self.programs.pipeline(&mut *self.gl, &ShaderVariant { program, defines, pack }, state)
    }

    /// Makes one draw call. `indices` is the index buffer, and the range of it to draw.
    pub fn draw(
        &mut self,
        pipeline: Pipeline,
        vertices: &[BufferId],
        indices: (BufferId, std::ops::Range<usize>),
        instances: usize,
    ) {
        self.gl.apply_pipeline(&pipeline);
        self.gl.apply_bindings_from_slice(vertices, indices.0, &self.images);
        self.gl.apply_uniforms(UniformsSource::table(&self.uniforms));
        self.gl.draw(indices.1.start as i32, indices.1.len() as i32, instances as i32);
        self.calls += 1;
    }

    pub fn draw_fullscreen(&mut self, pipeline: Pipeline) {
        self.draw(pipeline, &[self.screen.0], (self.screen.1, 0..3), 1);
    }

    /// Returns a buffer that holds `items` until the next frame.
    pub fn stream<T>(&mut self, items: &[T]) -> BufferId {
        let (index, size) = (self.streams_used, size_of_val(items));
        if self.streams.get(index).is_none_or(|&buffer| self.gl.buffer_size(buffer) < size) {
            let room = BufferSource::empty::<u8>(size.next_power_of_two());
            self.streams.push(self.gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, room));
            if index + 1 < self.streams.len() {
                self.gl.delete_buffer(self.streams.swap_remove(index));
            }
        }
        self.streams_used += 1;
        self.gl.buffer_update(self.streams[index], BufferSource::slice(items));
        self.streams[index]
    }
}
