//! Blended quads, drawn in the order in which they are added: one call for each run of one texture and one brush.

use glam::{Vec2, Vec3, Vec4};

use orrery_sim::material::Sampling;

use crate::gpu::Gpu;
use crate::gpu::device::{Buffer, BufferKind, DrawCall, PipelineState, Texture};
use crate::gpu::layout::ImageSlot;
use crate::gpu::programs::ProgramKind;

/// The corners of a quad, going round from its top left.
pub(crate) const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// One corner of a quad, laid out as the vertex shader takes it. `quad.frag` tells what the style means.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct QuadVertex {
    point: Vec3,
    uv: Vec2,
    color: [f32; 4],
    style: [f32; 4],
}

impl QuadVertex {
    pub fn new(point: Vec3, uv: Vec2, color: Vec4, style: Vec4) -> Self {
        Self { point, uv, color: color.to_array(), style: style.to_array() }
    }
}

/// How the HUD's quads are drawn.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Brush {
    /// The left, top, right and bottom at which they are cut off, in pixels.
    pub clip: Option<Vec4>,
    pub sampling: Sampling,
}

#[derive(Default)]
pub(crate) struct Quads {
    /// The brush for the quads that are added next.
    pub brush: Brush,
    quads: Vec<[QuadVertex; 4]>,
    /// Each run's texture, unless any will do, its brush, and the index of its first quad.
    runs: Vec<(Option<Texture>, Brush, usize)>,
    /// The index buffer, and how many quads it has room for.
    indices: Option<(Buffer, usize)>,
}

impl Quads {
    pub fn add(&mut self, texture: Option<Texture>, corners: [QuadVertex; 4]) {
        match self.runs.last_mut() {
            Some((last, brush, _))
                if *brush == self.brush && (texture.is_none() || last.is_none_or(|last| Some(last) == texture)) =>
            {
                *last = last.or(texture)
            }
            _ => self.runs.push((texture, self.brush, self.quads.len())),
        }
        self.quads.push(corners);
    }

    /// Draws and forgets them.
    pub fn draw(&mut self, gpu: &mut Gpu, defines: &str) {
        if self.quads.is_empty() {
            return;
        }
        if let Some((old, _)) = self.indices.take_if(|(_, room)| *room < self.quads.len()) {
            gpu.device.delete_buffer(old);
        }
        let (indices, _) = *self.indices.get_or_insert_with(|| {
            let room = self.quads.len().next_power_of_two();
            let indices: Vec<_> =
                (0..room as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner)).collect();
            (gpu.device.new_buffer(BufferKind::Indices, &indices), room)
        });
        let (vertices, pipeline) = (
            gpu.stream(&[&self.quads]),
            gpu.pipeline(ProgramKind::Quad, defines, None, PipelineState { blends: true, ..PipelineState::default() }),
        );
        let ends = self.runs.iter().skip(1).map(|&(.., first)| first).chain([self.quads.len()]);
        for (&(texture, brush, first), end) in self.runs.iter().zip(ends) {
            gpu.bind_sampled(ImageSlot::Layer(0), texture.unwrap_or(gpu.uploads.white), brush.sampling);
            gpu.uniforms.draw[0] = brush.clip.unwrap_or(Vec4::new(-1e9, -1e9, 1e9, 1e9));
            if let Some(pipeline) = pipeline {
                gpu.draw(
                    pipeline,
                    DrawCall { vertices: &[vertices], indices, index_range: 6 * first..6 * end, instances: 1 },
                );
            }
        }
        self.quads.clear();
        self.runs.clear();
    }
}
