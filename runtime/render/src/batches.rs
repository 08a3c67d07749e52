//! Sorts the visible shapes into one list for each draw call.

use std::collections::BTreeMap;

use glam::Vec3;
use orrery_sim::{Drawn, Shape};

use crate::view::View;

/// As the vertex shader takes it.
#[repr(C)]
pub(crate) struct Instance {
    translation: Vec3,
    rotation: [f32; 4],
    scale: Vec3,
    tint: Vec3,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    pub shape: Shape,
    /// A negative scale turns its triangles inside out.
    pub mirrored: bool,
}

/// Kept from frame to frame for its allocations.
#[derive(Default)]
pub(crate) struct Batches(BTreeMap<Key, Vec<Instance>>);

impl Batches {
    pub fn gather(&mut self, world: &Drawn, view: &View) -> impl Iterator<Item = (Key, &[Instance])> {
        self.0.values_mut().for_each(Vec::clear);
        world.shapes(|shape, tint, at| {
            let translation = at.translation - view.eye;
            if view.may_see(translation, shape.mesh.bounding_radius(at.scale)) {
                let key = Key { shape, mirrored: at.scale.is_negative_bitmask().count_ones() % 2 == 1 };
                self.0.entry(key).or_default().push(Instance {
                    translation,
                    rotation: at.rotation.to_array(),
                    scale: at.scale,
                    tint,
                });
            }
        });
        self.0.iter().filter(|(_, instances)| !instances.is_empty()).map(|(key, instances)| (*key, &instances[..]))
    }
}
