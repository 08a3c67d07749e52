//! The context, and the uniforms and images that every program shares.

use glam::Vec4;
use miniquad::{
    BufferId, BufferSource, BufferType, BufferUsage, FilterMode, PassAction, Pipeline, RenderPass, RenderingBackend,
    TextureFormat, TextureId, TextureParams, UniformsSource,
};
use orrery_content::{Content, Diagnostic, Result};
use orrery_sim::Shader;
use orrery_sim::material::Parameter;

use crate::programs::{Program, Programs, Recipe, State};
use crate::uploads::Uploads;
use crate::view::{FRAME_DATA, View};

/// As in `common.glsl`.
pub(crate) const DRAW_DATA: usize = 24;
pub(crate) const FIRST_PARAMETER: usize = 8;
pub(crate) const IMAGES: [&str; 11] = [
    "layer0",
    "layer1",
    "layer2",
    "layer3",
    "layer4",
    "layer5",
    "nearShadows",
    "farShadows",
    "environment",
    "frameImage",
    "depthImage",
];

#[derive(Clone, Copy)]
pub(crate) enum Image {
    Layer(usize),
    Shadows(usize),
    Environment,
    Frame,
    Depth,
}

#[repr(C)]
pub(crate) struct Uniforms {
    pub frame: [Vec4; FRAME_DATA],
    pub draw: [Vec4; DRAW_DATA],
}

pub(crate) struct Gpu {
    pub gl: Box<dyn RenderingBackend>,
    pub uploads: Uploads,
    pub uniforms: Uniforms,
    /// In this frame so far.
    pub calls: usize,
    programs: Programs,
    images: [TextureId; IMAGES.len()],
    /// The corners and indices of a triangle over the whole target.
    screen: (BufferId, BufferId),
    /// One for each draw call of a frame, so that filling one never waits for the last.
    streams: Vec<BufferId>,
    streams_used: usize,
}

impl Gpu {
    pub fn new(mut gl: Box<dyn RenderingBackend>) -> Result<Self> {
        // miniquad asks for less than OpenGL 3.3, so a driver that is too old first shows here.
        crate::programs::try_driver(&mut *gl).map_err(|log| {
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

    pub fn begin_frame(&mut self, view: &View) {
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

    pub fn bind(&mut self, image: Image, texture: TextureId) {
        let index = match image {
            Image::Layer(layer) => layer,
            Image::Shadows(cascade) => 6 + cascade,
            Image::Environment => 8,
            Image::Frame => 9,
            Image::Depth => 10,
        };
        self.images[index] = texture;
    }

    pub fn texture(&mut self, content: &Content, name: &str) -> TextureId {
        self.uploads.texture(&mut *self.gl, content, name)
    }

    /// None if a pack's shader has never been good. Its parameters are set.
    pub fn pipeline(
        &mut self,
        program: Program,
        defines: &str,
        pack: Option<(&Content, &Shader)>,
        state: State,
    ) -> Option<Pipeline> {
        let parameters = pack.iter().flat_map(|(_, shader)| &shader.parameters);
        for (slot, (_, parameter)) in self.uniforms.draw[FIRST_PARAMETER..].iter_mut().zip(parameters) {
            *slot = match *parameter {
                Parameter::Number(number) => Vec4::splat(number),
                Parameter::Vector(vector) => vector.extend(0.0),
            };
        }
        self.programs.pipeline(&mut *self.gl, &Recipe { program, defines, pack }, state)
    }

    /// `indices` is the buffer, and the range of it to draw.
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

    pub fn cover(&mut self, pipeline: Pipeline) {
        self.draw(pipeline, &[self.screen.0], (self.screen.1, 0..3), 1);
    }

    /// A buffer that holds `items` until the next frame.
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

/// Something to draw into, and then to read.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub pass: RenderPass,
    /// Its colours or, if it has none, its depth.
    pub image: TextureId,
    pub depth: Option<TextureId>,
}

impl Target {
    /// It must have colours or depth, and be resized before use.
    pub fn new(gl: &mut dyn RenderingBackend, color: Option<TextureFormat>, has_depth: bool) -> Self {
        let mut texture = |format, filter| {
            gl.new_render_texture(TextureParams {
                format,
                width: 1,
                height: 1,
                min_filter: filter,
                mag_filter: filter,
                ..Default::default()
            })
        };
        let image = color.map(|format| texture(format, FilterMode::Linear));
        let depth = has_depth.then(|| texture(TextureFormat::Depth32, FilterMode::Nearest));
        let pass = gl.new_render_pass_mrt(image.as_slice(), None, depth);
        Self { pass, image: image.or(depth).expect("miniquad refuses a pass with neither"), depth }
    }

    pub fn resize(&self, gl: &mut dyn RenderingBackend, size: (u32, u32)) {
        for texture in [self.image].into_iter().chain(self.depth) {
            if gl.texture_size(texture) != size {
                gl.texture_resize(texture, size.0, size.1, None);
            }
        }
    }
}
