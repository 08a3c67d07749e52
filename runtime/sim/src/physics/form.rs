//! The shapes of sensors and colliders.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::shape::{ConvexPolyhedron, Shape, SharedShape, TriMesh, TriMeshFlags};
use rustc_hash::FxHashMap;

use crate::{Error, Mesh, Result};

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
    Hull(Arc<Solid>),
    /// A surface, with no inside.
    Triangles(Arc<Solid>),
}

/// The points of a hull or the triangles of a surface, and the shapes that have been built of them.
pub struct Solid {
    points: Vec<Vec3>,
    /// A hull has none.
    triangles: Vec<[u32; 3]>,
    /// The mesh that it was made of, which is how the next collider of that mesh finds it.
    _mesh: Option<Arc<Mesh>>,
    unscaled: OnceLock<SharedShape>,
    /// By the bits of the scale.
    scaled: Mutex<FxHashMap<[u32; 3], Weak<dyn Shape>>>,
}

impl PartialEq for Solid {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.points == other.points && self.triangles == other.triangles)
    }
}

impl std::fmt::Debug for Solid {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} points and {} triangles", self.points.len(), self.triangles.len())
    }
}

impl Solid {
    fn hull(points: Vec<Vec3>, mesh: Option<Arc<Mesh>>) -> Result<Arc<Self>> {
        let unscaled = SharedShape::new(convex_hull(&points).ok_or(Error::FlatHull)?).into();
        Ok(Arc::new(Self { points, triangles: Vec::new(), _mesh: mesh, unscaled, scaled: Mutex::default() }))
    }

    fn surface(points: Vec<Vec3>, triangles: &[[u32; 3]], mesh: Option<Arc<Mesh>>) -> Result<Arc<Self>> {
        let triangles = Some(with_area(&points, triangles)).filter(|kept| !kept.is_empty()).ok_or(Error::EmptyMesh)?;
        Ok(Arc::new(Self { points, triangles, _mesh: mesh, unscaled: OnceLock::new(), scaled: Mutex::default() }))
    }

    fn shared(kept: &Mutex<Weak<Self>>, make: impl FnOnce() -> Result<Arc<Self>>) -> Result<Arc<Self>> {
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        kept.upgrade().map_or_else(|| make().inspect(|solid| *kept = Arc::downgrade(solid)), Ok)
    }

    fn shape(&self, scale: Vec3) -> SharedShape {
        let unscaled = || self.unscaled.get_or_init(|| self.build(Vec3::ONE));
        if scale == Vec3::ONE {
            return unscaled().clone();
        }
        let (mut scaled, key) =
            (self.scaled.lock().unwrap_or_else(PoisonError::into_inner), scale.to_array().map(f32::to_bits));
        if let Some(shape) = scaled.get(&key).and_then(Weak::upgrade) {
            return SharedShape(shape);
        }
        // An even scale of a moderate size keeps a surface's tree and its normals as they are.
        let is_even = scale == Vec3::splat(scale.x) && (1e-3..=1e3).contains(&scale.x) && !self.triangles.is_empty();
        let fits = |mesh: &&TriMesh| {
            mesh.local_aabb().mins.abs().max(mesh.local_aabb().maxs.abs()).max_element() * scale.x < MAX_SIZE
        };
        let shape = match is_even.then(unscaled).and_then(|shape| shape.as_trimesh()).filter(fits) {
            Some(mesh) => SharedShape::new(mesh.clone().scaled(scale)),
            None => self.build(scale),
        };
        if scaled.len() == scaled.capacity() {
            scaled.retain(|_, shape| shape.strong_count() > 0);
        }
        scaled.insert(key, Arc::downgrade(&shape.0));
        shape
    }

    fn build(&self, scale: Vec3) -> SharedShape {
        let stretch = |&point: &Vec3| (point * scale).clamp(Vec3::splat(-MAX_SIZE), Vec3::splat(MAX_SIZE));
        let points: Vec<_> = self.points.iter().map(stretch).collect();
        let shape = if self.triangles.is_empty() {
            convex_hull(&points).map(SharedShape::new)
        } else {
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
            SharedShape::trimesh_with_flags(points.clone(), with_area(&points, &self.triangles), flags).ok()
        };
        shape.unwrap_or_else(|| slab(&points))
    }
}

fn with_area(points: &[Vec3], triangles: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let has_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| points[index as usize].as_dvec3());
        (b - a).cross(c - a).length() > 1e-7 * (b - a).length() * (c - a).length()
    };
    triangles.iter().copied().filter(has_area).collect()
}

impl Form {
    /// The points must span a volume.
    pub fn hull(points: Vec<Vec3>) -> Result<Self> {
        Solid::hull(points, None).map(Self::Hull)
    }

    /// Triangles with no area are dropped, and one must be left. Every index must be that of a vertex.
    pub fn triangles(vertices: Vec<Vec3>, triangles: &[[u32; 3]]) -> Result<Self> {
        Solid::surface(vertices, triangles, None).map(Self::Triangles)
    }

    pub fn hull_of(mesh: &Arc<Mesh>) -> Result<Self> {
        Solid::shared(&mesh.solids[0], || Solid::hull(mesh.geometry.points(), Some(mesh.clone()))).map(Self::Hull)
    }

    pub fn surface_of(mesh: &Arc<Mesh>) -> Result<Self> {
        let make = || Solid::surface(mesh.geometry.points(), mesh.geometry.triangles(), Some(mesh.clone()));
        Solid::shared(&mesh.solids[1], make).map(Self::Triangles)
    }

    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Triangles(..))
    }

    pub(super) fn scaled(&self, scale: Vec3) -> SharedShape {
        let fit = |size: f32| size.clamp(MIN_SIZE, MAX_SIZE);
        let cuboid = |half: Vec3| SharedShape::cuboid(fit(half.x), fit(half.y), fit(half.z));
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
            Self::Hull(solid) | Self::Triangles(solid) => solid.shape(scale),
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
