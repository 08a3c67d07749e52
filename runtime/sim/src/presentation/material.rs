//! What surfaces look like. Colours are sRGB, and assets go by their qualified names.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// The most layers that a material may blend. It may also have one of each [map](Channel::is_map).
pub const MAX_BLENDED_LAYERS: usize = 4;
pub const MAX_LAYERS: usize = MAX_BLENDED_LAYERS + 4;
pub const MAX_PARAMETERS: usize = 16;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    pub color: Vec3,
    /// Whether the surface is drawn in exactly its colour, whatever the light.
    pub unlit: bool,
    pub emission: Vec3,
    /// Multiplies the light that it emits or, if it is unlit, its colour.
    pub glow: f32,
    pub roughness: f32,
    pub metalness: f32,
    pub opacity: f32,
    /// Where the surface's alpha is lower than this, it is not drawn.
    pub cutout: f32,
    /// If set, the surface is always blended with what is behind it, whatever its opacity.
    pub blending: Option<Blending>,
    pub alpha: Alpha,
    /// Whether a mesh's colours multiply the emission, as well as the colour.
    pub vertices_tint_emission: bool,
    pub double_sided: bool,
    pub casts_shadow: bool,
    /// Textures are laid on from six sides, a tile to a metre, and not by the mesh's own UVs.
    pub box_mapped: bool,
    pub layers: Vec<Layer>,
    pub shader: Option<Shader>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            color: Vec3::splat(0.8),
            unlit: false,
            emission: Vec3::ZERO,
            glow: 1.0,
            roughness: 0.9,
            metalness: 0.0,
            opacity: 1.0,
            cutout: 0.0,
            blending: None,
            alpha: Alpha::Blends,
            vertices_tint_emission: true,
            double_sided: false,
            casts_shadow: true,
            box_mapped: false,
            layers: Vec::new(),
            shader: None,
        }
    }
}

/// What the alpha of a material's layers and vertices does, once it has been tested against `cutout`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Alpha {
    /// It counts whenever the surface is blended.
    Blends,
    /// Likewise, but where it is 1 the surface is solid. So a body whose hair is see-through still hides its own back.
    BlendsOrHides,
    Ignored,
}

/// How a surface is blended with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Blending {
    Mix,
    Add,
}

/// A pack's GLSL, and the values that it is given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shader {
    pub file: Arc<str>,
    pub parameters: Vec<(Arc<str>, Parameter)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Parameter {
    Number(f32),
    Vector(Vec3),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub texture: Arc<str>,
    pub blend: Blend,
    pub into: Channel,
    pub strength: f32,
    /// Tiles to a unit of UV.
    pub tiling: Vec2,
    pub offset: Vec2,
    /// How far the UVs are turned between the tiling and the offset, in radians.
    pub rotation: f32,
    pub uses_second_uv: bool,
    pub sampling: Sampling,
    /// How the layer scrolls in U and in V. The waves of each add up.
    pub scroll: [Vec<Wave>; 2],
}

/// How a texture is read between its pixels, and beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sampling {
    /// Whether the nearest pixel is taken where the texture is enlarged, and where it is shrunk.
    pub is_nearest: [bool; 2],
    pub skips_mipmaps: bool,
    /// What lies beyond the edges in U, and in V.
    pub wrap: [Wrap; 2],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

/// How a texture layer is blended with the layers below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Blend {
    Multiply,
    Add,
    Screen,
    Mix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Channel {
    Both,
    Color,
    Emission,
    Bump,
    Normal,
    Roughness,
    Metalness,
    Occlusion,
}

impl Channel {
    /// Returns whether it is one of the maps, of which a material has at most one each.
    pub fn is_map(self) -> bool {
        matches!(self, Self::Normal | Self::Roughness | Self::Metalness | Self::Occlusion)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wave {
    pub is_sawtooth: bool,
    /// How far a sine swings each way, or how far a sawtooth goes in a period, in tiles.
    pub amplitude: f64,
    /// The period in seconds.
    pub period: f64,
    /// The phase in periods.
    pub phase: f64,
}

impl Layer {
    /// Makes a layer that multiplies a channel by a texture, once over the UVs.
    pub fn plain(texture: Arc<str>, into: Channel) -> Self {
        Self {
            texture,
            blend: Blend::Multiply,
            into,
            strength: 1.0,
            tiling: Vec2::ONE,
            offset: Vec2::ZERO,
            rotation: 0.0,
            uses_second_uv: false,
            sampling: Sampling::default(),
            scroll: Default::default(),
        }
    }

    /// Returns how far the layer is shifted at a time, in tiles. Only whole repeats are taken off the scroll, so a
    /// sawtooth wraps without a jump.
    pub fn offset_at(&self, seconds: f64) -> Vec2 {
        let value = |wave: &Wave| {
            let turns = seconds / wave.period + wave.phase;
            wave.amplitude * if wave.is_sawtooth { turns } else { libm::sin(turns * std::f64::consts::TAU) }
        };
        let scrolled = |axis: usize| {
            let tiles: f64 = self.scroll[axis].iter().map(value).sum();
            match self.sampling.wrap[axis] {
                Wrap::Repeat => tiles.rem_euclid(1.0) as f32,
                Wrap::Mirror => tiles.rem_euclid(2.0) as f32,
                Wrap::Clamp => tiles as f32,
            }
        };
        self.offset + Vec2::new(scrolled(0), scrolled(1))
    }
}

/// The default id is that of the default material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MaterialId(u32);

impl MaterialId {
    /// Returns its place among [`Materials::all`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The materials in use, by qualified name. Defining one again changes every object that wears it.
#[derive(Serialize, Deserialize)]
pub struct Materials {
    ids: FxHashMap<Arc<str>, MaterialId>,
    named: Vec<(Arc<str>, Material)>,
}

impl Default for Materials {
    fn default() -> Self {
        Self { ids: FxHashMap::default(), named: vec![("".into(), Material::default())] }
    }
}

impl Materials {
    pub fn id(&self, name: &str) -> Option<MaterialId> {
        self.ids.get(name).copied()
    }

    pub fn define(&mut self, name: &Arc<str>, material: Material) -> MaterialId {
        let id = *self.ids.entry(name.clone()).or_insert(MaterialId(self.named.len() as u32));
        match self.named.get_mut(id.0 as usize) {
            Some(known) => known.1 = material,
            None => self.named.push((name.clone(), material)),
        }
        id
    }

    pub(crate) fn has(&self, id: MaterialId) -> bool {
        (id.0 as usize) < self.named.len()
    }

    /// Defines each material again, under the id that it has.
    pub fn redefine_all(&mut self, mut material_of: impl FnMut(&Arc<str>) -> Material) {
        let names: Vec<_> = self.names().cloned().collect();
        *self = Self::default();
        for name in names {
            self.ids.insert(name.clone(), MaterialId(self.named.len() as u32));
            self.named.push((name.clone(), material_of(&name)));
        }
    }

    pub fn get(&self, id: MaterialId) -> &Material {
        &self.named[id.0 as usize].1
    }

    /// Returns a material's qualified name. The default material's is empty.
    pub fn name(&self, id: MaterialId) -> &Arc<str> {
        &self.named[id.0 as usize].0
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = &Material> {
        self.named.iter().map(|(_, material)| material)
    }

    pub fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.named.iter().skip(1).map(|(name, _)| name)
    }
}
