//! The weights of morph targets, which Blender calls shape keys.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::hierarchy::Objects;
use crate::hierarchy::handle::Object;

/// The component of a node that has morph targets. The lists have one item for each target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Morphs {
    pub names: Arc<[Arc<str>]>,
    pub weights: Vec<f32>,
}

impl Objects {
    /// Returns the morph targets of an object and of its model's nodes, each as its holder, its index and its name.
    pub fn morph_targets(&self, object: Object) -> Vec<(Object, u32, Arc<str>)> {
        let copy = self.model_copy(object);
        let nodes = copy.iter().flat_map(|copy| copy.model.layout.nodes.iter().zip(&copy.objects));
        let holders = nodes.filter(|(node, _)| node.morphs.is_some()).filter_map(|(_, object)| *object);
        let mut found = Vec::new();
        for holder in [object].into_iter().chain(holders) {
            if let Ok(morphs) = self.entities.get::<&Morphs>(holder.entity()) {
                found.extend((0..).zip(&*morphs.names).map(|(index, name)| (holder, index, name.clone())));
            }
        }
        found
    }

    /// Returns the weight of one of a holder's own targets. It takes any handle.
    pub fn morph_weight(&self, holder: Object, index: u32) -> Option<f32> {
        self.entities.get::<&Morphs>(holder.entity()).ok()?.weights.get(index as usize).copied()
    }

    pub fn set_morph_weight(&mut self, holder: Object, index: u32, weight: f32) {
        if let Some(held) = self.component_mut::<Morphs>(holder).and_then(|it| it.weights.get_mut(index as usize)) {
            *held = weight;
        }
    }
}
