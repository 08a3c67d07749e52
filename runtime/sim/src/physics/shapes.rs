//! The shapes of sensors and colliders.

use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingVolume};
use rapier3d::parry::shape::{ConvexPolyhedron, Shape, SharedShape, TriMesh, TriMeshFlags};
use rustc_hash::FxHashMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::cores;
use crate::error::{Result, WorldError};
use crate::math::transform::in_range;
use crate::mesh::{DerivedCache, Mesh};
use crate::snapshot::sharing::{self, Shared};

/// The smallest and the largest size of a scaled shape, in metres. Outside these the collision routines are unreliable.
const MIN_SIZE: f32 = 1e-4;
const MAX_SIZE: f32 = 1e7;

/// A surface of fewer triangles takes less time to build than another core takes to wake.
const MIN_TRIANGLES_BUILT_AHEAD: usize = 500;

/// Centred on the object's origin, and scaled with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CollisionShape {
    /// A sphere of this radius, which grows with the largest of the three scales.
    Sphere(f32),
    /// A box of this whole width, height and depth.
    Box(Vec3),
    /// A capsule along Y. The height is the whole height.
    Capsule {
        radius: f32,
        height: f32,
    },
    Hull(#[serde(with = "sharing")] Arc<ShapeGeometry>),
    /// A surface, with no inside.
    Triangles(#[serde(with = "sharing")] Arc<ShapeGeometry>),
}

/// The points of a hull or the triangles of a surface, and the shapes that have been built of them.
pub struct ShapeGeometry {
    points: Vec<Vec3>,
    /// The triangles of a surface. A hull has none.
    triangles: Vec<[u32; 3]>,
    /// The mesh that it was made of, which is how the next collider of that mesh finds it.
    mesh: Option<Arc<Mesh>>,
    unscaled: OnceLock<SharedShape>,
    /// The scaled shapes that are in use, by the bits of the scale.
    scaled: Mutex<FxHashMap<[u32; 3], Weak<dyn Shape>>>,
}

impl PartialEq for ShapeGeometry {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.points == other.points && self.triangles == other.triangles)
    }
}

impl std::fmt::Debug for ShapeGeometry {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} points and {} triangles", self.points.len(), self.triangles.len())
    }
}

impl Serialize for ShapeGeometry {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (&self.points, &self.triangles, self.mesh.clone().map(Shared)).serialize(to)
    }
}

impl<'de> Deserialize<'de> for ShapeGeometry {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (points, triangles, mesh) = <(Vec<Vec3>, Vec<[u32; 3]>, Option<Shared<Arc<Mesh>>>)>::deserialize(from)?;
        let has_points = triangles.as_flattened().iter().all(|&index| (index as usize) < points.len());
        if !has_points || points.is_empty() || !points.iter().all(|&point| in_range(point)) {
            return Err(D::Error::custom("not a shape"));
        }
        let hull = triangles.is_empty().then(|| convex_hull(&points)).flatten();
        let unscaled = hull.map_or_else(OnceLock::new, |hull| SharedShape::new(hull).into());
        Ok(Self { points, triangles, mesh: mesh.map(|mesh| mesh.0), unscaled, scaled: Mutex::default() })
    }
}

impl ShapeGeometry {
    fn hull(points: Vec<Vec3>, mesh: Option<Arc<Mesh>>) -> Result<Arc<Self>> {
        let unscaled = SharedShape::new(convex_hull(&points).ok_or(WorldError::FlatHull)?).into();
        Ok(Arc::new(Self { points, triangles: Vec::new(), mesh, unscaled, scaled: Mutex::default() }))
    }

    fn surface(points: Vec<Vec3>, triangles: &[[u32; 3]], mesh: Option<Arc<Mesh>>) -> Result<Arc<Self>> {
        let triangles =
            Some(with_area(&points, triangles)).filter(|kept| !kept.is_empty()).ok_or(WorldError::EmptyMesh)?;
        Ok(Arc::new(Self { points, triangles, mesh, unscaled: OnceLock::new(), scaled: Mutex::default() }))
    }

    fn shared(kept: &DerivedCache, make: impl FnOnce() -> Result<Arc<Self>>) -> Result<Arc<Self>> {
        let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(Ok(known)) = kept.as_ref().and_then(Weak::upgrade).map(Arc::downcast) {
            return Ok(known);
        }
        let made = make()?;
        *kept = Some(Arc::<Self>::downgrade(&made));
        Ok(made)
    }

    fn unscaled(&self) -> &SharedShape {
        self.unscaled.get_or_init(|| self.build(Vec3::ONE))
    }

    /// Has another core build a surface that is worth it and has yet to be built. Returns the bounds that it will have.
    fn build_ahead(self: &Arc<Self>) -> Option<Aabb> {
        (self.unscaled.get().is_none() && self.triangles.len() >= MIN_TRIANGLES_BUILT_AHEAD).then_some(())?;
        let bounds = Aabb::from_points(self.triangles.as_flattened().iter().map(|&index| self.points[index as usize]));
        (bounds.mins.abs().max(bounds.maxs.abs()).max_element() <= MAX_SIZE).then_some(())?;
        let wanted = Arc::downgrade(self);
        cores::work_ahead(move || drop(wanted.upgrade().inspect(|surface| _ = surface.unscaled())));
        Some(bounds)
    }

    fn shape(&self, scale: Vec3) -> SharedShape {
        if scale == Vec3::ONE {
            return self.unscaled().clone();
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
        let shape = match is_even.then(|| self.unscaled()).and_then(|shape| shape.as_trimesh()).filter(fits) {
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

impl CollisionShape {
    /// Makes the convex hull of some points, which must span a volume.
    pub fn hull(points: Vec<Vec3>) -> Result<Self> {
        ShapeGeometry::hull(points, None).map(Self::Hull)
    }

    /// Triangles with no area are dropped, and one must be left. Every index must be that of a vertex.
    pub fn triangles(vertices: Vec<Vec3>, triangles: &[[u32; 3]]) -> Result<Self> {
        ShapeGeometry::surface(vertices, triangles, None).map(Self::Triangles)
    }

    pub fn hull_of(mesh: &Arc<Mesh>) -> Result<Self> {
        ShapeGeometry::shared(&mesh.collision_shapes[0], || {
            ShapeGeometry::hull(mesh.geometry.points(), Some(mesh.clone()))
        })
        .map(Self::Hull)
    }

    pub fn surface_of(mesh: &Arc<Mesh>) -> Result<Self> {
        let make = || ShapeGeometry::surface(mesh.geometry.points(), mesh.geometry.triangles(), Some(mesh.clone()));
        ShapeGeometry::shared(&mesh.collision_shapes[1], make).map(Self::Triangles)
    }

    /// Returns the mesh that the shape was made of.
    pub(crate) fn mesh(&self) -> Option<&Arc<Mesh>> {
        if let Self::Hull(solid) | Self::Triangles(solid) = self { solid.mesh.as_ref() } else { None }
    }

    /// Has the next collider of a restored shape's mesh share the shape, as it would have before.
    pub(super) fn remind_mesh(&self) {
        if let (Self::Hull(solid) | Self::Triangles(solid), Some(mesh)) = (self, self.mesh()) {
            ShapeGeometry::shared(&mesh.collision_shapes[usize::from(!self.is_convex())], || Ok(solid.clone())).ok();
        }
    }

    pub fn is_convex(&self) -> bool {
        !matches!(self, Self::Triangles(..))
    }

    /// Does as [`Self::scaled`], but may leave the work to another core.
    pub(super) fn begin_scaled(&self, scale: Vec3) -> VolumeShape {
        match self {
            Self::Triangles(surface)
                if scale == Vec3::ONE
                    && let Some(bounds) = surface.build_ahead() =>
            {
                VolumeShape::Building(Box::new((surface.clone(), bounds)))
            }
            _ => VolumeShape::Built(self.scaled(scale)),
        }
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

/// A scaled shape. Using one that another core is building waits for that, so no result depends on which it is.
pub(super) enum VolumeShape {
    Built(SharedShape),
    /// A surface, and its bounds.
    Building(Box<(Arc<ShapeGeometry>, Aabb)>),
}

impl VolumeShape {
    pub fn stand_in() -> Self {
        Self::Built(stand_in_shape())
    }

    /// Returns the radius of a sphere. Neither this nor [`Self::bounds`] waits.
    pub fn radius(&self) -> Option<f32> {
        if let Self::Built(shape) = self { shape.as_ball().map(|ball| ball.radius) } else { None }
    }

    pub fn bounds(&self, pose: &Pose) -> Aabb {
        match self {
            Self::Built(shape) => shape.compute_aabb(pose),
            Self::Building(building) => building.1.transform_by(pose),
        }
    }
}

impl Deref for VolumeShape {
    type Target = SharedShape;

    #[inline]
    fn deref(&self) -> &SharedShape {
        match self {
            Self::Built(shape) => shape,
            Self::Building(building) => building.0.unscaled(),
        }
    }
}

/// Returns what stands for a shape that has been read, until it is made again.
pub(super) fn stand_in_shape() -> SharedShape {
    static BALL: OnceLock<SharedShape> = OnceLock::new();
    BALL.get_or_init(|| SharedShape::ball(0.5)).clone()
}

/// Returns a thin box round points that a scale has squashed flat.
fn slab(points: &[Vec3]) -> SharedShape {
    let bounds = Aabb::from_points(points.iter().copied());
    let padded = bounds.loosened(MIN_SIZE.max(bounds.extents().length() * 2e-4));
    let half = bounds.half_extents().clamp(Vec3::splat(MIN_SIZE), Vec3::splat(MAX_SIZE));
    convex_hull(&padded.vertices()).map_or_else(|| SharedShape::cuboid(half.x, half.y, half.z), SharedShape::new)
}

/// Builds a convex hull. None for points that are nearly on one plane, which the library does not always survive.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::random::Random;
    use crate::math::rotation::from_euler;

    #[test]
    fn a_surface_has_the_same_bounds_before_it_is_built_and_after() {
        let mut random = Random::new(1, "surface");
        let mut point = || Vec3::from_array([(); 3].map(|()| random.between(-90.0, 90.0) as f32));
        let mut points: Vec<_> = (0..1800).map(|_| point()).collect();
        // Neither a point that is in no triangle counts, nor a triangle with no area.
        points.extend([Vec3::splat(500.0), Vec3::splat(-500.0)]);
        let triangles: Vec<_> = (0..600).map(|at| [3 * at, 3 * at + 1, 3 * at + 2]).chain([[0, 0, 1800]]).collect();
        let shape = CollisionShape::triangles(points, &triangles).unwrap().begin_scaled(Vec3::ONE);
        assert!(matches!(shape, VolumeShape::Building(_)));
        for _ in 0..20 {
            let pose = Pose::from_parts(point(), from_euler(point().into()));
            assert_eq!(shape.bounds(&pose), shape.compute_aabb(&pose));
        }
    }
}
