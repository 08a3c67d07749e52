//! Fits the surface shader to a material and a mesh: its uniforms, its textures and its `#define` lines.

use glam::{Mat2, Vec4};
use orrery_sim::material::{Alpha, Blend, Channel, Layer};
use orrery_sim::mesh::Topology;
use orrery_sim::{Blending, Material};

use super::batches::Batch;
use crate::gpu::Gpu;
use crate::gpu::layout::{FIRST_LAYER, ImageSlot};
use crate::gpu::uploads::Purpose;
use crate::request::FrameRequest;

/// The parts of a frame in which shapes are drawn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Shadow,
    Opaque,
    Blended(Blending),
}

/// Says whether a batch is drawn twice: with the opaque shapes where its alpha is 1, and blended elsewhere.
pub(super) fn is_partly_solid(material: &Material, batch: &Batch) -> bool {
    material.alpha == Alpha::BlendsOrHides && !batch.key.faded
}

pub(super) fn bind(gpu: &mut Gpu, frame: &FrameRequest, material: &Material, is_mirrored: bool) {
    let data = &mut gpu.uniforms.draw;
    data[0] = material.color.extend(material.opacity);
    data[1] = material.emission.extend(material.glow);
    data[2] = Vec4::new(material.roughness, material.metalness, material.cutout, if is_mirrored { -1.0 } else { 1.0 });
    for (index, layer) in material.layers.iter().enumerate() {
        let turned = Mat2::from_angle(-layer.rotation) * Mat2::from_diagonal(layer.tiling);
        gpu.uniforms.draw[FIRST_LAYER + 2 * index] = turned.to_cols_array().into();
        gpu.uniforms.draw[FIRST_LAYER + 2 * index + 1] =
            layer.offset_at(frame.world.time()).extend(layer.strength).extend(0.0);
        let texture = gpu.texture(frame.content, &layer.texture, Purpose::Surface);
        gpu.bind_sampled(ImageSlot::Layer(index), texture, layer.sampling);
    }
}

pub(super) fn defines(material: &Material, batch: &Batch, stage: Stage) -> String {
    let (mesh, is_blended) = (batch.traits, matches!(stage, Stage::Blended(_)));
    let has_faces = mesh.topology == Topology::Triangles;
    let flags = [
        ("SHADOW", stage == Stage::Shadow),
        ("UNLIT", material.unlit || (mesh.lacks_normals && !has_faces)),
        ("BOX_MAPPED", material.box_mapped),
        ("CUT_OUT", material.cutout > 0.0),
        ("BUMPED", material.layers.iter().any(|layer| layer.into == Channel::Bump)),
        ("TRANSPARENT", is_blended),
        ("SEES_FRAME", is_blended),
        ("ADDITIVE", stage == Stage::Blended(Blending::Add)),
        ("IGNORES_ALPHA", material.alpha == Alpha::Ignored),
        ("PARTLY_SOLID", is_partly_solid(material, batch)),
        ("VERTICES_TINT_EMISSION", material.vertices_tint_emission),
        ("MIXES_LINEAR_COLORS", mesh.is_from_model),
        ("FACETED", mesh.lacks_normals && has_faces),
        ("POINTS", mesh.topology == Topology::Points),
        ("DETAILED", batch.buffers.details.is_some()),
        ("BENDS", batch.key.bends),
    ];
    let mut defines: String =
        flags.iter().filter(|(_, is_set)| *is_set).flat_map(|(flag, _)| ["#define ", flag, "\n"]).collect();
    defines += "#define LAYERS";
    let mut started = [false; 2];
    for (index, layer) in material.layers.iter().enumerate() {
        defines += &statements(index, layer, &mut started);
    }
    defines + "\n"
}

/// Returns the GLSL that applies one layer. `started` says whether the colour and the emission have had a layer.
fn statements(index: usize, layer: &Layer, started: &mut [bool; 2]) -> String {
    let source = format!("layer{index}, {index}, {}", if layer.uses_second_uv { "secondUv" } else { "textureUv" });
    let (mut code, strength) = (format!(" texel = sampleLayer({source});"), format!("layerStrength({index})"));
    match layer.into {
        Channel::Normal => return format!(" mapped = mapNormal({source}, mapped);"),
        Channel::Bump => code += &format!(" height += texel.r * {strength} * 0.01;"),
        // These are the channels in which glTF packs the three. A grey picture has the same in each.
        Channel::Occlusion => code += &format!(" maps.r = mix(1.0, texel.r, {strength});"),
        Channel::Roughness => code += &format!(" maps.g = mix(1.0, texel.g, {strength});"),
        Channel::Metalness => code += &format!(" maps.b = mix(1.0, texel.b, {strength});"),
        Channel::Both | Channel::Color | Channel::Emission => {}
    }
    for ((name, own), started) in [("paint", Channel::Color), ("shine", Channel::Emission)].into_iter().zip(started) {
        if [own, Channel::Both].contains(&layer.into) {
            // The first layer of each kind starts it off, whatever its blend.
            let blend = if std::mem::replace(started, true) { layer.blend } else { Blend::Multiply };
            code += &format!(" {name} = blend{blend:?}({name}, texel, {strength});");
        }
    }
    code
}
