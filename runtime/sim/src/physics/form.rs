//! The shapes of sensors and colliders.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::shape::{ConvexPolyhedron, SharedShape, TriMeshFlags};

use crate::{Error, Result};

/// In metres. Outside these the collision routines lose their footing, so a scaled shape is kept within them.
const MIN_SIZE: f32 = 1e-4;
const MAX_SIZE: f32 = 1e7;

/// Centred on the object's origin, and scaled with it.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Its radius grows with the largest of the three scales.
    Sphere(f32),
    /// Its whole width, height and depth.
    Box(Vec3),
    /// Along Y. The height is the whole height.
    Capsule {
        radius: f32,
        height: f32,
    },
    Hull(Arc<[Vec3]>),
    /// A surface, with no inside.
    Triangles(Arc<[Vec3]>, Arc<[[u32; 3]]>),
}

impl Form {
    /// The points must span a volume.
    pub fn hull(points: Vec<Vec3>) -> Result<Self> {
        convex_hull(&points).map(|_| Self::Hull(points.into())).ok_or(Error::FlatHull)
    }

    /// Triangles with no area are dropped, and one must be left. Every index must be that of a vertex.
    pub fn triangles(vertices: Vec<Vec3>, mut triangles: Vec<[u32; 3]>) -> Result<Self> {
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize].as_dvec3());
            (b - a).cross(c - a).length() > 1e-7 * (b - a).length() * (c - a).length()
        });
        if triangles.is_empty() {
            Err(Error::EmptyMesh)
        } else {
            Ok(Self::Triangles(vertices.into(), triangles.into()))
        }
    }

    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Triangles(..))
    }

    pub(super) fn scaled(&self, scale: Vec3) -> SharedShape {
        let fit = |size: f32| size.clamp(MIN_SIZE, MAX_SIZE);
        let cuboid = |half: Vec3| SharedShape::cuboid(fit(half.x), fit(half.y), fit(half.z));
        let stretched = |points: &[Vec3]| -> Vec<_> {
            points.iter().map(|&point| (point * scale).clamp(Vec3::splat(-MAX_SIZE), Vec3::splat(MAX_SIZE))).collect()
        };
        let size = scale.abs();
        match self {
            Self::Sphere(radius) => SharedShape::ball(fit(radius * size.max_element())),
            Self::Box(whole) => cuboid(*whole * size / 2.0),
            Self::Capsule { radius, height } => {
                let radius = fit(radius * size.x.max(size.z));
                match fit(height * size.y / 2.0) - radius {
                    half if half > MIN_SIZE => SharedShape::capsule_y(half, radius),
                    _ => SharedShape::ball(radius),
                }
            }
            Self::Hull(points) => {
                let points = stretched(points);
                convex_hull(&points).map_or_else(|| slab(&points), SharedShape::new)
            }
            Self::Triangles(vertices, triangles) => {
                let vertices = stretched(vertices);
                let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
                let mesh = Self::triangles(vertices.clone(), triangles.to_vec()).ok().and_then(|form| match form {
                    Self::Triangles(_, kept) => {
                        SharedShape::trimesh_with_flags(vertices.clone(), kept.to_vec(), flags).ok()
                    }
                    _ => None,
                });
                mesh.unwrap_or_else(|| slab(&vertices))
            }
        }
    }
}

/// A thin box round points that a scale has squashed flat.
fn slab(points: &[Vec3]) -> SharedShape {
    let bounds = Aabb::from_points(points.iter().copied());
    let padded = bounds.loosened(MIN_SIZE.max(bounds.extents().length() * 2e-4));
    let half = bounds.half_extents().clamp(Vec3::splat(MIN_SIZE), Vec3::splat(MAX_SIZE));
    convex_hull(&padded.vertices()).map_or_else(|| SharedShape::cuboid(half.x, half.y, half.z), SharedShape::new)
}

/// None for points that are all but on one plane, which the library does not always survive.
fn convex_hull(points: &[Vec3]) -> Option<ConvexPolyhedron> {
    let first = points.first()?.as_dvec3();
    let mut offsets: Vec<_> = points.iter().map(|point| point.as_dvec3() - first).collect();
    let mut least = f64::from(MIN_SIZE);
    for _ in 0..3 {
        let longest = offsets.iter().copied().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        if longest.length() < least || longest.length() > MAX_SIZE.into() {
            return None;
        }
        least = least.max(longest.length() * 1e-4);
        offsets.iter_mut().for_each(|offset| *offset = offset.reject_from(longest));
    }
    ConvexPolyhedron::from_convex_hull(points)
}
