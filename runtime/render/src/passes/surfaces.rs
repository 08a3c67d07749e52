//! Draws shapes: one instanced call for each mesh and material, and for each shadow map.

use glam::Vec4;
use orrery_sim::{Blending, Material};

use super::batches::{Batch, Batches};
use super::culling::MeshInstance;
use super::materials::{self, Stage};
use crate::gpu::Gpu;
use crate::gpu::device::{Clearing, DrawCall, PipelineState};
use crate::gpu::layout::ImageSlot;
use crate::gpu::programs::ProgramKind;
use crate::gpu::target::RenderTarget;
use crate::request::FrameRequest;
use crate::view::{FrameView, SHADOW_SIDE, columns};

/// Past so many calls, transparent shapes keep their order only within each mesh and material.
const MAX_SORTED_CALLS: usize = 256;

pub(crate) struct SurfacePass {
    batches: Batches,
    shadows: [RenderTarget; 2],
}

impl SurfacePass {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self { batches: Batches::default(), shadows: [(); 2].map(|()| RenderTarget::new(&mut gpu.device, None, true)) }
    }

    /// Finds what is in sight, or casts a shadow into it.
    pub fn gather(&mut self, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
        self.batches.gather(gpu, frame, view);
    }

    pub fn draw_shadows(&mut self, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
        for (index, (cascade, map)) in view.cascades.iter().zip(self.shadows).enumerate() {
            map.resize(&mut gpu.device, (SHADOW_SIDE, SHADOW_SIDE));
            gpu.uniforms.frame[..4].copy_from_slice(&columns(cascade.matrix));
            gpu.pass(map.framebuffer, Clearing::Depth, |gpu| {
                self.batches
                    .all
                    .iter()
                    .for_each(|batch| draw(gpu, frame, batch, &batch.shadow_casters(index), Stage::Shadow));
            });
            gpu.bind(ImageSlot::Shadows(index), map.image);
        }
        gpu.uniforms.frame = view.data;
    }

    pub fn draw_opaque(&self, gpu: &mut Gpu, frame: &FrameRequest) {
        let is_solid =
            |batch: &&Batch| batch.blending.is_none() || materials::is_partly_solid(material_of(frame, batch), batch);
        self.batches
            .all
            .iter()
            .filter(is_solid)
            .for_each(|batch| draw(gpu, frame, batch, &batch.visible(), Stage::Opaque));
    }

    pub fn reads_scene(&self, frame: &FrameRequest) -> bool {
        self.batches.all.iter().any(|batch| {
            batch.blending.is_some()
                && batch.visible().iter().any(|part| !part.is_empty())
                && material_of(frame, batch).shader.is_some()
        })
    }

    /// Draws the transparent shapes from far to near. Those with a shader go first, since they may paint what is opaque
    /// behind them. Additive ones need no order.
    pub fn draw_transparent(&self, gpu: &mut Gpu, frame: &FrameRequest) {
        let mixing: Vec<_> = self.blended(Blending::Mix).collect();
        let mut order: Vec<_> = mixing
            .iter()
            .enumerate()
            .flat_map(|(index, batch)| batch.visible().into_iter().flatten().map(move |it| (index, it)))
            .collect();
        let is_plain: Vec<_> = mixing.iter().map(|batch| material_of(frame, batch).shader.is_none()).collect();
        // Floats that are not negative sort as their bits do.
        order.sort_by_cached_key(|&(index, it)| (is_plain[index], !it.translation.length_squared().to_bits()));
        if order.chunk_by(|a, b| a.0 == b.0).count() > MAX_SORTED_CALLS {
            order.sort_by_key(|&(index, _)| (is_plain[index], index));
        }
        for run in order.chunk_by(|a, b| a.0 == b.0) {
            let instances: Vec<_> = run.iter().map(|&(_, instance)| *instance).collect();
            draw(gpu, frame, mixing[run[0].0], &[&instances], Stage::Blended(Blending::Mix));
        }
        self.blended(Blending::Add)
            .for_each(|batch| draw(gpu, frame, batch, &batch.visible(), Stage::Blended(Blending::Add)));
    }

    fn blended(&self, blending: Blending) -> impl Iterator<Item = &Batch> {
        self.batches.all.iter().filter(move |batch| batch.blending == Some(blending))
    }
}

fn material_of<'a>(frame: &FrameRequest<'a>, batch: &Batch) -> &'a Material {
    frame.world.world.materials.get(batch.key.material)
}

fn draw(gpu: &mut Gpu, frame: &FrameRequest, batch: &Batch, parts: &[&[MeshInstance]], stage: Stage) {
    let instances = parts.iter().map(|part| part.len()).sum();
    if instances == 0 {
        return;
    }
    let (material, mesh) = (material_of(frame, batch), batch.buffers);
    let (is_shadow, blends) = (stage == Stage::Shadow, matches!(stage, Stage::Blended(_)));
    materials::bind(gpu, frame, material, batch.key.mirrored);
    gpu.bind(ImageSlot::Morphs, mesh.morphs.unwrap_or(gpu.uploads.white));
    let (culls, mirrored) = (!material.double_sided && !is_shadow, batch.key.mirrored);
    let state = PipelineState { depth: !blends, blends, culls, mirrored, topology: batch.traits.topology };
    let defines = materials::defines(material, batch, stage);
    let pack = material
        .shader
        .as_ref()
        .filter(|_| !is_shadow || material.blending.is_none())
        .map(|shader| (frame.content, shader));
    let pipeline = gpu.pipeline(ProgramKind::Surface, &defines, pack, state).or_else(|| {
        gpu.uniforms.draw[0] = Vec4::new(1.0, 0.0, 1.0, 1.0);
        gpu.pipeline(ProgramKind::Surface, &defines, None, state)
    });
    if let Some(pipeline) = pipeline {
        let vertices: Vec<_> = [mesh.vertices, gpu.stream(parts)].into_iter().chain(mesh.details).collect();
        let (indices, index_range) = (mesh.indices, 0..mesh.index_count);
        gpu.draw(pipeline, DrawCall { vertices: &vertices, indices, index_range, instances });
    }
}
