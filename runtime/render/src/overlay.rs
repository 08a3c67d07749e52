//! Shows errors across the top of the view.

use miniquad::{
    Bindings, BlendFactor, BlendState, BlendValue, BufferLayout, BufferSource, BufferType, BufferUsage, Equation,
    Pipeline, PipelineParams, RenderingBackend, ShaderMeta, UniformBlockLayout, UniformDesc, UniformType,
    UniformsSource, VertexAttribute, VertexFormat,
};
use orrery_content::Result;

use crate::{Frame, compile, panel};

pub(crate) struct Overlay {
    pipeline: Pipeline,
    bindings: Bindings,
    /// The text and the view's size that the texture was made for.
    shown: (String, (u32, u32)),
}

impl Overlay {
    pub fn new(gl: &mut dyn RenderingBackend) -> Result<Self> {
        let uniforms = UniformBlockLayout { uniforms: vec![UniformDesc::new("height", UniformType::Float1)] };
        let (vertex, fragment) = (
            include_str!("../../../assets/shaders/overlay.vert"),
            include_str!("../../../assets/shaders/overlay.frag"),
        );
        let shader = compile(gl, vertex, fragment, ShaderMeta { uniforms, images: vec!["panel".to_owned()] })?;
        let over = BlendState::new(
            Equation::Add,
            BlendFactor::Value(BlendValue::SourceAlpha),
            BlendFactor::OneMinusValue(BlendValue::SourceAlpha),
        );
        let stay_opaque = BlendState::new(Equation::Add, BlendFactor::Zero, BlendFactor::One);
        let params = PipelineParams { color_blend: Some(over), alpha_blend: Some(stay_opaque), ..Default::default() };
        let corners: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        Ok(Self {
            pipeline: gl.new_pipeline(
                &[BufferLayout::default()],
                &[VertexAttribute::new("corner", VertexFormat::Float2)],
                shader,
                params,
            ),
            bindings: Bindings {
                vertex_buffers: vec![gl.new_buffer(
                    BufferType::VertexBuffer,
                    BufferUsage::Immutable,
                    BufferSource::slice(&corners),
                )],
                index_buffer: gl.new_buffer(
                    BufferType::IndexBuffer,
                    BufferUsage::Immutable,
                    BufferSource::slice(&[0u16, 1, 2, 0, 2, 3]),
                ),
                images: vec![gl.new_texture_from_rgba8(1, 1, &[0; 4])],
            },
            shown: Default::default(),
        })
    }

    /// Returns the number of draw calls.
    pub fn draw(&mut self, gl: &mut dyn RenderingBackend, frame: &Frame) -> usize {
        if frame.errors.is_empty() {
            return 0;
        }
        let texture = self.bindings.images[0];
        if (self.shown.0.as_str(), self.shown.1) != (frame.errors, frame.size) {
            self.shown = (frame.errors.to_owned(), frame.size);
            if let Some(panel) = panel::set(frame.errors, frame.size, frame.density) {
                gl.texture_resize(texture, panel.width, panel.height, Some(&panel.rgba));
            }
        }
        let height = gl.texture_size(texture).1 as f32 / frame.size.1 as f32;
        gl.apply_pipeline(&self.pipeline);
        gl.apply_bindings(&self.bindings);
        gl.apply_uniforms(UniformsSource::table(&height));
        gl.draw(0, 6, 1);
        1
    }
}
