//! Material files.

use glam::Vec2;
use orrery_sim::material::{Blend, Channel, Layer, MAX_LAYERS, MAX_PARAMETERS, Parameter, Wave};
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
    let layers = |table: Field| table.at_most(MAX_LAYERS, "layers")?.map(|field| layer(content, field)).collect();
    Ok(Material {
        color: keys.read("color", Field::color)?.unwrap_or(default.color),
        unlit,
        emission: keys.read("emission", Field::color)?.unwrap_or(default.emission),
        glow: keys.number_or("glow", Field::non_negative, default.glow)?,
        roughness: fraction("roughness", default.roughness)?,
        metalness: fraction("metalness", default.metalness)?,
        opacity,
        cutout: fraction("cutout", default.cutout)?,
        blending,
        double_sided: flag("doubleSided", false)?,
        casts_shadow: flag("castsShadow", !unlit && blending.is_none())?,
        box_mapped: keys.read("mapping", |field| field.choice(&[("mesh", false), ("box", true)]))?.unwrap_or(false),
        layers: keys.read("layers", layers)?.unwrap_or_default(),
        shader: shader(content, keys)?,
    })
}

pub(crate) fn blending(field: Field) -> Result<Blending> {
    field.choice(&[("mix", Blending::Mix), ("add", Blending::Add)])
}

fn layer(content: &Content, field: Field) -> Result<Layer> {
    let keys = field.keys(keys::LAYER)?;
    let blends = [("multiply", Blend::Multiply), ("add", Blend::Add), ("screen", Blend::Screen), ("mix", Blend::Mix)];
    let channels =
        [("both", Channel::Both), ("color", Channel::Color), ("emission", Channel::Emission), ("bump", Channel::Bump)];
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
        scroll: [waves("scrollU")?, waves("scrollV")?],
    })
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
pub(crate) fn shader(content: &Content, keys: Field) -> Result<Option<Shader>> {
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
    Ok(file.map(|file| Shader { file, parameters: parameters.unwrap_or_default() }))
}
