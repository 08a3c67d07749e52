//! A model's materials, and the pictures that they use.

use std::rc::Rc;

use glam::Vec3;
use orrery_sim::material::{Alpha, Channel, Layer, Sampling, Wrap};
use orrery_sim::{Blending, Material, Picture};

use super::file::ModelFile;
use super::json::Json;
use super::srgb;
use crate::assets::{AssetKind, pictures};
use crate::diagnostic::name::Text;
use crate::diagnostic::{Diagnostic, Result};

pub(super) struct MaterialReader<'f, 'a> {
    file: &'f ModelFile<'a>,
    /// The pictures that have been decoded, by their numbers.
    pub pictures: Vec<Option<Rc<Picture>>>,
}

impl<'f, 'a> MaterialReader<'f, 'a> {
    pub fn new(file: &'f ModelFile<'a>) -> Result<Self> {
        Ok(Self { file, pictures: vec![None; file.json.get("images").list()?.len()] })
    }

    pub fn material(&mut self, json: Json<'a>) -> Result<Material> {
        let (metal, unlit) =
            (json.get("pbrMetallicRoughness"), json.extension("KHR_materials_unlit").given().is_some());
        let fraction = |value: Json| value.number_or(1.0).map(|number| number.clamp(0.0, 1.0));
        let mut base = (metal.get("baseColorFactor"), metal.get("baseColorTexture"));
        let (mut roughness, mut metalness) =
            (fraction(metal.get("roughnessFactor"))?, fraction(metal.get("metallicFactor"))?);
        // Files with this older kind of material seldom have a base to fall back on.
        if let Some(glossy) =
            json.extension("KHR_materials_pbrSpecularGlossiness").given().filter(|_| base.1.given().is_none())
        {
            let has_map = glossy.get("specularGlossinessTexture").given().is_some();
            base = (glossy.get("diffuseFactor"), glossy.get("diffuseTexture"));
            (roughness, metalness) =
                (1.0 - fraction(glossy.get("glossinessFactor"))? * if has_map { 0.4 } else { 1.0 }, 0.0);
        }
        let textures = [
            (base.1, Channel::Color),
            (json.get("emissiveTexture"), Channel::Emission),
            (json.get("normalTexture"), Channel::Normal),
            (metal.get("metallicRoughnessTexture"), Channel::Roughness),
            (metal.get("metallicRoughnessTexture"), Channel::Metalness),
            (json.get("occlusionTexture"), Channel::Occlusion),
        ];
        let mut layers = Vec::new();
        for (info, into) in
            textures.into_iter().filter(|(info, into)| info.given().is_some() && (!unlit || *into == Channel::Color))
        {
            layers.extend(self.layer(info, into)?);
        }
        let [red, green, blue, opacity] = base.0.numbers_or([1.0; 4])?;
        let strength = json.extension("KHR_materials_emissive_strength").get("emissiveStrength").number_or(1.0)?;
        let solid = Material {
            color: srgb([red, green, blue]),
            unlit,
            emission: if unlit { Vec3::ZERO } else { srgb(json.get("emissiveFactor").numbers_or([0.0; 3])?) },
            glow: if unlit { 1.0 } else { libm::powf(strength.clamp(0.0, 1e4), 1.0 / 2.2) },
            roughness,
            metalness,
            alpha: Alpha::Ignored,
            vertices_tint_emission: false,
            double_sided: json.get("doubleSided").flag()?,
            layers,
            ..Material::default()
        };
        with_alpha(solid, json, opacity.clamp(0.0, 1.0))
    }

    /// Returns None for a texture that has no picture of a kind that is read.
    fn layer(&mut self, info: Json<'a>, into: Channel) -> Result<Option<Layer>> {
        let (texture, transform) = (info.get("index").follow("textures")?.1, info.extension("KHR_texture_transform"));
        let source = texture.extension("EXT_texture_webp").get("source").given().unwrap_or(texture.get("source"));
        let Some((index, image)) = source.follow_if_given("images")?.filter(|(_, image)| !is_for_gpus(*image)) else {
            let message = "a texture of the model has no PNG, JPEG or WebP picture, and is left out";
            self.file.warn(message.into(), "in Blender's export, under Material, set Images to Automatic");
            return Ok(None);
        };
        let uv_set = transform.get("texCoord").whole_or(info.get("texCoord").whole_or(0)?)?;
        if uv_set > 1 {
            let message = "a texture of the model uses a third set of UVs, and is drawn with the first";
            self.file.warn(message.into(), "in Blender, keep at most two UV maps on each mesh");
        }
        Ok(Some(Layer {
            strength: info.get(if into == Channel::Normal { "scale" } else { "strength" }).number_or(1.0)?,
            tiling: transform.get("scale").numbers_or([1.0; 2])?.into(),
            offset: transform.get("offset").numbers_or([0.0; 2])?.into(),
            rotation: transform.get("rotation").number_or(0.0)?,
            uses_second_uv: uv_set == 1,
            sampling: texture
                .get("sampler")
                .follow_if_given("samplers")?
                .map(|it| sampling(it.1))
                .transpose()?
                .unwrap_or_default(),
            ..Layer::plain(self.picture(index, image)?, into)
        }))
    }

    /// Returns an image's name as a texture. It is decoded now, unless it is an asset of its own.
    fn picture(&mut self, index: usize, image: Json<'a>) -> Result<Text> {
        let (file, uri) = (self.file, image.get("uri").text());
        if let Some(uri) = uri.filter(|uri| AssetKind::of(uri) == Some(AssetKind::Texture)) {
            return Ok(format!("{}:{}", file.asset.pack, file.resolve(uri)?).into());
        }
        if self.pictures[index].is_none() {
            let decoded = match uri {
                Some(uri) => pictures::decode(&file.read_uri(uri)?),
                None => pictures::decode(file.view(image.get("bufferView"))?.0),
            };
            let name = image.get("name").text().map_or_else(|| index.to_string(), |name| format!("`{name}`"));
            let picture = decoded.map_err(|error| Diagnostic {
                message: format!("the model's picture {name}: {}", error.message),
                ..error
            })?;
            file.spend(pictures::bytes_of(&picture))?;
            self.pictures[index] = Some(Rc::new(picture));
        }
        Ok(format!("{}#{index}", file.asset.name).into())
    }
}

/// Says whether an image is in one of the compressed formats that are made for GPUs, which are not read.
fn is_for_gpus(image: Json) -> bool {
    let mut names = ["mimeType", "uri"].into_iter().filter_map(|key| image.get(key).text());
    names.any(|name| !name.starts_with("data:") && ["ktx2", "dds"].iter().any(|kind| name.ends_with(kind)))
}

fn with_alpha(solid: Material, json: Json, opacity: f32) -> Result<Material> {
    Ok(match json.get("alphaMode").text().unwrap_or("OPAQUE") {
        "OPAQUE" => solid,
        // What is tested is the factor times the alpha of the texture and the vertices.
        "MASK" => {
            Material { cutout: (json.get("alphaCutoff").number_or(0.5)? / opacity.max(1e-6)).clamp(0.0, 2.0), ..solid }
        }
        "BLEND" => {
            let alpha = if opacity < 1.0 { Alpha::Blends } else { Alpha::BlendsOrHides };
            Material { opacity, alpha, blending: Some(Blending::Mix), casts_shadow: opacity >= 1.0, ..solid }
        }
        _ => return Err(json.get("alphaMode").fault()),
    })
}

/// Converts a sampler, whose values are OpenGL's constants.
fn sampling(sampler: Json) -> Result<Sampling> {
    const NEAREST: usize = 9728;
    const LINEAR: usize = 9729;
    const NEAREST_MIPMAP_NEAREST: usize = 9984;
    const NEAREST_MIPMAP_LINEAR: usize = 9986;
    const CLAMP_TO_EDGE: usize = 33071;
    const MIRRORED_REPEAT: usize = 33648;
    let wrap = |key| {
        sampler.get(key).whole_or(0).map(|code| match code {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    };
    let (enlarged, shrunk) = (sampler.get("magFilter").whole_or(0)?, sampler.get("minFilter").whole_or(0)?);
    Ok(Sampling {
        is_nearest: [enlarged == NEAREST, matches!(shrunk, NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR)],
        skips_mipmaps: matches!(shrunk, NEAREST | LINEAR),
        wrap: [wrap("wrapS")?, wrap("wrapT")?],
    })
}
