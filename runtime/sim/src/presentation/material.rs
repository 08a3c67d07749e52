//! What surfaces look like. Colours are sRGB, and assets go by their qualified names.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

pub const MAX_LAYERS: usize = 4;
pub const MAX_PARAMETERS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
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
            double_sided: false,
            casts_shadow: true,
            box_mapped: false,
            layers: Vec::new(),
            shader: None,
        }
    }
}

/// How a surface is blended with what is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Blending {
    Mix,
    Add,
}

/// A pack's GLSL, and the values that it is given.
#[derive(Clone, Debug, PartialEq)]
pub struct Shader {
    pub file: Arc<str>,
    pub parameters: Vec<(Arc<str>, Parameter)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Parameter {
    Number(f32),
    Vector(Vec3),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub texture: Arc<str>,
    pub blend: Blend,
    pub into: Channel,
    pub strength: f32,
    /// Tiles to a unit of UV.
    pub tiling: Vec2,
    pub offset: Vec2,
    /// How the layer scrolls in U and in V. The waves of each add up.
    pub scroll: [Vec<Wave>; 2],
}

/// How a texture layer is blended with the layers below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blend {
    Multiply,
    Add,
    Screen,
    Mix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    Both,
    Color,
    Emission,
    Bump,
}

#[derive(Clone, Copy, Debug, PartialEq)]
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
    /// Returns how far the layer has scrolled at a time, in tiles from 0 to 1. Only whole tiles are taken off, so a
    /// sawtooth wraps without a jump.
    pub fn offset_at(&self, seconds: f64) -> Vec2 {
        let value = |wave: &Wave| {
            let turns = seconds / wave.period + wave.phase;
            wave.amplitude * if wave.is_sawtooth { turns } else { libm::sin(turns * std::f64::consts::TAU) }
        };
        self.offset
            + Vec2::from(
                self.scroll.each_ref().map(|waves| waves.iter().map(value).sum::<f64>().rem_euclid(1.0) as f32),
            )
    }
}

/// The default id is that of the default material.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(u32);

/// The materials in use, by qualified name. Defining one again changes every object that wears it.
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

    pub fn get(&self, id: MaterialId) -> &Material {
        &self.named[id.0 as usize].1
    }

    /// Returns a material's qualified name. The default material's is empty.
    pub fn name(&self, id: MaterialId) -> &Arc<str> {
        &self.named[id.0 as usize].0
    }

    pub fn names(&self) -> impl Iterator<Item = &Arc<str>> {
        self.named.iter().skip(1).map(|(name, _)| name)
    }
}
