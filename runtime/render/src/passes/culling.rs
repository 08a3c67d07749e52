//! Finds the shapes that can be seen, or can cast a shadow into sight. Each core does so for a part of them.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use orrery_sim::mesh::Topology;
use orrery_sim::{Material, MaterialId, Mesh, Object, Shape, ShapeRun, Transform};
use rustc_hash::FxHashMap;

use super::poses::Placement;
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

#[derive(Default)]
pub(crate) struct Instances {
    pub visible: Vec<MeshInstance>,
    /// The instances that cast shadows into each cascade.
    pub shadow_casters: [Vec<MeshInstance>; 2],
}

/// What culling needs to know of a material.
#[derive(Clone, Copy)]
pub(super) struct CullingRule {
    casts: bool,
    /// Whether the material's shader may move vertices anywhere, so that the shapes cannot be culled.
    is_unbounded: bool,
}

impl CullingRule {
    pub fn of(material: &Material, frame: &FrameRequest) -> Self {
        let glsl = material.shader.as_ref().and_then(|it| frame.content.shader(&it.file));
        Self { casts: material.casts_shadow, is_unbounded: glsl.is_some_and(|glsl| glsl.code.contains("vertex")) }
    }
}

/// What all the cores cull by.
#[derive(Clone, Copy)]
pub(super) struct Criteria<'a> {
    pub view: &'a FrameView,
    /// A rule for each of the world's materials.
    pub rules: &'a [CullingRule],
}

/// The shapes of one key.
pub(super) struct Group {
    pub key: BatchKey,
    pub mesh: Arc<Mesh>,
    pub instances: Instances,
    rule: CullingRule,
}

/// One core's findings. It has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Culler {
    pub groups: Vec<Group>,
    /// Shapes that can bend, each with its tint. They are left to the main thread, which has the poses.
    pub bending: Vec<(Object, Shape, Vec4, Transform)>,
    /// The last frame's lists, kept for their allocations.
    pub spare: FxHashMap<BatchKey, Instances>,
    /// The index of each key's group, and of the last that was used.
    places: FxHashMap<BatchKey, usize>,
    last: usize,
}

impl Culler {
    /// Starts afresh with these shapes. It is not inlined, so that its loop has the registers to itself.
    #[inline(never)]
    pub fn cull(&mut self, runs: &[ShapeRun], criteria: Criteria) {
        self.places.clear();
        for run in runs {
            run.visit(|object, shape, tint, at| match shape.mesh.model_data.as_deref() {
                _ if tint.w <= 0.0 || shape.mesh.geometry.indices.is_empty() => {}
                Some(data) if data.is_skinned || !data.morph_reaches.is_empty() => {
                    self.bending.push((object, shape.clone(), tint, at));
                }
                _ => self.add(shape, tint, Placement::rigid(&shape.mesh, at), criteria),
            });
        }
    }

    #[inline(always)]
    pub fn add(&mut self, shape: &Shape, tint: Vec4, placement: Placement, Criteria { view, rules }: Criteria) {
        let (Placement { at, radius, is_mirrored, record }, material) = (placement, shape.material);
        let key =
            BatchKey { material, mesh: shape.mesh.id, mirrored: is_mirrored, faded: tint.w < 1.0, bends: record > 0 };
        // Objects that were made together are mostly alike.
        if self.groups.get(self.last).is_none_or(|group| group.key != key) {
            let known = self.places.get(&key).copied();
            self.last = known.unwrap_or_else(|| self.start(key, &shape.mesh, rules[material.index()]));
        }
        let Group { instances, rule, .. } = &mut self.groups[self.last];
        let (translation, rotation) = (at.translation - view.eye.translation, at.rotation.to_array());
        let instance =
            MeshInstance { translation, rotation, scale: at.scale, tint: tint.to_array(), pose: record as f32 };
        if rule.is_unbounded || view.may_see(translation, radius) {
            instances.visible.push(instance);
        }
        for (cascade, shadow_casters) in view.cascades.iter().zip(&mut instances.shadow_casters) {
            if rule.casts && (rule.is_unbounded || cascade.may_be_shaded_by(translation, radius)) {
                shadow_casters.push(instance);
            }
        }
    }

    /// Starts a group, and returns its index.
    #[cold]
    fn start(&mut self, key: BatchKey, mesh: &Arc<Mesh>, mut rule: CullingRule) -> usize {
        let mut instances = self.spare.remove(&key).unwrap_or_default();
        instances.shadow_casters.iter_mut().chain([&mut instances.visible]).for_each(Vec::clear);
        rule.casts &= !key.faded && mesh.model_data.as_ref().is_none_or(|data| data.topology == Topology::Triangles);
        self.places.insert(key, self.groups.len());
        self.groups.push(Group { key, mesh: mesh.clone(), instances, rule });
        self.groups.len() - 1
    }
}
