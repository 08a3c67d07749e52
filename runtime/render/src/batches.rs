//! Sorts the shapes that can be seen, or can cast a shadow into sight, into one list for each draw call.

use glam::Vec3;
use orrery_sim::{Blending, MaterialId};
use rustc_hash::FxHashMap;

use crate::Frame;
use crate::gpu::Gpu;
use crate::uploads::Buffers;
use crate::view::View;

/// As the vertex shader takes it.
#[repr(C)]
#[derive(Clone, Copy)]
pub(crate) struct Instance {
    pub translation: Vec3,
    rotation: [f32; 4],
    scale: Vec3,
    tint: [f32; 4],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub material: MaterialId,
    mesh: u64,
    /// A negative scale turns its triangles inside out.
    pub mirrored: bool,
    /// Its own opacity is under 1.
    faded: bool,
}

pub(crate) struct Batch {
    pub key: Key,
    pub buffers: Buffers,
    pub blending: Option<Blending>,
    pub seen: Vec<Instance>,
    /// For each cascade.
    pub casting: [Vec<Instance>; 2],
    casts: bool,
    /// Its shader may move it anywhere.
    is_unbounded: bool,
}

#[derive(Default)]
pub(crate) struct Batches {
    /// By key.
    pub all: Vec<Batch>,
    /// The last frame's lists, kept for their allocations.
    spare: FxHashMap<Key, (Vec<Instance>, [Vec<Instance>; 2])>,
}

impl Batches {
    /// Not inlined, so that its loop has the registers to itself.
    #[inline(never)]
    pub fn gather(&mut self, gpu: &mut Gpu, frame: &Frame, view: &View) {
        self.spare.clear();
        self.spare.extend(self.all.drain(..).map(|batch| (batch.key, (batch.seen, batch.casting))));
        let (mut places, mut last) = (FxHashMap::default(), 0);
        frame.world.shapes(|_, shape, tint, at| {
            if tint.w <= 0.0 || shape.mesh.geometry.indices.is_empty() {
                return;
            }
            let key = Key {
                material: shape.material,
                mesh: shape.mesh.id,
                mirrored: at.scale.element_product() < 0.0,
                faded: tint.w < 1.0,
            };
            // Objects that were made together are mostly alike.
            if self.all.get(last).is_none_or(|batch| batch.key != key) {
                last = *places
                    .entry(key)
                    .or_insert_with(|| self.start(key, gpu.uploads.mesh(&mut *gpu.gl, &shape.mesh), frame));
            }
            let (batch, translation, radius) =
                (&mut self.all[last], at.translation - view.eye.translation, shape.mesh.bounding_radius(at.scale));
            let instance =
                Instance { translation, rotation: at.rotation.to_array(), scale: at.scale, tint: tint.to_array() };
            if batch.is_unbounded || view.may_see(translation, radius) {
                batch.seen.push(instance);
            }
            for (cascade, casting) in view.cascades.iter().zip(&mut batch.casting) {
                if batch.casts && (batch.is_unbounded || cascade.may_be_shaded_by(translation, radius)) {
                    casting.push(instance);
                }
            }
        });
        self.all.sort_unstable_by_key(|batch| batch.key);
    }

    /// Returns its index.
    #[cold]
    fn start(&mut self, key: Key, buffers: Buffers, frame: &Frame) -> usize {
        let (material, (mut seen, mut casting)) =
            (frame.world.world.materials.get(key.material), self.spare.remove(&key).unwrap_or_default());
        casting.iter_mut().chain([&mut seen]).for_each(Vec::clear);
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
            seen,
            casting,
            casts: material.casts_shadow && !key.faded,
            is_unbounded,
        });
        self.all.len() - 1
    }
}
