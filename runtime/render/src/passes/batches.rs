//! Sorts the shapes that can be seen, or can cast a shadow into sight, into one list for each draw call.

use glam::Vec3;
use orrery_sim::mesh::Topology;
use orrery_sim::{Blending, MaterialId, Mesh};
use rustc_hash::FxHashMap;

use super::poses::{Placement, Poses};
use crate::gpu::Gpu;
use crate::gpu::uploads::MeshBuffers;
use crate::request::FrameRequest;
use crate::view::FrameView;

/// One shape's transform and tint, laid out as the vertex shader takes them.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct MeshInstance {
    pub translation: Vec3,
    rotation: [f32; 4],
    scale: Vec3,
    tint: [f32; 4],
    /// Where its record starts among the [`Poses`].
    pose: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BatchKey {
    pub material: MaterialId,
    mesh: u64,
    /// Whether a negative scale turns the triangles inside out.
    pub mirrored: bool,
    /// Whether the object's own opacity is under 1.
    pub faded: bool,
    /// Whether bones or morph targets bend the mesh.
    pub bends: bool,
}

/// What a batch's shader needs to know of its mesh.
#[derive(Clone, Copy, Default)]
pub(crate) struct MeshTraits {
    pub is_from_model: bool,
    pub lacks_normals: bool,
    pub topology: Topology,
}

pub(crate) struct Batch {
    pub key: BatchKey,
    pub buffers: MeshBuffers,
    pub traits: MeshTraits,
    pub blending: Option<Blending>,
    pub visible: Vec<MeshInstance>,
    /// The instances that cast shadows into each cascade.
    pub shadow_casters: [Vec<MeshInstance>; 2],
    casts: bool,
    /// Whether the material's shader may move vertices anywhere, so that the shapes cannot be culled.
    is_unbounded: bool,
}

#[derive(Default)]
pub(crate) struct Batches {
    /// The batches, sorted by key.
    pub all: Vec<Batch>,
    poses: Poses,
    /// The last frame's lists, kept for their allocations.
    spare: FxHashMap<BatchKey, (Vec<MeshInstance>, [Vec<MeshInstance>; 2])>,
}

impl Batches {
    /// Culls the shapes and sorts them into batches. It is not inlined, so that its loop has the registers to itself.
    #[inline(never)]
    pub fn gather(&mut self, gpu: &mut Gpu, frame: &FrameRequest, view: &FrameView) {
        self.spare.clear();
        self.spare.extend(self.all.drain(..).map(|batch| (batch.key, (batch.visible, batch.shadow_casters))));
        let (mut places, mut last) = (FxHashMap::default(), 0);
        self.poses.clear();
        frame.world.shapes(|object, shape, tint, at| {
            if tint.w <= 0.0 || shape.mesh.geometry.indices.is_empty() {
                return;
            }
            let Placement { at, radius, is_mirrored, record } = match shape.mesh.model_data.as_deref() {
                Some(data) if data.is_skinned || !data.morph_reaches.is_empty() => {
                    self.poses.add(&frame.world, object, (&shape.mesh, data), at)
                }
                _ => Placement::rigid(&shape.mesh, at),
            };
            let (material, mesh) = (shape.material, shape.mesh.id);
            let key = BatchKey { material, mesh, mirrored: is_mirrored, faded: tint.w < 1.0, bends: record > 0 };
            // Objects that were made together are mostly alike.
            if self.all.get(last).is_none_or(|batch| batch.key != key) {
                last = *places.entry(key).or_insert_with(|| self.start(key, &shape.mesh, gpu, frame));
            }
            let (batch, translation) = (&mut self.all[last], at.translation - view.eye.translation);
            let (rotation, tint) = (at.rotation.to_array(), tint.to_array());
            let instance = MeshInstance { translation, rotation, scale: at.scale, tint, pose: record as f32 };
            if batch.is_unbounded || view.may_see(translation, radius) {
                batch.visible.push(instance);
            }
            for (cascade, shadow_casters) in view.cascades.iter().zip(&mut batch.shadow_casters) {
                if batch.casts && (batch.is_unbounded || cascade.may_be_shaded_by(translation, radius)) {
                    shadow_casters.push(instance);
                }
            }
        });
        self.all.sort_unstable_by_key(|batch| batch.key);
        self.poses.upload(gpu);
    }

    /// Returns its index.
    #[cold]
    fn start(&mut self, key: BatchKey, mesh: &Mesh, gpu: &mut Gpu, frame: &FrameRequest) -> usize {
        let (material, (mut visible, mut shadow_casters)) =
            (frame.world.world.materials.get(key.material), self.spare.remove(&key).unwrap_or_default());
        shadow_casters.iter_mut().chain([&mut visible]).for_each(Vec::clear);
        let blending = material.blending.or(key.faded.then_some(Blending::Mix));
        let is_unbounded = material
            .shader
            .as_ref()
            .and_then(|it| frame.content.shader(&it.file))
            .is_some_and(|glsl| glsl.code.contains("vertex"));
        let traits = mesh.model_data.as_ref().map_or_else(MeshTraits::default, |data| MeshTraits {
            is_from_model: true,
            lacks_normals: !data.has_normals,
            topology: data.topology,
        });
        self.all.push(Batch {
            key,
            buffers: gpu.uploads.mesh(&mut gpu.device, mesh),
            traits,
            blending,
            visible,
            shadow_casters,
            casts: material.casts_shadow && !key.faded && traits.topology == Topology::Triangles,
            is_unbounded,
        });
        self.all.len() - 1
    }
}
