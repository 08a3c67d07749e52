//! Triangle meshes: the built-in ones, and making others.
//!
//! This folder may use `math`.

mod building;
mod model_data;
mod primitives;

use std::any::Any;
use std::sync::{Arc, Mutex, Weak};

use glam::{Vec2, Vec3};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::building::Ring;
pub use self::model_data::{ModelData, Topology, VertexDetail};
pub use self::primitives::NAMES;
use crate::math::transform::in_range;

/// The most vertices, and the most indices, that one mesh may have.
pub const MAX_VERTICES: usize = 1 << 20;
pub const MAX_INDICES: usize = 6 << 20;
const VERTEX_BYTES: usize = size_of::<Vertex>();

/// A vertex, laid out as the vertex shader takes it.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vertex {
    pub point: Vec3,
    /// The normal, of unit length.
    pub normal: Vec3,
    /// The texture coordinates, from the top left of a texture.
    pub uv: Vec2,
    /// An sRGB colour that multiplies the material's.
    pub color: Vec3,
}

impl Vertex {
    pub fn new(point: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { point, normal, uv, color: Vec3::ONE }
    }

    fn numbers(&self) -> [f32; 11] {
        let Self { point: p, normal: n, uv, color: c } = *self;
        [p.x, p.y, p.z, n.x, n.y, n.z, uv.x, uv.y, c.x, c.y, c.z]
    }
}

/// Triangles, anticlockwise from outside.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Geometry {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
}

impl Geometry {
    /// Returns the number of vertices, each vertex's eleven floats, and the indices: all of 32 bits, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(4 + VERTEX_BYTES * self.vertices.len() + 4 * self.indices.len());
        bytes.extend((self.vertices.len() as u32).to_le_bytes());
        self.vertices.iter().for_each(|it| bytes.extend_from_slice(it.numbers().map(f32::to_le_bytes).as_flattened()));
        self.indices.iter().for_each(|index| bytes.extend_from_slice(&index.to_le_bytes()));
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote. None unless the bytes are those of a valid geometry.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (count, rest) = bytes.split_first_chunk()?;
        let (vertices, indices) =
            rest.split_at_checked((u32::from_le_bytes(*count) as usize).checked_mul(VERTEX_BYTES)?)?;
        let vertex = |bytes: &[u8; VERTEX_BYTES]| {
            let numbers: [f32; 11] = std::array::from_fn(|at| f32::from_le_bytes(bytes.as_chunks().0[at]));
            let triple = |at: usize| Vec3::from_slice(&numbers[at..]);
            Vertex { point: triple(0), normal: triple(3), uv: Vec2::from_slice(&numbers[6..]), color: triple(8) }
        };
        let geometry = Self {
            vertices: vertices.as_chunks().0.iter().map(vertex).collect(),
            indices: indices.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
        };
        Some(geometry).filter(Self::is_valid)
    }

    pub fn is_within_limits(&self) -> bool {
        self.vertices.len() <= MAX_VERTICES && self.indices.len() <= MAX_INDICES
    }

    /// Returns whether the geometry is whole triangles of finite vertices, within the limits.
    pub fn is_valid(&self) -> bool {
        self.indices.len().is_multiple_of(3) && self.has_sound_vertices()
    }

    /// Returns whether the vertices are finite and within the limits, and each index is that of a vertex.
    pub fn has_sound_vertices(&self) -> bool {
        self.is_within_limits()
            && self.indices.iter().all(|&index| (index as usize) < self.vertices.len())
            && self
                .vertices
                .iter()
                .all(|it| in_range(it.point) && in_range(it.normal) && in_range(it.color) && it.uv.is_finite())
    }

    pub fn points(&self) -> Vec<Vec3> {
        self.vertices.iter().map(|vertex| vertex.point).collect()
    }

    pub fn triangles(&self) -> &[[u32; 3]] {
        self.indices.as_chunks().0
    }
}

/// Remembers a value that a higher folder has built from a mesh, for as long as anything else holds that value.
pub(crate) type DerivedCache = Mutex<Option<Weak<dyn Any + Send + Sync>>>;

/// A valid geometry that no longer changes. Equal ones have equal ids, and are drawn together.
#[derive(Debug)]
pub struct Mesh {
    pub geometry: Geometry,
    /// What a mesh from a model has besides.
    pub model_data: Option<Box<ModelData>>,
    pub id: u64,
    /// The least and the greatest corner of the box that holds it.
    pub bounds: [Vec3; 2],
    /// The radius of the sphere about the origin that holds the mesh, and half the sides of such a box.
    radius: f32,
    reach: Vec3,
    /// The hull and the surface that have been made of it, so that all its colliders share their work.
    pub(crate) collision_shapes: [DerivedCache; 2],
}

impl PartialEq for Mesh {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// A model's meshes are saved by name, so only the geometry is ever written.
impl Serialize for Mesh {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.geometry.serialize(to)
    }
}

impl<'de> Deserialize<'de> for Mesh {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let mut geometry = Geometry::deserialize(from)?;
        geometry.indices.truncate(geometry.indices.len() / 3 * 3);
        geometry
            .is_valid()
            .then(|| Self::around(&geometry.points(), geometry))
            .ok_or_else(|| D::Error::custom("not a mesh"))
    }
}

impl Mesh {
    pub fn new(geometry: Geometry) -> Arc<Self> {
        Arc::new(Self::around(&geometry.points(), geometry))
    }

    /// Makes one of a model's meshes. `rest_points` are where its vertices are drawn before any animation.
    pub fn of_model(geometry: Geometry, data: ModelData, rest_points: &[Vec3]) -> Arc<Self> {
        let plain = Self::around(rest_points, geometry);
        Arc::new(Self { id: data.hash(plain.id), model_data: Some(Box::new(data)), ..plain })
    }

    fn around(points: &[Vec3], geometry: Geometry) -> Self {
        let points = || points.iter().copied();
        Self {
            id: Self::id_of(&geometry.to_bytes()),
            geometry,
            model_data: None,
            bounds: [points().reduce(Vec3::min), points().reduce(Vec3::max)].map(Option::unwrap_or_default),
            radius: points().map(Vec3::length).fold(0.0, f32::max),
            reach: points().map(Vec3::abs).fold(Vec3::ZERO, Vec3::max),
            collision_shapes: Default::default(),
        }
    }

    pub fn id_of(bytes: &[u8]) -> u64 {
        xxhash_rust::xxh3::xxh3_64(bytes)
    }

    /// Returns the radius of a sphere about the origin that holds the scaled mesh.
    #[inline]
    pub fn bounding_radius(&self, scale: Vec3) -> f32 {
        if scale.x == scale.y && scale.y == scale.z {
            return self.radius * scale.x.abs();
        }
        (self.radius * scale.abs().max_element()).min((self.reach * scale).length())
    }
}
