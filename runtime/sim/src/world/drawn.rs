//! The world as the renderer reads it, between two ticks.

use glam::Vec4;

use super::World;
use crate::clock::TICK_SECONDS;
use crate::hierarchy::handle::Object;
use crate::math::transform::Transform;
use crate::presentation::looks::{Light, Shape, Tint};

/// A world as it is drawn, part of the way through its last tick.
pub struct DrawnWorld<'a> {
    pub world: &'a World,
    progress: f32,
}

impl DrawnWorld<'_> {
    #[inline]
    pub fn transform(&self, object: Object) -> Transform {
        self.world.objects.nodes.interpolated(object, self.progress)
    }

    /// Returns the moment that is drawn, in seconds of play.
    pub fn time(&self) -> f64 {
        let behind = if self.world.clock.paused { 0.0 } else { 1.0 - f64::from(self.progress) };
        (self.world.clock.seconds_played() - behind * TICK_SECONDS).max(0.0)
    }

    /// Visits the visible shapes, each with its tint and opacity.
    #[inline]
    pub fn shapes(&self, mut visit: impl FnMut(Object, &Shape, Vec4, Transform)) {
        for (entity, shape, tint) in &mut self.world.objects.entities.query::<(hecs::Entity, &Shape, Option<&Tint>)>() {
            if let Some(at) = self.shown(Object::of(entity)) {
                visit(Object::of(entity), shape, tint.map_or(Vec4::ONE, |tint| tint.0), at);
            }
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
        let node = &self.world.objects.nodes[object];
        if node.is_shown() && node.alive {
            Some(self.world.objects.nodes.interpolated(object, self.progress))
        } else {
            None
        }
    }
}

impl World {
    /// Returns the world as it is drawn at `progress`, from 0 at the start of the last tick to 1 at its end. Call
    /// [`Objects::update_transforms`] first.
    pub fn drawn(&self, progress: f32) -> DrawnWorld<'_> {
        DrawnWorld { world: self, progress }
    }
}
