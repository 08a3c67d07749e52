//! Material files.

use glam::Vec2;
use orrery_sim::material::{
    Blend, Channel, Layer, MAX_BLENDED_LAYERS, MAX_PARAMETERS, Parameter, Sampling, Wave, Wrap,
};
use orrery_sim::{Blending, Material, MaterialId, Shader, World};

use crate::assets::{AssetKind, part_of_model};
use crate::data::fields::Field;
use crate::data::keys;
use crate::data::merge::merge_all;
use crate::data::tree::Value;
use crate::diagnostic::Result;
use crate::diagnostic::name::Name;
use crate::files::kind::FileKind;
use crate::library::Content;
use crate::library::ShaderUse;

impl Content {
    /// Reads a material, with its patches. A model's materials are named by its file, `#`, and their number.
    pub fn material(&self, name: &Name) -> Result<Material> {
        if let Some((file, index)) = part_of_model(name.text()) {
            return Ok(self.model(file).and_then(|model| model.materials.get(index).cloned()).unwrap_or_default());
        }
        material(self, Field::new(name.bare(), &merge_all(&self.trees(FileKind::Material, name)?)?))
    }

    pub fn material_in(&self, world: &mut World, name: &Name) -> Result<MaterialId> {
        match world.materials.id(name.text()) {
            Some(id) => Ok(id),
            None => Ok(world.materials.define(name.text(), self.material(name)?)),
        }
    }
}

fn material(content: &Content, file: Field) -> Result<Material> {
    let (keys, default) = (file.keys(keys::MATERIAL)?, Material::default());
    let fraction = |key, default| keys.read(key, Field::fraction).map(|found| found.unwrap_or(default));
    let flag = |key, default| keys.read(key, Field::boolean).map(|found| found.unwrap_or(default));
    let (unlit, opacity) = (flag("unlit", false)?, fraction("opacity", 1.0)?);
    let blending = keys.read("blend", blending)?.or((opacity < 1.0).then_some(Blending::Mix));
    let layers = keys.read("layers", |table| layers(content, table))?.unwrap_or_default();
    // A map multiplies the material's own number, and should count in full unless that is given.
    let unless_mapped = |channel, default| if layers.iter().any(|layer| layer.into == channel) { 1.0 } else { default };
    Ok(Material {
        color: keys.read("color", Field::color)?.unwrap_or(default.color),
        unlit,
        emission: keys.read("emission", Field::color)?.unwrap_or(default.emission),
        glow: keys.number_or("glow", Field::non_negative, default.glow)?,
        roughness: fraction("roughness", unless_mapped(Channel::Roughness, default.roughness))?,
        metalness: fraction("metalness", unless_mapped(Channel::Metalness, default.metalness))?,
        opacity,
        cutout: fraction("cutout", default.cutout)?,
        blending,
        double_sided: flag("doubleSided", false)?,
        casts_shadow: flag("castsShadow", !unlit && blending.is_none())?,
        box_mapped: keys.read("mapping", |field| field.choice(&[("mesh", false), ("box", true)]))?.unwrap_or(false),
        layers,
        shader: shader(content, keys, ShaderUse::Material)?,
        ..default
    })
}

pub(crate) fn blending(field: Field) -> Result<Blending> {
    field.choice(&[("mix", Blending::Mix), ("add", Blending::Add)])
}

fn layers(content: &Content, table: Field) -> Result<Vec<Layer>> {
    let mut layers: Vec<Layer> = Vec::new();
    for field in table.map()? {
        let new = layer(content, field)?;
        if new.into.is_map() && layers.iter().any(|old| old.into == new.into) {
            return Err(field.error(format!("`{}` is a second map of its kind", field.key)).help("take one out"));
        }
        layers.push(new);
        if layers.iter().filter(|layer| !layer.into.is_map()).count() > MAX_BLENDED_LAYERS {
            let error = field.error(format!("`layers` has over {MAX_BLENDED_LAYERS} layers, not counting maps"));
            return Err(error.help("take some out"));
        }
    }
    Ok(layers)
}

fn layer(content: &Content, field: Field) -> Result<Layer> {
    let keys = field.keys(keys::LAYER)?;
    let blends = [("multiply", Blend::Multiply), ("add", Blend::Add), ("screen", Blend::Screen), ("mix", Blend::Mix)];
    let channels = [
        ("both", Channel::Both),
        ("color", Channel::Color),
        ("emission", Channel::Emission),
        ("bump", Channel::Bump),
        ("normal", Channel::Normal),
        ("roughness", Channel::Roughness),
        ("metalness", Channel::Metalness),
        ("occlusion", Channel::Occlusion),
    ];
    let pair =
        |key, default| keys.read(key, |field| field.pair(Field::number)).map(|pair| pair.map_or(default, Vec2::from));
    let waves = |key| keys.read(key, |field| field.one_or_more(wave)).map(Option::unwrap_or_default);
    Ok(Layer {
        texture: content.asset_named_by(keys.require("texture", "\"rock.png\"")?, AssetKind::Texture)?,
        blend: keys.read("blend", |field| field.choice(&blends))?.unwrap_or(Blend::Multiply),
        into: keys.read("into", |field| field.choice(&channels))?.unwrap_or(Channel::Both),
        strength: keys.number_or("strength", Field::number, 1.0)?,
        tiling: pair("tiling", Vec2::ONE)?,
        offset: pair("offset", Vec2::ZERO)?,
        rotation: keys.number_or("rotation", Field::number, 0.0)?.to_radians(),
        uses_second_uv: keys.read("uv", |it| it.number_that("1 or 2", |set| set == 1.0 || set == 2.0))? == Some(2.0),
        sampling: sampling(keys)?,
        scroll: [waves("scrollU")?, waves("scrollV")?],
    })
}

fn sampling(keys: Field) -> Result<Sampling> {
    let is_nearest =
        keys.read("filter", |field| field.choice(&[("linear", false), ("nearest", true)]))?.unwrap_or(false);
    let wraps = [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
    let wrap = keys.read("wrap", |field| match field.one_or_more(|one| one.choice(&wraps))?[..] {
        [both] => Ok([both; 2]),
        [u, v] => Ok([u, v]),
        _ => Err(field.wrong("one way to wrap, or two")),
    })?;
    Ok(Sampling { is_nearest: [is_nearest; 2], skips_mipmaps: false, wrap: wrap.unwrap_or_default() })
}

fn wave(field: Field) -> Result<Wave> {
    let keys = field.keys(keys::WAVE)?;
    Ok(Wave {
        is_sawtooth: keys.read("wave", |field| field.choice(&[("sine", false), ("sawtooth", true)]))?.unwrap_or(false),
        amplitude: keys.read("amplitude", Field::number)?.unwrap_or(1.0),
        period: keys.read("period", Field::positive)?.unwrap_or(1.0),
        phase: keys.read("phase", Field::number)?.unwrap_or(0.0),
    })
}

/// Reads the `shader` and the `parameters` of a table.
pub(crate) fn shader(content: &Content, keys: Field, used_for: ShaderUse) -> Result<Option<Shader>> {
    let parameter = |field: Field| {
        if !field.key.starts_with(|c: char| c.is_ascii_alphabetic())
            || !field.key.chars().all(|c| c.is_ascii_alphanumeric())
        {
            return Err(field
                .error(format!("`{}` cannot be a name in GLSL", field.key))
                .help("use letters and digits, as in waveHeight"));
        }
        let value = match field.node.value {
            Value::Number(_) => Parameter::Number(field.number()? as f32),
            Value::String(_) => Parameter::Vector(field.color()?),
            _ => Parameter::Vector(field.vector()?),
        };
        Ok((field.key.into(), value))
    };
    let parameters =
        keys.read("parameters", |table| table.at_most(MAX_PARAMETERS, "entries")?.map(parameter).collect())?;
    let file = keys.read("shader", |field| content.asset_named_by(field, AssetKind::Shader))?;
    let shader = file.map(|file| Shader { file, parameters: parameters.unwrap_or_default() });
    if let Some((list, entry)) = content.shaders_named.as_ref().zip(shader.clone().map(|shader| (used_for, shader)))
        && !list.borrow().contains(&entry)
    {
        list.borrow_mut().push(entry);
    }
    Ok(shader)
}
