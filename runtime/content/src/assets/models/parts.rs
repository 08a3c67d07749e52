//! A model's meshes, materials and animations, as the world holds them.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};
use gltf::animation::util::ReadOutputs;
use gltf::material::AlphaMode;
use orrery_sim::animation::{AnimatedProperty, Clip, Interpolation, Track};
use orrery_sim::material::{Blend, Channel, Layer};
use orrery_sim::mesh::Vertex;
use orrery_sim::{Blending, Geometry, Material, Mesh};

use super::bad_model;
use super::files::ModelFiles;
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};

/// Converts one of glTF's colours, which are linear, to sRGB.
fn srgb(linear: [f32; 3]) -> Vec3 {
    Vec3::from(linear).map(|part| if part > 0.0 { part.min(1.0) } else { 0.0 }).powf(1.0 / 2.2)
}

pub(super) fn mesh(files: &ModelFiles, primitive: &gltf::Primitive) -> Result<Arc<Mesh>> {
    let accessors = primitive.attributes().map(|(_, accessor)| accessor).chain(primitive.indices());
    accessors.into_iter().try_for_each(|accessor| files.spend(accessor.count().saturating_mul(16)))?;
    let reader = primitive.reader(|buffer| files.buffer(&buffer));
    let points = reader.read_positions().ok_or_else(|| bad_model("has a mesh that is cut off"))?;
    let mut vertices: Vec<_> = points.map(|point| Vertex::new(point.into(), Vec3::Y, Vec2::ZERO)).collect();
    vertices
        .iter_mut()
        .zip(reader.read_normals().into_iter().flatten())
        .for_each(|(it, normal)| it.normal = normal.into());
    vertices
        .iter_mut()
        .zip(reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32()))
        .for_each(|(it, uv)| it.uv = uv.into());
    vertices
        .iter_mut()
        .zip(reader.read_colors(0).into_iter().flat_map(|it| it.into_rgb_f32()))
        .for_each(|(it, color)| it.color = srgb(color));
    let indices = reader
        .read_indices()
        .map_or_else(|| (0..vertices.len() as u32).collect(), |indices| indices.into_u32().collect());
    let mut geometry = Geometry { vertices, indices };
    if !geometry.is_within_limits() {
        return Err(Diagnostic::error("the model has a mesh of over 1,048,576 vertices or 2,097,152 triangles")
            .help("simplify it"));
    }
    if !geometry.is_valid() {
        return Err(bad_model("has a damaged mesh"));
    }
    if reader.read_normals().is_none() {
        geometry.compute_normals(true);
    }
    Ok(Mesh::new(geometry))
}

/// Converts a material. `textures` are the names of the model's images.
pub(super) fn material(material: &gltf::Material, textures: &[Text]) -> Material {
    let metal = material.pbr_metallic_roughness();
    let ([red, green, blue, opacity], mode) = (metal.base_color_factor(), material.alpha_mode());
    let layer = |(info, into): (Option<gltf::texture::Info>, Channel)| {
        let texture = textures.get(info?.texture().source().index())?.clone();
        Some(Layer {
            texture,
            blend: Blend::Multiply,
            into,
            strength: 1.0,
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            scroll: Default::default(),
        })
    };
    let layers = [(metal.base_color_texture(), Channel::Color), (material.emissive_texture(), Channel::Emission)];
    Material {
        color: srgb([red, green, blue]),
        unlit: material.unlit(),
        emission: srgb(material.emissive_factor()),
        glow: material.emissive_strength().unwrap_or(1.0).clamp(0.0, 1e4).powf(1.0 / 2.2),
        roughness: metal.roughness_factor().clamp(0.0, 1.0),
        // Its map is not read, and the factor that goes with one is usually 1.
        metalness: if metal.metallic_roughness_texture().is_some() {
            0.0
        } else {
            metal.metallic_factor().clamp(0.0, 1.0)
        },
        opacity: if mode == AlphaMode::Opaque { 1.0 } else { opacity.clamp(0.0, 1.0) },
        cutout: if mode == AlphaMode::Mask { material.alpha_cutoff().unwrap_or(0.5) } else { 0.0 },
        blending: (mode == AlphaMode::Blend).then_some(Blending::Mix),
        double_sided: material.double_sided(),
        casts_shadow: mode != AlphaMode::Blend,
        layers: layers.into_iter().filter_map(layer).collect(),
        ..Material::default()
    }
}

/// Converts an animation. `names` are those of the model's nodes. Morph targets are left out.
pub(super) fn clip(files: &ModelFiles, animation: &gltf::Animation, names: &[Text]) -> Result<Clip> {
    let (mut tracks, damaged) = (Vec::new(), || bad_model("has a damaged animation"));
    for channel in animation.channels() {
        let (sampler, reader) = (channel.sampler(), channel.reader(|buffer| files.buffer(&buffer)));
        files.spend(sampler.input().count().max(sampler.output().count()).saturating_mul(20))?;
        let widen = |value: [f32; 3]| Vec3::from(value).extend(0.0);
        let (property, values): (_, Vec<_>) = match reader.read_outputs().ok_or_else(damaged)? {
            ReadOutputs::Translations(values) => (AnimatedProperty::Translation, values.map(widen).collect()),
            ReadOutputs::Rotations(values) => (AnimatedProperty::Rotation, values.into_f32().map(Vec4::from).collect()),
            ReadOutputs::Scales(values) => (AnimatedProperty::Scale, values.map(widen).collect()),
            ReadOutputs::MorphTargetWeights(_) => continue,
        };
        let (interpolation, each) = match sampler.interpolation() {
            gltf::animation::Interpolation::Step => (Interpolation::Step, 1),
            gltf::animation::Interpolation::Linear => (Interpolation::Linear, 1),
            gltf::animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
        let times: Vec<_> = reader.read_inputs().ok_or_else(damaged)?.collect();
        let is_finite = times.iter().all(|time| time.is_finite()) && values.iter().all(|value| value.is_finite());
        if times.is_empty() || values.len() != each * times.len() || !times.is_sorted() || !is_finite {
            return Err(damaged());
        }
        tracks.push(Track {
            node: names[channel.target().node().index()].clone(),
            property,
            interpolation,
            times,
            values,
        });
    }
    let name = animation.name().map_or_else(|| format!("animation{}", animation.index()), String::from).into();
    Ok(Clip { name, length: tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max), tracks })
}
