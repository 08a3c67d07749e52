//! Draws shapes: one instanced call for each mesh and material.

use miniquad::{
    BufferId, BufferLayout, BufferSource, BufferType, BufferUsage, Comparison, CullFace, FrontFaceOrder, Pipeline,
    PipelineParams, RenderingBackend, ShaderMeta, UniformsSource, VertexAttribute, VertexFormat, VertexStep,
};
use orrery_content::Result;
use orrery_sim::Mesh;
use rustc_hash::FxHashMap;

use crate::batches::{Batches, Instance, Key};
use crate::view::{Uniforms, View};
use crate::{Frame, compile};

struct Uploaded {
    vertices: BufferId,
    indices: BufferId,
    index_count: i32,
}

pub(crate) struct MeshPass {
    /// For plain and for mirrored instances.
    pipelines: [Pipeline; 2],
    uploaded: FxHashMap<Mesh, Uploaded>,
    batches: Batches,
    /// One for each draw call of a frame, so that filling one never waits for the last.
    instance_buffers: Vec<BufferId>,
}

impl MeshPass {
    pub fn new(gl: &mut dyn RenderingBackend) -> Result<Self> {
        let meta = ShaderMeta { uniforms: Uniforms::layout(), images: Vec::new() };
        let (vertex, fragment) =
            (include_str!("../../../assets/shaders/mesh.vert"), include_str!("../../../assets/shaders/mesh.frag"));
        let shader = compile(gl, vertex, fragment, meta)?;
        let layouts =
            [BufferLayout::default(), BufferLayout { step_func: VertexStep::PerInstance, ..Default::default() }];
        let attributes = [
            VertexAttribute::with_buffer("position", VertexFormat::Float3, 0),
            VertexAttribute::with_buffer("normal", VertexFormat::Float3, 0),
            VertexAttribute::with_buffer("translation", VertexFormat::Float3, 1),
            VertexAttribute::with_buffer("rotation", VertexFormat::Float4, 1),
            VertexAttribute::with_buffer("scale", VertexFormat::Float3, 1),
            VertexAttribute::with_buffer("tint", VertexFormat::Float3, 1),
        ];
        let pipelines = [FrontFaceOrder::CounterClockwise, FrontFaceOrder::Clockwise].map(|front_face_order| {
            let (cull_face, depth_test) = (CullFace::Back, Comparison::LessOrEqual);
            let params =
                PipelineParams { cull_face, front_face_order, depth_test, depth_write: true, ..Default::default() };
            gl.new_pipeline(&layouts, &attributes, shader, params)
        });
        Ok(Self {
            pipelines,
            uploaded: FxHashMap::default(),
            batches: Batches::default(),
            instance_buffers: Vec::new(),
        })
    }

    /// Returns the number of draw calls.
    pub fn draw(&mut self, gl: &mut dyn RenderingBackend, frame: &Frame) -> usize {
        let mut view = View::of(frame);
        let batches: Vec<_> = self.batches.gather(&frame.world, &view).collect();
        for (call, &(Key { shape, mirrored }, instances)) in batches.iter().enumerate() {
            let mesh = self.uploaded.entry(shape.mesh).or_insert_with(|| upload(gl, shape.mesh));
            let buffer = fill(gl, &mut self.instance_buffers, call, instances);
            let material = frame.world.world.materials.get(shape.material);
            view.uniforms.material = material.color.extend(material.unlit.into()).to_array();
            gl.apply_pipeline(&self.pipelines[usize::from(mirrored)]);
            gl.apply_bindings_from_slice(&[mesh.vertices, buffer], mesh.indices, &[]);
            gl.apply_uniforms(UniformsSource::table(&view.uniforms));
            gl.draw(0, mesh.index_count, instances.len() as i32);
        }
        batches.len()
    }
}

fn upload(gl: &mut dyn RenderingBackend, mesh: Mesh) -> Uploaded {
    let geometry = mesh.geometry();
    Uploaded {
        vertices: gl.new_buffer(
            BufferType::VertexBuffer,
            BufferUsage::Immutable,
            BufferSource::slice(&geometry.vertices),
        ),
        indices: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, BufferSource::slice(&geometry.indices)),
        index_count: geometry.indices.len() as i32,
    }
}

/// Fills the buffer at `index`, which is made, or made larger, as needed.
fn fill(gl: &mut dyn RenderingBackend, buffers: &mut Vec<BufferId>, index: usize, instances: &[Instance]) -> BufferId {
    if buffers.get(index).is_none_or(|&buffer| gl.buffer_size(buffer) < size_of_val(instances)) {
        let room = BufferSource::empty::<Instance>(instances.len().next_power_of_two());
        buffers.push(gl.new_buffer(BufferType::VertexBuffer, BufferUsage::Stream, room));
        if index + 1 < buffers.len() {
            gl.delete_buffer(buffers.swap_remove(index));
        }
    }
    gl.buffer_update(buffers[index], BufferSource::slice(instances));
    buffers[index]
}
