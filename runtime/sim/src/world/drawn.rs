//! The world as the renderer reads it, between two ticks.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3, Vec4};

use super::World;
use crate::animation::Morphs;
use crate::animation::model::{Deformed, ModelCopy};
use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;
use crate::hierarchy::nodes::TransformNodes;
use crate::math::transform::Transform;
use crate::presentation::looks::{Light, Shape, Tint};

/// A world as it is drawn, part of the way through its last tick.
#[derive(Clone, Copy)]
pub struct DrawnWorld<'a> {
    pub world: &'a World,
    progress: f32,
}

/// One skin of one copy of a model. Shapes with equal ones share their bones' matrices.
pub struct SkinCopy(Arc<ModelCopy>, usize);

impl SkinCopy {
    /// Returns a key that tells it from the others in a frame.
    pub fn key(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.0).addr(), self.1)
    }
}

/// A skin's bones as they are drawn.
#[derive(Default)]
pub struct SkinPose {
    /// For each bone, what takes a point of the mesh to its offset from `center`.
    pub matrices: Vec<Affine3A>,
    /// A sphere that holds the skinned meshes, in the world.
    pub center: Vec3,
    pub radius: f32,
}

/// Some of a world's shapes.
pub struct ShapeRun<'a> {
    nodes: &'a TransformNodes,
    progress: f32,
    slots: &'a [u32],
    shapes: &'a [Shape],
    /// These are empty if the objects have none.
    tints: &'a [Tint],
}

impl ShapeRun<'_> {
    pub const MAX_LENGTH: usize = 1024;

    /// Does as [`DrawnWorld::shapes`], for these.
    #[inline(always)]
    pub fn visit(&self, mut visit: impl FnMut(Object, &Shape, Vec4, Transform)) {
        for (index, (&slot, shape)) in self.slots.iter().zip(self.shapes).enumerate() {
            if let Some(object) = self.nodes.object_in(slot)
                && let Some(at) = shown(self.nodes, object, self.progress)
            {
                visit(object, shape, self.tints.get(index).map_or(Vec4::ONE, Tint::color), at);
            }
        }
    }
}

#[inline(always)]
fn shown(nodes: &TransformNodes, object: Object, progress: f32) -> Option<Transform> {
    if nodes[object].is_shown() && nodes[object].alive { Some(nodes.interpolated(object, progress)) } else { None }
}

impl DrawnWorld<'_> {
    #[inline]
    pub fn transform(&self, object: Object) -> Transform {
        self.world.objects.nodes.interpolated(object, self.progress)
    }

    /// Returns the moment that is drawn, in seconds of play.
    pub fn time(&self) -> f64 {
        let behind = if self.world.clock.paused { 0.0 } else { 1.0 - f64::from(self.progress) };
        (self.world.clock.seconds_played() - behind * self.world.clock.step_seconds()).max(0.0)
    }

    /// Visits the visible shapes, each with its tint and opacity.
    pub fn shapes(&self, mut visit: impl FnMut(Object, &Shape, Vec4, Transform)) {
        self.with_shape_runs(|runs| runs.iter().for_each(|run| run.visit(&mut visit)));
    }

    /// Hands `work` all the shapes, in runs that any core may visit.
    pub fn with_shape_runs(&self, work: impl FnOnce(&[ShapeRun])) {
        let Objects { entities, nodes, .. } = &self.world.objects;
        let columns: Vec<_> =
            entities.archetypes().filter_map(|it| Some((it.ids(), it.get::<&Shape>()?, it.get::<&Tint>()))).collect();
        let mut runs = Vec::new();
        for (slots, shapes, tints) in &columns {
            let mut tints = tints.iter().flat_map(|tints| tints.chunks(ShapeRun::MAX_LENGTH));
            for (slots, shapes) in slots.chunks(ShapeRun::MAX_LENGTH).zip(shapes.chunks(ShapeRun::MAX_LENGTH)) {
                let tints = tints.next().unwrap_or_default();
                runs.push(ShapeRun { nodes, progress: self.progress, slots, shapes, tints });
            }
        }
        work(&runs);
    }

    /// Returns the skin that bends an object's shape, and puts its morph weights in `weights`.
    pub fn deformation(&self, object: Object, weights: &mut Vec<f32>) -> Option<SkinCopy> {
        let entities = &self.world.objects.entities;
        weights.clear();
        let deformed = entities.get::<&Deformed>(object.entity()).ok()?;
        if let Ok(morphs) = entities.get::<&Morphs>(deformed.morphs_of.entity()) {
            weights.extend(&morphs.weights);
        }
        deformed.skin.clone().map(|(copy, index)| SkinCopy(copy.0, index))
    }

    /// Works out a skin's pose. The vertices of a bone that has been destroyed shrink to the nearest one above it.
    pub fn pose_skin(&self, SkinCopy(copy, index): &SkinCopy, pose: &mut SkinPose) {
        let (objects, layout) = (&self.world.objects, &copy.model.layout);
        let (skin, living) =
            (&layout.skins[*index], |node: usize| copy.objects[node].filter(|&it| objects.is_alive(it)));
        pose.matrices.clear();
        pose.matrices.extend(skin.bones.iter().map(|&bone| match living(bone) {
            Some(object) => objects.nodes.interpolated_matrix(object, self.progress),
            None => {
                let above = std::iter::successors(Some(bone), |&node| layout.nodes[node].parent).find_map(living);
                Affine3A::from_mat3_translation(
                    Mat3::ZERO,
                    above.map_or(Vec3::ZERO, |it| self.transform(it).translation),
                )
            }
        }));
        let used = || pose.matrices.iter().zip(&skin.reaches).filter_map(|(bone, reach)| Some((bone, (*reach)?)));
        let places = || used().map(|(bone, _)| Vec3::from(bone.translation));
        let center =
            places().reduce(Vec3::min).zip(places().reduce(Vec3::max)).map_or(Vec3::ZERO, |(a, b)| a.midpoint(b));
        // A sheared bone can stretch a point further than its longest axis, but no further than all three together.
        let stretch = |bone: &Affine3A| (0..3).map(|axis| bone.matrix3.col(axis).length_squared()).sum::<f32>().sqrt();
        let extents = used().map(|(bone, reach)| center.distance(bone.translation.into()) + reach * stretch(bone));
        (pose.center, pose.radius) = (center, extents.fold(0.0, f32::max));
        for (bone, inverse_bind) in pose.matrices.iter_mut().zip(&skin.inverse_binds) {
            bone.translation -= glam::Vec3A::from(center);
            *bone *= *inverse_bind;
        }
    }

    /// Visits the visible lights.
    pub fn lights(&self, mut visit: impl FnMut(Light, Transform)) {
        for (entity, &light) in &mut self.world.objects.entities.query::<(hecs::Entity, &Light)>() {
            if let Some(at) = self.shown(Object::of(entity)) {
                visit(light, at);
            }
        }
    }

    #[inline(always)]
    pub(crate) fn shown(&self, object: Object) -> Option<Transform> {
        shown(&self.world.objects.nodes, object, self.progress)
    }
}

impl World {
    /// Returns the world as it is drawn at `progress`, from 0 at the start of the last tick to 1 at its end. Call
    /// [`Objects::update_transforms`] first.
    pub fn drawn(&self, progress: f32) -> DrawnWorld<'_> {
        DrawnWorld { world: self, progress }
    }
}
