//! Sorts the shapes that can be seen, or can cast a shadow into sight, into one list for each draw call.

use glam::Vec3;
use orrery_sim::{Blending, MaterialId};
use rustc_hash::FxHashMap;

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
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct BatchKey {
    pub material: MaterialId,
    mesh: u64,
    /// Whether a negative scale turns the triangles inside out.
    pub mirrored: bool,
    /// Whether the object's own opacity is under 1.
    faded: bool,
}

pub(crate) struct Batch {
    pub key: BatchKey,
    pub buffers: MeshBuffers,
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
        frame.world.shapes(|_, shape, tint, at| {
            if tint.w <= 0.0 || shape.mesh.geometry.indices.is_empty() {
                return;
            }
            let key = BatchKey {
                material: shape.material,
                mesh: shape.mesh.id,
                mirrored: at.scale.element_product() < 0.0,
                faded: tint.w < 1.0,
            };
            // Objects that were made together are mostly alike.
            if self.all.get(last).is_none_or(|batch| batch.key != key) {
                last = *places
                    .entry(key)
                    .or_insert_with(|| self.start(key, gpu.uploads.mesh(&mut gpu.device, &shape.mesh), frame));
            }
            let (batch, translation, radius) =
                (&mut self.all[last], at.translation - view.eye.translation, shape.mesh.bounding_radius(at.scale));
            let instance =
                MeshInstance { translation, rotation: at.rotation.to_array(), scale: at.scale, tint: tint.to_array() };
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
    }

    /// Returns its index.
    #[cold]
    fn start(&mut self, key: BatchKey, buffers: MeshBuffers, frame: &FrameRequest) -> usize {
        let (material, (mut visible, mut shadow_casters)) =
            (frame.world.world.materials.get(key.material), self.spare.remove(&key).unwrap_or_default());
        shadow_casters.iter_mut().chain([&mut visible]).for_each(Vec::clear);
        let blending = material.blending.or(key.faded.then_some(Blending::Mix));
        let is_unbounded = material
            .shader
            .as_ref()
            .and_then(|it| frame.content.shader(&it.file))
            .is_some_and(|glsl| glsl.code.contains("vertex"));
        self.all.push(Batch {
            key,
            buffers,
            blending,
            visible,
            shadow_casters,
            casts: material.casts_shadow && !key.faded,
            is_unbounded,
        });
        self.all.len() - 1
    }
}
