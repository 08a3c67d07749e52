//! Draws shapes: one instanced call for each mesh and material, and for each shadow map.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use glam::Vec4;
use orrery_sim::material::Channel;
use orrery_sim::{Blending, Material};

use super::batches::{Batch, Batches, MeshInstance};
use crate::gpu::Gpu;
use crate::gpu::device::{Clearing, DrawCall, PipelineState};
use crate::gpu::layout::ImageSlot;
use crate::gpu::programs::ProgramKind;
use crate::gpu::target::RenderTarget;
use crate::request::FrameRequest;
use crate::view::{FrameView, SHADOW_SIDE, columns};

/// Past so many calls, transparent shapes keep their order only within each mesh and material.
const MAX_SORTED_CALLS: usize = 256;

const FRAMES_TIMED: usize = 60;

pub(crate) struct SurfacePass {
    batches: Batches,
    shadows: [RenderTarget; 2],
    /// How long culling and sorting took in each of the last frames.
    pub preparation_times: VecDeque<Duration>,
}

impl SurfacePass {
    pub fn new(gpu: &mut Gpu) -> Self {
        Self {
            batches: Batches::default(),
            shadows: [(); 2].map(|()| RenderTarget::new(&mut gpu.device, None, true)),
            preparation_times: VecDeque::new(),
        }
    }

    /// Finds what is in sight, and draws the shadow maps.
    pub fn prepare(&mut self, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
        let started = Instant::now();
        self.batches.gather(gpu, frame, view);
        self.preparation_times.truncate(FRAMES_TIMED - 1);
        self.preparation_times.push_front(started.elapsed());
        for (index, (cascade, map)) in view.cascades.iter().zip(self.shadows).enumerate() {
            map.resize(&mut gpu.device, (SHADOW_SIDE, SHADOW_SIDE));
            gpu.uniforms.frame[..4].copy_from_slice(&columns(cascade.matrix));
            gpu.pass(map.framebuffer, Clearing::Depth, |gpu| {
                self.batches.all.iter().for_each(|batch| draw(gpu, frame, batch, &batch.shadow_casters[index], true));
            });
            gpu.bind(ImageSlot::Shadows(index), map.image);
        }
        gpu.uniforms.frame = view.data;
    }

    pub fn draw_opaque(&self, gpu: &mut Gpu, frame: &FrameRequest) {
        self.blended(None).for_each(|batch| draw(gpu, frame, batch, &batch.visible, false));
    }

    pub fn reads_scene(&self, frame: &FrameRequest) -> bool {
        self.batches.all.iter().any(|batch| {
            batch.blending.is_some() && !batch.visible.is_empty() && material_of(frame, batch).shader.is_some()
        })
    }

    /// Draws the transparent shapes from far to near. Those with a shader go first, since they may paint what is opaque
    /// behind them. Additive ones need no order.
    pub fn draw_transparent(&self, gpu: &mut Gpu, frame: &FrameRequest) {
        let mixing: Vec<_> = self.blended(Some(Blending::Mix)).collect();
        let mut order: Vec<_> = mixing
            .iter()
            .enumerate()
            .flat_map(|(index, batch)| batch.visible.iter().map(move |it| (index, it)))
            .collect();
        let is_plain: Vec<_> = mixing.iter().map(|batch| material_of(frame, batch).shader.is_none()).collect();
        // Floats that are not negative sort as their bits do.
        order.sort_by_cached_key(|&(index, it)| (is_plain[index], !it.translation.length_squared().to_bits()));
        if order.chunk_by(|a, b| a.0 == b.0).count() > MAX_SORTED_CALLS {
            order.sort_by_key(|&(index, _)| (is_plain[index], index));
        }
        for run in order.chunk_by(|a, b| a.0 == b.0) {
            draw(gpu, frame, mixing[run[0].0], &run.iter().map(|&(_, instance)| *instance).collect::<Vec<_>>(), false);
        }
        self.blended(Some(Blending::Add)).for_each(|batch| draw(gpu, frame, batch, &batch.visible, false));
    }

    fn blended(&self, blending: Option<Blending>) -> impl Iterator<Item = &Batch> {
        self.batches.all.iter().filter(move |batch| batch.blending == blending)
    }
}

fn material_of<'a>(frame: &FrameRequest<'a>, batch: &Batch) -> &'a Material {
    frame.world.world.materials.get(batch.key.material)
}

fn draw(gpu: &mut Gpu, frame: &FrameRequest, batch: &Batch, instances: &[MeshInstance], is_shadow: bool) {
    if instances.is_empty() {
        return;
    }
    let (material, blending) = (material_of(frame, batch), batch.blending.filter(|_| !is_shadow));
    let data = &mut gpu.uniforms.draw;
    data[0] = material.color.extend(material.opacity);
    data[1] = material.emission.extend(material.glow);
    data[2] = Vec4::new(material.roughness, material.metalness, material.cutout, 0.0);
    for (index, layer) in material.layers.iter().enumerate() {
        let offset = layer.offset_at(frame.world.time());
        gpu.uniforms.draw[3 + index] = layer.tiling.extend(offset.x).extend(offset.y);
        gpu.uniforms.draw[7][index] = layer.strength;
        let texture = gpu.texture(frame.content, &layer.texture);
        gpu.bind(ImageSlot::Layer(index), texture);
    }

    let state = PipelineState {
        depth: blending.is_none(),
        blends: blending.is_some(),
        culls: !material.double_sided && !is_shadow,
        mirrored: batch.key.mirrored,
    };
    let defines = defines(material, blending, is_shadow);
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
        let (mesh, stream) = (batch.buffers, gpu.stream(instances));
        let (vertices, index_range) = (&[mesh.vertices, stream], 0..mesh.index_count);
        gpu.draw(pipeline, DrawCall { vertices, indices: mesh.indices, index_range, instances: instances.len() });
    }
}

/// Returns the `#define` lines that fit `surface.frag` to a material.
fn defines(material: &Material, blending: Option<Blending>, is_shadow: bool) -> String {
    let flags = [
        ("SHADOW", is_shadow),
        ("UNLIT", material.unlit),
        ("BOX_MAPPED", material.box_mapped),
        ("CUT_OUT", material.cutout > 0.0),
        ("BUMPED", material.layers.iter().any(|layer| layer.into == Channel::Bump)),
        ("TRANSPARENT", blending.is_some()),
        ("SEES_FRAME", blending.is_some()),
        ("ADDITIVE", blending == Some(Blending::Add)),
    ];
    let mut defines: String =
        flags.iter().filter(|(_, is_set)| *is_set).flat_map(|(flag, _)| ["#define ", flag, "\n"]).collect();
    defines += "#define LAYERS";
    // The first layer of each kind starts it off, whatever its blend.
    let mut started = [false; 2];
    for (index, layer) in material.layers.iter().enumerate() {
        defines += &format!(" texel = sampleLayer(layer{index}, {index});");
        if layer.into == Channel::Bump {
            defines += &format!(" height += texel.r * drawData[7][{index}] * 0.01;");
        }
        for ((name, own), started) in
            [("paint", Channel::Color), ("shine", Channel::Emission)].into_iter().zip(&mut started)
        {
            if [own, Channel::Both].contains(&layer.into) {
                let blend =
                    if std::mem::replace(started, true) { layer.blend } else { orrery_sim::material::Blend::Multiply };
                defines += &format!(" {name} = blend{blend:?}({name}, texel, drawData[7][{index}]);");
            }
        }
    }
    defines + "\n"
}
