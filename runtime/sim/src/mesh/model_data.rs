//! What a mesh from a model has beyond a script's: other topologies, more attributes, and morph targets.

use glam::{Vec2, Vec3};
use xxhash_rust::xxh3::Xxh3;

/// What a mesh's indices stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Topology {
    #[default]
    Triangles,
    Lines,
    Points,
}

/// A vertex's further attributes, laid out as the vertex shader takes them.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct VertexDetail {
    pub second_uv: Vec2,
    pub alpha: f32,
    /// The direction in which U grows, and 1 or -1 for the side that V is on. It is zero if the file gives none.
    pub tangent: [f32; 4],
    /// The indices of four bones of the skin, and their weights, which add up to 1.
    pub bones: [f32; 4],
    pub weights: [f32; 4],
}

impl Default for VertexDetail {
    fn default() -> Self {
        Self { second_uv: Vec2::ZERO, alpha: 1.0, tangent: [0.0; 4], bones: [0.0; 4], weights: [1.0, 0.0, 0.0, 0.0] }
    }
}

#[derive(Debug, Default)]
pub struct ModelData {
    pub topology: Topology,
    /// Without normals, triangles are faceted, and lines and points are unlit.
    pub has_normals: bool,
    pub is_skinned: bool,
    /// One for each vertex, or none.
    pub details: Vec<VertexDetail>,
    /// How far each morph target moves each vertex and its normal: first every vertex of the first target, and so on.
    pub morph_offsets: Vec<[Vec3; 2]>,
    /// The furthest that each morph target moves a vertex.
    pub morph_reaches: Vec<f32>,
}

impl ModelData {
    pub(super) fn hash(&self, seed: u64) -> u64 {
        let mut hasher = Xxh3::with_seed(seed);
        hasher.update(&[self.topology as u8, self.has_normals.into(), self.is_skinned.into()]);
        let mut add = |numbers: [f32; 4]| hasher.update(numbers.map(f32::to_le_bytes).as_flattened());
        for VertexDetail { second_uv, alpha, tangent, bones, weights } in &self.details {
            [[second_uv.x, second_uv.y, *alpha, 0.0], *tangent, *bones, *weights].into_iter().for_each(&mut add);
        }
        self.morph_offsets.as_flattened().iter().for_each(|offset| add(offset.extend(0.0).to_array()));
        hasher.digest()
    }
}
